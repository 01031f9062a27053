// deno-lint-ignore-file no-control-regex
// Keeps text from steering the prompt, the terminal or the JSON that it is in.

const UNPRINTABLE =
  /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]/g;

/** Makes text safe inside a prompt: one line that closes no wrapper tag. */
export function escapeForPrompt(text: string): string {
  if (!/[^ -;=-~\xa0-\u2027\u2070-\ud7ff]/.test(text)) return text;
  return text.replace(UNPRINTABLE, " ").replace(/[\t\n]/g, " ")
    .replace(/<(?= *\/)/g, "&lt;").toWellFormed();
}

/** Like {@linkcode escapeForPrompt}, for text that may have several lines. */
export function escapeLinesForPrompt(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(UNPRINTABLE, " ")
    .replace(/<(?=\s*\/)/g, "&lt;").toWellFormed();
}

/** Spells out, as `\u001b`, what would steer a terminal. Keeps lines and tabs. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escapeUnit);
}

/** Like {@linkcode printable}, for text that must not start a line of its own. */
export function printableLine(text: string): string {
  return printable(text).replaceAll("\n", "\\n");
}

/** The JSON and YAML escape for one UTF-16 unit. */
export function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** A value in double quotes, valid as JSON and as YAML, on one line. */
export function quote(text: string): string {
  return printable(JSON.stringify(text));
}

/** Indented JSON that is safe to print. */
export function toJson(value: unknown): string {
  return `${printable(JSON.stringify(value, null, 2))}\n`;
}

/** Makes text safe inside a line of Markdown, a table's cell included. */
function markdownText(text: string): string {
  return text.replace(/[\\`*_[\]|~$]/g, "\\$&").replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;").replace(/[\r\n\t]/g, " ");
}

/** A Markdown table whose cells stay text. */
export function markdownTable(titles: string[], rows: string[][]): string {
  return [
    titles,
    titles.map(() => "---"),
    ...rows.map((row) => row.map(markdownText)),
  ].map((row) => `| ${row.join(" | ")} |`).join("\n");
}
