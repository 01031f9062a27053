// Doctor's checks of the set-ups in each harness.
import { DEFAULT_BUDGET } from "../../catalogue/budget.ts";
import {
  isCatalogueEmpty,
  renderWithinBudget,
  visibleSkills,
} from "../../catalogue/render.ts";
import { HARNESSES } from "../../harnesses/all.ts";
import { findCompactionEvent, type Harness } from "../../harnesses/harness.ts";
import { type HookContext, loadHookContext } from "../../hook/load.ts";
import { isInside, shortPath } from "../../host/paths.ts";
import { CWD_VARIABLE } from "../../host/process.ts";
import { errorMessage, errorReason } from "../../host/runtime.ts";
import { configHome } from "../../project/directories.ts";
import { openHarnessFiles } from "../../project/harness_files.ts";
import type { Project } from "../../project/project.ts";
import { readText } from "../../skills/read.ts";
import type { Skill } from "../../skills/skill.ts";
import { plural } from "../../text/format.ts";
import { COMMITTED_HOOK } from "../command_line.ts";
import { checkHookFile } from "../hook_file.ts";
import { findCommittedHarnesses } from "../init.ts";
import { isRuntimeAvailable } from "../runtime.ts";
import { findSetups, readSetupOptions, type Setup } from "../setups.ts";
import { checkForComments } from "../steps.ts";
import { checkCommitted, type SetupDifference } from "../verify.ts";
import {
  badCheck,
  type Check,
  describeCuts,
  goodCheck,
  listWithLabel,
  noteCheck,
} from "./check.ts";

/** A set-up, with what its hook finds when it runs. */
interface LoadedSetup {
  harness: Harness;
  setup: Setup;
  context: HookContext;
}

/** `projectSkills` are those in the project's own catalogue. `contexts` holds what each hook finds. */
export function checkHooks(
  project: Project,
  projectSkills: Skill[],
  verbose: boolean,
): { checks: Check[]; contexts: HookContext[] } {
  const { root } = project;
  const differences = checkCommitted(root, findCommittedHarnesses(root));
  const contexts: HookContext[] = [];

  function checkHarness(harness: Harness): Check[] {
    const checks: Check[] = [];
    const working: LoadedSetup[] = [];
    const onBroken = (path: string, error: unknown) =>
      checks.push(
        badCheck(`${harness.name}: ${shortPath(path)}: ${errorReason(error)}`),
      );
    for (const setup of findSetups(harness, project, { onBroken })) {
      try {
        const context = loadHookContext(harness, readSetupOptions(setup), {
          isLenient: true,
        });
        const loaded = { harness, setup, context };
        const check = summariseSetup(harness, setup, [
          ...checkRuntime(loaded),
          ...checkSetupFiles(loaded, differences),
          ...checkIfBlocked(loaded, project),
          ...checkListedSkills(context, projectSkills, verbose),
        ]);
        checks.push(check);
        contexts.push(context);
        if (check.mark !== "bad") working.push(loaded);
      } catch (error) {
        const failure = badCheck(
          `It fails on each prompt: ${errorMessage(error)}`,
        );
        checks.push(summariseSetup(harness, setup, [failure]));
      }
    }
    return [...checks, ...checkPairs(working)];
  }

  const checks = differences.filter(isAboutHookFile).map((difference) => {
    const { path, problem, remedy, isHarmless } = difference;
    const text = `${shortPath(path)} ${problem}`;
    return isHarmless ? noteCheck(text, remedy) : badCheck(text, remedy);
  });
  const withoutHook: string[] = [];
  for (const harness of Object.values(HARNESSES)) {
    const own = checkHarness(harness);
    if (own.length === 0) withoutHook.push(harness.name);
    checks.push(...own);
  }
  const text = withoutHook.length < Object.keys(HARNESSES).length
    ? `No hook in ${withoutHook.join(", ")}`
    : 'No hook is installed: "skillcat init" adds one for a team, and "skillcat install HARNESS" for you alone';
  if (withoutHook.length > 0) checks.push(noteCheck(text));
  return { checks, contexts };
}

function isAboutHookFile({ path }: SetupDifference): boolean {
  return path.endsWith(".mjs");
}

