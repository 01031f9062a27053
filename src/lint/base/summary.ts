// Sums up what a change did to the skills, for the person who reviews it.
import { renderWithinBudget } from "../../catalogue/render.ts";
import { relative, resolve } from "../../host/paths.ts";
import { tryStat } from "../../host/read.ts";
import { tryReadTextFile } from "../../skills/read.ts";
import { getFullDescription, type Skill } from "../../skills/skill.ts";
import { maskSecrets } from "../../text/secrets.ts";
import { byteLength } from "../../text/size.ts";
import {
  createOverlapMeasure,
  createSimilarTextFinder,
} from "../../triggers/matching/similarity.ts";
import type { BaseDiff, Side } from "./difference.ts";

/** How the skills of the working tree differ from those of the base. */
export interface Comparison {
  /** The commit that the working tree was compared with. */
  commit: string;
  /** How many diagnostics were left out because the base has them too. */
  known: number;
  /** How many were left out because their files are ignored by git, or outside the repository. */
  unversioned: number;
  /** The names of the new skills. */
  added: string[];
  /** The names of the skills that are gone. */
  removed: string[];
  /** The skills that have another name now. */
  renamed: { from: string; to: string }[];
  /** The names of the skills that kept their name, and whose files or triggers differ. */
  changed: string[];
  /** The size of the whole catalogue, with no budget. */
  bytes: { before: number; after: number };
  /** Each new description or phrase, with the skills that have the largest `share` of its words. */
  overlaps: {
    skill: string;
    kind: "description" | "phrase";
    text: string;
    nearest: { name: string; share: number }[];
  }[];
}

const MAX_OVERLAPS = 3;
const MIN_OVERLAP_SHARE = 0.2;

export function summariseChange(
  { base, now, successors }: BaseDiff,
): Omit<Comparison, "commit" | "known" | "unversioned"> {
  const oldVersions = new Map<Skill, Skill>();
  const renamed: Comparison["renamed"] = [];
  const changed: string[] = [];
  for (const [from, to] of successors) {
    const before = base.skillsByFolder.get(from)!;
    const after = now.skillsByFolder.get(to)!;
    oldVersions.set(after, before);
    if (before.name !== after.name) {
      renamed.push({ from: before.name, to: after.name });
    } else if (from !== to || serialise(base, from) !== serialise(now, to)) {
      changed.push(after.name);
    }
  }
  const skills = [...now.skillsByFolder.values()];
  // The catalogue names its directories, so the temporary copy's path would change its size.
  const toProjectPath = (path: string) =>
    resolve(now.top, relative(base.top, path));
  const oldSkills = [...base.skillsByFolder].map(([folder, skill]) => ({
    ...skill,
    path: toProjectPath(skill.path),
    dir: now.skillsByFolder.get(folder)?.dir ?? toProjectPath(skill.dir),
  }));
  return {
    added: skills.filter((skill) => !oldVersions.has(skill))
      .map(({ name }) => name),
    removed: [...base.skillsByFolder]
      .filter(([folder]) => !successors.has(folder))
      .map(([, { name }]) => name),
    renamed,
    changed,
    bytes: { before: catalogueBytes(oldSkills), after: catalogueBytes(skills) },
    overlaps: findOverlaps(skills, oldVersions),
  };
}

/** Turns a skill's triggers and files into one text, in which line ends make no difference. */
function serialise(side: Side, folder: string): string {
  const contents = side.filesByFolder.get(folder)!.toSorted().map((name) => {
    const path = resolve(side.top, name);
    const text = tryReadTextFile(path).text?.replaceAll("\r\n", "\n");
    return [name, text ?? tryStat(path)?.size];
  });
  return JSON.stringify([side.skillsByFolder.get(folder)!.triggers, contents]);
}

function catalogueBytes(skills: Skill[]): number {
  return byteLength(renderWithinBudget({ skills, diagnostics: [] }, {}).text);
}

/** Lists a skill's description and its trigger phrases. */
function listWordings(skill: Skill) {
  const phrases = skill.triggers?.phrases ?? [];
  return [
    { kind: "description" as const, text: getFullDescription(skill) },
    ...phrases.map((text) => ({ kind: "phrase" as const, text })),
  ];
}

function findOverlaps(
  skills: Skill[],
  oldVersions: Map<Skill, Skill>,
): Comparison["overlaps"] {
  const newWordings = skills.flatMap((skill) => {
    const old = oldVersions.get(skill);
    const known = old ? listWordings(old) : [];
    return listWordings(skill).filter(({ kind, text }) =>
      text && !known.some((one) => one.kind === kind && one.text === text)
    ).map((wording) => ({ skill: skill.name, ...wording }));
  });
  if (newWordings.length === 0) return [];
  const shown = skills.filter(({ hidden }) => !hidden);
  const texts = shown.map((skill) =>
    [skill.name, ...listWordings(skill).map(({ text }) => text)].join(". ")
  );
  const measureOverlaps = createOverlapMeasure(texts);
  const findCandidates = createSimilarTextFinder(texts, 100);
  return newWordings.map(({ skill, kind, text }) => {
    const overlap = measureOverlaps(text);
    const nearest = findCandidates(text)
      .filter((index) => shown[index].name !== skill)
      .map((index) => ({
        name: shown[index].name,
        share: Math.round(100 * overlap(index).share) / 100,
      }))
      .filter(({ share }) => share >= MIN_OVERLAP_SHARE)
      .sort((a, b) => b.share - a.share).slice(0, MAX_OVERLAPS);
    return { skill, kind, text: maskSecrets(text), nearest };
  });
}
