// What doctor says of each set-up of a harness.
import { visible } from "../catalogue/render.ts";
import { type Harness, signalEvent } from "../harnesses/harness.ts";
import { DEFAULT_BUDGET, type Injection } from "../hook/injection.ts";
import type { Setup } from "../hook/setups.ts";
import { isInside } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { messageOf, reasonOf } from "../host/runtime.ts";
import { configHome } from "../project/directories.ts";
import { filesOf } from "../project/harness_files.ts";
import type { Place } from "../project/place.ts";
import type { Project } from "../project/project.ts";
import { SETTINGS_FILE } from "../project/settings_file.ts";
import { readText, readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { compareVersions } from "../text/compare.ts";
import { plural } from "../text/plural.ts";
import { VERSION } from "../version.ts";
import { rejection } from "./advice.ts";
import { findSetups, prepareSetup } from "./find.ts";
import { cuts, named, type Remark } from "./remark.ts";
import { onPath, runtimeName, RUNTIMES } from "./runtime.ts";
import { versionOf } from "./script.ts";

const KINDS = {
  personal: "installed in",
  committed: "committed in",
  manual: "installed by hand in",
  plugin: "installed as a plugin in",
};

/** One line of a remark's details, and whether it needs fixing. */
type Detail = [text: string, isBad?: boolean];

/** `shown` are the skills of the project. `injections` has what each hook finds. */
export function checkHooks(
  harness: Harness,
  project: Project,
  shown: Skill[],
): { remarks: Remark[]; injections: Injection[] } {
  const { name } = harness;
  const remarks: Remark[] = [];
  const injections: Injection[] = [];
  const setups = findSetups(harness, project, (path, error) => {
    remarks.push({ mark: "bad", text: `${name}: ${path}: ${reasonOf(error)}` });
  });
  for (const setup of setups) {
    const details = [
      ...checkFiles(harness, setup, project),
      ...checkBlocks(harness, setup, project),
    ];
    try {
      const injection = prepareSetup(harness, setup, { onBroken() {} });
      injections.push(injection);
      details.push(
        ...checkEvents(harness, setup, injection),
        ...checkReach(setup, injection, shown),
      );
    } catch (error) {
      details.push([`It fails on each prompt: ${messageOf(error)}`, true]);
    }
    if (
      setup !== setups[0] &&
      (setup.kind === "committed" || setup.kind === "plugin")
    ) {
      details.push([
        `It leaves to the hook in ${setups[0].path} what that one sends.`,
      ]);
    }
    const { project: trust, always } = harness.steps;
    remarks.push({
      mark: details.some(([, isBad]) => isBad) ? "bad" : "good",
      text: `${name}: ${KINDS[setup.kind]} ${setup.path}`,
      details: [
        ...details.map(([text]) => text),
        ...[trust, always].flatMap((step) =>
          step ? `If it does not run: ${step}` : []
        ),
      ],
    });
  }
  if (
    setups.filter(({ kind }) => kind === "personal" || kind === "manual")
      .length > 1
  ) {
    remarks.push({
      mark: "bad",
      text: `${name}: installed twice, so each prompt gets two catalogues`,
      details: [
        `Run "skillcat uninstall ${name}", with or without --user, or remove the hand-written entry.`,
      ],
    });
  }
  return {
    remarks: remarks.length > 0
      ? remarks
      : [{ mark: "note", text: `${name}: not installed` }],
    injections,
  };
}

function renewal(harness: Harness, { kind, path }: Setup): string {
  const scope = isInside(path, configHome(harness)) ? " --user" : "";
  if (kind === "personal") {
    return `Run "skillcat install ${harness.name}${scope}" again, with the same options.`;
  }
  if (kind === "committed") return `Run "skillcat init ${harness.name}" again.`;
  return kind === "plugin" ? "Update the plugin." : "Mend the entry.";
}

/** Its runtime, its script and that script's age. */
function* checkFiles(
  harness: Harness,
  setup: Setup,
  { file }: Project,
): Generator<Detail> {
  const { kind, runner: [runtime], script, entries } = setup;
  const again = renewal(harness, setup);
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
  if (needsAny && RUNTIMES.flatMap(onPath).length === 0) {
    yield ["It needs Bun, Deno or Node in PATH.", true];
  }
  if (!script) return;
  const { text } = readWhole(script);
  if (!text) return yield [`Its script is gone: ${script}. ${again}`, true];
  const version = versionOf(text);
  if (compareVersions(version, VERSION) >= 0) return;
  // The first version knew no settings.
  const isBlind = version === "0.1.0" && file !== undefined;
  yield [
    `Its copy is version ${version}, older than this skillcat (${VERSION})${
      isBlind ? `, and ignores ${SETTINGS_FILE}` : ""
    }. ${again}`,
    isBlind,
  ];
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
  const refusal = kind !== "plugin" && rejection(harness, readText(path));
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
  { options }: Injection,
): Generator<Detail> {
  const { events, formerEvent } = harness;
  const lacks = (...names: (string | undefined)[]) =>
    !setup.entries.some(({ event }) => names.includes(event));
  if (setup.entries.length === 0) return;
  const again = renewal(harness, setup);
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

/** What it lists, and how its own arguments change that. */
function checkReach(
  { args }: Setup,
  { catalogue, options }: Injection,
  shown: Skill[],
): Detail[] {
  const listed = new Set(visible(catalogue.skills).map(({ name }) => name));
  const cut = cuts(catalogue, options);
  const notes = [
    `It lists ${plural(listed.size, "skill")}.`,
    ...args.length > 0 ? [`Arguments: ${args.join(" ")}`] : [],
    ...named(
      "Not listed with these",
      shown.filter(({ name }) => !listed.has(name)),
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
