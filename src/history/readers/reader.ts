// What a reader makes of a transcript's rows, and the helpers that readers share.
// The formats are undocumented, and were observed on the versions that the
// end-to-end tests run.
import { findHandedOverName } from "../../catalogue/handover.ts";
import { findPointedNames } from "../../catalogue/pointers.ts";
import { getList, getString, getValue } from "../../text/data.ts";

export interface CommandRun {
  kind: "command";
  command: string;
  /** The folder in which the command started. */
  cwd?: string;
  failed: boolean;
  /** It is undefined when the harness gives none, as for a call that it refused. */
  exitCode?: number;
  /** A long output may have lost its middle. */
  output: string;
}

export interface SkillOpening {
  kind: "skill";
  name?: string;
  path?: string;
  /** Whether the user called the skill by name. */
  isTyped?: boolean;
}

/** Something that happened in a conversation. */
export type TranscriptEvent =
  /** The text is only matched against triggers. It is never kept or printed. */
  | { kind: "prompt"; text: string }
  | { kind: "suggestion"; name: string }
  | SkillOpening
  /** The model asked for a skill that the harness did not have. */
  | { kind: "unknown-skill"; name: string }
  | CommandRun
  | { kind: "read" | "edit"; path: string };

export interface CallEvent {
  kind: "call";
  id: string;
  tool: string;
  input: unknown;
}

export interface ResultEvent
  extends Pick<CommandRun, "failed" | "exitCode" | "output"> {
  kind: "result";
  id: string;
}

/** What one row says. `CallPairer` later joins a tool's call and its result into one event. */
export type RawEvent = TranscriptEvent | CallEvent | ResultEvent;

export interface ParsedRow {
  events: RawEvent[];
  /** It is the same in each copy of the row that a fork or a resume makes. */
  id?: string;
  cwd?: string;
  /** The address of the git repository that `cwd` was a checkout of. */
  repository?: string;
  /** The conversation's id, or for a subagent its parent's. The first in a file counts. */
  session?: string;
  /** It is given by harnesses whose row ids are unique only within a conversation and its forks. */
  lineage?: { own: string; parent?: string };
}

/** What a row does to the history that the model gets. */
export type HistoryChange =
  /** The model gets this text, which may include a hook's. */
  | { kind: "text"; text: string; needsNoAnswer?: boolean }
  | { kind: "answer" }
  /** Everything before this row may be gone. The rows of one compaction share an `id`. */
  | { kind: "loss"; id?: string }
  /** The history starts, or starts again, with this row. */
  | { kind: "root" }
  | { kind: "removal"; rows: string[] }
  /** The history continues after that row or, in a `rewind`, from just before it. */
  | { kind: "branch" | "rewind"; row: string }
  /** The history starts with the first `size` bytes of another file. */
  | { kind: "base"; path: string; size: number };

export interface TranscriptReader {
  /** The folders with transcripts, below the harness's configuration folder. */
  folders: string[];
  /** Matches a transcript's path below one of them, with `/` and without `.gz` or `.zst`. */
  files: RegExp;
  /** They match the paths there that hold no conversation. Any other file is reported as unread. */
  otherFiles?: RegExp[];
  /** Matches the start of a row that only repeats others, so that it need not be parsed. */
  skips?: RegExp;
  /** Whether a transcript may have this row even though no prompt was ever sent. */
  needsNoPrompt(row: unknown): boolean;
  /** Finds the project's folder, for a harness that keeps it outside the transcript. */
  findCwd?(path: string, roots?: string[]): string | undefined;
  /**
   * What each tool does, and the key of its input that holds the command, path or
   * name. A `request` asks for a skill, and another row tells that it was opened.
   */
  tools: Record<
    string,
    [kind: "command" | "read" | "skill" | "request" | "edit", key: string]
  >;
  /** Returns the parser of one file's rows, which throws for a known row in an unknown shape. */
  createRowParser(path: string): (row: unknown) => ParsedRow | undefined;
  /** `id` is what later rows call this one. Returns undefined for a subagent's row. */
  readEffect(
    row: unknown,
    path: string,
  ): { id?: string; changes: HistoryChange[] } | undefined;
  /** The harness drops a prompt that gets no answer, and no row says so in time. */
  dropsUnanswered?: true;
}

/** Reads a row's parent under `key`. A row whose parent is null starts the history again. */
export function readParent(row: unknown, key: string): HistoryChange[] {
  const parent = getValue(row, key);
  if (parent === null) return [{ kind: "root" }];
  return typeof parent === "string" ? [{ kind: "branch", row: parent }] : [];
}

/** Returns a message's text, which may be one string or a list of parts. */
export function joinParts(content: unknown): string {
  if (typeof content === "string") return content;
  return getList(content)
    .map((part) => getString(part) ?? getString(part, "text") ?? "").join("\n");
}

/** Returns a tool's output or error from a part in Gemini's format, which Qwen shares. */
export function readResponseText(part: unknown): string {
  const response = getValue(part, "functionResponse", "response");
  return getString(response, "output") ?? getString(response, "error") ?? "";
}

export function joinPartsAndResponses(parts: unknown): string {
  return [joinParts(parts), ...getList(parts).map(readResponseText)].join("\n");
}

/** Returns the parts of a message. Throws when they are missing, as the format has then changed. */
export function requireParts(row: unknown, ...keys: string[]): unknown[] {
  const parts = getValue(row, ...keys);
  if (typeof parts === "string") return [{ type: "text", text: parts }];
  if (Array.isArray(parts)) return parts;
  throw new Error(`a message has no ${keys.join(".")}`);
}

/** Finds a hook's pointers in a text. A skill whose body the hook sent counts as opened. */
export function findHookEvents(text: string): RawEvent[] {
  const pointers = findPointedNames(text)
    .map((name): RawEvent => ({ kind: "suggestion", name }));
  const name = findHandedOverName(text);
  return name ? [...pointers, { kind: "skill", name }] : pointers;
}

/** Finds a skill that the user called by name. The pattern captures the name. */
export function findTypedSkill(text: string, pattern: RegExp): RawEvent[] {
  const name = pattern.exec(text)?.[1];
  return name ? [{ kind: "skill", name, isTyped: true }] : [];
}

/** `keys` say where `call` keeps its id, the tool's name and the input. */
export function toCallEvent(call: unknown, keys: string[]): CallEvent {
  const [id, tool, input] = keys.map((key) => getValue(call, key));
  return { kind: "call", id: String(id), tool: String(tool), input };
}

/** `outcome` is the exit code if that is known, and otherwise whether the call failed. */
export function toResultEvent(
  id: unknown,
  outcome: unknown,
  output: string,
): ResultEvent {
  const failed = Boolean(outcome);
  let exitCode = failed ? undefined : 0;
  if (typeof outcome === "number") exitCode = outcome;
  return { kind: "result", id: String(id), failed, exitCode, output };
}

/** A short id may recur by chance, but only a copy of the row has the same time too. */
export function readIdWithTime(row: unknown, key: string): string | undefined {
  const id = getString(row, key);
  return id && `${id} ${getValue(row, "timestamp")}`;
}
