// The reading and writing around `additions`, for every kind of hook.
import type { Call, Harness } from "../harnesses/harness.ts";
import { absolute } from "../host/paths.ts";
import { envIfAllowed } from "../host/process.ts";
import { messageOf } from "../host/runtime.ts";
import { type ToolUse, toolUseIn } from "./activity.ts";
import { additions, startsAfresh } from "./additions.ts";
import { type Injection, type Offer, SIGNAL_ONLY } from "./injection.ts";
import {
  type Additions,
  claim,
  dropClaims,
  type Memory,
  memoryPath,
  prune,
  recall,
  remember,
} from "./memory.ts";
import { prepareAs, type Role } from "./rivals.ts";
import { afterNewRows, lastCompaction } from "./transcript.ts";
import { warn, warnOfDiagnostics, warnOfSettings } from "./warn.ts";

/** The text that a hook with these arguments adds to a call. */
export function respond(
  call: Call,
  harness: Harness,
  args: string[],
  role?: Role,
): string {
  if (!call.moment) return "";
  // This comes first, as a hook that gives way now may still answer tool calls.
  if (startsAfresh(call) && call.conversation) forgetPointers(call, harness);
  // An in-process plugin's stderr is the harness's own screen, so it warns only
  // of broken settings, and only in the call for the catalogue.
  const isInProcess = harness.envelope === "plugin";
  const isTool = call.moment === "tool";
  const start = harness.startVariable && envIfAllowed(harness.startVariable);
  const offer = prepareAs(role, harness, args, call.moment, {
    folders: call.folders,
    channel: call.channel,
    start: start && absolute(start),
    onBroken: isTool || (isInProcess && call.moment !== "start")
      ? () => {}
      : warnOfSettings,
  });
  if (!offer) return "";
  const { onChange, suggest } = offer.options;
  if (isTool) return suggest ? afterTool(call, harness, args, offer) : "";
  if (!isInProcess && call.moment !== "compaction") {
    warnOfDiagnostics(offer.catalogue);
  }
  const needsMemory = (onChange || suggest) && call.conversation;
  return (needsMemory ? withMemory(call, harness, args, offer) : undefined) ??
    additions(call, harness, offer).text;
}

/** Most calls match nothing, and do not touch the memory. Without one, every edit would repeat the pointer. */
function afterTool(
  call: Call,
  harness: Harness,
  args: string[],
  offer: Injection,
): string {
  const done = { ...call, use: toolUseIn(call, harness, offer.project.root) };
  const { text, memory } = additions(done, harness, offer);
  if (!memory.suggested?.length || !call.conversation) return text;
  return withMemory(done, harness, args, offer) ?? "";
}

/**
 * Undefined where the memory cannot be written. A compaction could not have
 * been recorded there either, so what the memory says is not to be trusted.
 */
function withMemory(
  call: Call & { use?: ToolUse },
  harness: Harness,
  args: string[],
  offer: Offer,
): string | undefined {
  const key = [harness.title, call.conversation!, ...args];
  const path = attempt(() =>
    memoryPath(key.filter((part) => part !== SIGNAL_ONLY))
  );
  if (!path) return undefined;
  const recalled = startsAfresh(call) || call.isSubagent ? {} : recall(path);
  // Tool calls overlap, so they and subagents leave only claims.
  const keeps = call.moment !== "tool" && !call.isSubagent;
  const { onChange, suggest } = offer.options;
  const current = keeps && onChange && harness.compactionSignal === "transcript"
    ? afterNewRows(recalled, harness, call.transcript)
    : recalled;
  const compactedAt = suggest
    ? attempt(() => lastCompaction(harness, call.transcript))
    : undefined;
  const suggested = current.compactedAt === compactedAt
    ? current.suggested
    : [];
  const result = claimedAdditions(call, harness, offer, {
    ...current,
    compactedAt,
    suggested,
  });
  return result && attempt(() => {
    if (keeps) remember(path, result.memory);
    if (Object.keys(recalled).length === 0 && (keeps || result.text)) prune();
    return result.text;
  });
}

/** The additions, with a claim on each skill that they point at. Undefined where none can be made. */
function claimedAdditions(
  call: Call & { use?: ToolUse },
  harness: Harness,
  offer: Offer,
  before: Memory,
): Additions | undefined {
  const had = new Set(before.suggested);
  const ours = new Set<string>();
  const isTaken = (name: string) => {
    if (had.has(name) || ours.has(name)) return false;
    const isOurs = claim(
      claimant(call, harness),
      `${before.compactedAt} ${name}`,
    );
    (isOurs ? ours : had).add(name);
    return !isOurs;
  };
  // When another call was first with some of them, decide again without those.
  for (;;) {
    const result = additions(call, harness, offer, {
      ...before,
      suggested: [...had],
    });
    const taken = attempt(() =>
      (result.memory.suggested ?? []).filter(isTaken)
    );
    if (!taken) return undefined;
    if (taken.length === 0) return result;
  }
}

/** Claims are shared by all our hooks in a conversation, whatever their arguments. */
function claimant({ conversation, agent }: Call, { title }: Harness): string[] {
  return [title, conversation!, agent ?? ""];
}

function forgetPointers(call: Call, harness: Harness): void {
  try {
    dropClaims(claimant(call, harness));
  } catch {
    // A hook that needs no memory may have no access to it. One that does will warn.
  }
}

function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    warn(`Cannot remember what was sent: ${messageOf(error)}`);
  }
}
