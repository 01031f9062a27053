// For harnesses that keep every injection: send only what is news.
import { MATCH_LENGTH } from "../catalogue/budget.ts";
import type { Plan } from "../catalogue/page.ts";
import { fit, type FitOptions, visible } from "../catalogue/render.ts";
import { relevant } from "../match/rank.ts";
import type { Catalogue } from "../skills/scan.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { digest } from "../text/digest.ts";
import { prune, recall, remember } from "./memory.ts";

const MORE = { en: "More skills ({dir})", ru: "Ещё скиллы ({dir})" };

/**
 * The text that the conversation has not had. Throws when its memory cannot be
 * written: a compaction could then not have been recorded either.
 */
export function news(
  path: string,
  catalogue: Catalogue,
  options: FitOptions,
): string {
  const whole = fit(catalogue, { ...options, budget: undefined }).text;
  const skills = digest(`${options.budget} ${options.findWith} ${whole}`);
  const memory = recall(path);
  if (memory?.skills !== skills) {
    const { text, cut } = fit(catalogue, options);
    remember(path, { skills, described: cut && describedIn(cut) });
    prune();
    return text;
  }

  const { described } = memory;
  const needed: Skill[] = described
    ? relevant(visible(catalogue.skills), options.prompt ?? "")
      .filter(({ name }) => !described.includes(name))
    : [];
  if (needed.length === 0) {
    remember(path, memory);
    return "";
  }
  const header = MORE[options.lang ?? "en"];
  const { text, cut } = fit({ ...catalogue, skills: needed }, {
    ...options,
    header,
  });
  const added = cut ? describedIn(cut) : needed.map(({ name }) => name);
  remember(path, { skills, described: [...described!, ...added] });
  return text;
}

function describedIn(plan: Plan): string[] {
  return [...plan]
    .filter(([skill, text]) =>
      text === summaryOf(skill) || text.length >= MATCH_LENGTH
    )
    .map(([{ name }]) => name);
}
