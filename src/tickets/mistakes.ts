// Finds, in a stream of events, the mistakes after which the agent tried again.
import type { ConversationEvent } from "../transcripts/events.ts";
import { type Invocation, invocationsIn, onlyLooks } from "./invocation.ts";
import { asWrongFolder, isCured, isRetry, type Mend, mendOf } from "./mend.ts";
import { linesOf, type Misuse, misuseIn } from "./misuse.ts";
import { isSearch, type Refusal, refusalIn, REFUSALS } from "./refusals.ts";

type CommandEvent = ConversationEvent & { kind: "command" };

export interface Retried {
  misuse: Misuse;
  /** The later call, which worked. */
  fix: Invocation;
  /** As {@linkcode mendOf} gives it. */
  mend: Mend;
  /** Where the later line started, before any `cd`. */
  cwd: string;
}

export interface Refused {
  refusal: Refusal;
  isMended: boolean;
}

/** A mistake, with the command in which it was made. */
export type Mistake = (Retried | Refused) & { event: CommandEvent };

interface Waiting {
  fault: Misuse | Refusal;
  event: CommandEvent;
  /** How many more commands may pass before its mending. */
  patience: number;
  /** The best account of it so far. */
  found?: Mistake;
}

const PATIENCE = 5;

/** A line that writes a file or installs something may cure a failure by that. */
const CHANGES =
  /(?<![\d&=-])>(?!&|\s*\/dev\/null)|\bsed -i|\b(?:install|(?<!git )add|npm i)\s/;

export function* mistakesIn(
  events: Iterable<ConversationEvent>,
): Generator<Mistake> {
  let waiting: Waiting[] = [];
  for (const event of events) {
    // After an edit, or a word from the user, the cause may have gone by itself.
    const isOver = (one: Waiting) =>
      one.patience <= 0 || one.event.transcript !== event.transcript ||
      event.kind === "edit" || event.kind === "prompt";
    yield* waiting.filter(isOver).flatMap(({ found }) => found ?? []);
    waiting = waiting.filter((one) => !isOver(one));
    if (event.kind !== "command") continue;

    const getCalls = () => invocationsIn(event.command, event.cwd!);
    const fault = faultIn(event, getCalls);
    for (const one of waiting) {
      one.patience--;
      if (fault || event.failed) continue;
      if ("name" in one.fault) followRefusal(one, one.fault, event);
      else followMisuse(one, one.fault, event, getCalls());
    }
    if (!fault) continue;
    const kept = { ...event, output: "" };
    // Nobody makes the shell refuse on purpose, so that needs no second try.
    const found = "name" in fault && !isSearch(fault)
      ? { refusal: fault, isMended: false, event: kept }
      : undefined;
    waiting.push({ fault, event: kept, patience: PATIENCE, found });
  }
  yield* waiting.flatMap(({ found }) => found ?? []);
}

function faultIn(
  { command, output, failed }: CommandEvent,
  getCalls: () => Invocation[],
): Misuse | Refusal | undefined {
  const lines = linesOf(output);
  return lines.map((error) => refusalIn(command, error)).find(Boolean) ??
    misuseIn(getCalls, lines, failed);
}

function followRefusal(
  one: Waiting,
  refusal: Refusal,
  later: CommandEvent,
): void {
  const { event } = one;
  if (
    REFUSALS[refusal.name].isMend(later.command, refusal.word, event.command)
  ) {
    [one.found, one.patience] = [{ refusal, isMended: true, event }, 0];
  }
}

function followMisuse(
  one: Waiting,
  fault: Misuse,
  { command, output, cwd }: CommandEvent,
  calls: Invocation[],
): void {
  const unquoted = command.slice(0, 10_000).replace(/'[^']*'|"[^"]*"/g, "");
  const hasChanged = CHANGES.test(unquoted);
  // After `||` a call may not have run, and a filter may have hidden its error.
  const isUnproven = unquoted.includes("||") ||
    (!output.trim() && /2> ?\/dev\/null|\| *grep/.test(unquoted));
  if (calls.some((call) => isCured(fault, call))) {
    [one.found, one.patience] = [undefined, 0];
    return;
  }
  for (const fix of hasChanged && calls.length > 1 ? [] : calls) {
    const misuse = asWrongFolder(fault, fix);
    const mend = isUnproven ? undefined : mendOf(misuse, fix);
    const found = { misuse, fix, mend, cwd: cwd!, event: one.event };
    if (mend) {
      [one.found, one.patience] = [found, 0];
      return;
    }
    if (misuse !== fault || (isRetry(misuse, fix) && !hasChanged)) {
      one.found ??= found;
    }
  }
  const mayHaveCured = !("culprit" in fault) && !calls.every(onlyLooks);
  if (hasChanged || mayHaveCured) one.patience = 0;
}
