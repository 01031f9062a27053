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
import { peek, peekFolder } from "../host/read.ts";
import type { Directory } from "../skills/walk.ts";
import { distinctBy } from "../text/group_by.ts";
import { expand, pathMatcher } from "./globs.ts";
import { SETTINGS } from "./options.ts";
import type { Place } from "./place.ts";
import type { Resolved } from "./resolve.ts";

export interface SkillsDirectory extends Directory {
  /**
   * `named` is an argument or `SKILLS_DIR`. `borrowed` is the main checkout's, or
   * that of the project around a submodule.
   */
  origin: "named" | "settings" | "default" | "borrowed" | "personal";
}

export const USUAL: readonly string[] = SETTINGS.dirs.default;

/** At the start of a path in a hook's arguments, it outlives a move of the project. */
export const ROOT_MARK = "{root}/";

export function directories(
  place: Place,
  { settings, sources }: Resolved,
): SkillsDirectory[] {
  const rooted = (path: string) => {
    if (!path.startsWith(ROOT_MARK)) return path;
    // The agent may be in a project inside the one that the hook was installed in.
    const places = [place.root, ...upwardFrom(place.start ?? place.cwd)].map((
      root,
    ) => resolve(root, path.slice(ROOT_MARK.length)));
    return places.find(peek) ?? places[0];
  };
  const ignores = settings.ignore?.length
    ? pathMatcher(settings.ignore.map(rooted), sources.ignore!.base)
    : undefined;
  const source = sources.dirs;
  const given = settings.dirs ?? [];

  if (source?.kind === "option" || source?.kind === "variable") {
    const paths = new Set(
      given.map((path) => absolute(rooted(path), source.base)),
    );
    // What is asked for by name is read, even in an ignored place.
    return [...paths].map((path) => ({
      path,
      origin: "named",
      isNamed: true,
      ignores: ignores?.(path) ? undefined : ignores,
    }));
  }
  // On Deno this names a missing --allow-env, which would hide the variable.
  env(SETTINGS.dirs.variable);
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
        entry(path, "settings", !USUAL.includes(glob))
      )
    )
    : usualIn(place.folders).map((path) => entry(path, "default"));
  const all = [
    ...own.map((dir) => inMainCheckout(dir, place)),
    ...source
      ? []
      : usualIn(place.outer).map((path) => entry(path, "borrowed")),
    ...personal().map((path) => entry(path, "personal")),
  ];
  return distinctBy(all, ({ path }) => path).map((dir) => ({ ...dir, ignores }))
    .filter(({ path }) => !ignores?.(path));
}

function entry(
  path: string,
  origin: SkillsDirectory["origin"],
  isNamed = false,
): SkillsDirectory {
  return { path, origin, isNamed };
}

function usualIn(folders: string[]): string[] {
  return folders.flatMap((folder) => USUAL.map((dir) => resolve(folder, dir)));
}

/** Skills that git ignores are absent from a linked worktree. */
function inMainCheckout(
  dir: SkillsDirectory,
  { worktree }: Place,
): SkillsDirectory {
  if (!worktree || !isInside(dir.path, worktree.top)) return dir;
  const hasOwn = peekFolder(dir.path).some(({ kind }) => kind !== "file");
  const path = resolve(worktree.main, relative(worktree.top, dir.path));
  return hasOwn || !peek(path) ? dir : entry(path, "borrowed");
}

function personal(): string[] {
  const home = env(HOME);
  return [
    ...home
      ? [
        absolute("~/.agents/skills"),
        resolve(configHome({ home: CLAUDE_HOME }), "skills"),
      ]
      : [],
    ...home || env("XDG_DATA_HOME")
      ? [resolve(dataHome(), "snens/skills")]
      : [],
  ];
}

export function dataHome(): string {
  return absolute(env("XDG_DATA_HOME") ?? "~/.local/share");
}

/** The user's configuration folder for a harness. */
export function configHome({ home }: Pick<Harness, "home">): string {
  const moved = home.variable && envIfAllowed(home.variable);
  return moved ? absolute(home.below ?? ".", moved) : absolute(home.path);
}
