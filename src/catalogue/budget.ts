// Decides how much of each skill stays when the catalogue is over its budget.
import { withKin } from "../triggers/matching/kin.ts";
import { HEADS_ONLY, Matcher } from "../triggers/matching/matcher.ts";
import { namesIn } from "../triggers/matching/words.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import type { BudgetTracker, Plan } from "./budget_tracker.ts";
import { shorten } from "./shorten.ts";

/** This many of the best matches for a prompt stay whole. */
const BEST = 3;
/** The characters that the other matches keep. */
export const MATCH_LENGTH = 80;
/** With this many characters of a description, the model can choose without a guess of ours. */
export const SEEN_LENGTH = 160;
/** The bytes that a hook sends where each turn's text stays in the history. */
export const DEFAULT_BUDGET = 10_000;

/** Fills a sheet with headers and entries, the most needed first. */
export function plan(skills: Skill[], sheet: BudgetTracker, prompt = ""): Plan {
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
  if (!sheet.addNames(essential) || !sheet.describeEvenly(essential)) {
    return sheet.kept;
  }
  for (const { skill } of ranked.slice(0, BEST)) {
    sheet.add(skill, summaryOf(skill));
  }
  // An agent cannot use a skill that it has not heard of, so all names go first if they fit in half the room.
  sheet.addNamesWithin(ordered, sheet.room / 2);
  for (const skill of matches) {
    if (!sheet.add(skill, shorten(summaryOf(skill), MATCH_LENGTH))) break;
  }
  if (sheet.addNames(ordered)) sheet.describeEvenly(ordered);
  return sheet.kept;
}
