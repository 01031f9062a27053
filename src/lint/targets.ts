// Turns the paths given to lint into skills.
import { nameFilter } from "../catalogue/render.ts";
import { basename, child, dirname, isInside, relative } from "../host/paths.ts";
import { isFile, listFolder, stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { areCopies } from "../project/copies.ts";
import { isInstructions } from "../project/instructions.ts";
import {
  packageOf,
  personalDirectories,
  type Project,
} from "../project/project.ts";
import { nativeDirectories } from "../project/native_directories.ts";
import { findPublished } from "../project/published.ts";
import { diagnose, type Diagnostic, unreadable } from "../skills/diagnostic.ts";
import { nearMisses } from "../skills/near_misses.ts";
import { duplicate } from "../skills/precedence.ts";
import { loadSkills } from "../skills/scan.ts";
import type { Skill } from "../skills/skill.ts";
import {
  type Directory,
  type Folder,
  SKILL_FILE,
  type Walk,
  walk,
} from "../skills/walk.ts";

/** The skills, shadowed ones too, and what was wrong before any was read whole. */
export function findTargets(
  project: Project,
): { skills: Skill[]; diagnostics: Diagnostic[] } {
  const { settings: options } = project;
  const published = publishedTargets(project);
  // What a repository publishes is checked alike for everyone.
  const given = [
    ...project.dirs.filter(({ origin }) =>
      published.skills.length === 0 || origin === "default"
    ),
    ...nativeDirectories(project),
  ];
  const own: Walk = { skills: [], others: [], diagnostics: [] };
  const dirs = given.filter((dir) => {
    try {
      return isDirectory(dir, own, options.recursive);
    } catch (error) {
      own.diagnostics.push(unreadable(dir.path, errorReason(error)));
      return false;
    }
  });
  const { walked: found, misses } = discover(
    dirs,
    options.recursive,
    own.others,
  );
  const read = loadSkills([
    ...own.skills,
    ...found.skills,
    ...published.skills,
  ]);
  const all = [...read.skills, ...read.shadowed];
  const skills = all.filter(nameFilter(options));
  const files = new Set(all.map(({ path }) => path));
  const diagnostics = [
    ...own.diagnostics,
    ...found.diagnostics.filter(({ path }) => !files.has(path)),
    ...read.diagnostics.filter(({ rule }) =>
      rule === "unreadable" || rule === "link-as-text"
    ),
    ...misses,
    ...published.misses,
    ...duplicates(skills, project, published.skills.length > 0),
  ];
  const isForInstructions = given.length > 0 &&
    given.every(({ path }) => isInstructions(path));
  if (skills.length === 0 && !isForInstructions) {
    diagnostics.push(noSkills(project, misses));
  }
  return { skills, diagnostics };
}

/** The folders in some directories, and what was meant to be a skill among them and `others`. */
export function discover(
  dirs: Directory[],
  recursive?: boolean,
  others: Folder[] = [],
): { walked: Walk; misses: Diagnostic[] } {
  const walked = walk(dirs, recursive);
  walked.others.push(...others);
  return { walked, misses: nearMisses(dirs, walked, recursive) };
}

/** What a repository publishes, and what was meant to be among that. */
function publishedTargets(
  project: Project,
): { skills: Folder[]; misses: Diagnostic[] } {
  const published = findPublished(project);
  if (!published) return { skills: [], misses: [] };
  const { skills, isTaken, found } = published;
  const { root, dirs } = project;
  const usual = dirs.filter(({ origin }) => origin === "default");
  // The usual directories are searched on their own.
  const isOutside = ({ path }: Diagnostic) =>
    !usual.some((dir) => isInside(path, dir.path));
  const homeOf = (path: string) =>
    relative(root, dirname(path.replace(/.SKILL\.md$/i, ""))) || ".";
  const dangling = found.diagnostics.filter(isOutside).filter((
    { rule, severity, path },
  ) =>
    rule === "dangling-link" && severity === "error" &&
    (isTaken(homeOf(path)) || /^\.[^/]+\/skills$/.test(homeOf(path)))
  );
  if (isFile(child(root, SKILL_FILE))) {
    return { skills: [folderAt(root), ...skills], misses: dangling };
  }
  const whole = { path: root, isNamed: false, ignores: dirs[0]?.ignores };
  const misses = nearMisses([whole], found, true).filter(isOutside).filter((
    { path },
  ) => isTaken(homeOf(path)));
  return { skills, misses: [...skills.length > 0 ? misses : [], ...dangling] };
}

/** Adds a skill's folder, or the one that a file lies in, to `own` instead. */
function isDirectory(
  { path }: Directory,
  own: Walk,
  recursive = false,
): boolean {
  const kind = stat(path)?.kind;
  if (!kind) return true;
  const hasFile = (folder: string) =>
    listFolder(folder).some(({ name }) => name === SKILL_FILE);
  let folder = kind === "folder" ? path : dirname(path);
  while (kind !== "folder" && !hasFile(folder) && dirname(folder) !== folder) {
    folder = dirname(folder);
  }

  if (!hasFile(folder)) {
    if (kind === "folder") return true;
    const entries = [{ name: basename(path), kind }];
    own.others.push({ ...folderAt(dirname(path)), depth: 0, entries });
    return false;
  }
  const holdsSkills = kind === "folder" &&
    walk([{ path, isNamed: true }], recursive).skills.length > 0;
  if (holdsSkills && !recursive) return true;
  const file = child(folder, SKILL_FILE);
  if (stat(file)?.kind === "file") own.skills.push(folderAt(folder));
  else own.diagnostics.push(unreadable(file, "it is not a regular file"));
  return holdsSkills;
}

function folderAt(path: string): Folder {
  const [name, dir] = [basename(path), dirname(path)];
  return { path, name, dir, depth: 1, entries: [] };
}

/**
 * In a whole repository, only skills side by side can be duplicates. Packages
 * may each have their own skill of a name, and harnesses their copy.
 */
function duplicates(
  skills: Skill[],
  project: Project,
  isRepository: boolean,
): Diagnostic[] {
  const { settings, sources } = project;
  const personal = personalDirectories(project);
  const hasPackages = sources.dirs?.kind === "project";
  const holders = new Map<string, Skill>();
  return skills.flatMap((skill) => {
    const keys = [`${dirname(dirname(skill.path))}\0${skill.name}`];
    if (!settings.recursive && !isRepository) {
      keys.push(`${hasPackages ? packageOf(skill) : ""}\0\0${skill.name}`);
    }
    const winner = keys.map((key) => holders.get(key)).find(Boolean);
    for (const key of keys) if (!holders.has(key)) holders.set(key, skill);
    return winner && !areCopies(skill, winner, personal)
      ? duplicate(skill, winner)
      : [];
  });
}

function noSkills({ dirs, root }: Project, misses: Diagnostic[]): Diagnostic {
  const given = dirs.length > 0 ? dirs : [{ path: root }];
  const seen = new Set(
    misses.filter(({ rule }) => rule === "too-deep").map(({ path }) =>
      dirname(dirname(path))
    ),
  );
  return diagnose(given[0].path, {
    rule: "no-skills",
    message: `No skill was found in ${
      given.map(({ path }) => path).join(", ")
    }`,
    hint: seen.size > 0
      ? `Skills were seen in ${
        [...seen].join(", ")
      }. Name those, or pass --recursive.`
      : `Name a skills directory, a skill's folder or a ${SKILL_FILE}.`,
  });
}
