import { type Flag, flagName } from "../project/flags.ts";
import type { Command } from "./command.ts";

export function overview(commands: [string, Command][]): string {
  const entries = commands.map(([name, { operands, summary, example }]) =>
    `  ${
      `${name} ${operands}`.trim()
    }\n      ${summary}\n      $ skillcat ${example}`
  );
  return `skillcat keeps a catalogue of agent skills in front of the model.

Usage: skillcat COMMAND [OPTIONS]

${entries.join("\n")}

With no DIR: the directories in SKILLS_DIR or skillcat.json, or else
.agents/skills and .claude/skills; then those in the home directory.

"skillcat COMMAND --help" lists a command's options; --version prints the version.
Exit codes: 0 success, 1 findings or a failed job, 2 wrong usage.`;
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
