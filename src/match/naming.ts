// Whether a prompt asks for a skill by its name.
import type { Skill } from "../skills/skill.ts";
import { registerOf } from "./vocabulary.ts";
import { fold, namesIn } from "./words.ts";

/**
 * `asked` can only mean the skill: a name of several words, `/name`, `$name` or
 * "the name skill". `mentioned` is a one-word name that is no everyday word.
 */
export type Naming = "asked" | "mentioned";

export function namingIn(prompt: string, skills: Skill[]): Map<Skill, Naming> {
  const isSpelled = namesIn(prompt);
  const named = new Map<Skill, Naming>();
  for (const skill of skills) {
    // A plugin's skill may be called without the plugin's name.
    const name = skill.name.slice(skill.name.indexOf(":") + 1);
    if (!isSpelled(name)) continue;
    if (/[-_ ]/.test(name) || isCalled(fold(name), fold(prompt))) {
      named.set(skill, "asked");
    } else if (!isEveryday(name, skill, skills)) named.set(skill, "mentioned");
  }
  return named;
}

function isCalled(name: string, prompt: string): boolean {
  const word = name.replace(/[^\w\xc0-\uffff]/g, "\\$&");
  const noun = "(?:skill|скилл?|навык)[а-я]{0,2}";
  const end = "(?![\\wа-я/-]|\\.\\w)";
  return new RegExp(
    `(?:(?:^|[\\s(\`])[/$](?:[\\w-]{1,64}:)?|${noun}:? [\`"'«]?)${word}${end}|${word}[\`"']? ?(?:skill|技能)`,
  ).test(prompt);
}

/** By our lists, by its ending, or because other skills' descriptions use it so. */
function isEveryday(name: string, own: Skill, skills: Skill[]): boolean {
  const word = fold(name);
  if (
    /^[^ -~]|^.$|(?:ing|tion|ment|ity)s?$/.test(word) ||
    registerOf(word) !== "special"
  ) return true;
  return skills.some((skill) =>
    skill !== own && skill.description.includes(` ${word} `)
  );
}
