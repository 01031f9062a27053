// Writes suggestions as pointers for the model, and finds those in a transcript.
import { getFullDescription } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { escapeForPrompt } from "../text/escape.ts";
import { byteLength } from "../text/size.ts";
import {
  MAX_SUGGESTIONS,
  type Suggestion,
} from "../triggers/matching/verdict.ts";
import type { Language } from "./layout.ts";
import { shorten } from "./shorten.ts";

/** Some harnesses append our text to a tool's output unmarked, so it says where it comes from. */
const POINTER_INSTRUCTIONS = {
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

/** A `reminder` is the second, firmer pointer. */
type Occasion = keyof typeof POINTER_INSTRUCTIONS;

const REASON_WORDS = {
  en: { file: "matches", command: "you ran" },
  ru: { file: "подходит под", command: "запущено" },
};

export const POINTER_BYTES = 900;
/** These are tried in order, until the pointers fit. */
const DESCRIPTION_LENGTHS = [200, 160, 120, 90, 64, 40, 0];
/** Finds the start of a text's last clause or, if that is over 50 characters, of its last word. */
const LAST_CLAUSE_OR_WORD = /(?<=[.,;:] )[^.,;:]{0,50}$|(?<= )\S{0,50}$/;

/** A suggestion, with as much of its reason and description as there is room for. */
export interface Pointer extends Suggestion {
  about: string;
}

/** Returns as many as fit in `POINTER_BYTES`. The skills named in `known` get no description. */
export function buildPointers(
  suggestions: Suggestion[],
  occasion: Occasion,
  lang: Language,
  known: string[] = [],
): Pointer[] {
  if (suggestions.length === 0) return [];
  for (const length of DESCRIPTION_LENGTHS) {
    const pointers = suggestions.map((suggestion) => {
      const { skill, words } = suggestion;
      const why = explainWhyDue(suggestion, lang);
      const bestWord = why ? undefined : words[0];
      const description = length > 0 && !known.includes(skill.name) &&
        shortenKeepingWord(getFullDescription(skill), length, bestWord);
      const about = [why, description].filter(Boolean).join(". ");
      return { ...suggestion, about };
    });
    const size = byteLength(renderPointers(pointers, occasion, lang));
    if (size <= POINTER_BYTES) return pointers;
  }
  return buildPointers(suggestions.slice(0, -1), occasion, lang, known);
}

/** Writes an instruction, and a numbered line for each pointer. */
export function renderPointers(
  pointers: Pointer[],
  occasion: Occasion,
  lang: Language,
): string {
  if (pointers.length === 0) return "";
  const instruction = POINTER_INSTRUCTIONS[occasion][lang];
  const lines = pointers.map(({ skill: { name, path }, about }, at) =>
    escapeForPrompt(`${at + 1}. ${name}${about ? `: ${about}` : ""} (${path})`)
  );
  return `${[instruction, ...lines].join("\n")}\n`;
}

/** Says which file or command made a skill due. Other reasons need no explanation. */
export function explainWhyDue(
  { reason, trigger = "", words: [file = ""] }: Suggestion,
  lang: Language,
): string | undefined {
  if (reason !== "file" && reason !== "command") return undefined;
  const quoted = (text: string) =>
    JSON.stringify(text.length > 60 ? `…${text.slice(-60)}` : text);
  const why = `${REASON_WORDS[lang][reason]} ${quoted(trigger)}`;
  return reason === "file" ? `${quoted(file)} ${why}` : why;
}

/** If shortening would drop the word that matched the prompt best, that word's clause is kept too. */
function shortenKeepingWord(text: string, length: number, word = ""): string {
  const short = shorten(text, length);
  const stem = word.slice(0, 6);
  if (length < 120 || short.toLowerCase().includes(stem)) return short;
  const at = text.toLowerCase().indexOf(stem);
  if (at < 0) return short;
  const clauseStart = text.slice(0, at).search(LAST_CLAUSE_OR_WORD);
  const start = shorten(text.slice(0, clauseStart), length * 0.6);
  return `${start} ${shorten(text.slice(clauseStart), length * 0.4)}`;
}

/** Returns the names of the skills that a text from a transcript points at. */
export function findPointedNames(
  text: string,
  occasions: Occasion[] = ["prompt", "tool", "reminder"],
): string[] {
  // A harness may join the texts of several set-ups.
  const blocks = occasions
    .flatMap((occasion) => Object.values(POINTER_INSTRUCTIONS[occasion]))
    .flatMap((instruction) => text.split(`${instruction}\n`).slice(1));
  const isPointer = (line: string, at: number) =>
    line.startsWith(`${at + 1}. `) && line.includes(`${SKILL_FILE})`);
  return blocks.flatMap((block) =>
    block.split("\n", MAX_SUGGESTIONS).filter(isPointer)
  )
    .map((line) => line.slice("1. ".length).split(/: | \(/, 1)[0]);
}