const SETUP_LABELS = {
  personal: "installed in",
  committed: "committed in",
  manual: "installed by hand in",
  plugin: "installed as a plugin in",
};

/** Joins a set-up's checks into one, with the worst of their marks. A shared remedy is given once. */
function summariseSetup(
  { name, steps }: Harness,
  { kind, path, args }: Setup,
  checks: Check[],
): Check {
  const mark = (["bad", "note"] as const)
    .find((worst) => checks.some(({ mark }) => mark === worst)) ?? "good";
  const remedies = new Set(checks.flatMap(({ details }) => details));
  const details = [...checks.map(({ text }) => text), ...remedies];
  if (args.length > 0) details.push(`Arguments: ${args.join(" ")}`);
  const toDo = [steps.project, steps.always].filter(Boolean).join(" ");
  if (mark !== "bad" && toDo) details.push(`If it does not run: ${toDo}`);
  const text = `${name}: ${SETUP_LABELS[kind]} ${shortPath(path)}`;
  return { mark, text, details };
}

function howToRenew({ harness, setup: { kind, path } }: LoadedSetup): string {
  const scope = isInside(path, configHome(harness)) ? " --user" : "";
  return {
    personal:
      `Run "skillcat install ${harness.name}${scope}" again, with the same options.`,
    committed: `Run "skillcat init ${harness.name}" again.`,
    plugin: "Update the plugin.",
    manual: "Fix the entry.",
  }[kind];
}

function checkRuntime(loaded: LoadedSetup): Check[] {
  const { kind, runtimes, entries } = loaded.setup;
  if (kind === "manual") {
    const startsBunInProject = entries.some(({ command }) =>
      /\bbun\b/.test(command) && !command.includes(CWD_VARIABLE)
    );
    const text =
      'It starts Bun in the project, whose tsconfig.json can make Bun run code. An entry from "skillcat install" is safe from that.';
    return startsBunInProject ? [noteCheck(text)] : [];
  }
  const [first] = runtimes;
  const found = runtimes.find(isRuntimeAvailable);
  if (kind === "personal" && found !== first) {
    const gone = `Its runtime is gone: ${first}.`;
    if (found) return [noteCheck(`${gone} It runs on the ${found} in PATH.`)];
    return [badCheck(gone, howToRenew(loaded))];
  }
  if (found || !first) return [];
  if (runtimes.length > 1) {
    return [badCheck("It needs Bun, Deno or Node in PATH.")];
  }
  const remedy = `Install ${first}, or run "skillcat init --runtime any".`;
  return [badCheck(`It needs ${first} in PATH.`, remedy)];
}

/**
 * Checks the hook file, and then the entries. It stops at a problem with the hook file,
 * because renewing that renews the entries too. `differences` is what `init --check` finds.
 */
function checkSetupFiles(
  loaded: LoadedSetup,
  differences: SetupDifference[],
): Check[] {
  const { kind, path, script } = loaded.setup;
  if (kind !== "committed") {
    const fault = kind !== "manual" && checkHookFile(script, true);
    if (!fault) return checkEvents(loaded);
    const text = `Its script ${fault.problem}: ${script}.`;
    const toCheck = fault.isHarmless ? noteCheck : badCheck;
    return [toCheck(text, howToRenew(loaded))];
  }
  if (differences.some(isAboutHookFile)) {
    return [noteCheck(`It runs ${COMMITTED_HOOK}: see above.`)];
  }
  const checks = checkEvents(loaded);
  const own = differences.filter((difference) => difference.path === path);
  for (const { problem, remedy, isHarmless } of own) {
    const text =
      `The file ${problem}, so "skillcat init --check" fails. ${remedy}`;
    checks.push(isHarmless ? noteCheck(text) : badCheck(text));
  }
  return checks;
}

