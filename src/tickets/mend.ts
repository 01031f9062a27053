// Tells the command that mended a misuse from one that only came next. A wrong
// lesson is worse than none, so a mend must plainly do the same job.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { basename } from "../host/paths.ts";
import {
  asksForHelp,
  flagsOf,
  type Invocation,
  isSame,
  onlyLooks,
  wordsOf,
} from "./invocation.ts";
import type { Misuse, MisuseKind } from "./misuse.ts";

/** The new flags, words, arguments or folder, values included; undefined for no mend. */
export type Mend = string[] | undefined;

/** What a later call did in place of the misuse. */
export function mendOf(misuse: Misuse, fix: Invocation): Mend {
  // With a new folder and a new command, either may have been the cure.
  const hasMoved = fix.cwd !== misuse.call.cwd;
  return hasMoved === (misuse.kind === "folder") && !asksForHelp(fix)
    ? MENDS[misuse.kind](misuse, fix)
    : undefined;
}

const MENDS: Record<MisuseKind, (misuse: Misuse, fix: Invocation) => Mend> = {
  flag: otherFlags,
  subcommand: (misuse, fix) =>
    otherRunner(misuse, fix) ?? otherSubcommand(misuse, fix),
  program: (misuse, fix) =>
    otherRunner(misuse, fix) ?? otherProgram(misuse, fix),
  folder: otherFolder,
  usage: ({ call, head }, fix) =>
    startsWith(fix, head) && !onlyLooks(call) && !isRepeat(call, fix) &&
      call.args.every((arg) => fix.args.includes(arg))
      ? fix.args
      : undefined,
};

/** Whether a later call has another go at the job, which shows that the error was not wanted. */
export function isRetry({ kind, call }: Misuse, later: Invocation): boolean {
  if (asksForHelp(later)) return false;
  if (kind === "program") {
    return !onlyLooks(later) || areKin(call.head[0], later.head[0]);
  }
  if (kind === "usage") return isSame(later.head, call.head);
  if (kind !== "folder") return later.head[0] === call.head[0];
  return later.cwd !== call.cwd && isSame(later.head, call.head);
}

/** Whether the wrong word has worked after all, so that the fault lay elsewhere. */
export function isCured(misuse: Misuse, later: Invocation): boolean {
  const { kind, call, culprit } = misuse;
  return kind === "program" ? later.head[0] === culprit : isRepeat(call, later);
}

/** A script that was missing in one folder, and then looked for in another, may well exist. */
export function asWrongFolder(misuse: Misuse, later: Invocation): Misuse {
  const { kind, call, head, culprit, sign } = misuse;
  const isScript = kind === "subcommand" &&
    /^(?:run|task|make|just|yarn|pnpm)$/.test(head.at(-1)!);
  if (!isScript || later.cwd === call.cwd || later.head[0] !== head[0]) {
    return misuse;
  }
  const formerKey = [kind, ...head, culprit].join(" ");
  return { kind: "folder", call, head: call.head, sign, formerKey };
}

