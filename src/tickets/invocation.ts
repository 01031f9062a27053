// A shell line as the calls in it, each split into the program and its arguments.
import { absolute, basename } from "../host/paths.ts";
import { wordsOfCommands } from "../text/shell_syntax.ts";

export interface Invocation {
  /** The words that say what is run, such as `git status` or `npm run`. */
  head: string[];
  args: string[];
  /** Where it runs, after any `cd`. */
  cwd: string;
  /** Stored tickets may know this call by its program alone, without the subcommand. */
  wasBare: boolean;
}

/** Programs whose next word is a command of theirs, or the script that they run. */
const FAMILIES =
  /^(?:git|gh|npm|pnpm|yarn|bun|deno|cargo|go|docker|podman|kubectl|helm|terraform|aws|gcloud|az|dotnet|pip3?|uv|poetry|brew|apt(?:-get)?|systemctl|make|just|task|mise|rake|bundle|composer|mvn|gradlew?|skillcat|npx|bunx|uvx|node|python[\d.]*|ruby|perl|php|(?:ba|z)?sh)$/;
/** Words after which one more says what is run. */
const RUNNERS = /^(?:run|task|exec|-m|compose|pr|issue|ticket|manage\.py)$/;
const PREFIXES =
  /^(?:\w+=.*|sudo|env|time|timeout|\d+s?|command|exec|if|then|else|do|!|\{)$/;

export function invocationsIn(line: string, cwd: string): Invocation[] {
  return wordsOfCommands(line.slice(0, 10_000)).flatMap((all) => {
    const words = all.slice(
      Math.max(0, all.findIndex((word) => !PREFIXES.test(word))),
    );
    if (words[0] === "cd") {
      cwd = folderAt(words[1] ?? "~", cwd);
      return [];
    }
    let [own, wasBare] = [cwd, words[0] === "mise"];
    while (words[0] === "git" && /^-[Cc]$|^--no-pager$/.test(words[1])) {
      wasBare = true;
      const [option, value] = words.splice(1, words[1].length === 2 ? 2 : 1);
      if (option === "-C" && value) own = folderAt(value, own);
    }
    let length = 1;
    const isNext = (pattern: RegExp, word: string) =>
      pattern.test(word) && /^(?:-m$|[\w.@/])/.test(words[length] ?? "");
    if (isNext(FAMILIES, basename(words[0]))) length++;
    while (
      length > 1 && isNext(RUNNERS, words[length - 1]) &&
      !/^(?:docker|podman|kubectl|cargo|go)$/.test(words[0])
    ) length++;
    const [head, args] = [words.slice(0, length), words.slice(length)];
    return { head, args, cwd: own, wasBare };
  });
}

/** Git Bash writes `D:\app` as `/d/app`. */
function folderAt(path: string, cwd: string): string {
  const isWindows = /^[a-z]:/i.test(cwd);
  return absolute(isWindows ? path.replace(/^\/(\w)\//, "$1:/") : path, cwd);
}

const LOOKS =
  /^(?:for|done|fi|ls|cat|head|tail|less|grep|rg|find|fd|pwd|which|type|whereis|echo|wc|jq|man|tree|stat|file|sort|sleep|true|git (?:status|log|diff|show|branch|help|rev-parse|ls-files)|(?:npm|pnpm|yarn|bun) run|deno task|mise tasks)$/;

export function wordsOf({ head, args }: Invocation): string[] {
  return [...head, ...args];
}

export function flagsOf({ args }: Invocation): string[] {
  return args.filter((arg) => /^--?[a-z]/i.test(arg))
    .map((arg) => arg.split("=")[0]);
}

export function isSame(a: string[], b: string[]): boolean {
  return String(a) === String(b);
}

export function asksForHelp(call: Invocation): boolean {
  return wordsOf(call).some((word) =>
    /^(?:--help|-h|help|--version|--list)$/.test(word)
  );
}

/** Whether it changes nothing that a later command could depend on. */
export function onlyLooks(call: Invocation): boolean {
  return asksForHelp(call) || LOOKS.test(call.head.join(" ")) ||
    (call.head[0] === "sed" && call.args[0] === "-n") || call.head[0] === "-v";
}
