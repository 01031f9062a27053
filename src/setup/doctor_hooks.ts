// What doctor says of each set-up of a harness.
import { DEFAULT_BUDGET } from "../catalogue/budget.ts";
import { visible } from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { type Harness, signalEvent } from "../harnesses/harness.ts";
import { load, type Offer } from "../hook/load.ts";
import { isInside, resolve, shortPath } from "../host/paths.ts";
import { CWD_VARIABLE } from "../host/process.ts";
import { stat } from "../host/read.ts";
import { messageOf, reasonOf } from "../host/runtime.ts";
import { configHome } from "../project/directories.ts";
import { filesOf } from "../project/harness_files.ts";
import type { Place } from "../project/place.ts";
import type { Project } from "../project/project.ts";
import { readText, readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { plural } from "../text/plural.ts";
import { whyRejected } from "./advice.ts";
import { onPath } from "../host/programs.ts";
import { findSetups, optionsOf } from "./find.ts";
import { type Check, describeCuts, type Detail, listUnder } from "./check.ts";
import { checkPairs, type Running } from "./doctor_pairs.ts";
import { committedRuntime } from "./released_lines.ts";
import { runtimeName, RUNTIMES } from "./runtime.ts";
import {
  checkOwnCopy,
  checkTeamCopy,
  isAlteredLoader,
  type TeamCopy,
} from "./doctor_copies.ts";
import { COMMITTED_HOOK, type Setup } from "./setups.ts";
import {
  hasToolEntry,
  needsToolEntry,
  pointsAfterTools,
  teamNeedsToolEntry,
} from "./tool_entry.ts";

const KINDS = {
  personal: "installed in",
  committed: "committed in",
  manual: "installed by hand in",
  plugin: "installed as a plugin in",
};

/** `offers` has what each hook finds. */
interface Hooks {
  checks: Check[];
  offers: Offer[];
}

/** `shown` are the skills of the project. */
export function checkAllHooks(
  project: Project,
  shown: Skill[],
  verbose: boolean,
): Hooks {
  const team = checkTeamCopy(project);
  const all = Object.values(HARNESSES).map((harness) => ({
    name: harness.name,
    ...checkHooks(harness, project, shown, team, verbose),
  }));
  const bare = all.filter(({ checks }) => checks.length === 0).map(({ name }) =>
    name
  );
  const text = bare.length < all.length
    ? `No hook in ${bare.join(", ")}`
    : `No hook is installed: "skillcat init" adds one for a team, and "skillcat install HARNESS" for you alone`;
  return {
    checks: [
      ...team.check ? [team.check] : [],
      ...all.flatMap(({ checks }) => checks),
      ...bare.length > 0 ? [{ mark: "note", text } as const] : [],
    ],
    offers: all.flatMap(({ offers }) => offers),
  };
}

function checkHooks(
  harness: Harness,
  project: Project,
  shown: Skill[],
  team: TeamCopy,
  verbose: boolean,
): Hooks {
  const { name } = harness;
  const checks: Check[] = [];
  const running: Running[] = [];
  const setups = findSetups(harness, project, (path, error) => {
    checks.push({
      mark: "bad",
      text: `${name}: ${shortPath(path)}: ${reasonOf(error)}`,
    });
  });
  for (const setup of setups) {
    const details = [
      ...checkIsolation(harness, setup),
      ...checkFiles(harness, setup, project),
      ...checkBlocks(harness, setup, project),
    ];
    try {
      const offer = load(harness, optionsOf(setup), { isLenient: true });
      details.push(
        ...checkEvents(harness, setup, offer),
        ...checkToolEntry(harness, setup, offer, setups),
      );
      // While it has a fault, what it would otherwise list is beside the point.
      const isBrief = !verbose && hasFault(details);
      details.push(
        ...checkReach(offer, shown, verbose).filter(([, isBad]) =>
          isBad || !isBrief
        ),
      );
      running.push({ setup, offer });
    } catch (error) {
      details.push([`It fails on each prompt: ${messageOf(error)}`, true]);
    }
    checks.push(describeSetup(harness, setup, details, team));
  }
  return {
    checks: [...checks, ...checkPairs(harness, running)],
    offers: running.map(({ offer }) => offer),
  };
}

function hasFault(details: Detail[]): boolean {
  return details.some(([, isBad]) => isBad);
}

function describeSetup(
  harness: Harness,
  setup: Setup,
  details: Detail[],
  team: TeamCopy,
): Check {
  const { kind, path, args } = setup;
  const text = `${harness.name}: ${KINDS[kind]} ${shortPath(path)}`;
  const lines = [
    ...details.map(([text]) => text),
    ...args.length > 0 ? [`Arguments: ${args.join(" ")}`] : [],
  ];
  // Such a fault is what `init --check` would find, in better words.
  if (hasFault(details)) return { mark: "bad", text, details: lines };
  if (kind === "committed") {
    const other = team.entries.find((entry) => entry.harness === harness);
    if (other) {
      const words =
        `The file ${other.problem}, so "skillcat init --check" fails. ${other.remedy}`;
      // An entry from an earlier release, or with its owner's changes, still works.
      return isAlteredLoader(harness, setup)
        ? { mark: "bad", text, details: [words] }
        : { mark: "note", text, details: [words, ...lines] };
    }
    if (team.check?.mark === "bad") {
      return {
        mark: "note",
        text: `${text}, but ${COMMITTED_HOOK} needs fixing`,
      };
    }
  }
  const steps = [harness.steps.project, harness.steps.always].filter(Boolean);
  if (steps.length > 0) lines.push(`If it does not run: ${steps.join(" ")}`);
  return { mark: "good", text, details: lines };
}

function howToRenew(harness: Harness, { kind, path }: Setup): string {
  const scope = isInside(path, configHome(harness)) ? " --user" : "";
  if (kind === "personal") {
    return `Run "skillcat install ${harness.name}${scope}" again, with the same options.`;
  }
  if (kind === "committed") return `Run "skillcat init ${harness.name}" again.`;
  return kind === "plugin" ? "Update the plugin." : "Mend the entry.";
}

/** Whether its runtime starts in the project. The committed hook is the project's own code. */
function checkIsolation(harness: Harness, setup: Setup): Detail[] {
  const { kind, path, runner: [runtime = ""], entries } = setup;
  const lines = kind === "plugin"
    ? [readWhole(resolve(path, "hooks/hooks.json")).text ?? CWD_VARIABLE]
    : entries.map(({ command }) => command);
  const open = lines.find((line) => !line.includes(CWD_VARIABLE));
  if (!open || kind === "committed") return [];
  const onBun =
    "It starts Bun in the project, whose tsconfig.json can make Bun run code.";
  if (kind === "manual") {
    return /\bbun\b/.test(open)
      ? [[`${onBun} An entry from "skillcat install" is safe from that.`]]
      : [];
  }
  const isBun = kind === "plugin" || runtimeName(runtime) === "bun";
  const risk = isBun
    ? onBun
    : "It starts its runtime in the project, whose files can steer a version manager.";
  return [[`${risk} ${howToRenew(harness, setup)}`, isBun]];
}

/** Its runtime, its script and that script's age. */
function* checkFiles(
  harness: Harness,
  setup: Setup,
  project: Project,
): Generator<Detail> {
  const { kind, runner: [runtime], script, entries } = setup;
  const again = howToRenew(harness, setup);
  if (runtime && !stat(runtime)) {
    const name = runtimeName(runtime);
    const hasSpare = onPath(name).length > 0 &&
      entries.every(({ command }) => command.split(".mjs").length > 2);
    yield [
      `Its runtime is gone: ${runtime}. ${
        hasSpare ? `It runs on the ${name} in PATH.` : again
      }`,
      !hasSpare,
    ];
  }
  const needsAny = harness.envelope !== "plugin" &&
    (kind === "committed" || kind === "plugin");
  const only = kind === "committed" && committedRuntime(harness, setup);
  if (only && only !== "any") {
    if (onPath(only).length === 0) {
      yield [
        `It needs ${only} in PATH. Install that, or run "skillcat init --runtime any".`,
        true,
      ];
    }
  } else if (needsAny && RUNTIMES.flatMap(onPath).length === 0) {
    yield ["It needs Bun, Deno or Node in PATH.", true];
  }
  const fault = script && kind !== "committed" && checkOwnCopy(script, project);
  if (fault) yield [`${fault[0]} ${again}`, fault[1]];
}

/** What in the harness's settings keeps it from running. */
function checkBlocks(
  harness: Harness,
  { kind, path, entries }: Setup,
  place: Place,
): Detail[] {
  const files = filesOf(harness, place, []);
  const reasons = kind === "plugin"
    ? [harness.readBlock?.(files)]
    : entries.map((entry) => harness.readBlock?.(files, entry));
  const refusal = kind !== "plugin" && whyRejected(harness, readText(path));
  return [
    ...new Set([
      refusal,
      ...reasons.map((reason) => reason && `It does not run: ${reason}.`),
    ]),
  ]
    .flatMap((text) => text ? [[text, true]] : []);
}

function* checkEvents(
  harness: Harness,
  setup: Setup,
  { options }: Offer,
): Generator<Detail> {
  const { events, formerEvent } = harness;
  const lacks = (...names: (string | undefined)[]) =>
    !setup.entries.some(({ event }) => names.includes(event));
  if (setup.entries.length === 0) return;
  const again = howToRenew(harness, setup);
  const main = events.prompt ?? events.start;
  if (lacks(main, formerEvent)) {
    yield [`It has no entry for ${main}. ${again}`, true];
  }
  const signal = options.onChange && signalEvent(harness);
  if (signal && lacks(signal)) {
    yield [
      `It has no entry for ${signal}, so a compaction loses the catalogue. ${again}`,
      true,
    ];
  }
  if (events.subagent && lacks(events.subagent)) {
    yield [
      `It has no entry for ${events.subagent}, so subagents get no catalogue. ${again}`,
      setup.kind !== "manual",
    ];
  }
}

/** Whether tool calls go unheard. Any of the harness's set-ups may hear them. */
function checkToolEntry(
  harness: Harness,
  setup: Setup,
  offer: Offer,
  all: Setup[],
): Detail[] {
  const isHeard = all.some((other) =>
    other.kind === "plugin" || hasToolEntry(harness, other)
  );
  if (isHeard || !needsToolEntry(harness, offer)) return [];
  const { project } = offer;
  const noEntry = `It has no entry for ${harness.events.tool}`;
  if (!pointsAfterTools(harness, offer)) {
    return [[
      `${noEntry}, so after a compaction in mid-turn the catalogue waits for the next prompt. ${
        howToRenew(harness, setup)
      }`,
    ]];
  }
  const lack = `${noEntry}, so triggers on files and commands do nothing.`;
  const isOnlyTheUsers = setup.kind === "committed" &&
    !(project.sources.suggest?.kind === "project" &&
      teamNeedsToolEntry(harness, project, readText(project.file!)));
  return isOnlyTheUsers
    ? [[
      `${lack} They are not the project's, so run "skillcat install ${harness.name} --suggest".`,
    ]]
    : [[`${lack} ${howToRenew(harness, setup)}`, true]];
}

/** What it lists, and how its own arguments change that. */
function checkReach(
  { catalogue, options }: Offer,
  shown: Skill[],
  verbose: boolean,
): Detail[] {
  const listed = new Set(visible(catalogue.skills).map(({ name }) => name));
  const cut = describeCuts(catalogue, options, verbose);
  const notes = [
    `It lists ${plural(listed.size, "skill")}.`,
    ...listUnder(
      "Not listed by this hook",
      shown.filter(({ name }) => !listed.has(name)),
      verbose,
    ),
    ...options.budget === DEFAULT_BUDGET ? [] : cut,
  ];
  return [
    ...catalogue.diagnostics.filter(({ rule }) => rule === "directory-missing")
      .map((
        { path },
      ): Detail => [`Its skills directory is gone: ${path}`, true]),
    ...notes.map((text): Detail => [text]),
  ];
}
