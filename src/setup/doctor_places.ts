// What doctor says of the directories that are read, and of those that are not.
import { isInside, relative, shortPath } from "../host/paths.ts";
import { followLinks, realPath, tryListFolder, tryStat } from "../host/read.ts";
import { USUAL } from "../project/directories.ts";
import { submodulesOf } from "../project/ignored.ts";
import type { Project } from "../project/project.ts";
import { asGlobs, findStrays } from "../project/strays.ts";
import { judgeStrays } from "../project/unread.ts";
import { SETTINGS_FILE } from "../project/settings/file.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { nearMisses } from "../skills/near_misses.ts";
import { expand } from "../skills/path_globs.ts";
import type { Skill } from "../skills/skill.ts";
import { type Directory, type Folder, SKILL_FILE } from "../skills/walk.ts";
import { isGlob } from "../text/glob.ts";
import { groupBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import { shellWord } from "../text/shell.ts";
import { bad, type Check, fromDiagnostic, listUnder, note } from "./check.ts";

/** What the commands and all the hooks of a project read. */
export interface Reading {
  project: Project;
  dirs: Directory[];
  /** The folders in them that hold a skill, and those that do not. */
  folders: Folder[];
  others: Folder[];
  skills: Skill[];
  /** The skills that are read, or left out on purpose. */
  known: Skill[];
  diagnostics: Diagnostic[];
  verbose: boolean;
}

/** Unless it is verbose, a glob of the settings has one line. */
export function describeDirectories(reading: Reading): Check[] {
  const { project: { settings, sources }, dirs, folders, verbose } = reading;
  const globs = (verbose ? [] : settings.dirs ?? []).filter(isGlob)
    .map((glob) => ({ glob, paths: expand(glob, sources.dirs!.base) }));
  const nameOf = (path: string) =>
    globs.find(({ paths }) => paths.includes(path))?.glob ?? path;
  const paths = dirs.map(({ path }) => path);
  const present = paths.filter(tryStat);
  const absent = paths.filter((path) => !present.includes(path)).map(shortPath);
  // Of several paths to one folder only the first is read.
  const homes = folders.map(({ dir }) => realPath(dir));
  const checks = groupBy(present, nameOf).map((same): Check => {
    const real = same.map((path) => realPath(path));
    const { length } = homes.filter((home) => real.includes(home));
    const count = plural(length, "skill");
    const link = real[0] === same[0] ? "" : `a link to ${shortPath(real[0])}, `;
    const text = same.length > 1
      ? `${nameOf(same[0])}: ${count} in ${same.length} directories`
      : `${shortPath(same[0])}: ${link}${count}`;
    return { mark: length > 0 ? "good" : "note", text };
  });
  if (absent.length > 0) checks.push(note(`Not there: ${absent.join(", ")}`));
  return checks;
}

/** The empty submodules in which skills were looked for, as real paths. */
export function findUnfetched(
  { project, dirs, others, diagnostics }: Reading,
): string[] {
  const sought = [...dirs, ...others, ...diagnostics];
  return submodulesOf(realPath(project.top)).filter((folder) =>
    tryListFolder(folder).length === 0 &&
    sought.some(({ path }) => leadsInto(path, [folder]))
  );
}

export function leadsInto(path: string, folders: string[]): boolean {
  try {
    return folders.some((folder) => isInside(followLinks(path), folder));
  } catch {
    // The walk has told of a loop of links.
    return false;
  }
}

/** The folders in a skills directory that hold no skill. */
export function checkHollowFolders(
  { dirs, folders, others, diagnostics, verbose }: Reading,
  unfetched: string[],
): Check[] {
  const explained = [...dirs, ...folders, ...diagnostics];
  const hollow = others.filter(({ path, name, depth }) =>
    depth === 1 && !name.startsWith(".") && !leadsInto(path, unfetched) &&
    !explained.some((other) => isInside(other.path, path))
  );
  const submodules = unfetched.map((folder) => relative(realPath("."), folder));
  return [
    ...submodules.map((path) =>
      bad(
        `${path} is a submodule that was never initialised, so its skills are missing`,
        `Run: git submodule update --init -- ${shellWord(path)}`,
      )
    ),
    ...listUnder(
      `Folders with no ${SKILL_FILE}, which are not skills`,
      hollow.map(({ path }) => ({ name: shortPath(path) })),
      verbose,
    ).map((text) => note(text)),
  ];
}

const EXCUSES = {
  native: "they are one harness's own",
  ignored: "git ignores them",
  specimen: "they look like examples or fixtures",
  copy: "they look like copies or translations",
};

/** What looks like a skill anywhere in the project, and has not been told of. */
export function checkStrays(reading: Reading): Check[] {
  const { project, known, diagnostics, verbose } = reading;
  const { root, dirs, sources } = project;
  const search = findStrays(project, known);
  const isNews = ({ path }: { path: string }) =>
    !diagnostics.some((diagnostic) => isInside(diagnostic.path, path));
  const all = judgeStrays(root, search).filter(({ skills }) =>
    skills.some(isNews)
  );
  const checks = groupBy(all, ({ excuse = "" }) => excuse).map((same) => {
    const [{ excuse }] = same;
    const skills = same.flatMap(({ skills }) => skills);
    const count = plural(skills.length, "skill");
    const globs = asGlobs(same.map(({ dir }) => dir), root);
    if (excuse) {
      return note(
        `Not read, as ${EXCUSES[excuse]}: ${count} in ${quoted(globs)}`,
        'Name them under "dirs" to list them, or under "ignore" to drop this note.',
      );
    }
    const where = globs.length > 3
      ? `${same.length} directories`
      : quoted(globs);
    // A new `dirs` replaces the default, so it has to repeat that.
    const whole = quoted([...USUAL, ...globs]);
    return bad(
      `No hook reads ${count} in ${where}`,
      ...listUnder("Not read", skills, verbose),
      sources.dirs?.kind === "project"
        ? `Add ${quoted(globs)} to "dirs" in ${SETTINGS_FILE}.`
        : `Put this in ${SETTINGS_FILE}, as a first "skillcat init" does: "dirs": [${whole}]`,
      'Those that are not for use go under "ignore" instead.',
    );
  });
  const top = { path: root, isNamed: false, ignores: dirs[0]?.ignores };
  const misses = nearMisses([top], search.found, true).filter(isNews);
  return [...checks, ...misses.map(fromDiagnostic)];
}

function quoted(globs: string[]): string {
  return globs.map((glob) => JSON.stringify(glob)).join(", ");
}
