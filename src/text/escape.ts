// deno-lint-ignore-file no-control-regex
// Escapes untrusted text, so that it cannot affect the prompt, terminal, JSON or Markdown around it.

/** Control characters other than tab and LF, line separators, direction marks and non-characters. */
const UNPRINTABLE =
  /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]/g;

/** Most texts have none of these, and need no escaping. */
const MAY_NEED_ESCAPE = /[^ -;=-~\xa0-\u2027\u2070-\ud7ff]/;

/** Makes text safe inside a prompt: it becomes one line, and cannot close a tag around it. */
export function escapeForPrompt(text: string): string {
  if (!MAY_NEED_ESCAPE.test(text)) return text;
  return text.replace(UNPRINTABLE, " ").replace(/[\t\n]/g, " ")
    .replace(/<(?= *\/)/g, "&lt;").toWellFormed();
}

/** Like {@linkcode escapeForPrompt}, for text that may have several lines. */
export function escapeLinesForPrompt(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(UNPRINTABLE, " ")
    .replace(/<(?=\s*\/)/g, "&lt;").toWellFormed();
}

/** Writes the characters that could control a terminal as escapes, such as `\u001b`. It keeps LF and tab. */
export function escapeForTerminal(text: string): string {
  return text.replace(UNPRINTABLE, escapeUnit);
}

/** Like {@linkcode escapeForTerminal}, for text that must not start a line of its own. */
export function escapeLineForTerminal(text: string): string {
  return escapeForTerminal(text).replaceAll("\n", "\\n");
}

/** Returns the JSON and YAML escape for one UTF-16 unit. */
export function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Puts a text in double quotes, on one line. The result is valid JSON and YAML. */
export function quote(text: string): string {
  return escapeForTerminal(JSON.stringify(text));
}

/** Formats a value as indented JSON that is safe to print. */
export function toJson(value: unknown): string {
  return `${escapeForTerminal(JSON.stringify(value, null, 2))}\n`;
}

/** Makes text safe inside a line of Markdown, a table's cell included. */
function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]|~$]/g, "\\$&").replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;").replace(/[\r\n\t]/g, " ");
}

/** Formats a Markdown table. No text in a row is read as markup. */
export function markdownTable(titles: string[], rows: string[][]): string {
  return [
    titles,
    titles.map(() => "---"),
    ...rows.map((row) => row.map(escapeMarkdown)),
  ].map((row) => `| ${row.join(" | ")} |`).join("\n");
}
