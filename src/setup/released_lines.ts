// Tells the command lines that some release wrote from those that a user wrote.
// Only the first are ever changed or removed. Add a form here when a line changes.
import type { Harness } from "../harnesses/harness.ts";
import { SIGNAL_ONLY } from "../hook/read_call.ts";
import { powerShellWord, shellWord } from "../text/shell.ts";
import { committedFields, personalLine, SHELLS } from "./command_line.ts";
import { KEEPS } from "./json_settings.ts";
import {
  COMMITTED_RUNTIMES,
  type CommittedRuntime,
  runtimeName,
} from "./runtime.ts";
import { COMMITTED_HOOK, type Hook, recognise, type Setup } from "./setups.ts";

const ENDINGS = [[], [SIGNAL_ONLY]];

/** The kind of hook that a line runs, if `install` or `init` wrote that line. */
export function writtenKind(
  harness: Harness,
  command: string,
): "personal" | "committed" | undefined {
  const hook = recognise(harness.name, command);
  const line = command.replace(KEEPS, "");
  if (hook?.kind === "personal") {
    const lines = ENDINGS.flatMap((more) =>
      personalLines({ ...hook, args: [...hook.args, ...more] })
    );
    return lines.map(withoutSpareQuotes).includes(withoutSpareQuotes(line))
      ? hook.kind
      : undefined;
  }
  return hook?.kind === "committed" && runtimeOf(harness, line)
    ? hook.kind
    : undefined;
}

/** The runtime that `init` wrote into a set-up's entries. A loader has none. */
export function committedRuntime(
  harness: Harness,
  { entries }: Pick<Setup, "entries">,
): CommittedRuntime | undefined {
  return entries.map(({ command }) =>
    runtimeOf(harness, command.replace(KEEPS, ""))
  ).find(Boolean);
}

function runtimeOf(
  harness: Harness,
  line: string,
): CommittedRuntime | undefined {
  const isFirstChain = ENDINGS.some((more) =>
    firstChains(harness, more).includes(upgradeLine(line))
  );
  return isFirstChain
    ? "any"
    : COMMITTED_RUNTIMES.find((runtime) =>
      ENDINGS.some((more) =>
        Object.values(committedFields(harness, more, runtime)).includes(line)
      )
    );
}

/** Drops the quotes that a word does not need, as after a path was mended by hand. */
function withoutSpareQuotes(line: string): string {
  return line.replace(/'([^' ]+)'/g, (_, word) => shellWord(word));
}

/** Every flag that a release has given to a runtime. */
const OUR_FLAG =
  /^(?:run|--(?:quiet|config=(?:\/dev\/null|NUL)|no-(?:env-file|install|config|lock|npm|remote|prompt)|v8-flags=.*|allow-(?:read|env|write)(?:=.*)?))$/s;

function personalLines(hook: Hook): string[] {
  const { runner: [program, ...flags], script, args } = hook;
  if (!program || !flags.every((flag) => OUR_FLAG.test(flag))) return [];
  const callsIn = (quote: (word: string) => string) =>
    [program, runtimeName(program)].map((name) =>
      [name, ...flags, script, ...args].map(quote).join(" ")
    );
  const [own, spare] = callsIn(shellWord);
  const [ownOnWindows, spareOnWindows] = callsIn(powerShellWord);
  return [
    ...SHELLS.map((shell) => personalLine(hook, shell)),
    // Version 0.3, for Hermes Agent on Windows.
    `powershell -NoProfile -Command ${
      shellWord(personalLine(hook, "powershell"))
    }`,
    // Version 0.2.
    `${own} || ${spare} || true`,
    `sh -c ${shellWord(`${own} || ${spare} || true`)}`,
    `try { & ${ownOnWindows} } catch { try { & ${spareOnWindows} } catch {} }; exit 0`,
    // Version 0.1.
    own,
    `${own} || true`,
    `try { & ${ownOnWindows} } catch {}; exit 0`,
  ];
}

/** The committed lines that took the first runtime in `PATH`, whether or not it worked. */
function firstChains(
  { name, startVariable }: Harness,
  more: string[],
): string[] {
  const args = [name, ...more].join(" ");
  const runners = [
    "bun --config=/dev/null --no-env-file --no-install",
    "deno run --quiet --no-config --no-lock --no-npm --no-remote --no-prompt --v8-flags=--no-lazy,--min-semi-space-size=16 --allow-read --allow-env --allow-write",
    "node",
  ].map((runner) => [runner.split(" ")[0], runner]);
  const posix = runners.map(([name, runner]) =>
    `command -v ${name} >/dev/null; then ${runner} "$@"; `
  ).join("elif ");
  const windows = runners.map(([name, runner]) => {
    const call = `${
      runner.replace("/dev/null", "NUL")
    } ${COMMITTED_HOOK} ${args}`;
    return `if (Get-Command ${name} -ErrorAction Ignore) { & ${
      call.split(" ").map(powerShellWord).join(" ")
    } }`;
  }).join(" else");
  const start = name === "codex"
    ? `d=$PWD; until [ -f "$d/${COMMITTED_HOOK}" ] || [ -e "$d/.git" ] || [ -z "$d" ]; do d=\${d%/*}; done; set -- "$d/${COMMITTED_HOOK}"`
    : startVariable
    ? `set -- "\${${startVariable}:-.}/${COMMITTED_HOOK}"`
    : `set -- ${COMMITTED_HOOK}`;
  return [
    `${start} ${args}; if ${posix}fi; true`,
    ...name === "copilot" ? [`${windows}; exit 0`] : [],
  ];
}

/** A committed line of version 0.2, as {@linkcode firstChains} has it. */
function upgradeLine(line: string): string {
  return line.replace('[ -d "$d/.git" ]', '[ -e "$d/.git" ]').replace(
    /--no-prompt (?:--v8-flags=--no-lazy )?--allow-read/,
    "--no-prompt --v8-flags=--no-lazy,--min-semi-space-size=16 --allow-read",
  );
}
