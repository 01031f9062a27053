// Step 2: loads the project's options and skills, as one harness gets them.
import { DEFAULT_BUDGET } from "../catalogue/budget.ts";
import type { BudgetOptions } from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import { realPath } from "../host/read.ts";
import { areCopies } from "../project/copies.ts";
import {
  HarnessView,
  type NativeSkill,
  nativeSkillFilter,
} from "../project/harness_view.ts";
import {
  hasNamedDirs,
  openProject,
  personalPaths,
  type Project,
  scanProject,
} from "../project/project.ts";
import type { SettingsFault } from "../project/settings/file.ts";
import { SETTINGS } from "../project/settings/options.ts";
import { withTriggers } from "../project/settings/triggers.ts";
import { type Catalogue, type SkillSet, sortSkills } from "../skills/scan.ts";
import {
  DescriptionCache,
  getBareName,
  getFullDescription,
  type Skill,
} from "../skills/skill.ts";
import { digest } from "../text/digest.ts";
import { distinctBy, indexBy } from "../text/group_by.ts";
import { byteLength } from "../text/size.ts";
import type { HookOptions } from "./read_call.ts";

/** The skills that a hook can send, and the options for sending them. */
export interface HookContext {
  project: Project;
  view: HarnessView;
  /** What is wrong with the settings files. */
  faults: SettingsFault[];
  /** Every skill that applies in the project, in the copy that the harness would load. */
  found: SkillSet;
  /** The skills for the catalogue. */
  catalogue: Catalogue;
  /** The flags and settings together, with the budget that applies in this harness. */
  options: BudgetOptions & HookOptions;
  /** Returns the skills that may be pointed at. They are looked for on the first call. */
  candidates(): Skill[];
  /** Returns a digest that changes whenever the catalogue does, whatever the prompt. */
  version(): string;
}

interface LoadOptions {
  /** The harness's working directory, or each root of its workspace. */
  folders?: string[];
  startFolder?: string;
  channel?: string;
  /** Collects faults in the settings and goes on, where a command would stop. */
  isLenient?: boolean;
}

/** One root of a workspace. Most harnesses have only one. */
interface WorkspaceRoot {
  project: Project;
  view: HarnessView;
  found: SkillSet;
  /** The skills in the harness's own directories that are not the project's. */
  outside: NativeSkill[];
}

export function loadHookContext(
  harness: Harness,
  given: HookOptions,
  { folders = [], startFolder, channel, isLenient }: LoadOptions = {},
): HookContext {
  const faults: SettingsFault[] = [];
  const onBroken = isLenient
    ? (fault: SettingsFault) => faults.push(fault)
    : undefined;
  const descriptions = new DescriptionCache();
  function openRoot(cwd?: string): WorkspaceRoot {
    const project = openHookProject(given, cwd, startFolder, onBroken);
    const view = new HarnessView(harness, project, { channel, descriptions });
    const found = scanProject(project, descriptions);
    const outside = hasNamedDirs(project)
      ? []
      : view.nativesOutside(project.dirs, found).filter(
        nativeSkillFilter(project),
      );
    const root = { project, view, found, outside };
    return { ...root, found: preferHarnessCopies(root) };
  }

  const root = openRoot(folders[0]);
  const { project, view } = root;
  const others = folders.slice(1).map((folder) => openRoot(folder).found);
  const found = others.reduce(joinRoots, root.found);
  let skills = found.skills.filter((skill) => !view.whyOff(skill));
  if (project.settings.skipNative) {
    skills = skills.filter((skill) => !view.describes(skill));
  }
  const diagnostics = [...found.diagnostics, ...view.diagnostics];
  const { dirs: _dirs, defaults: _defaults, ...flags } = given;
  const options = {
    guess: SETTINGS.guess.default,
    ...flags,
    ...project.settings,
    // The scan has applied these two already.
    include: [],
    exclude: [],
    ...limitBudgetToCap(harness, project.settings.budget),
  };
  let candidates: Skill[] | undefined;
  let version: string | undefined;
  return {
    project,
    view,
    faults,
    found,
    catalogue: { skills, diagnostics },
    options,
    candidates: () => candidates ??= findCandidates({ ...root, found }),
    version: () => version ??= digestCatalogue(skills, options),
  };
}

/** Opens the project with a hook's options. `onBroken` gets each fault in its settings. */
export function openHookProject(
  { dirs, defaults, ...flags }: HookOptions,
  cwd?: string,
  start?: string,
  onBroken?: (fault: SettingsFault) => void,
): Project {
  const context = { start, defaults, onBroken };
  return openProject(dirs, { settings: true, ...flags, cwd }, context);
}

