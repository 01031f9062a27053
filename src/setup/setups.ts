// Finds every set-up that runs our hook in a harness.
import { parse as parseYaml } from "@std/yaml/parse";
import type { HookEntry } from "../harnesses/files.ts";
import type { Harness } from "../harnesses/harness.ts";
import {
  type HookOptions,
  readHookOptions,
  SETUP_DEFAULTS,
} from "../hook/read_call.ts";
import { basename, child, dirname, resolve } from "../host/paths.ts";
import { tryListFolder } from "../host/read.ts";
import { canFindPersonalDirs, configHome } from "../project/directories.ts";
import { HarnessView } from "../project/harness_view.ts";
import type { Place } from "../project/place.ts";
import { readTextIfExists } from "../skills/read.ts";
import { getList, getString, getValue, isMapping } from "../text/data.ts";
import { groupBy } from "../text/group_by.ts";
import { quoteForShell } from "../text/shell_quote.ts";
import { parseStrictly } from "./edit_jsonc.ts";
import { recogniseLoader } from "./loader.ts";
import { recogniseCommand, type RecognisedHook } from "./recognise.ts";
import { RUNTIMES } from "./runtime.ts";

/** A hook, with the entries of one file that run it. It is ours if any of its entries is. */
export interface Setup extends Omit<RecognisedHook, "kind"> {
  kind: RecognisedHook["kind"] | "plugin";
  path: string;
  entries: (HookEntry & { isOurs: boolean })[];
}

/** The user's settings, the user's settings for one project, or the team's. The last two may be one file. */
export type SettingsScope = "user" | "project" | "shared";

/** Returns undefined if the harness has no settings file in this scope. */
export function settingsPath(
  harness: Harness,
  scope: SettingsScope,
  root: string,
): string | undefined {
  const { user, project, shared = project } = harness.settings;
  if (scope === "user") return resolve(configHome(harness), user);
  const path = scope === "shared" ? shared : project;
  return path && resolve(root, path);
}

/** Returns at most one set-up of each kind. Throws, naming the line, when the text does not parse. */
export function parseSetups(
  { name, settings: { shape } }: Harness,
  text = "",
  path = "",
): Setup[] {
  if (text.trim() === "") return [];
  if (shape === "module") {
    const hook = recogniseLoader(name, text);
    return hook ? [{ ...hook, path, entries: [] }] : [];
  }
  const data = shape === "yaml" ? parseYaml(text) : parseStrictly(text);
  const found = listHookEntries(data).flatMap((entry) => {
    const hook = recogniseCommand(name, entry.command);
    return hook ? { hook, entry: { ...entry, path, isOurs: hook.isOurs } } : [];
  });
  return groupBy(found, ({ hook }) => hook.kind).map((group) => ({
    ...group[0].hook,
    path,
    entries: group.map(({ entry }) => entry),
    isOurs: group.some(({ hook }) => hook.isOurs),
  }));
}

/** Lists every hook entry in parsed settings, whether it is in a group or not. */
export function listHookEntries(data: unknown): Omit<HookEntry, "path">[] {
  const events = getValue(data, "hooks");
  return Object.keys(isMapping(events) ? events : {}).flatMap((event) =>
    getList(events, event).flatMap((item, itemIndex) =>
      listItemEntries(item).map((entry, entryIndex) => ({
        event,
        command: readEntryCommand(entry),
        position: [itemIndex, entryIndex],
        timeout: getValue(entry, "timeout"),
      }))
    )
  );
}

/** An item of an event's list is either a group of entries, or one entry. */
export function listItemEntries(item: unknown): unknown[] {
  return getValue(item, "hooks") ? getList(item, "hooks") : [item];
}

export function readEntryCommand(entry: unknown): string {
  const line = ["command", "bash", "powershell", "exec"]
    .map((key) => getString(entry, key)).find(Boolean) ?? "";
  const args = getList(entry, "args").map((arg) => quoteForShell(String(arg)));
  return [line, ...args].join(" ");
}

interface FindSetupsOptions {
  /** Is called for each settings file that cannot be read or parsed. */
  onBroken?(path: string, error: unknown): void;
  read?(path: string): string | undefined;
}

/** Returns the personal and hand-written set-ups, then the committed ones, then plugins. */
export function findSetups(
  harness: Harness,
  place: Place,
  { onBroken, read = readTextIfExists }: FindSetupsOptions = {},
): Setup[] {
  const paths = (["project", "user", "shared"] as const)
    .filter((scope) => scope !== "user" || canFindPersonalDirs())
    .flatMap((scope) => settingsPath(harness, scope, place.root) ?? []);
  // Where a harness reads a whole folder of hooks, a hand-written entry may be in any file there.
  const neighbours = paths.map((path) => dirname(path))
    .filter((folder) => basename(folder) === "hooks")
    .flatMap((folder) =>
      tryListFolder(folder).map(({ name }) => child(folder, name))
    ).filter((path) => path.endsWith(".json"));
  const setups = [...new Set([...paths, ...neighbours])].flatMap((path) => {
    try {
      return parseSetups(harness, read(path), path);
    } catch (error) {
      onBroken?.(path, error);
      return [];
    }
  });
  const plugins = new HarnessView(harness, place).plugins()
    .filter(({ name, off }) => name === "skillcat" && !off)
    .map(({ path }): Setup => ({
      kind: "plugin",
      path,
      script: resolve(path, "hook.mjs"),
      args: [],
      runtimes: [...RUNTIMES],
      entries: [],
      isOurs: false,
    }));
  return [
    ...setups.filter(({ kind }) => kind !== "committed"),
    ...setups.filter(({ kind }) => kind === "committed"),
    ...plugins,
  ];
}

/** The options that a set-up gives its hook. */
export function readSetupOptions({ kind, args }: Setup): HookOptions {
  const hasDefaults = kind === "personal" || kind === "plugin";
  return readHookOptions({ args, defaults: hasDefaults ? SETUP_DEFAULTS : {} });
}
