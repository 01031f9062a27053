// What a harness tells its hook.
import {
  type Call,
  type Harness,
  isNotice,
  type Moment,
  type Payload,
} from "../harnesses/harness.ts";
import { delay } from "../host/process.ts";
import { reasonOf } from "../host/runtime.ts";
import { stdinChunks } from "../host/stdin.ts";
import { textAt } from "../text/mapping.ts";

const WAIT = 2000;
const MAX_BYTES = 16 * 1024 * 1024;

/**
 * Reads one JSON object from stdin, without waiting for the pipe to close.
 * Rejects when the input is broken, late or too large, unless it is a tool call's.
 */
export async function readPayload(): Promise<Payload> {
  const input = { text: "" };
  const late = delay(WAIT).then(() => {
    throw new Error("it did not arrive in 2 s");
  });
  try {
    return await Promise.race([collect(input), late]);
  } catch (error) {
    if (!TOOL_KEY.test(input.text)) throw error;
    return withoutResult(input.text, error);
  }
}

const TOOL_KEY =
  /"(?:tool_(?:name|input|response)|tool(?:Name|Args|Result))"\s*:/;

/** A tool call's input that could not be read. It must not be taken for a prompt's. */
export class UnreadToolCall extends Error {}

/** A tool's result may have any size, and all that we need comes before it. */
function withoutResult(text: string, error: unknown): Payload {
  const end = text.search(/,\s*"(?:tool_response|toolResult)"\s*:/);
  try {
    return JSON.parse(`${text.slice(0, Math.max(0, end))}}`);
  } catch {
    throw new UnreadToolCall(`Cannot read the tool call: ${reasonOf(error)}`);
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

/** Reads the fields that most harnesses share, and then this one's own. */
export function understand(harness: Harness, payload: Payload): Call {
  const call: Call = {
    prompt: textAt(payload, "prompt"),
    folders: [textAt(payload, "cwd") || "."],
    conversation: textAt(payload, "session_id"),
    transcript: textAt(payload, "transcript_path"),
    isSubagent: Boolean(payload.agent_id),
    agent: textAt(payload, "agent_id"),
    tool: { name: textAt(payload, "tool_name"), input: payload.tool_input },
    isResumed: payload.source === "resume",
    ...harness.readCall?.(payload),
  };
  if (isNotice(call.prompt)) return { ...call, moment: undefined };
  if ("moment" in call) return call;
  return {
    ...call,
    moment: momentOf(harness, textAt(payload, "hook_event_name")),
  };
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
