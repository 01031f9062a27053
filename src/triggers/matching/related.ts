// Adds to a ranking the skills whose names resemble those of the best matches. A
// prompt may match `jira-status` when it needs `jira-triage`, and a catalogue has
// room for both.
import type { Skill } from "../../skills/skill.ts";
import type { Match } from "./matcher.ts";

/** How many of the best matches bring related skills with them. */
const MAX_LEADING_MATCHES = 5;
/** The most that a shared part of a name adds, as a share of the best score. */
const MAX_RELATED_GAIN = 0.2;

/** Returns the matched skills and those related to them, likeliest first. */
export function addRelatedSkills(matches: Match[], skills: Skill[]): Skill[] {
  const splitName = ({ name }: Skill) => name.split(/[-_:]/);
  const scores = new Map(
    matches.map(({ skill, score }) => [skill, score / matches[0].score]),
  );
  const parts = matches.slice(0, MAX_LEADING_MATCHES)
    .flatMap(({ skill }) => splitName(skill));
  for (const part of new Set(parts)) {
    const related = skills.filter((skill) =>
      skill.name.includes(part) && splitName(skill).includes(part)
    );
    // The more names share a part, the less it says about each.
    if (related.length > skills.length / 2) continue;
    const gain = MAX_RELATED_GAIN * Math.log(skills.length / related.length) /
      Math.log(skills.length + 1);
    for (const skill of related) {
      scores.set(skill, (scores.get(skill) ?? 0) + gain);
    }
  }
  // Engines may differ in the last bit of a logarithm, and rounding keeps the order the same.
  return [...scores].sort((a, b) => Math.round((b[1] - a[1]) * 1e6))
    .map(([skill]) => skill);
}
