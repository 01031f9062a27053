// Recognises the entries in a harness's settings that run one of our hooks.
import type { HookEntry } from "../harnesses/files.ts";
import type { Harness, HarnessName } from "../harnesses/harness.ts";
import { resolve } from "../host/paths.ts";
import { configHome } from "../project/directories.ts";
import { groupBy } from "../text/group_by.ts";
import { isMapping, listAt, textAt, valueAt } from "../text/mapping.ts";
import { commandsOf, shellWord } from "../text/shell.ts";
import { SIGNAL_ONLY } from "./injection.ts";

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

/** The hook that a command runs for this harness, if it is ours. */
export function recognise(
  name: HarnessName,
  command: string,
): Hook | undefined {
  if (!command.includes("skillcat")) return undefined;
  if (command.includes(COMMITTED_HOOK)) {
    return { kind: "committed", runner: [], script: "", args: [] };
  }
  const copy = new RegExp(`skillcat[\\\\/]+hooks[\\\\/]+${name}-\\w+\\.mjs$`);
  const source = new RegExp(`hooks[\\\\/]${name}(?:\\.[jt]s)?$`);
  for (const words of wordsIn(command)) {
    const argsAfter = (at: number) =>
      words.slice(at + 1).filter((word) => word !== SIGNAL_ONLY);
    const at = words.findIndex((word) => copy.test(word));
    if (at >= 0) {
      return {
        kind: "personal",
        runner: words.slice(0, at),
        script: words[at],
        args: argsAfter(at),
      };
    }
    const last = words.findIndex((word, at) =>
      source.test(word) || (word === name && words[at - 1] === "hook")
    );
    if (last >= 0) {
      return { kind: "manual", runner: [], script: "", args: argsAfter(last) };
    }
  }
}

/** The simple commands of a POSIX line, or of the PowerShell line that `install` writes. */
function wordsIn(line: string): string[][] {
  const quoted = /^try \{ &((?: '(?:[^']|'')*')+) \}/.exec(line)?.[1];
  if (!quoted) {
    return commandsOf(line).flatMap((words) =>
      words[0] === "sh" && words[1] === "-c" ? wordsIn(words[2] ?? "") : [words]
    );
  }
  return [
    [...quoted.matchAll(/'((?:[^']|'')*)'/g)].map(([, word]) =>
      word.replace(/(['‘’‚‛])\1/g, "$1")
    ),
  ];
}

/** Our set-ups in parsed settings, one of each kind. */
export function setupsIn(
  name: HarnessName,
  path: string,
  data: unknown,
): Setup[] {
  const events = valueAt(data, "hooks");
  const found = Object.keys(isMapping(events) ? events : {}).flatMap((event) =>
    listAt(events, event).flatMap((group, groupAt) =>
      (valueAt(group, "hooks") ? listAt(group, "hooks") : [group]).flatMap(
        (item, at) => {
          const own = ["command", "bash", "powershell", "exec"].map((key) =>
            textAt(item, key)
          ).find(Boolean) ?? "";
          const command = [
            own,
            ...listAt(item, "args").map((arg) =>
              shellWord(String(arg))
            ),
          ].join(" ");
          const hook = recognise(name, command);
          const entry: HookEntry = {
            path,
            event,
            command,
            position: [groupAt, at],
            timeout: valueAt(item, "timeout"),
          };
          return hook ? { hook, entry } : [];
        },
      )
    )
  );
  return groupBy(found, ({ hook }) => hook.kind).map((same) => ({
    ...same[0].hook,
    path,
    entries: same.map(({ entry }) => entry),
  }));
}

/** Our set-up in a module that loads an in-process plugin. */
export function setupInModule(path: string, text: string): Setup | undefined {
  const json = /^const hook = (\{.*\});\r?$/m.exec(text)?.[1];
  if (!json?.includes("skillcat")) return undefined;
  const kind = json.includes(COMMITTED_HOOK) ? "committed" : "personal";
  const { script, args } = JSON.parse(json);
  return {
    kind,
    runner: [],
    script: kind === "personal" ? script : "",
    args,
    path,
    entries: [],
  };
}
