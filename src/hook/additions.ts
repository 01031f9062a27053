// Decides what one call of a hook adds. It reads and writes nothing itself.
import { POINTER_BYTES } from "../catalogue/pointers.ts";
import type { Call, Harness } from "../harnesses/harness.ts";
import type { Skill } from "../skills/skill.ts";
import { byteLength } from "../text/size.ts";
import type { ToolUse } from "./activity.ts";
import { fitBeside, type Offer } from "./injection.ts";
import type { Additions, Memory } from "./memory.ts";
import { describedIn, unsentCatalogue } from "./on_change.ts";
import { pointersAfterTool, pointersForPrompt } from "./pointing.ts";

/**
 * The catalogue when it is due, then the suggestions. `memory` is undefined
 * where nothing can be remembered, and then nothing is held back.
 */
export function additions(
  call: Call & { use?: ToolUse },
  harness: Harness,
  offer: Offer,
  memory?: Memory,
): Additions {
  const { options } = offer;
  const before = startsAfresh(call) ? {} : memory ?? {};
  const nothing = { text: "", memory: before };
  if (call.moment === "tool") {
    return options.suggest && call.use
      ? pointersAfterTool(call.use, harness, offer, before)
      : nothing;
  }
  const sendsOnce = Boolean(
    options.onChange && harness.compactionSignal && memory && !call.isSubagent,
  );
  if (isOnlyASignal(call, harness, offer, sendsOnce)) return nothing;

  const prompt = call.prompt ?? options.prompt;
  const list = (reserved: number, rankedBy?: string) =>
    catalogueFor(withPrompt(offer, rankedBy), reserved, before, sendsOnce);
  if (!options.suggest || call.moment !== "prompt" || !prompt) {
    if (hasCatalogueElsewhere(call, harness)) return nothing;
    return join(list(0, prompt), nothing);
  }

  const point = (described?: string[]) =>
    pointersForPrompt(
      prompt,
      harness,
      offer,
      before,
      guessTest(offer, described),
    );
  if (options.guess !== "unseen") {
    const pointers = point();
    if (hasCatalogueElsewhere(call, harness)) return pointers;
    return join(list(byteLength(pointers.text), prompt), pointers);
  }

  // What is unseen depends on the catalogue, so that is settled first: with room
  // for any pointers, and not ranked by the prompt, which is the pointers' job.
  const listed = list(POINTER_BYTES);
  const pointers = point(listed.described);
  if (hasCatalogueElsewhere(call, harness)) return pointers;
  const wasCutForNothing = listed.described && !pointers.text;
  return join(wasCutForNothing ? list(0) : listed, pointers);
}

/** A catalogue, and the skills that have been described with it; absent when all have. */
type Listed = Additions & Pick<Memory, "described">;

/** The catalogue, or its unsent part, with `reserved` bytes of the budget left free. */
function catalogueFor(
  offer: Offer,
  reserved: number,
  memory: Memory,
  sendsOnce: boolean,
): Listed {
  if (sendsOnce) {
    const unsent = unsentCatalogue(offer, reserved, memory);
    return { ...unsent, described: unsent.memory.described };
  }
  const { text, cut } = fitBeside(reserved, offer.catalogue, offer.options);
  return { text, memory, described: cut && describedIn(cut, offer.options) };
}

function withPrompt(offer: Offer, prompt?: string): Offer {
  return { ...offer, options: { ...offer.options, prompt } };
}

function join(catalogue: Additions, pointers: Additions): Additions {
  return {
    text: catalogue.text + pointers.text,
    memory: { ...catalogue.memory, suggested: pointers.memory.suggested },
  };
}

/** Returns a test of whether the setting `guess` allows a guess at a skill. */
function guessTest(
  { options: { guess }, catalogue, nativeOf }: Offer,
  described?: string[],
): (skill: Skill) => boolean {
  if (guess !== "unseen") return () => guess !== "none";
  const seen = new Set(described ?? catalogue.skills.map(({ name }) => name));
  return (skill) => !seen.has(skill.name) && !nativeOf(skill)?.isSeen;
}

/** Whether the conversation has lost, or never had, what was sent before. */
export function startsAfresh({ moment, isResumed }: Call): boolean {
  return moment === "compaction" || (moment === "start" && !isResumed);
}

/** Whether the call only tells that the history is new. The next prompt then gets the text. */
function isOnlyASignal(
  { moment }: Call,
  { forgetsStart }: Harness,
  { options }: Offer,
  sendsOnce: boolean,
): boolean {
  if (moment === "compaction") return true;
  return sendsOnce
    ? moment === "start" && Boolean(forgetsStart)
    : Boolean(options.signalOnly);
}

/** An in-process plugin has it in the system prompt, and a subagent from its own start. */
function hasCatalogueElsewhere(
  { moment, isSubagent }: Call,
  { envelope, promptsInSubagents }: Harness,
): boolean {
  return moment === "prompt" &&
    (envelope === "plugin" || Boolean(isSubagent && promptsInSubagents));
}
