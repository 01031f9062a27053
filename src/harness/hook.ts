// The command hooks. Any exit code but 0 can block the user's prompt.
import { isEmpty, render } from "../catalogue/render.ts";
import { scan } from "../catalogue/scan.ts";
import { escapeUnit } from "../catalogue/text.ts";
import { parseFlags, RENDER_FLAGS } from "../flags.ts";
import { args, exit, write } from "../host/process.ts";
import { reasonOf } from "../host/runtime.ts";
import { remove } from "../host/write.ts";
import { prepare, warn, warnOfFaults } from "./injection.ts";
import {
  type Call,
  isBorrowedFromClaude,
  readPayload,
  understand,
} from "./input.ts";
import { memoryPath } from "./memory.ts";
import { news } from "./on_change.ts";
import { type Harness, HARNESSES, type HarnessName } from "./table.ts";

/** Answers one call of a harness on stdout, and exits 0 whatever happens. */
export async function runHook(
  name: HarnessName | "pre-prompt",
  argv: string[] = args(),
): Promise<never> {
  try {
    write(
      "stdout",
      name === "pre-prompt" ? plain(argv) : await reply(name, argv),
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

async function reply(name: HarnessName, argv: string[]): Promise<string> {
  const harness = HARNESSES[name];
  const payload = await readPayload().catch((error) => {
    warn(`Going on without the harness's input: ${reasonOf(error)}`);
    return {};
  });
  if (name === "claude-code" && isBorrowedFromClaude(payload)) return "";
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

  if (options.onChange && harness.compactionSignal && conversation) {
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
