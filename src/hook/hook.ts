// The command hooks. Any exit code but 0 can block the user's prompt.
import { pointers } from "../catalogue/pointers.ts";
import type { Harness } from "../harnesses/harness.ts";
import { args, exit, write } from "../host/process.ts";
import { reasonOf } from "../host/runtime.ts";
import { parseFlags } from "../project/flags.ts";
import { suggest } from "../project/library.ts";
import { flagsFor, RENDER_FLAGS } from "../project/options.ts";
import { findSkills, openProject } from "../project/project.ts";
import { escapeUnit } from "../text/escape.ts";
import { byteLength } from "../text/size.ts";
import { fitBeside } from "./injection.ts";
import { readPayload, understand } from "./input.ts";
import { answer } from "./turn.ts";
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
  const { values, operands } = parseFlags(argv, {
    ...RENDER_FLAGS,
    ...flagsFor("suggest"),
  });
  const project = openProject(operands, { settings: true, ...values }, {
    onBroken: warnOfSettings,
  });
  const catalogue = findSkills(project);
  warnOfFaults(catalogue);
  const options = { ...values, ...project.settings };
  const hints = options.suggest && options.prompt
    ? pointers(suggest(catalogue, options.prompt), options.lang)
    : "";
  return fitBeside(byteLength(hints), catalogue, options).text + hints;
}

async function reply(harness: Harness, argv: string[]): Promise<string> {
  const payload = await readPayload().catch((error) => {
    warn(`Going on without the harness's input: ${reasonOf(error)}`);
    return {};
  });
  const call = understand(harness, payload);
  if (!call.moment) return "";
  const text = answer(harness, argv, call);
  return text && wrap(harness, harness.events[call.moment], text);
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
