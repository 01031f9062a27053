import { child, dirname } from "../host/paths.ts";
import { realPath } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import { compare } from "../text/compare.ts";
import { quote } from "../text/escape.ts";
import { oneLine } from "../text/one_line.ts";
import { diagnose, type Diagnostic, unreadable } from "./diagnostic.ts";
import { readDescription, type Skill } from "./skill.ts";
import { type Directory, type Folder, SKILL_FILE, walk } from "./walk.ts";

/** The skills that were found, and what went wrong on the way. */
export interface Catalogue {
  /** By directory in order of precedence, then by name in code point order. */
  skills: Skill[];
  diagnostics: Diagnostic[];
}

export interface Survey extends Catalogue {
  /** The skills that lost their name to an earlier one. */
  shadowed: Skill[];
}

export function survey(dirs: Directory[], recursive?: boolean): Survey {
  const found = walk(dirs, recursive);
  const { skills, shadowed, diagnostics } = identify(found.skills);
  return {
    skills: inOrder(skills),
    shadowed,
    diagnostics: [...found.diagnostics, ...diagnostics],
  };
}

/** Sorts in place: by directory as first met, then by name. */
export function inOrder(skills: Skill[]): Skill[] {
  const dirs = [...new Set(skills.map(({ dir }) => dir))];
  return skills.sort((a, b) =>
    a.dir === b.dir
      ? compare(a.name, b.name)
      : dirs.indexOf(a.dir) - dirs.indexOf(b.dir)
  );
}

/** Reads each folder's front matter. The first skill of a name holds it. */
export function identify(folders: Folder[]): Survey {
  const diagnostics: Diagnostic[] = [];
  const holders = new Map<string, Skill>();
  const shadowed: Skill[] = [];
  const files = new Set<string>();

  for (const { path: folder, name: folderName, dir } of folders) {
    const path = child(folder, SKILL_FILE);
    try {
      const read = readDescription(path);
      const name = read.name || oneLine(folderName) || quote(folderName);
      const winner = holders.get(name);
      // A file that is reached twice either repeats its name or has none, so
      // only then is its real path worth a system call.
      if (winner) files.add(realPath(winner.path));
      if (winner || !read.name) {
        const file = realPath(path);
        if (files.has(file)) continue;
        files.add(file);
      }
      const { description, hidden, pinned } = read;
      const skill = { name, description, path, dir, hidden, pinned };
      for (const fault of read.faults) diagnostics.push(diagnose(path, fault));
      if (winner) {
        shadowed.push(skill);
        diagnostics.push(duplicate(skill, winner));
      } else holders.set(name, skill);
    } catch (error) {
      diagnostics.push(unreadable(path, reasonOf(error)));
    }
  }

  return { skills: [...holders.values()], shadowed, diagnostics };
}

export function duplicate(loser: Skill, winner: Skill): Diagnostic {
  const diagnostic = diagnose(loser.path, {
    rule: "duplicate-name",
    message: `${quote(loser.name)} is shadowed by ${winner.path}`,
    hint: "Rename one of the two skills, or remove one.",
    related: winner.path,
  });
  // From another directory, the winner may be meant to override it.
  const [a, b] = [loser, winner].map(({ path }) => dirname(dirname(path)));
  return a === b ? diagnostic : { ...diagnostic, severity: "warning" };
}
