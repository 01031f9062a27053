// How suggestions are spelled for the model, and read back from a transcript.
import type { Suggestion } from "../match/suggest.ts";
import { MOST } from "../match/verdict.ts";
import { summaryOf } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { inert } from "../text/escape.ts";
import { byteLength } from "../text/size.ts";
import type { Language } from "./layout.ts";
import { shorten } from "./shorten.ts";

const INSTRUCTIONS = {
  en:
    "These skills may fit this request. If one does, read its SKILL.md first; ignore the rest.",
  ru:
    "Эти скиллы могут подойти к запросу. Если один подходит, сначала прочитай его SKILL.md; остальные пропусти.",
};

const MAX_BYTES = 900;
/** The lengths of description to try, until the text fits. */
const LENGTHS = [200, 160, 120, 90, 64, 40, 0];

/**
 * An instruction and a numbered line for each suggestion, in at most 900 bytes.
 * The skills in `had` get no description.
 */
export function pointers(
  suggestions: Suggestion[],
  lang: Language = "en",
  had: string[] = [],
): string {
  if (suggestions.length === 0) return "";
  for (const length of LENGTHS) {
    const lines = suggestions.map(({ skill, words }, at) => {
      const about = length > 0 && !had.includes(skill.name) &&
        tellingPart(summaryOf(skill), words, length);
      return inert(
        `${at + 1}. ${skill.name}${about ? `: ${about}` : ""} (${skill.path})`,
      );
    });
    const text = `${[INSTRUCTIONS[lang], ...lines].join("\n")}\n`;
    if (byteLength(text) <= MAX_BYTES) return text;
  }
  return pointers(suggestions.slice(0, -1), lang, had);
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
export function pointedAt(text: string): string[] {
  const instruction = Object.values(INSTRUCTIONS).find((words) =>
    text.includes(`${words}\n1. `)
  );
  if (!instruction) return [];
  return text.slice(text.lastIndexOf(instruction)).split("\n", MOST + 1).slice(
    1,
  ).flatMap((line, at) =>
    line.startsWith(`${at + 1}. `) && line.includes(`${SKILL_FILE})`)
      ? line.slice(3).split(/: | \(/, 1)
      : []
  );
}
