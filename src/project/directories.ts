// Finds the skills directories of a project, and the user's own folders.
import { CLAUDE_HOME, type Harness } from "../harnesses/harness.ts";
import {
  absolute,
  folderAndParents,
  isInside,
  relative,
  resolve,
} from "../host/paths.ts";
import { env, envIfAllowed, HOME } from "../host/process.ts";
import { tryListFolder, tryStat } from "../host/read.ts";
import { isAllowed, isWindows } from "../host/runtime.ts";
import {
  createPathMatcher,
  expandDirectoryGlob,
} from "../skills/path_globs.ts";
import type { Directory } from "../skills/walk.ts";
import { distinctBy } from "../text/group_by.ts";
import { inMainCheckout, type Place } from "./place.ts";
import type { MergedSettings } from "./settings/merge.ts";
import { SETTINGS } from "./settings/options.ts";

export interface SkillsDirectory extends Directory {
  origin:
    | "named" // An argument, or `SKILLS_DIR`
    | "settings"
    | "default"
    | "borrowed" // From the main checkout, or the project around a submodule
    | "published" // Found by searching the repository
    | "personal";
}

export const DEFAULT_DIRS: readonly string[] = SETTINGS.dirs.default;

/** Stands for the root in a hook's arguments, so that they survive a move of the project. */
export const ROOT_MARK = "{root}/";

/** The project's skills directories, in order of precedence. */
export function findDirectories(
  place: Place,
  { settings, sources }: MergedSettings,
): SkillsDirectory[] {
  const source = sources.dirs;
  let ignores: Directory["ignores"];
  if (settings.ignore?.length) {
    const globs = settings.ignore.map((glob) => expandRootMark(glob, place));
    ignores = createPathMatcher(globs, sources.ignore!.base);
  }

  if (source?.kind === "option" || source?.kind === "variable") {
    const paths = settings.dirs!
      .map((path) => absolute(expandRootMark(path, place), source.base));
    // A named directory is read even when it is in an ignored place.
    return [...new Set(paths)].map((path) => ({
      ...toDirectory(path, "named", true),
      ignores: ignores?.(path) ? undefined : ignores,
    }));
  }

  const own = source
    ? settings.dirs!.flatMap((glob) =>
      expandDirsGlob(glob, source.base, place, ignores)
    )
    : defaultDirectories(place.folders, "default");
  const outer = source ? [] : defaultDirectories(place.outer, "borrowed");
  const inProject = [...own.map((dir) => borrowIfEmpty(dir, place)), ...outer];
  const all = [
    ...inProject.map((dir) => ({ ...dir, project: place.top })),
    ...findPersonalDirs().map((path) => toDirectory(path, "personal")),
  ];
  return distinctBy(all, ({ path }) => path)
    .filter(({ path }) => !ignores?.(path))
    .map((dir) => ({ ...dir, ignores }));
}

function toDirectory(
  path: string,
  origin: SkillsDirectory["origin"],
  isNamed = false,
): SkillsDirectory {
  return { path, origin, isNamed };
}

function defaultDirectories(folders: string[], origin: "default" | "borrowed") {
  return folders.flatMap((folder) =>
    DEFAULT_DIRS.map((dir) => toDirectory(resolve(folder, dir), origin))
  );
}

function expandRootMark(path: string, { root, start, cwd }: Place): string {
  if (!path.startsWith(ROOT_MARK)) return path;
  // The agent may be in a project inside the one that the hook was installed in.
  const candidates = [root, ...folderAndParents(start ?? cwd)]
    .map((folder) => resolve(folder, path.slice(ROOT_MARK.length)));
  return candidates.find(tryStat) ?? candidates[0];
}

function expandDirsGlob(
  glob: string,
  base: string,
  place: Place,
  ignores: Directory["ignores"],
): SkillsDirectory[] {
  const paths = expandDirectoryGlob(glob, base, ignores);
  // What the glob matches only in the main checkout is added too, to be borrowed later.
  const mainBase = inMainCheckout(base, place);
  for (const path of mainBase ? expandDirectoryGlob(glob, mainBase) : []) {
    const { top, main } = place.worktree!;
    if (isInside(path, main) && !isInside(path, top)) {
      paths.push(resolve(top, relative(main, path)));
    }
  }
  const mustExist = !DEFAULT_DIRS.includes(glob);
  return paths.map((path) => toDirectory(path, "settings", mustExist));
}

/** A linked worktree lacks the skills that git ignores, so it uses the main checkout's. */
function borrowIfEmpty(dir: SkillsDirectory, place: Place): SkillsDirectory {
  const path = inMainCheckout(dir.path, place);
  if (!path) return dir;
  const hasOwn = tryListFolder(dir.path).some(({ kind }) => kind !== "file");
  return hasOwn || !tryStat(path) ? dir : toDirectory(path, "borrowed");
}

/** False when Deno may not read the variables that locate the personal directories. */
export function canFindPersonalDirs(): boolean {
  return [HOME, "XDG_DATA_HOME"].every((variable) =>
    isAllowed({ name: "env", variable })
  );
}

export const NO_ENV_PERMISSION_NOTE =
  "Without --allow-env, personal directories, SKILLS_DIR and TICKETS_DIR are left out.";

/** The user's own skills directories, whether they exist or not. */
export function findPersonalDirs(): string[] {
  if (!canFindPersonalDirs()) return [];
  const dirs = [];
  if (env(HOME)) {
    const claudeHome = configHome({ home: CLAUDE_HOME });
    dirs.push(absolute("~/.agents/skills"), resolve(claudeHome, "skills"));
  }
  if (env(HOME) || env("XDG_DATA_HOME")) {
    dirs.push(resolve(dataHome(), "snens/skills"));
  }
  return dirs;
}

export function dataHome(): string {
  return absolute(env("XDG_DATA_HOME") ?? "~/.local/share");
}

/** The user's configuration folder for a harness. */
export function configHome({ home }: Pick<Harness, "home">): string {
  const moved = home.variable && envIfAllowed(home.variable);
  if (moved) return absolute(home.below ?? ".", moved);
  const local = isWindows && home.localAppData && envIfAllowed("LOCALAPPDATA");
  return local ? absolute(home.localAppData!, local) : absolute(home.path);
}
