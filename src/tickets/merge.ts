import { dirname } from "../host/paths.ts";
import { bodyOf } from "../skills/contents.ts";
import { quote } from "../text/escape.ts";
import { sameLineEnds } from "../text/lines.ts";
import { oneLine } from "../text/one_line.ts";
import { plural } from "../text/plural.ts";
import { withHistory, withKeys } from "./edit.ts";
import { listed, newWording, titlesOf, wordingsOf } from "./evidence.ts";
import { change, saved } from "./record.ts";
import { findTicket, successorOf, type TicketOptions } from "./store.ts";
import type { Ticket, TicketFile } from "./ticket.ts";

/**
 * Joins two tickets about one thing, and returns the one that remains. Their
 * hits add up, a conversation that they share counts once, and `into` gains the
 * history of `from`, whose file then points to it.
 */
export function mergeTickets(
  from: string,
  into: string,
  options: TicketOptions = {},
): Ticket {
  return change(from, options, (source, save, files) => {
    const target = successorOf(
      findTicket(dirname(source.ticket.path), into),
      files,
    );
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
      : saved(target, joined(source, target), save);
    const text = withKeys(source.text, { status: "merged", into: targetId });
    saved(source, withHistory(text, `merged into ${targetId}.`), save);
    return ticket;
  });
}

function joined(source: TicketFile, target: TicketFile): string {
  const [from, into] = [source.ticket, target.ticket];
  const shared =
    source.conversations.filter((id) => target.conversations.includes(id))
      .length;
  const hits = Math.max(into.hits, from.hits, into.hits + from.hits - shared);
  const wordings = [
    ...into.wordings ?? [],
    ...titlesOf(from).flatMap((title) => newWording(into, title) ?? []),
  ];
  const text = withKeys(target.text, {
    hits,
    ...!into.skill && from.skill && { skill: from.skill },
    ...!into.lesson && from.lesson && { [from.lesson.kind]: from.lesson.text },
    wordings: listed(wordingsOf(wordings)),
    conversations: listed([...target.conversations, ...source.conversations]),
    calls: listed([...target.calls, ...source.calls]),
    merged: [...target.merged, from.id].slice(-20),
  });
  const history = bodyOf(source.text).trim().replace(/^(?=.)/gm, "  ");
  const entry = withHistory(
    text,
    `merged ${from.id}, ${quote(oneLine(from.title))}; now ${
      plural(hits, "hit")
    }.`,
  );
  return history ? entry + sameLineEnds(`${history}\n`, text) : entry;
}
