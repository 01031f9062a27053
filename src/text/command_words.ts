// What the words of one command run. No program's options are known, so the word
// after an option may be its value or not, and both readings count.
import { indexBy } from "./group_by.ts";

/** What runs the command that follows it. A `*` is an operand, such as a container. */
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
const INTERPRETER = /^(?:(?:ba|z|da)?sh|python|node|tsx|ruby|perl|php|pwsh)$/;
/** For these, `run NAME` and `NAME` alone mean the same task. */
export const TASK_RUNNER = /^(?:npm|pnpm|yarn|bun|composer|mise)$/;

const KEYWORD = /^(?:[!{]|if|then|elif|else|while|until|do)$/;
const ASSIGNMENT = /^\w+=/;
/** No real command is reached this late, and the time stays linear. */
const MAX_WORDS = 64;

/** The name by which a program is known, however it was called. */
export function programName(word = ""): string {
  return withoutVersion(word).split(/[\\/]/).at(-1)!;
}

function withoutVersion(word: string): string {
  return word.replace(/\.(?:exe|cmd)$|(?<=\w)@[\w.^~-]+$/, "")
    .replace(/(?<=(?:^|\/)(?:python|pip))3(?:\.\d+)?$/, "");
}

/** The words from the program on, without the shell's keywords and assignments. */
export function fromProgram(words: string[]): string[] {
  const at = words.findIndex((word) =>
    !KEYWORD.test(word) && !ASSIGNMENT.test(word)
  );
  return at < 0 ? [] : words.slice(at);
}

/** The command itself, and then each one that it may run, as `uv run pytest` runs `pytest`. */
export function withInnerCommands(words: string[]): string[][] {
  const starts = new Set(words.length > 0 ? [0] : []);
  for (const start of starts) {
    for (const inner of innerStarts(words, start)) starts.add(inner);
  }
  return [...starts].map((start) => words.slice(start));
}

function innerStarts(words: string[], start: number): number[] {
  const program = programName(words[start]);
  // This only says where a program is.
  if (program === "command" && /^-v$/i.test(words[start + 1])) return [];
  const commands = (RUNNERS.get(program) ?? [])
    .flatMap(([, ...rest]) => placesAfter(words, start + 1, rest));
  const scripts = INTERPRETER.test(program)
    ? nextPlaces(words, start + 1).filter((at) => /[./]/.test(words[at]))
    : [];
  return [...commands, ...scripts].filter((at) => !isSkippable(words[at]));
}

/** Whether a command starts with the wanted words, with only options and assignments among them. */
export function startsWith(words: string[], wanted: string[]): boolean {
  const [program, ...rest] = wanted;
  const path = withoutVersion(program).replace(/^\.\//, "");
  if (!`/${withoutVersion(words[0])}`.endsWith(`/${path}`)) return false;
  if (!TASK_RUNNER.test(programName(program))) return follows(words, rest);
  const task = rest[0] === "run" && rest[1] ? rest.slice(1) : rest;
  return follows(words, task) || follows(words, ["run", ...task]);
}

function follows(words: string[], wanted: string[]): boolean {
  return endsOfMatch(words, 1, wanted).length > 0;
}

/** Where the next word may be, once the wanted ones have been found. */
function placesAfter(
  words: string[],
  from: number,
  wanted: string[],
): number[] {
  return endsOfMatch(words, from, wanted)
    .flatMap((end) => nextPlaces(words, end));
}

/** The place after the last wanted word, in each way that they can be found. */
function endsOfMatch(
  words: string[],
  from: number,
  wanted: string[],
): number[] {
  let ends = [from];
  for (const word of wanted) {
    const places = new Set(ends.flatMap((end) => nextPlaces(words, end)));
    ends = [...places].filter((at) =>
      word === "*" ? !isSkippable(words[at]) : words[at] === word
    ).map((at) => at + 1);
  }
  return ends;
}

/** The places from `from` on that have only options, their values and assignments before them. */
function nextPlaces(words: string[], from: number): number[] {
  const places = [];
  for (let at = from; at < Math.min(words.length, MAX_WORDS); at++) {
    places.push(at);
    const mayBeValue = at > from && mayTakeValue(words[at - 1]);
    if (!isSkippable(words[at]) && !mayBeValue) break;
  }
  return places;
}

/** An option, such as `-v` or Cargo's `+nightly`, or an assignment. */
function isSkippable(word: string): boolean {
  return /^[-+]/.test(word) || ASSIGNMENT.test(word);
}

/** By every program's custom, `--`, `--no-color` and `--color=never` take none. */
function mayTakeValue(word: string): boolean {
  return word.startsWith("-") && !/^--$|^--no-|=/.test(word);
}
