// Finds the commands that pass a download straight to a shell.
import { matchesIn } from "./matches.ts";
import { anyOf, sequence } from "./regex.ts";

const OPTIONAL_SUDO = /(?:sudo (?:-\w{1,20} ){0,3})?/;
const OPTIONAL_VARIABLES = /(?:\w{1,40}=\S{1,40} ){0,3}/;
const ANY_SHELL = anyOf(
  sequence([OPTIONAL_SUDO, OPTIONAL_VARIABLES, /(?:\/bin\/)?(?:ba|z)?sh/]),
  /iex|Invoke-Expression/,
);
/** The `| sh` of `curl URL | sh`, or the `(curl` of `sh -c "$(curl URL)"`. */
const PIPE_OR_SUBSTITUTION = new RegExp(
  anyOf(sequence([/\|\s{0,9}/, ANY_SHELL, /\b/]), /\((?:curl|wget)\b/),
  "gi",
);
const DOWNLOAD_BEFORE_PIPE = sequence([
  /\b(?:curl|wget|irm|iwr|Invoke-WebRequest|Invoke-RestMethod)\b/,
  // An `&` before a word is part of the URL.
  /(?:[^\n|;&`]|&(?=\w))*$/,
], "i");
const SHELL_BEFORE_SUBSTITUTION = /\b(?:ba|z)?sh (?:-c ["']?\$|<)$/;

/** After these words, the line warns against the command or looks for it. */
const WARNING_WORDS = [
  /\b(?:never|avoid|don't|do not|risk|danger|unsafe|attack)/i,
  /\b(?:detect|flag|block|reject)/i,
  /никогда|нельзя|❌/i,
];

/** The `source` of each result is its URL or, if it has none, the start of the command. */
export function pipedDownloads(
  text: string,
): { index: number; source: string }[] {
  return matchesIn(text, PIPE_OR_SUBSTITUTION).flatMap(({ 0: end, index }) => {
    const before = text.slice(Math.max(0, index - 400), index);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    const isPipe = end.startsWith("|");
    const start = (isPipe ? DOWNLOAD_BEFORE_PIPE : SHELL_BEFORE_SUBSTITUTION)
      .exec(line);
    // With no address and no variable, the line only talks about `curl | sh`.
    if (!start || (isPipe && !/\w\.\w|\$/.test(start[0]))) return [];
    const intro = line.slice(0, start.index);
    if (WARNING_WORDS.some((words) => words.test(intro))) return [];
    const command = start[0] + text.slice(index, index + 300);
    const url = /https?:\/\/[^\s"')`|]+/.exec(command)?.[0];
    return { index, source: url ?? start[0] };
  });
}
