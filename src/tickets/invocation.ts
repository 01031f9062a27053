// A shell line as the calls in it, each split into the program and its arguments.
import { absolute, basename } from "../host/paths.ts";
import { commandsOf } from "../text/shell.ts";

export interface Invocation {
  /** The words that say what is run, such as `git status` or `npm run`. */
  head: string[];
  args: string[];
  /** Where it runs, after any `cd`. */
  cwd: string;
}

/** Programs whose next word is a command of theirs, or the script that they run. */
const FAMILIES =
  /^(?:git|gh|npm|pnpm|yarn|bun|deno|cargo|go|docker|podman|kubectl|helm|terraform|aws|gcloud|az|dotnet|pip3?|uv|poetry|brew|apt(?:-get)?|systemctl|make|just|task|rake|bundle|composer|mvn|gradlew?|skillcat|npx|bunx|uvx|node|python[\d.]*|ruby|perl|php|(?:ba|z)?sh)$/;
/** Words after which one more says what is run. */
const RUNNERS = /^(?:run|task|exec|-m|compose|pr|issue|ticket|manage\.py)$/;
const PREFIXES =
  /^(?:\w+=.*|sudo|env|time|timeout|\d+s?|command|exec|if|then|else|do|!|\{)$/;

export function invocationsIn(line: string, cwd: string): Invocation[] {
  return commandsOf(
    line.slice(0, 10_000).split("<<")[0].replace(/\d?>&\d/g, ""),
  ).flatMap((all) => {
    const words = all.slice(
      Math.max(0, all.findIndex((word) => !PREFIXES.test(word))),
    );
    if (words[0] === "cd") {
      cwd = absolute(words[1] ?? "~", cwd);
      return [];
    }
    let length = 1;
    const isNext = (pattern: RegExp, word: string) =>
      pattern.test(word) && /^(?:-m$|[\w.@/])/.test(words[length] ?? "");
    if (isNext(FAMILIES, basename(words[0]))) length++;
    while (
      length > 1 && isNext(RUNNERS, words[length - 1]) &&
      !/^(?:docker|podman|kubectl|cargo|go)$/.test(words[0])
    ) length++;
    return { head: words.slice(0, length), args: words.slice(length), cwd };
  });
}

const LOOKS =
  /^(?:ls|cat|head|tail|less|grep|rg|find|fd|pwd|which|type|whereis|echo|wc|jq|man|tree|stat|file|sort|sleep|true|git (?:status|log|diff|show|branch|help|rev-parse|ls-files)|(?:npm|pnpm|yarn|bun) run|deno task)$/;

export function asksForHelp({ head, args }: Invocation): boolean {
  return [...head, ...args].some((word) =>
    /^(?:--help|-h|help|--version|--list)$/.test(word)
  );
}

/** Whether it changes nothing that a later command could depend on. */
export function onlyLooks(call: Invocation): boolean {
  return asksForHelp(call) || LOOKS.test(call.head.join(" ")) ||
    (call.head[0] === "sed" && call.args[0] === "-n") || call.head[0] === "-v";
}
