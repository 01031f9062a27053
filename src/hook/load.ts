// Step 2: loads the project's options and skills, as one harness gets them.
import { DEFAULT_BUDGET } from "../catalogue/budget.ts";
import type { BudgetOptions } from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import { realPath } from "../host/read.ts";
import { areCopies } from "../project/copies.ts";
import { HarnessView, type Native } from "../project/harness_view.ts";
import { isWantedIn } from "../project/native_skills.ts";
import {
  hasNamedDirs,
  openProject,
  personalDirectories,
  type Project,
  scanProject,
} from "../project/project.ts";
import type { SettingsFault } from "../project/settings/file.ts";
import { SETTINGS } from "../project/settings/options.ts";
import { withTriggers } from "../project/settings/triggers.ts";
import { type Catalogue, type SkillSet, sortSkills } from "../skills/scan.ts";
import {
  bareName,
  Descriptions,
  type Skill,
  summaryOf,
} from "../skills/skill.ts";
import { digest } from "../text/digest.ts";
import { distinctBy, indexBy } from "../text/group_by.ts";
import { byteLength } from "../text/size.ts";
import type { HookOptions } from "./read_call.ts";

/** What a hook has to give, and how. */
export interface HookContext {
  project: Project;
  view: HarnessView;
  /** What is wrong with the settings files. */
  faults: SettingsFault[];
  /** All that applies in the project, with the harness's own copies. */
  found: SkillSet;
  /** The skills for the catalogue. */
  catalogue: Catalogue;
  /** With the settings, and the budget that holds in this harness. */
  options: BudgetOptions & HookOptions;
  /** The skills that may be pointed at. They are looked for only when needed. */
  candidates(): Skill[];
  /** Changes whenever the catalogue does, whatever the prompt. */
  version(): string;
}

export interface Origin {
  /** The harness's working directory, or each root of its workspace. */
  folders?: string[];
  start?: string;
  channel?: string;
  /** Goes on beside a fault in the settings, where a command would stop. */
  isLenient?: boolean;
}

/** The project as a hook sees it. `onBroken` gets each fault of its settings. */
export function openForHook(
  { dirs, defaults, ...values }: HookOptions,
  { cwd, start }: { cwd?: string; start?: string },
  onBroken?: (fault: SettingsFault) => void,
): Project {
  const context = { start, defaults, onBroken };
  return openProject(dirs, { settings: true, ...values, cwd }, context);
}

export function load(
  harness: Harness,
  given: HookOptions,
  { folders = [], start, channel, isLenient }: Origin = {},
): HookContext {
  const { dirs: _dirs, defaults: _defaults, ...values } = given;
  const faults: SettingsFault[] = [];
  const onBroken = isLenient
    ? (fault: SettingsFault) => faults.push(fault)
    : undefined;
  const descriptions = new Descriptions();
  function openRoot(cwd?: string): Root {
    const project = openForHook(given, { cwd, start }, onBroken);
    const view = new HarnessView(harness, project, { channel, descriptions });
    return withOwnCopies(project, view, scanProject(project, descriptions));
  }

  const root = openRoot(folders[0]);
  const { project, view } = root;
  const others = folders.slice(1).map((folder) => openRoot(folder).found);
  const found = others.reduce(joinRoots, root.found);
  const skills = found.skills.filter((skill) => !view.whyOff(skill));
  let candidates: Skill[] | undefined;
  let version: string | undefined;
  const offer: HookContext = {
    project,
    view,
    faults,
    found,
    catalogue: {
      skills: project.settings.skipNative
        ? skills.filter((skill) => !view.describes(skill))
        : skills,
      diagnostics: [...found.diagnostics, ...view.diagnostics],
    },
    options: {
      guess: SETTINGS.guess.default,
      ...values,
      ...project.settings,
      include: [],
      exclude: [],
      ...budgetFor(harness, project.settings.budget),
    },
    candidates: () => candidates ??= findCandidates({ ...root, found }),
    version: () => version ??= versionOf(offer),
  };
  return offer;
}

function versionOf({ catalogue, options }: HookContext): string {
  const { budget, findWith, format, header, lang } = options;
  const lines = catalogue.skills.filter(({ hidden }) => !hidden)
    .map((skill) => `${skill.name} ${summaryOf(skill)} ${skill.path}`);
  const settings = JSON.stringify([budget, findWith, format, header, lang]);
  return digest(settings + lines.join("\n"));
}