/** A missing operand shows a wrong path, and says nothing of where the program belongs. */
function otherFolder({ call, sign }: Misuse, fix: Invocation): Mend {
  const mayBeOperand = operands(call.args).length > 0 &&
    /^(?:no such file|can't open|cannot find module|module not)/.test(sign);
  return !mayBeOperand &&
      isSame(operands(wordsOf(call)), operands(wordsOf(fix)))
    ? [fix.cwd]
    : undefined;
}

/** The flags that took the wrong one's place, when all else is as it was. */
function otherFlags({ call, head, culprit }: Misuse, fix: Invocation): Mend {
  const [before, after] = [flagsOf(call), flagsOf(fix)];
  const added = after.filter((flag) => !before.includes(flag));
  const dropped = before.filter((flag) => !after.includes(flag));
  // A word after a changed flag may be its value, and so may come or go with it.
  const keeps = (from: string[], to: string[], changed: string[]) =>
    from.every((arg, at) =>
      arg.startsWith("-") || to.includes(arg) || changed.includes(from[at - 1])
    );
  const isRespelled = added.some((flag) => isSlip(culprit!, flag));
  // The lesson would speak of the whole program, where only a subcommand lacks the flag.
  const mayBeSubcommand = head.length === 1 &&
    /^[a-z][a-z-]*$/.test(call.args[0]);
  const isSameJob = startsWith(fix, head) && isSame(fix.head, call.head) &&
    isSame(dropped, [culprit!]) &&
    keeps(call.args, fix.args, dropped) && keeps(fix.args, call.args, added) &&
    (isRespelled || (added.length < 2 && !mayBeSubcommand));
  // In `grep -P a` and then `grep b`, the word that changed was no value.
  const isSwap = added.length === 0 && fix.args.length >= call.args.length;
  return isSameJob && !isSwap ? added : undefined;
}

/** `pytest -q` became `uv run pytest -q`. */
function otherRunner(misuse: Misuse, fix: Invocation): Mend {
  const words = wordsOf(fix);
  const at = words.indexOf(misuse.culprit!);
  const [runner, rest] = [words.slice(0, at), words.slice(at + 1)];
  if (at < 0 || isSame(runner, misuse.head) || onlyLooks(fix)) return undefined;
  // With no arguments to go by, `brew info pytest` would look the same.
  const isRun = (rest.length > 0 && isSame(rest, restOf(misuse))) ||
    runner.some((word) =>
      /^(?:run|exec|task|tool|-m|npx|bunx|uvx)$/.test(word)
    );
  return isRun && isSame(operands(rest), operands(restOf(misuse)))
    ? words.slice(0, at + 1)
    : undefined;
}

/** `python a.py` became `python3 a.py`. */
function otherProgram(misuse: Misuse, fix: Invocation): Mend {
  const [program, ...rest] = wordsOf(fix);
  return areKin(misuse.culprit!, program) &&
      isSame(operands(rest), operands(restOf(misuse)))
    ? [program]
    : undefined;
}

/** `git stauts` became `git status`, or `npm run tests` became `npm test`. */
function otherSubcommand(misuse: Misuse, fix: Invocation): Mend {
  const { head, culprit } = misuse;
  const length = startsWith(fix, head) ? head.length + 1 : fix.head.length;
  const [name = "", ...rest] = wordsOf(fix).slice(length - 1);
  return fix.head[0] === head[0] && isSlip(culprit!, name) &&
      isSame(operands(rest), operands(restOf(misuse)))
    ? wordsOf(fix).slice(0, length)
    : undefined;
}

/** Programs that do one job. */
const KIN = [
  "python python2 python3 py",
  "rg grep ag ack",
  "npm pnpm yarn bun",
  "npx bunx",
  "docker podman",
  "md5 md5sum",
  "sha256sum shasum",
  "gradle gradlew",
].map((names) => names.split(" "));

function areKin(wrong: string, right: string): boolean {
  const [a, b] = [basename(wrong), basename(right)];
  return a === b.replace(/[\d.]+$/, "") || (a.length > 3 && isSlip(a, b)) ||
    KIN.some((names) => names.includes(a) && names.includes(b));
}

/** One letter off, or the same letters in another order. `pull` is no slip for `push`. */
function isSlip(wrong: string, right: string): boolean {
  const letters = (word: string) => [...word.replace(/[-_:]/g, "")].sort();
  return wrong !== right && (isSame(letters(wrong), letters(right)) ||
    (wrong.length > 2 && right.length < 200 &&
      levenshteinDistance(wrong, right) === 1));
}

function isRepeat(call: Invocation, later: Invocation): boolean {
  return later.cwd === call.cwd && isSame(wordsOf(call), wordsOf(later));
}

/** The words after the wrong one. */
function restOf({ call, head }: Misuse): string[] {
  return wordsOf(call).slice(head.length + 1);
}

function operands(words: string[]): string[] {
  return words.filter((word) => !word.startsWith("-"));
}

function startsWith(call: Invocation, head: string[]): boolean {
  return head.every((word, at) => word === wordsOf(call)[at]);
}
