// The skills of a repository that exists to publish them. Finding them takes a
// search of the whole repository, so hooks never do.
import { basename, child, dirname, relative } from "../host/paths.ts";
import { isFile, linkTarget } from "../host/read.ts";
import { type Folder, SKILL_FILE, type Walk, walk } from "../skills/walk.ts";
import type { SkillsDirectory } from "./directories.ts";
import { isFixture } from "./fixtures.ts";
import type { Project } from "./project.ts";
import { findStrays } from "./strays.ts";

interface Published {
  skills: Folder[];
  /** Whether the skills of a directory, given from the root, count. */
  isTaken(dir: string): boolean;
  /** The search of the repository. */
  found: Walk;
}

/**
 * Those in `skills/`, in plugins or at the top, or else wherever they are.
 * Undefined when something names the directories. With `isQuick`, the search
 * leaves out the folders whose skills would not count.
 */
export function findPublished(
  project: Project,
  isQuick = false,
): Published | undefined {
  if (project.sources.dirs) return undefined;
  const usual = project.dirs.filter(({ origin }) => origin === "default");
  const own = walk(usual, true).skills.map(({ path }) => ({
    path: child(path, SKILL_FILE),
  }));
  const isTaken = (dir: string) =>
    !isFixture(`${dir}/`) &&
    (own.length === 0 || /^(?:\.$|(?:skills|plugins)(?:\/|$))/.test(dir));
  const isSkipped = (path: string) =>
    !isTaken(relative(project.root, dirname(dirname(path))) || ".");
  const { strays, copies, found } = findStrays(
    project,
    own,
    isQuick ? isSkipped : undefined,
  );
  const skills = [...strays, ...copies].filter(({ dir }) => isTaken(dir))
    .flatMap(({ skills }) => skills);
  return { skills, isTaken, found };
}

/** The project with the directories of its published skills, before the personal ones. */
export function withPublished(project: Project): Project {
  const published = findPublished(project, true);
  if (!published) return project;
  const { root, dirs } = project;
  const folders = [
    ...isFile(child(root, SKILL_FILE)) ? [root] : [],
    ...published.skills.map(({ path }) => path),
  ].sort((a, b) => Number(isLinked(a)) - Number(isLinked(b)));
  const taken = new Set(folders);
  const ignores = (path: string) =>
    basename(path) === SKILL_FILE
      ? !taken.has(dirname(path))
      : dirs[0]?.ignores?.(path) ?? false;
  const added = [...new Set(folders.map((folder) => dirname(folder)))]
    .filter((path) => !dirs.some((dir) => dir.path === path))
    .map((path): SkillsDirectory => ({
      path,
      origin: "published",
      isNamed: false,
      ignores,
    }));
  return {
    ...project,
    dirs: [
      ...dirs.filter(({ origin }) => origin !== "personal"),
      ...added,
      ...dirs.filter(({ origin }) => origin === "personal"),
    ],
  };
}

/** The original comes before a link to it. */
function isLinked(folder: string): boolean {
  return [dirname(folder), folder, child(folder, SKILL_FILE)].some(linkTarget);
}
