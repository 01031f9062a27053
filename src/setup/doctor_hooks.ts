// What doctor says of each set-up of a harness.
import { DEFAULT_BUDGET } from "../catalogue/budget.ts";
import { visibleSkills } from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { type Harness, signalEvent } from "../harnesses/harness.ts";
import { type HookContext, load } from "../hook/load.ts";
import { isInside, shortPath } from "../host/paths.ts";
import { CWD_VARIABLE } from "../host/process.ts";
import { errorMessage, errorReason } from "../host/runtime.ts";
import { configHome } from "../project/directories.ts";
import { filesOf } from "../project/harness_files.ts";
import type { Project } from "../project/project.ts";
import { readText } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { plural } from "../text/plural.ts";
import { bad, type Check, describeCuts, listUnder, note } from "./check.ts";
import { COMMITTED_HOOK } from "./command_line.ts";
import { checkPairs, type Running } from "./doctor_pairs.ts";
import { checkHookFile } from "./hook_file.ts";
import { committedHarnesses } from "./init.ts";
import { isAvailable } from "./runtime.ts";
import { findSetups, optionsOf, type Setup } from "./setups.ts";
import { whyRejected } from "./steps.ts";
import { checkCommitted, type Difference } from "./verify.ts";

interface Context {
  project: Project;
  /** The skills of the project's catalogue. */
  shown: Skill[];
  verbose: boolean;
  /** What `init --check` finds. */
  differences: Difference[];
}

type Subject = Context & Running & { harness: Harness };

/** What is asked of each set-up. An answer that is `bad` keeps it from working. */
const QUESTIONS: ((subject: Subject) => Check[])[] = [
  checkRuntime,
  checkFiles,
  checkBlocks,
  checkReach,
];

/** `offers` has what each hook finds. */
export function checkHooks(
  project: Project,
  shown: Skill[],
  verbose: boolean,
): { checks: Check[]; offers: HookContext[] } {
  const { root } = project;
  const differences = checkCommitted(root, committedHarnesses(root));
  const context = { project, shown, verbose, differences };
  const all = Object.values(HARNESSES)
    .map((harness) => ({
      name: harness.name,
      ...checkHarness(harness, context),
    }));
  const checks = [
    ...differences.filter(isOfHookFile).map((
      { path, problem, remedy, isHarmless },
    ) => (isHarmless ? note : bad)(`${shortPath(path)} ${problem}`, remedy)),
    ...all.flatMap(({ checks }) => checks),
  ];
  const bare = all.filter(({ checks }) => checks.length === 0).map(({ name }) =>
    name
  );
  const lack = bare.length < all.length
    ? `No hook in ${bare.join(", ")}`
    : 'No hook is installed: "skillcat init" adds one for a team, and "skillcat install HARNESS" for you alone';
  if (bare.length > 0) checks.push(note(lack));
  return { checks, offers: all.flatMap(({ offers }) => offers) };
}

function isOfHookFile({ path }: Difference): boolean {
  return path.endsWith(".mjs");
}

function checkHarness(
  harness: Harness,
  context: Context,
): { checks: Check[]; offers: HookContext[] } {
  const checks: Check[] = [];
  const offers: HookContext[] = [];
  const working: Running[] = [];
  const onBroken = (path: string, error: unknown) =>
    checks.push(
      bad(`${harness.name}: ${shortPath(path)}: ${errorReason(error)}`),
    );
  for (const setup of findSetups(harness, context.project, { onBroken })) {
    try {
      const offer = load(harness, optionsOf(setup), { isLenient: true });
      const subject = { ...context, harness, setup, offer };
      const check = sumUp(
        harness,
        setup,
        QUESTIONS.flatMap((ask) => ask(subject)),
      );
      checks.push(check);
      offers.push(offer);
      if (check.mark !== "bad") working.push(subject);
    } catch (error) {
      const fault = bad(`It fails on each prompt: ${errorMessage(error)}`);
      checks.push(sumUp(harness, setup, [fault]));
    }
  }
  return { checks: [...checks, ...checkPairs(harness, working)], offers };
}

const KINDS = {
  personal: "installed in",
  committed: "committed in",
  manual: "installed by hand in",
  plugin: "installed as a plugin in",
};

/** One check with the worst answer's mark. A remedy that answers share is given once. */
function sumUp(
  { name, steps }: Harness,
  setup: Setup,
  answers: Check[],
): Check {
  const { kind, path, args } = setup;
  const mark = (["bad", "note"] as const)
    .find((worst) => answers.some(({ mark }) => mark === worst)) ?? "good";
  const remedies = new Set(answers.flatMap(({ details = [] }) => details));
  const details = [...answers.map(({ text }) => text), ...remedies];
  if (args.length > 0) details.push(`Arguments: ${args.join(" ")}`);
  const toDo = [steps.project, steps.always].filter(Boolean).join(" ");
  if (mark !== "bad" && toDo) details.push(`If it does not run: ${toDo}`);
  return { mark, text: `${name}: ${KINDS[kind]} ${shortPath(path)}`, details };
}

