// Turns the calls of tools, with their results, into what happened.
import { absolute } from "../host/paths.ts";
import { textAt } from "../text/mapping.ts";
import { commandsOf } from "../text/shell.ts";
import { filesInPatch } from "../text/shell_line.ts";
import type { Event, RawEvent, Reader } from "./reader.ts";

/** The programs that print a file. A search does not open a skill. */
const PAGERS =
  /^(?:g?(?:cat|sed|awk|head|tail)|less|more|bat|batcat|nl|type|gc|get-content)$/i;
/** Words that may stand before a program. */
const PREFIX =
  /^(?:\w+=.*|-.*|[{!]|then|do|else|if|command|builtin|env|exec|sudo|time|rtk|npx|bunx)$/;
/** A command that prints more skills than this looks them over, and uses none. */
const MOST_AT_ONCE = 3;

type Call = RawEvent & { kind: "call"; cwd: string };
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
      return withPrintedSkills(raw, cwd);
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
      if (failed) return [];
      throw new Error(`a call of ${tool} has no ${key}`);
    }
    if (kind === "command") {
      const folder = textAt(input, "dir_path") ?? textAt(input, "directory") ??
        textAt(input, "workdir") ?? ".";
      const event = { kind, command: target, failed, exitCode, output };
      return withPrintedSkills(event, absolute(folder, cwd));
    }
    if (failed) return [];
    return kind === "skill"
      ? [{ kind, name: target.replace(/^\//, "") }]
      : [{ kind, path: absolute(target, cwd) }, ...skillEvents([target], cwd)];
  }
}

/** The skills that an event opens. A call's result is not waited for. */
export function skillsOpenedBy(
  raw: RawEvent,
  reader: Reader,
  cwd: string,
): Extract<Event, { kind: "skill" }>[] {
  const calls = new Calls(reader);
  return [...calls.take(raw, cwd), ...calls.closeUnanswered()]
    .filter((event) => event.kind === "skill");
}

/** A command, and the skills that it prints. */
function withPrintedSkills(event: Event, cwd: string): Event[] {
  if (event.kind !== "command") return [event];
  const { command, failed, output } = event;
  const located = { ...event, cwd: event.cwd ?? cwd };
  // A chain may print a skill, and then fail at a later command.
  const isPrinted = !failed || /^[\s\d]*description:/m.test(output);
  if (!isPrinted || !/SKILL\.md|skillcat\S* show/.test(command)) {
    return [located];
  }
  const skills = skillsPrintedBy(command, located.cwd);
  const distinct = new Set(skills.map((skill) => JSON.stringify(skill)));
  return distinct.size > MOST_AT_ONCE ? [located] : [located, ...skills];
}

function skillsPrintedBy(command: string, folder: string): Event[] {
  // In a Windows path, a backslash escapes nothing.
  const line = command.replace(/(?<=\S)\\(?=[\w.])/g, "/").split("<<")[0]
    .replace(/>>? */g, " >").replaceAll("<", " ")
    .replace(/\$(?:HOME|\{HOME\}|env:USERPROFILE)(?=[/"])/g, "~")
    .replace(/\$(?:PWD|\{PWD\}|\(pwd\))(?=[/"])/g, ".")
    .replace(/\$\([^()]*\)(?="?\/)/g, "$$DIR");
  return commandsOf(line).flatMap((words): Event[] => {
    const start = words.findIndex((word) => !PREFIX.test(word));
    const [path, ...args] = words.slice(start);
    const program = path.replace(/^.*\/|\.exe$|@.*/g, "");
    if (/^(?:cd|pushd)$/.test(program) && args[0]) {
      folder = absolute(args[0], folder);
    }
    if (/^(?:ba|z)?sh$/.test(program) && /^-l?c$/.test(args[0])) {
      return skillsPrintedBy(args[1] ?? "", folder);
    }
    if (program === "skillcat" && args[0] === "show") {
      return [{ kind: "skill", name: args[1] }];
    }
    const isEdit = args.some((arg) => /^(?:-i|--in-place)/.test(arg));
    return PAGERS.test(program) && !isEdit ? skillEvents(args, folder) : [];
  });
}

/** A variable may stand for the directory, but not for the skill's own folder. */
function skillEvents(paths: string[], cwd: string): Event[] {
  return paths.filter((path) =>
    /(?:^|[\\/])SKILL\.md$/.test(path) && !/[*?]|\$[^\\/]*[\\/]SKILL/.test(path)
  )
    .map((path) => ({
      kind: "skill",
      path: absolute(path.replaceAll("\\", "/"), cwd),
    }));
}
