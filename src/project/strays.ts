// Skills that lie in a project, outside the directories that it reads.
import { absolute, child, dirname, isInside, relative } from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { peekFolder, realPath } from "../host/read.ts";
import { type Folder, SKILL_FILE, type Walk, walk } from "../skills/walk.ts";
import { compare } from "../text/compare.ts";
import { matcher } from "../text/glob.ts";
import { groupBy } from "../text/group_by.ts";
import { expand } from "./globs.ts";
import type { Project } from "./project.ts";

/** A folder whose skills are not read. */
export interface Stray {
  /** From the root, with `/`. */
  dir: string;
  skills: Folder[];
}

/** `known` are the skills that are read, or left out on purpose. */
export function findStrays(
  project: Project,
  known: { path: string }[],
): { strays: Stray[]; found: Walk } {
  const { root, dirs } = project;
  const home = envIfAllowed(HOME);
  // A home directory is no project, and too large to search.
  const isSearched = !home || !isInside(absolute(home), root);
  const found = walk(
    isSearched
      ? [{ path: root, isNamed: false, ignores: dirs[0]?.ignores }]
      : [],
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
  return { strays: strays.sort((a, b) => compare(a.dir, b.dir)), found };
}

/** Whether a directory's name says that its skills are not for use. */
export function isSpecimen(dir: string): boolean {
  return /(?:^|\/)_*(?:tests?|fixtures?|testdata|examples?|templates?|vendor|third_party|dist|build|te?mp|\.cache)_*(?:\/|$)/
    .test(dir);
}

/** The directories, with one glob for those that differ in a single name. */
export function asGlobs(dirs: string[], root: string): string[] {
  const holdsNoOther = (glob: string) =>
    expand(glob, root).every((path) =>
      dirs.includes(relative(root, path)) || peekFolder(path).length === 0
    );
  const globs = dirs.map((dir) => {
    const names = dir.split("/");
    return names.map((_, at) => names.with(at, "*").join("/"))
      .find((glob) =>
        dirs.filter(matcher([glob])).length > 1 && holdsNoOther(glob)
      ) ?? dir;
  });
  return [...new Set(globs)];
}
