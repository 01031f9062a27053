// What the commands share in printing.
import { shortPath } from "../../host/paths.ts";
import { terminal, write } from "../../host/process.ts";
import type { Diagnostic } from "../../skills/diagnostic.ts";
import { printable, printableLine } from "../../text/escape.ts";
import { oneLine } from "../../text/one_line.ts";
import { shellWord } from "../../text/shell.ts";
import type { Ticket } from "../../tickets/ticket.ts";

const STYLES = { bold: 1, dim: 2, error: 31, good: 32, warning: 33, info: 36 };

export type Style = keyof typeof STYLES;

let hasColour: boolean | undefined;

/** Makes text safe for a terminal, and colours it if stdout is one. */
export function paint(text: string, style?: Style): string {
  return style && (hasColour ??= terminal("stdout")?.colour ?? false)
    ? `\x1b[${STYLES[style]}m${printable(text)}\x1b[0m`
    : printable(text);
}

/** Prints a result on stdout. */
export function print(text: string, style?: Style): void {
  write("stdout", `${paint(text, style)}\n`);
}

/** Prints a result that has a path or a name in it, which cannot add a line. */
export function printLine(text: string, style?: Style): void {
  print(printableLine(text), style);
}

/** Prints anything else on stderr. */
export function note(text: string): void {
  write("stderr", `${printable(text)}\n`);
}

/** A diagnostic as two lines: the place and the message, then the hint. */
export function explain(diagnostic: Diagnostic): string {
  const { path, line, severity, message, rule, hint } = diagnostic;
  const first = `${shortPath(path)}:${line}: ${severity}: ${message} [${rule}]`;
  return `${printableLine(first)}\n  ${printableLine(hint)}`;
}

/**
 * Tells of diagnostics on stderr, and returns the exit code: a broken skill is
 * no failure, a skills directory that cannot be read is.
 */
export function noteDiagnostics(
  diagnostics: Diagnostic[],
  dirs: { path: string }[],
): number {
  for (const diagnostic of diagnostics) note(explain(diagnostic));
  const hasFailed = diagnostics.some(({ rule, path }) =>
    rule === "directory-missing" ||
    (rule === "unreadable" && dirs.some((dir) => dir.path === path))
  );
  return hasFailed ? 1 : 0;
}

/** A `skillcat ticket` command line that can be pasted. */
export function ticketCommand(args: string[], folder?: string): string {
  const words = [...args, ...folder ? ["--tickets", folder] : []];
  return `skillcat ticket ${words.map(shellWord).join(" ")}`;
}

/** Tickets that are alike, with the commands that join them to the first. */
export function printDuplicates(
  heading: string,
  group: Ticket[],
  folder?: string,
): void {
  print(heading, "bold");
  for (const { title } of group) print(`  - ${oneLine(title)}`);
  for (const { id } of group.slice(1)) {
    printLine(`  ${ticketCommand(["merge", id, group[0].id], folder)}`);
  }
}

/** Prints a title and its points, or nothing when there are none. */
export function printList(title: string, points: string[]): void {
  if (points.length > 0) print(`\n${title}`, "bold");
  for (const point of points) print(`- ${point}`);
}
