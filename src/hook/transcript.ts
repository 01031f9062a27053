// Learns of a compaction from the transcript, in a harness with no event for it.
import type { Harness } from "../harnesses/harness.ts";
import { peek, readPart } from "../host/read.ts";
import type { Memory } from "./memory.ts";

/** One turn that writes more than this has outgrown any context window. */
const MAX_GROWTH = 8 * 1024 * 1024;

/** What still holds of a memory, by the rows written since. In doubt, nothing. */
export function caughtUp(
  memory: Memory,
  harness: Harness,
  path?: string,
): Memory {
  const info = path && peek(path);
  if (!info || info.kind !== "file") return {};
  const read = { path, size: info.size };
  const from = memory.read?.path === path ? memory.read.size : Infinity;
  if (!(from <= read.size && read.size - from <= MAX_GROWTH)) return { read };
  try {
    const rows = new TextDecoder().decode(readPart(path, from, read.size))
      .split("\n");
    const message = harness.followMessage!(rows, memory.message);
    return message ? { ...memory, read, message } : { read };
  } catch {
    // The format is the harness's own affair. A second copy costs only tokens.
    return { read };
  }
}
