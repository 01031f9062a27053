// Scans skills directories: finds the skills, reads them, and settles duplicate names.
import { child } from "../host/paths.ts";
import { realPath } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { compare } from "../text/compare.ts";
import { quote } from "../text/escape.ts";
import { groupBy } from "../text/group_by.ts";
import { oneLine } from "../text/lines.ts";
import {
  diagnose,
  diagnoseUnreadable,
  type Diagnostic,
  type ScanFinding,
} from "./diagnostic.ts";
import {
  diagnoseDuplicateName,
  type SkillPriority,
  sortByPrecedence,
} from "./precedence.ts";
import { DescriptionCache, type Skill } from "./skill.ts";
import { diagnoseTextLink } from "./text_links.ts";
import { limitTriggers } from "./triggers.ts";
import {
  type Directory,
  type Folder,
  SKILL_FILE,
  walkDirectories,
} from "./walk.ts";

/** The skills that were found, and what went wrong on the way. */
export interface Catalogue {
  /** Sorted by directory in order of precedence, then by name in code point order. */
  skills: Skill[];
  /** What is wrong with the skills and their directories. */
  diagnostics: Diagnostic[];
  /** What `skillcat.json` says about rendering; `render` starts from it. */
  defaults?: {
    budget?: number;
    lang?: "en" | "ru";
    header?: string;
    findWith?: string;
  };
}

/** All that a scan found. The library shows only the part that is a catalogue. */
export interface SkillSet extends Catalogue {
  /** The skills that lost their name to an earlier one. */
  shadowed: Skill[];
  /** The other copies of the skills. After they are compared, those that differ move to `shadowed`. */
  copies: Skill[];
  /** The skills that `include` and `exclude` leave out. */
  excluded: Skill[];
  /** The folders directly under a directory that were not entered. */
  groups: Folder[];
}

interface ScanDirectoriesOptions {
  recursive?: boolean;
  claim?: SkillPriority;
  /** What earlier scans have read. */
  descriptions?: DescriptionCache;
}

export function scanDirectories(
  dirs: Directory[],
  options: ScanDirectoriesOptions = {},
): SkillSet {
  const { recursive } = options;
  const found = walkDirectories(dirs, recursive, options.descriptions);
  const read = loadSkills(found.skills, options);
  const { skills, shadowed, diagnostics } = read;
  sortSkills(skills, dirs.map(({ path }) => path));
  return {
    ...read,
    groups: recursive ? [] : found.others.filter(({ depth }) => depth === 1),
    diagnostics: [
      ...found.diagnostics,
      ...diagnostics,
      ...limitTriggers([...skills, ...shadowed]),
    ],
  };
}

/** Sorts in place by directory, and then by name. By default, directories keep the order in which they appear. */
export function sortSkills(
  skills: Skill[],
  dirs = [...new Set(skills.map(({ dir }) => dir))],
): Skill[] {
  return skills.sort((a, b) =>
    a.dir === b.dir
      ? compare(a.name, b.name)
      : dirs.indexOf(a.dir) - dirs.indexOf(b.dir)
  );
}

/** Reads each folder's front matter, and settles which skill holds each name. */
export function loadSkills(
  folders: Folder[],
  { claim = () => 0, descriptions = new DescriptionCache() }:
    ScanDirectoriesOptions = {},
): SkillSet {
  const diagnostics: Diagnostic[] = [];
  const findings = new Map<Skill, ScanFinding[]>();
  const nameless = new Set<string>();
  const all: Skill[] = [];
  for (const folder of folders) {
    const path = child(folder.path, SKILL_FILE);
    try {
      const read = folder.described ?? descriptions.read(path);
      if (!read.name) {
        const link = diagnoseTextLink(path);
        if (link) diagnostics.push(link);
        // A file with no name that is reached twice would take the names of two folders.
        if (link || nameless.has(realPath(path))) continue;
        nameless.add(realPath(path));
      }
      const name = read.name || oneLine(folder.name) || quote(folder.name);
      const { description, more } = read;
      const skill = { name, description, path, dir: folder.dir, ...more };
      if (read.findings.length > 0) findings.set(skill, read.findings);
      all.push(skill);
    } catch (error) {
      diagnostics.push(diagnoseUnreadable(path, errorReason(error)));
    }
  }

  const skills: Skill[] = [];
  const shadowed: Skill[] = [];
  for (const same of groupBy(all, ({ name }) => name)) {
    const sorted = same.length > 1 ? sortByPrecedence(same, claim) : same;
    for (const skill of sorted) {
      for (const finding of findings.get(skill) ?? []) {
        diagnostics.push(diagnose(skill.path, finding));
      }
      if (skill === sorted[0]) skills.push(skill);
      else {
        shadowed.push(skill);
        diagnostics.push(diagnoseDuplicateName(skill, sorted[0]));
      }
    }
  }
  return {
    skills,
    shadowed,
    diagnostics,
    copies: [],
    excluded: [],
    groups: [],
  };
}
