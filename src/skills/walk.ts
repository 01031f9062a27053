// Finds the SKILL.md files under skills directories.
import { child } from "../host/paths.ts";
import {
  type FolderEntry,
  isFile,
  linkTarget,
  listFolder,
  realPath,
  stat,
} from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import { compare } from "../text/compare.ts";
import { quote } from "../text/escape.ts";
import { checkoutAt } from "./checkout.ts";
import { diagnose, type Diagnostic, unreadable } from "./diagnostic.ts";
import { type Description, peekDescription } from "./skill.ts";

export const SKILL_FILE = "SKILL.md";
export const MAX_DEPTH = 8;
const MAX_FOLDERS = 200_000;

/** Folders that are never entered. */
export const IGNORED: string[] = [".git", "node_modules"];

export interface Directory {
  /** Absolute. */
  path: string;
  /** Asked for by name, so that its absence is an error. */
  isNamed: boolean;
  /** Whether a folder or a `SKILL.md` below it is to be left out. */
  ignores?(path: string): boolean;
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
  /** Of its SKILL.md, where finding the file has read it too. */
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
export function walk(dirs: Directory[], recursive = false): Walk {
  const found: Walk = { skills: [], others: [], diagnostics: [] };
  const { diagnostics } = found;
  const entered = new Set<string>();
  const unsearched: string[] = [];
  let visited = 0;

  // Reading one file is faster than listing its folder, but proves its exact
  // name only where letter case counts. That is tried once in each directory.
  let caseCounts: boolean | undefined;
  function isSurelySkill(folder: Folder): boolean {
    const path = child(folder.path, SKILL_FILE);
    // In a whole repository most folders have none, and a failed read is slow.
    if (!recursive) folder.described = peekDescription(path);
    return (recursive ? isFile(path) : folder.described !== undefined) &&
      (caseCounts ??= !isFile(child(folder.path, "sKILL.md")));
  }

  function visit(
    folder: Folder,
    queue: Folder[],
    ignores?: Directory["ignores"],
  ): void {
    const { path, dir, depth } = folder;
    if (depth > 0 && isSurelySkill(folder)) {
      return void found.skills.push(folder);
    }
    folder.entries = listFolder(path);
    const file = folder.entries.find(({ name }) => name === SKILL_FILE);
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
    }
    found.others.push(folder);
    if (file) diagnostics.push(isSkill(path));
    if (depth > 0 && !recursive) return;
    const inner = folder.entries.filter(({ name, kind }) =>
      (kind === "folder" || kind === "link") && !IGNORED.includes(name)
    ).sort((a, b) => compare(a.name, b.name));
    if (depth < MAX_DEPTH) {
      for (const { name, kind } of inner) {
        const next = child(path, name);
        if (ignores?.(child(next, SKILL_FILE))) continue;
        if (kind === "link" && !leadsToFolder(next, folder, diagnostics)) {
          continue;
        }
        queue.push({ path: next, name, dir, depth: depth + 1, entries: [] });
      }
    } else if (inner.length > 0) unsearched.push(path);
  }

  for (const { path: dir, isNamed, ignores } of dirs) {
    caseCounts = undefined;
    const queue = [{ path: dir, name: "", dir, depth: 0, entries: [] }];
    for (const folder of queue) {
      if (folder.depth > 0 && ++visited > MAX_FOLDERS) {
        diagnostics.push(tooMany(dir));
        return found;
      }
      try {
        if (folder.depth > 0 || stat(dir)?.kind === "folder") {
          visit(folder, queue, ignores);
        } else if (isNamed) diagnostics.push(missing(dir));
        else if (linkTarget(dir)) diagnostics.push(dangling(dir));
      } catch (error) {
        diagnostics.push(unreadable(folder.path, reasonOf(error)));
      }
    }
  }
  if (unsearched.length > 0) diagnostics.push(tooDeep(unsearched));
  return found;
}

/** A linked worktree repeats the project, and a virtual environment is not its own. */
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
  diagnostics: Diagnostic[],
): boolean {
  try {
    const kind = stat(path)?.kind;
    // Deep in a repository, a link is seldom meant to be a skill.
    const severity = parent.depth === 0 || parent.name === "skills"
      ? "error"
      : "info";
    if (!kind) diagnostics.push({ ...dangling(path), severity });
    return kind === "folder";
  } catch (error) {
    diagnostics.push(unreadable(path, reasonOf(error)));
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
  diagnostics.push(kind ? unreadable(path, `it is ${what}`) : dangling(path));
  return false;
}

function dangling(path: string): Diagnostic {
  return diagnose(path, {
    rule: "dangling-link",
    message: `The link to ${quote(linkTarget(path) ?? "")} leads nowhere`,
    hint: "Point it at the skill, or remove it.",
  });
}

function missing(path: string): Diagnostic {
  return diagnose(path, {
    rule: "directory-missing",
    message: stat(path)
      ? "This is a file, not a skills directory"
      : "The skills directory does not exist",
    hint: "Name a directory that holds NAME/SKILL.md folders.",
  });
}

function isSkill(path: string): Diagnostic {
  return diagnose(child(path, SKILL_FILE), {
    rule: "directory-is-skill",
    message: "This file lies in the skills directory itself and is not listed",
    hint: "Name the parent directory, or move the file into its own folder.",
  });
}

function tooDeep([path, ...others]: string[]): Diagnostic {
  const more = others.length > 0 ? `, like ${others.length} other folders` : "";
  return diagnose(path, {
    rule: "depth-limit",
    message: `Not searched further: it is ${MAX_DEPTH} levels down${more}`,
    hint: "If it holds skills, name it as a skills directory.",
  });
}

function tooMany(path: string): Diagnostic {
  return diagnose(path, {
    rule: "folder-limit",
    message: "The search stopped at the limit of 200,000 folders",
    hint: "Name the directories that hold the skills.",
  });
}
