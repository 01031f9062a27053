// Skills that lie in a project, outside the directories that it reads.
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
  /** From the root, with `/`. */
  dir: string;
  skills: Folder[];
}

/**
 * `known` are the skills that are read, or left out on purpose. `copies` are the
 * directories that repeat other skills, such as translations.
 */
export function findStrays(
  project: Project,
  known: { path: string }[],
  isSkipped?: (path: string) => boolean,
): { strays: Stray[]; copies: Stray[]; found: Walk } {
  const { root, dirs } = project;
  const home = envIfAllowed(HOME);
  // A home directory is no project, and too large to search.
  const isSearched = !home || !isInside(absolute(home), root);
  const ignores = (path: string) =>
    Boolean(isSkipped?.(path) || dirs[0]?.ignores?.(path));
  const found = walk(
    isSearched ? [{ path: root, isNamed: false, ignores }] : [],
    true,
  );
  const read = new Set(known.map(({ path }) => realPath(path)));
  const unread = found.skills.filter(({ path }) =>
    !read.has(realPath(child(path, SKILL_FILE)))
  );
  const strays = groupBy(unread, ({ path }) => dirname(path))
    .map((skills) => ({
      dir: relative(root, dirname(skills[0].path)) || ".",
      skills,
    }));
  strays.sort((a, b) => compare(a.dir, b.dir));
  const copies = copiesAmong(strays, known);
  return {
    strays: strays.filter((stray) => !copies.includes(stray)),
    copies,
    found,
  };
}

/** Fewer shared names than this may be chance. */
const MIN_COPIED = 5;

/** Those of which four in five names are taken. The original is in plain view, and nearest the root. */
function copiesAmong(strays: Stray[], known: { path: string }[]): Stray[] {
  const names = new Set(known.map(({ path }) => basename(dirname(path))));
  const isHidden = ({ dir }: Stray) => Number(/(?:^|\/)\.[^/]/.test(dir));
  const depth = ({ dir }: Stray) => dir.split("/").length;
  return strays
    .filter(({ dir }) => !isFixture(`${dir}/`))
    .sort((a, b) => isHidden(a) - isHidden(b) || depth(a) - depth(b))
    .filter(({ dir, skills }) => {
      const taken = skills.filter(({ name }) => names.has(name)).length;
      // A package's own skills replace those of the same names while the agent works in it.
      const isCopy = taken >= Math.max(MIN_COPIED, 0.8 * skills.length) &&
        !USUAL.some((usual) => dir.endsWith(usual));
      if (!isCopy) { for (const { name } of skills) names.add(name); }
      return isCopy;
    });
}

/** The directories, with one glob for those that differ in a single name. */
export function asGlobs(dirs: string[], root: string): string[] {
  const holdsNoOther = (glob: string) =>
    expand(glob, root).every((path) =>
      dirs.includes(relative(root, path)) || tryListFolder(path).length === 0
    );
  const globs = dirs.map((dir) => {
    const names = dir.split("/");
    return names.map((_, at) => names.with(at, "*").join("/"))
      .find((glob) =>
        !isGlob(dir) && !globProblem([glob]) &&
        dirs.filter(globMatcher([glob])).length > 1 && holdsNoOther(glob)
      ) ?? dir;
  });
  return [...new Set(globs)];
}
