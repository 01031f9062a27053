import { linesOf } from "../host/lines.ts";

const MAX_LINE = 16 * 1024 * 1024;

/** The parsed rows. A last line that is half-written is left out. */
export function* rowsOf(
  path: string,
  skips: RegExp | undefined,
  onRead: (size: number) => void,
): Generator<{ data?: unknown; fault?: string }> {
  const decoder = new TextDecoder();
  let [line, size, parsed] = [0, 0, 0];
  let broken: string | undefined;
  for (const bytes of linesOf(path, MAX_LINE)) {
    line++;
    onRead(size += bytes?.length ?? MAX_LINE);
    const start = bytes ? decoder.decode(bytes.subarray(0, 200)) : "…";
    if (start.trim() === "") continue;
    if (broken) yield { fault: broken };
    broken = undefined;
    if (!bytes) yield { fault: `line ${line} is over the limit of 16 MiB` };
    if (!bytes || skips?.test(start)) continue;
    let data;
    try {
      data = JSON.parse(decoder.decode(bytes));
      parsed++;
    } catch {
      broken = `line ${line} is not JSON`;
      // Only the start of a row can be a row that is still being written.
      if (parsed === 0 && !start.startsWith("{")) yield { fault: broken };
      continue;
    }
    yield { data };
  }
}
