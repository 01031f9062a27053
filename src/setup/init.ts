// A set-up to commit: the settings, one hook file, and entries in each harness.
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { SETUP_DEFAULTS } from "../hook/read_call.ts";
import { child, resolve } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import { settingsForStrays } from "../project/unread.ts";
import { SETTINGS_FILE } from "../project/settings/file.ts";
import type { Settings } from "../project/settings/options.ts";
import type { Change } from "../skills/change.ts";
import { readWhole } from "../skills/read.ts";
import { readJsonc } from "../text/jsonc.ts";
import { withAttributes } from "./attributes.ts";
import { COMMITTED_HOOK, type CommittedHook } from "./command_line.ts";
import { planEdit, planTargets, siteOf, type Target } from "./engine.ts";
import { withValue } from "./jsonc.ts";
import {
  type CommittedRuntime,
  type RuntimeName,
  runtimeName,
} from "./runtime.ts";
import { settingsPath, type Setup, setupsInText } from "./setups.ts";

export interface InitOptions {
  everyTurn?: boolean;
  force?: boolean;
}

/** `broken` if its file names the hook file, and cannot be read as a set-up. */
export function committedSetup(
  harness: Harness,
  root: string,
): Setup | "broken" | undefined {
  const path = settingsPath(harness, "shared", root);
  const text = path && readWhole(path).text;
  if (!text?.includes(".skillcat")) return undefined;
  try {
    const setup = setupsInText(harness, path!, text)
      .find(({ kind }) => kind === "committed");
    return setup ??
      (harness.settings.shape === "module" ? "broken" : undefined);
  } catch {
    return "broken";
  }
}

export function committedHarnesses(root: string): Harness[] {
  return Object.values(HARNESSES).filter((one) => committedSetup(one, root));
}

/** The harnesses that are set up or, the first time, those that the project shows signs of. */
export function harnessesIn(root: string): Harness[] {
  const committed = committedHarnesses(root);
  if (committed.length > 0) return committed;
  return Object.values(HARNESSES).filter(({ signs }) =>
    signs.some((sign) => tryStat(resolve(root, sign)))
  );
}

/** A lock file says more than a manifest, which several runtimes read. */
const RUNTIME_SIGNS: [RuntimeName, string[]][] = [
  ["node", ["package-lock.json", "pnpm-lock.yaml", "yarn.lock"]],
  ["bun", ["bun.lock", "bun.lockb", "bunfig.toml"]],
  ["deno", ["deno.json", "deno.jsonc", "deno.lock"]],
  ["node", ["package.json"]],
];

export interface TeamTarget extends Target {
  hook: CommittedHook;
  /** What in the project decided the runtime, if neither the user nor an earlier `init` did. */
  sign?: string;
}

/** Its runtime is the one asked for, the harness's own, the other harnesses', or the project's. */
export function teamTarget(
  harness: Harness,
  root: string,
  asked?: CommittedRuntime,
): TeamTarget {
  const site = siteOf(harness, "shared", root);
  const on = (runtime: CommittedRuntime, sign?: string): TeamTarget => ({
    ...site,
    hook: { kind: "committed", runtime },
    sign,
  });
  if (asked) return on(asked);
  for (const one of [harness, ...Object.values(HARNESSES)]) {
    const setup = committedSetup(one, root);
    const used = typeof setup === "object" ? setup.runtimes : [];
    if (used.length > 0) {
      return on(used.length > 1 ? "any" : runtimeName(used[0]));
    }
  }
  for (const [runtime, files] of RUNTIME_SIGNS) {
    const sign = files.find((file) => tryStat(child(root, file)));
    if (sign) return on(runtime, sign);
  }
  return on("any", "no package.json, bun.lock or deno.json");
}

export function isFirstInit(root: string): boolean {
  return !tryStat(child(root, SETTINGS_FILE)) ||
    !tryStat(resolve(root, COMMITTED_HOOK));
}

/** Every file of the set-up, changed or not. */
export function planInit(
  root: string,
  targets: Target[],
  { everyTurn, force }: InitOptions,
): Change[] {
  const settings = planEdit(
    child(root, SETTINGS_FILE),
    (text) => withSettings(root, text, everyTurn),
  );
  const [hookFile, ...entries] = planTargets(targets, force);
  return [settings, hookFile, withAttributes(root), ...entries];
}

/** Only a first `init` adds the defaults: after that, the file's owner may have removed them. */
function withSettings(
  root: string,
  text?: string,
  everyTurn?: boolean,
): string {
  const own = readJsonc(text ?? "") as Settings;
  const wanted: Settings = {};
  if (isFirstInit(root)) {
    Object.assign(wanted, !own.dirs && settingsForStrays(root), SETUP_DEFAULTS);
  }
  if (own.suggest ?? wanted.suggest) wanted.guess = "unseen";
  const values = Object.entries(wanted).filter(([key]) => !(key in own));
  if (everyTurn !== undefined) values.push(["onChange", !everyTurn]);
  return values.reduce(
    (text, [key, value]) => withValue(text, [key], value),
    text?.trim() ? text : "{}\n",
  );
}
