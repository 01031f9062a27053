// Recognises the entries in a harness's settings that run one of our hooks.
import type { HookEntry } from "../harnesses/files.ts";
import type { Harness, HarnessName } from "../harnesses/harness.ts";
import { resolve } from "../host/paths.ts";
import { configHome } from "../project/directories.ts";
import { groupBy } from "../text/group_by.ts";
import { isMapping, listAt, textAt, valueAt } from "../text/mapping.ts";
import { commandsOf, shellWord } from "../text/shell.ts";
import { SIGNAL_ONLY } from "../hook/read_call.ts";

/** From the project's root. */
export const COMMITTED_HOOK = ".skillcat/hook.mjs";

/** What a command runs. */
export interface Hook {
  /** Written by `install`, by `init` or by hand, or part of the plugin. */
  kind: "personal" | "committed" | "manual" | "plugin";
  /** The runtime and its flags, where the command names one by its path. */
  runner: string[];
  /** Empty where only the shell knows it. */
  script: string;
  args: string[];
}

/** A hook, with the entries of one file that run it. */
export interface Setup extends Hook {
  path: string;
  entries: HookEntry[];
}

/** A harness's settings files. The shared one may be the project's too. */
export function settingsPaths(
  harness: Harness,
  root: string,
): { user: string; project?: string; shared?: string } {
  const { user, project, shared = project } = harness.settings;
  return {
    get user() {
      return resolve(configHome(harness), user);
    },
    project: project && resolve(root, project),
    shared: shared && resolve(root, shared),
  };
}

export const COMMITTED_SCRIPT = /(?:^|[\\/])\.skillcat[\\/]hook\.mjs$/;

/** The copy of a hook that `install` makes. */
export const PERSONAL_SCRIPT = /skillcat[\\/]+hooks[\\/]+[\w-]+-\w+\.mjs$/;

/** The hook that a command runs for this harness. One that it only mentions does not count. */
export function recognise(
  name: HarnessName,
  command: string,
): Hook | undefined {
  if (!command.includes("skillcat")) return undefined;
  const source = new RegExp(`hooks[\\\\/]${name}(?:\\.[jt]s)?$`);
  const commands = wordsIn(command);
  for (const words of commands) {
    for (const [at, word] of words.entries()) {
      const rest = words.slice(at + 1).filter((word) => word !== SIGNAL_ONLY);
      const isRun = () => commands.some((words) => runs(words, word));
      if (COMMITTED_SCRIPT.test(word) && rest[0] === name && isRun()) {
        return { kind: "committed", runner: [], script: "", args: [] };
      }
      if (PERSONAL_SCRIPT.test(word) && word.includes(`${name}-`) && isRun()) {
        const runner = words.slice(0, at);
        return { kind: "personal", runner, script: word, args: rest };
      }
      const isSubcommand = word === name && words[at - 1] === "hook";
      if (isSubcommand || (source.test(word) && isRun())) {
        return { kind: "manual", runner: [], script: "", args: rest };
      }
    }
  }
}

/** `set -- SCRIPT` hands the script to the runtime that follows it. */
const LAUNCHER = /(?:^|[\\/])(?:bun|deno|node|tsx)[^\\/]*$|^set$/i;

/** Whether the script is the program, or follows a runtime and its flags. */
function runs(words: string[], script: string): boolean {
  const at = words.indexOf(script);
  const before = words.slice(0, Math.max(0, at));
  const launcher = before.findLastIndex((word) => LAUNCHER.test(word));
  const flags = before.slice(launcher + 1);
  const isFlagOrValue = (word: string, at: number) =>
    word === "run" || word.startsWith("-") || flags[at - 1]?.startsWith("-");
  return at === 0 || (launcher >= 0 && flags.every(isFlagOrValue));
}

/** The simple commands of a POSIX line, or the calls in a PowerShell line that we write. */
function wordsIn(line: string): string[][] {
  const quoted = /^powershell -NoProfile -Command "([^]*)"$/.exec(line);
  if (quoted) return wordsIn(quoted[1]);
  const calls = /^(?:(?:& \{ )?try \{|if \(Get-Command) /.test(line)
    ? [...line.matchAll(/[{|] &((?: '(?:[^']|'')*')+) \}/g)]
    : [];
  if (calls.length > 0) {
    return calls.map(([, call]) =>
      [...call.matchAll(/'((?:[^']|'')*)'/g)].map(([, word]) =>
        word.replace(/(['‘’‚‛])\1/g, "$1")
      )
    );
  }
  return commandsOf(line).flatMap((words) =>
    /^(?:sh -c|powershell -NoProfile -Command)$/.test(
        words.slice(0, -1).join(" "),
      )
      ? wordsIn(words.at(-1)!)
      : [words]
  );
}

/** Every hook entry in parsed settings, flat or in groups. */
export function entriesIn(data: unknown, path = ""): HookEntry[] {
  const events = valueAt(data, "hooks");
  return Object.keys(isMapping(events) ? events : {}).flatMap((event) =>
    listAt(events, event).flatMap((group, groupAt) =>
      (valueAt(group, "hooks") ? listAt(group, "hooks") : [group]).map((
        item,
        at,
      ): HookEntry => ({
        path,
        event,
        command: commandOf(item),
        position: [groupAt, at],
        timeout: valueAt(item, "timeout"),
      }))
    )
  );
}

function commandOf(entry: unknown): string {
  const line = ["command", "bash", "powershell", "exec"]
    .map((key) => textAt(entry, key)).find(Boolean) ?? "";
  const args = listAt(entry, "args").map((arg) => shellWord(String(arg)));
  return [line, ...args].join(" ");
}

/** Our set-ups in parsed settings, one of each kind. */
export function setupsIn(
  name: HarnessName,
  path: string,
  data: unknown,
): Setup[] {
  const found = entriesIn(data, path).flatMap((entry) => {
    const hook = recognise(name, entry.command);
    return hook ? { hook, entry } : [];
  });
  return groupBy(found, ({ hook }) => hook.kind).map((same) => ({
    ...same[0].hook,
    path,
    entries: same.map(({ entry }) => entry),
  }));
}
