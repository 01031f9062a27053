// Finds the skills that a prompt names.
import { getBareName, type Skill } from "../../skills/skill.ts";
import { classifyWord } from "./vocabulary.ts";
import { createNameTest, foldText, LITERAL } from "./words.ts";

/**
 * `asked` can only mean the skill: a name of several words, `/name`, `$name` or
 * "the name skill". `mentioned` is a one-word name that is not an everyday word.
 */
export type Naming = "asked" | "mentioned";

export function findNamedSkills(
  prompt: string,
  skills: Skill[],
): Map<Skill, Naming> {
  // A name inside a path or an address names a folder or a page, not the skill.
  const isPath = (literal: string) =>
    /[./\\@]/.test(literal) &&
    !skills.some(({ name }) => name === literal.replace(/^\//, ""));
  const text = prompt.split(LITERAL)
    .filter((piece, at) => at % 2 === 0 || !isPath(piece)).join("");
  const hasName = createNameTest(text);
  const named = new Map<Skill, Naming>();
  for (const skill of skills) {
    // A plugin's skill may be called without the plugin's name.
    const name = getBareName(skill);
    if (!hasName(name)) continue;
    if (/[-_ ]/.test(name) || isCalledAsSkill(foldText(name), foldText(text))) {
      named.set(skill, "asked");
    } else if (!isEverydayName(skill, skills)) named.set(skill, "mentioned");
  }
  return named;
}

function isCalledAsSkill(name: string, prompt: string): boolean {
  const escaped = name.replace(/[^\w\xc0-\uffff]/g, "\\$&");
  // These three match `/name` or `$plugin:name`, "skill name" and "name skill".
  const signBefore = "(?:^|[\\s(`])[/$](?:[\\w-]{1,64}:)?";
  const nounBefore = "(?:skill|скилл?|навык)[а-я]{0,2}:? [`\"'«]?";
  const nounAfter = "[`\"']? ?(?:skill|技能)";
  const nameEnd = "(?![\\wа-я/-]|\\.\\w)";
  return new RegExp(
    `(?:${signBefore}|${nounBefore})${escaped}${nameEnd}|${escaped}${nounAfter}`,
  ).test(prompt);
}

/** Whether a name is also an ordinary word, judging by its form, our lists and the other descriptions. */
function isEverydayName(skill: Skill, skills: Skill[]): boolean {
  const word = foldText(getBareName(skill));
  const isNotEnglish = /^[^ -~]/.test(word);
  const isCommonNoun = /(?:ing|tion|ment|ity)s?$/.test(word);
  return isNotEnglish || isCommonNoun || word.length === 1 ||
    classifyWord(word) !== "special" ||
    skills.some((other) =>
      other !== skill && other.description.includes(` ${word} `)
    );
}
