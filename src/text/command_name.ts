// Names each command of a shell line in up to three words, such as `git push` or `npm run lint`.
import {
  programName,
  skipToProgram,
  TASK_RUNNER,
  withInnerCommands,
} from "./command_words.ts";
import { listCommandWords } from "./shell_syntax.ts";

export interface NamedCommand {
  /** The program without its folder, and its subcommand if it has one. */
  name: string[];
  /** All its words, including those of a runner such as `sudo`. */
  words: string[];
  /** Whether it is a general tool, such as `cd` or `grep`, and so seldom the line's purpose. */
  isUtility: boolean;
}

const UTILITIES = new Set(
  `[ [[ awk cat cd chmod cp cut diff done echo egrep exit export fd fi find for
  grep head jq less ls mkdir mv nl printf pwd read rg rm sed set sleep sort tail
  tee test touch tr true uniq wc which`.split(/\s+/),
);

const SUBCOMMAND = /^[a-z][a-z\d:_-]{0,30}$/;

export function nameCommands(line: string): NamedCommand[] {
  return listCommandWords(line).map(skipToProgram)
    .filter((words) => words.length > 0)
    .map((words) => {
      const name = nameCommand(words);
      return { name, words, isUtility: UTILITIES.has(name[0]) };
    });
}

function nameCommand(words: string[]): string[] {
  const program = programName(words[0]);
  const runsTasks = TASK_RUNNER.test(program) || program === "deno";
  const [, inner] = withInnerCommands(words);
  // A word with a space in it is code for an interpreter, and not the name of a script.
  if (inner && !runsTasks && !/\s/.test(inner[0])) return nameCommand(inner);
  const isScript = program.includes(".");
  if (isScript || UTILITIES.has(program)) return [program];

  const [verb = "", task = ""] = program === "git"
    ? skipGitOptions(words.slice(1))
    : words.slice(1);
  if (!SUBCOMMAND.test(verb)) return [program];
  const namesTask = runsTasks && /^(?:run|task|exec)$/.test(verb);
  return namesTask && SUBCOMMAND.test(task)
    ? [program, verb, task]
    : [program, verb];
}

function skipGitOptions(args: string[]): string[] {
  if (/^-[Cc]$/.test(args[0])) return skipGitOptions(args.slice(2));
  return args[0]?.startsWith("--") ? skipGitOptions(args.slice(1)) : args;
}
