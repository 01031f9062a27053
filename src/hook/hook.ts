// The command hooks. Any exit code but 0 can block the user's prompt.
import { pointers } from "../catalogue/pointers.ts";
import type { Harness, Payload } from "../harnesses/harness.ts";
import { args, exit, write } from "../host/process.ts";
import { expectShortRun, reasonOf } from "../host/runtime.ts";
import { parseFlags } from "../project/flags.ts";
import { suggest } from "../project/library.ts";
import { flagsFor, RENDER_FLAGS } from "../project/options.ts";
import { findSkills, openProject } from "../project/project.ts";
import { escapeUnit } from "../text/escape.ts";
import { byteLength } from "../text/size.ts";
import { fitBeside } from "./injection.ts";
import { readPayload, understand } from "./input.ts";
import type { Role } from "./rivals.ts";
import { answer } from "./turn.ts";
import { warn, warnOfFaults, warnOfSettings } from "./warn.ts";

/**
 * Answers one call on stdout, and exits 0 whatever happens. With no harness,
 * the answer is plain text.
 */
export function runHook(
  harness?: Harness,
  argv: string[] = args(),
): Promise<never> {
  return finish(async () =>
    harness ? reply(harness, argv, await input()) : plain(argv)
  );
}

/** For the one file that serves every harness, and may have to tell which calls. */
export function runShared(
  role: Role,
  argv: string[],
  pick: (payload: Payload) => Harness,
): Promise<never> {
  return finish(async () => {
    const payload = await input();
    return reply(pick(payload), argv, payload, role);
  });
}

async function finish(output: () => Promise<string>): Promise<never> {
  try {
    expectShortRun();
    write("stdout", await output());
  } catch (error) {
    warn(error);
  }
  return exit(0);
}

function input(): Promise<Payload> {
  return readPayload().catch((error) => {
    warn(`Going on without the harness's input: ${reasonOf(error)}`);
    return {};
  });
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

function reply(
  harness: Harness,
  argv: string[],
  payload: Payload,
  role?: Role,
): string {
  const call = understand(harness, payload);
  const text = call.moment && answer(harness, argv, call, role);
  if (!text) return "";
  const { envelope, events, writeReply } = harness;
  const value = envelope === "hookSpecificOutput"
    ? { hookEventName: events[call.moment!], additionalContext: text }
    : text;
  const json = JSON.stringify(
    writeReply?.(payload, text) ?? { [envelope]: value },
  );
  // In ASCII, because some harnesses decode each chunk of the pipe apart.
  return `${json.replace(/[^\0-~]/g, escapeUnit)}\n`;
}
