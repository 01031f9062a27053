// Which skill is about the command that a ticket speaks of.
import { dueAfter } from "../match/after_tool.ts";
import { readWhole } from "../skills/read.ts";
import { bareName, type Skill } from "../skills/skill.ts";
import { fromProgram } from "../text/command_words.ts";
import { onceEach } from "../text/once_each.ts";
import { wordsOfCommands } from "../text/shell_syntax.ts";
import type { TicketFile } from "./ticket.ts";

/** A skill that runs one of these, with no subcommand, is about something else. */
const EVERYDAY =
  /^(?:(?:ba|z)?sh|python3?|node|npx|git|[ef]?grep|rg|find|ls|cat|head|tail|sed|awk|jq|curl|echo|cd|cp|mv|rm|mkdir|sort|wc|xargs|date|diff|test|timeout)$/;

/** A skill that shows a command less often than this only uses it in passing. */
const MIN_SHOWN = 3;

/** The skills whose `commands` trigger fits a command in the ticket. */
export function triggeredBy(file: TicketFile, skills: Skill[]): Skill[] {
  const commands = commandsOf(file).map((words) => words.join(" "));
  return dueAfter(skills, { commands, files: [] }).map(({ skill }) => skill);
}

/** The skills whose text is about a collected ticket's command. More than one is a tie. */
export function describing(file: TicketFile, skills: Skill[]): Skill[] {
  const commands = commandsOf(file);
  const scores = skills.map((skill) =>
    Math.max(0, ...commands.map((words) => scoreOf(skill, words)))
  );
  const best = Math.max(0, ...scores);
  return skills.filter((_, at) =>
    scores[at] >= MIN_SHOWN && scores[at] * 2 > best
  );
}

/** Each command up to its first flag or value, such as `git status`. */
function commandsOf({ mistake, ticket }: TicketFile): string[][] {
  const spans = `${ticket.title} ${ticket.lesson?.text}`.split("`")
    .filter((_, at) => at % 2 === 1);
  const [kind, ...misused] = mistake?.split(" ") ?? [];
  if (kind === "shell") return [];
  // In the other collected lessons, the further code is a flag or a folder.
  const namesAnother = !kind || kind === "subcommand" || kind === "program";
  const lines = [misused.join(" "), ...namesAnother ? spans : []];
  return lines.flatMap(wordsOfCommands).map(fromProgram).map((words) => {
    const end = words.findIndex((word) => /^[-…]/.test(word));
    return end < 0 ? words : words.slice(0, end);
  }).filter((words) => words.length > 0);
}

function scoreOf(skill: Skill, words: string[]): number {
  const [program] = words;
  const command = words.join(" ").replace(/^\.\//, "");
  const isNamed = bareName(skill) === program;
  if (EVERYDAY.test(command)) return isNamed ? MIN_SHOWN : 0;
  const pattern = new RegExp(
    `(?<![\\w-])${command.replace(/[^\w ]/g, "\\$&")}(?![\\w:/-]|\\.\\w)`,
    "g",
  );
  const shown = codeOf(skill).match(pattern)?.length ?? 0;
  const isDescribed = skill.description.search(pattern) >= 0 &&
    (shown > 0 || /[ /]/.test(command));
  // Nobody shows one of the project's own scripts in passing.
  const weight = command.includes("/") ? MIN_SHOWN : 1;
  return shown * weight + (isNamed || isDescribed ? 2 * MIN_SHOWN : 0);
}

/** The code blocks and code spans of a skill, where a word is not just English. */
const codeOf = onceEach(({ path }: Skill): string =>
  (readWhole(path).text ?? "").split(/`+/).filter((_, at) => at % 2 === 1)
    .map((code) => code.replace(/^\w*\r?\n/, "")).join("\n")
);
