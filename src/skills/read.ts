// Reads a text file whole.
import { readHead, stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import {
  diagnose,
  type Diagnostic,
  NOT_UTF8,
  unreadable,
} from "./diagnostic.ts";

export const FILE_LIMIT = 5 * 1024 * 1024;

const strict = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

type Whole = { text: string; problem?: undefined } | {
  text?: undefined;
  problem: Diagnostic;
};

/** Reads a UTF-8 file of at most 5 MiB. The text keeps its BOM and line ends. */
export function readWhole(path: string): Whole {
  try {
    // Opening a pipe would hang.
    if (stat(path)?.kind === "file") return readListed(path);
    return { problem: unreadable(path, "it is not a regular file") };
  } catch (error) {
    return { problem: unreadable(path, errorReason(error)) };
  }
}

let buffer: Uint8Array | undefined;

/** Like {@linkcode readWhole}, for what is known to be a regular file. */
export function readListed(path: string): Whole {
  let bytes: Uint8Array;
  try {
    bytes = readHead(path, buffer ??= new Uint8Array(FILE_LIMIT + 1), true);
  } catch (error) {
    return { problem: unreadable(path, errorReason(error)) };
  }
  if (bytes.length > FILE_LIMIT) return { problem: tooLarge(path) };
  try {
    return { text: strict.decode(bytes) };
  } catch {
    return { problem: diagnose(path, NOT_UTF8) };
  }
}

/** Like {@linkcode readWhole}, for a caller that cannot go on without the text. */
export function readText(path: string): string {
  const { text, problem } = readWhole(path);
  if (problem) throw new Error(`${path}: ${problem.message}`);
  return text;
}

function tooLarge(path: string): Diagnostic {
  return diagnose(path, {
    rule: "file-too-large",
    message: "The file is over the limit of 5 MiB and was not read whole",
    hint: "Split it into smaller files under references/.",
  });
}

export function readIfThere(path: string): string | undefined {
  return stat(path) && readText(path);
}
