// Where a ripe ticket's lesson goes, or what the ticket still needs.
import type { Matcher } from "../triggers/matching/matcher.ts";
import { clearWinner, judgeTicket } from "../triggers/matching/verdict.ts";
import type { Skill } from "../skills/skill.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { ask } from "./ask.ts";
import { isUnsafe } from "./evidence.ts";
import { lessonProblem } from "./lesson.ts";
import { triggeredBy } from "./mentions.ts";
import type { Target, Targets } from "./targets.ts";
import type { Lesson, TicketFile } from "./ticket.ts";

export interface Choice {
  target: Target;
  lesson: Lesson;
}

const OFFER = 'run "improve --into AGENTS.md"';
const FLAGS = "(--pitfall TEXT or --procedure TEXT)";

/** `command` words a missing lesson. A string is what the ticket needs. */
export function choose(
  file: TicketFile,
  { skills, matcher, whyLeftAlone, into }: Targets,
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
  const refusal = skill && whyLeftAlone(skill);
  if (refusal && !into) {
    return `The skill ${quote(skill.name)} ${refusal}. ` +
      `Add it at the skill's source, name another skill (--skill NAME), or ${OFFER}`;
  }
  const target = skill && !refusal ? skill : into;

  const lack = lackOfLesson(file);
  if (!lesson || lack) {
    const others = named ? [] : matcher.skills;
    const candidates: Target[] = [...new Set([...closest, ...others])]
      .slice(0, 100).filter((skill) => !whyLeftAlone(skill)).slice(0, 20);
    if (into && target === into) candidates.push(into);
    if (command && candidates.length > 0) {
      return ask(command, timeout, file, candidates);
    }
    const place = candidates.length > 0
      ? ""
      : `, and a skill (--skill NAME); or else ${OFFER}`;
    return `It needs ${lack} ${FLAGS}${place}`;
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

/** What must be worded before a lesson can be added, if anything. */
function lackOfLesson(file: TicketFile): string | undefined {
  const { lesson } = file.ticket;
  if (!lesson) return "a lesson";
  if (lesson.text === file.unhelpful) {
    return "a new lesson, as the last one did not help";
  }
  if (file.isLessonCopied) {
    return "a lesson worded anew, as this one was copied from a transcript and may hold a password";
  }
  if (isUnsafe(file)) {
    return "a lesson worded anew, as this one holds what looks like a secret";
  }
}

/** The skill that clearly fits, and those that come close. */
function match(
  { ticket }: TicketFile,
  matcher: Matcher,
): { skill?: Skill; closest: Skill[] } {
  const triggered = triggeredBy(ticket, matcher.skills);
  if (triggered.length === 1) {
    return { skill: triggered[0], closest: triggered };
  }
  const matches = judgeTicket(
    matcher,
    `${ticket.title} ${ticket.lesson?.text ?? ""}`,
  );
  const closest = [
    ...new Set([...triggered, ...matches.map(({ skill }) => skill)]),
  ];
  return { skill: clearWinner(matches), closest };
}
