// Takes one call of the hook through its five steps. Nothing here may fail the
// call, because an exit code or an exception can block the user's prompt.
import type { Harness, HarnessCall, Payload } from "../harnesses/harness.ts";
import { args, exit, mainScript, write } from "../host/process.ts";
import { expectShortRun } from "../host/runtime.ts";
import {
  canFindPersonalDirs,
  NO_ENV_PERMISSION_NOTE,
} from "../project/directories.ts";
import { hasNamedDirs } from "../project/project.ts";
import { answer, formatReply, type Reply } from "./answer.ts";
import { decide } from "./decide.ts";
import { type HookContext, loadHookContext, openHookProject } from "./load.ts";
import { takeNotice } from "./notice.ts";
import {
  completeCall,
  type HookCall,
  type HookSetup,
  parsePayload,
  readPayload,
} from "./read_call.ts";
import { recall } from "./recall.ts";
import { warn } from "./warn.ts";

const MAX_WARNINGS = 10;

/** What a plugin can be given when it is loaded. */
export interface PluginOptions {
  /** Directories and flags, as a command hook takes them. */
  args?: string[];
}

/**
 * Answers one call on stdout, and exits 0 whatever happens. A hook that serves
 * several harnesses passes a function that picks the harness from the payload.
 */
export async function runHook(
  caller: Harness | ((payload: Payload) => Harness),
  overrides: Partial<HookSetup> = {},
): Promise<never> {
  try {
    expectShortRun();
    const takesInput = typeof caller === "function" ||
      caller.envelope !== "none";
    const payload = takesInput ? await readPayload() : {};
    const harness = typeof caller === "function" ? caller(payload) : caller;
    const call = parsePayload(harness, payload);
    const setup = { script: mainScript(), args: args(), ...overrides };
    const reply = respond(call, harness, setup);
    const output = formatReply(reply, harness, call, payload);
    if (output) write("stdout", output);
  } catch (error) {
    warn(error);
  }
  return exit(0);
}

/**
 * Returns the text that an in-process plugin adds. At `start` that is the
 * catalogue, for the system prompt; it does not depend on the user's prompt, so
 * the provider's cache stays valid. At other moments it is the pointers.
 * `show` displays a notice, and is absent when nobody is watching.
 */
export function respondInProcess(
  call: HarnessCall,
  harness: Harness,
  { args = [], script = "", defaults }: Partial<HookSetup> = {},
  show?: (notice: string) => void,
): string {
  let reply: Reply = { text: "" };
  try {
    const setup = { script, args, defaults };
    reply = respond({ ...call, isUnattended: !show }, harness, setup);
    if (reply.notice) show?.(reply.notice);
  } catch (error) {
    warn(error);
  }
  return reply.text;
}

function respond(
  given: HarnessCall,
  harness: Harness,
  setup: HookSetup,
): Reply {
  const call = completeCall(given, harness, setup);
  if (!call) return { text: "" };
  if (call.moment === "stop") {
    // Only the notice is due, so no skill is read. Broken settings are
    // reported at the next prompt.
    const { options, folders, startFolder } = call;
    const project = openHookProject(options, folders[0], startFolder, () => {});
    return { text: "", notice: takeNotice(call, harness, project) };
  }
  const context = loadHookContext(harness, call.options, {
    ...call,
    isLenient: true,
  });
  const notice = takeNotice(call, harness, context.project);
  warnAboutProject(call, harness, context);
  const { held, conversation } = recall(call, harness, context);
  try {
    const decision = decide(call, harness, context, held);
    return { text: answer(decision, call, context, conversation), notice };
  } finally {
    conversation?.file.unlock();
  }
}

/** An in-process plugin warns the least, because its stderr is the harness's own screen. */
function warnAboutProject(
  { moment }: HookCall,
  { envelope }: Harness,
  { project, faults, catalogue: { diagnostics } }: HookContext,
): void {
  const isInProcess = envelope === "plugin";
  if (moment === "tool" || (isInProcess && moment !== "start")) return;
  for (const { message, scope } of faults) {
    const sentence = message.endsWith("?") ? message : `${message}.`;
    warn(`${sentence} Going on without that ${scope}.`);
  }
  if (isInProcess || moment === "compaction") return;
  if (!hasNamedDirs(project) && !canFindPersonalDirs()) {
    warn(NO_ENV_PERMISSION_NOTE);
  }
  for (const { path, message } of diagnostics.slice(0, MAX_WARNINGS)) {
    warn(`${path}: ${message}`);
  }
  const more = diagnostics.length - MAX_WARNINGS;
  if (more > 0) warn(`and ${more} more; "skillcat doctor" lists them all`);
}
