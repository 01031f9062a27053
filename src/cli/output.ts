// Prints results on stdout and everything else on stderr, escaped so that a
// skill's text cannot control the terminal.
import { shortPath } from "../host/paths.ts";
import { getTerminal, write } from "../host/process.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import {
  escapeForTerminal,
  escapeLineForTerminal,
  toJson,
} from "../text/escape.ts";

const ANSI_CODES = {
  bold: 1,
  dim: 2,
  error: 31,
  good: 32,
  warning: 33,
  info: 36,
};

export type Style = keyof typeof ANSI_CODES;

let hasColour: boolean | undefined;

/** Escapes text for a terminal, and styles it if stdout takes colour. */
export function styleText(text: string, style?: Style): string {
  if (!style) return escapeForTerminal(text);
  hasColour ??= getTerminal("stdout")?.colour ?? false;
  if (!hasColour) return escapeForTerminal(text);
  return `\x1b[${ANSI_CODES[style]}m${escapeForTerminal(text)}\x1b[0m`;
}

/** Prints a result on stdout. */
export function print(text: string, style?: Style): void {
  write("stdout", `${styleText(text, style)}\n`);
}

/** Like `print`, but escapes line breaks, so that a path or a name cannot fake another line. */
export function printLine(text: string, style?: Style): void {
  print(escapeLineForTerminal(text), style);
}

export function printJson(value: unknown): void {
  write("stdout", toJson(value));
}

/** Prints a title and its points, or nothing when there are no points. */
export function printList(title: string, points: string[]): void {
  if (points.length > 0) print(`\n${title}`, "bold");
  for (const point of points) print(`- ${point}`);
}

/** Prints on stderr. */
export function printNote(text: string): void {
  write("stderr", `${escapeForTerminal(text)}\n`);
}

/**
 * Prints diagnostics on stderr, and returns the exit code. A broken skill does
 * not fail the command, but a missing or unreadable skills directory does.
 */
export function reportDiagnostics(
  diagnostics: Diagnostic[],
  dirs: { path: string }[] = [],
): number {
  for (const { path, line, severity, message, rule, hint } of diagnostics) {
    const place = `${shortPath(path)}:${line}`;
    printNote(
      escapeLineForTerminal(`${place}: ${severity}: ${message} [${rule}]`),
    );
    printNote(escapeLineForTerminal(`  ${hint}`));
  }
  const hasFailed = diagnostics.some(({ rule, path }) =>
    rule === "directory-missing" ||
    (rule === "unreadable" && dirs.some((dir) => dir.path === path))
  );
  return hasFailed ? 1 : 0;
}

/** Returns an `onProgress` callback that shows a count on a terminal, once 300 ms have passed. */
export function showProgress(
  label: string,
): ((done: number, total: number) => void) | undefined {
  if (!getTerminal("stderr")) return undefined;
  let nextUpdate = Date.now() + 300;
  let isShown = false;
  return (done, total) => {
    if (done === total && isShown) write("stderr", "\r\x1b[K");
    else if (done < total && Date.now() >= nextUpdate) {
      write("stderr", `\r${label} ${done} of ${total}`);
      nextUpdate = Date.now() + 100;
      isShown = true;
    }
  };
}
