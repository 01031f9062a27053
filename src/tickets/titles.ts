// Compares tickets' titles, ignoring case, spacing and meaningless punctuation.
import { oneLine } from "../text/lines.ts";
import type { Ticket } from "./ticket.ts";

/** Whether this is the ticket's title, or one of its other wordings. */
export function hasTitle(ticket: Ticket, title: string): boolean {
  const key = titleKey(title);
  return [ticket.title, ...ticket.wordings ?? []]
    .some((known) => titleKey(known) === key);
}

/** Returns the title on one line, unless the ticket already has it. */
export function newWording(ticket: Ticket, title?: string): string | undefined {
  return title && !hasTitle(ticket, title) ? oneLine(title) : undefined;
}

/** Punctuation that changes the meaning, as in `1.10`, `-1` and `C#`. */
const MEANINGFUL_SIGN = [
  String.raw`(?<=\d)[.,:/ -](?=\d)`,
  String.raw`(?<![\p{L}\p{N}])[-.](?=\d)`,
  String.raw`(?<=\p{L})#`,
].join("|");
const IGNORED_SIGN = "[\\p{P}\\p{Cc}\\p{Cf}\\s`]";
/** It is built on first use, since Unicode classes are slow and every hook loads this file. */
let signPattern: RegExp | undefined;

/** Returns a text that is equal for titles that count as the same. */
export function titleKey(title: string): string {
  const text = title.normalize("NFKC").toUpperCase().replaceAll("Ё", "Е")
    .replaceAll("−", "-");
  signPattern ??= new RegExp(`(${MEANINGFUL_SIGN})|${IGNORED_SIGN}`, "gu");
  return text.replace(signPattern, "$1") || text.trim();
}
