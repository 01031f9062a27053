// Where a ripe ticket's lesson goes, or what the ticket still needs.
import type { Matcher } from "../match/matcher.ts";
import { clearWinner, judgeTicket } from "../match/verdict.ts";
import type { Skill } from "../skills/skill.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { ask } from "./ask.ts";
import { lessonProblem } from "./lesson.ts";
import { describing, triggeredBy } from "./subject.ts";
import type { Lesson, TicketFile } from "./ticket.ts";

/** A skill, or the file for the lessons that fit none. */
export type Target = Pick<Skill, "name" | "description" | "path">;

export interface Choice {
  target: Target;
  lesson: Lesson;
}

export interface Targets {
  skills: Skill[];
  /** Has the skills that may be chosen for a ticket that names none. */
  matcher: Matcher;
  isInstalled(skill: Skill): boolean;
  into?: Target;
}

const OFFER = 'run "improve --into AGENTS.md"';

/** `command` words a missing lesson. A string is what the ticket needs. */
export function choose(
  file: TicketFile,
  { skills, matcher, isInstalled, into }: Targets,
  command?: string,
  timeout = 120,
): Choice | string {
  const { lesson } = file.ticket;
  const name = file.isSkillGuessed ? undefined : file.ticket.skill;
  const named = skills.find((skill) => skill.name === name);
  if (name && !named) {
    const names = skills.map((skill) => skill.name);
    return `It needs a skill that exists (--skill NAME): there is no ${
      quote(name)
    }${didYouMean(name, names)}`;
  }
  const { skill, closest } = named
    ? { skill: named, closest: [named] }
    : match(file, matcher);
  const isRefused = skill && isInstalled(skill);
  if (isRefused && !into) {
    return `The skill ${
      quote(skill.name)
    } is installed from elsewhere, so an update would erase the lesson. ` +
      `Send it to the skill's authors, name another skill (--skill NAME), or ${OFFER}`;
  }
  const target = skill && !isRefused ? skill : into;

  if (!lesson || lesson.text === file.unhelpful) {
    const others = named || file.mistake ? [] : matcher.skills;
    const candidates: Target[] = [...new Set([...closest, ...others])]
      .filter((skill) => !isInstalled(skill)).slice(0, 20);
    if (into && target === into) candidates.push(into);
    if (command && candidates.length > 0) {
      return ask(command, timeout, file, candidates);
    }
    return `It needs a ${
      lesson ? "new lesson, as the last one did not help" : "lesson"
    } (--pitfall TEXT or --procedure TEXT)${
      candidates.length > 0
        ? ""
        : `, and a skill (--skill NAME); or else ${OFFER}`
    }`;
  }
  const problem = lessonProblem(lesson.text);
  if (problem) {
    return `It needs another lesson (--${lesson.kind} TEXT): this one ${problem}`;
  }
  if (target) return { target, lesson };
  const guesses = closest.slice(0, 3).map((skill) => skill.name).join(", ");
  return `It needs a skill (--skill NAME): none matches clearly${
    guesses && `; the closest: ${guesses}`
  }. To keep the lesson outside the skills, ${OFFER}`;
}

/** The skill that clearly fits, and those that come close. */
function match(
  file: TicketFile,
  matcher: Matcher,
): { skill?: Skill; closest: Skill[] } {
  const { title, lesson, skill: open } = file.ticket;
  const triggered = triggeredBy(file, matcher.skills);
  if (triggered.length === 1) {
    return { skill: triggered[0], closest: triggered };
  }
  if (!file.mistake) {
    const matches = judgeTicket(matcher, `${title} ${lesson?.text ?? ""}`);
    const closest = matches.map(({ skill }) => skill);
    return { skill: clearWinner(matches), closest };
  }
  const closest = triggered.length > 0
    ? triggered
    : describing(file, matcher.skills);
  // Having been open only decides between skills that are about the command.
  const skill = closest.length === 1
    ? closest[0]
    : closest.find(({ name }) => name === open);
  return { skill, closest };
}
