// Step 4: decides what a call adds. It changes nothing, in memory or on disk.
import { MATCH_LENGTH, SEEN_LENGTH } from "../catalogue/budget.ts";
import { POINTER_BYTES } from "../catalogue/pointers.ts";
import {
  type BudgetOptions,
  isCatalogueEmpty,
  renderWithinBudget,
  visibleSkills,
} from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import { getFullDescription, type Skill } from "../skills/skill.ts";
import { BEST_BODIES, Matcher } from "../triggers/matching/matcher.ts";
import { suggestSkills } from "../triggers/matching/verdict.ts";
import type { SentList } from "./items.ts";
import type { HookContext } from "./load.ts";
import {
  type DecisionFacts,
  NO_POINTERS,
  pointAfterTool,
  pointAtPrompt,
  type Pointing,
} from "./pointing.ts";
import type { Held } from "./recall.ts";

export interface Decision extends Pointing {
  list?: ListToSend;
}

/** Lines of the catalogue, already cut to the budget. */
interface ListToSend extends Pick<SentList, "kind" | "version" | "described"> {
  lines: string;
}

const NO_SKILLS_LEFT = {
  en: "The catalogue of skills is now empty. Disregard the earlier one.\n",
  ru: "Каталог скиллов теперь пуст. Прежний каталог больше не действует.\n",
};
const MORE_HEADER = { en: "More skills ({dir})", ru: "Ещё скиллы ({dir})" };

export function decide(
  call: DecisionFacts["call"],
  harness: Harness,
  context: HookContext,
  held: Held,
): Decision {
  const facts = { call, harness, context, held };
  switch (call.moment) {
    case "prompt":
      return context.options.suggest && call.prompt
        ? decideWithSuggestions(facts)
        : decideWithoutSuggestions(facts);
    case "tool":
      return decideAfterTool(facts);
    case "start":
    case "subagent":
      if (!isCatalogueDueAtStart(facts)) return NO_POINTERS;
      return { ...NO_POINTERS, list: buildCatalogue(facts) };
    default:
      return NO_POINTERS;
  }
}

/** A prompt gets the catalogue or, if it has that, the lines that it needs and lacks. */
function decideWithoutSuggestions(facts: DecisionFacts): Decision {
  if (getsCatalogueElsewhere(facts)) return NO_POINTERS;
  const current = findCurrentCatalogue(facts);
  const list = current ? buildMoreLines(facts, current) : buildCatalogue(facts);
  return { ...NO_POINTERS, list };
}

/** A prompt gets pointers, and the catalogue unless it has that. */
function decideWithSuggestions(facts: DecisionFacts): Decision {
  const current = findCurrentCatalogue(facts);
  if (current) return pointAtPrompt(facts, current.described);

  // The catalogue is built first, since only what it does not describe is guessed at.
  const list = buildCatalogue(facts);
  const pointing = pointAtPrompt(facts, list?.described);
  if (getsCatalogueElsewhere(facts)) return pointing;
  // Another set-up's pointers count too, so that both cut the catalogue alike.
  const hasPointers = pointing.pointers.length > 0 ||
    facts.held.pointedThisTurn.length > 0;
  if (!hasPointers) return { ...pointing, list };
  return { ...pointing, list: buildCatalogue(facts, POINTER_BYTES) };
}

/** A tool call gets pointers, and the catalogue if that was lost during the turn. */
function decideAfterTool(facts: DecisionFacts): Decision {
  const isLost = sendsOnce(facts) && facts.held.hasBegun &&
    hasNoCatalogue(facts);
  const pointing = pointAfterTool(facts, { mayHandOver: !isLost });
  if (!isLost) return pointing;
  const reserved = pointing.pointers.length > 0 ? POINTER_BYTES : 0;
  return { ...pointing, list: buildCatalogue(facts, reserved) };
}

function isCatalogueDueAtStart(facts: DecisionFacts): boolean {
  const { call, harness, context } = facts;
  if (sendsOnce(facts)) return !harness.forgetsStart && hasNoCatalogue(facts);
  const mayLoseThisTurn = call.source === "compact" && harness.compactsLate;
  return !context.options.signalOnly || Boolean(mayLoseThisTurn);
}

