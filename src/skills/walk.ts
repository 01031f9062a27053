// Finds the SKILL.md files under skills directories.
import { basename, child, dirname, isInside } from "../host/paths.ts";
import {
  type FolderEntry,
  isFile,
  linkTarget,
  listFolder,
  realPath,
  stat,
} from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { quote } from "../text/escape.ts";
import { memoiseByText } from "../text/memoise.ts";
import { readCheckout } from "./checkout.ts";
import { diagnose, diagnoseUnreadable, type Diagnostic } from "./diagnostic.ts";
import { type Description, DescriptionCache } from "./skill.ts";

export const SKILL_FILE = "SKILL.md";
export const MAX_WALK_DEPTH = 8;
const MAX_WALKED_FOLDERS = 200_000;
/** The limit for folders outside the project, which could otherwise have the whole disk searched on each prompt. */
export const MAX_OUTSIDE_FOLDERS = 5_000;

/** Folders that are never entered. */
export const IGNORED_FOLDERS: string[] = [".git", "node_modules"];

export interface Directory {
  /** Absolute. */
  path: string;
  /** Whether the user named it, in which case it is an error if it is missing. */
  isNamed: boolean;
  /** Whether a folder or a `SKILL.md` below it is to be left out. */
  ignores?(path: string): boolean;
  /** The top of the project that leads to it. Few folders outside that are searched. */
  project?: string;
}

/** A folder that the walk has reached. */
export interface Folder {
  path: string;
  name: string;
  /** The skills directory that it lies under. */
  dir: string;
  /** 0 for the skills directory itself. */
  depth: number;
  /** Empty when the walk found the folder's SKILL.md without listing it. */
  entries: FolderEntry[];
  /** What its SKILL.md says, if the walk has already read it. */
  described?: Description;
}

export interface Walk {
  /** The folders with a readable SKILL.md, in order of precedence. */
  skills: Folder[];
  /** The other folders that were listed. */
  others: Folder[];
  diagnostics: Diagnostic[];
}

/** Walks breadth first, in code point order, and does not go inside a skill. */
export function walkDirectories(
  dirs: Directory[],
  recursive = false,
  descriptions: DescriptionCache = new DescriptionCache(),
): Walk {
  const found: Walk = { skills: [], others: [], diagnostics: [] };
  const { diagnostics } = found;
  const entered = new Set<string>();
  const getRealPath = memoiseByText(realPath);
  const tooDeep: string[] = [];
  let visited = 0;
  let outside = 0;
  let isCaseSensitive: boolean | undefined;

  // Reading SKILL.md is faster than listing its folder. Where the file system
  // ignores case, that would also find skill.md, so each directory is tested once.
  function hasSkillFile(folder: Folder): boolean {
    const path = child(folder.path, SKILL_FILE);
    // In a whole repository most folders have no such file, and a failed read is slow.
    if (!recursive) folder.described = descriptions.tryRead(path);
    const exists = recursive ? isFile(path) : folder.described !== undefined;
    if (!exists) return false;
    return isCaseSensitive ??= !isFile(child(folder.path, "sKILL.md"));
  }

  function visit(folder: Folder, queue: Folder[], directory: Directory): void {
    const { path, dir, depth } = folder;
    if (depth > 0 && hasSkillFile(folder)) {
      found.skills.push(folder);
      return;
    }
    folder.entries = listFolder(path);
    // In a whole repository, a folder named SKILL.md is the route of a site.
    const file = folder.entries.find(({ name, kind }) =>
      name === SKILL_FILE && !(recursive && kind === "folder")
    );
    if (file && depth > 0) {
      const problem = checkIsRegularFile(child(path, SKILL_FILE), file);
      if (problem) diagnostics.push(problem);
      else found.skills.push(folder);
      return;
    }
    if (depth > 0 && isForeignFolder(folder)) return;
    if (depth > 0 && !recursive) {
      found.others.push(folder);
      return;
    }

    const real = realPath(path);
    if (entered.has(real)) return;
    entered.add(real);
    const { project } = directory;
    const isOutside = project && !isInside(real, getRealPath(project));
    if (isOutside && ++outside > MAX_OUTSIDE_FOLDERS) {
      diagnostics.push(folderLimit(dir, "5,000 folders outside the project"));
      queue.length = 0;
      return;
    }
    found.others.push(folder);
    if (file) diagnostics.push(directoryIsSkill(path));
    const inner = folder.entries.filter(mayBeEntered);
    if (depth === MAX_WALK_DEPTH) {
      if (inner.length > 0) tooDeep.push(path);
      return;
    }
    for (const { name, kind } of inner) {
      const next = child(path, name);
      if (directory.ignores?.(child(next, SKILL_FILE))) continue;
      if (kind === "link" && !leadsToFolder(next)) continue;
      queue.push({ path: next, name, dir, depth: depth + 1, entries: [] });
    }
  }

  function leadsToFolder(link: string): boolean {
    try {
      const kind = stat(link)?.kind;
      if (kind) return kind === "folder";
      // In a whole repository, a link is seldom meant to be a skill.
      const isForSkill = !recursive ||
        (basename(dirname(link)) === "skills" && !basename(link).includes("."));
      // A skill that comes with a package appears once the package is installed.
      const isInPackage = linkTarget(link)?.includes("node_modules");
      const severity = isForSkill && !isInPackage ? "error" : "info";
      diagnostics.push({ ...danglingLink(link), severity });
    } catch (error) {
      diagnostics.push(diagnoseUnreadable(link, errorReason(error)));
    }
    return false;
  }

  for (const directory of dirs) {
    const { path: dir, isNamed } = directory;
    isCaseSensitive = undefined;
    const queue = [{ path: dir, name: "", dir, depth: 0, entries: [] }];
    for (const folder of queue) {
      if (folder.depth > 0 && ++visited > MAX_WALKED_FOLDERS) {
        diagnostics.push(folderLimit(dir, "200,000 folders"));
        return found;
      }
      try {
        if (folder.depth > 0 || stat(dir)?.kind === "folder") {
          visit(folder, queue, directory);
        } else if (isNamed) diagnostics.push(directoryMissing(dir));
        else if (linkTarget(dir)) diagnostics.push(danglingLink(dir));
      } catch (error) {
        diagnostics.push(diagnoseUnreadable(folder.path, errorReason(error)));
      }
    }
  }
  if (tooDeep.length > 0) diagnostics.push(depthLimit(tooDeep));
  return found;
}

