// Plans and saves the edits of `init`, `install` and `uninstall`. They differ in
// where they write, and in how they name the hook file.
import type { Harness } from "../harnesses/harness.ts";
import { absolute, dirname, resolve } from "../host/paths.ts";
import { containsHome, linkTarget, tryStat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { checkReplaceable } from "../host/write.ts";
import { configHome, dataHome } from "../project/directories.ts";
import { UsageError } from "../project/settings/validate.ts";
import { readTextIfExists, tryReadTextFile } from "../skills/read.ts";
import { type Change, WriteGuard } from "../skills/write_guard.ts";
import { digest } from "../text/digest.ts";
import { COMMITTED_HOOK, type Hook } from "./command_line.ts";
import { withHook } from "./entries.ts";
import { isCurrentHook, loadHookCode, newerVersion } from "./hook_file.ts";
import { settingsPath, type SettingsScope } from "./setups.ts";

/** The files of a harness's set-up. */
export interface SetupFiles {
  harness: Harness;
  scope: SettingsScope;
  /** The harness's settings file. */
  path: string;
  /** The copy of the hook that it runs. */
  script: string;
}

/** A set-up that is to be written. */
export interface SetupTarget extends SetupFiles {
  hook: Hook;
}

/** Throws if the harness has no settings file in this scope. */
export function locateSetup(
  harness: Harness,
  scope: SettingsScope,
  root: string,
): SetupFiles {
  const { name, title } = harness;
  const path = settingsPath(harness, scope, root);
  if (!path) {
    throw new UsageError(
      scope === "shared"
        ? `${title} has no settings to commit; each user runs "skillcat install ${name} --user"`
        : `${title} has no project settings: add --user`,
    );
  }
  // Each personal settings file has its own copy, so that uninstalling one leaves the others working.
  const script = scope === "shared"
    ? resolve(root, COMMITTED_HOOK)
    : resolve(dataHome(), `skillcat/hooks/${name}-${digest(path)}.mjs`);
  return { harness, scope, path, script };
}

/** Plans a copy of the hook. A copy from a newer release stays, unless `force` is set. */
export function planHookFile(path: string, force = false): Change {
  const { text: before } = tryReadTextFile(path);
  const stays = before &&
    (isCurrentHook(before) || (!force && newerVersion(before)));
  return { path, before, after: stays ? before : loadHookCode() };
}

/** Plans the entries that make a harness run the hook. */
export function planEntries({ harness, path, hook }: SetupTarget): Change {
  return planEdit(path, (text) => withHook(harness, text, hook));
}

/**
 * Plans the edit of a file, for which undefined means that it does not exist. `edit`
 * never sees a BOM. Throws, naming the file, when it cannot be read or edited.
 */
export function planEdit(
  path: string,
  edit: (text: string | undefined) => string | undefined,
): Change {
  const before = readTextIfExists(path);
  const bom = before?.startsWith("\ufeff") ? "\ufeff" : "";
  try {
    let after = edit(before?.slice(bom.length));
    // The user made any link, so its file is emptied and not removed.
    if (after === undefined && before !== undefined && linkTarget(path)) {
      after = path.endsWith(".json") ? "{}\n" : "";
    }
    if (after !== undefined) after = bom + after;
    return { path, before, after };
  } catch (error) {
    throw new Error(`Cannot edit ${path}: ${errorReason(error)}`);
  }
}

export function isEdit({ before, after }: Change): boolean {
  return before !== after;
}

export interface WriteOptions {
  dryRun?: boolean;
  /** Places outside the project to which its links may lead. */
  writeTo?: string[];
}

/**
 * Saves the changes. It saves none if one of the files cannot be replaced, or if a
 * link leads it out of the places where these set-ups belong.
 */
export function applyChanges(
  changes: Change[],
  setups: SetupFiles[],
  root: string,
  { dryRun, writeTo = [] }: WriteOptions,
): WriteGuard {
  const personal = setups.filter(({ scope }) => scope !== "shared");
  const own = personal.map(({ script }) => dirname(script));
  for (const { harness, scope } of personal) {
    // In the home folder, a project's settings lie among the user's own.
    if (scope === "user" || containsHome(root)) {
      own.push(configHome(harness), settingsPath(harness, "user", root)!);
    }
  }
  const guard = new WriteGuard({
    confined: [root, ...writeTo.map((path) => absolute(path))],
    own,
    advice: personal.length > 0
      ? "To allow it, name the real path with --write-to"
      : 'Git cannot commit it there: replace the link, or use "skillcat install" with --write-to',
  });
  for (const { path } of changes) guard.check(path);
  for (const { path } of changes.filter(isEdit)) {
    try {
      if (tryStat(path)) checkReplaceable(path);
    } catch (error) {
      throw new Error(`Cannot edit ${path}: ${errorReason(error)}`);
    }
  }
  if (!dryRun) changes.forEach((change) => guard.save(change));
  return guard;
}
