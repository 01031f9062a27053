// Whether a prompt asks for a skill by its name.
import { bareName, type Skill } from "../../skills/skill.ts";
import { registerOf } from "./vocabulary.ts";
import { fold, LITERAL, namesIn } from "./words.ts";

/**
 * `asked` can only mean the skill: a name of several words, `/name`, `$name` or
 * "the name skill". `mentioned` is a one-word name that is no everyday word.
 */
export type Naming = "asked" | "mentioned";

export function namingIn(text: string, skills: Skill[]): Map<Skill, Naming> {
  // A name inside a path or an address names a folder or a page.
  const prompt = text.split(LITERAL).filter((piece, at) =>
    at % 2 === 0 || !/[./\\@]/.test(piece) ||
    skills.some(({ name }) => name === piece.replace(/^\//, ""))
  ).join("");
  const isSpelled = namesIn(prompt);
  const named = new Map<Skill, Naming>();
  for (const skill of skills) {
    // A plugin's skill may be called without the plugin's name.
    const name = bareName(skill);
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

/** Whether a name is also a plain word: by our lists, its ending, or other skills' descriptions. */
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
