// Where a project's new files go, and the gates through which commands write.
import { dirname, isInside, resolve, upwardFrom } from "../host/paths.ts";
import { followLinks, holdsHome, isFile, stat, tryStat } from "../host/read.ts";
import { staysInside } from "./settings/merge.ts";
import { checkoutAt } from "../skills/checkout.ts";
import { WriteGuard } from "../skills/write_guard.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { isGlob } from "../text/glob.ts";
import { personalDirs, USUAL } from "./directories.ts";
import type { Place } from "./place.ts";
import { pathSetting, type Project } from "./project.ts";

/** The root, and the checkouts from which the project borrows skills. */
function projectFolders({ root, cwd, outer, worktree }: Place): string[] {
  // The guard follows no links in a root that holds the home folder. Adding
  // `cwd` allows those that stay inside it.
  const here = holdsHome(root) ? [cwd] : [];
  return [
    root,
    ...here,
    ...outer.slice(-1),
    ...worktree ? [worktree.main] : [],
  ];
}

/**
 * The guard for skills. `tickets` is where the new text comes from, if it does.
 * A project's tickets reach only its own skills and those on the command line.
 */
export function skillsGuard(
  project: Project,
  tickets?: TicketsFolder,
): WriteGuard {
  const { dirs, sources, settings } = project;
  const isFromProject = tickets?.isPersonal === false;
  const source = sources.dirs?.kind;
  const isChosen = source === "option" ||
    (!isFromProject && (source === "variable" || source === "user"));
  const chosen = dirs.filter(({ origin }) =>
    isChosen && (origin === "named" || origin === "settings")
  ).map(({ path }) => skillFolderOf(path));
  const personal = personalDirs();
  const isUsersOwn = (path: string) =>
    personal.some((dir) => isInside(path, dir) && !isInClone(path, dir)) ||
    (source === "user" && !settings.dirs!.some(isGlob));
  const reachesPersonal = tickets?.isPersonal ?? !isInProject(project);
  return new WriteGuard({
    confined: [
      ...chosen,
      ...projectFolders(project).filter((folder) =>
        !isFromProject || !holdsHome(folder)
      ),
    ],
    own: [...chosen.filter(isUsersOwn), ...reachesPersonal ? personal : []],
    advice: "To allow it, name the real directory on the command line",
  });
}

/** Whether a path is in a checkout that lies below `dir`. */
function isInClone(path: string, dir: string): boolean {
  return upwardFrom(path).some((folder) =>
    folder !== dir && isInside(folder, dir) && checkoutAt(folder)
  );
}

/** For a file, the folder of the skill that it is in. Any other path is returned as it is. */
function skillFolderOf(path: string): string {
  if (!isFile(path)) return path;
  const folders = upwardFrom(dirname(path));
  return folders.find((folder) => tryStat(resolve(folder, SKILL_FILE))) ??
    folders[0];
}

function isInProject({ root, file, dirs }: Project): boolean {
  return !holdsHome(root) && Boolean(
    file || checkoutAt(root) ||
      dirs.some(({ origin, path }) => origin !== "personal" && tryStat(path)),
  );
}

export function baselineGuard(project: Project): WriteGuard {
  const named = project.sources.baseline?.kind !== "project" &&
    pathSetting(project, "baseline");
  return new WriteGuard({
    confined: [project.root],
    own: named ? [named] : [],
    advice: "To allow it, name the real file with --baseline",
  });
}

/** The user named the file, but a project that it lies in made any links on the way. */
export function namedFileGuard({ top }: Place, path: string): WriteGuard {
  const around = upwardFrom(dirname(path)).findLast((folder) =>
    tryStat(folder) && !holdsHome(folder) &&
    (checkoutAt(folder) || followLinks(folder) === followLinks(top))
  );
  return new WriteGuard({
    ...around ? { confined: [around] } : { own: [path] },
    advice: "To allow it, name the real file",
  });
}

/** The directory that is named, or else the first of the project's own. */
export function directoryForNew(project: Project): string {
  const { dirs, root, settings, sources } = project;
  const own = dirs.filter(({ origin, path }) =>
    origin === "named" || origin === "default" ||
    (origin === "settings" &&
      (sources.dirs!.kind === "user" || staysInside(root, path)))
  );
  const first = own.find(({ origin, path }) =>
    origin !== "default" || stat(path)
  );
  if (first) return first.path;
  if (!settings.dirs) return resolve(root, USUAL[0]);
  const outside = dirs.find(({ origin }) => origin === "settings");
  throw new Error(
    `"dirs" in ${sources.dirs!.name} has no directory inside the project${
      outside ? ` (the first leads to ${followLinks(outside.path)})` : ""
    }; name one`,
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
  folder: string = ticketsIn(project),
): TicketsFolder {
  const { root, sources } = project;
  const isBesidePersonal = personalDirs().some((dir) =>
    resolve(dir, "../tickets") === folder
  );
  const source = (sources.tickets ?? sources.dirs)?.kind;
  const isChosen = source !== undefined && source !== "project";
  // Where the user chose only the skills, a link beside them is not the user's choice.
  const chosen = sources.tickets ? folder : dirname(folder);
  const isInRoot = isInside(folder, root);
  return {
    folder,
    guard: new WriteGuard({
      confined: [...isChosen ? [chosen] : [], ...projectFolders(project)],
      own: isBesidePersonal ? [folder] : [],
      advice: "To allow it, name the real folder with --tickets",
    }),
    isPersonal: isBesidePersonal ||
      (holdsHome(root) ? source !== undefined : isChosen && !isInRoot),
  };
}

/**
 * The folder that is named, or else `tickets` beside the first skills directory
 * that exists, or is `planned`.
 */
export function ticketsIn(project: Project, planned?: string): string {
  const named = pathSetting(project, "tickets");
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
  const isElsewhere = first?.origin === "borrowed"
    ? stat(usual)
    : file && first?.origin === "personal";
  return isElsewhere ? usual : beside;
}
