// Writes a ticket for a mistake. Tickets go into git and lessons into
// prompts, so only the words that show the mistake are kept.
import type { Language } from "../catalogue/layout.ts";
import { harmlessWords } from "./harmless.ts";
import { lessonProblem } from "./lesson.ts";
import type { Mistake, Refused } from "./mistakes.ts";
import type { MisuseKind } from "./misuse.ts";
import { type RefusalName, REFUSALS } from "./refusals.ts";

/** `bad` is the wrong word, `head` the command before it, and `mend` what worked. */
type Phrases = (
  bad: string,
  head: string,
  mend: string,
) => Record<MisuseKind, [title: string, lesson: string]>;

const PHRASES: Record<Language, Phrases> = {
  en: (bad, head, mend) => ({
    flag: [
      `${head} has no ${bad}`,
      `${head} has no ${bad}; ${mend ? `use ${mend}` : "leave it out"}.`,
    ],
    subcommand: [`There is no ${bad}`, `There is no ${bad}; use ${mend}.`],
    program: [`${bad} is not found`, `${bad} is not found; use ${mend}.`],
    folder: [
      `${head} was run in the wrong folder`,
      `Run ${head} in ${mend || "the project's root"}.`,
    ],
    usage: [
      `${head} was given the wrong arguments`,
      `Call ${head} as ${mend}.`,
    ],
  }),
  ru: (bad, head, mend) => ({
    flag: [
      `У ${head} нет ${bad}`,
      `У ${head} нет ${bad}; ${
        mend ? `используй ${mend}` : "не указывай его"
      }.`,
    ],
    subcommand: [
      `Нет команды ${bad}`,
      `Нет команды ${bad}; используй ${mend}.`,
    ],
    program: [
      `Не найдена команда ${bad}`,
      `Команда ${bad} не найдена; используй ${mend}.`,
    ],
    folder: [
      `${head} запущен не в той папке`,
      `Запускай ${head} в ${mend || "корне проекта"}.`,
    ],
    usage: [
      `${head} вызван с неверными аргументами`,
      `Вызывай ${head} так: ${mend}.`,
    ],
  }),
};

const REFUSAL_PHRASES: Record<
  Language,
  Record<RefusalName, [title: string, lesson?: string]>
> = {
  en: {
    glob: [
      "zsh refuses a glob that matches no file",
      "zsh refuses an unquoted `*`, `?` or `[` that matches no file; quote an argument that has one.",
    ],
    equals: [
      "zsh refuses a word that starts with `=`",
      "zsh takes a word that starts with `=` for a program's name; quote it.",
    ],
    status: [
      "`status` is read-only in zsh",
      "`status` is read-only in zsh; give the variable another name.",
    ],
    timeout: [
      "`timeout` is not found",
      "`timeout` is not found; run the command without it.",
    ],
    substitution: ["The shell refuses a substitution"],
    cd: [
      "`cd` does not find a relative folder",
      "The shell may not be in the folder that you expect; give `cd` an absolute path.",
    ],
  },
  ru: {
    glob: [
      "zsh отвергает шаблон, под который не подходит ни один файл",
      "zsh отвергает `*`, `?` или `[` без кавычек, если ни один файл не подходит; бери такой аргумент в кавычки.",
    ],
    equals: [
      "zsh отвергает слово, которое начинается с `=`",
      "zsh считает слово, которое начинается с `=`, именем программы; бери его в кавычки.",
    ],
    status: [
      "`status` в zsh доступна только для чтения",
      "`status` в zsh доступна только для чтения; назови переменную иначе.",
    ],
    timeout: [
      "Не найдена команда `timeout`",
      "Команда `timeout` не найдена; запускай без неё.",
    ],
    substitution: ["Оболочка отвергает подстановку"],
    cd: [
      "`cd` не находит папку по относительному пути",
      "Оболочка может быть не в той папке; давай `cd` абсолютный путь.",
    ],
  },
};

export interface TicketText {
  /** The same for one mistake, whatever its other arguments and its language. */
  mistake: string;
  /** The key under which an earlier release may have filed it. It is never written. */
  formerKey?: string;
  title: string;
  lesson?: string;
  /** What the error was recognised by, and the wrong word. */
  error: string;
}

/** Undefined when the mistake cannot be told without a word that is unsafe to keep. */
export function ticketTextFor(
  found: Mistake,
  roots: string[],
  lang: Language,
): TicketText | undefined {
  if ("refusal" in found) return refusalText(found, lang);
  const { kind, sign, formerKey } = found.misuse;
  const kept = harmlessWords(found, roots);
  if (!kept) return undefined;
  const { head, bad, mend = [] } = kept;
  const code = (words: string[]) =>
    words.length > 0 ? `\`${words.join(" ")}\`` : "";
  const [title, lesson] = PHRASES[lang](
    code(kind === "subcommand" ? [...head, ...bad] : bad),
    code(head),
    code(kind === "usage" ? [...head, ...mend] : mend),
  )[kind];
  if (lessonProblem(lesson)) return undefined;
  return {
    mistake: [kind, ...head, ...bad].join(" "),
    formerKey,
    title,
    lesson: kept.mend && lesson,
    error: [sign, ...bad].join(": "),
  };
}

function refusalText(
  { refusal: { name }, isMended }: Refused,
  lang: Language,
): TicketText {
  const [title, lesson] = REFUSAL_PHRASES[lang][name];
  return {
    mistake: `shell ${name}`,
    title,
    lesson: isMended ? lesson : undefined,
    error: REFUSALS[name].sign,
  };
}
