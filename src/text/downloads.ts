// Commands that hand a download straight to a shell.
import { matchesIn } from "./matches.ts";

/** A pipe to a shell, or a bracket around a download. */
const HANDOVER =
  /\|\s{0,9}(?:(?:sudo (?:-\w{1,20} ){0,3})?(?:\w{1,40}=\S{1,40} ){0,3}(?:\/bin\/)?(?:ba|z)?sh|iex|Invoke-Expression)\b|\((?:curl|wget)\b/gi;
const BEFORE_PIPE =
  /\b(?:curl|wget|irm|iwr|Invoke-WebRequest|Invoke-RestMethod)\b(?:[^\n|;&`]|&(?=\w))*$/i;
const BEFORE_BRACKET = /\b(?:ba|z)?sh (?:-c ["']?\$|<)$/;

/** The line warns against the command, or looks for it. */
const WARNED =
  /\b(?:never|avoid|don't|do not|detect|flag|block|reject|risk|danger|unsafe|attack)|никогда|нельзя|❌/i;

/** The `source` is the URL or, where there is none, the start of the command. */
export function pipedDownloads(
  text: string,
): { index: number; source: string }[] {
  return matchesIn(text, HANDOVER).flatMap(({ 0: end, index }) => {
    const before = text.slice(Math.max(0, index - 400), index);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    const start = (end[0] === "|" ? BEFORE_PIPE : BEFORE_BRACKET).exec(line);
    const isReal = start && (end[0] === "(" || /\w\.\w|\$/.test(start[0]));
    if (!isReal || WARNED.test(line.slice(0, start.index))) return [];
    const command = start[0] + text.slice(index, index + 300);
    const url = /https?:\/\/[^\s"')`|]+/.exec(command)?.[0];
    return { index, source: url ?? start[0] };
  });
}
