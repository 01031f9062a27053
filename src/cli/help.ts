import { HARNESS_NAMES } from "../harnesses/harness.ts";
import { type Flag, flagName } from "../project/settings/flags.ts";
import type { Command } from "./command.ts";

const JOBS = {
  "Set up": ["init", "install", "uninstall", "doctor", "hook"],
  "Find": ["list", "show", "search", "suggest", "render"],
  "Write": ["new", "lint", "triggers", "eval"],
  "Learn": ["usage", "ticket", "improve"],
};

/** Fits 24 lines of 80 columns. */
export function overview(commands: Map<string, Command>): string {
  const lines = Object.entries(JOBS).flatMap(([job, names]) =>
    names.map((name, at) =>
      `${(at === 0 ? job : "").padEnd(8)}${name.padEnd(11)}${
        commands.get(name)?.summary ??
          "Record, collect and list what got in the way"
      }`
    )
  );
  return `Usage: skillcat COMMAND [OPTIONS]

${lines.join("\n")}

With no DIR, skills are found by SKILLS_DIR or skillcat.json, or else in
.agents/skills and .claude/skills; then in the home directory.
"skillcat COMMAND --help" has options and an example. --version has the version.
Exit codes: 0 success, 1 findings or a failed job, 2 wrong usage.`;
}

export function ticketOverview(commands: Map<string, Command>): string {
  return [...commands].filter(([name]) => name.startsWith("ticket ")).map((
    [name, { operands, summary, example }],
  ) =>
    `${`${name} ${operands}`.trim()}\n    ${summary}\n    $ skillcat ${example}`
  ).join("\n");
}

export function commandHelp(name: string, command: Command): string {
  const flags = Object.entries(command.flags)
    .map(([name, flag]) => [usage(name, flag), flag.help]);
  const width = Math.min(24, Math.max(...flags.map(([text]) => text.length)));
  const options = flags.map(([text, help]) =>
    text.length > width
      ? `  ${text}\n  ${"".padEnd(width)}  ${help}`
      : `  ${text.padEnd(width)}  ${help}`
  );
  return `${command.summary}.

Usage: skillcat ${`${name} ${command.operands}`.trim()} [OPTIONS]

${options.join("\n")}
${
    command.operands.includes("HARNESS")
      ? `\nHarnesses: ${HARNESS_NAMES.join(", ")}\n`
      : ""
  }
Example: skillcat ${command.example}`;
}

function usage(option: string, flag: Flag): string {
  const { value = "", repeat, pairs } = flag;
  const shown = typeof value === "string"
    ? value
    : value.length > 4
    ? "NAME"
    : value.join("|");
  const name = `${flag.isOn ? "no-" : ""}${flagName(option, flag)}`;
  return `--${name} ${pairs ? "ID=" : ""}${shown}${repeat ? "…" : ""}`.trim();
}
