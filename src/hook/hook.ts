// The command hooks. Any exit code but 0 can block the user's prompt.
import type { Call, Harness, Payload } from "../harnesses/harness.ts";
import { args, exit, write } from "../host/process.ts";
import { expectShortRun, reasonOf } from "../host/runtime.ts";
import { escapeUnit } from "../text/escape.ts";
import { readPayload, understand, UnreadToolCall } from "./input.ts";
import { PLAIN_TEXT } from "./plain_text.ts";
import { respond } from "./respond.ts";
import type { Role } from "./rivals.ts";
import { warn } from "./warn.ts";

/**
 * Answers one call on stdout, and exits 0 whatever happens. A hook that serves
 * several harnesses gives a function, which tells by the input which one calls.
 */
export async function runHook(
  caller: Harness | ((payload: Payload) => Harness),
  argv: string[] = args(),
  role?: Role,
): Promise<never> {
  try {
    expectShortRun();
    const payload = caller === PLAIN_TEXT ? {} : await readInput();
    const harness = typeof caller === "function" ? caller(payload) : caller;
    const call = understand(harness, payload);
    const text = respond(call, harness, argv, role);
    if (text) write("stdout", inEnvelope(text, harness, call, payload));
  } catch (error) {
    warn(error);
  }
  return exit(0);
}

function readInput(): Promise<Payload> {
  return readPayload().catch((error) => {
    if (error instanceof UnreadToolCall) throw error;
    warn(`Going on without the harness's input: ${reasonOf(error)}`);
    return {};
  });
}

function inEnvelope(
  text: string,
  { envelope, events, writeReply }: Harness,
  call: Call,
  payload: Payload,
): string {
  if (envelope === "none") return text;
  const value = envelope === "hookSpecificOutput"
    ? { hookEventName: events[call.moment!], additionalContext: text }
    : text;
  const json = JSON.stringify(
    writeReply?.(payload, text) ?? { [envelope]: value },
  );
  // In ASCII, because some harnesses decode each chunk of the pipe apart.
  return `${json.replace(/[^\0-~]/g, escapeUnit)}\n`;
}
