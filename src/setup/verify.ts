// Compares a project's committed set-up with what `init` would write.
import type { Harness } from "../harnesses/harness.ts";
import { child, resolve } from "../host/paths.ts";
import { peek } from "../host/read.ts";
import { messageOf } from "../host/runtime.ts";
import { locate } from "../project/place.ts";
import { SETTINGS_FILE } from "../settings/file.ts";
import { readIfThere, readWhole } from "../skills/read.ts";
import { compareVersions } from "../text/compare.ts";
import { readJsonc } from "../text/jsonc.ts";
import { VERSION } from "../version.ts";
import {
  committedHarnesses,
  committedSetup,
  sharedPath,
  teamHook,
} from "./committed.ts";
import { isCurrentHook } from "./hook_file.ts";
import { committedRuntime, writtenKind } from "./released_lines.ts";
import type { CommittedRuntime } from "./runtime.ts";
import { versionOf } from "./script.ts";
import { withHook } from "./settings.ts";
import { COMMITTED_HOOK } from "./setups.ts";

export interface Difference {
  path: string;
  /** Whose entries differ. There is none for the hook file. */
  harness?: Harness;
  /** What is wrong with the file, to follow its path: "is missing". */
  problem: string;
  /** A whole sentence. */
  remedy: string;
  /** The hook file says that it is of this other release. */
  version?: string;
}

const RUN_INIT = 'Run "skillcat init".';

/**
 * Empty when all is as `init` leaves it, or when nothing is committed. It writes
 * nothing. With no `runtime`, each harness may have any that `init` writes.
 */
export function checkCommitted(
  root: string,
  harnesses: Harness[] = committedHarnesses(root),
  runtime?: CommittedRuntime,
): Difference[] {
  const path = resolve(root, COMMITTED_HOOK);
  if (harnesses.length === 0 && !peek(path)) return [];
  return [
    checkHookFile(path),
    ...harnesses.map((harness) => {
      const path = sharedPath(harness, root);
      const difference = checkEntries(harness, root, path, runtime);
      return difference && { path, harness, ...difference };
    }),
  ].filter((difference) => difference !== undefined);
}

function checkHookFile(path: string): Difference | undefined {
  if (!peek(path)) return { path, problem: "is missing", remedy: RUN_INIT };
  const { text = "" } = readWhole(path);
  if (isCurrentHook(text)) return undefined;
  const version = versionOf(text);
  const order = compareVersions(version, VERSION);
  if (order === 0 || !text.includes(`skillcat ${version}`)) {
    const problem = `differs from the hook of skillcat ${VERSION}`;
    return { path, problem, remedy: RUN_INIT };
  }
  return {
    path,
    version,
    problem: `is version ${version}, ${
      order > 0 ? "newer" : "older"
    } than this skillcat (${VERSION})`,
    remedy: order > 0 ? `Check it with skillcat ${version}.` : RUN_INIT,
  };
}

function checkEntries(
  harness: Harness,
  root: string,
  path: string,
  asked?: CommittedRuntime,
): Omit<Difference, "path"> | undefined {
  const isLoader = harness.settings.shape === "module";
  const setup = committedSetup(harness, root);
  const runtime = asked ?? (setup && committedRuntime(harness, setup));
  let text, wanted;
  try {
    const settings = readIfThere(child(root, SETTINGS_FILE)) ?? "";
    const hook = teamHook(harness, locate(root), settings, runtime);
    text = readIfThere(path);
    wanted = withHook(harness, text, hook)!;
  } catch (error) {
    const problem = `cannot be checked: ${messageOf(error)}`;
    return { problem, remedy: "Mend that, and check again." };
  }
  if (!setup) {
    const remedy = `Run "skillcat init ${harness.name}".`;
    return { problem: "does not run the hook", remedy };
  }
  const edited = setup.entries.find(({ command }) =>
    !writtenKind(harness, command)
  );
  if (edited) {
    return {
      problem: `has an entry for ${edited.event} that init did not write`,
      remedy: `Remove that entry, and run "skillcat init ${harness.name}".`,
    };
  }
  if (wanted === text) return undefined;
  const problem = isLoader
    ? "is not the loader that init would write"
    : describeEntries(text!, wanted);
  const remedy = asked
    ? `Run "skillcat init ${harness.name} --runtime ${asked}".`
    : RUN_INIT;
  return { problem, remedy };
}

/** Names the events whose entries `init` would change. */
function describeEntries(text: string, wanted: string): string {
  const [now, next] = [text, wanted].map((json) =>
    (readJsonc(json) as { hooks: Record<string, unknown> }).hooks
  );
  const events = Object.keys({ ...now, ...next }).filter((event) =>
    JSON.stringify(now[event]) !== JSON.stringify(next[event])
  );
  return `differs from what init would write for ${events.join(", ")}`;
}
