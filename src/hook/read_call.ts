// Step 1: reads the moment, the conversation, and the prompt or the tool's use.
import {
  type Call,
  type Harness,
  isNotice,
  type Moment,
  type Payload,
} from "../harnesses/harness.ts";
import { absolute, dirname, resolve } from "../host/paths.ts";
import { delay, envIfAllowed, HOME } from "../host/process.ts";
import { tryStat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { stdinChunks } from "../host/stdin.ts";
import { configHome } from "../project/directories.ts";
import { parseFlags, type Values } from "../project/settings/flags.ts";
import {
  flagsFor,
  RENDER_FLAGS,
  type Settings,
} from "../project/settings/options.ts";
import { digest } from "../text/digest.ts";
import { textAt } from "../text/mapping.ts";
import { readToolUse, type ToolUse } from "./tool_use.ts";
import { warn } from "./warn.ts";

export const HOOK_FLAGS = {
  ...flagsFor("onChange", "suggest", "guess", "skipNative"),
  everyTurn: {
    help: "Send the catalogue with each prompt; suggest only if told to",
  },
  ...RENDER_FLAGS,
  signalOnly: {
    help:
      "For a start's entry: leave the catalogue to the prompt, unless --on-change is on",
  },
} as const;

export const SIGNAL_ONLY = "--signal-only";

/** What `init` puts into the settings, and what `install` and the plugins assume. */
export const SETUP_DEFAULTS: Settings = { onChange: true, suggest: true };

export interface HookOptions extends Values<typeof HOOK_FLAGS> {
  /** The only skills directories to read. */
  dirs?: string[];
  /** Settings that hold where nothing else gives them. */
  defaults?: Settings;
}

/** How the hook was set up. */
export interface Setup {
  script: string;
  args: string[];
  defaults?: Settings;
  /** It comes from `init`, `install` or a plugin, and may run beside another. */
  isManaged?: boolean;
}

/** A call that needs an answer, with all that the later steps take from it. */
export interface HookCall extends Call {
  moment: Moment;
  options: HookOptions;
  /** Tells the set-up from the others in the conversation. */
  sender: string;
  isManaged?: boolean;
  /** The folder in which the harness was started. */
  start?: string;
  use?: ToolUse;
}

export function readOptions(
  { args, defaults }: Pick<Setup, "args" | "defaults">,
): HookOptions {
  const { values, operands: dirs } = parseFlags(args, HOOK_FLAGS);
  if (values.everyTurn) return { ...values, dirs, onChange: false };
  return { ...values, dirs, defaults };
}

/** Undefined for a call that needs no answer. */
export function completeCall(
  call: Call,
  harness: Harness,
  setup: Setup,
): HookCall | undefined {
  if (!call.moment || isNotice(call.prompt)) return undefined;
  const options = readOptions(setup);
  const start = harness.startVariable && envIfAllowed(harness.startVariable);
  const args = setup.args.filter((arg) => arg !== SIGNAL_ONLY);
  return {
    ...call,
    moment: call.moment,
    options,
    sender: digest(JSON.stringify([setup.script, args])),
    isManaged: setup.isManaged,
    start: start && absolute(start),
    prompt: call.prompt ?? options.prompt,
    transcript: call.transcript || findTranscript(call, harness),
    use: call.moment === "tool" ? readToolUse(call, harness) : undefined,
  };
}

/** For a harness that keeps a transcript, and does not say where. */
function findTranscript(call: Call, harness: Harness): string | undefined {
  const { conversation = "" } = call;
  const isKnown = /^[\w-]+$/.test(conversation) && envIfAllowed(HOME);
  if (!harness.transcriptFile || !isKnown) return undefined;
  const path = resolve(
    configHome(harness),
    harness.transcriptFile(conversation),
  );
  // The file itself may be written only after the first prompt.
  return tryStat(dirname(path)) ? path : undefined;
}

/** Reads the fields that most harnesses share, and then this one's own. */
export function readCall(harness: Harness, payload: Payload): Call {
  const call: Call = {
    prompt: textAt(payload, "prompt"),
    folders: [textAt(payload, "cwd") || "."],
    conversation: textAt(payload, "session_id"),
    transcript: textAt(payload, "transcript_path"),
    agent: textAt(payload, "agent_id"),
    tool: {
      name: textAt(payload, "tool_name"),
      input: payload.tool_input,
      result: payload.tool_response,
    },
    source: textAt(payload, "source"),
    ...harness.readCall?.(payload),
  };
  if ("moment" in call) return call;
  const event = textAt(payload, "hook_event_name");
  if (event && event === harness.failureEvent) {
    return { ...call, moment: "tool", hasFailed: true };
  }
  return { ...call, moment: momentOf(harness, event) };
}

function momentOf({ events }: Harness, event?: string): Moment {
  const moments = Object.keys(events) as Moment[];
  const moment = event
    ? moments.find((moment) => events[moment] === event)
    : moments[0];
  if (moment) return moment;
  const known = Object.values(events).join(", ");
  throw new Error(`The hook is for ${known}, not for ${event}`);
}

const MAX_BYTES = 16 * 1024 * 1024;

const TOOL_KEY =
  /"(?:tool_(?:name|input|response)|tool(?:Name|Args|Result))"\s*:/;

/**
 * Reads one JSON object from stdin, without waiting for the pipe to close. Input
 * that is broken, late or too large counts as empty, unless it is a tool call's.
 */
export async function readPayload(): Promise<Payload> {
  const input = { text: "" };
  try {
    return await Promise.race([collect(input), failAfterTwoSeconds()]);
  } catch (error) {
    if (TOOL_KEY.test(input.text)) return withoutResult(input.text, error);
    warn(`Going on without the harness's input: ${errorReason(error)}`);
    return {};
  }
}

/** In short waits, so that a stalled process still gets its turns to read. */
async function failAfterTwoSeconds(): Promise<never> {
  for (let turn = 0; turn < 20; turn++) await delay(100);
  throw new Error("it did not arrive in 2 s");
}

/** A tool's result may have any size, and all that we need comes before it. */
function withoutResult(text: string, error: unknown): Payload {
  const end = text.search(/,\s*"(?:tool_response|toolResult)"\s*:/);
  try {
    return JSON.parse(`${text.slice(0, Math.max(0, end))}}`);
  } catch {
    throw new Error(`Cannot read the tool call: ${errorReason(error)}`);
  }
}

async function collect(input: { text: string }): Promise<Payload> {
  const decoder = new TextDecoder();
  let size = 0;
  for await (const chunk of stdinChunks()) {
    // The rest is drained, so that the harness never writes to a closed pipe.
    if ((size += chunk.length) > MAX_BYTES) continue;
    const piece = decoder.decode(chunk, { stream: true });
    input.text += piece;
    if (!piece.trimEnd().endsWith("}")) continue;
    try {
      return JSON.parse(input.text);
    } catch {
      // The brace did not end the object.
    }
  }
  if (size > MAX_BYTES) throw new Error("it is over 16 MiB");
  if (input.text.trim() === "") return {};
  throw new Error("it is not a JSON object");
}
