// Tickets that may be one problem in different words.
import { nearestAmong, overlapsWith } from "../triggers/matching/alike.ts";
import { groupBy } from "../text/group_by.ts";
import type { Ticket, TicketFile } from "./ticket.ts";
import { isSameTitle } from "./titles.ts";

/** Comparing a ticket with no more others than this keeps the time linear. */
const MAX_COMPARED = 50;

/** Returns a function that finds the likely duplicates of a ticket among `files`. */
export function duplicatesAmong(
  files: TicketFile[],
): (file: TicketFile) => TicketFile[] {
  const live = files.filter(({ ticket }) => ticket.status !== "merged");
  const texts = live.map(({ ticket }) => wordsOfTicket(ticket));
  const nearest = nearestAmong(texts, MAX_COMPARED);
  const titles = overlapsWith(texts);
  const lessons = overlapsWith(
    live.map(({ ticket }) => ticket.lesson?.text ?? ""),
  );
  return (file) => {
    const { ticket } = file;
    const byTitle = titles(ticket.title);
    const byLesson = lessons(ticket.lesson?.text ?? "");
    return nearest(wordsOfTicket(ticket)).filter((at) => {
      const other = live[at];
      if (other.ticket.id === ticket.id) return false;
      const isSameSkill = ticket.skill !== undefined &&
        ticket.skill === other.ticket.skill;
      const [mine, theirs] = [ticket.lesson?.text, other.ticket.lesson?.text];
      if (
        mine && theirs && isSameTitle(mine, theirs) &&
        ticket.skill === other.ticket.skill
      ) return true;
      const { shared, share } = byTitle(at);
      return (shared >= 2 && share >= 1 / 3) ||
        (shared >= 1.5 && share >= 0.6) ||
        (isSameSkill && (share >= 0.5 || byLesson(at).share >= 0.6));
    }).map((at) => live[at]);
  };
}

function wordsOfTicket({ title, wordings = [], lesson }: Ticket): string {
  return [title, ...wordings, lesson?.text].join("\n");
}

/** Groups of open tickets in which each is like some other, in the order of `files`. */
export function duplicateGroups(files: TicketFile[]): Ticket[][] {
  const open = files.filter(({ ticket }) => ticket.status === "open");
  const duplicatesOf = duplicatesAmong(open);
  const groups = new Map(open.map((file) => [file, [file]]));
  for (const file of open) {
    for (const other of duplicatesOf(file)) {
      const [small, large] = [groups.get(file)!, groups.get(other)!]
        .sort((a, b) => a.length - b.length);
      if (small === large) continue;
      for (const member of small) {
        large.push(member);
        groups.set(member, large);
      }
    }
  }
  return groupBy(open, (file) => groups.get(file)![0].ticket.id)
    .filter((group) => group.length > 1)
    .map((group) => group.map(({ ticket }) => ticket));
}
