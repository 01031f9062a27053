// Finds the skills that are due after the agent has used files or run commands.
import type { Skill } from "../../skills/skill.ts";
import {
  commandStartsWith,
  programName,
  skipToProgram,
} from "../../text/command_words.ts";
import { indexBy } from "../../text/group_by.ts";
import { commandsRunBy } from "../../text/shell_line.ts";
import { listCommandWords } from "../../text/shell_syntax.ts";
import { matchFiles } from "./files.ts";
import type { Suggestion } from "./verdict.ts";

/**
 * Returns the skills whose triggers match. `files` are relative to the project's
 * root, with slashes, and `commands` are shell lines. It reads no file.
 */
export function findSkillsDueAfterTool(
  skills: Skill[],
  { files, commands }: { files: string[]; commands: string[] },
): Suggestion[] {
  const byProgram = indexBy(
    commands.flatMap(commandsRunBy),
    ([program]) => programName(program),
  );
  const wasRun = (trigger: string) => {
    if (byProgram.size === 0) return false;
    const wanted = skipToProgram(listCommandWords(trigger)[0] ?? []);
    if (wanted.length === 0) return false;
    return byProgram.get(programName(wanted[0]))
      ?.some((words) => commandStartsWith(words, wanted));
  };
  return skills.flatMap((skill): Suggestion | [] => {
    const command = skill.triggers?.commands?.find(wasRun);
    const due = { skill, score: 2, words: [] };
    if (command) return { ...due, reason: "command", trigger: command };
    const match = matchFiles(skill, files);
    if (!match) return [];
    return { ...due, reason: "file", trigger: match.glob, words: [match.file] };
  });
}
