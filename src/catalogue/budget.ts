// Decides how much of each skill stays when the catalogue is over its budget.
import { withKin } from "../match/kin.ts";
import { HEADS_ONLY, Matcher } from "../match/matcher.ts";
import { namesIn } from "../match/words.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import type { Page, Plan } from "./page.ts";
import { shorten } from "./shorten.ts";

/** This many of the best matches for a prompt stay whole. */
const BEST = 3;
/** The characters that the other matches keep. */
export const MATCH_LENGTH = 80;
/** Fills a page with headers and entries, the most needed first. */
export function plan(
  skills: Skill[],
  page: Page,
  prompt = "",
): Plan {
  const isNamed = namesIn(prompt);
  const ranked = new Matcher(skills, HEADS_ONLY).rank(prompt);
  const matches = withKin(ranked, skills);
  const ordered = [...new Set([...matches, ...skills])];

  const essential = [
    ...new Set([
      ...ordered.filter(({ name }) => isNamed(name)),
      ...ordered.filter(({ pinned }) => pinned),
    ]),
  ];
  if (!page.addNames(essential) || !page.describeEvenly(essential)) {
    return page.kept;
  }
  for (const { skill } of ranked.slice(0, BEST)) {
    page.add(skill, summaryOf(skill));
  }
  // A skill that is not named does not exist, so names go first while cheap.
  if (page.fitsNames(ordered, page.room / 2)) page.addNames(ordered);
  matches.every((skill) =>
    page.add(skill, shorten(summaryOf(skill), MATCH_LENGTH))
  );
  if (page.addNames(ordered)) page.describeEvenly(ordered);
  return page.kept;
}
