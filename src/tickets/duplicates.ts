// Tickets that may be one problem in different words.
import { overlapsWith } from "../match/alike.ts";
import type { Ticket, TicketFile } from "./ticket.ts";
import { isSameTitle } from "./titles.ts";

/** Returns a function that finds the likely duplicates of a ticket among `files`. */
export function duplicatesAmong(
  files: TicketFile[],
): (file: TicketFile) => TicketFile[] {
  const live = files.filter(({ ticket }) => ticket.status !== "merged");
  const titles = overlapsWith(live.map(({ ticket }) => wordsOfTicket(ticket)));
  const lessons = overlapsWith(
    live.map(({ ticket }) => ticket.lesson?.text ?? ""),
  );
  return (file) => {
    const { ticket } = file;
    const [byTitle, byLesson] = [
      titles(ticket.title),
      lessons(ticket.lesson?.text ?? ""),
    ];
    return live.filter((other, at) => {
      if (other.ticket.id === ticket.id) return false;
      const isSameSkill = ticket.skill !== undefined &&
        ticket.skill === other.ticket.skill;
      const [mine, theirs] = [ticket.lesson?.text, other.ticket.lesson?.text];
      if (
        mine && theirs && isSameTitle(mine, theirs) &&
        ticket.skill === other.ticket.skill
      ) return true;
      // Collected tickets are worded alike, and are already one for each mistake.
      if (file.mistake && other.mistake) return false;
      const { shared, share } = byTitle[at];
      return (shared >= 2 && share >= 1 / 3) ||
        (shared >= 1.5 && share >= 0.6) ||
        (isSameSkill && (share >= 0.5 || byLesson[at].share >= 0.6));
    });
  };
}

function wordsOfTicket({ title, wordings = [], lesson }: Ticket): string {
  return [title, ...wordings, lesson?.text].join("\n");
}

/** Groups of open tickets that are joined by likeness. Each has its most hits first. */
export function duplicateGroups(files: TicketFile[]): Ticket[][] {
  const open = files.filter(({ ticket }) => ticket.status === "open");
  const duplicatesOf = duplicatesAmong(open);
  const groups = new Map(open.map((file) => [file, [file]]));
  for (const file of open) {
    for (const other of duplicatesOf(file)) {
      if (groups.get(file) === groups.get(other)) continue;
      const joined = [...groups.get(file)!, ...groups.get(other)!];
      for (const member of joined) groups.set(member, joined);
    }
  }
  return [...new Set(groups.values())].filter((group) => group.length > 1)
    .map((group) =>
      open.filter((file) => group.includes(file)).map(({ ticket }) => ticket)
    );
}
