// Plans and makes the edits of `init`, `install` and `uninstall`. They differ in
// where they write, and in how they name the hook file.
import type { Harness } from "../harnesses/harness.ts";
import { absolute, dirname, resolve } from "../host/paths.ts";
import { holdsHome, linkTarget, tryStat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { checkReplaceable } from "../host/write.ts";
import { configHome, dataHome } from "../project/directories.ts";
import { UsageError } from "../project/settings/flags.ts";
import type { Change } from "../skills/change.ts";
import { WriteGuard } from "../skills/write_guard.ts";
import { readIfThere, readWhole } from "../skills/read.ts";
import { digest } from "../text/digest.ts";
import { distinctBy } from "../text/group_by.ts";
import { COMMITTED_HOOK, type Hook } from "./command_line.ts";
import { withHook } from "./entries.ts";
import { isCurrentHook, newerVersion } from "./hook_file.ts";
import { hookCode } from "./script.ts";
import { type Scope, settingsPath } from "./setups.ts";

/** Where a harness's set-up goes. */
export interface Site {
  harness: Harness;
  scope: Scope;
  /** The harness's settings file. */
  path: string;
  /** The copy of the hook that it runs. */
  script: string;
}

export interface Target extends Site {
  hook: Hook;
}

export function siteOf(harness: Harness, scope: Scope, root: string): Site {
  const { name, title } = harness;
  const path = settingsPath(harness, scope, root);
  if (!path) {
    throw new UsageError(
      scope === "shared"
        ? `${title} has no settings to commit; each user runs "skillcat install ${name} --user"`
        : `${title} has no project settings: add --user`,
    );
  }
  // Each personal settings file has its own copy, so that uninstalling spares the others.
  const script = scope === "shared"
    ? resolve(root, COMMITTED_HOOK)
    : resolve(dataHome(), `skillcat/hooks/${name}-${digest(path)}.mjs`);
  return { harness, scope, path, script };
}

/** The hook files, then the settings, changed or not. A newer hook file stays unless `force` is set. */
export function planTargets(targets: Target[], force = false): Change[] {
  const scripts = distinctBy(targets, ({ script }) => script);
  return [
    ...scripts.map(({ script: path }) => {
      const { text: before } = readWhole(path);
      const stays = before &&
        (isCurrentHook(before) || (!force && newerVersion(before)));
      return { path, before, after: stays ? before : hookCode() };
    }),
    ...targets.map(({ harness, path, hook }) =>
      planEdit(path, (text) => withHook(harness, text, hook))
    ),
  ];
}

/** `edit` never sees a BOM. Throws, naming the file, when it cannot be read or edited. */
export function planEdit(
  path: string,
  edit: (text: string | undefined) => string | undefined,
): Change {
  const before = readIfThere(path);
  const bom = before?.startsWith("\ufeff") ? "\ufeff" : "";
  try {
    let after = edit(before?.slice(bom.length));
    // A file that is left empty goes, unless it is a link that the user made.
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

/** Saves the changes, or none of them if one cannot be saved or leads elsewhere than the sites may. */
export function applyChanges(
  changes: Change[],
  sites: Site[],
  root: string,
  { dryRun, writeTo = [] }: WriteOptions,
): WriteGuard {
  const personal = sites.filter(({ scope }) => scope !== "shared");
  // In the home folder, a project's settings lie among the user's own.
  const users = personal.filter(({ scope }) =>
    scope === "user" || holdsHome(root)
  );
  const guard = new WriteGuard({
    confined: [root, ...writeTo.map((path) => absolute(path))],
    own: [
      ...personal.map(({ script }) => dirname(script)),
      ...users.flatMap(({ harness }) => [
        configHome(harness),
        settingsPath(harness, "user", root)!,
      ]),
    ],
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
  if (!dryRun) { for (const change of changes) guard.save(change); }
  return guard;
}
