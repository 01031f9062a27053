// Tells a command that was misused from one that failed in the course of work.
import { basename } from "../host/paths.ts";
import { LINE_END } from "../text/lines.ts";
import {
  asksForHelp,
  flagsOf,
  type Invocation,
  onlyLooks,
  wordsOf,
} from "./invocation.ts";
import { isCommon } from "./names.ts";
import { FROM_SHELL } from "./refusals.ts";

export type MisuseKind = "flag" | "subcommand" | "program" | "folder" | "usage";

export interface Misuse {
  kind: MisuseKind;
  call: Invocation;
  /** The words before the wrong one. */
  head: string[];
  /** The wrong word of the command; none for `folder` and `usage`. */
  culprit?: string;
  /** The fixed words by which the error was recognised, such as `unknown option`. */
  sign: string;
  /** The key under which an earlier release filed it, where that differs. */
  formerKey?: string;
}

/**
 * What programs say of each kind of misuse. The first that fits decides. A match
 * goes into the ticket, so any part that is not fixed text must be captured.
 */
const SIGNS: Record<MisuseKind, RegExp> = {
  flag:
    /\b(?:unknown|unrecogni[sz]ed|unexpected|invalid|illegal|bad|no such|unsupported) (?:shorthand )?(?:option|flag|switch|argument)|flag provided but not defined|isn't expected/i,
  subcommand:
    /is not an? ([\w-]+) command|\b(?:unknown|unrecogni[sz]ed|no such|invalid|missing) (?:sub)?(?:command|script|task|choice)|(?:script|task|command)(?: ("[^"]*"))? not found(?= "|: |\.|$)|no task (\S+) found|No rule to make target|does not contain recipe/i,
  program: /(?<=: )(?:command )?not found|is not recognized as/,
  folder:
    /not a git repository|ENOENT(.*)package\.json|could not (?:find|read) (.?)(?:package\.json|Cargo\.toml|pyproject\.toml)|go\.mod file not found|(?:cannot find|does not contain) main module|no makefile found|no configuration file|No such file or directory|can't open file|Cannot find module|Module not found/i,
  usage: /^\s*usage(?=:)/i,
};

/** The programs that look for each kind of project file. */
const SEEKERS: [sign: RegExp, program: RegExp][] = [
  [/git repo/, /^gh$|^git$/],
  [/package\.json/, /^(?:p?npm|npx|yarn|bun)$/],
  [/go\.mod|main module/, /^go$|^golangci-lint$/],
  [/cargo/, /^cargo$/],
  [/makefile/, /^make$/],
];

/** A program refuses in its first lines. Later, such words come from a test or a file. */
const HEAD_LINES = 8;

/** Where a test's log or a diff starts. What follows is shown, not said. */
const SHOWN = /^(?:=== RUN|--- (?:FAIL|PASS)|(?:FAIL|PASS)\b|diff --git|TAP v)/;

/** The lines of an output in which a program or the shell may have refused. */
export function linesOf(output: string): string[] {
  const all = output.slice(0, 20_000).split(LINE_END)
    .map((line) => line.slice(0, 300))
    .filter((line) => line.trim() && !/^Exit code \d+$/.test(line));
  const end = all.findIndex((line) => SHOWN.test(line));
  return end < 0 ? all : all.slice(0, end);
}

/** Those of the lines that have the words of some misuse. */
function errorsAmong(all: string[]): string[] {
  // After a usage message of any length, the last line has the cause.
  return all.filter((line, at) =>
    (at < HEAD_LINES || FROM_SHELL.test(line) ||
      (at === all.length - 1 && SIGNS.usage.test(all[0]))) &&
    Object.values(SIGNS).some((sign) => sign.test(line))
  );
}

export function misuseIn(
  getCalls: () => Invocation[],
  all: string[],
  failed: boolean,
): Misuse | undefined {
  const lines = errorsAmong(all);
  // Most commands have no error, and parsing them all would take most of the time.
  const calls = lines.length > 0 ? getCalls() : [];
  for (const kind of Object.keys(SIGNS) as MisuseKind[]) {
    for (const error of lines.filter((line) => SIGNS[kind].test(line))) {
      const sign = fixedWords(SIGNS[kind].exec(error)!);
      // Exit 0 tells nothing of a call that another follows, as in `| tail`.
      const suspects = failed
        ? calls
        : calls.filter((call) =>
          calls.length > 1 && isSaidBy(call, kind, error, all[0])
        );
      const blamed = kind === "folder"
        ? blameFolder(suspects, sign, error, failed)
        : suspects.map((call) => blame(kind, call, error)).find(Boolean);
      if (!blamed) continue;
      const { call, culprit } = blamed;
      const former = [kind, call.head[0], culprit ?? []].flat().join(" ");
      return {
        kind,
        sign,
        ...call.wasBare && { formerKey: former },
        ...blamed,
      };
    }
  }
}

