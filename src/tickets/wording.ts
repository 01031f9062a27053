// Words a ticket for a mended misuse. Tickets go into git and lessons into
// prompts, so only the words that show the mistake are kept.
import type { Language } from "../catalogue/layout.ts";
import { absolute, basename, isInside, relative } from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { oneLine } from "../text/one_line.ts";
import { masked } from "../text/secrets.ts";
import type { Mended } from "./mistakes.ts";
import type { MisuseKind } from "./misuse.ts";

type Wordings = Record<
  MisuseKind,
  (bad: string, head: string, mend: string) => [title: string, lesson: string]
>;

/** `bad` is the wrong word, or all of the command's head. Each is in backticks. */
const WORDS: Record<Language, Wordings> = {
  en: {
    flag: (
      bad,
      head,
      mend,
    ) => [
      `${head} has no ${bad}`,
      `${head} has no ${bad}; ${mend ? `use ${mend}` : "leave it out"}.`,
    ],
    subcommand: (
      bad,
      _,
      mend,
    ) => [`There is no ${bad}`, `There is no ${bad}; use ${mend}.`],
    program: (
      bad,
      _,
      mend,
    ) => [`${bad} is not found`, `${bad} is not found; use ${mend}.`],
    folder: (
      _,
      head,
      mend,
    ) => [
      `${head} was run in the wrong folder`,
      `Run ${head} in ${mend || "the project's root"}.`,
    ],
    usage: (
      _,
      head,
      mend,
    ) => [`${head} was given the wrong arguments`, `Call ${head} as ${mend}.`],
  },
  ru: {
    flag: (
      bad,
      head,
      mend,
    ) => [
      `У ${head} нет ${bad}`,
      `У ${head} нет ${bad}; ${
        mend ? `используй ${mend}` : "не указывай его"
      }.`,
    ],
    subcommand: (
      bad,
      _,
      mend,
    ) => [`Нет команды ${bad}`, `Нет команды ${bad}; используй ${mend}.`],
    program: (
      bad,
      _,
      mend,
    ) => [
      `Не найдена команда ${bad}`,
      `Команда ${bad} не найдена; используй ${mend}.`,
    ],
    folder: (
      _,
      head,
      mend,
    ) => [
      `${head} запущен не в той папке`,
      `Запускай ${head} в ${mend || "корне проекта"}.`,
    ],
    usage: (
      _,
      head,
      mend,
    ) => [
      `${head} вызван с неверными аргументами`,
      `Вызывай ${head} так: ${mend}.`,
    ],
  },
};

export interface Worded {
  /** The same for one mistake, whatever its other arguments and its language. */
  mistake: string;
  title: string;
  lesson: string;
  error: string;
}

/** Undefined when the mistake cannot be told without a word that is unsafe to keep. */
export function worded(
  { misuse, mend }: Mended,
  roots: string[],
  lang: Language,
): Worded | undefined {
  const { kind, call, culprit } = misuse;
  const rootOf = (path: string) =>
    roots.filter((root) => isInside(path, root)).sort((a, b) =>
      b.length - a.length
    )[0];
  const tidy = (word: string) => {
    if (!/^(?:[/~]|[a-z]:[\\/])/i.test(word)) {
      return word.replace(/^\.\/(?=.*\/)/, "");
    }
    const root = rootOf(absolute(word));
    return root ? relative(root, absolute(word)) : basename(word);
  };
  if (kind === "folder" && !rootOf(mend[0])) return undefined;
  const [head, bad, fix] = [misuse.head, culprit ? [culprit] : [], mend].map((
    words,
  ) => words.map(tidy).filter(Boolean));
  const isSafe = (word: string) =>
    /^[\p{L}\p{N}@:./+=_…-]{1,60}$/u.test(word) && scrubbed(word) === word &&
    !word.includes("://");
  if (![...head, ...bad, ...fix].every(isSafe) || fix.length > 8) {
    return undefined;
  }

  const code = (words: string[]) =>
    words.length > 0 ? `\`${words.join(" ")}\`` : "";
  const [title, lesson] = WORDS[lang][kind](
    code(kind === "subcommand" ? [...head, ...bad] : bad),
    code(head),
    code(kind === "usage" ? [...head, ...fix] : fix),
  );
  // A program may repeat the arguments that it was given.
  const values = call.args.flatMap((arg) =>
    arg.startsWith("-") ? /=(.+)/s.exec(arg)?.[1] ?? [] : arg
  )
    .filter((value) => value.length > 2 && value !== culprit);
  const error = values.reduce(
    (line, value) => line.replaceAll(value, "…"),
    misuse.error,
  );
  return {
    mistake: [kind, ...head, ...bad].join(" "),
    title,
    lesson,
    error: oneLine(scrubbed(error)).slice(0, 160).toWellFormed(),
  };
}

/** Masks what may be a secret, and what tells whose machine it is. */
function scrubbed(text: string): string {
  const home = envIfAllowed(HOME) ?? "";
  return masked(home.length > 1 ? text.replaceAll(home, "~") : text)
    .replace(
      /(?:\/home|\/Users|[A-Z]:\\Users)[\\/][^\\/\s'"]+|(?<![\w.])\/root(?=\/)/g,
      "~",
    )
    .replace(/:\/\/[^\s/]*@/g, "://…@")
    .replace(
      /((?:key|token|secret|passw(?:or)?d|pwd|auth\w{0,9})["']?\s?[=:]\s?|bearer )(?!…)(?:bearer )?\S+/gi,
      "$1…",
    )
    .replace(/[\w+=-]{24,}/g, (run) => /\d.*\d.*\d/.test(run) ? "…" : run)
    .replace(/[\u{e0000}-\u{e007f}]/gu, "");
}
