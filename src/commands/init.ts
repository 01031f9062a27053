import { POINTER_BYTES } from "../catalogue/pointers.ts";
import { visible } from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { type Harness, HARNESS_NAMES } from "../harnesses/harness.ts";
import { load, type Offer } from "../hook/load.ts";
import { COMMITTED_HOOK, settingsPaths } from "../setup/setups.ts";
import { relative, shortPath } from "../host/paths.ts";
import { askLine } from "../host/stdin.ts";
import { UsageError } from "../settings/flags.ts";
import { ignoredByGit } from "../project/ignored.ts";
import { openProject, type Project } from "../project/project.ts";
import {
  conversationCost,
  ignoresNeeded,
  stepsLeft,
  whyRejected,
} from "../setup/advice.ts";
import { isEdit } from "../setup/changes.ts";
import { worksOnWindows } from "../setup/command_line.ts";
import { committedHarnesses } from "../setup/committed.ts";
import { setupsInText } from "../setup/find.ts";
import {
  chooseRuntime,
  harnessesIn,
  initGate,
  type InitOptions,
  planInit,
} from "../setup/init.ts";
import { COMMITTED_RUNTIMES, type CommittedRuntime } from "../setup/runtime.ts";
import { versionOf } from "../setup/script.ts";
import { checkCommitted } from "../setup/verify.ts";
import type { Change } from "../skills/change.ts";
import { hasTriggers } from "../skills/triggers.ts";
import { groupBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import { shellWord } from "../text/shell.ts";
import { VERSION } from "../version.ts";
import { command, DRY_RUN } from "./command.ts";
import { harnessesNamed } from "./harness_names.ts";
import { printDiff } from "./terminal/diff.ts";
import { print, printLine } from "./terminal/output.ts";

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
    force: { help: "Replace a hook file that is newer than this skillcat" },
    ...DRY_RUN,
  },
  run(names, values) {
    const project = openProject([], {});
    const { root } = project;
    if (values.check) return check(root, names, values.runtime);
    const harnesses = chooseHarnesses(names, root);
    const runtimes = describeRuntimes(harnesses, root, values);
    const changes = planInit(project, harnesses, values);
    for (const change of changes.filter(isEdit)) {
      if (values.dryRun) printDiff(change);
      else {
        initGate(root).save(change);
        print(
          `${change.before === undefined ? "Wrote" : "Updated"} ${
            shortPath(change.path)
          }`,
          "good",
        );
      }
    }
    if (!changes.some(isEdit)) {
      print("Already set up; nothing was changed.", "good");
    }
    const version = versionOf(changes[1].after!);
    if (version !== VERSION) {
      print(
        `Kept ${COMMITTED_HOOK}: its version, ${version}, is newer than ${VERSION}. --force replaces it.`,
        "warning",
      );
    }
    if (runtimes.length > 0) print("\nRuntime:", "bold");
    for (const line of runtimes) print(`- ${line}`);
    if (!values.dryRun) printSummary(project, harnesses, changes);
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

/** Which runtime the entries will name, why, and where that does not work. */
function describeRuntimes(
  harnesses: Harness[],
  root: string,
  options: InitOptions,
): string[] {
  const choices = harnesses.filter(({ envelope }) => envelope !== "plugin")
    .map((harness) => ({ harness, ...chooseRuntime(harness, root, options) }));
  if (choices.length === 0 && options.runtime) {
    return [
      `--runtime does not apply: the hook runs inside ${titlesOf(harnesses)}.`,
    ];
  }
  const groups = groupBy(choices, ({ runtime }) => runtime);
  const lines = groups.map((group) => {
    const [{ runtime, sign, isNew }] = group;
    const whose = groups.length > 1
      ? `In ${titlesOf(group.map(({ harness }) => harness))}, the`
      : "The";
    const what = runtime === "any"
      ? "any of Bun, Deno and Node"
      : runtime[0].toUpperCase() + runtime.slice(1);
    const why = isNew
      ? `, because the project has ${
        sign ?? "no package.json, bun.lock or deno.json"
      }. --runtime changes that`
      : options.runtime
      ? ""
      : ", as before";
    return `${whose} hook runs on ${what}${why}.`;
  });
  const failing = choices.filter(({ harness, runtime }) =>
    !worksOnWindows(harness, runtime)
  ).map(({ harness }) => harness);
  if (failing.length === 0) return lines;
  return [
    ...lines,
    `On Windows, ${
      titlesOf(failing)
    } cannot choose among them. Name one: "skillcat init ${
      failing.map(({ name }) => name).join(" ")
    } --runtime node", or bun or deno.`,
  ];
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

function printSummary(
  project: Project,
  harnesses: Harness[],
  changes: Change[],
): void {
  const { root } = project;
  const all = harnesses.map((harness) => ({
    harness,
    offer: load(harness, {}, { folders: [root] }),
  }));
  print("\nA conversation costs:", "bold");
  for (const { harness, offer } of all) {
    print(`- ${harness.title}: ${conversationCost(harness, offer)}`);
  }
  if (
    all.some(({ harness, offer }) =>
      offer.options.suggest && harness.events.prompt
    )
  ) {
    print(
      `- At most ${POINTER_BYTES} bytes more, each time that the hook points at skills.`,
    );
  }

  const paths = changes.map(({ path }) => relative(root, path));
  const ignored = ignoredByGit(root, paths);
  print("\nCommit these, with the skills:", "bold");
  const here = changes.map(({ path }) =>
    shellWord(relative(project.cwd, path))
  );
  print(`  git add ${ignored.length > 0 ? "--force " : ""}${here.join(" ")}`);
  if (ignored.length > 0) {
    print(`  git ignores ${ignored.join(", ")}; hence --force.`, "warning");
  }
  const scripts = paths.filter((path) => /\.(?:mjs|ts)$/.test(path));
  for (const step of ignoresNeeded(root, scripts)) {
    print(`  ${step}`, "warning");
  }

  const left = all.flatMap(({ harness, offer }) => {
    const { path, after } = changes.find(({ path }) =>
      path === settingsPaths(harness, root).shared
    )!;
    const isMixed = setupsInText(harness, path, after).some(({ kind }) =>
      kind === "personal"
    );
    return [
      isMixed &&
      `${
        shortPath(path)
      } also has a personal hook, with this machine's paths. Before committing, run "skillcat uninstall ${harness.name}" and then init again.`,
      whyRejected(harness, after!),
      ...stepsLeft(harness, offer, "shared"),
    ].filter((step) => typeof step === "string");
  });
  if (left.length > 0) print("\nLeft to each user:", "bold");
  for (const step of left) print(`- ${step}`);
  offerTriggers(all[0].offer);
}

function offerTriggers({ found, options }: Offer): void {
  const bare = visible(found.skills).filter((skill) => !hasTriggers(skill));
  if (!options.suggest || bare.length === 0) return;
  print("\nNext:", "bold");
  print(
    `- Triggers say when a skill is due, and ${plural(bare.length, "skill")} ${
      bare.length === 1 ? "has" : "have"
    } none. "skillcat triggers" drafts them; then run init again.`,
  );
}
