// Decides which harnesses and which conversations to read for a project.
import { HARNESSES } from "../harnesses/all.ts";
import {
  type Harness,
  HARNESS_NAMES,
  type HarnessName,
} from "../harnesses/harness.ts";
import {
  listCheckoutRoots,
  removedCheckoutMatcher,
} from "../project/checkouts.ts";
import type { Place } from "../project/place.ts";
import type { ScanOptions } from "../project/project.ts";
import { quote } from "../text/escape.ts";
import { READERS } from "./readers/all.ts";

/** Which of the harnesses' conversations to read. */
export interface HistoryOptions extends ScanOptions {
  /** Default: all of Claude Code, Codex, Gemini CLI, Qwen Code, Copilot CLI and pi. */
  harness?: HarnessName | HarnessName[];
  /** A date, or a time back from now such as `30d`, `2w` or `12h`. */
  since?: string | Date;
  /** Whether to read the conversations that were held outside this project too. */
  allProjects?: boolean;
  /** It is called as the transcripts are read, with sizes in megabytes. */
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

export interface HistoryScope {
  harnesses: Harness[];
  /** The harnesses that have no reader. Their history is reported if it exists. */
  unsupported: Harness[];
  /** The folders whose conversations count. If it is undefined, all do. */
  roots?: string[];
  /** Whether a removed folder was one of `roots`, judging by its repository's address. */
  wasCheckout(folder: string, repository: string): boolean;
  /** If it is true, the conversations of all other folders count instead. */
  isInverted?: boolean;
  /** It is called with the folder of each conversation that does not count. */
  onSkipped?(folder: string): void;
  since: number;
  onProgress?(done: number, total: number): void;
}

export function createHistoryScope(
  place: Place,
  options: HistoryOptions,
): HistoryScope {
  const readable = Object.keys(READERS) as HarnessName[];
  const names = [...new Set([options.harness ?? readable].flat())];
  const other = names.find((name) => !readable.includes(name));
  if (other) {
    const [title, others] = [HARNESSES[other].title, readable.join(", ")];
    throw new RangeError(
      `The transcripts of ${title} are not read; those of ${others} are`,
    );
  }
  const unsupported = HARNESS_NAMES.filter((name) => !READERS[name]);
  return {
    harnesses: names.map((name) => HARNESSES[name]),
    unsupported: options.harness
      ? []
      : unsupported.map((name) => HARNESSES[name]),
    roots: options.allProjects ? undefined : listCheckoutRoots(place),
    wasCheckout: removedCheckoutMatcher(place),
    since: options.since === undefined ? 0 : parseSince(options.since),
    onProgress: options.onProgress,
  };
}

const UNIT_HOURS: Record<string, number> = { h: 1, d: 24, w: 7 * 24 };

function parseSince(since: string | Date): number {
  const text = String(since);
  const [, count, unit] = /^(\d+)([hdw])$/.exec(text) ?? [];
  if (unit) return Date.now() - Number(count) * UNIT_HOURS[unit] * 3600_000;
  let time = since instanceof Date ? since.getTime() : NaN;
  if (/^\d{4}-\d\d-\d\d/.test(text)) {
    // A day starts at local midnight.
    time = Date.parse(text.length === 10 ? `${text}T00:00` : text);
  }
  if (!Number.isNaN(time)) return time;
  const forms = "a date such as 2026-01-31, or a time such as 30d";
  throw new RangeError(`since takes ${forms}, not ${quote(text)}`);
}
