// One run of lint, on the working tree or on the base, in the paths that git uses.
import { basename, child, dirname, relative } from "../../host/paths.ts";
import { followLinks, realPath, tryStat } from "../../host/read.ts";
import { withTriggers } from "../../project/settings/triggers.ts";
import type { Skill } from "../../skills/skill.ts";
import { groupBy, indexBy } from "../../text/group_by.ts";
import { foldersOf } from "../../project/work_tree.ts";
import type { Run } from "../run.ts";
import type { Trees } from "./copy.ts";

export interface Side extends Run {
  top: string;
  /** The skills that git holds, by their folders. */
  held: Map<string, Skill>;
  /** The files of each of those. */
  files: Map<string, string[]>;
}

/** What lies between the base and the working tree. Each path is from the top, with `/`. */
export interface Difference {
  base: Side;
  now: Side;
  /** The files and folders that are there now. */
  present: Set<string>;
  /** The files and folders that are not, each with its new path if it has one. */
  gone: Map<string, string | undefined>;
  /** For the folder of each skill of the base that lives on, its folder now. */
  successors: Map<string, string>;
}

type Moves = Pick<Difference, "present" | "gone">;

/** A path as git has it: from the top, and the same by whatever link it was found. */
export function placeIn(top: string, path: string): string {
  const real = tryStat(path)
    ? realPath(path)
    : child(followLinks(dirname(path)), basename(path));
  return relative(top, real);
}

export function sideOf(run: Run, top: string, paths: string[]): Side {
  const skills = new Map(
    withTriggers(run.skills, run.project.settings)
      .map((skill) => [placeIn(top, dirname(skill.path)), skill]),
  );
  const files = indexBy(
    paths,
    (path) => foldersOf(path).findLast((folder) => skills.has(folder)) ?? "/",
  );
  const held = new Map([...skills].filter(([folder]) => files.has(folder)));
  return { ...run, top, held, files };
}

/** A skill lives on in its folder, under its name, or where git sees its files go. */
export function differenceOf(base: Side, now: Side, moves: Moves): Difference {
  const fresh = [...now.held.keys()].filter((folder) => !base.held.has(folder));
  const byName = new Map(fresh.map((at) => [now.held.get(at)!.name, at]));
  const gone = new Map(moves.gone);
  const successors = new Map<string, string>();
  for (const [folder, { name }] of base.held) {
    const file = gone.get(`${folder}/SKILL.md`);
    const successor = [
      folder,
      byName.get(name),
      file && foldersOf(file).at(-1),
      gone.get(folder),
    ].find((place) => place !== undefined && now.held.has(place));
    if (successor === undefined) continue;
    successors.set(folder, successor);
    if (gone.has(folder)) gone.set(folder, successor);
  }
  return { ...moves, gone, base, now, successors };
}

/** A folder has moved to where at least half of its files went. */
export function movesOf({ before, now, renames }: Trees): Moves {
  const present = new Set([...now, ...now.flatMap(foldersOf)]);
  const goneFiles = before.filter((path) => !present.has(path));
  const gone = new Map(goneFiles.map((path) => [path, renames.get(path)]));
  const votes = goneFiles.flatMap((path) =>
    foldersOf(path).filter((folder) => !present.has(folder)).map((folder) => {
      const [rest, now] = [path.slice(folder.length), renames.get(path)];
      return {
        folder,
        to: now?.endsWith(rest) ? now.slice(0, -rest.length) : "",
      };
    })
  );
  for (const [folder, all] of indexBy(votes, ({ folder }) => folder)) {
    const most = groupBy(all.filter(({ to }) => to), ({ to }) => to)
      .find((same) => 2 * same.length >= all.length);
    gone.set(folder, most?.[0].to);
  }
  return { present, gone };
}
