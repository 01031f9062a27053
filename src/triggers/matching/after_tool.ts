// Which skills are due after the agent has used files or run commands.
import type { Skill } from "../../skills/skill.ts";
import {
  fromProgram,
  programName,
  startsWith,
} from "../../text/command_words.ts";
import { indexBy } from "../../text/group_by.ts";
import { commandsRunBy } from "../../text/shell_line.ts";
import { wordsOfCommands } from "../../text/shell_syntax.ts";
import { matchFiles } from "./files.ts";
import type { Suggestion } from "./suggest.ts";

/** What the agent has done. */
export interface Activity {
  /** From the project's root, with slashes. */
  files: string[];
  /** Shell lines. */
  commands: string[];
}

/** The skills whose `commands` or `files` match. It ranks nothing and reads no file. */
export function dueAfter(
  skills: Skill[],
  { files, commands }: Activity,
): Suggestion[] {
  const isRun = commandTest(commands);
  return skills.flatMap((skill): Suggestion | [] => {
    const command = skill.triggers?.commands?.find(isRun);
    const due = { skill, score: 2, words: [] };
    if (command) return { ...due, reason: "command", trigger: command };
    const match = matchFiles(skill, files);
    return match
      ? { ...due, reason: "file", trigger: match.glob, words: [match.file] }
      : [];
  });
}

/** Returns a test of whether one of the lines runs a trigger's command. */
function commandTest(lines: string[]): (trigger: string) => boolean {
  const run = indexBy(
    lines.flatMap(commandsRunBy),
    ([program]) => programName(program),
  );
  return (trigger) => {
    if (run.size === 0) return false;
    const wanted = fromProgram(wordsOfCommands(trigger)[0] ?? []);
    const same = wanted.length > 0 ? run.get(programName(wanted[0])) : [];
    return same?.some((words) => startsWith(words, wanted)) ?? false;
  };
}
