// One call of the hook, in five steps. Nothing here may fail the call: an exit
// code or an exception can block the user's prompt.
import type { Call, Harness, Payload } from "../harnesses/harness.ts";
import { args, exit, mainScript, write } from "../host/process.ts";
import { expectShortRun } from "../host/runtime.ts";
import { answer, inEnvelope, type Reply } from "./answer.ts";
import { decide } from "./decide.ts";
import { load, openForHook } from "./load.ts";
import { noticeFor } from "./notice.ts";
import {
  completeCall,
  readCall,
  readPayload,
  type Setup,
} from "./read_call.ts";
import { recall } from "./recall.ts";
import { warn, warnOfProblems } from "./warn.ts";

/** What a set-up adds to a call. */
function respond(given: Call, harness: Harness, setup: Setup): Reply {
  const call = completeCall(given, harness, setup);
  if (!call) return { text: "" };
  if (call.moment === "stop") {
    // Only the notice is due, so no skill is read. A prompt tells of broken settings.
    const origin = { cwd: call.folders[0], start: call.start };
    const project = openForHook(call.options, origin, () => {});
    return { text: "", notice: noticeFor(call, harness, project) };
  }
  const offer = load(harness, call.options, { ...call, isLenient: true });
  const notice = noticeFor(call, harness, offer.project);
  warnOfProblems(offer, call, harness);
  const { held, conversation } = recall(call, harness, offer);
  try {
    const decision = decide(call, harness, offer, held);
    return { text: answer(decision, call, offer, conversation), notice };
  } finally {
    conversation?.file.unlock();
  }
}

/**
 * Answers one call on stdout, and exits 0 whatever happens. A hook that serves
 * several harnesses gives a function, which tells by the input which one calls.
 */
export async function runHook(
  caller: Harness | ((payload: Payload) => Harness),
  setup: Partial<Setup> = {},
): Promise<never> {
  try {
    expectShortRun();
    const takesInput = typeof caller === "function" ||
      caller.envelope !== "none";
    const payload = takesInput ? await readPayload() : {};
    const harness = typeof caller === "function" ? caller(payload) : caller;
    const call = readCall(harness, payload);
    const whole = { script: mainScript(), args: args(), ...setup };
    const reply = respond(call, harness, whole);
    const output = inEnvelope(reply, harness, call, payload);
    if (output) write("stdout", output);
  } catch (error) {
    warn(error);
  }
  return exit(0);
}

/** What a plugin can be given when it is loaded. */
export interface PluginOptions {
  /** Directories and flags, as a command hook takes them. */
  args?: string[];
}

/**
 * For the in-process plugins. At `start` the text is the catalogue, for the
 * system prompt; the user's prompt plays no part in it, so the provider's cache
 * holds. At other moments it is the pointers. `show` tells the person, where there is one.
 */
export function respondInProcess(
  call: Call,
  harness: Harness,
  { args = [], script = "", defaults }: Partial<Setup> = {},
  show?: (notice: string) => void,
): string {
  let text = "";
  try {
    const given = { ...call, isUnattended: !show };
    const reply = respond(given, harness, { script, args, defaults });
    text = reply.text;
    if (reply.notice) show?.(reply.notice);
  } catch (error) {
    warn(error);
  }
  return text;
}
