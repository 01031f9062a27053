// For harnesses that keep every injection: send only what has not been sent.
import { MATCH_LENGTH, SEEN_LENGTH } from "../catalogue/budget.ts";
import { fit, visible } from "../catalogue/render.ts";
import type { Plan } from "../catalogue/sheet.ts";
import { Matcher } from "../match/matcher.ts";
import { suggestionsFor } from "../match/suggest.ts";
import { summaryOf } from "../skills/skill.ts";
import { digest } from "../text/digest.ts";
import { fitBeside, type Offer } from "./injection.ts";
import type { Additions, Memory } from "./memory.ts";

const MORE = { en: "More skills ({dir})", ru: "Ещё скиллы ({dir})" };

/** The part of the catalogue that the conversation has not had. */
export function unsentCatalogue(
  { catalogue, options, depth }: Offer,
  reserved: number,
  memory: Memory,
): Additions {
  const { budget, findWith, format, header, lang } = options;
  const lines = catalogue.skills.map((skill) =>
    skill.hidden ? "" : `${skill.name} ${summaryOf(skill)} ${skill.path}`
  );
  const skills = digest(
    `${JSON.stringify([budget, findWith, format, header, lang])}${
      lines.join("\n")
    }`,
  );
  if (memory.skills !== skills) {
    const { text, cut } = fitBeside(reserved, catalogue, options);
    const described = cut && describedIn(cut, options);
    return {
      text,
      memory: { ...memory, skills, described, message: undefined },
    };
  }

  // A suggestion describes the skill that the prompt needs by itself.
  const { described } = memory;
  if (!described || options.suggest) return { text: "", memory };
  const matcher = new Matcher(visible(catalogue.skills), depth);
  const needed = suggestionsFor(matcher, options.prompt ?? "")
    .map(({ skill }) => skill)
    .filter(({ name }) => !described.includes(name));
  const { text, cut } = fit({ ...catalogue, skills: needed }, {
    ...options,
    header: MORE[lang ?? "en"],
  });
  const added = cut
    ? describedIn(cut, options)
    : needed.map(({ name }) => name);
  return {
    text: needed.length > 0 ? text : "",
    memory: { ...memory, described: [...described, ...added] },
  };
}

/** The skills that a cut catalogue has said enough about. */
export function describedIn(
  plan: Plan,
  { suggest }: Offer["options"],
): string[] {
  const enough = suggest ? SEEN_LENGTH : MATCH_LENGTH;
  return [...plan]
    .filter(([skill, text]) =>
      text === summaryOf(skill) || text.length >= enough
    )
    .map(([{ name }]) => name);
}