interface Root {
  project: Project;
  view: HarnessView;
  found: SkillSet;
  /** The skills in the harness's own directories that are not the project's. */
  outside: Native[];
}

/** Puts the copy that the harness would load in each skill's place. */
function withOwnCopies(
  project: Project,
  view: HarnessView,
  found: SkillSet,
): Root {
  const outside = hasNamedDirs(project)
    ? []
    : view.nativesOutside(project.dirs, found).filter(isWantedIn(project));
  const others = indexBy(
    [...found.copies, ...outside.map(({ skill }) => skill)],
    ({ name }) => name,
  );
  if (others.size === 0) return { project, view, found, outside };

  const personal = [
    ...personalDirectories(project),
    ...view.personalDirectories(),
  ];
  const replaced: Skill[] = [];
  const skills = found.skills.map((skill) => {
    const copies = others.get(skill.name)?.filter((other) =>
      areCopies(other, skill, personal)
    );
    const own = copies && view.ownCopy([skill, ...copies]);
    if (!own || realPath(own.path) === realPath(skill.path)) return skill;
    replaced.push(skill);
    return withTriggers([own], project.settings)[0];
  });
  const paths = new Set(skills.map(({ path }) => path));
  const copies = [...found.copies, ...replaced].filter(({ path }) =>
    !paths.has(path)
  );
  sortSkills(skills, [
    ...project.dirs.map(({ path }) => path),
    ...view.directories(),
  ]);
  return { project, view, found: { ...found, skills, copies }, outside };
}

/** Adds the skills of another root of the workspace, after the first's own. */
function joinRoots(first: SkillSet, next: SkillSet): SkillSet {
  return {
    ...first,
    skills: distinctBy([...first.skills, ...next.skills], ({ name }) => name),
    diagnostics: [...first.diagnostics, ...next.diagnostics],
  };
}

/** What a hook may send: the bytes that were asked for, within the harness's cap. */
export function budgetFor(
  { cap = Infinity, capsLength, keepsEveryInjection: keepsEveryInjection }:
    Harness,
  asked?: number,
): Pick<BudgetOptions, "budget" | "sizeOf"> {
  if (!capsLength || (asked ?? Infinity) <= cap) {
    return {
      budget: Math.min(
        cap,
        asked ?? (keepsEveryInjection ? DEFAULT_BUDGET : Infinity),
      ),
    };
  }
  const sizeOf = asked
    ? (text: string) =>
      Math.max(text.length, Math.ceil(byteLength(text) * cap / asked))
    : (text: string) => text.length;
  return { budget: cap, sizeOf };
}

/** The project's skills and, unless directories were named, the harness's own and its plugins'. */
function findCandidates({ project, view, found, outside }: Root): Skill[] {
  const own = found.skills.filter((skill) =>
    !skill.hidden && !view.whyOff(skill)
  );
  if (hasNamedDirs(project)) return own;
  const natives = [
    ...outside,
    ...view.nativesInPlugins().filter(isWantedIn(project)),
  ];
  if (natives.length === 0) return own;
  // A plugin's directory may be among `dirs`, where its skills have plain names.
  const known = new Set(found.skills.flatMap(({ name, path }) => [name, path]));
  const theirs = distinctBy(natives, ({ skill }) => skill.name)
    .filter(({ skill, off }) =>
      !off && !skill.hidden && !known.has(skill.name) && !known.has(skill.path)
    ).map(({ skill }) => skill);
  return joinInstalledTwice([
    ...own,
    ...withTriggers(theirs, project.settings),
  ]);
}

/** A skill that is also installed in a plugin counts once, with the triggers of both. */
function joinInstalledTwice(skills: Skill[]): Skill[] {
  const kept = new Map<string, Skill>();
  for (const skill of skills) {
    const key = `${bareName(skill)} ${summaryOf(skill)}`;
    const first = kept.get(key);
    const triggers = { ...skill.triggers, ...first?.triggers };
    kept.set(key, first ? { ...first, triggers } : skill);
  }
  return [...kept.values()];
}
