// Words the error for a skill name that does not exist.
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import type { Skill } from "./skill.ts";

export function noSuchSkillMessage(name: string, skills: Skill[]): string {
  const names = skills.map((skill) => skill.name);
  return `No skill is named ${quote(name)}${didYouMean(name, names)}`;
}
