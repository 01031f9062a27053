// Reads a whole text file, within a limit on its size.
import { readHead, stat, tryStat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import {
  diagnose,
  diagnoseUnreadable,
  type Diagnostic,
  NOT_UTF8,
} from "./diagnostic.ts";

export const FILE_LIMIT = 5 * 1024 * 1024;

const strictDecoder = new TextDecoder("utf-8", {
  fatal: true,
  ignoreBOM: true,
});
let fileBuffer: Uint8Array | undefined;

type TextOrProblem =
  | { text: string; problem?: undefined }
  | { text?: undefined; problem: Diagnostic };

/** Reads a UTF-8 file of at most 5 MiB. The text keeps its BOM and line ends. */
export function tryReadTextFile(path: string): TextOrProblem {
  try {
    // Opening a pipe would hang.
    if (stat(path)?.kind === "file") return tryReadRegularFile(path);
    return { problem: diagnoseUnreadable(path, "it is not a regular file") };
  } catch (error) {
    return { problem: diagnoseUnreadable(path, errorReason(error)) };
  }
}

/** Like {@linkcode tryReadTextFile}, for a path that is known to be a regular file. */
export function tryReadRegularFile(path: string): TextOrProblem {
  let bytes: Uint8Array;
  try {
    fileBuffer ??= new Uint8Array(FILE_LIMIT + 1);
    bytes = readHead(path, fileBuffer, true);
  } catch (error) {
    return { problem: diagnoseUnreadable(path, errorReason(error)) };
  }
  if (bytes.length > FILE_LIMIT) return { problem: fileTooLarge(path) };
  try {
    return { text: strictDecoder.decode(bytes) };
  } catch {
    return { problem: diagnose(path, NOT_UTF8) };
  }
}

/** Like {@linkcode tryReadTextFile}, but throws when the file cannot be read. */
export function readText(path: string): string {
  const { text, problem } = tryReadTextFile(path);
  if (problem) throw new Error(`${path}: ${problem.message}`);
  return text;
}

function fileTooLarge(path: string): Diagnostic {
  return diagnose(path, {
    rule: "file-too-large",
    message: "The file is over the limit of 5 MiB and was not read whole",
    hint: "Split it into smaller files under references/.",
  });
}

/** Like {@linkcode readText}, but returns undefined for a missing file. */
export function readTextIfExists(path: string): string | undefined {
  return stat(path) && readText(path);
}

/** A file's text, or `""` when it is missing or cannot be read. */
export function tryReadText(path: string): string {
  return (tryStat(path) && tryReadTextFile(path).text) || "";
}
