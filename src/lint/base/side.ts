// One run of lint, on the working tree or on the base, in the paths that git uses.
import { basename, child, dirname, relative } from "../../host/paths.ts";
import { followLinks, peek, realPath } from "../../host/read.ts";
import type { Project } from "../../project/project.ts";
import { withTriggers } from "../../settings/triggers.ts";
import type { Skill } from "../../skills/skill.ts";
import { indexBy } from "../../text/group_by.ts";
import type { LintDiagnostic } from "../diagnostic.ts";
import { foldersOf, type Moves } from "./moves.ts";

export interface Linted {
  project: Project;
  skills: Skill[];
  diagnostics: LintDiagnostic[];
}

export interface Side extends Linted {
  top: string;
  /** The skills that git holds, by their folders. */
  held: Map<string, Skill>;
  /** The files of each of those. */
  files: Map<string, string[]>;
}

/** What lies between the base and the working tree. */
export interface Difference extends Moves {
  base: Side;
  now: Side;
  /** For the folder of each skill of the base that lives on, its folder now. */
  successors: Map<string, string>;
}

/** A path as git has it: from the top, and the same by whatever link it was found. */
export function placeIn(top: string, path: string): string {
  const real = peek(path)
    ? realPath(path)
    : child(followLinks(dirname(path)), basename(path));
  return relative(top, real);
}

export function sideOf(run: Linted, top: string, paths: string[]): Side {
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
