// Step 1: reads the moment, the conversation, and the prompt or the tool's use.
import {
  type Harness,
  type HarnessCall,
  isTaskNotification,
  type Moment,
  type Payload,
} from "../harnesses/harness.ts";
import { absolute, dirname, resolve } from "../host/paths.ts";
import { delay, envIfAllowed, HOME, stdinChunks } from "../host/process.ts";
import { tryStat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { configHome } from "../project/directories.ts";
import { type FlagValues, parseFlags } from "../project/settings/flags.ts";
import {
  pickSettingFlags,
  RENDER_FLAGS,
  type Settings,
} from "../project/settings/options.ts";
import { getString } from "../text/data.ts";
import { digest } from "../text/digest.ts";
import { readToolUse, type ToolUse } from "./tool_use.ts";
import { warn } from "./warn.ts";

export const HOOK_FLAGS = {
  ...pickSettingFlags("onChange", "suggest", "guess", "skipNative"),
  everyTurn: {
    help: "Send the catalogue with each prompt; suggest only if told to",
  },
  ...RENDER_FLAGS,
  signalOnly: {
    help: "At a session's start, send no catalogue unless --on-change is on",
  },
} as const;

export const SIGNAL_ONLY = "--signal-only";

/** `init` writes these into the settings, and `install` and the plugins assume them. */
export const SETUP_DEFAULTS: Settings = { onChange: true, suggest: true };

export interface HookOptions extends FlagValues<typeof HOOK_FLAGS> {
  /** The only skills directories to read. */
  dirs?: string[];
  /** These apply where no flag or settings file gives a value. */
  defaults?: Settings;
}

/** How the hook was set up. */
export interface HookSetup {
  script: string;
  args: string[];
  defaults?: Settings;
  /** It comes from `init`, `install` or a plugin, so another set-up may run beside it. */
  isManaged?: boolean;
}

/** A call that needs an answer, with everything that the later steps use. */
export interface HookCall extends HarnessCall {
  moment: Moment;
  options: HookOptions;
  /** Identifies this set-up among those that run in the conversation. */
  sender: string;
  isManaged?: boolean;
  /** The folder in which the harness was started. */
  startFolder?: string;
  use?: ToolUse;
}

const MAX_PAYLOAD_BYTES = 16 * 1024 * 1024;
/** Most harnesses spell these keys in snake case, and Copilot CLI in camel case. */
const TOOL_KEY =
  /"(?:tool_(?:name|input|response)|tool(?:Name|Args|Result))"\s*:/;
const TOOL_RESULT_KEY = /,\s*"(?:tool_response|toolResult)"\s*:/;

/**
 * Reads one JSON object from stdin, without waiting for the pipe to close. Input
 * that is broken, late or too large counts as empty. That would turn a tool call
 * into a prompt, so a tool call is read without its result instead, or throws.
 */
export async function readPayload(): Promise<Payload> {
  const received = { text: "" };
  try {
    return await Promise.race([readJsonObject(received), failInTwoSeconds()]);
  } catch (error) {
    const reason = errorReason(error);
    if (TOOL_KEY.test(received.text)) {
      return parseBeforeToolResult(received.text, reason);
    }
    warn(`Going on without the harness's input: ${reason}`);
    return {};
  }
}

/** Appends to `received` as it reads, so that the caller has the text after a failure. */
async function readJsonObject(received: { text: string }): Promise<Payload> {
  const decoder = new TextDecoder();
  let size = 0;
  for await (const chunk of stdinChunks()) {
    size += chunk.length;
    // The rest is drained, so that the harness never writes to a closed pipe.
    if (size > MAX_PAYLOAD_BYTES) continue;
    const piece = decoder.decode(chunk, { stream: true });
    received.text += piece;
    if (!piece.trimEnd().endsWith("}")) continue;
    try {
      return JSON.parse(received.text);
    } catch {
      // The brace did not end the object.
    }
  }
  if (size > MAX_PAYLOAD_BYTES) throw new Error("it is over 16 MiB");
  if (received.text.trim() === "") return {};
  throw new Error("it is not a JSON object");
}

/** Waits in short steps, so that a process that was stalled can still read its input. */
async function failInTwoSeconds(): Promise<never> {
  for (let step = 0; step < 20; step++) await delay(100);
  throw new Error("it did not arrive in 2 s");
}

/** A tool's result may have any size, and all the fields that we need come before it. */
function parseBeforeToolResult(text: string, reason: string): Payload {
  const end = Math.max(0, text.search(TOOL_RESULT_KEY));
  try {
    return JSON.parse(`${text.slice(0, end)}}`);
  } catch {
    throw new Error(`Cannot read the tool call: ${reason}`);
  }
}

/** Reads the fields that most harnesses share, and then this harness's own. */
export function parsePayload(harness: Harness, payload: Payload): HarnessCall {
  const call: HarnessCall = {
    prompt: getString(payload, "prompt"),
    folders: [getString(payload, "cwd") || "."],
    conversation: getString(payload, "session_id"),
    transcript: getString(payload, "transcript_path"),
    agent: getString(payload, "agent_id"),
    tool: {
      name: getString(payload, "tool_name"),
      input: payload.tool_input,
      result: payload.tool_response,
    },
    source: getString(payload, "source"),
    ...harness.readCall?.(payload),
  };
  if ("moment" in call) return call;
  const event = getString(payload, "hook_event_name");
  if (event && event === harness.failureEvent) {
    return { ...call, moment: "tool", hasFailed: true };
  }
  // A payload that names no event is taken for the harness's first one.
  const moments = Object.keys(harness.events) as Moment[];
  const moment = moments.find((one) => !event || harness.events[one] === event);
  if (moment) return { ...call, moment };
  const known = Object.values(harness.events).join(", ");
  throw new Error(`The hook is for ${known}, not for ${event}`);
}

/** Adds what the set-up and the environment say. Returns undefined if the call needs no answer. */
export function completeCall(
  call: HarnessCall,
  harness: Harness,
  setup: HookSetup,
): HookCall | undefined {
  if (!call.moment || isTaskNotification(call.prompt)) return undefined;
  const options = readHookOptions(setup);
  const start = harness.startVariable && envIfAllowed(harness.startVariable);
  const args = setup.args.filter((arg) => arg !== SIGNAL_ONLY);
  return {
    ...call,
    moment: call.moment,
    options,
    sender: digest(JSON.stringify([setup.script, args])),
    isManaged: setup.isManaged,
    startFolder: start && absolute(start),
    prompt: call.prompt ?? options.prompt,
    transcript: call.transcript || findTranscript(harness, call.conversation),
    use: call.moment === "tool" ? readToolUse(call, harness) : undefined,
  };
}

export function readHookOptions(
  { args, defaults }: Pick<HookSetup, "args" | "defaults">,
): HookOptions {
  const { values, operands: dirs } = parseFlags(args, HOOK_FLAGS);
  if (values.everyTurn) return { ...values, dirs, onChange: false };
  return { ...values, dirs, defaults };
}

/** Finds the transcript of a harness that keeps one but does not pass its path. */
function findTranscript(harness: Harness, id = ""): string | undefined {
  const canBuildPath = /^[\w-]+$/.test(id) && envIfAllowed(HOME);
  if (!harness.transcriptFile || !canBuildPath) return undefined;
  const path = resolve(configHome(harness), harness.transcriptFile(id));
  // The file itself may be written only after the first prompt.
  return tryStat(dirname(path)) ? path : undefined;
}
