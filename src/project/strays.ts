// Finds strays: skills that are in a project, but outside the directories that it reads.
import { NATIVE_DIRS } from "../harnesses/all.ts";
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
import { expandDirectoryGlob } from "../skills/path_globs.ts";
import { scanDirectories } from "../skills/scan.ts";
import {
  type Folder,
  SKILL_FILE,
  type Walk,
  walkDirectories,
} from "../skills/walk.ts";
import { compare } from "../text/compare.ts";
import { globMatcher, globProblem, isGlob } from "../text/glob.ts";
import { groupBy } from "../text/group_by.ts";
import { DEFAULT_DIRS } from "./directories.ts";
import { isFixture } from "./fixtures.ts";
import { openProject, type Project } from "./project.ts";
import type { Settings } from "./settings/options.ts";
import { ignoredByGit } from "./work_tree.ts";

/** A directory whose skills are not read. */
interface Stray {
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
  const whole = { path: root, isNamed: false, ignores, project: root };
  const found = walkDirectories(isSearched ? [whole] : [], true);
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
    const isOverride = DEFAULT_DIRS.some((usual) => dir.endsWith(usual));
    stray.isCopy = !isOverride &&
      repeated >= Math.max(MIN_COPIED_NAMES, MIN_COPIED_SHARE * skills.length);
    if (!stray.isCopy) skills.forEach(({ name }) => names.add(name));
  }
  return originalsFirst.filter(({ isCopy }) => isCopy);
}

/** Shortens a list of directories, with one glob for those that differ in a single name. */
export function collapseToGlobs(dirs: string[], root: string): string[] {
  const matchesSeveral = (glob: string) =>
    !globProblem([glob]) && dirs.filter(globMatcher([glob])).length > 1;
  const matchesNoOther = (glob: string) =>
    expandDirectoryGlob(glob, root).every((path) =>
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

/** Why a directory's skills are better left unread. A specimen is an example or a fixture. */
type SkipReason = "native" | "ignored" | "specimen" | "copy";

/** Gives an `excuse` to each stray that the project has a reason not to read. */
export function classifyStrays(
  root: string,
  { strays }: { strays: Stray[] },
): (Stray & { excuse?: SkipReason })[] {
  const ignored = ignoredByGit(root, strays.map(({ dir }) => dir));
  function findReason({ dir, isCopy }: Stray): SkipReason | undefined {
    if (NATIVE_DIRS.includes(dir) && !DEFAULT_DIRS.includes(dir)) {
      return "native";
    }
    if (ignored.includes(dir)) return "ignored";
    if (isFixture(`${dir}/`)) return "specimen";
    return isCopy ? "copy" : undefined;
  }
  return strays.map((stray) => ({ ...stray, excuse: findReason(stray) }));
}

/** Proposes `dirs` for the strays that should be read, and `ignore` for examples and fixtures. */
export function proposeStraySettings(root: string): Settings {
  const project = openProject([], { cwd: root });
  const usual = project.dirs.filter(({ origin }) => origin === "default");
  const { skills, shadowed } = scanDirectories(usual, project.settings);
  const all = classifyStrays(
    root,
    findStrays(project, [...skills, ...shadowed]),
  );
  const dirs = all.filter(({ dir, excuse }) =>
    !excuse && !DEFAULT_DIRS.includes(dir)
  )
    .map(({ dir }) => dir);
  const ignore = all.filter(({ excuse }) => excuse === "specimen")
    .map(({ dir }) => `${dir}/**`);
  const settings: Settings = {};
  if (dirs.length > 0) {
    settings.dirs = [...DEFAULT_DIRS, ...collapseToGlobs(dirs, root)];
  }
  if (ignore.length > 0) settings.ignore = ignore;
  return settings;
}
