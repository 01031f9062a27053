// Finds who owns a skill, which decides what it may cite and whether an edit lasts.
import { HARNESSES, NATIVE_DIRS } from "../harnesses/all.ts";
import {
  absolute,
  basename,
  child,
  dirname,
  folderAndParents,
  isInside,
  relative,
  resolve,
} from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { realPath, tryReadHead, tryStat } from "../host/read.ts";
import { diagnoseUnreadable, type Diagnostic } from "../skills/diagnostic.ts";
import {
  decodeFrontMatter,
  FRONT_MATTER_LIMIT,
} from "../skills/front_matter/entries.ts";
import { readField } from "../skills/front_matter/fields.ts";
import { tryReadText, tryReadTextFile } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { getValue, tryJsonc } from "../text/data.ts";
import { memoiseByText } from "../text/memoise.ts";
import { configHome, findPersonalDirs } from "./directories.ts";
import { locateProject, type Place } from "./place.ts";
import { readDeclaredPlugins } from "./plugins.ts";

/**
 * The `project`'s own skill may cite the project's files. A `published` one is
 * shipped from here, and must stand alone. An update overwrites an `installed` one.
 */
export type Owner = "project" | "published" | "installed" | "personal";

/** Where harnesses keep what they install, below their configuration folders. */
const INSTALL_FOLDERS = [
  "plugins/cache",
  "plugins/marketplaces",
  "installed-plugins",
  "extensions",
  "skills/.system",
];

/**
 * Returns a function that gives a skill's owner. It follows links, so the owner is
 * the same by whichever path the skill was found. `onBrokenLock` is called for a
 * lock file that cannot be read and might list the skill.
 */
export function ownerFinder(
  place: Pick<Place, "top">,
  onBrokenLock?: (problem: Diagnostic) => void,
): (skill: Pick<Skill, "path">) => Owner {
  const top = realPathIfExists(place.top);
  const homes = envIfAllowed(HOME)
    ? Object.values(HARNESSES).map(configHome)
    : [];
  const installFolders = homes.flatMap((home) =>
    INSTALL_FOLDERS.map((name) => realPathIfExists(resolve(home, name)))
  );
  const userLock = userLockPath();
  const userDirs = findPersonalDirs()
    .concat(homes.map((home) => resolve(home, "skills")));
  // Skills share the folders above them, so each of those is read once.
  const getLock = memoiseByText(readSkillsLock);
  const getRealPath = memoiseByText(realPathIfExists);
  const getPlugins = memoiseByText(readDeclaredPlugins);
  const getHarnessDirs = memoiseByText(findHarnessDirs);
  const gitIgnoresHarnessDir = memoiseByText(hasHarnessDirInGitignore);

  /** `getDirs` gives the directories into which the lock file's tool installs. */
  function isLocked(folder: string, path: string, getDirs: () => string[]) {
    const lock = getLock(path);
    if (!lock) return false;
    const { folders = [], problem } = lock;
    if (problem && hasEntry(getDirs(), folder)) onBrokenLock?.(problem);
    return folders.includes(toFolderName(basename(folder))) &&
      hasEntry(getDirs(), folder);
  }

  function isInstalled(folder: string): boolean {
    if (/(?:^|\/)node_modules\//.test(relative(top, folder))) return true;
    if (installFolders.some((dir) => isInside(folder, dir))) return true;
    if (userLock && isLocked(folder, userLock, () => userDirs)) return true;
    return [top, ...folderAndParents(folder)].some((root) => {
      const lock = child(root, "skills-lock.json");
      return isLocked(folder, lock, () => getHarnessDirs(root));
    });
  }

  function isPublished(folder: string, repository: string): boolean {
    // A plugin's authors keep the skills for their own work in `.claude` and the like.
    const isInPlugin = folderAndParents(folder)
      .filter((path) => isInside(path, repository)).flatMap(getPlugins)
      .some(({ folder: root }) =>
        isInside(folder, root) && !relative(root, folder).startsWith(".")
      );
    if (isInPlugin) return true;
    const path = relative(repository, folder);
    if (path.includes("/") && !path.startsWith("skills/")) return false;
    // A skill that is linked into a harness's directory is for the project's own use.
    const dirs = getHarnessDirs(repository);
    return !hasEntry(dirs, folder) &&
      !dirs.some((dir) => isInside(folder, getRealPath(dir))) &&
      !gitIgnoresHarnessDir(repository);
  }

  return ({ path }) => {
    const file = realPathIfExists(path);
    const folder = dirname(file);
    if (isInstalled(folder) || wasInstalledByGh(file)) return "installed";
    const isHere = isInside(folder, top);
    const isPersonal = userDirs.some((dir) =>
      isInside(folder, getRealPath(dir)) || (!isHere && isInside(path, dir))
    );
    if (isPersonal) return "personal";
    const repository = isHere ? top : locateProject(folder).top;
    return isPublished(folder, repository) ? "published" : "project";
  };
}

/** Where the `skills` tool lists what it has installed for the user. */
function userLockPath(): string | undefined {
  const state = envIfAllowed("XDG_STATE_HOME");
  if (state) return absolute("skills/.skill-lock.json", state);
  return envIfAllowed(HOME) && absolute("~/.agents/.skill-lock.json");
}

/** The folder names of the skills in a lock file; undefined when it is missing. */
function readSkillsLock(
  path: string,
): { folders?: string[]; problem?: Diagnostic } | undefined {
  if (!tryStat(path)) return undefined;
  const { text, problem } = tryReadTextFile(path);
  const data = problem ? undefined : tryJsonc(text);
  if (data !== undefined) {
    return {
      folders: Object.keys(getValue(data, "skills") ?? {}).map(toFolderName),
    };
  }
  const cause = problem ?? diagnoseUnreadable(path, "it is not valid JSON");
  const hint = "Fix it: without it, installed skills look like your own.";
  return { problem: { ...cause, severity: "warning", hint } };
}

/** The `skills` tool keeps `react:components` in the folder `react-components`. */
function toFolderName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}._]+/gu, "-")
    .replace(/^[.-]+|[.-]+$/g, "");
}

const frontMatterBuffer = new Uint8Array(FRONT_MATTER_LIMIT);

/** `gh skill install` keeps no lock file, and notes the source in the skill itself. */
function wasInstalledByGh(path: string): boolean {
  const bytes = tryReadHead(path, frontMatterBuffer);
  const front = bytes && decodeFrontMatter(bytes);
  if (!front?.block.includes("github-repo")) return false;
  return Boolean(getValue(readField(front, "metadata")?.value, "github-repo"));
}

/** When a script links the skills into place, a fresh clone shows that only in `.gitignore`. */
function hasHarnessDirInGitignore(top: string): boolean {
  const ignored = tryReadText(resolve(top, ".gitignore")).split(/\s+/);
  return NATIVE_DIRS.some((dir) => ignored.includes(dir));
}

function findHarnessDirs(root: string): string[] {
  return NATIVE_DIRS.map((dir) => resolve(root, dir)).filter(tryStat);
}

/** Whether one of the directories has the folder, or a link to it, under its name. */
function hasEntry(dirs: string[], folder: string): boolean {
  return dirs.some((dir) =>
    realPathIfExists(resolve(dir, basename(folder))) === folder
  );
}

function realPathIfExists(path: string): string {
  return tryStat(path) ? realPath(path) : path;
}
