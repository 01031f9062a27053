import { child } from "../host/paths.ts";
import { realPath } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { compare } from "../text/compare.ts";
import { quote } from "../text/escape.ts";
import { oneLine } from "../text/one_line.ts";
import {
  diagnose,
  type Diagnostic,
  type ScanFinding,
  unreadable,
} from "./diagnostic.ts";
import { byPrecedence, type Claim, duplicate } from "./precedence.ts";
import { Descriptions, type Skill } from "./skill.ts";
import { textLink } from "./text_links.ts";
import { limitTriggers } from "./triggers.ts";
import { type Directory, type Folder, SKILL_FILE, walk } from "./walk.ts";

/** The skills that were found, and what went wrong on the way. */
export interface Catalogue {
  /** By directory in order of precedence, then by name in code point order. */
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
  /** The other copies of the skills. Once compared, those that differ are in `shadowed`. */
  copies: Skill[];
  /** The skills that `include` and `exclude` leave out. */
  excluded: Skill[];
  /** The folders directly under a directory that were not entered. */
  groups: Folder[];
}

interface ScanDirectoriesOptions {
  recursive?: boolean;
  claim?: Claim;
  /** What earlier scans have read. */
  descriptions?: Descriptions;
}

export function scanDirectories(
  dirs: Directory[],
  options: ScanDirectoriesOptions = {},
): SkillSet {
  const { recursive } = options;
  const found = walk(dirs, recursive, options.descriptions);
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

/** Sorts in place: by directory, by default as first met, and then by name. */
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
  { claim = () => 0, descriptions = new Descriptions() }:
    ScanDirectoriesOptions = {},
): SkillSet {
  const diagnostics: Diagnostic[] = [];
  const findings = new Map<Skill, ScanFinding[]>();
  const nameless = new Set<string>();
  const rivals = new Map<string, Skill[]>();
  for (const { path: folder, name: folderName, dir, described } of folders) {
    const path = child(folder, SKILL_FILE);
    try {
      const { name: given, description, more, findings: own } = described ??
        descriptions.read(path);
      if (!given) {
        const link = textLink(path);
        if (link) diagnostics.push(link);
        // Reached twice, such a file would take two folders' names.
        if (link || nameless.has(realPath(path))) continue;
        nameless.add(realPath(path));
      }
      const name = given || oneLine(folderName) || quote(folderName);
      const skill = { name, description, path, dir, ...more };
      if (own.length > 0) findings.set(skill, own);
      if (rivals.has(name)) rivals.get(name)!.push(skill);
      else rivals.set(name, [skill]);
    } catch (error) {
      diagnostics.push(unreadable(path, errorReason(error)));
    }
  }

  const [skills, shadowed]: Skill[][] = [[], []];
  for (const all of rivals.values()) {
    const ranked = all.length > 1 ? byPrecedence(all, claim) : all;
    for (const skill of ranked) {
      for (const finding of findings.get(skill) ?? []) {
        diagnostics.push(diagnose(skill.path, finding));
      }
      if (skill === ranked[0]) skills.push(skill);
      else {
        shadowed.push(skill);
        diagnostics.push(duplicate(skill, ranked[0]));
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
