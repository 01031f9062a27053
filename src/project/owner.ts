// Whose a skill is, which decides what it may cite and whether an edit lasts.
import { HARNESSES, NATIVE_DIRS } from "../harnesses/all.ts";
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
import { realPath, tryReadHead, tryStat } from "../host/read.ts";
import { type Diagnostic, unreadable } from "../skills/diagnostic.ts";
import {
  FRONT_MATTER_LIMIT,
  parseFrontMatter,
} from "../skills/front_matter/entries.ts";
import { readField } from "../skills/front_matter/fields.ts";
import { readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { readJsonc } from "../text/jsonc.ts";
import { valueAt } from "../text/mapping.ts";
import { oncePerText } from "../text/once_each.ts";
import { configHome, personalDirs } from "./directories.ts";
import { tryReadText } from "./ignored.ts";
import { locate, type Place } from "./place.ts";
import { hasManifest, marketplaceAt } from "./plugins.ts";

/**
 * The `project`'s own skill may cite the project's files. A `published` one is
 * shipped from here, and must stand alone. An update overwrites an `installed` one.
 */
export type Owner = "project" | "published" | "installed" | "personal";

/** Where harnesses keep what they install, below their own folders. */
const CACHES = [
  "plugins/cache",
  "plugins/marketplaces",
  "installed-plugins",
  "extensions",
  "skills/.system",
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
  const personal = personalDirs();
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
  const locks = oncePerText(readLock);
  const real = oncePerText(realIfThere);
  const lockIn = oncePerText((root) => resolve(root, "skills-lock.json"));
  const plugins = oncePerText(pluginsAt);
  const harnessDirs = oncePerText(harnessDirsIn);
  const hidesLinks = oncePerText(ignoresHarnessDir);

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
    const file = realIfThere(path);
    const folder = dirname(file);
    const name = folderFor(basename(folder));
    function isLocked(lock: string, dirs: () => string[]): boolean {
      const { folders = [], problem } = locks(lock);
      if (problem && isEntryOf(dirs(), folder)) onBrokenLock?.(problem);
      return folders.includes(name) && isEntryOf(dirs(), folder);
    }
    if (
      /(?:^|\/)node_modules\//.test(relative(top, folder)) ||
      caches.some((cache) => isInside(folder, cache)) ||
      (globalLock && isLocked(globalLock, () => userDirs)) ||
      [top, ...upwardFrom(folder)].some((root) =>
        isLocked(lockIn(root), () => harnessDirs(root))
      ) || namesItsSource(file)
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

function readLock(path: string): { folders?: string[]; problem?: Diagnostic } {
  if (!tryStat(path)) return {};
  const { text, problem } = readWhole(path);
  const broken = (cause: Diagnostic): Diagnostic => ({
    ...cause,
    severity: "warning",
    hint: "Mend it: without it, installed skills look like your own.",
  });
  if (problem) return { problem: broken(problem) };
  try {
    const skills = valueAt(readJsonc(text), "skills") ?? {};
    return { folders: Object.keys(skills).map(folderFor) };
  } catch {
    return { problem: broken(unreadable(path, "it is not valid JSON")) };
  }
}

/** The `skills` tool keeps `react:components` in the folder `react-components`. */
function folderFor(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}._]+/gu, "-")
    .replace(/^[.-]+|[.-]+$/g, "");
}

const head = new Uint8Array(FRONT_MATTER_LIMIT);

/** `gh skill install` keeps no lock, and notes the source in the skill itself. */
function namesItsSource(path: string): boolean {
  const bytes = tryReadHead(path, head);
  const front = bytes && parseFrontMatter(bytes);
  return Boolean(
    front?.block.includes("github-repo") &&
      valueAt(readField(front, "metadata")?.value, "github-repo"),
  );
}

/** The folder itself if it is a plugin, and the plugins that it lists as a marketplace. */
function pluginsAt(root: string): string[] {
  const listed = marketplaceAt(root).map(({ folder }) => folder);
  return hasManifest(root) ? [root, ...listed] : listed;
}

/** Where a script makes the links, a fresh clone shows them only in `.gitignore`. */
function ignoresHarnessDir(top: string): boolean {
  const ignored = tryReadText(resolve(top, ".gitignore")).split(/\s+/);
  return NATIVE_DIRS.some((dir) => ignored.includes(dir));
}

function harnessDirsIn(root: string): string[] {
  return NATIVE_DIRS.map((dir) => resolve(root, dir)).filter(tryStat);
}

/** Whether one of the directories has the folder, or a link to it, under its name. */
function isEntryOf(dirs: string[], folder: string): boolean {
  return dirs.some((dir) =>
    realIfThere(resolve(dir, basename(folder))) === folder
  );
}

function realIfThere(path: string): string {
  return tryStat(path) ? realPath(path) : path;
}
