// Decides where a project's new files go, and makes the guards for writing them.
import { dirname, folderAndParents, isInside, resolve } from "../host/paths.ts";
import {
  containsHome,
  followLinks,
  isFile,
  stat,
  tryStat,
} from "../host/read.ts";
import { readCheckout } from "../skills/checkout.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { WriteGuard } from "../skills/write_guard.ts";
import { isGlob } from "../text/glob.ts";
import { DEFAULT_DIRS, findPersonalDirs } from "./directories.ts";
import type { Place } from "./place.ts";
import { type Project, resolvePathSetting } from "./project.ts";
import { staysInside } from "./settings/file.ts";

/** The root, and the checkouts from which the project borrows skills. */
function projectFolders({ root, cwd, outer, worktree }: Place): string[] {
  const folders = [root, ...outer.slice(-1)];
  // The guard follows no links in a root that holds the home folder. Adding
  // `cwd` allows those that stay inside it.
  if (containsHome(root)) folders.push(cwd);
  if (worktree) folders.push(worktree.main);
  return folders;
}

/**
 * The guard for writes to skills. Pass `tickets` when the new text comes from there.
 * A project's tickets may change only its own skills and those on the command line.
 */
export function skillsGuard(
  project: Project,
  tickets?: TicketsFolder,
): WriteGuard {
  const { dirs, sources, settings } = project;
  const isFromProject = tickets?.isPersonal === false;
  const source = sources.dirs?.kind;
  const userChoseDirs = source === "option" ||
    (!isFromProject && (source === "variable" || source === "user"));
  const chosen = dirs.filter(({ origin }) =>
    userChoseDirs && (origin === "named" || origin === "settings")
  ).map(({ path }) => toSkillFolder(path));
  const personal = findPersonalDirs();
  const own = chosen.filter((path) =>
    personal.some((dir) => isInside(path, dir) && !isInClone(path, dir)) ||
    (source === "user" && !settings.dirs!.some(isGlob))
  );
  if (tickets?.isPersonal ?? !isInProject(project)) own.push(...personal);
  const folders = projectFolders(project)
    .filter((folder) => !isFromProject || !containsHome(folder));
  return new WriteGuard({
    confined: [...chosen, ...folders],
    own,
    advice: "To allow it, name the real directory on the command line",
  });
}

/** Whether a path is in a checkout that lies below `dir`. */
function isInClone(path: string, dir: string): boolean {
  return folderAndParents(path).some((folder) =>
    folder !== dir && isInside(folder, dir) && readCheckout(folder)
  );
}

/** For a file, the folder of the skill that it is in. Any other path is returned as it is. */
function toSkillFolder(path: string): string {
  if (!isFile(path)) return path;
  const folders = folderAndParents(dirname(path));
  return folders.find((folder) => tryStat(resolve(folder, SKILL_FILE))) ??
    folders[0];
}

/** False in the home folder, and where there is no settings file, checkout or skills directory. */
function isInProject({ root, file, dirs }: Project): boolean {
  return !containsHome(root) && Boolean(
    file || readCheckout(root) ||
      dirs.some(({ origin, path }) => origin !== "personal" && tryStat(path)),
  );
}

export function baselineGuard(project: Project): WriteGuard {
  const named = project.sources.baseline?.kind !== "project" &&
    resolvePathSetting(project, "baseline");
  return new WriteGuard({
    confined: [project.root],
    own: named ? [named] : [],
    advice: "To allow it, name the real file with --baseline",
  });
}

/**
 * The guard for a file that the user named. If the file is in a project, links on
 * its path are the project's, and may not lead out of it.
 */
export function namedFileGuard({ top }: Place, path: string): WriteGuard {
  const checkout = folderAndParents(dirname(path)).findLast((folder) =>
    tryStat(folder) && !containsHome(folder) &&
    (readCheckout(folder) || followLinks(folder) === followLinks(top))
  );
  const advice = "To allow it, name the real file";
  if (checkout) return new WriteGuard({ confined: [checkout], advice });
  return new WriteGuard({ own: [path], advice });
}

/** The directory for a new skill: the one that is named, or else the project's first. */
export function directoryForNewSkill(project: Project): string {
  const { dirs, root, settings, sources } = project;
  const first = dirs.find(({ origin, path }) => {
    if (origin === "default") return stat(path);
    if (origin !== "settings") return origin === "named";
    return sources.dirs!.kind === "user" || staysInside(root, path);
  });
  if (first) return first.path;
  if (!settings.dirs) return resolve(root, DEFAULT_DIRS[0]);
  const outside = dirs.find(({ origin }) => origin === "settings");
  const detail = outside
    ? ` (the first leads to ${followLinks(outside.path)})`
    : "";
  throw new Error(
    `"dirs" in ${
      sources.dirs!.name
    } has no directory inside the project${detail}; name one`,
  );
}

export interface TicketsFolder {
  folder: string;
  guard: WriteGuard;
  /** Whether the tickets are the user's, and not a project's. */
  isPersonal: boolean;
}

/** The tickets folder, with the guard for what is written there. */
export function openTickets(
  project: Project,
  folder: string = chooseTicketsPath(project),
): TicketsFolder {
  const { root, sources } = project;
  const isBesidePersonal = findPersonalDirs().some((dir) =>
    resolve(dir, "../tickets") === folder
  );
  const source = (sources.tickets ?? sources.dirs)?.kind;
  const userChoseIt = source !== undefined && source !== "project";
  const confined = projectFolders(project);
  // If the user chose only the skills directory, a `tickets` link beside it is not trusted.
  if (userChoseIt) confined.push(sources.tickets ? folder : dirname(folder));
  const guard = new WriteGuard({
    confined,
    own: isBesidePersonal ? [folder] : [],
    advice: "To allow it, name the real folder with --tickets",
  });
  if (isBesidePersonal) return { folder, guard, isPersonal: true };
  const isPersonal = containsHome(root)
    ? source !== undefined
    : userChoseIt && !isInside(folder, root);
  return { folder, guard, isPersonal };
}

/**
 * The tickets folder that is named, or else `tickets` beside the first skills
 * directory that exists. `planned` is a directory that is about to be made.
 */
export function chooseTicketsPath(project: Project, planned?: string): string {
  const named = resolvePathSetting(project, "tickets");
  if (named) return named;
  const { dirs, root, file, sources } = project;
  const usual = resolve(root, ".agents/tickets");
  const first = dirs.find(({ path, isNamed }) =>
    isNamed || path === planned || stat(path)
  );
  const beside = first ? resolve(first.path, "../tickets") : usual;
  if (first?.origin === "named") return beside;
  // Tickets stay where they are when `.agents/skills` is made later.
  const earlier = resolve(root, ".claude/tickets");
  if (beside === usual && !tryStat(usual) && tryStat(earlier)) return earlier;
  if (sources.dirs?.kind === "project") {
    // A glob matches many packages, and the project's tickets belong in none of them.
    const isPlain = first?.origin === "settings" &&
      !isGlob(project.settings.dirs![0] ?? "");
    return isPlain && staysInside(root, beside) ? beside : usual;
  }
  if (first?.origin === "borrowed" && stat(usual)) return usual;
  if (first?.origin === "personal" && file) return usual;
  return beside;
}
