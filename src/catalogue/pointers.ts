// How suggestions are spelled for the model.
import type { Suggestion } from "../match/suggest.ts";
import { summaryOf } from "../skills/skill.ts";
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
