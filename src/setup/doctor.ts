// Answers "why is my catalogue, or my skill, not there?". Runs nothing.
import { type RenderOptions, visible } from "../catalogue/render.ts";
import { HARNESSES, isSomeHarnessOwn } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { DEFAULT_BUDGET } from "../hook/injection.ts";
import { isInside } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { RULES } from "../lint/rules/all.ts";
import { USUAL } from "../project/directories.ts";
import { expand } from "../project/globs.ts";
import { HarnessView } from "../project/harness_view.ts";
import {
  SETTING_NAMES,
  type SettingName,
  settingOf,
} from "../project/options.ts";
import {
  findSkills,
  openProject,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import { SETTINGS_FILE } from "../project/settings_file.ts";
import { findStrays } from "../project/strays.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { nearMisses } from "../skills/near_misses.ts";
import type { Skill } from "../skills/skill.ts";
import { type Directory, walk } from "../skills/walk.ts";
import { didYouMean, nearest } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { distinctBy } from "../text/group_by.ts";
import { nameList, plural } from "../text/plural.ts";
import { checkHooks } from "./doctor_hooks.ts";
import { ignoredByGit } from "./init.ts";
import { cuts, fromDiagnostic, named, type Remark } from "./remark.ts";

type Checkup = Record<
  "Settings" | "Directories" | "Skills" | "Hooks",
  Remark[]
>;

export function checkUp(
  given: string[],
  flags: ScanOptions & RenderOptions,
): Checkup {
  const broken: Error[] = [];
  const project = openProject(given, flags, {
    onBroken: (error) => broken.push(error),
  });
  const found = findSkills(project);
  const hooks = Object.values(HARNESSES).map((harness) =>
    checkHooks(harness, project, visible(found.skills))
  );
  // A hook that was given directories sees skills that the project's commands do not.
  const others = given.length > 0
    ? []
    : hooks.flatMap(({ injections }) => injections);
  const views = [{ project, found }, ...others];
  const distinct = <T extends { path: string }>(all: T[]) =>
    distinctBy(all, ({ path }) => path);
  const skills = distinct(views.flatMap(({ found }) => found.skills));
  const dirs = distinct(views.flatMap(({ project }) => project.dirs));

  const diagnostics = views.flatMap((
    { project: { dirs, settings: { recursive } }, found },
  ) => [
    ...found.diagnostics,
    ...nearMisses(dirs, walk(dirs, recursive), recursive),
  ]);
  const known = views.flatMap((
    { found },
  ) => [...found.skills, ...found.shadowed, ...found.excluded]);
  const isWhole = !project.dirs.some(({ origin }) => origin === "named");
  const unread = isWhole ? checkStrays(project, known, diagnostics) : [];
  const [cut, ...details] = cuts(found, {
    ...flags,
    budget: DEFAULT_BUDGET,
    ...project.settings,
  });
  return {
    Settings: describeSettings(project, broken),
    Directories: dirs.map((dir) => describeDirectory(dir, skills)),
    Skills: [
      describeCount(visible(skills).length),
      ...distinctBy(diagnostics, ({ rule, path }) => rule + path).map(
        fromDiagnostic,
      ),
      ...unread,
      ...[
        ...skills.filter(({ hidden }) => hidden).map(({ name }) =>
          `${name} is hidden by its disable-model-invocation: true`
        ),
        ...named('Left out by "include" or "exclude"', found.excluded),
      ].map((text): Remark => ({ mark: "note", text })),
      ...Object.values(HARNESSES).flatMap((harness) =>
        switchedOff(harness, project, visible(skills))
      ),
      ...cut ? [{ mark: "note", text: cut, details } as const] : [],
    ],
    Hooks: hooks.flatMap(({ remarks }) => remarks),
  };
}

function describeCount(count: number): Remark {
  return count > 0
    ? { mark: "good", text: `${plural(count, "skill")} in the catalogue` }
    : {
      mark: "bad",
      text: "No skill is in the catalogue, so a hook adds nothing",
      details: ['Start one with "skillcat new NAME".'],
    };
}

/** What looks like a skill anywhere in the project, and has not been told of. */
function checkStrays(
  project: Project,
  known: Skill[],
  told: Diagnostic[],
): Remark[] {
  const { strays, found } = findStrays(project, known);
  const isNews = (path: string) =>
    !told.some((diagnostic) => isInside(diagnostic.path, path));
  const ignored = ignoredByGit(project.root, strays.map(({ dir }) => dir));
  const { ignores } = project.dirs[0] ?? {};
  return [
    ...strays.filter(({ skills }) => skills.some(({ path }) => isNews(path)))
      .map(({ dir, skills }): Remark => ({
        mark:
          isSomeHarnessOwn(dir) && !USUAL.includes(dir) || ignored.includes(dir)
            ? "note"
            : "bad",
        text: `${dir} is not read, and has ${plural(skills.length, "skill")}: ${
          nameList(skills)
        }`,
        details: [
          `Add ${
            quote(dir)
          } to "dirs" in ${SETTINGS_FILE}, or to "ignore" if they are not for use.`,
        ],
      })),
    ...nearMisses(
      [{ path: project.root, isNamed: false, ignores }],
      found,
      true,
    ).filter(({ path }) => isNews(path)).map(fromDiagnostic),
  ];
}

function describeSettings(project: Project, broken: Error[]): Remark[] {
  const { settings, sources, root, file } = project;
  const sourceOf = (name: SettingName) => {
    const source = sources[name];
    return source ? source.name || "the command line" : "default";
  };
  const values = SETTING_NAMES.map((name) => {
    const { key, default: usual } = settingOf(name);
    return `${key}: ${JSON.stringify(settings[name] ?? usual) ?? "none"} (${
      sourceOf(name)
    })`;
  });
  const ids = RULES.map(({ id }) => id);
  const slips = Object.keys(settings.severities ?? {}).filter((id) =>
    !ids.includes(id) && nearest(id, ids)
  );
  const idle = (sources.dirs?.kind === "project" ? settings.dirs! : []).filter((
    glob,
  ) => expand(glob, root).length === 0);
  return [
    ...broken.map(({ message }): Remark => ({
      mark: "bad",
      text: message,
      details: ["Commands stop on this, and hooks go on without the file."],
    })),
    {
      mark: file ? "good" : "note",
      text: file ?? `No ${SETTINGS_FILE}; the project's root is ${root}`,
      details: values,
    },
    ...slips.map((id): Remark => ({
      mark: "bad",
      text: `${sources.severities!.name}: Unknown rule ${quote(id)}${
        didYouMean(id, ids)
      }`,
    })),
    ...idle.map((glob): Remark => ({
      mark: "note",
      text: `${quote(glob)} in "dirs" matches no folder`,
    })),
  ];
}

function switchedOff(
  harness: Harness,
  project: Project,
  skills: Skill[],
): Remark[] {
  const view = new HarnessView(harness, project);
  const off = skills.flatMap((skill): Remark | [] => {
    const why = view.whyOff(skill);
    return why
      ? {
        mark: "note",
        text: `${skill.name} is off in ${harness.title}: ${why}`,
      }
      : [];
  });
  return [...off, ...view.diagnostics.map(fromDiagnostic)];
}

function describeDirectory({ path }: Directory, skills: Skill[]): Remark {
  const count = skills.filter(({ dir }) => dir === path).length;
  const state = stat(path) ? plural(count, "skill") : "not there";
  return { mark: count > 0 ? "good" : "note", text: `${path}: ${state}` };
}
