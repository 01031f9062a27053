// Turns the calls of tools, with their results, into what happened.
import { absolute, absoluteVia } from "../host/paths.ts";
import { programName } from "../text/command_words.ts";
import { distinctBy } from "../text/group_by.ts";
import { textAt } from "../text/mapping.ts";
import {
  commandsRunBy,
  filesInPatch,
  filesNamedBy,
  type FileUse,
} from "../text/shell_line.ts";
import type { Event, RawEvent, Reader } from "./reader.ts";

/** A command that prints more skills than this looks them over, and uses none. */
const MOST_AT_ONCE = 3;

/** Gemini CLI checks the name against its schema. */
const NO_SKILL = /unknown skill|not found|one of the allowed values/i;

type Call = RawEvent & { kind: "call"; cwd: string };
type Opening = Extract<Event, { kind: "skill" }>;
type Result = RawEvent & { kind: "result" };

/** Pairs each call with its result, within one transcript. Either may come first. */
export class Calls {
  readonly #tools: Reader["tools"];
  readonly #open = new Map<string, Call>();
  readonly #early = new Map<string, Result>();
  readonly #ended = new Set<string>();

  constructor({ tools }: Reader) {
    this.#tools = tools;
  }

  /** Whether a result is still without its call. */
  get hasStrayResult(): boolean {
    return this.#early.size > 0;
  }

  take(raw: RawEvent, cwd: string): Event[] {
    if (raw.kind === "prompt") return [...this.closeUnanswered(), raw];
    if (raw.kind !== "call" && raw.kind !== "result") {
      const isEdit = raw.kind === "edit" && raw.path !== "";
      return isEdit
        ? [{ kind: "edit", path: absolute(raw.path, cwd) }]
        : withPrintedSkills(raw, cwd);
    }
    const { id } = raw;
    if (this.#ended.has(id)) return [];
    // The call's folder counts: by its result, a `cd` has moved the shell.
    if (raw.kind === "call") this.#open.set(id, { ...raw, cwd });
    else this.#early.set(id, raw);
    const [call, result] = [this.#open.get(id), this.#early.get(id)];
    if (!call || !result) return [];
    this.#open.delete(id);
    this.#early.delete(id);
    this.#ended.add(id);
    return this.#eventsOf(call, result);
  }

  /** Counts the calls that have no result as successes, except for commands. */
  closeUnanswered(): Event[] {
    const calls = [...this.#open.values()];
    for (const { id } of calls) this.#ended.add(id);
    this.#open.clear();
    const success = { failed: false, output: "" };
    return calls.flatMap((call) => this.#eventsOf(call, success))
      .filter(({ kind }) => kind !== "command");
  }

  #eventsOf(
    { tool, input, cwd }: Call,
    { failed, exitCode, output }: Omit<Result, "kind" | "id">,
  ): Event[] {
    if (!Object.hasOwn(this.#tools, tool)) return [];
    const [kind, key] = this.#tools[tool];
    const target = textAt(input, key);
    if (kind === "edit") {
      const patch = textAt(input) ?? textAt(input, "input") ?? "";
      const paths = target ? [target] : filesInPatch(patch);
      return failed ? [] : (paths.length > 0 ? paths : ["."]).map((path) => ({
        kind,
        path: absolute(path, cwd),
      }));
    }
    if (target === undefined) {
      if (failed || kind === "request") return [];
      throw new Error(`a call of ${tool} has no ${key}`);
    }
    if (kind === "command") {
      const folder = textAt(input, "dir_path") ?? textAt(input, "directory") ??
        textAt(input, "workdir") ?? ".";
      const event = { kind, command: target, failed, exitCode, output };
      return withPrintedSkills(event, absolute(folder, cwd));
    }
    if (kind === "skill" || kind === "request") {
      const name = target.replace(/^\//, "");
      if (!failed) return kind === "skill" ? [{ kind, name }] : [];
      return NO_SKILL.test(output) ? [{ kind: "unknown-skill", name }] : [];
    }
    if (failed) return [];
    const path = absolute(target, cwd);
    return [{ kind, path }, ...isSkillFile(target) ? [openingOf(path)] : []];
  }
}

/** The skills that an event opens. A call's result is not waited for. */
export function skillsOpenedBy(
  raw: RawEvent,
  reader: Reader,
  cwd: string,
): Opening[] {
  const calls = new Calls(reader);
  return [...calls.take(raw, cwd), ...calls.closeUnanswered()]
    .filter((event) => event.kind === "skill");
}

/** A command, and the skills that it prints. */
function withPrintedSkills(event: Event, cwd: string): Event[] {
  if (event.kind !== "command") return [event];
  const { command, failed, output } = event;
  const located = { ...event, cwd: absolute(event.cwd ?? ".", cwd) };
  // A chain may print a skill, and then fail at a later command.
  const isPrinted = !failed || /^[\s\d]*description:/m.test(output);
  if (!isPrinted) return [located];
  const locate = ({ folders, path }: FileUse) =>
    absoluteVia([...folders, path], located.cwd);
  return [located, ...skillsPrintedBy(command, output, locate)];
}

/** The skills that a shell line prints. `locate` gives a file's absolute path. */
export function skillsPrintedBy(
  line: string,
  output: string,
  locate: (file: FileUse) => string,
): Opening[] {
  if (!/SKILL\.md|skillcat\S* show/.test(line)) return [];
  const printed = filesNamedBy(line)
    .filter(({ kind, path }) => kind === "read" && isSkillFile(path))
    .filter(({ path }) => !isRefusedIn(output, path))
    .map((file) => openingOf(locate(file)));
  const shown = commandsRunBy(line)
    .filter(([program, verb, name]) =>
      programName(program) === "skillcat" && verb === "show" && name
    )
    .map(([, , name]): Opening => ({ kind: "skill", name }));
  const skills = distinctBy(
    [...printed, ...shown],
    ({ name, path }) => path ?? name!,
  );
  return skills.length > MOST_AT_ONCE ? [] : skills;
}

const REFUSAL =
  /^'?(?: for reading)?: (?:No such file|Permission denied|Operation not permitted)/;

/** A pipe hides the exit code and some harnesses give none, but the program names the file. */
function isRefusedIn(output: string, path: string): boolean {
  const written = path.replace(/^~|^.*\$[^/]*/, "");
  return output.split(written).slice(1).some((rest) => REFUSAL.test(rest));
}

/** A variable may stand for the directory, but not for the skill's own folder. */
function isSkillFile(path: string): boolean {
  return /(?:^|[\\/])SKILL\.md$/.test(path) &&
    !/[*?]|\$[^\\/]*[\\/]SKILL/.test(path);
}

/** The transcript may come from Windows. */
function openingOf(path: string): Opening {
  return { kind: "skill", path: absolute(path.replaceAll("\\", "/")) };
}
