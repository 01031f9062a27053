// Finds every set-up that runs our hook in a harness.
import { parse as parseYaml } from "@std/yaml/parse";
import type { HookEntry } from "../harnesses/files.ts";
import type { Harness } from "../harnesses/harness.ts";
import {
  type HookOptions,
  readOptions,
  SETUP_DEFAULTS,
} from "../hook/read_call.ts";
import { basename, child, dirname, resolve } from "../host/paths.ts";
import { tryListFolder } from "../host/read.ts";
import { canFindPersonalDirs, configHome } from "../project/directories.ts";
import { HarnessView } from "../project/harness_view.ts";
import type { Place } from "../project/place.ts";
import { readIfThere } from "../skills/read.ts";
import { groupBy } from "../text/group_by.ts";
import { entriesIn } from "./json_settings.ts";
import { readStrictly } from "./jsonc.ts";
import { recogniseLoader } from "./loader.ts";
import { recognise, type Recognised } from "./recognise.ts";
import { RUNTIMES } from "./runtime.ts";

/** A hook, with the entries of one file that run it. It is ours if any of those is. */
export interface Setup extends Omit<Recognised, "kind"> {
  kind: Recognised["kind"] | "plugin";
  path: string;
  entries: (HookEntry & { isOurs: boolean })[];
}

/** Whose settings: the user's, the user's in one project, or the team's. */
export type Scope = "user" | "project" | "shared";

/** Undefined if the harness has no such file. The last two may be the same one. */
export function settingsPath(
  harness: Harness,
  scope: Scope,
  root: string,
): string | undefined {
  const { user, project, shared = project } = harness.settings;
  if (scope === "user") return resolve(configHome(harness), user);
  const path = scope === "shared" ? shared : project;
  return path && resolve(root, path);
}

/** One of each kind. Throws, with the line, when the text does not parse. */
export function setupsInText(
  { name, settings: { shape } }: Harness,
  path: string,
  text = "",
): Setup[] {
  if (text.trim() === "") return [];
  if (shape === "module") {
    const hook = recogniseLoader(name, text);
    return hook ? [{ ...hook, path, entries: [] }] : [];
  }
  const data = shape === "yaml" ? parseYaml(text) : readStrictly(text);
  const found = entriesIn(data).flatMap((entry) => {
    const hook = recognise(name, entry.command);
    return hook ? { hook, entry: { ...entry, path, isOurs: hook.isOurs } } : [];
  });
  return groupBy(found, ({ hook }) => hook.kind).map((same) => ({
    ...same[0].hook,
    path,
    entries: same.map(({ entry }) => entry),
    isOurs: same.some(({ hook }) => hook.isOurs),
  }));
}

interface Reading {
  /** Gets each file that is broken. */
  onBroken?(path: string, error: unknown): void;
  read?(path: string): string | undefined;
}

/** The personal ones first. */
export function findSetups(
  harness: Harness,
  place: Place,
  { onBroken, read = readIfThere }: Reading = {},
): Setup[] {
  const own = (["project", "user", "shared"] as const)
    .filter((scope) => scope !== "user" || canFindPersonalDirs())
    .flatMap((scope) => settingsPath(harness, scope, place.root) ?? []);
  // Where ours is one file in a folder of hooks, a hand-written entry is in another.
  const neighbours = own.map((path) => dirname(path))
    .filter((folder) => basename(folder) === "hooks")
    .flatMap((folder) =>
      tryListFolder(folder).map(({ name }) => child(folder, name))
    ).filter((path) => path.endsWith(".json"));
  const setups = [...new Set([...own, ...neighbours])].flatMap((path) => {
    try {
      return setupsInText(harness, path, read(path));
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
export function optionsOf({ kind, args }: Setup): HookOptions {
  const hasDefaults = kind === "personal" || kind === "plugin";
  return readOptions({ args, defaults: hasDefaults ? SETUP_DEFAULTS : {} });
}
