// Joins tool calls with their results, and turns them into events.
import { absolute, resolveSteps } from "../host/paths.ts";
import { programName } from "../text/command_words.ts";
import { getString } from "../text/data.ts";
import { distinctBy } from "../text/group_by.ts";
import {
  commandsRunBy,
  filesInPatch,
  filesNamedBy,
  type FileUse,
} from "../text/shell_line.ts";
import {
  type CallEvent,
  type CommandRun,
  type RawEvent,
  type ResultEvent,
  type SkillOpening,
  toResultEvent,
  type TranscriptEvent,
  type TranscriptReader,
} from "./readers/reader.ts";

/** A command that prints more skills than this only browses them, and uses none. */
const MAX_PRINTED_SKILLS = 3;

/** The last wording is Gemini CLI's, which checks the name against a schema. */
const UNKNOWN_SKILL_ERROR =
  /unknown skill|not found|one of the allowed values/i;

type OpenCall = CallEvent & { cwd: string };

/** Pairs each call with its result, within one transcript. Either may come first. */
export class CallPairer {
  readonly #tools: TranscriptReader["tools"];
  readonly #calls = new Map<string, OpenCall>();
  readonly #results = new Map<string, ResultEvent>();
  readonly #ended = new Set<string>();

  constructor({ tools }: TranscriptReader) {
    this.#tools = tools;
  }

  /** Whether some result still has no call. */
  get hasStrayResult(): boolean {
    return this.#results.size > 0;
  }

  /** Returns the events that are complete once this one has come. */
  take(raw: RawEvent, cwd: string): TranscriptEvent[] {
    if (raw.kind === "prompt") return [...this.closeUnanswered(), raw];
    if (raw.kind === "command") return expandCommand(raw, cwd);
    if (raw.kind === "edit" && raw.path !== "") {
      return [{ kind: "edit", path: absolute(raw.path, cwd) }];
    }
    if (raw.kind !== "call" && raw.kind !== "result") return [raw];
    const { id } = raw;
    if (this.#ended.has(id)) return [];
    // The call keeps its folder, since a `cd` may have changed it by the time of the result.
    if (raw.kind === "call") this.#calls.set(id, { ...raw, cwd });
    else this.#results.set(id, raw);
    const [call, result] = [this.#calls.get(id), this.#results.get(id)];
    if (!call || !result) return [];
    this.#calls.delete(id);
    this.#results.delete(id);
    this.#ended.add(id);
    return this.#toEvents(call, result);
  }

  /** Counts the calls that have no result as successes, except for commands. */
  closeUnanswered(): TranscriptEvent[] {
    const calls = [...this.#calls.values()];
    for (const { id } of calls) this.#ended.add(id);
    this.#calls.clear();
    return calls
      .flatMap((call) =>
        this.#toEvents(call, toResultEvent(call.id, false, ""))
      )
      .filter(({ kind }) => kind !== "command");
  }

  #toEvents(
    { tool, input, cwd }: OpenCall,
    { failed, exitCode, output }: ResultEvent,
  ): TranscriptEvent[] {
    if (!Object.hasOwn(this.#tools, tool)) return [];
    const [kind, key] = this.#tools[tool];
    const target = getString(input, key);
    if (kind === "edit") {
      if (failed) return [];
      const patch = getString(input) ?? getString(input, "input") ?? "";
      const paths = target ? [target] : filesInPatch(patch);
      if (paths.length === 0) paths.push(".");
      return paths.map((path) => ({ kind, path: absolute(path, cwd) }));
    }
    if (target === undefined) {
      if (failed || kind === "request") return [];
      throw new Error(`a call of ${tool} has no ${key}`);
    }
    if (kind === "command") {
      const folder = getString(input, "dir_path") ??
        getString(input, "directory") ??
        getString(input, "workdir");
      const run = { kind, command: target, failed, exitCode, output };
      return expandCommand({ ...run, cwd: folder }, cwd);
    }
    if (kind === "read") {
      if (failed) return [];
      const path = absolute(target, cwd);
      if (!namesSkillFile(target)) return [{ kind, path }];
      return [{ kind, path }, toOpening(path)];
    }
    const name = target.replace(/^\//, "");
    if (!failed) return kind === "skill" ? [{ kind, name }] : [];
    const isUnknown = UNKNOWN_SKILL_ERROR.test(output);
    return isUnknown ? [{ kind: "unknown-skill", name }] : [];
  }
}

/** Returns the skills that an event opens, without waiting for a call's result. */
export function findSkillOpenings(
  raw: RawEvent,
  reader: TranscriptReader,
  cwd: string,
): SkillOpening[] {
  const calls = new CallPairer(reader);
  return [...calls.take(raw, cwd), ...calls.closeUnanswered()]
    .filter((event) => event.kind === "skill");
}

/** Returns the command with an absolute folder, and then the skills that it prints. */
function expandCommand(run: CommandRun, from: string): TranscriptEvent[] {
  const { command, failed, output } = run;
  const cwd = absolute(run.cwd ?? ".", from);
  // A chain may print a skill, and then fail at a later command.
  if (failed && !/^[\s\d]*description:/m.test(output)) return [{ ...run, cwd }];
  const locate = ({ folders, path }: FileUse) =>
    resolveSteps([...folders, path], cwd);
  return [{ ...run, cwd }, ...findPrintedSkills(command, output, locate)];
}

/** Returns the skills that a shell line prints. `locate` gives a file's absolute path. */
export function findPrintedSkills(
  line: string,
  output: string,
  locate: (file: FileUse) => string,
): SkillOpening[] {
  if (!/SKILL\.md|skillcat\S* show/.test(line)) return [];
  const printed = filesNamedBy(line)
    .filter(({ kind, path }) => kind === "read" && namesSkillFile(path))
    .filter(({ path }) => !hasReadError(output, path))
    .map((file) => toOpening(locate(file)));
  const shown = commandsRunBy(line)
    .filter(([program, verb, name]) =>
      programName(program) === "skillcat" && verb === "show" && name
    )
    .map(([, , name]): SkillOpening => ({ kind: "skill", name }));
  const skills = distinctBy(
    [...printed, ...shown],
    ({ name, path }) => path ?? name!,
  );
  return skills.length > MAX_PRINTED_SKILLS ? [] : skills;
}

const READ_ERRORS = "No such file|Permission denied|Operation not permitted";
const READ_ERROR = new RegExp(`^'?(?: for reading)?: (?:${READ_ERRORS})`);

/** A pipe hides the exit code and some harnesses give none, so this looks for the file's error. */
function hasReadError(output: string, path: string): boolean {
  // The program prints `~` and variables expanded, so only the rest is searched for.
  const literal = path.replace(/^~|^.*\$[^/]*/, "");
  return output.split(literal).slice(1).some((rest) => READ_ERROR.test(rest));
}

/** A variable may stand for the directory, but not for the skill's own folder. */
function namesSkillFile(path: string): boolean {
  return /(?:^|[\\/])SKILL\.md$/.test(path) &&
    !/[*?]|\$[^\\/]*[\\/]SKILL/.test(path);
}

/** The path may have backslashes, since the transcript may come from Windows. */
function toOpening(path: string): SkillOpening {
  return { kind: "skill", path: absolute(path.replaceAll("\\", "/")) };
}
