// The command hooks. Any exit code but 0 can block the user's prompt.
import { isEmpty, render } from "../catalogue/render.ts";
import type { Call, Harness } from "../harnesses/harness.ts";
import { args, exit, write } from "../host/process.ts";
import { reasonOf } from "../host/runtime.ts";
import { remove } from "../host/write.ts";
import { parseFlags, RENDER_FLAGS } from "../project/flags.ts";
import { scan } from "../project/library.ts";
import { escapeUnit } from "../text/escape.ts";
import { prepare, warn, warnOfFaults } from "./injection.ts";
import { readPayload, understand } from "./input.ts";
import { memoryPath } from "./memory.ts";
import { news } from "./on_change.ts";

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
  const catalogue = scan(operands, values);
  warnOfFaults(catalogue);
  return isEmpty(catalogue, values) ? "" : render(catalogue, values);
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
  const { moment, conversation, prompt } = call;
  const { catalogue, options } = prepare(harness, argv, call.cwd);
  options.prompt = prompt ?? options.prompt;
  const isSilent = moment === "compaction" ||
    isEmpty(catalogue, options);
  warnOfFaults(catalogue);

  if (
    options.onChange && harness.compactionSignal && conversation &&
    !call.isSubagent
  ) {
    try {
      const path = memoryPath([harness.title, conversation, ...argv]);
      if (isSilent || (moment === "start" && !call.isResumed)) remove(path);
      if (moment === "start" && harness.forgetsStart) return "";
      if (!isSilent) return news(path, catalogue, options);
    } catch (error) {
      warn(`Cannot remember what was sent: ${reasonOf(error)}`);
    }
  }
  return isSilent ? "" : render(catalogue, options);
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
