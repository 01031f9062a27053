// Whose a skill is, which decides what it may cite and whether an edit lasts.
import { HARNESSES } from "../harnesses/all.ts";
import {
  absolute,
  basename,
  dirname,
  isInside,
  relative,
  resolve,
  upwardFrom,
} from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { peek, realPath } from "../host/read.ts";
import { type Diagnostic, unreadable } from "../skills/diagnostic.ts";
import { readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { readJsonc } from "../text/jsonc.ts";
import { listAt, textAt, valueAt } from "../text/mapping.ts";
import { configHome, personalIfAllowed } from "./directories.ts";
import { peekText } from "./ignored.ts";
import { locate, type Place } from "./place.ts";

/**
 * The `project`'s own skill may cite the project's files. A `published` one is
 * shipped from here, and must stand alone. An update overwrites an `installed` one.
 */
export type Owner = "project" | "published" | "installed" | "personal";

export const MANIFESTS = [
  ".claude-plugin/plugin.json",
  ".codex-plugin/plugin.json",
  ".cursor-plugin/plugin.json",
  ".github/plugin/plugin.json",
  "gemini-extension.json",
  "qwen-extension.json",
];

/** Where harnesses keep what they install, below their own folders. */
const CACHES = [
  "plugins/cache",
  "plugins/marketplaces",
  "installed-plugins",
  "extensions",
  "skills/.system",
];

const HARNESS_DIRS = [
  ...new Set(Object.values(HARNESSES).flatMap(({ native }) => native.project)),
];

/**
 * Links are followed, so a skill has one owner by whatever path it was found.
 * `onBrokenLock` hears of a lock that cannot be read and may list the skill.
 */
export function ownerFinder(
  place: Pick<Place, "top">,
  onBrokenLock?: (problem: Diagnostic) => void,
): (skill: Pick<Skill, "path">) => Owner {
  const top = realIfThere(place.top);
  const personal = personalIfAllowed();
  const hasHome = Boolean(envIfAllowed(HOME));
  const homes = hasHome ? Object.values(HARNESSES).map(configHome) : [];
  const caches = homes.flatMap((home) =>
    CACHES.map((cache) => realIfThere(resolve(home, cache)))
  );
  const state = envIfAllowed("XDG_STATE_HOME");
  const globalLock = state
    ? absolute("skills/.skill-lock.json", state)
    : hasHome && absolute("~/.agents/.skill-lock.json");
  const userDirs = [...personal, ...homes.map((at) => resolve(at, "skills"))];
  // Skills share the folders above them, so each is read once.
  const locks = cached(readLock);
  const real = cached(realIfThere);
  const lockIn = cached((root) => resolve(root, "skills-lock.json"));
  const plugins = cached(pluginsAt);
  const harnessDirs = cached(harnessDirsIn);
  const hidesLinks = cached(ignoresHarnessDir);

  function isShipped(folder: string, top: string): boolean {
    // A plugin's authors keep the skills for their own work in `.claude` and the like.
    const ships = (root: string) =>
      isInside(folder, root) && !relative(root, folder).startsWith(".");
    const above = upwardFrom(folder).filter((path) => isInside(path, top));
    if (above.flatMap(plugins).some(ships)) return true;
    const isCollection = /^(?:skills\/|[^/]*$)/.test(relative(top, folder));
    const dirs = harnessDirs(top);
    return isCollection && !isEntryOf(dirs, folder) &&
      !dirs.some((dir) => isInside(folder, real(dir))) && !hidesLinks(top);
  }

  return ({ path }) => {
    const folder = dirname(realIfThere(path));
    function isLocked(lock: string, dirs: () => string[]): boolean {
      const { skills, problem } = locks(lock);
      if (problem && isEntryOf(dirs(), folder)) onBrokenLock?.(problem);
      return valueAt(skills, basename(folder)) !== undefined &&
        isEntryOf(dirs(), folder);
    }
    if (
      /(?:^|\/)node_modules\//.test(relative(top, folder)) ||
      caches.some((cache) => isInside(folder, cache)) ||
      (globalLock && isLocked(globalLock, () => userDirs)) ||
      [top, ...upwardFrom(folder)].some((root) =>
        isLocked(lockIn(root), () => harnessDirs(root))
      )
    ) return "installed";

    const isHere = isInside(folder, top);
    const isPersonal = userDirs.some((dir) =>
      isInside(folder, real(dir)) || (!isHere && isInside(path, dir))
    );
    if (isPersonal) return "personal";
    const repository = isHere ? top : locate(folder).top;
    return isShipped(folder, repository) ? "published" : "project";
  };
}

function cached<T>(read: (path: string) => T): (path: string) => T {
  const known = new Map<string, T>();
  return (path) => {
    if (!known.has(path)) known.set(path, read(path));
    return known.get(path)!;
  };
}

function readLock(path: string): { skills?: unknown; problem?: Diagnostic } {
  if (!peek(path)) return {};
  const { text, problem } = readWhole(path);
  const broken = (cause: Diagnostic): Diagnostic => ({
    ...cause,
    severity: "warning",
    hint: "Mend it: without it, installed skills look like your own.",
  });
  if (problem) return { problem: broken(problem) };
  try {
    return { skills: valueAt(readJsonc(text), "skills") };
  } catch {
    return { problem: broken(unreadable(path, "it is not valid JSON")) };
  }
}

/** The folder itself if it is a plugin, and the plugins that it lists as a marketplace. */
function pluginsAt(root: string): string[] {
  const marketplace = resolve(root, ".claude-plugin/marketplace.json");
  return [
    ...MANIFESTS.some((name) => peek(resolve(root, name))) ? [root] : [],
    ...listAt(peekJson(marketplace), "plugins")
      .flatMap((plugin) => textAt(plugin, "source") ?? [])
      .map((source) => resolve(root, source)),
  ];
}

/** Where a script makes the links, a fresh clone shows them only in `.gitignore`. */
function ignoresHarnessDir(top: string): boolean {
  const ignored = peekText(resolve(top, ".gitignore")).split(/\s+/);
  return HARNESS_DIRS.some((dir) => ignored.includes(dir));
}

function harnessDirsIn(root: string): string[] {
  return HARNESS_DIRS.map((dir) => resolve(root, dir)).filter(peek);
}

/** Whether one of the directories has the folder, or a link to it, under its name. */
function isEntryOf(dirs: string[], folder: string): boolean {
  return dirs.some((dir) =>
    realIfThere(resolve(dir, basename(folder))) === folder
  );
}

function realIfThere(path: string): string {
  return peek(path) ? realPath(path) : path;
}

/** A manifest that its own tool cannot read ships nothing. */
export function peekJson(path: string): unknown {
  try {
    return readJsonc(peekText(path));
  } catch {
    return undefined;
  }
}
