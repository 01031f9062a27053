// Answers one question for every command and hook: which skills apply here, and
// with which options?
import { nameFilter } from "../catalogue/render.ts";
import {
  absolute,
  basename,
  dirname,
  folderAndParents,
  isInside,
} from "../host/paths.ts";
import { diagnose, type Diagnostic } from "../skills/diagnostic.ts";
import { scanDirectories, type SkillSet } from "../skills/scan.ts";
import type { DescriptionCache, Skill } from "../skills/skill.ts";
import { indexBy } from "../text/group_by.ts";
import { areCopies, areCopiesEqual, shareSource } from "./copies.ts";
import { findDirectories, type SkillsDirectory } from "./directories.ts";
import { locateProject, type Place } from "./place.ts";
import type { SettingsFault } from "./settings/file.ts";
import {
  type MergedSettings,
  mergeLayers,
  readFileLayers,
  readVariableLayers,
  type SettingsLayer,
} from "./settings/merge.ts";
import {
  checkOptions,
  getSetting,
  type SettingName,
  type Settings,
} from "./settings/options.ts";
import { withTriggers } from "./settings/triggers.ts";

/** Where a project is, and whether its settings count. */
export interface ProjectOptions {
  /** Where relative and default directories start. Default: the process's. */
  cwd?: string;
  /** Whether to read `skillcat.json`. Default: only when no directory is given. */
  settings?: boolean;
}

/** Where to look for skills. */
export interface ScanOptions extends ProjectOptions {
  /** Also look deeper than the folders directly under each directory. */
  recursive?: boolean;
  /** Globs for the paths to leave out, from `cwd`. */
  ignore?: string[];
  /** Globs for the names of the only skills to take. */
  include?: string[];
  /** Globs for the names of skills to leave out. */
  exclude?: string[];
}

export interface Project extends Place, MergedSettings {
  dirs: SkillsDirectory[];
}

interface OpenOptions {
  /** The folder in which a harness was started. */
  start?: string;
  /** Settings that apply when no flag, variable or file gives them. */
  defaults?: Settings;
  /**
   * Makes the result the same for a whole team. Only `lint` is taken from the user's
   * settings, and a project with a settings file gets no personal directories.
   */
  isShared?: boolean;
  /** Ignores `SKILLS_DIR` and `TICKETS_DIR`. */
  ignoresVariables?: boolean;
  /** Called for each fault in a settings file, whose other keys then apply. Default: throw. */
  onBroken?(fault: SettingsFault): void;
}

/** Throws a `RangeError` for an invalid option or settings file. */
export function openProject(
  given: string | string[] | undefined,
  options: ProjectOptions & Partial<Record<SettingName, unknown>>,
  context: OpenOptions = {},
): Project {
  checkOptions(options);
  const { start, defaults = {}, isShared, onBroken } = context;
  const named = [given ?? []].flat();
  const cwd = absolute(".", options.cwd);
  const place = locateProject(cwd, start);
  const readsFiles = options.settings ?? named.length === 0;
  const files = readsFiles ? readFileLayers(place, onBroken) : [];
  const flags = { ...options, dirs: named.length > 0 ? named : undefined };
  const source = { kind: "option", name: "", base: cwd } as const;
  const layers: SettingsLayer[] = [{ source, values: flags as Settings }];
  if (!context.ignoresVariables) layers.push(...readVariableLayers(cwd));
  layers.push(...files.map((file) => isShared ? toSharedLayer(file) : file));
  const merged = mergeLayers([...layers, { source, values: defaults }]);

  const skipsPersonal = isShared && files.length > 0 && place.file;
  let dirs: SkillsDirectory[] | undefined;
  return {
    ...place,
    ...merged,
    // These are found on demand, because a ticket command may need none.
    get dirs() {
      return dirs ??= findDirectories(place, merged)
        .filter(({ origin }) => !skipsPersonal || origin !== "personal");
    },
  };
}

/** Keeps only the `lint` settings of the user's file, and all of the project's. */
function toSharedLayer({ source, values }: SettingsLayer): SettingsLayer {
  const kept = Object.entries(values).filter(([name]) =>
    source.kind !== "user" ||
    getSetting(name as SettingName).key.startsWith("lint.")
  );
  return { source, values: Object.fromEntries(kept) };
}

