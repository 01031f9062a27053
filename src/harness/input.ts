// What a harness tells its hook.
import { isMapping } from "../catalogue/yaml.ts";
import { delay } from "../host/process.ts";
import { stdinChunks } from "../host/stdin.ts";
import type { Harness, Moment } from "./table.ts";

const WAIT = 2000;
const MAX_BYTES = 16 * 1024 * 1024;

type Payload = Record<string, unknown>;

/**
 * Reads one JSON object from stdin, without waiting for the pipe to close.
 * Rejects when the input is broken, late or too large.
 */
export function readPayload(): Promise<Payload> {
  const late = delay(WAIT).then(() => {
    throw new Error("it did not arrive in 2 s");
  });
  return Promise.race([collect(), late]);
}

async function collect(): Promise<Payload> {
  const decoder = new TextDecoder();
  let text = "";
  let size = 0;
  for await (const chunk of stdinChunks()) {
    // The rest is drained, so that the harness never writes to a closed pipe.
    if ((size += chunk.length) > MAX_BYTES) continue;
    const piece = decoder.decode(chunk, { stream: true });
    text += piece;
    if (!piece.trimEnd().endsWith("}")) continue;
    try {
      return JSON.parse(text);
    } catch {
      // The brace did not end the object.
    }
  }
  if (size > MAX_BYTES) throw new Error("it is over 16 MiB");
  if (text.trim() === "") return {};
  throw new Error("it is not a JSON object");
}

/** A hook's call, in the same terms for every harness. */
export interface Call {
  /** Undefined for a call that needs no answer. */
  moment?: Moment;
  prompt?: string;
  cwd?: string;
  /** Absent in a subagent, whose history is not the conversation's. */
  conversation?: string;
  /** At the start: the history is the one that we have already added to. */
  isResumed: boolean;
}

export function understand(harness: Harness, payload: Payload): Call {
  const { extra, workspace_roots: roots } = payload;
  const prompt = text(isMapping(extra) ? extra.user_message : payload.prompt);
  const isSubagent = payload.agent_id ?? payload.agentId;
  return {
    moment: momentOf(harness, payload),
    prompt,
    cwd: text(Array.isArray(roots) ? roots[0] : payload.cwd) || undefined,
    conversation: isSubagent
      ? undefined
      : text(payload.session_id ?? payload.sessionId),
    isResumed: payload.source === "resume",
  };
}

function momentOf(harness: Harness, payload: Payload): Moment | undefined {
  const moments = Object.keys(harness.events) as Moment[];
  if (harness.repeatsAfterTools && payload.prompt === "") return undefined;
  const event = text(payload.hook_event_name);
  // Copilot CLI names no event, and only its compaction has a trigger.
  if (!event) return payload.trigger === undefined ? moments[0] : "compaction";
  const moment = moments.find((moment) => harness.events[moment] === event);
  if (moment) return moment;
  const known = Object.values(harness.events).join(", ");
  throw new Error(`The hook is for ${known}, not for ${event}`);
}

/**
 * Cursor and Copilot CLI also run the hooks in Claude Code's settings. There
 * our text would be a second copy, or would replace the first.
 */
export function isBorrowedFromClaude(payload: Payload): boolean {
  return "cursor_version" in payload ||
    ("timestamp" in payload && !("transcript_path" in payload));
}

function text(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
