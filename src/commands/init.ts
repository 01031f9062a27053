import { HARNESSES } from "../harnesses/all.ts";
import { type Harness, HARNESS_NAMES } from "../harnesses/harness.ts";
import { prepare } from "../hook/injection.ts";
import { COMMITTED_HOOK, settingsPaths } from "../hook/setups.ts";
import { relative, shortPath } from "../host/paths.ts";
import { askLine } from "../host/stdin.ts";
import { oneOf, UsageError } from "../project/flags.ts";
import { openProject, type Project } from "../project/project.ts";
import { conversationCost, rejection, steps } from "../setup/advice.ts";
import { isEdit } from "../setup/changes.ts";
import { setupsInText } from "../setup/find.ts";
import { harnessesIn, ignoredByGit, planInit } from "../setup/init.ts";
import { versionOf } from "../setup/script.ts";
import { type Change, save } from "../skills/change.ts";
import { shellWord } from "../text/shell.ts";
import { VERSION } from "../version.ts";
import { command, DRY_RUN } from "./command.ts";
import { printDiff } from "./terminal/diff.ts";
import { print } from "./terminal/output.ts";

const CHOICES = HARNESS_NAMES.filter((name) => HARNESSES[name].settings.project)
  .join(", ");

export default command({
  operands: "[HARNESS…]",
  summary: "Set a project up, in files to commit",
  example: "init claude-code codex",
  flags: {
    everyTurn: { help: "Send the whole catalogue with each prompt" },
    force: { help: "Replace a hook file that is newer than this skillcat" },
    ...DRY_RUN,
  },
  run(names, values) {
    const project = openProject([], {});
    const { root } = project;
    const harnesses = chosen(names, root);
    const changes = planInit(project, harnesses, values);
    for (const change of changes.filter(isEdit)) {
      if (values.dryRun) printDiff(change);
      else {
        save(change);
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
    if (!values.dryRun) printSummary(project, harnesses, changes);
    return 0;
  },
});

function chosen(names: string[], root: string): Harness[] {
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
  return [...new Set(typed)].map((name) =>
    HARNESSES[oneOf("HARNESS", name, HARNESS_NAMES)]
  );
}

function printSummary(
  project: Project,
  harnesses: Harness[],
  changes: Change[],
): void {
  const { root } = project;
  const all = harnesses.map((harness) => ({
    harness,
    injection: prepare(harness, [], { folders: [root] }),
  }));
  print("\nA conversation costs:", "bold");
  for (const { harness, injection } of all) {
    print(`- ${harness.title}: ${conversationCost(harness, injection)}.`);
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

  const left = all.flatMap(({ harness, injection }) => {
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
      rejection(harness, after!),
      ...steps(harness, injection, "shared"),
    ].filter((step) => typeof step === "string");
  });
  if (left.length > 0) print("\nLeft to each user:", "bold");
  for (const step of left) print(`- ${step}`);
}
