// Finds which programs the words of one command run. It knows no program's options,
// so it tries the word after an option both as that option's value and as an operand.
import { indexBy } from "./group_by.ts";

/** These run the command that follows them. A `*` stands for an operand, such as a container. */
const RUNNERS = indexBy(
  `sudo, doas, env, exec, command, builtin, time, timeout *, gtimeout *, nice,
  nohup, stdbuf, xargs, watch, flock *, caffeinate, xvfb-run, rtk, rtk proxy,
  npx, pnpx, bunx, npm exec, npm x, pnpm, pnpm exec, pnpm dlx, yarn, yarn run,
  yarn exec, yarn dlx, bun, bun run, bun x, corepack, cross-env, dotenv,
  python -m, uv run, uv tool run, uvx, pipx run, poetry run, pipenv run,
  pdm run, hatch run, rye run, pixi run, conda run, mamba run, micromamba run,
  coverage run, bundle exec, composer exec, go tool, mise exec, mise exec *,
  mise x, mise x *, asdf exec, direnv exec *, devbox run, nix develop,
  nix develop *, op run, doppler run, dotenvx run, docker exec *,
  docker compose exec *, docker compose run *, docker-compose exec *,
  docker-compose run *`.split(/,\s+/).map((runner) => runner.split(" ")),
  ([program]) => program,
);

/** These run a script that is named by its path. */
const SCRIPT_INTERPRETER =
  /^(?:(?:ba|z|da)?sh|python|node|tsx|ruby|perl|php|pwsh)$/;
/** For these, `run NAME` and `NAME` alone mean the same task. */
export const TASK_RUNNER = /^(?:npm|pnpm|yarn|bun|composer|mise)$/;

const EXE_OR_NPM_VERSION = /\.(?:exe|cmd)$|(?<=\w)@[\w.^~-]+$/;
const PYTHON_VERSION = /(?<=(?:^|\/)(?:python|pip))3(?:\.\d+)?$/;
const SHELL_KEYWORD = /^(?:[!{]|if|then|elif|else|while|until|do)$/;
const ASSIGNMENT = /^\w+=/;
/** No real inner command starts later than this, and the limit keeps the time linear. */
const MAX_COMMAND_WORDS = 64;

/** Returns a program's name without its folder, its version or `.exe`. */
export function programName(word = ""): string {
  return withoutVersion(word).split(/[\\/]/).at(-1)!;
}

function withoutVersion(word: string): string {
  return word.replace(EXE_OR_NPM_VERSION, "").replace(PYTHON_VERSION, "");
}

/** Drops the shell's keywords and assignments that come before the program. */
export function skipToProgram(words: string[]): string[] {
  const at = words.findIndex((word) =>
    !SHELL_KEYWORD.test(word) && !ASSIGNMENT.test(word)
  );
  return at < 0 ? [] : words.slice(at);
}

/** Lists the command itself, and then each one that it may run, as `uv run pytest` runs `pytest`. */
export function withInnerCommands(words: string[]): string[][] {
  const starts = new Set(words.length > 0 ? [0] : []);
  for (const start of starts) {
    for (const inner of findInnerStarts(words, start)) starts.add(inner);
  }
  return [...starts].map((start) => words.slice(start));
}

function findInnerStarts(words: string[], start: number): number[] {
  const program = programName(words[start]);
  // `command -v` only prints where a program is.
  if (program === "command" && /^-v$/i.test(words[start + 1])) return [];
  const commands = (RUNNERS.get(program) ?? [])
    .flatMap(([, ...rest]) => matchWords(words, start + 1, rest))
    .flatMap((end) => skipOptions(words, end));
  const scripts = SCRIPT_INTERPRETER.test(program)
    ? skipOptions(words, start + 1).filter((at) => /[./]/.test(words[at]))
    : [];
  return [...commands, ...scripts].filter((at) => !isSkippable(words[at]));
}

/** Whether a command starts with the wanted words, with only options and assignments among them. */
export function commandStartsWith(words: string[], wanted: string[]): boolean {
  const [program, ...rest] = wanted;
  const path = withoutVersion(program).replace(/^\.\//, "");
  if (!`/${withoutVersion(words[0])}`.endsWith(`/${path}`)) return false;
  const continuesWith = (args: string[]) =>
    matchWords(words, 1, args).length > 0;
  if (!TASK_RUNNER.test(programName(program))) return continuesWith(rest);
  const task = rest[0] === "run" && rest[1] ? rest.slice(1) : rest;
  return continuesWith(task) || continuesWith(["run", ...task]);
}

/** Looks for the wanted words in order, and returns the index after each way of finding them. */
function matchWords(
  words: string[],
  from: number,
  wanted: string[],
): number[] {
  let ends = [from];
  for (const word of wanted) {
    const indexes = new Set(ends.flatMap((end) => skipOptions(words, end)));
    ends = [...indexes].filter((at) =>
      word === "*" ? !isSkippable(words[at]) : words[at] === word
    ).map((at) => at + 1);
  }
  return ends;
}

/** Lists the indexes that can be reached from `from` by skipping options, their values and assignments. */
function skipOptions(words: string[], from: number): number[] {
  const indexes = [];
  for (let at = from; at < Math.min(words.length, MAX_COMMAND_WORDS); at++) {
    indexes.push(at);
    const mayBeValue = at > from && mayTakeValue(words[at - 1]);
    if (!isSkippable(words[at]) && !mayBeValue) break;
  }
  return indexes;
}

/** Whether a word is an option, such as `-v` or Cargo's `+nightly`, or an assignment. */
function isSkippable(word: string): boolean {
  return /^[-+]/.test(word) || ASSIGNMENT.test(word);
}

/** By convention, `--`, `--no-color` and `--color=never` take no value. */
function mayTakeValue(word: string): boolean {
  return word.startsWith("-") && !/^--$|^--no-|=/.test(word);
}
