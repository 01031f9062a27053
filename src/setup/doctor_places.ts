// What doctor says of the directories that are read, and of those that are not.
import { NATIVE_DIRS } from "../harnesses/all.ts";
import { child, isInside, relative, shortPath } from "../host/paths.ts";
import {
  followLinks,
  linkTarget,
  peek,
  peekFolder,
  realPath,
} from "../host/read.ts";
import { USUAL } from "../project/directories.ts";
import { ignoredByGit, submodulesOf } from "../project/ignored.ts";
import type { Project } from "../project/project.ts";
import {
  asGlobs,
  findStrays,
  isSpecimen,
  type Stray,
} from "../project/strays.ts";
import { SETTINGS_FILE } from "../settings/file.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { nearMisses } from "../skills/near_misses.ts";
import { expand } from "../skills/path_globs.ts";
import type { Skill } from "../skills/skill.ts";
import { type Directory, SKILL_FILE, type Walk } from "../skills/walk.ts";
import { isGlob } from "../text/glob.ts";
import { groupBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import { shellWord } from "../text/shell.ts";
import { type Check, fromDiagnostic, listUnder } from "./check.ts";

/** What the commands and all the hooks of a project read. */
export interface Reading {
  project: Project;
  dirs: Directory[];
  walked: Pick<Walk, "skills" | "others">;
  /** The skills that are read, or left out on purpose. */
  known: Skill[];
  diagnostics: Diagnostic[];
  verbose: boolean;
}

/** Unless it is verbose, a glob of the settings has one line, and so have the absent directories. */
export function describeDirectories(reading: Reading): Check[] {
  const { project: { settings, sources }, dirs, known, verbose } = reading;
  const globs = (verbose ? [] : settings.dirs ?? []).filter(isGlob).map((
    glob,
  ) => ({
    glob,
    paths: expand(glob, sources.dirs!.base),
  }));
  const nameOf = (path: string) =>
    globs.find(({ paths }) => paths.includes(path))?.glob ?? path;
  const paths = dirs.map(({ path }) => path);
  const present = paths.filter(peek);
  const absent = paths.filter((path) => !present.includes(path)).map(shortPath);
  return [
    ...groupBy(present, nameOf).map((same): Check => {
      if (same.length === 1) {
        return describeDirectory(same[0], present, reading);
      }
      const { length } = known.filter(({ dir }) => same.includes(dir));
      return {
        mark: length > 0 ? "good" : "note",
        text: `${nameOf(same[0])}: ${
          plural(length, "skill")
        } in ${same.length} directories`,
      };
    }),
    ...(verbose || absent.length === 0 ? absent : [absent.join(", ")]).map((
      names,
    ): Check => ({
      mark: "note",
      text: `Not there: ${names}`,
    })),
  ];
}

function describeDirectory(
  path: string,
  all: string[],
  { known, walked }: Reading,
): Check {
  const real = realPath(path);
  const twins = all.filter((other) => realPath(other) === real);
  // Of several paths to one folder only the first is read, and that may be the link.
  const original = twins.find((other) => other === real) ??
    twins.find((other) => !linkTarget(other)) ?? twins[0];
  if (path !== original) {
    const isDirect = !linkTarget(original);
    return {
      mark: "good",
      text: `${shortPath(path)}: ${
        isDirect ? "a link to" : "the same folder as"
      } ${shortPath(original)}`,
    };
  }
  const own = known.filter(({ dir }) => twins.includes(dir));
  const elsewhere = new Set(
    known.filter((skill) => !own.includes(skill)).map(({ path }) =>
      realPath(path)
    ),
  );
  const linked = walked.skills.filter((folder) =>
    twins.includes(folder.dir) &&
    elsewhere.has(realPath(child(folder.path, SKILL_FILE)))
  ).length;
  const count = own.length + linked;
  const parts = [
    plural(count, "skill"),
    ...linked > 0
      ? [`${linked} of them shared by a link with another directory`]
      : [],
    ...linkTarget(path) ? [`by a link to ${shortPath(real)}`] : [],
  ];
  return {
    mark: count > 0 ? "good" : "note",
    text: `${shortPath(path)}: ${parts.join(", ")}`,
  };
}

/** The empty submodules in which skills were looked for, as real paths. */
export function findUnfetched(
  { project, dirs, walked, diagnostics }: Reading,
): string[] {
  const sought = [...dirs, ...walked.others, ...diagnostics];
  return submodulesOf(realPath(project.top)).filter((folder) =>
    peekFolder(folder).length === 0 &&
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
  { dirs, walked, diagnostics, verbose }: Reading,
  unfetched: string[],
): Check[] {
  const explained = [...dirs, ...walked.skills, ...diagnostics];
  const hollow = walked.others.filter(({ path, name, depth }) =>
    depth === 1 && !name.startsWith(".") && !leadsInto(path, unfetched) &&
    !explained.some((other) => isInside(other.path, path))
  );
  return [
    ...unfetched.map((folder): Check => {
      const path = relative(realPath("."), folder);
      return {
        mark: "bad",
        text:
          `${path} is a submodule that was never initialised, so its skills are missing`,
        details: [`Run: git submodule update --init -- ${shellWord(path)}`],
      };
    }),
    ...listUnder(
      `Folders with no ${SKILL_FILE}, which are not skills`,
      hollow.map(({ path }) => ({ name: shortPath(path) })),
      verbose,
    ).map((text): Check => ({ mark: "note", text })),
  ];
}

/** What looks like a skill anywhere in the project, and has not been told of. */
export function checkStrays(reading: Reading): Check[] {
  const { project, known, diagnostics, verbose } = reading;
  const { root, dirs: [{ ignores } = { ignores: undefined }] } = project;
  const { strays, copies, found } = findStrays(project, known);
  const isNews = ({ path }: { path: string }) =>
    !diagnostics.some((diagnostic) => isInside(diagnostic.path, path));
  const all = [...strays, ...copies].filter(({ skills }) =>
    skills.some(isNews)
  );
  const ignored = ignoredByGit(root, all.map(({ dir }) => dir));
  const excuseFor = (stray: Stray) => {
    const { dir } = stray;
    if (NATIVE_DIRS.includes(dir) && !USUAL.includes(dir)) {
      return "they are one harness's own";
    }
    if (ignored.includes(dir)) return "git ignores them";
    if (isSpecimen(dir)) return "they look like examples or fixtures";
    return copies.includes(stray)
      ? "they look like copies or translations"
      : "";
  };
  const describe = (same: Stray[]): Check => {
    const count = plural(same.flatMap(({ skills }) => skills).length, "skill");
    const globs = asGlobs(same.map(({ dir }) => dir), root);
    const excuse = excuseFor(same[0]);
    if (excuse) {
      return {
        mark: "note",
        text: `Not read, as ${excuse}: ${count} in ${quoted(globs)}`,
        details: [
          'Name them under "dirs" to list them, or under "ignore" to drop this note.',
        ],
      };
    }
    return {
      mark: "bad",
      text: `No hook reads ${count} in ${
        globs.length > 3 ? `${same.length} directories` : quoted(globs)
      }`,
      details: [
        ...listUnder("Not read", same.flatMap(({ skills }) => skills), verbose),
        ...adviseOnDirs(globs, project),
      ],
    };
  };
  return [
    ...groupBy(all, excuseFor).map(describe),
    ...nearMisses([{ path: root, isNamed: false, ignores }], found, true)
      .filter(isNews).map(fromDiagnostic),
  ];
}

/** A new `dirs` replaces the default, so it has to repeat that. */
function adviseOnDirs(globs: string[], { sources }: Project): string[] {
  return [
    sources.dirs?.kind === "project"
      ? `Add ${quoted(globs)} to "dirs" in ${SETTINGS_FILE}.`
      : `Put this in ${SETTINGS_FILE}, as a first "skillcat init" does: "dirs": [${
        quoted([...USUAL, ...globs])
      }]`,
    'Those that are not for use go under "ignore" instead.',
  ];
}

function quoted(globs: string[]): string {
  return globs.map((glob) => JSON.stringify(glob)).join(", ");
}
