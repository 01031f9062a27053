// Merges two tickets that the user names, and saves both.
import { readTicketsFolder } from "./folder.ts";
import { markMerged, mergeTexts } from "./merge_in_memory.ts";
import {
  changeTicket,
  findTicket,
  followMerges,
  followMergesToWrite,
  saveTicket,
  type TicketOptions,
} from "./store.ts";
import type { Ticket } from "./ticket.ts";

/**
 * Merges two tickets about one problem, and returns the one that remains. Their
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
  return changeTicket(from, options, (source, save, folder) => {
    const target = followMergesToWrite(findTicket(folder, into));
    const { id, into: earlier } = source.ticket;
    if (id === target.ticket.id) {
      throw new RangeError(`Cannot merge ${id} into itself`);
    }
    if (earlier) {
      const last = followMerges(source, readTicketsFolder(folder).files).ticket;
      if (last.id !== target.ticket.id) {
        throw new Error(`Cannot merge ${id}: it is already part of ${earlier}`);
      }
      return saveTicket(target, target.text, save);
    }
    // A killed run may have saved only the target, whose hits must not be added twice.
    const ticket = target.merged.includes(id)
      ? target.ticket
      : saveTicket(target, mergeTexts(source, target), save);
    saveTicket(source, markMerged(source, target).text, save);
    return ticket;
  });
}
