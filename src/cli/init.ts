import { visibleSkills } from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { type Harness, HARNESS_NAMES } from "../harnesses/harness.ts";
import { type HookContext, load } from "../hook/load.ts";
import { absolute, relative, shortPath } from "../host/paths.ts";
import { askLine } from "../host/stdin.ts";
import { ignoredByGit } from "../project/ignored.ts";
import { openProject } from "../project/project.ts";
import { UsageError } from "../project/settings/flags.ts";
import { COMMITTED_HOOK, worksOnWindows } from "../setup/command_line.ts";
import { applyChanges, isEdit } from "../setup/engine.ts";
import { planFiling } from "../setup/filing_skill.ts";
import { newerVersion } from "../setup/hook_file.ts";
import {
  committedHarnesses,
  harnessesIn,
  isFirstInit,
  planInit,
  type TeamTarget,
  teamTarget,
} from "../setup/init.ts";
import {
  COMMITTED_RUNTIMES,
  type CommittedRuntime,
  isAvailable,
  RUNTIMES,
} from "../setup/runtime.ts";
import { stepsLeft } from "../setup/steps.ts";
import { checkCommitted } from "../setup/verify.ts";
import type { Change } from "../skills/change.ts";
import { hasTriggers } from "../skills/triggers.ts";
import { groupBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import { shellWord } from "../text/shell.ts";
import { FILING_SKILL } from "../tickets/init.ts";
import { VERSION } from "../version.ts";
import { command, DRY_RUN } from "./command.ts";
import { harnessesNamed } from "./harness_names.ts";
import { printDiff } from "./terminal/diff.ts";
import { print, printLine, printList } from "./terminal/output.ts";

const CHOICES = HARNESS_NAMES.filter((name) => HARNESSES[name].settings.project)
  .join(", ");

export default command({
  operands: "[HARNESS…]",
  summary: "Set a project up, in files to commit",
  example: "init claude-code codex",
  flags: {
    check: { help: "Write nothing; exit 1 unless all is as init writes it" },
    runtime: {
      value: COMMITTED_RUNTIMES,
      help: "What runs the hook. Default: as before, or the project's",
    },
    everyTurn: { help: "Send the whole catalogue with each prompt" },
    tickets: { isOn: true, help: "Leave out the skill that files tickets" },
    force: { help: "Replace a hook file that is newer than this skillcat" },
    ...DRY_RUN,
  },
  run(names, values) {
    const { root } = openProject([], {});
    if (values.check) return check(root, names, values.runtime);
    const targets = chooseHarnesses(names, root)
      .map((harness) => teamTarget(harness, root, values.runtime));
    const filing = values.tickets === false
      ? {}
      : planFiling(root, isFirstInit(root));
    const changes = planInit(root, targets, values).concat(filing.change ?? []);
    applyChanges(changes, targets, root, values);
    for (const change of changes.filter(isEdit)) {
      const verb = change.before === undefined ? "Wrote" : "Updated";
      if (values.dryRun) printDiff(change);
      else print(`${verb} ${shortPath(change.path)}`, "good");
    }
    if (!changes.some(isEdit)) {
      print("Already set up; nothing was changed.", "good");
    }
    const textAt = (path: string) =>
      changes.find((change) => change.path === path)!.after!;
    const newer = newerVersion(textAt(targets[0].script));
    if (newer) {
      print(
        `Kept ${COMMITTED_HOOK}: its version, ${newer}, is newer than ${VERSION}. --force replaces it.`,
        "warning",
      );
    }
    printList("Runtime:", describeRuntimes(targets, Boolean(values.runtime)));
    if (values.dryRun) return 0;

    printHowToCommit(root, changes);
    const offers = targets.map(({ harness }) =>
      load(harness, {}, { folders: [root] })
    );
    printList(
      "Left to each user:",
      targets.flatMap((target, at) =>
        stepsLeft(target, textAt(target.path), offers[at])
      ),
    );
    const steps = nextSteps(targets[0].harness, offers[0]);
    printList("Next:", steps.concat(filing.advice ?? []));
    return 0;
  },
});

function check(
  root: string,
  names: string[],
  runtime?: CommittedRuntime,
): number {
  const harnesses = names.length > 0
    ? harnessesNamed(names)
    : committedHarnesses(root);
  const differences = checkCommitted(root, harnesses, runtime);
  for (const { path, problem, remedy } of differences) {
    printLine(`${shortPath(path)} ${problem}. ${remedy}`, "error");
  }
  if (harnesses.length === 0) {
    print(`No harness runs ${COMMITTED_HOOK}. Run "skillcat init".`, "error");
  }
  if (differences.length > 0 || harnesses.length === 0) return 1;
  print(
    `${COMMITTED_HOOK} is the hook of skillcat ${VERSION}, set up as init would for ${
      titlesOf(harnesses)
    }.`,
    "good",
  );
  return 0;
}

function titlesOf(harnesses: Harness[]): string {
  return harnesses.map(({ title }) => title).join(", ");
}

const RUNTIME_TITLES = {
  node: "Node",
  bun: "Bun",
  deno: "Deno",
  any: "any of Bun, Deno and Node",
};

/** Which runtime the entries name, why, and where that does not work. */
function describeRuntimes(all: TeamTarget[], isAsked: boolean): string[] {
  const titles = (targets: TeamTarget[]) =>
    titlesOf(targets.map(({ harness }) => harness));
  const targets = all.filter(({ harness }) => harness.envelope !== "plugin");
  if (targets.length === 0 && isAsked) {
    return [`--runtime does not apply: the hook runs inside ${titles(all)}.`];
  }
  const lines: string[] = [];
  const groups = groupBy(targets, ({ hook }) => hook.runtime);
  for (const group of groups) {
    const [{ hook: { runtime }, sign }] = group;
    const whose = groups.length > 1 ? `In ${titles(group)}, the` : "The";
    let why = isAsked ? "" : ", as before";
    if (sign) why = `, because the project has ${sign}. --runtime changes that`;
    lines.push(`${whose} hook runs on ${RUNTIME_TITLES[runtime]}${why}.`);
    const programs = runtime === "any" ? RUNTIMES : [runtime];
    if (!programs.some(isAvailable)) {
      lines.push(
        runtime === "any"
          ? "None of them is in PATH, so the hook does nothing on this machine until you install one."
          : `${runtime} is not in PATH, so the hook does nothing on this machine. Install it, or choose another with --runtime.`,
      );
    }
  }
  const failing = targets.filter(({ harness, hook }) =>
    !worksOnWindows(harness, hook.runtime)
  );
  if (failing.length > 0) {
    const names = failing.map(({ harness }) => harness.name).join(" ");
    lines.push(
      `On Windows, ${
        titles(failing)
      } cannot choose among them. Name one: "skillcat init ${names} --runtime node", or bun or deno.`,
    );
  }
  return lines;
}

function chooseHarnesses(names: string[], root: string): Harness[] {
  const found = names.length > 0 ? [] : harnessesIn(root);
  if (found.length > 0) return found;
  const typed = names.length > 0
    ? names
    : askLine(`Which harnesses? (${CHOICES})\n> `)?.match(/[\w-]+/g);
  if (!typed) {
    throw new UsageError(
      `The project shows no sign of a harness. Name one or more, as in "skillcat init codex": ${CHOICES}`,
    );
  }
  return harnessesNamed(typed);
}

function printHowToCommit(root: string, changes: Change[]): void {
  const paths = changes.map(({ path }) => path);
  const ignored = ignoredByGit(root, paths.map((path) => relative(root, path)));
  const words = paths.map((path) => shellWord(relative(absolute("."), path)));
  print(
    "\nRun the project's formatter, if it has one. Then commit, with the skills:",
    "bold",
  );
  print(`  git add ${ignored.length > 0 ? "--force " : ""}${words.join(" ")}`);
  if (ignored.length > 0) {
    print(`  git ignores ${ignored.join(", ")}; hence --force.`, "warning");
  }
}

function nextSteps(
  { name }: Harness,
  { found, options }: HookContext,
): string[] {
  const skills = visibleSkills(found.skills).filter(({ name }) =>
    name !== FILING_SKILL
  );
  if (skills.length === 0) {
    return ['There is no skill to list yet: "skillcat new NAME" starts one.'];
  }
  const steps = [
    `"skillcat list --harness ${name}" shows what the model gets.`,
  ];
  const { length } = skills.filter((skill) => !hasTriggers(skill));
  if (options.suggest && length > 0) {
    const have = `${plural(length, "skill")} ${length === 1 ? "has" : "have"}`;
    steps.push(
      `Triggers say when a skill is due, and ${have} none. "skillcat triggers" tells your agent how to write them.`,
    );
  }
  return steps;
}
