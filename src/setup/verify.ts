// Compares a project's committed set-up with what `init` would write.
import type { Harness } from "../harnesses/harness.ts";
import { resolve, shortPath } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import { errorMessage } from "../host/runtime.ts";
import { ignoredByGit } from "../project/ignored.ts";
import { readIfThere } from "../skills/read.ts";
import { readJsonc } from "../text/jsonc.ts";
import { shellWord } from "../text/shell.ts";
import { COMMITTED_HOOK } from "./command_line.ts";
import { withHook } from "./entries.ts";
import { checkHookFile } from "./hook_file.ts";
import { committedSetup, teamTarget } from "./init.ts";
import { isSame } from "./json_settings.ts";
import type { CommittedRuntime } from "./runtime.ts";

export interface Difference {
  path: string;
  /** What is wrong with the file, to follow its path: "is missing". */
  problem: string;
  /** A whole sentence. */
  remedy: string;
  /** The set-up may work all the same. */
  isHarmless?: boolean;
}

const RUN_INIT = 'Run "skillcat init".';

/**
 * Empty when all is as `init` leaves it, or when nothing is committed. With no
 * `runtime`, each harness may have any that `init` writes.
 */
export function checkCommitted(
  root: string,
  harnesses: Harness[],
  runtime?: CommittedRuntime,
): Difference[] {
  const path = resolve(root, COMMITTED_HOOK);
  if (harnesses.length === 0 && !tryStat(path)) return [];
  const differences: Difference[] = [];
  const { problem, newer, isHarmless } = checkHookFile(path) ?? {};
  if (problem) {
    const remedy = newer
      ? `Check it with skillcat ${newer}, or run "skillcat init --force".`
      : RUN_INIT;
    differences.push({ path, problem, remedy, isHarmless });
  }
  if (ignoredByGit(root, [COMMITTED_HOOK]).length > 0) {
    differences.push({
      path,
      problem: "is ignored by git, so a clone will lack it",
      remedy: `Run: git add --force ${shellWord(shortPath(path))}`,
    });
  }
  return differences.concat(
    harnesses.flatMap((harness) => checkEntries(harness, root, runtime) ?? []),
  );
}

function checkEntries(
  harness: Harness,
  root: string,
  asked?: CommittedRuntime,
): Difference | undefined {
  const { path, hook } = teamTarget(harness, root, asked);
  const init = `"skillcat init ${harness.name}${
    asked ? ` --runtime ${asked}` : ""
  }"`;
  let text, wanted;
  try {
    text = readIfThere(path)?.replace(/^\ufeff/, "");
    wanted = withHook(harness, text, hook);
  } catch (error) {
    const problem = `cannot be checked: ${errorMessage(error)}`;
    return { path, problem, remedy: "Fix that, and check again." };
  }
  const setup = committedSetup(harness, root);
  if (typeof setup !== "object") {
    return { path, problem: "does not run the hook", remedy: `Run ${init}.` };
  }
  const edited = setup.entries.find(({ isOurs }) => !isOurs);
  if (edited) {
    const problem = `has an entry for ${edited.event} that init did not write`;
    const remedy = `Remove that entry, and run ${init}.`;
    return { path, problem, remedy, isHarmless: true };
  }
  if (wanted === text) return undefined;
  const remedy = asked ? `Run ${init}.` : RUN_INIT;
  if (harness.settings.shape === "module") {
    return { path, problem: "is not the loader that init would write", remedy };
  }
  const [now, next] = [text!, wanted].map((json) =>
    (readJsonc(json) as { hooks: Record<string, unknown> }).hooks
  );
  const events = Object.keys({ ...now, ...next })
    .filter((event) => !isSame(now[event], next[event]));
  const problem = `differs from what init would write for ${events.join(", ")}`;
  return { path, problem, remedy, isHarmless: true };
}
