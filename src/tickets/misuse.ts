// Tells a command that was misused from one that failed in the course of work,
// and the command that mended it from one that only came next.
import { basename } from "../host/paths.ts";
import { nearest } from "../text/did_you_mean.ts";
import { LINE_END } from "../text/lines.ts";
import { asksForHelp, type Invocation, onlyLooks } from "./invocation.ts";

export type MisuseKind = "flag" | "subcommand" | "program" | "folder" | "usage";

export interface Misuse {
  kind: MisuseKind;
  call: Invocation;
  /** The words before the wrong one. */
  head: string[];
  /** The wrong word of the command; none for `folder` and `usage`. */
  culprit?: string;
  /** The line of output that says so. */
  error: string;
}

/** What programs say of each kind of misuse. The first that fits decides. */
const SIGNS: Record<MisuseKind, RegExp> = {
  flag:
    /\b(?:unknown|unrecogni[sz]ed|unexpected|invalid|illegal|bad|no such|unsupported) (?:shorthand )?(?:option|flag|switch|argument)|flag provided but not defined|isn't expected/i,
  subcommand:
    /is not an? [\w-]+ command|\b(?:unknown|unrecogni[sz]ed|no such|invalid|missing) (?:sub)?(?:command|script|task|choice)|(?:script|task|command)(?: "[^"]*")? not found(?: "|: |\.|$)|No rule to make target|does not contain recipe/i,
  program: /: (?:command )?not found|is not recognized as/,
  folder:
    /not a git repository|ENOENT.*package\.json|could not (?:find|read) .?(?:package\.json|Cargo\.toml|pyproject\.toml)|go\.mod file not found|no makefile found|no configuration file|No such file or directory|can't open file|Cannot find module|Module not found/i,
  usage: /^\s*usage:/i,
};

/** A refusal comes at once. Further down, such words are a test's or a file's. */
const HEAD_LINES = 8;

export function misuseIn(
  calls: Invocation[],
  output: string,
): Misuse | undefined {
  const all = output.slice(0, 20_000).split(LINE_END).map((line) =>
    line.slice(0, 300)
  )
    .filter((line) => line.trim() && !/^Exit code \d+$/.test(line));
  // After a usage message of any length, the last line has the cause.
  const lines = [
    ...all.slice(0, HEAD_LINES),
    ...SIGNS.usage.test(all[0] ?? "") ? all.slice(-1) : [],
  ];
  const main = calls.findLast((call) => !onlyLooks(call)) ?? calls[0];
  for (const [kind, sign] of Object.entries(SIGNS) as [MisuseKind, RegExp][]) {
    for (const error of lines.filter((line) => sign.test(line))) {
      if (kind === "folder") {
        // Looking in the wrong place is how an agent finds its way.
        return main && !onlyLooks(main)
          ? { kind, call: main, head: main.head, error }
          : undefined;
      }
      const blamed = calls.map((call) => blame(kind, call, error)).find(
        Boolean,
      );
      if (blamed) return { kind, error, ...blamed };
    }
  }
}

/** The error must name a word of the call, or else it is about some inner command. */
function blame(
  kind: MisuseKind,
  call: Invocation,
  error: string,
): Pick<Misuse, "call" | "head" | "culprit"> | undefined {
  const said = new Set(
    error.split(/[\s'"`‘’,=()[\]]+/).flatMap((
      word,
    ) => [word, word.replace(/[:.]$/, "")]),
  );
  const { head, args } = call;
  const isSaid = (word: string) => said.has(word) || said.has(basename(word));
  if (kind === "program") {
    return said.has(head[0]) ? { call, head: [], culprit: head[0] } : undefined;
  }
  if (kind === "usage") return head.some(isSaid) ? { call, head } : undefined;
  if (kind === "flag") {
    const culprit = flagsOf(call).find((flag) =>
      said.has(flag) || said.has(flag.replace(/^-+/, ""))
    );
    return culprit ? { call, head, culprit } : undefined;
  }
  const words = [...head, ...args];
  const at = words.slice(0, head.length + 1).findLastIndex((word, at) =>
    at > 0 && /^\w/.test(word) && said.has(word)
  );
  return at > 0
    ? { call, head: words.slice(0, at), culprit: words[at] }
    : undefined;
}

function flagsOf({ args }: Invocation): string[] {
  return args.filter((arg) => /^--?[a-z]/i.test(arg)).map((arg) =>
    arg.split("=")[0]
  );
}

/** Scripts that do different jobs, so that one never stands in for another. */
const JOBS = /^(?:build|test|lint|dev|start|format|install|deploy)$/;

/**
 * What a later call did in place of the misuse: its new flags, its new words or
 * its folder. Undefined when it is about something else.
 */
export function mendOf(
  { kind, call, head, culprit }: Misuse,
  fix: Invocation,
): string[] | undefined {
  const [before, after] = [call, fix].map((
    { head, args },
  ) => [...head, ...args]);
  const startsAlike = head.every((word, at) => word === after[at]);
  if (
    asksForHelp(fix) ||
    (fix.cwd === call.cwd && String(before) === String(after))
  ) return undefined;
  if (kind === "folder") {
    return fix.cwd !== call.cwd && String(fix.head) === String(call.head)
      ? [fix.cwd]
      : undefined;
  }
  if (kind === "usage") {
    const shape = fix.args.map((arg) =>
      /^--?[a-z]/i.test(arg) ? arg.replace(/=.*/s, "=…") : "…"
    );
    return startsAlike && !onlyLooks(call)
      ? shape.filter((word, at) => word !== shape[at - 1])
      : undefined;
  }
  if (kind === "flag") {
    const added = flagsOf(fix).filter((flag) => !flagsOf(call).includes(flag));
    const operands = call.args.filter((arg) => !arg.startsWith("-"));
    const isSameJob = added.length > 0 || operands.length === 0 ||
      operands.some((arg) => after.includes(arg));
    return startsAlike && isSameJob && !flagsOf(fix).includes(culprit!)
      ? added
      : undefined;
  }

  // The same job under another runner: `pytest` as `uv run pytest`.
  const again = after.indexOf(culprit!);
  if (again >= 0) {
    const isOtherWay = String(after.slice(0, again)) !== String(head) &&
      !onlyLooks(fix) && !after.some((word) =>
        /^(?:install|add|i)$/.test(word)
      );
    return isOtherWay ? after.slice(0, again + 1) : undefined;
  }
  const words = kind === "program"
    ? after.slice(0, 1)
    : startsAlike
    ? after.slice(0, head.length + 1)
    : fix.head;
  const word = words.at(-1)!;
  if (
    kind === "subcommand" &&
    (after[0] !== before[0] || word === head.at(-1) || word.startsWith("-"))
  ) return undefined;
  const rest = before.slice(head.length + 1);
  const isAlike = nearest(culprit!, [basename(word)]) !== undefined ||
    (word.length > 2 && culprit!.includes(word));
  const hasSameArgs = rest.length > 0 &&
    rest.every((arg) => after.includes(arg));
  const isOtherName = kind === "subcommand" && startsAlike && !onlyLooks(fix) &&
    !(JOBS.test(word) && JOBS.test(culprit!)) &&
    /^(?:run|task|make|just)$/.test(head.at(-1)!);
  return (isAlike &&
      (kind === "subcommand" || !onlyLooks(fix) || hasSameArgs)) ||
      hasSameArgs || isOtherName
    ? words
    : undefined;
}
