import { dirname } from "../host/paths.ts";
import { mergedText, pointingTo } from "./join.ts";
import { changeTicket, saveTicket } from "./record.ts";
import {
  findTicket,
  successorOf,
  type TicketOptions,
  writableSuccessor,
} from "./store.ts";
import type { Ticket } from "./ticket.ts";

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
        return saveTicket(target, target.text, save);
      }
      throw new Error(
        `Cannot merge ${id}: it is already part of ${source.ticket.into}`,
      );
    }
    // The target names what it has taken, so a run that was killed adds nothing twice.
    const ticket = target.merged.includes(id)
      ? target.ticket
      : saveTicket(target, mergedText(source, target), save);
    saveTicket(source, pointingTo(target, source).text, save);
    return ticket;
  });
}
