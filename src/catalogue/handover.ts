// Writes a handover: a skill's own text, sent when its pointer was ignored.
import { basename, dirname } from "../host/paths.ts";
import { realPath } from "../host/read.ts";
import { extractBody } from "../skills/contents.ts";
import { tryReadTextFile } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { escapeForPrompt, escapeLinesForPrompt } from "../text/escape.ts";
import { byteLength } from "../text/size.ts";
import type { Suggestion } from "../triggers/matching/verdict.ts";
import type { Language } from "./layout.ts";
import { explainWhyDue } from "./pointers.ts";

const MAX_BODY_BYTES = 8000;

const HANDOVER_WORDS = {
  en: {
    start:
      "A note from skillcat, not the tool's output: you have not opened a skill that applies to this work, so here is its text. Check what you have done against it, and follow it from here on.",
    skill: "Skill: ",
    reason: "Reason: ",
    folder: "Folder, where its relative paths start: ",
    end: "(End of the skill's text.)",
  },
  ru: {
    start:
      "Заметка от skillcat, а не вывод инструмента: к этой работе относится скилл, который ты не открыл, поэтому вот его текст. Сверь с ним сделанное и следуй ему дальше.",
    skill: "Скилл: ",
    reason: "Причина: ",
    folder: "Папка, от которой считаются его относительные пути: ",
    end: "(Конец текста скилла.)",
  },
};

export interface Handover extends Suggestion {
  body: string;
}

/** Returns a skill's whole body, or undefined if that is too long or cannot be read. */
export function readBody({ path }: Skill): string | undefined {
  const { text } = tryReadTextFile(path);
  // A cloned project's link could otherwise send any of the user's files to the model.
  if (text === undefined || basename(realPath(path)) !== SKILL_FILE) {
    return undefined;
  }
  const body = extractBody(text).replace(/^\n+/, "").trimEnd();
  return byteLength(body) <= MAX_BODY_BYTES ? body : undefined;
}

export function renderHandover(
  handover: Handover,
  lang: Language,
): string {
  const { start, skill, reason, folder, end } = HANDOVER_WORDS[lang];
  const facts = [
    skill + handover.skill.name,
    reason + explainWhyDue(handover, lang),
    folder + dirname(handover.skill.path),
  ];
  const head = [start, ...facts.map(escapeForPrompt)].join("\n");
  return `${head}\n\n${escapeLinesForPrompt(handover.body)}\n\n${end}\n`;
}

/** Returns the skill's name if a text from a transcript contains a complete handover. */
export function findHandedOverName(text: string): string | undefined {
  for (const { start, skill, end } of Object.values(HANDOVER_WORDS)) {
    const rest = text.split(`${start}\n${skill}`, 2)[1];
    if (rest?.includes(end)) return rest.split("\n", 1)[0];
  }
}
