// The skills directories of a project, in order of precedence.
import { CLAUDE_HOME, type Harness } from "../harnesses/harness.ts";
import {
  absolute,
  isInside,
  relative,
  resolve,
  upwardFrom,
} from "../host/paths.ts";
import { env, envIfAllowed, HOME } from "../host/process.ts";
import { tryListFolder, tryStat } from "../host/read.ts";
import { isAllowed, isWindows } from "../host/runtime.ts";
import type { Resolved } from "./settings/merge.ts";
import { SETTINGS } from "./settings/options.ts";
import { expand, pathMatcher } from "../skills/path_globs.ts";
import type { Directory } from "../skills/walk.ts";
import { distinctBy } from "../text/group_by.ts";
import { inMainCheckout, type Place } from "./place.ts";

export interface SkillsDirectory extends Directory {
  /**
   * `named` is an argument or `SKILLS_DIR`. `borrowed` is the main checkout's, or
   * that of the project around a submodule. `published` was found by a search.
   */
  origin:
    | "named"
    | "settings"
    | "default"
    | "borrowed"
    | "published"
    | "personal";
}

export const USUAL: readonly string[] = SETTINGS.dirs.default;

/**
 * Stands for the root in a hook's arguments, so that they still work after the
 * project is moved.
 */
export const ROOT_MARK = "{root}/";

export function directories(
  place: Place,
  { settings, sources }: Resolved,
): SkillsDirectory[] {
  const expandRootMark = (path: string) => {
    if (!path.startsWith(ROOT_MARK)) return path;
    // The agent may be in a project inside the one that the hook was installed in.
    const places = [place.root, ...upwardFrom(place.start ?? place.cwd)].map((
      root,
    ) => resolve(root, path.slice(ROOT_MARK.length)));
    return places.find(tryStat) ?? places[0];
  };
  const ignores = settings.ignore?.length
    ? pathMatcher(settings.ignore.map(expandRootMark), sources.ignore!.base)
    : undefined;
  const source = sources.dirs;
  const given = settings.dirs ?? [];

  if (source?.kind === "option" || source?.kind === "variable") {
    const paths = new Set(
      given.map((path) => absolute(expandRootMark(path), source.base)),
    );
    // What is asked for by name is read, even in an ignored place.
    return [...paths].map((path) => ({
      path,
      origin: "named",
      isNamed: true,
      ignores: ignores?.(path) ? undefined : ignores,
    }));
  }
  // What a glob matches only in the main checkout is then borrowed from there.
  const expandIn = (glob: string, base: string) => {
    const { top = base, main } = place.worktree ?? {};
    const there = main && isInside(base, top)
      ? expand(glob, resolve(main, relative(top, base)))
      : [];
    const mirrored = there.filter((path) =>
      isInside(path, main!) && !isInside(path, top)
    ).map((path) => resolve(top, relative(main!, path)));
    return [...expand(glob, base, ignores), ...mirrored];
  };
  const own = source
    ? given.flatMap((glob) =>
      expandIn(glob, source.base).map((path) =>
        skillsDirectory(path, "settings", !USUAL.includes(glob))
      )
    )
    : defaultDirsIn(place.folders).map((path) =>
      skillsDirectory(path, "default")
    );
  const all = [
    ...own.map((dir) => borrowIfEmpty(dir, place)),
    ...source
      ? []
      : defaultDirsIn(place.outer).map((path) =>
        skillsDirectory(path, "borrowed")
      ),
    ...personalDirs().map((path) => skillsDirectory(path, "personal")),
  ];
  return distinctBy(all, ({ path }) => path).map((dir) => ({ ...dir, ignores }))
    .filter(({ path }) => !ignores?.(path));
}

function skillsDirectory(
  path: string,
  origin: SkillsDirectory["origin"],
  isNamed = false,
): SkillsDirectory {
  return { path, origin, isNamed };
}

function defaultDirsIn(folders: string[]): string[] {
  return folders.flatMap((folder) => USUAL.map((dir) => resolve(folder, dir)));
}

/** A linked worktree lacks the skills that git ignores, so it uses the main checkout's. */
function borrowIfEmpty(
  dir: SkillsDirectory,
  place: Place,
): SkillsDirectory {
  const path = inMainCheckout(dir.path, place);
  if (!path) return dir;
  const hasOwn = tryListFolder(dir.path).some(({ kind }) => kind !== "file");
  return hasOwn || !tryStat(path) ? dir : skillsDirectory(path, "borrowed");
}

/** False where Deno may not read the variables that locate the personal directories. */
export function canFindPersonalDirs(): boolean {
  return [HOME, "XDG_DATA_HOME"].every((variable) =>
    isAllowed({ name: "env", variable })
  );
}

export const PERSONAL_LEFT_OUT =
  "Without --allow-env, personal skills directories and SKILLS_DIR are left out.";

export function personalDirs(): string[] {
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
