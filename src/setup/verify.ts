// Compares a project's committed set-up with what `init` would write.
import type { Harness } from "../harnesses/harness.ts";
import { resolve, shortPath } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import { errorMessage } from "../host/runtime.ts";
import { ignoredByGit } from "../project/work_tree.ts";
import { readTextIfExists } from "../skills/read.ts";
import { readJsonc } from "../text/data.ts";
import { quoteForShell } from "../text/shell_quote.ts";
import { COMMITTED_HOOK } from "./command_line.ts";
import { isSameJson } from "./edit_jsonc.ts";
import { withHook } from "./entries.ts";
import { checkHookFile } from "./hook_file.ts";
import { chooseCommittedTarget, findCommittedSetup } from "./init.ts";
import type { CommittedRuntime } from "./runtime.ts";

export interface SetupDifference {
  path: string;
  /** What is wrong with the file, worded to follow its path, such as "is missing". */
  problem: string;
  /** How to fix it, as a whole sentence. */
  remedy: string;
  /** The set-up may still work. */
  isHarmless?: boolean;
}

const RUN_INIT = 'Run "skillcat init".';

/**
 * Returns nothing when the files are as `init` writes them, or when there is no committed
 * set-up. Without `runtime`, each harness may use any runtime that `init` offers.
 */
export function checkCommitted(
  root: string,
  harnesses: Harness[],
  runtime?: CommittedRuntime,
): SetupDifference[] {
  const path = resolve(root, COMMITTED_HOOK);
  if (harnesses.length === 0 && !tryStat(path)) return [];
  const differences: SetupDifference[] = [];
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
      remedy: `Run: git add --force ${quoteForShell(shortPath(path))}`,
    });
  }
  return differences.concat(
    harnesses.flatMap((harness) =>
      checkCommittedEntries(harness, root, runtime) ?? []
    ),
  );
}

function checkCommittedEntries(
  harness: Harness,
  root: string,
  asked?: CommittedRuntime,
): SetupDifference | undefined {
  const { path, hook } = chooseCommittedTarget(harness, root, asked);
  const flag = asked ? ` --runtime ${asked}` : "";
  const init = `"skillcat init ${harness.name}${flag}"`;
  let text, wanted;
  try {
    text = readTextIfExists(path)?.replace(/^\ufeff/, "");
    wanted = withHook(harness, text, hook);
  } catch (error) {
    const problem = `cannot be checked: ${errorMessage(error)}`;
    return { path, problem, remedy: "Fix that, and check again." };
  }
  const setup = findCommittedSetup(harness, root);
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
    .filter((event) => !isSameJson(now[event], next[event]));
  const problem = `differs from what init would write for ${events.join(", ")}`;
  return { path, problem, remedy, isHarmless: true };
}
