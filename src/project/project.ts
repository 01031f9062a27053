// Answers one question for every command and hook: which skills apply here, and
// with which options?
import { nameFilter } from "../catalogue/render.ts";
import {
  absolute,
  basename,
  dirname,
  isInside,
  upwardFrom,
} from "../host/paths.ts";
import { SettingsError, type SettingsFault } from "./settings/file.ts";
import {
  fileLayers,
  type Layer,
  merge,
  type Resolved,
  variableLayers,
} from "./settings/merge.ts";
import {
  checkOptions,
  type SettingName,
  settingOf,
  type Settings,
} from "./settings/options.ts";
import { withTriggers } from "./settings/triggers.ts";
import { diagnose, type Diagnostic } from "../skills/diagnostic.ts";
import type { Claim } from "../skills/precedence.ts";
import { scanDirectories, type SkillSet } from "../skills/scan.ts";
import type { Descriptions, Skill } from "../skills/skill.ts";
import { indexBy } from "../text/group_by.ts";
import { areCopies, areEqual, shareSource } from "./copies.ts";
import { directories, type SkillsDirectory } from "./directories.ts";
import { locate, type Place } from "./place.ts";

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

export interface Project extends Place, Resolved {
  dirs: SkillsDirectory[];
}

interface Context {
  /** The folder in which a harness was started. */
  start?: string;
  /** Settings that hold where nothing else gives them. */
  defaults?: Settings;
  /** The result must not depend on who runs it. */
  isShared?: boolean;
  /** Nor on the variables that name directories. */
  ignoresVariables?: boolean;
  /** Gets each fault of a settings file, whose other keys then count. Default: throw. */
  onBroken?(fault: SettingsFault): void;
}

/** Throws a `RangeError` for an option or a settings file that cannot work. */
export function openProject(
  given: string | string[] | undefined,
  options: ProjectOptions & Partial<Record<SettingName, unknown>>,
  context: Context = {},
): Project {
  checkOptions(options);
  const { start, isShared, onBroken = refuse } = context;
  const named = [given ?? []].flat();
  const cwd = absolute(".", options.cwd);
  const place = locate(cwd, start);
  const files = options.settings ?? named.length === 0
    ? fileLayers(place, onBroken)
    : [];
  const flags = {
    ...options,
    dirs: named.length > 0 ? named : undefined,
  } as Settings;
  const resolved = merge([
    [{ kind: "option", name: "", base: cwd }, flags],
    ...context.ignoresVariables ? [] : variableLayers(cwd),
    ...isShared ? files.map(keepUsersLintOnly) : files,
    [{ kind: "option", name: "", base: cwd }, context.defaults ?? {}],
  ]);
  const skipsPersonal = isShared && files.length > 0 && place.file;
  let dirs: SkillsDirectory[] | undefined;
  return {
    ...place,
    ...resolved,
    // Found on demand: a ticket command may need none.
    get dirs() {
      return dirs ??= directories(place, resolved).filter(({ origin }) =>
        !skipsPersonal || origin !== "personal"
      );
    },
  };
}

function refuse({ message }: SettingsFault): never {
  throw new SettingsError(message);
}

/** Keeps only the `lint` settings of the user's file. */
function keepUsersLintOnly([source, values]: Layer): Layer {
  const kept = Object.entries(values).filter(([name]) =>
    source.kind !== "user" ||
    settingOf(name as SettingName).key.startsWith("lint.")
  );
  return [source, Object.fromEntries(kept)];
}

/** The absolute path that a setting names. */
export function pathSetting(
  { settings, sources }: Project,
  name: "tickets" | "baseline",
): string | undefined {
  const path = settings[name];
  return path ? absolute(path, sources[name]!.base) : undefined;
}

/** The skills that apply in a project. */
export function findSkills(project: Project): SkillSet {
  return compareCopies(scanProject(project));
}

/** Like {@linkcode findSkills}, but it reads no copy whole, and reports none. */
export function scanProject(
  project: Project,
  descriptions?: Descriptions,
): SkillSet {
  const { dirs, settings } = project;
  const found = scanDirectories(dirs, {
    recursive: settings.recursive,
    claim: claimIn(project),
    descriptions,
  });
  const isWanted = nameFilter(settings);
  const skills = withTriggers(found.skills.filter(isWanted), settings);
  const copies = copiesAmong(found.shadowed, found.skills, project);
  const copyPaths = new Set(copies.map(({ path }) => path));
  // Plugins are installed apart, so each may have its own skill of a name.
  const isApart = ({ severity, path }: Diagnostic) =>
    severity !== "error" &&
    dirs.some((dir) =>
      dir.origin === "published" && dir.path === dirname(dirname(path))
    );
  return {
    ...found,
    diagnostics: found.diagnostics.filter((one) =>
      one.rule !== "duplicate-name" ||
      !(copyPaths.has(one.path) || isApart(one))
    ),
    skills,
    shadowed: found.shadowed.filter((skill) =>
      isWanted(skill) && !copyPaths.has(skill.path)
    ),
    copies: copies.filter(isWanted),
    excluded: found.skills.filter((skill) => !isWanted(skill)),
  };
}

/** Those of the `others` that are a copy of one of the skills. */
function copiesAmong(
  others: Skill[],
  skills: Skill[],
  project: Project,
): Skill[] {
  if (others.length === 0) return [];
  const byName = indexBy(skills, ({ name }) => name);
  const personal = personalDirectories(project);
  return others.filter((other) =>
    areCopies(other, byName.get(other.name)![0], personal)
  );
}

export function personalDirectories({ dirs }: Project): string[] {
  return dirs.filter(({ origin }) => origin === "personal")
    .map(({ path }) => path);
}

/** A copy that differs from the listed one is shadowed, and gets a warning. */
function compareCopies(found: SkillSet): SkillSet {
  const listed = ({ name }: Skill) =>
    found.skills.find((skill) => skill.name === name)!;
  const differing = found.copies.filter((copy) =>
    !areEqual(copy, listed(copy)) && !shareSource(copy.path, listed(copy).path)
  );
  const warnings = differing.map((copy) =>
    diagnose(copy.path, {
      rule: "copies-differ",
      message: `This copy differs from ${listed(copy).path}`,
      hint:
        `Each harness's hook lists its own. "skillcat lint" shows the first difference.`,
      related: listed(copy).path,
    })
  );
  return {
    ...found,
    diagnostics: [...found.diagnostics, ...warnings],
    shadowed: [...found.shadowed, ...differing],
    copies: found.copies.filter((copy) => !differing.includes(copy)),
  };
}

/** Of two project skills with one name, the working directory's package wins. */
function claimIn({ dirs, cwd }: Project): Claim {
  return (skill) => {
    const { origin } = dirs.find(({ path }) => path === skill.dir)!;
    const folder = packageOf(skill);
    return origin === "settings" && isInside(cwd, folder) ? folder.length : 0;
  };
}

/** The folder above a skill's `skills` or `.NAME/skills`, or above its directory. */
export function packageOf({ path }: Skill): string {
  const dir = dirname(dirname(path));
  const skills = upwardFrom(dir).slice(0, 3).find((folder) =>
    basename(folder) === "skills"
  );
  const parent = dirname(skills ?? dir);
  return basename(parent).startsWith(".") ? dirname(parent) : parent;
}

/** Whether the user named the directories, so that no others count. */
export function hasNamedDirs(project: Project): boolean {
  return namedPaths(project).length > 0;
}

export function namedPaths({ dirs }: Project): string[] {
  return dirs.filter(({ origin }) => origin === "named").map(({ path }) =>
    path
  );
}
