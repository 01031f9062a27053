import { dirname } from "../host/paths.ts";
import { bodyOf } from "../skills/contents.ts";
import { quote } from "../text/escape.ts";
import { sameLineEnds } from "../text/lines.ts";
import { oneLine } from "../text/one_line.ts";
import { plural } from "../text/plural.ts";
import { withHistory, withKeys } from "./edit.ts";
import {
  latestEntries,
  latestWordings,
  newWording,
  titlesOf,
} from "./evidence.ts";
import { changeTicket, saveTicket } from "./record.ts";
import {
  findTicket,
  successorOf,
  type TicketOptions,
  writableSuccessor,
} from "./store.ts";
import type { Ticket, TicketFile } from "./ticket.ts";

/**
 * Joins two tickets about one thing, and returns the one that remains. Their
 * hits add up, a conversation that they share counts once, and `into` gains the
 * history of `from`, whose file then points to it. `into` keeps its lesson, but
 * when it is done, a ripe `from` with another lesson reopens it with that one.
 *
 * ```ts
 * import { addTicket, mergeTickets } from "skillcat";
 * const { ticket } = addTicket("The build needs Node 22");
 * const other = addTicket("An old runtime fails to compile").ticket;
 * console.log(mergeTickets(other.id, ticket.id).hits);
 * ```
 */
export function mergeTickets(
  from: string,
  into: string,
  options: TicketOptions = {},
): Ticket {
  return changeTicket(from, options, (source, save, files) => {
    const folder = dirname(source.ticket.path);
    const target = writableSuccessor(findTicket(folder, into));
    const [id, targetId] = [source.ticket.id, target.ticket.id];
    if (id === targetId) throw new RangeError(`Cannot merge ${id} into itself`);
    if (source.ticket.into) {
      if (successorOf(source, files).ticket.id === targetId) {
        return target.ticket;
      }
      throw new Error(
        `Cannot merge ${id}: it is already part of ${source.ticket.into}`,
      );
    }
    // The target names what it has taken, so a run that was killed adds nothing twice.
    const ticket = target.merged.includes(id)
      ? target.ticket
      : saveTicket(target, mergedText(source, target), save);
    const text = withKeys(source.text, { status: "merged", into: targetId });
    saveTicket(source, withHistory(text, `merged into ${targetId}.`), save);
    return ticket;
  });
}

function mergedText(source: TicketFile, target: TicketFile): string {
  const [from, into] = [source.ticket, target.ticket];
  const shared =
    source.conversations.filter((id) => target.conversations.includes(id))
      .length;
  const hits = Math.max(into.hits, from.hits, into.hits + from.hits - shared);
  const wordings = [
    ...into.wordings ?? [],
    ...titlesOf(from).flatMap((title) => newWording(into, title) ?? []),
  ];
  const reopens = from.ripe && into.status === "done" && from.lesson &&
    from.lesson.text !== into.lesson?.text;
  const takesSkill = !into.skill ||
    (!source.isSkillGuessed && (reopens || target.isSkillGuessed));
  const text = withKeys(target.text, {
    hits,
    ...reopens && { status: "open", pitfall: undefined, procedure: undefined },
    ...takesSkill && from.skill && { skill: from.skill },
    ...(reopens || !into.lesson) && from.lesson &&
      { [from.lesson.kind]: from.lesson.text },
    wordings: latestEntries(latestWordings(wordings)),
    conversations: latestEntries([
      ...target.conversations,
      ...source.conversations,
    ]),
    calls: latestEntries([...target.calls, ...source.calls]),
    merged: [...target.merged, from.id].slice(-20),
  });
  const history = bodyOf(source.text).trim().replace(/^(?=.)/gm, "  ");
  const title = quote(oneLine(from.title));
  const event = `merged ${from.id}, ${title}; now ${plural(hits, "hit")}.`;
  const entry = withHistory(text, event);
  return history ? entry + sameLineEnds(`${history}\n`, text) : entry;
}
