// Takes out what `install` and `init` added, but no hook file that may still be run.
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { basename, dirname, isInside, resolve } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import type { Place } from "../project/place.ts";
import type { Change } from "../skills/change.ts";
import { readIfThere } from "../skills/read.ts";
import { distinctBy } from "../text/group_by.ts";
import { withoutAttributes } from "./attributes.ts";
import { removeBytecode } from "./bytecode.ts";
import { COMMITTED_HOOK } from "./command_line.ts";
import { applyChanges, isEdit, planEdit, siteOf } from "./engine.ts";
import { withoutHooks } from "./entries.ts";
import type { InstallOptions } from "./install.ts";
import { findSetups, type Scope, type Setup } from "./setups.ts";

interface Removal {
  edits: Change[];
  /** The personal settings of each harness that had nothing to take out. */
  untouched: string[];
  /** The set-ups that still run the hook in these harnesses. */
  left: Setup[];
  /** The project's settings that cannot be read, and so may need the hook file. */
  unread: string[];
}

export function uninstall(
  harnesses: Harness[],
  place: Place,
  options: InstallOptions,
): Removal {
  const { root } = place;
  const scopes: Scope[] = options.user ? ["user"] : ["project", "shared"];
  const all = harnesses.flatMap((harness) =>
    scopes.map((scope) => siteOf(harness, scope, root))
  );
  const sites = distinctBy(all, ({ path }) => path).map((site) => ({
    ...site,
    change: planEdit(site.path, (text) => withoutHooks(site.harness, text)),
  }));
  const planned = new Map(
    sites.map(({ path, change }) => [path, change.after]),
  );
  const unread: string[] = [];
  const setupsLeft = (harness: Harness) =>
    findSetups(harness, place, {
      read: (path) => planned.has(path) ? planned.get(path) : readIfThere(path),
      onBroken: (path) => isInside(path, root) && unread.push(path),
    });
  const isHookFileKept = options.user ||
    Object.values(HARNESSES).flatMap(setupsLeft)
      .some(({ kind }) => kind === "committed") ||
    unread.length > 0;
  const shared = isHookFileKept ? [] : [
    planEdit(resolve(root, COMMITTED_HOOK), () => undefined),
    withoutAttributes(root),
  ];

  const edits = [...sites.map(({ change }) => change), ...shared].filter(
    isEdit,
  );
  const guard = applyChanges(edits, sites, root, options);
  const personal = sites.filter(({ scope }) => scope !== "shared");
  const idle = personal.filter(({ script, change }) =>
    tryStat(dirname(script)) && !change.after?.includes(basename(script))
  ).map(({ script }) => script);
  if (!options.dryRun) {
    for (const script of idle) {
      guard.remove(script);
      removeBytecode(guard, script);
    }
    for (const path of [...edits.map(({ path }) => path), ...idle]) {
      guard.removeEmptyParents(path, place.folders);
    }
  }
  const untouched = personal.filter(({ harness }) =>
    !sites.some((site) => site.harness === harness && isEdit(site.change))
  ).map(({ path }) => path);
  const left = harnesses.flatMap(setupsLeft);
  return {
    edits,
    untouched,
    left,
    unread: options.user ? [] : [...new Set(unread)],
  };
}
