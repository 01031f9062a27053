// Finds the skills of a repository that exists to publish them. This takes a
// search of the whole repository, so hooks never do it.
import { basename, child, dirname, relative } from "../host/paths.ts";
import { isFile, linkTarget } from "../host/read.ts";
import {
  type Folder,
  SKILL_FILE,
  type Walk,
  walkDirectories,
} from "../skills/walk.ts";
import type { SkillsDirectory } from "./directories.ts";
import { isFixture } from "./fixtures.ts";
import type { Project } from "./project.ts";
import { findStrays } from "./strays.ts";

interface PublishedSkills {
  skills: Folder[];
  /** Whether the skills of a directory count. Its path is relative to the root. */
  isTaken(dir: string): boolean;
  /** Everything that the search reached. */
  found: Walk;
}

/**
 * In a project with skills in its default directories, only those at the top, in
 * `skills/` and in `plugins/` count. In any other, all but fixtures do. Returns
 * undefined when `dirs` is set. `isQuick` skips the folders that cannot count.
 */
export function findPublished(
  project: Project,
  isQuick = false,
): PublishedSkills | undefined {
  if (project.sources.dirs) return undefined;
  const usual = project.dirs.filter(({ origin }) => origin === "default");
  const own = walkDirectories(usual, true).skills
    .map(({ path }) => ({ path: child(path, SKILL_FILE) }));
  function isTaken(dir: string): boolean {
    const isUsualPlace = [".", "skills", "plugins"].includes(dir.split("/")[0]);
    return (own.length === 0 || isUsualPlace) && !isFixture(`${dir}/`);
  }
  const isSkipped = (path: string) =>
    isQuick && !isTaken(relative(project.root, dirname(dirname(path))) || ".");
  const { strays, found } = findStrays(project, own, isSkipped);
  const skills = strays.filter(({ dir }) => isTaken(dir))
    .flatMap(({ skills }) => skills);
  return { skills, isTaken, found };
}

/** Adds the directories of a project's published skills, before the personal ones. */
export function withPublished(project: Project): Project {
  const published = findPublished(project, true);
  if (!published) return project;
  const { root, dirs } = project;
  const folders = published.skills.map(({ path }) => path);
  if (isFile(child(root, SKILL_FILE))) folders.unshift(root);
  // The original must come before a link to it.
  folders.sort((a, b) => Number(isLinkedSkill(a)) - Number(isLinkedSkill(b)));
  const taken = new Set(folders);
  function ignores(path: string): boolean {
    if (basename(path) === SKILL_FILE) return !taken.has(dirname(path));
    return dirs[0]?.ignores?.(path) ?? false;
  }
  const added = [...new Set(folders.map((folder) => dirname(folder)))]
    .filter((path) => !dirs.some((dir) => dir.path === path))
    .map((path): SkillsDirectory => ({
      path,
      origin: "published",
      isNamed: false,
      ignores,
    }));
  const own = dirs.filter(({ origin }) => origin !== "personal");
  const personal = dirs.filter(({ origin }) => origin === "personal");
  return { ...project, dirs: [...own, ...added, ...personal] };
}

function isLinkedSkill(folder: string): boolean {
  return [dirname(folder), folder, child(folder, SKILL_FILE)].some(linkTarget);
}
