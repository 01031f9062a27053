// Chooses the skills to point at, each once. It reads and writes nothing itself.
import { pointers } from "../catalogue/pointers.ts";
import type { Harness } from "../harnesses/harness.ts";
import { basename, dirname } from "../host/paths.ts";
import { dueAfter, firstMatch } from "../match/after_tool.ts";
import { Matcher } from "../match/matcher.ts";
import { type Suggestion, suggestionsFor } from "../match/suggest.ts";
import { MOST } from "../match/verdict.ts";
import { bareName, type Skill } from "../skills/skill.ts";
import { inert } from "../text/escape.ts";
import type { ToolUse } from "./activity.ts";
import type { Offer } from "./injection.ts";
import type { Additions, Memory } from "./memory.ts";

export function pointersForPrompt(
  prompt: string,
  { typedSkill }: Harness,
  offer: Offer,
  memory: Memory,
  mayGuess: (skill: Skill) => boolean,
): Additions {
  const skills = offer.candidates();
  const typed = typedSkill ? [...prompt.matchAll(typedSkill)] : [];
  const loaded = skillsCalled(typed.map(([, name]) => name), skills)
    .filter(offer.nativeOf);
  const matcher = new Matcher(skills, offer.depth);
  const due = suggestionsFor(matcher, prompt, { mayGuess });
  return pointOnce(due, loaded, offer, memory);
}

export function pointersAfterTool(
  use: ToolUse,
  { native }: Harness,
  offer: Offer,
  memory: Memory,
): Additions {
  const skills = offer.candidates();
  const due = dueAfter(skills, use);
  // A harness that acts on `paths` does so for its file tools, not for the shell.
  const announced = native.honoursPaths && use.commands.length === 0
    ? due.map(({ skill }) => skill).filter((skill) =>
      firstMatch(skill.paths ?? [], use.files) && offer.nativeOf(skill)
    )
    : [];
  const opened = skillsCalled(use.opened, skills);
  return pointOnce(due, [...opened, ...announced], offer, memory);
}

/** Points at what is due, but not at the skills that the agent `has` by other means. */
function pointOnce(
  due: Suggestion[],
  has: Skill[],
  { options }: Offer,
  memory: Memory,
): Additions {
  const had = memory.suggested ?? [];
  const fresh = due.filter(({ skill, reason }) =>
    !has.includes(skill) && (reason === "name" || !had.includes(skill.name))
  ).slice(0, MOST);
  const text = pointers(fresh, options.lang, had);
  // One that found no room is still to be pointed at.
  const pointed = fresh.map(({ skill }) => skill).filter(({ path }) =>
    text.includes(inert(path))
  );
  const names = [...has, ...pointed].map(({ name }) => name);
  const suggested = [...new Set([...had, ...names])];
  return { text, memory: { ...memory, suggested } };
}

/** Finds each skill by its name or its folder's path. Failing that, a copy or a link has the same last part. */
function skillsCalled(calls: string[], skills: Skill[]): Skill[] {
  return [...new Set(calls)].flatMap((call) => {
    const last = bareName({ name: basename(call) });
    return skills.find(({ name, path }) =>
      name === call || dirname(path) === call
    ) ??
      skills.find((skill) =>
        bareName(skill) === last || basename(dirname(skill.path)) === last
      ) ?? [];
  });
}
