// Which conversations belong to a project.
import { HARNESSES } from "../harnesses/all.ts";
import { HARNESS_NAMES, type HarnessName } from "../harnesses/harness.ts";
import { quote } from "../text/escape.ts";
import { checkoutsOf, removedCheckoutTest } from "../project/checkouts.ts";
import { configHome } from "../project/directories.ts";
import type { Place } from "../project/place.ts";
import type { ScanOptions } from "../project/project.ts";
import type { Scope } from "./events.ts";
import { READERS } from "./readers.ts";

/** Which of the harnesses' conversations to read. */
export interface HistoryOptions extends ScanOptions {
  /** Default: all of Claude Code, Codex, Gemini CLI, Qwen Code, Copilot CLI and pi. */
  harness?: HarnessName | HarnessName[];
  /** A date, or a time back from now such as `30d`, `2w` or `12h`. */
  since?: string | Date;
  /** Also the conversations that were held outside this project. */
  allProjects?: boolean;
  /** Called as the transcripts are read, with megabytes. */
  onProgress?(done: number, total: number): void;
}

export const HISTORY_FLAGS = {
  since: { value: "WHEN", help: "A date, or a time such as 30d, 2w or 12h" },
  harness: {
    value: HARNESS_NAMES,
    repeat: true,
    help: "Only this harness's conversations",
  },
  allProjects: { help: "Not only this project's conversations" },
} as const;

export function historyScope(place: Place, options: HistoryOptions): Scope {
  const readable = Object.keys(READERS) as HarnessName[];
  const names = [...new Set([options.harness ?? readable].flat())];
  const other = names.find((name) => !readable.includes(name));
  if (other) {
    const [title, others] = [HARNESSES[other].title, readable.join(", ")];
    throw new RangeError(
      `The transcripts of ${title} are not read; those of ${others} are`,
    );
  }
  return {
    homes: names.map((name) => [name, configHome(HARNESSES[name])]),
    unreadable: options.harness
      ? []
      : HARNESS_NAMES.filter((name) => !READERS[name]),
    roots: options.allProjects ? undefined : checkoutsOf(place),
    wasCheckout: removedCheckoutTest(place),
    since: timeOf(options.since),
    onProgress: options.onProgress,
  };
}

const HOURS = { h: 1, d: 24, w: 7 * 24 };

function timeOf(since?: string | Date): number {
  if (since === undefined) return 0;
  const text = since instanceof Date ? "" : since;
  const [, count, unit] = /^(\d+)([hdw])$/.exec(text) ?? [];
  if (unit) return Date.now() - Number(count) * HOURS[unit as "h"] * 3600_000;
  const isDate = since instanceof Date || /^\d{4}-\d\d-\d\d/.test(text);
  // A day starts at local midnight.
  const time = isDate
    ? new Date(text.length === 10 ? `${text}T00:00` : since).getTime()
    : NaN;
  if (!Number.isNaN(time)) return time;
  throw new RangeError(
    `since takes a date such as 2026-01-31, or a time such as 30d, not ${
      quote(String(since))
    }`,
  );
}