/** The absolute path that a setting names. */
export function resolvePathSetting(
  { settings, sources }: Project,
  name: "tickets" | "baseline",
): string | undefined {
  const path = settings[name];
  return path ? absolute(path, sources[name]!.base) : undefined;
}

/**
 * The skills that apply in a project. A copy that differs from the listed one
 * counts as shadowed, and gets a warning.
 */
export function findSkills(project: Project): SkillSet {
  const found = scanProject(project);
  const equalCopies = [];
  for (const copy of found.copies) {
    const listed = found.skills.find(({ name }) => name === copy.name)!;
    if (areCopiesEqual(copy, listed) || shareSource(copy.path, listed.path)) {
      equalCopies.push(copy);
      continue;
    }
    found.shadowed.push(copy);
    found.diagnostics.push(diagnose(copy.path, {
      rule: "copies-differ",
      message: `This copy differs from ${listed.path}`,
      hint:
        `Each harness's hook lists its own copy. "skillcat lint" shows the first difference.`,
      related: listed.path,
    }));
  }
  return { ...found, copies: equalCopies };
}

/** Like {@linkcode findSkills}, but faster, because it does not compare copies. */
export function scanProject(
  project: Project,
  descriptions?: DescriptionCache,
): SkillSet {
  const { dirs, settings } = project;
  const found = scanDirectories(dirs, {
    recursive: settings.recursive,
    claim: (skill) => rankByPackage(skill, project),
    descriptions,
  });
  const isWanted = nameFilter(settings);
  const copies = findShadowedCopies(found, project);
  const copyPaths = new Set(copies.map(({ path }) => path));
  function isHarmlessDuplicate({ rule, severity, path }: Diagnostic): boolean {
    if (rule !== "duplicate-name") return false;
    if (copyPaths.has(path)) return true;
    // Plugins are installed separately, so each may have its own skill of a name.
    return severity !== "error" &&
      pathsWithOrigin(project, "published").includes(dirname(dirname(path)));
  }
  return {
    ...found,
    diagnostics: found.diagnostics.filter((one) => !isHarmlessDuplicate(one)),
    skills: withTriggers(found.skills.filter(isWanted), settings),
    shadowed: found.shadowed
      .filter((skill) => isWanted(skill) && !copyPaths.has(skill.path)),
    copies: copies.filter(isWanted),
    excluded: found.skills.filter((skill) => !isWanted(skill)),
  };
}

/** The shadowed skills that are copies of the skill that is listed under their name. */
function findShadowedCopies({ skills, shadowed }: SkillSet, project: Project) {
  if (shadowed.length === 0) return [];
  const byName = indexBy(skills, ({ name }) => name);
  const personal = personalPaths(project);
  return shadowed.filter((other) =>
    areCopies(other, byName.get(other.name)![0], personal)
  );
}

/** Of two project skills with one name, that of the nearest package around `cwd` ranks higher. */
function rankByPackage(skill: Skill, { dirs, cwd }: Project): number {
  const { origin } = dirs.find(({ path }) => path === skill.dir)!;
  const folder = findPackageFolder(skill);
  return origin === "settings" && isInside(cwd, folder) ? folder.length : 0;
}

/** The folder above a skill's `skills` or `.NAME/skills`, or above its directory. */
export function findPackageFolder({ path }: Skill): string {
  const dir = dirname(dirname(path));
  const skills = folderAndParents(dir).slice(0, 3).find((folder) =>
    basename(folder) === "skills"
  );
  const parent = dirname(skills ?? dir);
  return basename(parent).startsWith(".") ? dirname(parent) : parent;
}

/** Whether the user named the directories, so that no others count. */
export function hasNamedDirs(project: Project): boolean {
  return namedPaths(project).length > 0;
}

export function namedPaths(project: Project): string[] {
  return pathsWithOrigin(project, "named");
}

export function personalPaths(project: Project): string[] {
  return pathsWithOrigin(project, "personal");
}

function pathsWithOrigin({ dirs }: Project, origin: SkillsDirectory["origin"]) {
  return dirs.filter((dir) => dir.origin === origin).map(({ path }) => path);
}