/** Replaces each skill with the copy of it that the harness would load itself. */
function preferHarnessCopies(
  { project, view, found, outside }: WorkspaceRoot,
): SkillSet {
  const namesakes = indexBy(
    [...found.copies, ...outside.map(({ skill }) => skill)],
    ({ name }) => name,
  );
  if (namesakes.size === 0) return found;

  const personal = [
    ...personalPaths(project),
    ...view.personalDirectories(),
  ];
  const replaced: Skill[] = [];
  const skills = found.skills.map((skill) => {
    const copies = namesakes.get(skill.name)
      ?.filter((other) => areCopies(other, skill, personal));
    const own = copies && view.pickOwnCopy([skill, ...copies]);
    if (!own || realPath(own.path) === realPath(skill.path)) return skill;
    replaced.push(skill);
    return withTriggers([own], project.settings)[0];
  });
  const paths = new Set(skills.map(({ path }) => path));
  const copies = [...found.copies, ...replaced]
    .filter(({ path }) => !paths.has(path));
  const projectDirs = project.dirs.map(({ path }) => path);
  sortSkills(skills, [...projectDirs, ...view.directories()]);
  return { ...found, skills, copies };
}

/** Of two skills with one name, the earlier root's wins. */
function joinRoots(first: SkillSet, next: SkillSet): SkillSet {
  return {
    ...first,
    skills: distinctBy([...first.skills, ...next.skills], ({ name }) => name),
    diagnostics: [...first.diagnostics, ...next.diagnostics],
  };
}

/** Returns the budget that was asked for, in bytes, limited by the harness's cap. */
export function limitBudgetToCap(
  { cap = Infinity, capCountsUtf16, keepsEveryInjection }: Harness,
  asked?: number,
): Pick<BudgetOptions, "budget" | "sizeOf"> {
  if (!capCountsUtf16 || (asked ?? Infinity) <= cap) {
    const usual = keepsEveryInjection ? DEFAULT_BUDGET : Infinity;
    return { budget: Math.min(cap, asked ?? usual) };
  }
  if (!asked) return { budget: cap, sizeOf: (text) => text.length };
  // Both limits apply, so bytes are scaled to the cap's unit and the larger size counts.
  const sizeOf = (text: string) =>
    Math.max(text.length, Math.ceil(byteLength(text) * cap / asked));
  return { budget: cap, sizeOf };
}

function digestCatalogue(skills: Skill[], options: BudgetOptions): string {
  const { budget, findWith, format, header, lang } = options;
  const lines = skills.filter(({ hidden }) => !hidden)
    .map((skill) => `${skill.name} ${getFullDescription(skill)} ${skill.path}`);
  const settings = JSON.stringify([budget, findWith, format, header, lang]);
  return digest(settings + lines.join("\n"));
}

/** Returns the project's skills and, unless directories were named, the harness's own and its plugins'. */
function findCandidates(
  { project, view, found, outside }: WorkspaceRoot,
): Skill[] {
  const own = found.skills
    .filter((skill) => !skill.hidden && !view.whyOff(skill));
  if (hasNamedDirs(project)) return own;
  const inPlugins = view.nativesInPlugins().filter(nativeSkillFilter(project));
  const natives = [...outside, ...inPlugins];
  if (natives.length === 0) return own;
  // A plugin's directory may be among `dirs`, where its skills have no prefix.
  // So a skill is also recognised by its path.
  const known = new Set(found.skills.flatMap(({ name, path }) => [name, path]));
  const added = distinctBy(natives, ({ skill }) => skill.name)
    .filter(({ skill, off }) => !off && !skill.hidden)
    .map(({ skill }) => skill)
    .filter(({ name, path }) => !known.has(name) && !known.has(path));
  return joinInstalledTwice([...own, ...withTriggers(added, project.settings)]);
}

/** A skill that is also installed in a plugin counts once, with the triggers of both. */
function joinInstalledTwice(skills: Skill[]): Skill[] {
  const kept = new Map<string, Skill>();
  for (const skill of skills) {
    const key = `${getBareName(skill)} ${getFullDescription(skill)}`;
    const first = kept.get(key);
    const triggers = { ...skill.triggers, ...first?.triggers };
    kept.set(key, first ? { ...first, triggers } : skill);
  }
  return [...kept.values()];
}
