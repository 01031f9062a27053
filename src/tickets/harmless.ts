// Picks the words of a mended misuse that a ticket may keep. Tickets go into
// git, so a word needs a reason to be kept; no search for secrets finds them all.
import { absolute, basename, isInside, relative } from "../host/paths.ts";
import { isSame, wordsOf } from "./invocation.ts";
import type { Retried } from "./mistakes.ts";
import {
  isCommon,
  isPlain,
  isSlipFor,
  isWordy,
  shapeOf,
  VALUE,
} from "./names.ts";

export interface HarmlessWords {
  head: string[];
  /** The wrong word, if there is one. */
  bad: string[];
  /** Undefined when there is none, or it cannot be told without a value. */
  mend?: string[];
}

type Mended = Retried & { mend: string[] };

/** Undefined when the mistake cannot be told without a word that may be a value. */
export function harmlessWords(
  retried: Retried,
  roots: string[],
): HarmlessWords | undefined {
  const { misuse: { kind, call, head, culprit }, fix, cwd: start } = retried;
  const shorten = (words: string[], cwd: string) =>
    words.map((word) => shortPath(word, cwd, start, roots))
      .filter(Boolean);
  const shapes = [...shapeOf(call), ...shapeOf(fix)];
  const isHarmless = (word: string) =>
    isPlain(word) || /^-[a-z]$/i.test(word) ||
    shapes.some((shape) => shape === word || shape === `${word}=${VALUE}`);
  const kept = retried.mend && MENDS[kind]({ ...retried, mend: retried.mend });
  if (!isName(retried, roots, Boolean(kept))) return undefined;
  const words = {
    head: shorten(head, call.cwd),
    bad: shorten(culprit ? [culprit] : [], call.cwd),
  };
  if (!words.head.every(isPlain) || !words.bad.every(isHarmless)) {
    return undefined;
  }
  const mend = kept && shorten(kept, fix.cwd);
  // Without its folder, `/opt/bin/tool` would read as the word that failed.
  const isTold = mend && mend.length <= 8 && mend.every(isHarmless) &&
    !(culprit && isSame(mend, [...words.head, ...words.bad]));
  return isTold ? { ...words, mend } : words;
}

/** Whether the wrong word is a name, and the mistake the project's. A kept mend vouches for a command. */
function isName(
  { misuse: { kind, call, head, culprit }, fix }: Retried,
  roots: string[],
  hasMend: boolean,
): boolean {
  if (kind === "folder") return rootOf(fix.cwd, roots) !== undefined;
  if (kind === "usage") return true;
  if (kind !== "flag") return hasMend || isKnown(head, culprit!);
  // The later call may show that the flag was a value, or had one glued to it.
  const pieces = (isSame(fix.head, call.head) ? fix.args : []).flatMap((arg) =>
    arg.split(/=(.*)/s, 2)
  );
  const heldValue = pieces.some((piece, at) =>
    culprit === piece || culprit === piece + pieces[at + 1]
  );
  return !heldValue &&
    shapeOf(call).some((shape) =>
      shape.split("=")[0] === culprit ||
      (culprit!.length === 2 && /^-\w+$/.test(shape) &&
        shape.includes(culprit![1]))
    );
}

/** For each kind, the mend without its values; undefined if it may be one. */
const MENDS = {
  flag: newFlags,
  subcommand: newCommand,
  program: newCommand,
  folder: ({ mend }: Mended) => mend,
  usage: ({ fix }: Mended) => withoutRepeats(shapeOf(fix)),
};

function newFlags({ fix, mend }: Mended): string[] | undefined {
  const shape = shapeOf(fix);
  const names = new Map(
    fix.args.map((arg, at) => [arg.split("=")[0], shape[at].split("=")[0]]),
  );
  const flags = mend.map((flag) => names.get(flag)!);
  return flags.includes(VALUE) ? undefined : flags;
}

const RUNS_SCRIPT = /^(?:make|just|task|rake|yarn|pnpm)$|^\S+ (?:run|task)$/;
const RUNS_PROGRAM =
  /^(?:(?:docker|podman|kubectl) (?:exec|run|compose)|docker-compose|npx|bunx|uvx|\S+ (?:run|exec))(?: |$)/;

/** The wrong word did not work as a name, so it may be a password in the wrong place. */
function newCommand({ misuse, fix, mend }: Mended): string[] | undefined {
  const { call, head } = misuse;
  const [culprit, last] = [misuse.culprit!, mend.at(-1)!];
  const isInHead = mend.length <= fix.head.length;
  if (last !== culprit) {
    const isSlip = isSlipFor(culprit, last);
    const isNamed = isInHead || isCommon(last) || (isSlip && isWordy(last));
    return isNamed && (isKnown(head, culprit) || isSlip) ? mend : undefined;
  }
  if (isInHead) return mend;

  // Another runner has it among its arguments, as in `docker exec web tool -q`.
  const at = mend.length - fix.head.length - 1;
  const rest = wordsOf(call).slice(head.length + 1);
  const wasRun = RUNS_PROGRAM.test(mend.join(" ")) && rest.length > 0 &&
    isSame(rest, fix.args.slice(at + 1)) &&
    !/^-(?!-$|y$)/.test(fix.args[at - 1] ?? "");
  const between = shapeOf(fix).slice(0, at).map((word, index) =>
    index === 0 && /^(?:run|exec)$/.test(fix.args[0]) ? fix.args[0] : word
  );
  return isKnown(head, culprit) || (wasRun && isWordy(culprit))
    ? [...fix.head, ...withoutRepeats(between), culprit]
    : undefined;
}

function isKnown(head: string[], culprit: string): boolean {
  return isCommon(culprit) ||
    (RUNS_SCRIPT.test(head.join(" ")) && isWordy(culprit));
}

function withoutRepeats(words: string[]): string[] {
  return words.filter((word, at) => word !== words[at - 1]);
}

function rootOf(path: string, roots: string[]): string | undefined {
  return roots.filter((root) => isInside(path, root))
    .sort((a, b) => b.length - a.length)[0];
}

/** A worktree inside the project, which may since have gone. */
const WORKTREE = /^(?:\.claude\/|\.)worktrees\/[^/]+\/?/;

/** Stands for a path that cannot be kept. It is not plain, so no ticket is made. */
const ELSEWHERE = "\0";

/**
 * Folders outside the project may tell whose machine it is, so an absolute path
 * keeps only its last part. A relative one is kept whole or not at all, because
 * stored tickets know their mistake by it.
 */
function shortPath(
  word: string,
  cwd: string,
  start: string,
  roots: string[],
): string {
  if (/^(?:[/~]|[a-z]:[\\/])/i.test(word)) {
    const path = absolute(word, cwd);
    const root = /^~[^/\\]/.test(word) ? undefined : rootOf(path, roots);
    return root ? relative(root, path).replace(WORKTREE, "") : basename(word);
  }
  if (!/^[^@:=]*\//.test(word.replace(/^\.\//, ""))) return word;
  const staysInside = rootOf(cwd, [...roots, start]) &&
    rootOf(absolute(word, cwd), [...roots, start]);
  return staysInside ? word.replace(/^\.\/(?=.*\/)/, "") : ELSEWHERE;
}
