// For harnesses that keep every injection: send only what is news.
import { MATCH_LENGTH } from "../catalogue/budget.ts";
import { fit } from "../catalogue/render.ts";
import type { Plan } from "../catalogue/sheet.ts";
import { suggest } from "../project/library.ts";
import { summaryOf } from "../skills/skill.ts";
import { digest } from "../text/digest.ts";
import { fitBeside, type Injection } from "./injection.ts";
import type { Memory } from "./memory.ts";

const MORE = { en: "More skills ({dir})", ru: "Ещё скиллы ({dir})" };

/** The part of the catalogue that the conversation has not had, and what it then has. */
export function news(
  memory: Memory,
  { catalogue, options }: Injection,
  reserved: number,
): [string, Memory] {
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
    const described = cut && describedIn(cut);
    return [text, { ...memory, skills, described, message: undefined }];
  }

  // A suggestion describes the skill that the prompt needs by itself.
  const { described } = memory;
  if (!described || options.suggest) return ["", memory];
  const needed = suggest(catalogue, options.prompt ?? "").map(({ skill }) =>
    skill
  )
    .filter(({ name }) => !described.includes(name));
  const { text, cut } = fit({ ...catalogue, skills: needed }, {
    ...options,
    header: MORE[lang ?? "en"],
  });
  const added = cut ? describedIn(cut) : needed.map(({ name }) => name);
  return [needed.length > 0 ? text : "", {
    ...memory,
    described: [...described, ...added],
  }];
}

function describedIn(plan: Plan): string[] {
  return [...plan]
    .filter(([skill, text]) =>
      text === summaryOf(skill) || text.length >= MATCH_LENGTH
    )
    .map(([{ name }]) => name);
}
