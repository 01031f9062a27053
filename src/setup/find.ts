// Finds every set-up that runs our hook in a harness.
import { getNodeValue } from "jsonc-parser";
import { parse as parseYaml } from "@std/yaml/parse";
import type { Harness } from "../harnesses/harness.ts";
import {
  type HookOptions,
  PLUGIN_DEFAULTS,
  readOptions,
} from "../hook/read_call.ts";
import { basename, child, dirname, resolve } from "../host/paths.ts";
import { peekFolder } from "../host/read.ts";
import { HarnessView } from "../project/harness_view.ts";
import type { Place } from "../project/place.ts";
import { readIfThere } from "../skills/read.ts";
import { parseJsonc } from "./jsonc.ts";
import { setupInModule } from "./loaders.ts";
import { writtenKind } from "./released_lines.ts";
import {
  COMMITTED_HOOK,
  settingsPaths,
  type Setup,
  setupsIn,
} from "./setups.ts";

/** Throws, with the line, when the text does not parse. */
export function setupsInText(
  harness: Harness,
  path: string,
  text = "",
): Setup[] {
  const { name, settings: { shape } } = harness;
  if (text.trim() === "") return [];
  if (shape === "module") return [setupInModule(path, text) ?? []].flat();
  const data = shape === "yaml"
    ? parseYaml(text)
    : getNodeValue(parseJsonc(text));
  const isByHand = ({ kind, entries }: Setup) =>
    kind === "personal" &&
    !entries.some(({ command }) => writtenKind(harness, command));
  return setupsIn(name, path, data).map((setup) =>
    isByHand(setup) ? { ...setup, kind: "manual" } : setup
  );
}

/** The personal ones first. A file that is broken goes to `onBroken`. */
export function findSetups(
  harness: Harness,
  place: Place,
  onBroken: (path: string, error: unknown) => void = () => {},
): Setup[] {
  const { user, project, shared } = settingsPaths(harness, place.root);
  // Where ours is one file in a folder of hooks, a hand-written entry is in another.
  const neighbours = [project, user].flatMap((path) =>
    path && basename(dirname(path)) === "hooks"
      ? peekFolder(dirname(path)).filter(({ name }) => name.endsWith(".json"))
        .map(({ name }) => child(dirname(path), name))
      : []
  );
  const setups = [...new Set([project, shared, user, ...neighbours])].flatMap(
    (path) => {
      try {
        return path ? setupsInText(harness, path, readIfThere(path)) : [];
      } catch (error) {
        onBroken(path!, error);
        return [];
      }
    },
  );
  const plugins = new HarnessView(harness, place).plugins().filter((
    { name, off },
  ) => name === "skillcat" && !off)
    .map(({ path }): Setup => ({
      kind: "plugin",
      path,
      script: resolve(path, "hook.mjs"),
      runner: [],
      args: [],
      entries: [],
    }));
  const script = resolve(place.root, COMMITTED_HOOK);
  return [
    ...setups.filter(({ kind }) => kind !== "committed"),
    ...setups.filter(({ kind }) => kind === "committed").map((setup) => ({
      ...setup,
      script,
    })),
    ...plugins,
  ];
}

/** The options that a set-up gives its hook. */
export function optionsOf({ kind, args }: Setup): HookOptions {
  const defaults = kind === "plugin" ? PLUGIN_DEFAULTS : {};
  return readOptions({ args, defaults });
}