/** With no exit code to go by, whether the line is the call's own error, not text that it shows. */
function isSaidBy(
  call: Invocation,
  kind: MisuseKind,
  error: string,
  first: string,
): boolean {
  // Programs print their usage for many reasons, and so it needs the exit code.
  if (kind === "usage" || asksForHelp(call)) return false;
  if (kind === "program") return FROM_SHELL.test(error);
  if (error.startsWith(`${basename(call.head[0])}: `)) return true;
  if (onlyLooks(call)) {
    return call.head[0] === "git" && error === first &&
      /^(?:error|fatal): /.test(error);
  }
  return /^[a-z]/i.test(error) && !/^\S+:\d+[:-]/.test(error);
}

type Blame = Pick<Misuse, "call" | "head" | "culprit" | "formerKey">;

/** The first call that needs the missing file. An `ls` or a `cat` is only exploring. */
function blameFolder(
  calls: Invocation[],
  sign: string,
  error: string,
  failed: boolean,
): Blame | undefined {
  const acting = calls.filter((call) => !onlyLooks(call));
  const seeker = SEEKERS.find(([pattern]) => pattern.test(sign))?.[1];
  // Any program may speak of a missing file, so that needs the exit code.
  if (!seeker && !failed) return undefined;
  const isNamed = (word: string) => word.length > 3 && error.includes(word);
  const call =
    acting.find((call) =>
      seeker ? seeker.test(call.head[0]) : wordsOf(call).some(isNamed)
    ) ?? (failed && acting.length === 1 ? acting[0] : undefined);
  const formerKey = ["folder", ...acting.at(-1)?.head ?? []].join(" ");
  return call &&
    { call, head: call.head, ...failed && !call.wasBare && { formerKey } };
}

function fixedWords([whole, ...captured]: RegExpExecArray): string {
  return captured.filter(Boolean)
    .reduce((text, part) => text.replace(part, " … "), whole)
    .toLowerCase().replace(/\s+/g, " ").trim();
}

/** The error must name a word of the call, or else it is about some inner command. */
function blame(
  kind: MisuseKind,
  call: Invocation,
  error: string,
): Blame | undefined {
  const said = new Set(
    error.split(/[\s'"`‘’,=()[\]]+/).flatMap((
      word,
    ) => [word, word.replace(/[:.]$/, "")]),
  );
  const { head } = call;
  const isSaid = (word: string) => said.has(word) || said.has(basename(word));
  if (kind === "program") {
    return said.has(head[0]) ? { call, head: [], culprit: head[0] } : undefined;
  }
  if (kind === "usage") return head.some(isSaid) ? { call, head } : undefined;
  if (kind === "flag") {
    const culprit = flagsOf(call).find((flag) =>
      said.has(flag) || said.has(flag.replace(/^-+/, ""))
    ) ?? flagInGroup(call, error);
    if (!culprit) {
      return undefined;
    }
    // `tool version` may lack a flag that `tool run` has.
    const [first] = call.args;
    if (head.length > 1 || !/^[a-z]+$/.test(first) || !isCommon(first)) {
      return { call, head, culprit };
    }
    const formerKey = `flag ${head[0]} ${culprit}`;
    return { call, head: [...head, first], culprit, formerKey };
  }
  const words = wordsOf(call);
  const at = words.slice(0, head.length + 1).findLastIndex((word, at) =>
    at > 0 && /^\w/.test(word) && said.has(word)
  );
  return at > 0
    ? { call, head: words.slice(0, at), culprit: words[at] }
    : undefined;
}

/** The `-P` of `grep -oP`. */
function flagInGroup(call: Invocation, error: string): string | undefined {
  const letter = /option -- '?([a-z])'?$/i.exec(error)?.[1];
  const isThere = letter && error.startsWith(basename(call.head[0])) &&
    flagsOf(call).some((flag) =>
      /^-\w{2,3}$/.test(flag) && flag.includes(letter)
    );
  return isThere ? `-${letter}` : undefined;
}
