// The command hooks. Any exit code but 0 can block the user's prompt.
import { fit, isEmpty } from "../catalogue/render.ts";
import type { Call, Harness } from "../harnesses/harness.ts";
import { absolute } from "../host/paths.ts";
import { args, envIfAllowed, exit, write } from "../host/process.ts";
import { reasonOf } from "../host/runtime.ts";
import { remove } from "../host/write.ts";
import { parseFlags } from "../project/flags.ts";
import { RENDER_FLAGS } from "../project/options.ts";
import { findSkills, openProject } from "../project/project.ts";
import { escapeUnit } from "../text/escape.ts";
import { prepare, SIGNAL_ONLY } from "./injection.ts";
import { readPayload, understand } from "./input.ts";
import { memoryPath } from "./memory.ts";
import { news } from "./on_change.ts";
import { warn, warnOfFaults, warnOfSettings } from "./warn.ts";

/**
 * Answers one call on stdout, and exits 0 whatever happens. With no harness,
 * the answer is plain text.
 */
export async function runHook(
  harness?: Harness,
  argv: string[] = args(),
): Promise<never> {
  try {
    write(
      "stdout",
      harness ? await reply(harness, argv) : plain(argv),
    );
  } catch (error) {
    warn(error);
  }
  return exit(0);
}

function plain(argv: string[]): string {
  const { values, operands } = parseFlags(argv, RENDER_FLAGS);
  const project = openProject(operands, { settings: true, ...values }, {
    onBroken: warnOfSettings,
  });
  const catalogue = findSkills(project);
  warnOfFaults(catalogue);
  return isEmpty(catalogue)
    ? ""
    : fit(catalogue, { ...values, ...project.settings }).text;
}

async function reply(harness: Harness, argv: string[]): Promise<string> {
  const payload = await readPayload().catch((error) => {
    warn(`Going on without the harness's input: ${reasonOf(error)}`);
    return {};
  });
  const call = understand(harness, payload);
  if (!call.moment) return "";
  const text = textFor(harness, argv, call);
  return text && wrap(harness, harness.events[call.moment], text);
}

function textFor(harness: Harness, argv: string[], call: Call): string {
  const { moment, conversation, prompt, folders, isSubagent } = call;
  if (harness.promptsInSubagents && isSubagent && moment === "prompt") {
    return "";
  }
  const start = harness.startVariable && envIfAllowed(harness.startVariable);
  const { catalogue, options } = prepare(harness, argv, {
    folders,
    start: start && absolute(start),
    onBroken: warnOfSettings,
  });
  if (options.signalOnly && !options.onChange) return "";
  options.prompt = prompt ?? options.prompt;
  const isSilent = moment === "compaction" || isEmpty(catalogue);
  warnOfFaults(catalogue);

  if (
    options.onChange && harness.compactionSignal && conversation && !isSubagent
  ) {
    try {
      const path = memoryPath([
        harness.title,
        conversation,
        ...argv.filter((arg) => arg !== SIGNAL_ONLY),
      ]);
      if (isSilent || (moment === "start" && !call.isResumed)) remove(path);
      if (moment === "start" && harness.forgetsStart) return "";
      if (!isSilent) return news(path, catalogue, options);
    } catch (error) {
      warn(`Cannot remember what was sent: ${reasonOf(error)}`);
    }
  }
  return isSilent ? "" : fit(catalogue, options).text;
}

/** In ASCII, because some harnesses decode each chunk of the pipe apart. */
function wrap(
  { envelope }: Harness,
  event: string | undefined,
  text: string,
): string {
  const value = envelope === "hookSpecificOutput"
    ? { hookEventName: event, additionalContext: text }
    : text;
  const json = JSON.stringify({ [envelope]: value });
  return `${json.replace(/[^\0-~]/g, escapeUnit)}\n`;
}