/** Whether the catalogue is sent only when the conversation lacks it. */
function sendsOnce({ harness, context, held }: DecisionFacts): boolean {
  return Boolean(context.options.onChange) && harness.keepsEveryInjection &&
    held.canDetectLoss;
}

/** An in-process plugin puts it in the system prompt, and a subagent gets it at its start. */
function getsCatalogueElsewhere({ call, harness }: DecisionFacts): boolean {
  return harness.envelope === "plugin" ||
    Boolean(call.agent && harness.promptsInSubagents);
}

/** An outdated catalogue still counts here, because only a prompt replaces it. */
function hasNoCatalogue(facts: DecisionFacts): boolean {
  return !findLastOwnList(facts) && !findCurrentCatalogue(facts);
}

function findLastOwnList({ call, held }: DecisionFacts): SentList | undefined {
  return held.lists.findLast(({ kind, sender }) =>
    kind !== "more" && sender === call.sender
  );
}

/**
 * Finds an up-to-date catalogue, from any set-up, that need not be sent again. It
 * does not count if another of ours, or an empty one, has been sent since.
 */
function findCurrentCatalogue(facts: DecisionFacts): SentList | undefined {
  if (!sendsOnce(facts)) return undefined;
  const version = facts.context.version();
  const last = facts.held.lists.findLast((list) =>
    list.version === version || list.kind === "empty" ||
    (list.kind === "catalogue" && list.sender === facts.call.sender)
  );
  return last?.version === version ? last : undefined;
}

/** Leaves `reserved` bytes of the budget free, unless that is half of it or more. */
function buildCatalogue(
  facts: DecisionFacts,
  reserved = 0,
): ListToSend | undefined {
  const { call, context } = facts;
  const { budget = Infinity, lang = "en", suggest, guess } = context.options;
  const version = sendsOnce(facts) ? context.version() : undefined;
  if (isCatalogueEmpty(context.catalogue)) {
    if (findLastOwnList(facts)?.kind !== "catalogue") return undefined;
    return { kind: "empty", version, lines: NO_SKILLS_LEFT[lang] };
  }
  // Guesses point at the skills that a prompt needs and the catalogue has cut.
  // Ranking the catalogue by that prompt would leave them nothing to point at.
  const guessesAtUnseen = suggest && guess === "unseen";
  const rendered = renderListLines(context, context.catalogue.skills, {
    prompt: guessesAtUnseen ? undefined : call.prompt,
    budget: budget > 2 * reserved ? budget - reserved : budget,
  });
  return { kind: "catalogue", version, ...rendered };
}

/** Returns the lines that the prompt needs, of those that were cut from `catalogue`. */
function buildMoreLines(
  { call: { prompt }, context, held }: DecisionFacts,
  catalogue: SentList,
): ListToSend | undefined {
  if (!catalogue.described || !prompt) return undefined;
  const since = held.lists.slice(held.lists.indexOf(catalogue));
  const seen = since.flatMap((list) => list.described ?? []);
  const matcher = new Matcher(
    visibleSkills(context.catalogue.skills),
    BEST_BODIES,
  );
  const needed = suggestSkills(matcher, prompt).map(({ skill }) => skill)
    .filter(({ name }) => !seen.includes(name));
  if (needed.length === 0) return undefined;
  const header = MORE_HEADER[context.options.lang ?? "en"];
  const rendered = renderListLines(context, needed, { prompt, header });
  const described = rendered.described ?? needed.map(({ name }) => name);
  return { kind: "more", lines: rendered.lines, described };
}

function renderListLines(
  { catalogue, options }: HookContext,
  skills: Skill[],
  overrides: BudgetOptions,
): Pick<ListToSend, "lines" | "described"> {
  const { text, cut } = renderWithinBudget(
    { ...catalogue, skills },
    { ...options, ...overrides },
  );
  if (!cut) return { lines: text };
  const enough = options.suggest ? SEEN_LENGTH : MATCH_LENGTH;
  const described = [...cut].filter(([skill, kept]) =>
    kept === getFullDescription(skill) || kept.length >= enough
  );
  return { lines: text, described: described.map(([{ name }]) => name) };
}
