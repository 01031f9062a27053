// What a change did to the skills, for its reviewer.
import { renderWithinBudget } from "../../catalogue/render.ts";
import { relative, resolve } from "../../host/paths.ts";
import { tryStat } from "../../host/read.ts";
import { nearestAmong, overlapsWith } from "../../triggers/matching/alike.ts";
import { readWhole } from "../../skills/read.ts";
import { type Skill, summaryOf } from "../../skills/skill.ts";
import { byteLength } from "../../text/size.ts";
import { maskSecrets } from "../../text/secrets.ts";
import type { Difference, Side } from "./side.ts";

/** What the working tree has done to the skills since the base. */
export interface Comparison {
  /** The commit that was compared with. */
  commit: string;
  /** How many diagnostics were left out because the base has them too. */
  known: number;
  /** How many were left out because git ignores their files, or does not hold them. */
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

const NEAREST = 3;
const LEAST_SHARE = 0.2;

export function summarise(
  { base, now, successors }: Difference,
): Omit<Comparison, "commit" | "known" | "unversioned"> {
  const pairs = [...successors].map(([from, to]) => ({
    before: base.held.get(from)!,
    after: now.held.get(to)!,
    isSame: from === to && contentOf(base, from) === contentOf(now, to),
  }));
  const earlier = new Map(pairs.map(({ before, after }) => [after, before]));
  const skills = [...now.held.values()];
  // The catalogue names its directories, and that of the copy must not count.
  const asHere = (path: string) => resolve(now.top, relative(base.top, path));
  const oldSkills = [...base.held].map(([folder, skill]) => ({
    ...skill,
    path: asHere(skill.path),
    dir: now.held.get(folder)?.dir ?? asHere(skill.dir),
  }));
  return {
    added: skills.filter((one) => !earlier.has(one)).map(({ name }) => name),
    removed: [...base.held].filter(([folder]) => !successors.has(folder))
      .map(([, { name }]) => name),
    renamed: pairs.filter(({ before, after }) => before.name !== after.name)
      .map(({ before, after }) => ({ from: before.name, to: after.name })),
    changed: pairs.filter(({ before, after }) => before.name === after.name)
      .filter(({ isSame }) => !isSame).map(({ after }) => after.name),
    bytes: { before: catalogueBytes(oldSkills), after: catalogueBytes(skills) },
    overlaps: findOverlaps(skills, earlier),
  };
}

/** A skill's triggers and files, whatever their line ends. */
function contentOf({ top, held, files }: Side, folder: string): string {
  const contents = files.get(folder)!.toSorted().map((name) => {
    const path = resolve(top, name);
    const text = readWhole(path).text?.replaceAll("\r\n", "\n");
    return [name, text ?? tryStat(path)?.size];
  });
  return JSON.stringify([held.get(folder)!.triggers, contents]);
}

function catalogueBytes(skills: Skill[]): number {
  return byteLength(renderWithinBudget({ skills, diagnostics: [] }, {}).text);
}

/** `earlier` gives a skill as it was at the base. */
function findOverlaps(
  skills: Skill[],
  earlier: Map<Skill, Skill>,
): Comparison["overlaps"] {
  const phrasesOf = (skill?: Skill) => skill?.triggers?.phrases ?? [];
  const fresh = skills.flatMap((skill) => {
    const old = earlier.get(skill);
    const text = summaryOf(skill);
    return [
      ...text && text !== (old && summaryOf(old))
        ? [{ skill, kind: "description" as const, text }]
        : [],
      ...phrasesOf(skill).filter((text) => !phrasesOf(old).includes(text))
        .map((text) => ({ skill, kind: "phrase" as const, text })),
    ];
  });
  if (fresh.length === 0) return [];
  const shown = skills.filter(({ hidden }) => !hidden);
  const texts = shown.map((skill) =>
    [skill.name, summaryOf(skill), ...phrasesOf(skill)].join(". ")
  );
  const [compare, candidates] = [overlapsWith(texts), nearestAmong(texts, 100)];
  return fresh.map(({ skill, kind, text }) => {
    const overlap = compare(text);
    const nearest = candidates(text)
      .filter((at) => shown[at].name !== skill.name)
      .map((at) => ({
        name: shown[at].name,
        share: Math.round(100 * overlap(at).share) / 100,
      }))
      .filter(({ share }) => share >= LEAST_SHARE)
      .sort((a, b) => b.share - a.share).slice(0, NEAREST);
    return { skill: skill.name, kind, text: maskSecrets(text), nearest };
  });
}
