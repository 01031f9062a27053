// Works out which files and skills a change moved or deleted.
// Paths are written as git writes them: from the top of the repository, with `/`.
import { basename, child, dirname, relative } from "../../host/paths.ts";
import { followLinks, realPath, tryStat } from "../../host/read.ts";
import { withTriggers } from "../../project/settings/triggers.ts";
import { ancestorFolders } from "../../project/work_tree.ts";
import type { Skill } from "../../skills/skill.ts";
import { groupBy, indexBy } from "../../text/group_by.ts";
import type { LintRun } from "../run.ts";
import type { TreeChanges } from "./copy.ts";

/** One run of lint, either on the base or on the working tree. */
export interface Side extends LintRun {
  top: string;
  /** The skills that are in git, by their folders. */
  skillsByFolder: Map<string, Skill>;
  /** Git's files by the folder of their skill. Those in no skill are under `/`. */
  filesByFolder: Map<string, string[]>;
}

interface PathMoves {
  /** The files and folders that exist now. */
  present: Set<string>;
  /** Those that existed only at the base, each with its new path if it was moved. */
  gone: Map<string, string | undefined>;
}

/** How the working tree differs from the base. */
export interface BaseDiff extends PathMoves {
  base: Side;
  now: Side;
  /** Maps the old folder of each skill that still exists to its folder now. */
  successors: Map<string, string>;
}

/** Converts an absolute path to git's form, which is the same by whatever link it was reached. */
export function toGitPath(top: string, path: string): string {
  const real = tryStat(path)
    ? realPath(path)
    : child(followLinks(dirname(path)), basename(path));
  return relative(top, real);
}

export function toSide(run: LintRun, top: string, files: string[]): Side {
  const skills = new Map(
    withTriggers(run.skills, run.project.settings)
      .map((skill) => [toGitPath(top, dirname(skill.path)), skill]),
  );
  const filesByFolder = indexBy(
    files,
    (path) =>
      ancestorFolders(path).findLast((folder) => skills.has(folder)) ?? "/",
  );
  const skillsByFolder = new Map(
    [...skills].filter(([folder]) => filesByFolder.has(folder)),
  );
  return { ...run, top, skillsByFolder, filesByFolder };
}

/** Pairs each skill of the base with one that has its folder, its name, or its moved files. */
export function diffSides(base: Side, now: Side, moves: PathMoves): BaseDiff {
  const newFolders = new Map(
    [...now.skillsByFolder]
      .filter(([folder]) => !base.skillsByFolder.has(folder))
      .map(([folder, { name }]) => [name, folder]),
  );
  const gone = new Map(moves.gone);
  const successors = new Map<string, string>();
  for (const [folder, { name }] of base.skillsByFolder) {
    const movedFile = gone.get(`${folder}/SKILL.md`);
    const successor = [
      folder,
      newFolders.get(name),
      movedFile && ancestorFolders(movedFile).at(-1),
      gone.get(folder),
    ].find((other) => other !== undefined && now.skillsByFolder.has(other));
    if (successor === undefined) continue;
    successors.set(folder, successor);
    if (gone.has(folder)) gone.set(folder, successor);
  }
  return { present: moves.present, gone, base, now, successors };
}

/** Git tracks only files, so a folder counts as moved to where at least half of its files went. */
export function findMoves({ before, now, renames }: TreeChanges): PathMoves {
  const present = new Set([...now, ...now.flatMap(ancestorFolders)]);
  const goneFiles = before.filter((path) => !present.has(path));
  const gone = new Map(goneFiles.map((path) => [path, renames.get(path)]));
  const folderMoves = goneFiles.flatMap((path) =>
    ancestorFolders(path).filter((from) => !present.has(from)).map((from) => {
      const rest = path.slice(from.length);
      const newPath = renames.get(path);
      const to = newPath?.endsWith(rest) ? newPath.slice(0, -rest.length) : "";
      return { from, to };
    })
  );
  for (const [folder, moves] of indexBy(folderMoves, ({ from }) => from)) {
    const majority = groupBy(moves.filter(({ to }) => to), ({ to }) => to)
      .find((group) => 2 * group.length >= moves.length);
    gone.set(folder, majority?.[0].to);
  }
  return { present, gone };
}