/** Reports each event that the hook needs, and for which it has no entry. */
function checkEvents(loaded: LoadedSetup): Check[] {
  const { harness, setup: { entries, isOurs }, context: { options } } = loaded;
  if (entries.length === 0) return [];
  const { events, failureEvent } = harness;
  const checks: Check[] = [];
  function need(event: string | undefined, loss: string, toCheck = badCheck) {
    if (!event || entries.some((entry) => entry.event === event)) return;
    const text = `It has no entry for ${event}, so ${loss}.`;
    checks.push(toCheck(text, howToRenew(loaded)));
  }
  need(events.prompt ?? events.start, "it may send nothing");
  if (options.onChange) {
    need(findCompactionEvent(harness), "a compaction loses the catalogue");
  }
  // Whoever writes the entries by hand may have left out the rest on purpose.
  const toCheck = isOurs ? badCheck : noteCheck;
  need(events.subagent, "subagents get no catalogue", toCheck);
  if (options.suggest) {
    need(events.tool, "tool calls bring no pointer", toCheck);
    need(failureEvent, "failed calls bring no pointer", toCheck);
  }
  return checks;
}

/** Reports anything in the harness's settings that keeps the hook from running. */
function checkIfBlocked(
  { harness, setup }: LoadedSetup,
  project: Project,
): Check[] {
  const files = openHarnessFiles(harness, project, []);
  const isPlugin = setup.kind === "plugin";
  const reasons = (isPlugin ? [undefined] : setup.entries)
    .flatMap((entry) => harness.readBlock?.(files, entry) ?? []);
  const checks = [...new Set(reasons)].map((reason) =>
    badCheck(`It does not run: ${reason}.`)
  );
  const advice = !isPlugin && checkForComments(harness, readText(setup.path));
  return advice ? [badCheck(advice), ...checks] : checks;
}

/** Says what the hook lists, and which of the project's skills its own arguments leave out. */
function checkListedSkills(
  { catalogue, options }: HookContext,
  projectSkills: Skill[],
  verbose: boolean,
): Check[] {
  const listed = new Set(
    visibleSkills(catalogue.skills).map(({ name }) => name),
  );
  const missing = projectSkills.filter(({ name }) => !listed.has(name));
  const facts = [
    `It lists ${plural(listed.size, "skill")}.`,
    ...listWithLabel("Not listed by this hook", missing, verbose),
  ];
  // This throws if the hook could not render its catalogue, so it runs for any budget.
  const cuts = describeCuts(catalogue, options, verbose);
  if (options.budget !== DEFAULT_BUDGET) facts.push(...cuts);
  return [
    ...catalogue.diagnostics.filter(({ rule }) => rule === "directory-missing")
      .map(({ path }) => badCheck(`Its skills directory is gone: ${path}`)),
    ...facts.map((text) => goodCheck(text)),
  ];
}

/** For each two set-ups that work in one harness, says whether the model gets skills twice. */
function checkPairs(setups: LoadedSetup[]): Check[] {
  const sending = setups.filter(({ context }) =>
    !isCatalogueEmpty(context.catalogue)
  );
  return sending.flatMap((first, at) =>
    sending.slice(at + 1).map((second) => checkPair([first, second]))
  );
}

function checkPair(pair: LoadedSetup[]): Check {
  const { name } = pair[0].harness;
  const paths = pair.map(({ setup }) => shortPath(setup.path));
  const both = `${name}: the hooks in ${paths.join(" and ")}`;
  const remedy =
    `Remove one with "skillcat uninstall ${name}", with or without --user. A plugin or a hand-written entry must be removed by hand.`;
  const [firstText, secondText] = pair.map(({ context }) =>
    renderWithinBudget(context.catalogue, context.options).text
  );
  if (firstText !== secondText) {
    const text = `${both} send different catalogues, so the model gets both`;
    const names = pair.flatMap(({ context }) =>
      visibleSkills(context.catalogue.skills)
    )
      .map(({ name }) => name);
    const overlap = new Set(names).size < names.length;
    return overlap
      ? badCheck(text, `Give them the same options. ${remedy}`)
      : noteCheck(text);
  }
  // A hand-written entry keeps a memory only when its options need one.
  const shareMemory = pair.every(({ setup, context: { options } }) =>
    setup.kind !== "manual" || options.onChange || options.suggest
  );
  if (shareMemory) {
    return noteCheck(
      `${both} send the same catalogue, so the model gets it once`,
    );
  }
  const text = `${both} share no memory, so the model gets the catalogue twice`;
  return badCheck(text, remedy);
}
