// Answers "why is my catalogue, or my skill, not there?". Runs nothing of the project's.
import { DEFAULT_BUDGET } from "../catalogue/budget.ts";
import { type RenderOptions, visible } from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { dirname, shortPath } from "../host/paths.ts";
import { messageOf } from "../host/runtime.ts";
import { RULES } from "../lint/rules/all.ts";
import { HarnessView } from "../project/harness_view.ts";
import {
  findSkills,
  type Found,
  hasNamedDirs,
  openProject,
  personalDirectories,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import { SETTINGS_FILE, type SettingsFault } from "../settings/file.ts";
import { SETTING_NAMES, settingOf } from "../settings/options.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { nearMisses } from "../skills/near_misses.ts";
import { expand } from "../skills/path_globs.ts";
import type { Skill } from "../skills/skill.ts";
import { walk } from "../skills/walk.ts";
import { didYouMean, nearest } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { distinctBy, groupBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import {
  type Check,
  describeCuts,
  fold,
  fromDiagnostic,
  listUnder,
} from "./check.ts";
import { checkAllHooks } from "./doctor_hooks.ts";
import {
  checkHollowFolders,
  checkStrays,
  describeDirectories,
  findUnfetched,
  leadsInto,
  type Reading,
} from "./doctor_places.ts";

type Checkup = Record<
  "Settings" | "Directories" | "Skills" | "Hooks",
  Check[]
>;

export function checkUp(
  given: string[],
  { verbose = false, ...flags }: ScanOptions & RenderOptions & {
    verbose?: boolean;
  },
): Checkup {
  const broken: SettingsFault[] = [];
  const project = openProject(given, flags, {
    onBroken: (fault) => broken.push(fault),
  });
  const found = findSkills(project);
  const hooks = checkAllHooks(project, visible(found.skills), verbose);
  // A hook that was given directories sees skills that the project's commands do not.
  const views = [
    { project, found },
    ...given.length > 0 ? [] : hooks.offers,
  ]
    .map(({ project: { dirs, settings: { recursive } }, found }) => {
      const walked = walk(dirs, recursive);
      return {
        dirs,
        found,
        walked,
        misses: nearMisses(dirs, walked, recursive),
      };
    });
  const gather = <T extends { path: string }>(
    pick: (view: typeof views[0]) => T[],
  ) => distinctBy(views.flatMap(pick), ({ path }) => path);
  const skills = gather(({ found }) => found.skills);
  const diagnostics = distinctBy(
    views.flatMap(({ found, misses }) => [...found.diagnostics, ...misses]),
    ({ rule, path }) => rule + path,
  );
  const reading: Reading = {
    project,
    dirs: gather(({ dirs }) => dirs),
    walked: {
      skills: gather(({ walked }) => walked.skills),
      others: gather(({ walked }) => walked.others),
    },
    known: gather((
      { found },
    ) => [
      ...found.skills,
      ...found.shadowed,
      ...found.copies,
      ...found.excluded,
    ]),
    diagnostics,
    verbose,
  };

  const unfetched = findUnfetched(reading);
  // A link into an empty submodule is mended with it.
  const apart = diagnostics.filter(({ path }) => !leadsInto(path, unfetched))
    .map((one) => sayWhichRuns(one, project));
  const isWhole = !hasNamedDirs(project);
  const unread = [
    ...checkHollowFolders(reading, unfetched),
    ...isWhole ? checkStrays(reading) : [],
  ];
  const isExplained = unread.some(({ mark }) => mark === "bad") ||
    diagnostics.some(({ severity }) => severity === "error");
  return {
    Settings: describeSettings(project, broken, verbose),
    Directories: describeDirectories(reading),
    Skills: [
      describeCount(visible(skills).length, reading.known.length, isExplained),
      ...groupBy(apart, ({ rule, severity }) => rule + severity).flatMap((
        same,
      ) =>
        fold(same.map(fromDiagnostic), verbose || same[0].severity === "error")
      ),
      ...unread,
      ...[
        ...listUnder(
          "Hidden by disable-model-invocation",
          skills.filter(({ hidden }) => hidden),
          verbose,
        ),
        ...listUnder(
          'Left out by "include" or "exclude"',
          found.excluded,
          verbose,
        ),
      ].map((text): Check => ({ mark: "note", text })),
      ...Object.values(HARNESSES).flatMap((harness) =>
        checkSwitches(harness, project, visible(skills), verbose)
      ),
      ...checkBudget(found, { ...flags, ...project.settings }, verbose),
    ],
    Hooks: hooks.checks,
  };
}

/** The catalogue prefers a project's skill to a personal one, but some harnesses do not. */
function sayWhichRuns(diagnostic: Diagnostic, project: Project): Diagnostic {
  const { rule, path, related = "" } = diagnostic;
  const isPersonal = (file: string) =>
    personalDirectories(project).includes(dirname(dirname(file)));
  if (rule !== "duplicate-name" || isPersonal(related)) return diagnostic;
  const harness = Object.values(HARNESSES).find((harness) =>
    harness.native.personalFirst &&
    new HarnessView(harness, project).personalDirectories()
      .includes(dirname(dirname(path)))
  );
  if (!harness) return diagnostic;
  const message =
    `${harness.title} runs this personal skill in place of the project's ${related}, which the catalogue lists`;
  return { ...diagnostic, message };
}

/** With no skill, the fault is counted once: here, unless its cause needs fixing. */
function describeCount(
  shown: number,
  known: number,
  isExplained: boolean,
): Check {
  if (shown > 0) {
    return { mark: "good", text: `${plural(shown, "skill")} in the catalogue` };
  }
  const text = "No skill is in the catalogue, so a hook adds nothing";
  if (isExplained) return { mark: "note", text };
  const advice = known > 0
    ? "Each one is hidden or left out, as is said below."
    : 'Start one with "skillcat new NAME".';
  return { mark: "bad", text, details: [advice] };
}

function checkBudget(
  found: Found,
  { budget = DEFAULT_BUDGET, ...options }: RenderOptions,
  verbose: boolean,
): Check[] {
  try {
    const [text, ...details] = describeCuts(
      found,
      { ...options, budget },
      verbose,
    );
    return text ? [{ mark: "note", text, details }] : [];
  } catch (error) {
    return [{
      mark: "bad",
      text: messageOf(error),
      details: ['Raise "budget".'],
    }];
  }
}

/** Those that differ from their defaults, or all. A source is named unless it is the project's file. */
function describeValues(
  { settings, sources }: Project,
  verbose: boolean,
): string[] {
  return SETTING_NAMES.flatMap((name) => {
    const { key, default: usual } = settingOf(name);
    const value = settings[name] ?? usual;
    const json = JSON.stringify(value) ?? "none";
    if (!verbose && json === (JSON.stringify(usual) ?? "none")) return [];
    const shown = name === "triggers" && !verbose
      ? `for ${plural(Object.keys(value!).length, "skill")}`
      : json;
    const source = sources[name];
    if (source?.kind === "project" && !verbose) return `${key}: ${shown}`;
    return `${key}: ${shown} (${
      source ? source.name || "the command line" : "default"
    })`;
  });
}

function describeSettings(
  project: Project,
  broken: SettingsFault[],
  verbose: boolean,
): Check[] {
  const { settings, sources, root, file } = project;
  const ids = RULES.map(({ id }) => id);
  const slips = Object.keys(settings.severities ?? {}).filter((id) =>
    !ids.includes(id) && nearest(id, ids)
  );
  const idle = (sources.dirs?.kind === "project" ? settings.dirs! : []).filter((
    glob,
  ) => expand(glob, root).length === 0);
  const isRead = Object.values(sources).some(({ kind }) => kind === "project");
  return [
    ...broken.map(({ message, spoils }): Check => ({
      mark: "bad",
      text: message,
      details: [
        `Commands stop on this, and hooks go on without the ${spoils}.`,
      ],
    })),
    {
      mark: isRead ? "good" : "note",
      text: file
        ? `${file}${isRead ? "" : ": nothing is taken from it"}`
        : `No ${SETTINGS_FILE}; the project's root is ${root}`,
      details: describeValues(project, verbose),
    },
    ...slips.map((id): Check => ({
      mark: "bad",
      text: `${shortPath(sources.severities!.name)}: Unknown rule ${quote(id)}${
        didYouMean(id, ids)
      }`,
    })),
    ...idle.map((glob): Check => ({
      mark: "note",
      text: `${quote(glob)} in "dirs" matches no folder`,
    })),
  ];
}

function checkSwitches(
  harness: Harness,
  project: Project,
  skills: Skill[],
  verbose: boolean,
): Check[] {
  const view = new HarnessView(harness, project);
  const off = skills.flatMap((skill): Check | [] => {
    const why = view.whyOff(skill);
    return why
      ? {
        mark: "note",
        text: `${skill.name} is off in ${harness.title}: ${why}`,
      }
      : [];
  });
  return [...fold(off, verbose), ...view.diagnostics.map(fromDiagnostic)];
}
