// A prompt often has the words of a skill's neighbour: `jira-triage` is needed,
// and `jira-status` matches. A catalogue has room for both.
import type { Skill } from "../../skills/skill.ts";
import type { Match } from "./matcher.ts";

/** How many of the best matches bring their kin along. */
const LEADERS = 5;
/** What the closest kin gains, as a share of the best score. */
const KINSHIP = 0.2;

/** The matches, and the skills whose names are like the best ones', likeliest first. */
export function withKin(matches: Match[], skills: Skill[]): Skill[] {
  if (matches.length === 0) return [];
  const partsOf = ({ name }: Skill) => name.split(/[-_:]/);
  const parts = new Set(
    matches.slice(0, LEADERS).flatMap(({ skill }) => partsOf(skill)),
  );
  const families = [...parts].map((part) =>
    skills.filter((skill) =>
      skill.name.includes(part) && partsOf(skill).includes(part)
    )
  );
  const scores = new Map(
    matches.map(({ skill, score }) => [skill, score / matches[0].score]),
  );
  for (const family of families) {
    // The more names share a part, the less it tells about each.
    const gain = KINSHIP * Math.log(skills.length / family.length) /
      Math.log(skills.length + 1);
    if (family.length > skills.length / 2) continue;
    for (const skill of family) {
      scores.set(skill, (scores.get(skill) ?? 0) + gain);
    }
  }
  // Engines may differ in the last bit of a logarithm; the order must not.
  return [...scores].sort((a, b) => Math.round((b[1] - a[1]) * 1e6))
    .map(([skill]) => skill);
}
