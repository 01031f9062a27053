import { oneLine } from "./one_line.ts";
import { maskSecrets } from "./secrets.ts";

/**
 * Shortens a text to one line of at most `length` characters, with its secrets
 * masked. It keeps the start or, if `subject` comes late, the part from there on.
 */
export function excerpt(text: string, length: number, subject = ""): string {
  const line = oneLine(maskSecrets(text).trim().replaceAll("\n", " ↵ "));
  if (line.length <= length) return line;
  const start = line.indexOf(subject);
  const rest = start > length / 2 ? `…${line.slice(start)}` : line;
  return rest.length <= length
    ? rest
    : `${rest.slice(0, length - 1).toWellFormed()}…`;
}