function howToRenew({ harness, setup: { kind, path } }: Subject): string {
  const scope = isInside(path, configHome(harness)) ? " --user" : "";
  return {
    personal:
      `Run "skillcat install ${harness.name}${scope}" again, with the same options.`,
    committed: `Run "skillcat init ${harness.name}" again.`,
    plugin: "Update the plugin.",
    manual: "Fix the entry.",
  }[kind];
}

function checkRuntime(subject: Subject): Check[] {
  const { kind, runtimes, entries } = subject.setup;
  if (kind === "manual") {
    const isOpen = entries.some(({ command }) =>
      /\bbun\b/.test(command) && !command.includes(CWD_VARIABLE)
    );
    const text =
      'It starts Bun in the project, whose tsconfig.json can make Bun run code. An entry from "skillcat install" is safe from that.';
    return isOpen ? [note(text)] : [];
  }
  const found = runtimes.find(isAvailable);
  if (kind === "personal" && found !== runtimes[0]) {
    const gone = `Its runtime is gone: ${runtimes[0]}.`;
    if (found) return [note(`${gone} It runs on the ${found} in PATH.`)];
    return [bad(gone, howToRenew(subject))];
  }
  if (found || runtimes.length === 0) return [];
  if (runtimes.length > 1) return [bad("It needs Bun, Deno or Node in PATH.")];
  const [runtime] = runtimes;
  const remedy = `Install ${runtime}, or run "skillcat init --runtime any".`;
  return [bad(`It needs ${runtime} in PATH.`, remedy)];
}

/** Renewing the hook file renews the entries too, so they are checked only when it is sound. */
function checkFiles(subject: Subject): Check[] {
  const { setup: { kind, path, script }, differences } = subject;
  if (kind === "committed" && differences.some(isOfHookFile)) {
    return [note(`It runs ${COMMITTED_HOOK}: see above.`)];
  }
  const isCopy = kind === "personal" || kind === "plugin";
  const fault = isCopy && checkHookFile(script, true);
  if (fault) {
    const text = `Its script ${fault.problem}: ${script}.`;
    return [(fault.isHarmless ? note : bad)(text, howToRenew(subject))];
  }
  const own = differences.filter((one) =>
    kind === "committed" && one.path === path
  );
  return checkEvents(subject).concat(
    own.map(({ problem, remedy, isHarmless }) =>
      (isHarmless ? note : bad)(
        `The file ${problem}, so "skillcat init --check" fails. ${remedy}`,
      )
    ),
  );
}

/** What in the harness's settings keeps it from running. */
function checkBlocks({ harness, setup, project }: Subject): Check[] {
  const files = filesOf(harness, project, []);
  const isPlugin = setup.kind === "plugin";
  const reasons = (isPlugin ? [undefined] : setup.entries)
    .flatMap((entry) => harness.readBlock?.(files, entry) ?? []);
  const checks = [...new Set(reasons)].map((why) =>
    bad(`It does not run: ${why}.`)
  );
  const refusal = !isPlugin && whyRejected(harness, readText(setup.path));
  return refusal ? [bad(refusal), ...checks] : checks;
}

function checkEvents(subject: Subject): Check[] {
  const { harness, setup, offer: { options: { onChange, suggest } } } = subject;
  const { events, failureEvent } = harness;
  const checks: Check[] = [];
  function need(name: string | undefined, loss: string, mark = bad) {
    const has = setup.entries.map(({ event }) => event);
    if (!name || has.length === 0 || has.includes(name)) return;
    checks.push(
      mark(`It has no entry for ${name}, so ${loss}.`, howToRenew(subject)),
    );
  }
  need(events.prompt ?? events.start, "it may send nothing");
  if (onChange) need(signalEvent(harness), "a compaction loses the catalogue");
  // Whoever writes the entries by hand may not want the others.
  const mark = setup.isOurs ? bad : note;
  need(events.subagent, "subagents get no catalogue", mark);
  if (suggest) need(events.tool, "tool calls bring no pointer", mark);
  if (suggest) need(failureEvent, "failed calls bring no pointer", mark);
  return checks;
}

/** What it lists, and how its own arguments change that. */
function checkReach({ offer, shown, verbose }: Subject): Check[] {
  const { catalogue, options } = offer;
  const listed = new Set(
    visibleSkills(catalogue.skills).map(({ name }) => name),
  );
  const missing = shown.filter(({ name }) => !listed.has(name));
  const cuts = describeCuts(catalogue, options, verbose);
  const facts = [
    `It lists ${plural(listed.size, "skill")}.`,
    ...listUnder("Not listed by this hook", missing, verbose),
    ...options.budget === DEFAULT_BUDGET ? [] : cuts,
  ];
  return [
    ...catalogue.diagnostics.filter(({ rule }) => rule === "directory-missing")
      .map(({ path }) => bad(`Its skills directory is gone: ${path}`)),
    ...facts.map((text): Check => ({ mark: "good", text })),
  ];
}
