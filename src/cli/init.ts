import { visibleSkills } from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { type Harness, HARNESS_NAMES } from "../harnesses/harness.ts";
import { type HookContext, loadHookContext } from "../hook/load.ts";
import { absolute, relative, shortPath } from "../host/paths.ts";
import { askLine } from "../host/process.ts";
import { openProject } from "../project/project.ts";
import { UsageError } from "../project/settings/validate.ts";
import { ignoredByGit } from "../project/work_tree.ts";
import { COMMITTED_HOOK, worksOnWindows } from "../setup/command_line.ts";
import { applyChanges, isEdit } from "../setup/engine.ts";
import { newerVersion } from "../setup/hook_file.ts";
import {
  chooseCommittedTarget,
  type CommittedTarget,
  detectHarnesses,
  findCommittedHarnesses,
  isFirstInit,
  planInit,
  planTicketSkill,
} from "../setup/init.ts";
import {
  COMMITTED_RUNTIMES,
  type CommittedRuntime,
  isRuntimeAvailable,
  RUNTIMES,
} from "../setup/runtime.ts";
import { listStepsLeft } from "../setup/steps.ts";
import { checkCommitted } from "../setup/verify.ts";
import { hasTriggers } from "../skills/triggers.ts";
import type { Change } from "../skills/write_guard.ts";
import { plural } from "../text/format.ts";
import { groupBy } from "../text/group_by.ts";
import { quoteForShell } from "../text/shell_quote.ts";
import { FILING_SKILL } from "../tickets/init.ts";
import { VERSION } from "../version.ts";
import { defineCommand, DRY_RUN_FLAG, parseHarnesses } from "./command.ts";
import { printDiff } from "./diff.ts";
import { print, printLine, printList } from "./output.ts";

const RUNTIME_TITLES = {
  node: "Node",
  bun: "Bun",
  deno: "Deno",
  any: "any of Bun, Deno and Node",
};

export default defineCommand({
  operands: "[HARNESS…]",
  summary: "Add the hook to a project, in files that your team commits",
  example: "init claude-code codex",
  flags: {
    check: { help: "Write nothing; exit 1 if the set-up is missing or stale" },
    runtime: {
      value: COMMITTED_RUNTIMES,
      help: "What runs the hook. Default: the last choice, or the project's",
    },
    everyTurn: { help: "Send the whole catalogue with each prompt" },
    tickets: { isOn: true, help: "Leave out the skill that files tickets" },
    force: { help: "Replace a hook file that is newer than this skillcat" },
    ...DRY_RUN_FLAG,
  },
  run(names, values) {
    const { root } = openProject([], {});
    if (values.check) return runInitCheck(root, names, values.runtime);
    const targets = chooseHarnesses(names, root)
      .map((harness) => chooseCommittedTarget(harness, root, values.runtime));
    const wantsTickets = values.tickets !== false;
    const filing = wantsTickets ? planTicketSkill(root, isFirstInit(root)) : {};
    const changes = planInit(root, targets, values).concat(filing.change ?? []);
    applyChanges(changes, targets, root, values);

    printEdits(changes.filter(isEdit), values.dryRun);
    const newText = (path: string) =>
      changes.find((change) => change.path === path)!.after!;
    const newer = newerVersion(newText(targets[0].script));
    if (newer) {
      print(
        `Kept ${COMMITTED_HOOK}: its version, ${newer}, is newer than ${VERSION}. --force replaces it.`,
        "warning",
      );
    }
    printList("Runtime:", describeRuntimes(targets, Boolean(values.runtime)));
    if (values.dryRun) return 0;

    printHowToCommit(root, changes.map(({ path }) => path));
    const contexts = targets.map(({ harness }) =>
      loadHookContext(harness, {}, { folders: [root] })
    );
    const userSteps = targets.flatMap((target, at) =>
      listStepsLeft(target, newText(target.path), contexts[at])
    );
    printList("Left to each user:", userSteps);
    const nextSteps = listNextSteps(targets[0].harness, contexts[0]);
    printList("Next:", nextSteps.concat(filing.advice ?? []));
    return 0;
  },
});

function runInitCheck(
  root: string,
  names: string[],
  runtime?: CommittedRuntime,
): number {
  let harnesses = parseHarnesses(names);
  if (names.length === 0) harnesses = findCommittedHarnesses(root);
  const differences = checkCommitted(root, harnesses, runtime);
  for (const { path, problem, remedy } of differences) {
    printLine(`${shortPath(path)} ${problem}. ${remedy}`, "error");
  }
  if (harnesses.length === 0) {
    print(`No harness runs ${COMMITTED_HOOK}. Run "skillcat init".`, "error");
  }
  if (differences.length > 0 || harnesses.length === 0) return 1;
  const titles = harnesses.map(({ title }) => title).join(", ");
  print(
    `${COMMITTED_HOOK} is the hook of skillcat ${VERSION}, set up as init would for ${titles}.`,
    "good",
  );
  return 0;
}

