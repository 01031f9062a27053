// Which skills are due after the agent has used files or run commands.
import type { Skill } from "../skills/skill.ts";
import { globMatcher } from "../text/glob.ts";
import { oncePerPath } from "../text/once_each.ts";
import { commandsRunBy } from "../text/shell_line.ts";
import type { Suggestion } from "./suggest.ts";

/** What the agent has done. */
export interface Activity {
  /** From the project's root, with slashes. */
  files: string[];
  /** Shell lines. */
  commands: string[];
}

/** The skills whose `commands` or `files` match. It ranks nothing and reads no file. */
export function dueAfter(
  skills: Skill[],
  { files, commands }: Activity,
): Suggestion[] {
  const run = commands.flatMap(commandsRunBy);
  function isRun(trigger: string): boolean {
    const [wanted] = run.length > 0 ? commandsRunBy(trigger) : [];
    return run.some((words) => startsWith(words, wanted));
  }
  return skills.flatMap((skill): Suggestion | [] => {
    const command = skill.triggers?.commands?.find(isRun);
    const due = { skill, score: 2, words: [] };
    if (command) return { ...due, reason: "command", trigger: command };
    const match = firstMatch(skill.triggers?.files ?? [], files);
    return match
      ? { ...due, reason: "file", trigger: match.glob, words: [match.file] }
      : [];
  });
}

/** A glob after `!` takes files out. A malformed one, which lint reports, matches nothing. */
export function firstMatch(
  globs: string[],
  files: string[],
): { glob: string; file: string } | undefined {
  const inside = files.filter((file) => !/^(?:\.\.\/|\/|\w:\/)/.test(file));
  if (inside.length === 0) return undefined;
  const bans = globs.filter((glob) => /^!(?!\()/.test(glob));
  const banned = bans.map((glob) => matcherOf(glob.slice(1)));
  const allowed = inside.filter((file) => !banned.some((test) => test(file)));
  for (const glob of globs.filter((glob) => !bans.includes(glob))) {
    const file = allowed.find(matcherOf(glob));
    if (file) return { glob, file };
  }
}

/** Each glob is compiled once. */
const matcherOf = oncePerPath((written): (file: string) => boolean => {
  const glob = written.replace(/^\.?\//, "").replace(/\/$/, "/**");
  try {
    return globMatcher([glob]);
  } catch {
    return () => false;
  }
});

/** Options that may stand before a subcommand and take the next word, as in `git -C DIR commit`. */
const TAKES_VALUE =
  /^(?:-[a-zA-Z]|--(?:git-dir|work-tree|prefix|cwd|dir|filter|workspace|file|namespace|context|profile|project|repo|config))$/;

/** Whether a command starts with the wanted words, with only options between them. */
function startsWith(words: string[], wanted: string[] = []): boolean {
  const [program, ...rest] = wanted;
  if (!program || !words[0]) return false;
  if (!`/${words[0]}`.endsWith(`/${program.replace(/^\.\//, "")}`)) {
    return false;
  }
  let at = 1;
  return rest.every((word) => {
    while (words[at] !== word && words[at]?.startsWith("-")) {
      const takesNext = TAKES_VALUE.test(words[at]) && words[at + 1] !== word;
      at += takesNext ? 2 : 1;
    }
    return words[at++] === word;
  });
}
