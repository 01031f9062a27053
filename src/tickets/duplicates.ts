// Finds tickets that may be one problem in different words.
import { groupBy } from "../text/group_by.ts";
import {
  createOverlapMeasure,
  createSimilarTextFinder,
} from "../triggers/matching/similarity.ts";
import type { Ticket } from "./ticket.ts";
import { titleKey } from "./titles.ts";

/** Comparing a ticket with no more others than this keeps the time linear. */
const MAX_COMPARED_TICKETS = 50;

/** Indexes `tickets`, and returns a function that finds likely duplicates among them. */
export function createDuplicateFinder(
  tickets: Ticket[],
): (ticket: Ticket) => Ticket[] {
  const live = tickets.filter(({ status }) => status !== "merged");
  const texts = live.map(joinTicketWords);
  const findNearest = createSimilarTextFinder(texts, MAX_COMPARED_TICKETS);
  const compareTitle = createOverlapMeasure(texts);
  const compareLesson = createOverlapMeasure(
    live.map((one) => one.lesson?.text ?? ""),
  );
  return (ticket) => {
    const { id, title, skill, lesson } = ticket;
    const titleOverlap = compareTitle(title);
    const lessonOverlap = compareLesson(lesson?.text ?? "");
    return findNearest(joinTicketWords(ticket)).filter((index) => {
      const other = live[index];
      if (other.id === id) return false;
      const { shared, share } = titleOverlap(index);
      if (shared >= 2 && share >= 1 / 3) return true;
      if (shared >= 1.5 && share >= 0.6) return true;
      if (skill !== other.skill) return false;
      // Less is enough for two tickets that name the same skill.
      if (skill && share >= 0.5) return true;
      if (skill && lessonOverlap(index).share >= 0.6) return true;
      return lesson && other.lesson &&
        titleKey(lesson.text) === titleKey(other.lesson.text);
    }).map((index) => live[index]);
  };
}

function joinTicketWords({ title, wordings = [], lesson }: Ticket): string {
  return [title, ...wordings, lesson?.text].join("\n");
}

/** Returns the groups of open tickets in which each is like another. It keeps their order. */
export function groupDuplicates(tickets: Ticket[]): Ticket[][] {
  const open = tickets.filter(({ status }) => status === "open");
  const findDuplicates = createDuplicateFinder(open);
  const groups = new Map(open.map((ticket) => [ticket, [ticket]]));
  for (const ticket of open) {
    for (const other of findDuplicates(ticket)) {
      const [small, large] = [groups.get(ticket)!, groups.get(other)!]
        .sort((a, b) => a.length - b.length);
      if (small === large) continue;
      for (const member of small) {
        large.push(member);
        groups.set(member, large);
      }
    }
  }
  return groupBy(open, (ticket) => groups.get(ticket)![0].id)
    .filter((group) => group.length > 1);
}
