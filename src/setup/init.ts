// Plans a set-up to commit: the project's settings, one hook file, and entries in each harness.
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { SETUP_DEFAULTS } from "../hook/read_call.ts";
import { child, resolve } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import { errorMessage } from "../host/runtime.ts";
import { findSkills, openProject } from "../project/project.ts";
import { SETTINGS_FILE } from "../project/settings/file.ts";
import type { Settings } from "../project/settings/options.ts";
import { findStrays, proposeStraySettings } from "../project/strays.ts";
import { tryReadTextFile } from "../skills/read.ts";
import { type Change, WriteGuard } from "../skills/write_guard.ts";
import { readJsonc } from "../text/data.ts";
import { FILING_SKILL, planFilingSkill } from "../tickets/init.ts";
import { COMMITTED_HOOK, type CommittedHook } from "./command_line.ts";
import { withValue } from "./edit_jsonc.ts";
import {
  locateSetup,
  planEdit,
  planEntries,
  planHookFile,
  type SetupTarget,
} from "./engine.ts";
import { planAddingAttributes } from "./git_attributes.ts";
import {
  type CommittedRuntime,
  type RuntimeName,
  runtimeName,
} from "./runtime.ts";
import { parseSetups, settingsPath, type Setup } from "./setups.ts";

/** Returns `broken` for a file that mentions the hook file, but cannot be read as a set-up. */
export function findCommittedSetup(
  harness: Harness,
  root: string,
): Setup | "broken" | undefined {
  const path = settingsPath(harness, "shared", root);
  const text = path && tryReadTextFile(path).text;
  if (!text?.includes(".skillcat")) return undefined;
  try {
    const setup = parseSetups(harness, text, path).find(({ kind }) =>
      kind === "committed"
    );
    return !setup && harness.settings.shape === "module" ? "broken" : setup;
  } catch {
    return "broken";
  }
}

/** The harnesses that have a committed set-up, even a broken one. */
export function findCommittedHarnesses(root: string): Harness[] {
  return Object.values(HARNESSES).filter((harness) =>
    findCommittedSetup(harness, root)
  );
}

/** The harnesses that are set up. If none is, those whose files are in the project. */
export function detectHarnesses(root: string): Harness[] {
  const committed = findCommittedHarnesses(root);
  if (committed.length > 0) return committed;
  return Object.values(HARNESSES).filter(({ signs }) =>
    signs.some((sign) => tryStat(resolve(root, sign)))
  );
}

/** Files that show which runtime a project uses. `package.json` is last, as all three read it. */
const RUNTIME_SIGNS: [RuntimeName, string[]][] = [
  ["node", ["package-lock.json", "pnpm-lock.yaml", "yarn.lock"]],
  ["bun", ["bun.lock", "bun.lockb", "bunfig.toml"]],
  ["deno", ["deno.json", "deno.jsonc", "deno.lock"]],
  ["node", ["package.json"]],
];

export interface CommittedTarget extends SetupTarget {
  hook: CommittedHook;
  /** What in the project decided the runtime, if neither the user nor an earlier `init` did. */
  sign?: string;
}

/** What `init` would set up for a harness. `asked` is the runtime that the user named. */
export function chooseCommittedTarget(
  harness: Harness,
  root: string,
  asked?: CommittedRuntime,
): CommittedTarget {
  const files = locateSetup(harness, "shared", root);
  const { runtime, sign } = asked
    ? { runtime: asked }
    : detectRuntime(harness, root);
  return { ...files, hook: { kind: "committed", runtime }, sign };
}

/** The runtime of this harness's set-up comes first, then another harness's, then the project's. */
function detectRuntime(
  harness: Harness,
  root: string,
): { runtime: CommittedRuntime; sign?: string } {
  for (const other of [harness, ...Object.values(HARNESSES)]) {
    const setup = findCommittedSetup(other, root);
    const used = typeof setup === "object" ? setup.runtimes : [];
    if (used.length > 1) return { runtime: "any" };
    if (used.length === 1) return { runtime: runtimeName(used[0]) };
  }
  for (const [runtime, files] of RUNTIME_SIGNS) {
    const sign = files.find((file) => tryStat(child(root, file)));
    if (sign) return { runtime, sign };
  }
  return { runtime: "any", sign: "no package.json, bun.lock or deno.json" };
}

export function isFirstInit(root: string): boolean {
  return !tryStat(child(root, SETTINGS_FILE)) ||
    !tryStat(resolve(root, COMMITTED_HOOK));
}

/** Returns a change for every file of the set-up, including those that stay the same. */
export function planInit(
  root: string,
  targets: SetupTarget[],
  { everyTurn, force }: { everyTurn?: boolean; force?: boolean },
): Change[] {
  const settings = planEdit(
    child(root, SETTINGS_FILE),
    (text) => withInitSettings(root, text, everyTurn),
  );
  const hookFile = planHookFile(resolve(root, COMMITTED_HOOK), force);
  const entries = targets.map(planEntries);
  return [settings, hookFile, planAddingAttributes(root), ...entries];
}

/** Only a first `init` adds the defaults, because the team may have removed them since. */
function withInitSettings(
  root: string,
  text = "",
  everyTurn?: boolean,
): string {
  const own = readJsonc(text) as Settings;
  const defaults: Settings = {};
  if (isFirstInit(root)) {
    if (!own.dirs) Object.assign(defaults, proposeStraySettings(root));
    Object.assign(defaults, SETUP_DEFAULTS);
  }
  if (own.suggest ?? defaults.suggest) defaults.guess = "unseen";
  let json = text.trim() ? text : "{}\n";
  for (const [key, value] of Object.entries(defaults)) {
    if (!(key in own)) json = withValue(json, [key], value);
  }
  if (everyTurn !== undefined) json = withValue(json, ["onChange"], !everyTurn);
  return json;
}

const HOW_TO_ADD_FILING_SKILL =
  '"skillcat ticket init" adds the skill with which agents file tickets, so that skills grow from what goes wrong.';

/**
 * Returns the change that adds the skill for filing tickets, or advice on adding it, or
 * neither if the project has it. Only a first `init` adds it, because the team may
 * have removed it since.
 */
export function planTicketSkill(
  root: string,
  isFirst: boolean,
): { change?: Change; advice?: string[] } {
  const context = { isShared: true, ignoresVariables: true };
  const project = openProject([], { cwd: root }, context);
  const dirs = project.dirs.filter(({ origin }) => origin !== "personal");
  const { skills, excluded } = findSkills({ ...project, dirs });
  const isFilingSkill = ({ name }: { name: string }) => name === FILING_SKILL;
  if ([...skills, ...excluded].some(isFilingSkill)) return {};
  if (!isFirst) return { advice: [HOW_TO_ADD_FILING_SKILL] };
  // A copy in an unread directory counts, because this init adds that to the settings.
  if (findStrays(project, []).found.skills.some(isFilingSkill)) return {};
  try {
    const { path, text } = planFilingSkill(project);
    new WriteGuard({ confined: [root] }).check(path);
    return tryStat(path) ? {} : { change: { path, after: text } };
  } catch (error) {
    const reason = `No skill for tickets was added. ${errorMessage(error)}`;
    return { advice: [reason, HOW_TO_ADD_FILING_SKILL] };
  }
}
