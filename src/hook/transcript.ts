// Learns of a compaction from the transcript, in a harness with no event for it.
import type { Harness } from "../harnesses/harness.ts";
import { peek, readPart } from "../host/read.ts";
import { byteLength } from "../text/size.ts";
import { type Memory, memoryPath, recall, remember } from "./memory.ts";

/** One turn that writes more than this has outgrown any context window. */
const MAX_GROWTH = 8 * 1024 * 1024;

/** What still holds of a memory, by the rows written since. In doubt, nothing. */
export function afterNewRows(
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

/**
 * Where the transcript's last compaction ends. Hooks that run at once agree on
 * it, so any of them may note how far it has read, in a file for that alone.
 */
export function lastCompaction(
  { compactionRow }: Harness,
  path?: string,
): number | undefined {
  const info = compactionRow && path && peek(path);
  if (!info || info.kind !== "file") return undefined;
  const notes = memoryPath([path]);
  const noted = recall(notes);
  const known = noted.read && noted.read.size <= info.size ? noted : {};
  let { compactedAt } = known;
  let size = Math.max(known.read?.size ?? 0, info.size - MAX_GROWTH);
  const text = new TextDecoder().decode(readPart(path, size, info.size));
  // The last row may still be being written.
  for (const row of text.split("\n").slice(0, -1)) {
    size += byteLength(row) + 1;
    if (compactionRow.test(row)) compactedAt = size;
  }
  remember(notes, { read: { path, size }, compactedAt });
  return compactedAt;
}
