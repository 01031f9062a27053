// What a harness's reader makes of one row of a transcript. The formats are
// undocumented, and were observed on the versions that the end-to-end tests run.
import { handedOver } from "../catalogue/handover.ts";
import { pointedAt } from "../catalogue/pointers.ts";
import { listAt, textAt, valueAt } from "../text/mapping.ts";

/** Something that happened in a conversation. A prompt's text is for matching, and is never kept or printed. */
export type Event =
  | { kind: "prompt"; text: string }
  | { kind: "suggestion"; name: string }
  | { kind: "skill"; name?: string; path?: string; isTyped?: boolean }
  /** The model asked for it, and the harness had no such skill. */
  | { kind: "unknown-skill"; name: string }
  | {
    kind: "command";
    command: string;
    /** Where the command started. */
    cwd?: string;
    failed: boolean;
    /** Undefined when the harness gives none, as for a call that it refused. */
    exitCode?: number;
    /** Also of a success. A long one may have lost its middle. */
    output: string;
  }
  | { kind: "read" | "edit"; path: string };

/** What one row says. `Calls` joins a tool's call and its result into an event. */
export type RawEvent =
  | Event
  | { kind: "call"; id: string; tool: string; input: unknown }
  | {
    kind: "result";
    id: string;
    failed: boolean;
    exitCode?: number;
    output: string;
  };

export interface Row {
  events: RawEvent[];
  /** The same in each copy of the row, as a fork or a resume makes them. */
  id?: string;
  cwd?: string;
  /** The address of the git repository that `cwd` was a checkout of. */
  repository?: string;
  /** The conversation; for a subagent, its parent's. The first in a file counts. */
  session?: string;
  /** Given by harnesses whose row ids are unique only within a conversation and its forks. */
  family?: { own: string; parent?: string };
}

/** What a row does to the history that the model gets. */
export type Change =
  /** Text that the model gets, which may hold a hook's. */
  | { kind: "text"; text: string; needsNoAnswer?: boolean }
  | { kind: "answer" }
  /** All that came before may be gone. The rows of one compaction share an `id`. */
  | { kind: "loss"; id?: string }
  /** The history starts with this row, or starts anew. */
  | { kind: "root" }
  | { kind: "removal"; rows: string[] }
  /** The history goes on after that row; in a `rewind`, from just before it. */
  | { kind: "branch" | "rewind"; row: string }
  /** The history starts with this much of another file. */
  | { kind: "base"; path: string; size: number };

export interface Effect {
  /** What later rows call this one. */
  id?: string;
  changes: Change[];
}

export interface Reader {
  /** The transcripts' folders, below the harness's configuration folder. */
  folders: string[];
  /** Matches a transcript's path below one of them, with `/` and without `.gz` or `.zst`. */
  files: RegExp;
  /** Matches the files and folders there that hold no conversation. Any other is named as unread. */
  companions?: RegExp;
  /** Matches the start of a row that repeats others, which spares parsing it. */
  skips?: RegExp;
  /** Whether a conversation may have this row although no prompt was ever sent. */
  isIdle(row: unknown): boolean;
  /** The project's folder, for a harness that keeps it outside the transcript. */
  cwdOf?(path: string, roots?: string[]): string | undefined;
  /**
   * What each tool does, and the key of its input that holds the command, path or
   * name. A `request` asks for a skill, whose opening has a row of its own.
   */
  tools: Record<
    string,
    [kind: "command" | "read" | "skill" | "request" | "edit", key: string]
  >;
  /** Gives the function that reads one file's rows. It throws when a row of a known type has lost its shape. */
  start(path: string): (row: unknown) => Row | undefined;
  /** Undefined for a subagent's row. */
  effectOf(row: unknown, path: string): Effect | undefined;
  /** A prompt that gets no answer leaves the history, and no row says so in time. */
  dropsUnanswered?: true;
}

/** For a row that names its parent under `key`. One with none starts the history anew. */
export function branchFrom(row: unknown, key: string): Change[] {
  const parent = valueAt(row, key);
  if (parent === null) return [{ kind: "root" }];
  return typeof parent === "string" ? [{ kind: "branch", row: parent }] : [];
}

/** A message's text, which may be one string or a list of parts. */
export function textIn(content: unknown): string {
  if (typeof content === "string") return content;
  return listAt(content).map((part) =>
    textAt(part) ?? textAt(part, "text") ?? ""
  ).join("\n");
}

/** Like {@linkcode textIn}, with the tools' outputs and errors among parts in Gemini's form. */
export function textWithResults(parts: unknown): string {
  const outputs = listAt(parts).map((part) => {
    const response = valueAt(part, "functionResponse", "response");
    return textAt(response, "output") ?? textAt(response, "error") ?? "";
  });
  return [textIn(parts), ...outputs].join("\n");
}

/** The parts of a message. Throws when they are not where they were. */
export function partsAt(row: unknown, ...keys: string[]): unknown[] {
  const parts = valueAt(row, ...keys);
  if (typeof parts === "string") return [{ type: "text", text: parts }];
  if (Array.isArray(parts)) return parts;
  throw new Error(`a message has no ${keys.join(".")}`);
}

/** The pointers in a text that may hold a hook's. A skill whose text it sent counts as opened. */
export function hookEventsIn(text: string): RawEvent[] {
  const pointers = pointedAt(text)
    .map((name): RawEvent => ({ kind: "suggestion", name }));
  const name = handedOver(text);
  return name ? [...pointers, { kind: "skill", name }] : pointers;
}

/** A skill that the user called by name, if the pattern finds one. */
export function typedSkillIn(text: string, pattern: RegExp): RawEvent[] {
  const name = pattern.exec(text)?.[1];
  return name ? [{ kind: "skill", name, isTyped: true }] : [];
}

/** `keys` say where `call` keeps its id, the tool's name and the input. */
export function toolCall(call: unknown, keys: string[]): RawEvent {
  const [id, tool, input] = keys.map((key) => valueAt(call, key));
  return { kind: "call", id: String(id), tool: String(tool), input };
}

/** `outcome` is the exit code, or else whether the call failed. */
export function toolResult(
  id: unknown,
  outcome: unknown,
  output: string,
): RawEvent {
  const failed = Boolean(outcome);
  const exitCode = typeof outcome === "number"
    ? outcome
    : failed
    ? undefined
    : 0;
  return { kind: "result", id: String(id), failed, exitCode, output };
}

/** A short id alone may recur by chance. A copy of the row has the same time too. */
export function idWithTime(row: unknown, key: string): string | undefined {
  const id = textAt(row, key);
  return id && `${id} ${valueAt(row, "timestamp")}`;
}
