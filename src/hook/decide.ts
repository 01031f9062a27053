// Step 4: decides what a call adds. It changes nothing, in memory or on disk.
import { MATCH_LENGTH, SEEN_LENGTH } from "../catalogue/budget.ts";
import { POINTER_BYTES } from "../catalogue/pointers.ts";
import {
  type BudgetOptions,
  isEmpty,
  renderWithinBudget,
  visibleSkills,
} from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import { Matcher, QUICK } from "../triggers/matching/matcher.ts";
import { suggestionsFor } from "../triggers/matching/suggest.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import type { SentList } from "./items.ts";
import type { HookContext } from "./load.ts";
import {
  type Facts,
  NOTHING,
  pointAfterTool,
  pointAtPrompt,
  type Pointing,
} from "./pointing.ts";
import type { Held } from "./recall.ts";

/** Lines of the catalogue, as they fit the budget. An `empty` list has none. */
export interface List extends Pick<SentList, "kind" | "version" | "described"> {
  lines: string;
}

export interface Decision extends Pointing {
  list?: List;
}

interface Situation extends Facts {
  /** The catalogue goes only when the conversation lacks it. */
  sendsOnce: boolean;
}

export function decide(
  call: Facts["call"],
  harness: Harness,
  offer: HookContext,
  held: Held,
): Decision {
  const sendsOnce = Boolean(offer.options.onChange) &&
    harness.keepsEveryInjection &&
    held.noticesLoss;
  const situation = { call, harness, offer, held, sendsOnce };
  switch (call.moment) {
    case "prompt":
      return decideAtPrompt(situation);
    case "tool":
      return decideAfterTool(situation);
    case "start":
    case "subagent":
      return isDueAtStart(situation)
        ? { ...NOTHING, list: fitCatalogue(situation) }
        : NOTHING;
    case "compaction":
    case "stop":
      return NOTHING;
  }
}

function isDueAtStart(situation: Situation): boolean {
  const { call, harness, offer, sendsOnce } = situation;
  if (sendsOnce) return !harness.forgetsStart && hasNoCatalogue(situation);
  const mayLoseThisTurn = call.source === "compact" && harness.compactsLate;
  return !offer.options.signalOnly || Boolean(mayLoseThisTurn);
}

function decideAtPrompt(situation: Situation): Decision {
  const { call, harness, offer, held, sendsOnce } = situation;
  const current = sendsOnce ? findCurrent(situation) : undefined;
  // An in-process plugin has it in the system prompt, and a subagent from its start.
  const isElsewhere = harness.envelope === "plugin" ||
    Boolean(call.agent && harness.promptsInSubagents);
  if (!offer.options.suggest || !call.prompt) {
    if (isElsewhere) return NOTHING;
    const list = current
      ? fitMoreLines(situation, current)
      : fitCatalogue(situation);
    return { ...NOTHING, list };
  }

  // What may be guessed at depends on what the catalogue describes.
  const list = current ? undefined : fitCatalogue(situation);
  const decision = pointAtPrompt(situation, (current ?? list)?.described);
  if (current || isElsewhere) return decision;
  // Another set-up's pointers count too, so that both cut the catalogue alike.
  const needsRoom = decision.pointers.length + held.justPointed.length > 0;
  return {
    ...decision,
    list: needsRoom ? fitCatalogue(situation, POINTER_BYTES) : list,
  };
}

function decideAfterTool(situation: Situation): Decision {
  const isLost = situation.sendsOnce && situation.held.hasBegun &&
    hasNoCatalogue(situation);
  const decision = pointAfterTool(situation, { hasRoom: !isLost });
  if (!isLost) return decision;
  const reserved = decision.pointers.length > 0 ? POINTER_BYTES : 0;
  return { ...decision, list: fitCatalogue(situation, reserved) };
}

/** A catalogue that has only changed waits for a prompt. */
function hasNoCatalogue(situation: Situation): boolean {
  return !lastOwnList(situation) && !findCurrent(situation);
}

function lastOwnList({ call, held }: Situation): SentList | undefined {
  return held.lists.findLast(({ kind, sender }) =>
    kind !== "more" && sender === call.sender
  );
}

/** Today's catalogue from any set-up, unless one of ours or an empty one has come since. */
function findCurrent({ call, offer, held }: Situation): SentList | undefined {
  const version = offer.version();
  const last = held.lists.findLast((list) =>
    list.version === version || list.kind === "empty" ||
    (list.kind === "catalogue" && list.sender === call.sender)
  );
  return last?.version === version ? last : undefined;
}

/** With `reserved` bytes of the budget left free, if it can spare them. */
function fitCatalogue(situation: Situation, reserved = 0): List | undefined {
  const { call, offer, sendsOnce } = situation;
  const version = sendsOnce ? offer.version() : undefined;
  if (isEmpty(offer.catalogue)) {
    const isOutdated = lastOwnList(situation)?.kind === "catalogue";
    return isOutdated ? { kind: "empty", version, lines: "" } : undefined;
  }
  const { budget = Infinity, suggest, guess } = offer.options;
  // Guesses at the unseen bring back what a prompt needs, so ranking would undo them.
  const isRanked = !suggest || guess !== "unseen";
  const fitted = fitLines(offer, offer.catalogue.skills, {
    prompt: isRanked ? call.prompt : undefined,
    budget: budget > 2 * reserved ? budget - reserved : budget,
  });
  return { kind: "catalogue", version, ...fitted };
}

const MORE = { en: "More skills ({dir})", ru: "Ещё скиллы ({dir})" };

/** The lines that a prompt needs, of those that the budget has cut. */
function fitMoreLines(
  { call, offer, held }: Situation,
  catalogue: SentList,
): List | undefined {
  if (!catalogue.described || !call.prompt) return undefined;
  const since = held.lists.slice(held.lists.indexOf(catalogue));
  const described = since.flatMap((list) => list.described ?? []);
  const matcher = new Matcher(visibleSkills(offer.catalogue.skills), QUICK);
  const needed = suggestionsFor(matcher, call.prompt).map(({ skill }) => skill)
    .filter(({ name }) => !described.includes(name));
  if (needed.length === 0) return undefined;
  const header = MORE[offer.options.lang ?? "en"];
  const fitted = fitLines(offer, needed, { prompt: call.prompt, header });
  const names = fitted.described ?? needed.map(({ name }) => name);
  return { kind: "more", lines: fitted.lines, described: names };
}

function fitLines(
  { catalogue, options }: HookContext,
  skills: Skill[],
  changes: BudgetOptions,
): Pick<List, "lines" | "described"> {
  const { text, cut } = renderWithinBudget({ ...catalogue, skills }, {
    ...options,
    ...changes,
  });
  const enough = options.suggest ? SEEN_LENGTH : MATCH_LENGTH;
  const described = cut && [...cut]
    .filter(([skill, kept]) =>
      kept === summaryOf(skill) || kept.length >= enough
    )
    .map(([{ name }]) => name);
  return { lines: text, described };
}
