// What one call of a hook adds: the catalogue when it is due, then suggestions.
import { pointers } from "../catalogue/pointers.ts";
import type { Call, Harness } from "../harnesses/harness.ts";
import { absolute } from "../host/paths.ts";
import { envIfAllowed } from "../host/process.ts";
import { messageOf } from "../host/runtime.ts";
import { Matcher, QUICK } from "../match/matcher.ts";
import { suggestionsFor } from "../match/suggest.ts";
import { byteLength } from "../text/size.ts";
import {
  candidates,
  fitBeside,
  type Injection,
  SIGNAL_ONLY,
} from "./injection.ts";
import { type Memory, memoryPath, prune, recall, remember } from "./memory.ts";
import { news } from "./on_change.ts";
import { prepareAs, type Role } from "./rivals.ts";
import { caughtUp } from "./transcript.ts";
import { warn, warnOfFaults, warnOfSettings } from "./warn.ts";

/** The text for a command hook. */
export function answer(
  harness: Harness,
  argv: string[],
  call: Call,
  role?: Role,
): string {
  const { moment, folders, isSubagent } = call;
  const start = harness.startVariable && envIfAllowed(harness.startVariable);
  const origin = {
    folders,
    start: start && absolute(start),
    onBroken: warnOfSettings,
  };
  const injection = prepareAs(role, harness, argv, origin, moment!);
  if (!injection) return "";
  const { catalogue, options } = injection;
  options.prompt = call.prompt ?? options.prompt;

  const remembers = (options.onChange || options.suggest) && !isSubagent;
  const path = remembers
    ? pathFor(harness, argv, call.conversation)
    : undefined;
  const isOnce = Boolean(options.onChange && harness.compactionSignal && path);
  const isFresh = moment === "compaction" ||
    (moment === "start" && !call.isResumed);
  const recalled = path && !isFresh ? recall(path) : {};
  const memory = isOnce && harness.compactionSignal === "transcript"
    ? caughtUp(recalled, harness, call.transcript)
    : recalled;
  // The plugin has the same entries for two harnesses.
  const isSignal = options.signalOnly ||
    (role === "plugin" && moment === "start" && !harness.compactsLate);
  const isSilent = moment === "compaction" || (isSignal && !isOnce) ||
    (moment === "start" && isOnce && harness.forgetsStart);
  if (isSilent) {
    if (path && isFresh) keep(path, {});
    return "";
  }

  warnOfFaults(catalogue);
  const [hints, suggested] = moment === "prompt"
    ? hintsFor(injection, memory)
    : ["", memory.suggested];
  if (harness.promptsInSubagents && isSubagent && moment === "prompt") {
    return hints;
  }
  const reserved = byteLength(hints);
  const [fresh, known] = isOnce
    ? news(memory, injection, reserved)
    : [undefined, memory];
  // Where nothing can be written, a compaction cannot have been recorded either.
  const isKept = path && keep(path, { ...known, suggested }, recalled);
  return (isKept && fresh !== undefined
    ? fresh
    : fitBeside(reserved, catalogue, options).text) + hints;
}

/** The suggestions alone, for a plugin, which keeps the catalogue elsewhere. */
export function hintsAlone(
  harness: Harness,
  argv: string[],
  injection: Injection,
  conversation?: string,
): string {
  const path = pathFor(harness, argv, conversation);
  const memory = path ? recall(path) : {};
  const [hints, suggested] = hintsFor(injection, memory);
  if (path && hints) keep(path, { suggested }, memory);
  return hints;
}

/** The text, and the names that the conversation has then had. */
function hintsFor(
  injection: Injection,
  { suggested: had = [] }: Memory,
): [string, string[]] {
  const { suggest, prompt, lang } = injection.options;
  if (!suggest || !prompt) return ["", had];
  const suggestions = suggestionsFor(
    new Matcher(candidates(injection), QUICK),
    prompt,
  );
  const names = suggestions.map(({ skill }) => skill.name);
  return [pointers(suggestions, lang, had), [...new Set([...had, ...names])]];
}

function pathFor(
  { title }: Harness,
  argv: string[],
  conversation?: string,
): string | undefined {
  try {
    return conversation &&
      memoryPath([
        title,
        conversation,
        ...argv.filter((arg) => arg !== SIGNAL_ONLY),
      ]);
  } catch (error) {
    warn(`Cannot remember what was sent: ${messageOf(error)}`);
  }
}

/** Returns whether the memory was written. */
function keep(path: string, memory: Memory, before: Memory = {}): boolean {
  try {
    remember(path, memory);
    if (Object.keys(before).length === 0) prune();
    return true;
  } catch (error) {
    warn(`Cannot remember what was sent: ${messageOf(error)}`);
    return false;
  }
}
