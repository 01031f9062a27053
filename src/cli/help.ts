// Formats the text of `--help`.
import { HARNESS_NAMES } from "../harnesses/harness.ts";
import { type Flag, flagName } from "../project/settings/flags.ts";
import type { CliCommand } from "./command.ts";

const COMMAND_GROUPS = {
  "Set up": ["init", "install", "uninstall", "doctor", "hook"],
  "Find": ["list", "show", "search", "suggest", "render"],
  "Write": ["new", "lint", "triggers", "eval"],
  "Learn": ["usage", "ticket", "improve"],
};

const TICKET_SUMMARY = "Record, collect and list problems that agents run into";

/** The text must fit a screen of 24 lines and 80 columns. */
export function formatMainHelp(commands: Map<string, CliCommand>): string {
  const lines = Object.entries(COMMAND_GROUPS).flatMap(([group, names]) =>
    names.map((name, at) => {
      const heading = at === 0 ? group : "";
      const summary = commands.get(name)?.summary ?? TICKET_SUMMARY;
      return heading.padEnd(8) + name.padEnd(11) + summary;
    })
  );
  return `Usage: skillcat COMMAND [OPTIONS]

${lines.join("\n")}

With no DIR, skills come from SKILLS_DIR or skillcat.json, or else from
.agents/skills and .claude/skills; then from your home directory.
Run "skillcat COMMAND --help" for its options, or "skillcat --version".
Exit codes: 0 success, 1 findings or a failed job, 2 wrong usage.`;
}

export function formatTicketHelp(commands: Map<string, CliCommand>): string {
  const lines: string[] = [];
  for (const [name, { operands, summary, example }] of commands) {
    if (!name.startsWith("ticket ")) continue;
    const usage = `${name} ${operands}`.trim();
    lines.push(usage, `    ${summary}`, `    $ skillcat ${example}`);
  }
  return lines.join("\n");
}

export function formatCommandHelp(name: string, command: CliCommand): string {
  const { summary, operands, example } = command;
  const flags = Object.entries(command.flags)
    .map(([option, flag]) => [formatFlagUsage(option, flag), flag.help]);
  const width = Math.min(24, Math.max(...flags.map(([text]) => text.length)));
  const flagLines = flags.map(([text, help]) => {
    if (text.length <= width) return `  ${text.padEnd(width)}  ${help}`;
    return `  ${text}\n  ${" ".repeat(width)}  ${help}`;
  });
  const usage = `Usage: skillcat ${name} ${operands}`.trim();
  const paragraphs = [
    `${summary}.`,
    `${usage} [OPTIONS]`,
    flagLines.join("\n"),
  ];
  if (operands.includes("HARNESS")) {
    paragraphs.push(`Harnesses: ${HARNESS_NAMES.join(", ")}`);
  }
  return [...paragraphs, `Example: skillcat ${example}`].join("\n\n");
}

function formatFlagUsage(option: string, flag: Flag): string {
  const { isOn, pairs, repeat } = flag;
  let value = flag.value ?? "";
  if (typeof value !== "string") {
    value = value.length > 4 ? "NAME" : value.join("|");
  }
  const name = `${isOn ? "no-" : ""}${flagName(option, flag)}`;
  return `--${name} ${pairs ? "ID=" : ""}${value}${repeat ? "…" : ""}`.trim();
}