export function mayBeEntered({ name, kind }: FolderEntry): boolean {
  return (kind === "folder" || kind === "link") &&
    !IGNORED_FOLDERS.includes(name);
}

/** Whether a folder is a Python environment, or a linked worktree, which repeats the project. */
export function isForeignFolder(
  { path, entries }: Pick<Folder, "path" | "entries">,
): boolean {
  return entries.some(({ name, kind }) =>
    name === "pyvenv.cfg" || name === "conda-meta" ||
    (name === ".git" && kind === "file" &&
      readCheckout(path)?.kind === "worktree")
  );
}

/** Opening a pipe would hang, so the kind is checked first. */
function checkIsRegularFile(
  path: string,
  entry: FolderEntry,
): Diagnostic | undefined {
  const kind = entry.kind === "link" ? stat(path)?.kind : entry.kind;
  if (kind === "file") return undefined;
  if (!kind) return danglingLink(path);
  const what = kind === "folder" ? "a folder" : "a pipe, socket or device";
  return diagnoseUnreadable(path, `it is ${what}`);
}

function danglingLink(path: string): Diagnostic {
  return diagnose(path, {
    rule: "dangling-link",
    message: `The link to ${quote(linkTarget(path) ?? "")} leads nowhere`,
    hint: "Point it at the skill, or remove it.",
  });
}

function directoryMissing(path: string): Diagnostic {
  return diagnose(path, {
    rule: "directory-missing",
    message: stat(path)
      ? "This is a file, not a skills directory"
      : "The skills directory does not exist",
    hint: "Name a directory that holds NAME/SKILL.md folders.",
  });
}

function directoryIsSkill(path: string): Diagnostic {
  return diagnose(child(path, SKILL_FILE), {
    rule: "directory-is-skill",
    message: "This file lies in the skills directory itself and is not listed",
    hint: "Name the parent directory, or move the file into its own folder.",
  });
}

function depthLimit([path, ...others]: string[]): Diagnostic {
  const more = others.length > 0 ? `, like ${others.length} other folders` : "";
  return diagnose(path, {
    rule: "depth-limit",
    message: `Not searched further: it is ${MAX_WALK_DEPTH} levels down${more}`,
    hint: "If it holds skills, name it as a skills directory.",
  });
}

function folderLimit(path: string, limit: string): Diagnostic {
  return diagnose(path, {
    rule: "folder-limit",
    message: `The search stopped at the limit of ${limit}`,
    hint: "Name the directories that hold the skills.",
  });
}
