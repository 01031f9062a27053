// Finds the SKILL.md files under skills directories.
import { basename, child, isInside } from "../host/paths.ts";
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
import { checkoutAt } from "./checkout.ts";
import { diagnose, type Diagnostic, unreadable } from "./diagnostic.ts";
import { type Description, Descriptions } from "./skill.ts";

export const SKILL_FILE = "SKILL.md";
export const MAX_DEPTH = 8;
const MAX_FOLDERS = 200_000;
/** A project could otherwise have the whole disk searched on each prompt. */
export const MAX_OUTSIDE = 5_000;

/** Folders that are never entered. */
export const IGNORED: string[] = [".git", "node_modules"];

export interface Directory {
  /** Absolute. */
  path: string;
  /** Asked for by name, so that its absence is an error. */
  isNamed: boolean;
  /** Whether a folder or a `SKILL.md` below it is to be left out. */
  ignores?(path: string): boolean;
  /** The real path of the project that asks for it. Little is searched outside that. */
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
  /** May be empty for a skill. */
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

/** Goes breadth first, in code point order, and stops at each skill. */
export function walk(
  dirs: Directory[],
  recursive = false,
  descriptions: Descriptions = new Descriptions(),
): Walk {
  const found: Walk = { skills: [], others: [], diagnostics: [] };
  const { diagnostics } = found;
  const entered = new Set<string>();
  const unsearched: string[] = [];
  let visited = 0;
  let outside = 0;

  // Reading SKILL.md is faster than listing its folder. Where the file system
  // ignores case, that would also find skill.md, so each directory is tested once.
  let isCaseSensitive: boolean | undefined;
  function isSurelySkill(folder: Folder): boolean {
    const path = child(folder.path, SKILL_FILE);
    // In a whole repository most folders have none, and a failed read is slow.
    if (!recursive) folder.described = descriptions.peek(path);
    return (recursive ? isFile(path) : folder.described !== undefined) &&
      (isCaseSensitive ??= !isFile(child(folder.path, "sKILL.md")));
  }

  function visit(
    folder: Folder,
    queue: Folder[],
    { ignores, project }: Directory,
  ): void {
    const { path, dir, depth } = folder;
    if (depth > 0 && isSurelySkill(folder)) {
      return void found.skills.push(folder);
    }
    folder.entries = listFolder(path);
    // In a whole repository, a folder of that name is the route of a site.
    const file = folder.entries.find(({ name, kind }) =>
      name === SKILL_FILE && !(recursive && kind === "folder")
    );
    if (file && depth > 0) {
      if (isReadable(child(path, SKILL_FILE), file, diagnostics)) {
        found.skills.push(folder);
      }
      return;
    }
    if (depth > 0 && isForeign(folder)) return;
    if (depth === 0 || recursive) {
      const real = realPath(path);
      if (entered.has(real)) return;
      entered.add(real);
      if (project && !isInside(real, project) && ++outside > MAX_OUTSIDE) {
        diagnostics.push(folderLimit(dir, "5,000 folders outside the project"));
        queue.length = 0;
        return;
      }
    }
    found.others.push(folder);
    if (file) diagnostics.push(directoryIsSkill(path));
    if (depth > 0 && !recursive) return;
    const inner = folder.entries.filter(mayBeEntered);
    if (depth < MAX_DEPTH) {
      for (const { name, kind } of inner) {
        const next = child(path, name);
        if (ignores?.(child(next, SKILL_FILE))) continue;
        if (
          kind === "link" &&
          !leadsToFolder(next, folder, recursive, diagnostics)
        ) {
          continue;
        }
        queue.push({ path: next, name, dir, depth: depth + 1, entries: [] });
      }
    } else if (inner.length > 0) unsearched.push(path);
  }

  for (const directory of dirs) {
    const { path: dir, isNamed } = directory;
    isCaseSensitive = undefined;
    const queue = [{ path: dir, name: "", dir, depth: 0, entries: [] }];
    for (const folder of queue) {
      if (folder.depth > 0 && ++visited > MAX_FOLDERS) {
        diagnostics.push(folderLimit(dir, "200,000 folders"));
        return found;
      }
      try {
        if (folder.depth > 0 || stat(dir)?.kind === "folder") {
          visit(folder, queue, directory);
        } else if (isNamed) diagnostics.push(directoryMissing(dir));
        else if (linkTarget(dir)) diagnostics.push(danglingLink(dir));
      } catch (error) {
        diagnostics.push(unreadable(folder.path, errorReason(error)));
      }
    }
  }
  if (unsearched.length > 0) diagnostics.push(depthLimit(unsearched));
  return found;
}

export function mayBeEntered({ name, kind }: FolderEntry): boolean {
  return (kind === "folder" || kind === "link") && !IGNORED.includes(name);
}

/**
 * Whether a folder is a linked worktree, which repeats the project, or a Python
 * environment.
 */
export function isForeign(
  { path, entries }: Pick<Folder, "path" | "entries">,
): boolean {
  return entries.some(({ name, kind }) =>
    name === "pyvenv.cfg" || name === "conda-meta" ||
    (name === ".git" && kind === "file" &&
      checkoutAt(path)?.kind === "worktree")
  );
}

function leadsToFolder(
  path: string,
  parent: Folder,
  recursive: boolean,
  diagnostics: Diagnostic[],
): boolean {
  try {
    const kind = stat(path)?.kind;
    // In a whole repository, a link is seldom meant to be a skill.
    const isForSkill = !recursive ||
      (basename(parent.path) === "skills" && !basename(path).includes("."));
    if (!kind) {
      // A skill that comes with a package is there once that is installed.
      const isInPackage = linkTarget(path)?.includes("node_modules");
      const severity = isForSkill && !isInPackage ? "error" : "info";
      diagnostics.push({ ...danglingLink(path), severity });
    }
    return kind === "folder";
  } catch (error) {
    diagnostics.push(unreadable(path, errorReason(error)));
    return false;
  }
}

/** Opening a FIFO would hang, so the kind is checked first. */
function isReadable(
  path: string,
  entry: FolderEntry,
  diagnostics: Diagnostic[],
): boolean {
  const kind = entry.kind === "link" ? stat(path)?.kind : entry.kind;
  if (kind === "file") return true;
  const what = kind === "folder" ? "a folder" : "a pipe, socket or device";
  diagnostics.push(
    kind ? unreadable(path, `it is ${what}`) : danglingLink(path),
  );
  return false;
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
    message: `Not searched further: it is ${MAX_DEPTH} levels down${more}`,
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
