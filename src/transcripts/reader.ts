// What a harness's reader makes of one row of a transcript. The formats are
// undocumented, and were observed on the versions that the end-to-end tests run.
import { pointedAt } from "../catalogue/pointers.ts";
import { listAt, textAt, valueAt } from "../text/mapping.ts";

/** Something that happened in a conversation. A prompt's text is never kept. */
export type Happening =
  | { kind: "prompt" }
  | { kind: "suggestion"; name: string }
  | { kind: "skill"; name?: string; path?: string; isTyped?: boolean }
  | {
    kind: "command";
    command: string;
    cwd?: string;
    failed: boolean;
    output: string;
  }
  | { kind: "edit"; path: string };

/** A call of a tool and its result often lie in different rows. */
export type Step =
  | Happening
  | { kind: "call"; id: string; tool: string; input: unknown }
  | { kind: "result"; id: string; failed: boolean; output: string };

export interface Row {
  steps: Step[];
  /** The same in each copy of the row, as a fork or a resume makes them. */
  id?: string;
  cwd?: string;
  /** The conversation; for a subagent, its parent's. The first in a file counts. */
  session?: string;
  /** Where ids are unique only within a conversation and its forks: that family. */
  family?: { own: string; parent?: string };
}

export interface Reader {
  /** The transcripts' folder, below the harness's configuration folder. */
  folder: string;
  /** Matches a transcript's path below that, with `/`. */
  files: RegExp;
  /** Matches the start of a row that repeats others, which spares parsing it. */
  skips?: RegExp;
  /** The rows that a conversation may have although no prompt was ever sent. */
  isIdle(row: unknown): boolean;
  /** The project's folder, for a harness that keeps it outside the transcript. */
  cwdOf?(path: string): string | undefined;
  /** What each tool does, and the key of its input that says to what. */
  tools: Record<
    string,
    [kind: "command" | "read" | "skill" | "edit", key: string]
  >;
  /** Throws when a row of a known type has lost its shape. */
  read(row: unknown, path: string): Row | undefined;
}

/** A message's text, which may be one string or a list of parts. */
export function textIn(content: unknown): string {
  if (typeof content === "string") return content;
  return listAt(content).map((part) =>
    textAt(part) ?? textAt(part, "text") ?? ""
  ).join("\n");
}

/** The parts of a message. Throws when they are not where they were. */
export function partsAt(row: unknown, ...keys: string[]): unknown[] {
  const parts = valueAt(row, ...keys);
  if (typeof parts === "string") return [{ type: "text", text: parts }];
  if (Array.isArray(parts)) return parts;
  throw new Error(`a message has no ${keys.join(".")}`);
}

export function suggestionsIn(text: string): Step[] {
  return pointedAt(text).map((name) => ({ kind: "suggestion", name }));
}

/** A skill that the user called by name, if the pattern finds one. */
export function typedIn(text: string, pattern: RegExp): Step[] {
  const name = pattern.exec(text)?.[1];
  return name ? [{ kind: "skill", name, isTyped: true }] : [];
}

export function toolCall(id: unknown, tool: unknown, input: unknown): Step {
  return { kind: "call", id: String(id), tool: String(tool), input };
}

export function toolResult(id: unknown, failed: unknown, output: string): Step {
  return { kind: "result", id: String(id), failed: Boolean(failed), output };
}

/** Rows keep their time when they are copied, which makes a short id unique. */
export function stamped(row: unknown, key: string): string | undefined {
  const id = textAt(row, key);
  return id && `${id} ${valueAt(row, "timestamp")}`;
}
