// Finds strays: skills that are in a project, but outside the directories that it reads.
import {
  absolute,
  basename,
  child,
  dirname,
  isInside,
  relative,
} from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { realPath, tryListFolder } from "../host/read.ts";
import { expand } from "../skills/path_globs.ts";
import { type Folder, SKILL_FILE, type Walk, walk } from "../skills/walk.ts";
import { compare } from "../text/compare.ts";
import { globMatcher, globProblem, isGlob } from "../text/glob.ts";
import { groupBy } from "../text/group_by.ts";
import { USUAL } from "./directories.ts";
import { isFixture } from "./fixtures.ts";
import type { Project } from "./project.ts";

/** A directory whose skills are not read. */
export interface Stray {
  /** Relative to the root, with `/`. */
  dir: string;
  skills: Folder[];
  /** Whether it repeats other skills, as a translation does. */
  isCopy?: boolean;
}

/**
 * Searches the whole project, and returns the strays with the copies last. `known`
 * are the skills that are read, or left out on purpose.
 */
export function findStrays(
  { root, dirs }: Project,
  known: { path: string }[],
  isSkipped?: (path: string) => boolean,
): { strays: Stray[]; found: Walk } {
  const home = envIfAllowed(HOME);
  // A home directory is not a project, and is too large to search.
  const isSearched = !home || !isInside(absolute(home), root);
  const ignores = (path: string) =>
    Boolean(isSkipped?.(path) || dirs[0]?.ignores?.(path));
  const whole = { path: root, isNamed: false, ignores };
  const found = walk(isSearched ? [whole] : [], true);
  const knownFiles = new Set(known.map(({ path }) => realPath(path)));
  const unread = found.skills.filter(({ path }) =>
    !knownFiles.has(realPath(child(path, SKILL_FILE)))
  );
  const strays = groupBy(unread, ({ path }) => dirname(path)).map((skills) => ({
    dir: relative(root, dirname(skills[0].path)) || ".",
    skills,
  })).sort((a, b) => compare(a.dir, b.dir));
  const copies = markCopiedDirs(strays, known);
  const originals = strays.filter((stray) => !copies.includes(stray));
  return { strays: [...originals, ...copies], found };
}

/** Fewer shared names than this may be chance. */
const MIN_COPIED_NAMES = 5;
const MIN_COPIED_SHARE = 0.8;

/**
 * Marks and returns the directories that mostly repeat the names of other skills.
 * The original is taken to be the one that is not hidden, and nearest the root.
 */
function markCopiedDirs(strays: Stray[], known: { path: string }[]): Stray[] {
  const names = new Set(known.map(({ path }) => basename(dirname(path))));
  const isHidden = ({ dir }: Stray) => Number(/(?:^|\/)\.[^/]/.test(dir));
  const depth = ({ dir }: Stray) => dir.split("/").length;
  const originalsFirst = strays.filter(({ dir }) => !isFixture(`${dir}/`))
    .sort((a, b) => isHidden(a) - isHidden(b) || depth(a) - depth(b));
  for (const stray of originalsFirst) {
    const { dir, skills } = stray;
    const repeated = skills.filter(({ name }) => names.has(name)).length;
    // A package's own skills override those of the same names while the agent works in it.
    const isOverride = USUAL.some((usual) => dir.endsWith(usual));
    stray.isCopy = !isOverride &&
      repeated >= Math.max(MIN_COPIED_NAMES, MIN_COPIED_SHARE * skills.length);
    if (!stray.isCopy) skills.forEach(({ name }) => names.add(name));
  }
  return originalsFirst.filter(({ isCopy }) => isCopy);
}

/** Shortens a list of directories, with one glob for those that differ in a single name. */
export function asGlobs(dirs: string[], root: string): string[] {
  const matchesSeveral = (glob: string) =>
    !globProblem([glob]) && dirs.filter(globMatcher([glob])).length > 1;
  const matchesNoOther = (glob: string) =>
    expand(glob, root).every((path) =>
      dirs.includes(relative(root, path)) || tryListFolder(path).length === 0
    );
  const globs = dirs.map((dir) => {
    if (isGlob(dir)) return dir;
    const names = dir.split("/");
    return names.map((_, at) => names.with(at, "*").join("/"))
      .find((glob) => matchesSeveral(glob) && matchesNoOther(glob)) ?? dir;
  });
  return [...new Set(globs)];
}
