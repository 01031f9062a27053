// Reads a text file whole.
import { readBytes, stat } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import {
  diagnose,
  type Diagnostic,
  NOT_UTF8,
  unreadable,
} from "./diagnostic.ts";

const FILE_LIMIT = 5 * 1024 * 1024;

const strict = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

type Whole =
  | { bytes: Uint8Array; text: string; problem?: undefined }
  | { bytes?: undefined; text?: undefined; problem: Diagnostic };

/** Reads a UTF-8 file of at most 5 MiB. The text keeps its BOM and line ends. */
export function readWhole(path: string): Whole {
  let bytes: Uint8Array;
  try {
    const info = stat(path);
    if (info?.kind !== "file") {
      return { problem: unreadable(path, "it is not a regular file") };
    }
    if (info.size > FILE_LIMIT) return { problem: tooLarge(path) };
    bytes = readBytes(path);
  } catch (error) {
    return { problem: unreadable(path, reasonOf(error)) };
  }
  try {
    return { bytes, text: strict.decode(bytes) };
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
