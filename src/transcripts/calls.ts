// Turns the calls of tools, with their results, into what happened.
import { absolute } from "../host/paths.ts";
import { textAt } from "../text/mapping.ts";
import { commandsOf } from "../text/shell.ts";
import type { Happening, Reader, Step } from "./reader.ts";

/** The programs that print a file. A search does not open a skill. */
const PAGERS = /^(?:cat|sed|head|tail|less|more|bat|nl|type|gc|get-content)$/i;
/** A command that prints more skills than this is a survey of them. */
const MOST_AT_ONCE = 3;

/** Pairs each call with its result, within one transcript. */
export class Calls {
  readonly #tools: Reader["tools"];
  readonly #open = new Map<string, Step & { kind: "call" }>();
  readonly #ended = new Set<string>();

  constructor({ tools }: Reader) {
    this.#tools = tools;
  }

  /** Throws for a result whose call was not understood. */
  take(step: Step, cwd: string): Happening[] {
    if (step.kind === "call") {
      if (!this.#ended.has(step.id)) this.#open.set(step.id, step);
      return [];
    }
    if (step.kind === "prompt") return [...this.unanswered(cwd), step];
    if (step.kind !== "result") return withOpenings(step, cwd);
    const call = this.#open.get(step.id);
    if (!call && !this.#ended.has(step.id)) {
      throw new Error("a tool's result has no call");
    }
    this.#open.delete(step.id);
    this.#ended.add(step.id);
    return call ? this.#outcome(call, step.failed, step.output, cwd) : [];
  }

  /** What was asked for and has no result yet. A command needs one to count. */
  unanswered(cwd: string): Happening[] {
    const calls = [...this.#open.values()];
    for (const { id } of calls) this.#ended.add(id);
    this.#open.clear();
    return calls.flatMap((call) => this.#outcome(call, false, "", cwd)).filter((
      { kind },
    ) => kind !== "command");
  }

  #outcome(
    { tool, input }: Step & { kind: "call" },
    failed: boolean,
    output: string,
    cwd: string,
  ): Happening[] {
    if (!Object.hasOwn(this.#tools, tool)) return [];
    const [kind, key] = this.#tools[tool];
    const target = textAt(input, key);
    if (kind === "edit") {
      return failed ? [] : [{ kind, path: absolute(target ?? ".", cwd) }];
    }
    if (target === undefined) {
      if (failed) return [];
      throw new Error(`a call of ${tool} has no ${key}`);
    }
    if (kind === "command") {
      const folder = textAt(input, "dir_path") ?? textAt(input, "directory") ??
        ".";
      return withOpenings({
        kind,
        command: target,
        cwd: absolute(folder, cwd),
        failed,
        output,
      }, cwd);
    }
    if (failed) return [];
    return kind === "skill"
      ? [{ kind, name: target.replace(/^\//, "") }]
      : opened([target], cwd);
  }
}

/** A command, and the skills that it prints. */
function withOpenings(happening: Happening, cwd: string): Happening[] {
  if (happening.kind !== "command") return [happening];
  const { command, failed } = happening;
  let folder = happening.cwd ?? cwd;
  const all: Happening[] = [{ ...happening, cwd: folder }];
  if (failed || !/SKILL\.md|skillcat show/.test(command)) return all;
  // In a Windows path, a backslash escapes nothing.
  const line = command.replace(/\\(?=[\w.])/g, "/").split("<<")[0].replace(
    />>? */g,
    " >",
  );
  for (const [program, ...args] of commandsOf(line)) {
    if (program === "cd" && args[0]) folder = absolute(args[0], folder);
    if (program === "skillcat" && args[0] === "show") {
      all.push({ kind: "skill", name: args[1] });
    }
    const isEdit = args.some((arg) => /^(?:-i|--in-place)/.test(arg));
    if (PAGERS.test(program) && !isEdit) all.push(...opened(args, folder));
  }
  return all.length > 1 + MOST_AT_ONCE ? all.slice(0, 1) : all;
}

function opened(paths: string[], cwd: string): Happening[] {
  return paths.filter((path) =>
    /(?:^|[\\/])SKILL\.md$/.test(path) && !/[*?]|\$\w/.test(path)
  )
    .map((path) => ({ kind: "skill", path: absolute(path, cwd) }));
}