/** Takes the named harnesses, or else those that the project uses, or else asks. */
function chooseHarnesses(names: string[], root: string): Harness[] {
  if (names.length > 0) return parseHarnesses(names);
  const found = detectHarnesses(root);
  if (found.length > 0) return found;
  const choices = HARNESS_NAMES
    .filter((name) => HARNESSES[name].settings.project).join(", ");
  const answer = askLine(`Which harnesses? (${choices})\n> `)?.match(/[\w-]+/g);
  if (answer) return parseHarnesses(answer);
  throw new UsageError(
    `The project shows no sign of a harness. Name one or more, as in "skillcat init codex": ${choices}`,
  );
}

function printEdits(edits: Change[], dryRun?: boolean): void {
  if (edits.length === 0) print("Already set up; nothing was changed.", "good");
  for (const edit of edits) {
    const verb = edit.before === undefined ? "Wrote" : "Updated";
    if (dryRun) printDiff(edit);
    else print(`${verb} ${shortPath(edit.path)}`, "good");
  }
}

/** Says which runtime runs each hook, why it was chosen, and where it will not work. */
function describeRuntimes(all: CommittedTarget[], hasFlag: boolean): string[] {
  const titles = (targets: CommittedTarget[]) =>
    targets.map(({ harness }) => harness.title).join(", ");
  const targets = all.filter(({ harness }) => harness.envelope !== "plugin");
  if (targets.length === 0 && hasFlag) {
    return [`--runtime does not apply: the hook runs inside ${titles(all)}.`];
  }
  const lines: string[] = [];
  const groups = groupBy(targets, ({ hook }) => hook.runtime);
  for (const group of groups) {
    const [{ hook: { runtime }, sign }] = group;
    const start = groups.length > 1 ? `In ${titles(group)}, the` : "The";
    let why = hasFlag ? "" : ", as before";
    if (sign) why = `, because the project has ${sign}. --runtime changes that`;
    lines.push(`${start} hook runs on ${RUNTIME_TITLES[runtime]}${why}.`);
    if (runtime === "any" && !RUNTIMES.some(isRuntimeAvailable)) {
      lines.push(
        "None of them is in PATH, so the hook does nothing on this machine until you install one.",
      );
    } else if (runtime !== "any" && !isRuntimeAvailable(runtime)) {
      lines.push(
        `${runtime} is not in PATH, so the hook does nothing on this machine. Install it, or choose another with --runtime.`,
      );
    }
  }
  const failing = targets.filter(({ harness, hook }) =>
    !worksOnWindows(harness, hook.runtime)
  );
  if (failing.length > 0) {
    const names = failing.map(({ harness }) => harness.name).join(" ");
    const fix =
      `Name one: "skillcat init ${names} --runtime node", or bun or deno.`;
    lines.push(
      `On Windows, ${titles(failing)} cannot pick a runtime. ${fix}`,
    );
  }
  return lines;
}

function printHowToCommit(root: string, paths: string[]): void {
  const ignored = ignoredByGit(root, paths.map((path) => relative(root, path)));
  const words = paths.map((path) =>
    quoteForShell(relative(absolute("."), path))
  );
  print(
    "\nRun the project's formatter, if it has one. Then commit your skills and these files:",
    "bold",
  );
  print(`  git add ${ignored.length > 0 ? "--force " : ""}${words.join(" ")}`);
  if (ignored.length > 0) {
    print(
      `  git ignores ${ignored.join(", ")}, so --force is needed.`,
      "warning",
    );
  }
}

function listNextSteps(harness: Harness, context: HookContext): string[] {
  const skills = visibleSkills(context.found.skills)
    .filter(({ name }) => name !== FILING_SKILL);
  if (skills.length === 0) {
    return ['There is no skill to list yet: "skillcat new NAME" starts one.'];
  }
  const steps = [
    `"skillcat list --harness ${harness.name}" shows what the model gets.`,
  ];
  const count = skills.filter((skill) => !hasTriggers(skill)).length;
  if (context.options.suggest && count > 0) {
    const have = `${plural(count, "skill")} ${count === 1 ? "has" : "have"}`;
    steps.push(
      `Triggers say when a skill is due, and ${have} none. "skillcat triggers" tells your agent how to write them.`,
    );
  }
  return steps;
}
