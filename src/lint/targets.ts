// Turns the paths given to lint into the skills to check.
import { nameFilter } from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import {
  basename,
  child,
  dirname,
  folderAndParents,
  isInside,
  relative,
  resolve,
} from "../host/paths.ts";
import { isFile, listFolder, stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { areCopies } from "../project/copies.ts";
import { isInstructionFile } from "../project/instructions.ts";
import {
  findPackageFolder,
  hasNamedDirs,
  personalPaths,
  type Project,
} from "../project/project.ts";
import { findPublished } from "../project/published.ts";
import {
  diagnose,
  diagnoseUnreadable,
  type Diagnostic,
} from "../skills/diagnostic.ts";
import { findNearMisses } from "../skills/near_misses.ts";
import { diagnoseDuplicateName } from "../skills/precedence.ts";
import { loadSkills } from "../skills/scan.ts";
import type { Skill } from "../skills/skill.ts";
import {
  type Directory,
  type Folder,
  SKILL_FILE,
  type Walk,
  walkDirectories,
} from "../skills/walk.ts";

/** Returns the skills, shadowed ones too, and the problems that the search met. */
export function findSkillsToLint(project: Project) {
  const { recursive } = project.settings;
  const published = findPublishedTargets(project);
  const publishes = published.skills.length > 0;
  // A repository that publishes skills gets the same result whoever lints it.
  const given = [
    ...project.dirs.filter(({ origin }) => !publishes || origin === "default"),
    ...findNativeDirectories(project),
  ];
  const { dirs, direct } = classifyPaths(given, recursive);
  const { walked, misses } = walkWithNearMisses(dirs, recursive, direct.others);
  const loaded = loadSkills([
    ...direct.skills,
    ...walked.skills,
    ...published.skills,
  ]);
  const all = [...loaded.skills, ...loaded.shadowed];
  const skills = all.filter(nameFilter(project.settings));
  const files = new Set(all.map(({ path }) => path));
  const diagnostics = [
    ...direct.diagnostics,
    ...walked.diagnostics.filter(({ path }) => !files.has(path)),
    // The rules make the other findings of a scan again, from the whole file.
    ...loaded.diagnostics.filter(({ rule }) =>
      rule === "unreadable" || rule === "link-as-text"
    ),
    ...misses,
    ...published.misses,
  ];
  const isOnlyInstructions = given.length > 0 &&
    given.every(({ path }) => isInstructionFile(path));
  if (skills.length === 0 && !isOnlyInstructions) {
    diagnostics.push(diagnoseNoSkills(project, misses));
  }
  const duplicates = findDuplicateNames(skills, project, publishes);
  return { skills, diagnostics, duplicates };
}

/** Walks the directories. `misses` reports what was meant to be a skill, there or in `others`. */
export function walkWithNearMisses(
  dirs: Directory[],
  recursive?: boolean,
  others: Folder[] = [],
): { walked: Walk; misses: Diagnostic[] } {
  const walked = walkDirectories(dirs, recursive);
  walked.others.push(...others);
  return { walked, misses: findNearMisses(dirs, walked, recursive) };
}

/** Returns the skills that a repository publishes, and reports what was meant to be one of them. */
function findPublishedTargets(
  project: Project,
): { skills: Folder[]; misses: Diagnostic[] } {
  const published = findPublished(project);
  if (!published) return { skills: [], misses: [] };
  const { skills, isTaken, found } = published;
  const { root, dirs } = project;
  // The default directories are searched separately.
  const defaults = dirs.filter(({ origin }) => origin === "default");
  const isOutsideDefaults = ({ path }: Diagnostic) =>
    !defaults.some((dir) => isInside(path, dir.path));
  const toDirectory = (path: string) =>
    relative(root, dirname(path.replace(/.SKILL\.md$/i, ""))) || ".";
  const isHarnessDirectory = (dir: string) => /^\.[^/]+\/skills$/.test(dir);

  const dangling = found.diagnostics.filter(isOutsideDefaults).filter((one) => {
    if (one.rule !== "dangling-link" || one.severity !== "error") return false;
    const dir = toDirectory(one.path);
    return isTaken(dir) || isHarnessDirectory(dir);
  });
  if (isFile(child(root, SKILL_FILE))) {
    return { skills: [toFolder(root), ...skills], misses: dangling };
  }
  if (skills.length === 0) return { skills, misses: dangling };
  const whole = { path: root, isNamed: false, ignores: dirs[0]?.ignores };
  const misses = findNearMisses([whole], found, true).filter(isOutsideDefaults)
    .filter(({ path }) => isTaken(toDirectory(path)));
  return { skills, misses: [...misses, ...dangling] };
}

/** Separates the directories to walk from the skills and loose files that were named directly. */
function classifyPaths(given: Directory[], recursive = false) {
  const dirs: Directory[] = [];
  const direct: Walk = { skills: [], others: [], diagnostics: [] };
  const hasSkillFile = (folder: string) =>
    listFolder(folder).some(({ name }) => name === SKILL_FILE);

  function addSkill(folder: string): void {
    const file = child(folder, SKILL_FILE);
    if (stat(file)?.kind === "file") direct.skills.push(toFolder(folder));
    else {direct.diagnostics.push(
        diagnoseUnreadable(file, "it is not a regular file"),
      );}
  }

  for (const dir of given) {
    const { path } = dir;
    try {
      const kind = stat(path)?.kind;
      if (kind && kind !== "folder") {
        // A file stands for the skill that it lies in.
        const folder = folderAndParents(dirname(path)).find(hasSkillFile);
        const entries = [{ name: basename(path), kind }];
        if (folder) addSkill(folder);
        else {direct.others.push({
            ...toFolder(dirname(path)),
            depth: 0,
            entries,
          });}
      } else if (kind && hasSkillFile(path)) {
        // A folder with skills below its SKILL.md is a directory. With --recursive it is both.
        const below =
          walkDirectories([{ path, isNamed: true }], recursive).skills;
        if (below.length === 0 || recursive) addSkill(path);
        if (below.length > 0) dirs.push(dir);
      } else dirs.push(dir);
    } catch (error) {
      direct.diagnostics.push(diagnoseUnreadable(path, errorReason(error)));
    }
  }
  return { dirs, direct };
}

function toFolder(path: string): Folder {
  const name = basename(path);
  return { path, name, dir: dirname(path), depth: 1, entries: [] };
}

/**
 * When a whole repository is searched, only skills side by side can be duplicates.
 * Each package may have its own skill of a name, and each harness its copy.
 */
function findDuplicateNames(
  skills: Skill[],
  project: Project,
  publishes: boolean,
): Diagnostic[] {
  const personal = personalPaths(project);
  const hasPackages = project.sources.dirs?.kind === "project";
  const isWholeRepository = project.settings.recursive || publishes;
  const firstByKey = new Map<string, Skill>();
  return skills.flatMap((skill) => {
    const keys = [`${dirname(dirname(skill.path))}\0${skill.name}`];
    if (!isWholeRepository) {
      keys.push(
        `${hasPackages ? findPackageFolder(skill) : ""}\0\0${skill.name}`,
      );
    }
    const first = keys.map((key) => firstByKey.get(key)).find(Boolean);
    for (const key of keys) {
      if (!firstByKey.has(key)) firstByKey.set(key, skill);
    }
    if (!first || areCopies(skill, first, personal)) return [];
    return diagnoseDuplicateName(skill, first);
  });
}

function diagnoseNoSkills({ dirs, root }: Project, misses: Diagnostic[]) {
  const searched = dirs.length > 0 ? dirs.map(({ path }) => path) : [root];
  const deeper = misses.filter(({ rule }) => rule === "too-deep")
    .map(({ path }) => dirname(dirname(path)));
  const seen = [...new Set(deeper)].join(", ");
  return diagnose(searched[0], {
    rule: "no-skills",
    message: `No skill was found in ${searched.join(", ")}`,
    hint: seen
      ? `Skills were seen in ${seen}. Name those, or pass --recursive.`
      : `Name a skills directory, a skill's folder or a ${SKILL_FILE}.`,
  });
}

/** The further directories that the harnesses named by `--harness` read in a project. */
function findNativeDirectories(project: Project): Directory[] {
  const { settings, folders, dirs } = project;
  if (hasNamedDirs(project)) return [];
  const paths = [settings.harness ?? []].flat()
    .flatMap((name) => HARNESSES[name].native.project)
    .flatMap((dir) => folders.map((folder) => resolve(folder, dir)));
  const { ignores } = dirs[0] ?? {};
  return [...new Set(paths)]
    .filter((path) => !ignores?.(path))
    .filter((path) => !dirs.some((dir) => dir.path === path))
    .map((path) => ({ path, isNamed: false, ignores, project: project.top }));
}
