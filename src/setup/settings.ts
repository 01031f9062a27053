// Our hook in a harness's settings file, whatever its shape.
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness, HarnessName } from "../harnesses/harness.ts";
import { SIGNAL_ONLY } from "../hook/injection.ts";
import { absolute, resolve } from "../host/paths.ts";
import { isWindows } from "../host/runtime.ts";
import { configHome } from "../project/directories.ts";
import { locate } from "../project/place.ts";
import { readIfThere } from "../skills/read.ts";
import { findEntries, type Items, withEntries } from "./json_settings.ts";
import { namesOurScript } from "./script.ts";
import { commandLine, wordsOf } from "./shell.ts";
import { withYamlEntry, yamlCommands } from "./yaml_settings.ts";

/** What an installed hook runs. */
export interface Hook {
  /** The runtime and its flags; empty for a plugin. */
  runner: string[];
  script: string;
  args: string[];
}

/** Undefined for the project when the harness has only user settings. */
export function settingsPath(
  harness: Harness,
  isUser: boolean,
): string | undefined {
  const { project, user } = harness.settings;
  if (isUser) return resolve(configHome(harness), user);
  return project && resolve(locate(absolute(".")).root, project);
}

/** The arguments of the hook that is installed for a harness, if one is. */
export function installedArgs(harness: Harness): string[] {
  const hooks = [false, true].map((isUser) => {
    const path = settingsPath(harness, isUser);
    const text = path && readIfThere(path);
    return text ? findHook(harness.name, text) : undefined;
  });
  return hooks.find(Boolean)?.args ?? [];
}

/** The hook that `install` wrote into these settings. Throws if they are broken. */
export function findHook(name: HarnessName, text: string): Hook | undefined {
  const { settings: { shape }, events } = HARNESSES[name];
  const isOurs = (command: string) => namesOurScript(command, name);
  if (text.trim() === "") return undefined;
  if (shape === "module") {
    const json = /^const hook = (\{.*\});\r?$/m.exec(text)?.[1];
    return json && isOurs(json)
      ? { runner: [], ...JSON.parse(json) }
      : undefined;
  }
  const command = shape === "yaml"
    ? yamlCommands(text, events.prompt!).find(isOurs)
    : findEntries(text, isOurs)[0]?.command;
  if (!command) return undefined;
  const words = wordsOf(command);
  const at = words.findIndex(isOurs);
  return {
    runner: words.slice(0, at),
    script: words[at],
    args: words.slice(at + 1).filter((word) => word !== SIGNAL_ONLY),
  };
}

/**
 * The settings with `hook` as our only one, or with none. Undefined stands for
 * no file. Throws when the settings are broken.
 */
export function withHook(
  name: HarnessName,
  text: string | undefined,
  hook: Hook | undefined,
  windows = isWindows,
): string | undefined {
  const harness = HARNESSES[name];
  const { shape } = harness.settings;
  const isOurs = (command: string) => namesOurScript(command, name);
  const isInstalled = findHook(name, text ?? "") !== undefined;
  if (!hook && !isInstalled) return text;
  if (shape === "module") {
    if (text?.trim() && !isInstalled) {
      throw new Error("skillcat did not write it");
    }
    return hook && loader(hook);
  }

  const words = hook && [...hook.runner, hook.script, ...hook.args];
  if (shape === "yaml") {
    const command = words && commandLine(words, "none");
    return withYamlEntry(text ?? "", harness.events.prompt!, command, isOurs) ||
      undefined;
  }
  const blank = shape === "entries" ? '{\n  "version": 1\n}\n' : "{}\n";
  const items = words ? itemsFor(harness, words, windows) : {};
  const result = withEntries(text?.trim() ? text : blank, items, isOurs);
  return result === blank ? undefined : result;
}

function itemsFor(harness: Harness, words: string[], windows: boolean): Items {
  const { events, compactionSignal, compactsLate, settings } = harness;
  const key = settings.commandKeys?.[Number(windows)] ?? "command";
  const itemOf = (words: string[]) => {
    const entry = {
      type: "command",
      [key]: commandLine(words, windows ? "powershell" : "posix"),
      timeout: settings.timeout ?? 10,
      ...windows && settings.onWindows,
    };
    return settings.shape === "groups" ? { hooks: [entry] } : entry;
  };
  const item = itemOf(words);
  const items: Items = { [events.prompt ?? events.start!]: item };
  if (events.subagent) items[events.subagent] = item;
  if (!compactionSignal) return items;

  // The settings may turn --on-change on later, so a compaction is always told.
  const signal = events[compactionSignal]!;
  if (words.includes("--on-change") || compactionSignal === "compaction") {
    items[signal] = item;
  } else {items[signal] = {
      matcher: "compact",
      ...compactsLate ? item : itemOf([...words, SIGNAL_ONLY]),
    };}
  return items;
}

/** A static import that fails would stop pi from starting. */
function loader({ script, args }: Hook): string {
  return `// Written by "skillcat install"; "skillcat uninstall" removes it.
// prettier-ignore
const hook = ${JSON.stringify({ script, args })};

export default async function skillcat(harness) {
  try {
    const { pathToFileURL } = await import("node:url");
    const plugin = await import(pathToFileURL(hook.script).href);
    return await plugin.default(harness, hook);
  } catch (error) {
    console.error("skillcat: no catalogue: " + error.message);
    return {};
  }
}
`;
}
