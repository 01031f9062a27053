// Removes what `install` and `init` added, except a hook file that something may still run.
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { basename, dirname, isInside, resolve } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import type { Place } from "../project/place.ts";
import { readTextIfExists } from "../skills/read.ts";
import type { Change } from "../skills/write_guard.ts";
import { distinctBy } from "../text/group_by.ts";
import { removeBytecode } from "./bytecode.ts";
import { COMMITTED_HOOK } from "./command_line.ts";
import {
  applyChanges,
  isEdit,
  locateSetup,
  planEdit,
  type WriteOptions,
} from "./engine.ts";
import { withoutHooks } from "./entries.ts";
import { planRemovingAttributes } from "./git_attributes.ts";
import { findSetups, type SettingsScope, type Setup } from "./setups.ts";

interface Uninstalled {
  edits: Change[];
  /** The personal settings file of each harness in which there was nothing to remove. */
  untouched: string[];
  /** The set-ups that still run the hook in these harnesses. */
  left: Setup[];
  /** The project's settings files that cannot be read, and so may need the hook file. */
  unread: string[];
}

export function uninstall(
  harnesses: Harness[],
  place: Place,
  options: WriteOptions & { user?: boolean },
): Uninstalled {
  const { root } = place;
  const scopes: SettingsScope[] = options.user
    ? ["user"]
    : ["project", "shared"];
  const files = harnesses.flatMap((harness) =>
    scopes.map((scope) => locateSetup(harness, scope, root))
  );
  const targets = distinctBy(files, ({ path }) => path).map((setup) => ({
    ...setup,
    change: planEdit(setup.path, (text) => withoutHooks(setup.harness, text)),
  }));
  const changes = targets.map(({ change }) => change);

  const planned = new Map(changes.map(({ path, after }) => [path, after]));
  const unread = new Set<string>();
  const findSetupsLeft = (harness: Harness) =>
    findSetups(harness, place, {
      read: (path) =>
        planned.has(path) ? planned.get(path) : readTextIfExists(path),
      onBroken: (path) =>
        !options.user && isInside(path, root) && unread.add(path),
    });
  if (!options.user) {
    const isStillRun = Object.values(HARNESSES).flatMap(findSetupsLeft)
      .some(({ kind }) => kind === "committed");
    if (!isStillRun && unread.size === 0) {
      changes.push(planEdit(resolve(root, COMMITTED_HOOK), () => undefined));
      changes.push(planRemovingAttributes(root));
    }
  }

  const edits = changes.filter(isEdit);
  const guard = applyChanges(edits, targets, root, options);
  const personal = targets.filter(({ scope }) => scope !== "shared");
  if (!options.dryRun) {
    const unusedCopies = personal.filter(({ script, change }) =>
      tryStat(dirname(script)) && !change.after?.includes(basename(script))
    ).map(({ script }) => script);
    for (const script of unusedCopies) {
      guard.remove(script);
      removeBytecode(guard, script);
    }
    for (const path of [...edits.map(({ path }) => path), ...unusedCopies]) {
      guard.removeEmptyParents(path, place.folders);
    }
  }
  const untouched = personal.filter(({ harness }) =>
    !targets.some((other) => other.harness === harness && isEdit(other.change))
  ).map(({ path }) => path);
  const left = harnesses.flatMap(findSetupsLeft);
  return { edits, untouched, left, unread: [...unread] };
}
