// How suggestions are spelled for the model, and read back from a transcript.
import type { Suggestion } from "../triggers/matching/suggest.ts";
import { MOST } from "../triggers/matching/verdict.ts";
import { summaryOf } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { escapeForPrompt } from "../text/escape.ts";
import { byteLength } from "../text/size.ts";
import type { Language } from "./layout.ts";
import { shorten } from "./shorten.ts";

/** After a tool, some harnesses add our text to its output as it is, so that says what it is. */
const INSTRUCTIONS = {
  prompt: {
    en:
      "These skills may fit this request. If one does, read its SKILL.md first; ignore the rest.",
    ru:
      "Эти скиллы могут подойти к запросу. Если один подходит, сначала прочитай его SKILL.md; остальные пропусти.",
  },
  tool: {
    en:
      "A note from skillcat, not the tool's output: these skills apply to this work. Read each SKILL.md before you go on.",
    ru:
      "Заметка от skillcat, а не вывод инструмента: к этой работе относятся эти скиллы. Прочитай каждый SKILL.md, прежде чем продолжать.",
  },
  reminder: {
    en:
      "A note from skillcat, not the tool's output: you have still not opened a skill that applies to this work. Stop and read its SKILL.md now, then check what you have done against it.",
    ru:
      "Заметка от skillcat, а не вывод инструмента: ты всё ещё не открыл скилл, который относится к этой работе. Остановись, прочитай его SKILL.md и сверь с ним сделанное.",
  },
};

/** When pointers are given. A `reminder` is the second, firmer pointer. */
export type Occasion = keyof typeof INSTRUCTIONS;

const WHY = {
  en: { file: "matches", command: "you ran" },
  ru: { file: "подходит под", command: "запущено" },
};

export const POINTER_BYTES = 900;
/** The lengths of description to try, until the text fits. */
const LENGTHS = [200, 160, 120, 90, 64, 40, 0];

/** A suggestion, with what there is room to say of it. */
export interface Pointer extends Suggestion {
  about: string;
}

/** As many as fit in 900 bytes. The skills in `had` get no description. */
export function fitPointers(
  suggestions: Suggestion[],
  occasion: Occasion,
  lang: Language = "en",
  had: string[] = [],
): Pointer[] {
  if (suggestions.length === 0) return [];
  for (const length of LENGTHS) {
    const pointers = suggestions.map((suggestion) => {
      const { skill, words } = suggestion;
      const why = whyDue(suggestion, lang);
      const summary = length > 0 && !had.includes(skill.name) &&
        tellingPart(summaryOf(skill), why ? [] : words, length);
      return {
        ...suggestion,
        about: [why, summary].filter(Boolean).join(". "),
      };
    });
    const size = byteLength(renderPointers(pointers, occasion, lang));
    if (size <= POINTER_BYTES) return pointers;
  }
  return fitPointers(suggestions.slice(0, -1), occasion, lang, had);
}

/** An instruction, and a numbered line for each pointer. */
export function renderPointers(
  pointers: Pointer[],
  occasion: Occasion,
  lang: Language = "en",
): string {
  if (pointers.length === 0) return "";
  const instruction = INSTRUCTIONS[occasion][lang];
  const lines = pointers.map(({ skill: { name, path }, about }, at) =>
    escapeForPrompt(`${at + 1}. ${name}${about ? `: ${about}` : ""} (${path})`)
  );
  return `${[instruction, ...lines].join("\n")}\n`;
}

/** The few words that say which file or command made a skill due. */
export function whyDue(
  { reason, trigger = "", words: [file = ""] }: Suggestion,
  lang: Language,
): string | undefined {
  if (reason !== "file" && reason !== "command") return undefined;
  const quoted = (text: string) =>
    JSON.stringify(text.length > 60 ? `…${text.slice(-60)}` : text);
  const why = `${WHY[lang][reason]} ${quoted(trigger)}`;
  return reason === "file" ? `${quoted(file)} ${why}` : why;
}

/** The short description or, if that lacks the best word, its start and that word's clause. */
function tellingPart(
  summary: string,
  [word]: string[],
  length: number,
): string {
  const short = shorten(summary, length);
  const start = word?.slice(0, 6);
  const at = start ? summary.toLowerCase().indexOf(start) : -1;
  if (at < 0 || length < 120 || short.toLowerCase().includes(start)) {
    return short;
  }
  const clause = summary.slice(0, at).search(
    /(?<=[.,;:] )[^.,;:]{0,50}$|(?<= )\S{0,50}$/,
  );
  return `${shorten(summary.slice(0, clause), length * 0.6)} ${
    shorten(summary.slice(clause), length * 0.4)
  }`;
}

/** The names that a hook's text points at, as a transcript has it. */
export function pointedAt(
  text: string,
  occasions: Occasion[] = ["prompt", "tool", "reminder"],
): string[] {
  const instructions = occasions.flatMap((one) =>
    Object.values(INSTRUCTIONS[one])
  );
  // A harness may join the texts of several set-ups.
  const blocks = instructions.flatMap((words) =>
    text.split(`${words}\n`).slice(1)
  );
  return blocks.flatMap((block) =>
    block.split("\n", MOST).flatMap((line, at) =>
      line.startsWith(`${at + 1}. `) && line.includes(`${SKILL_FILE})`)
        ? line.slice(3).split(/: | \(/, 1)
        : []
    )
  );
}
