// When two titles are the same, and what file they get.
import { oneLine } from "../text/one_line.ts";
import { byteLength } from "../text/size.ts";
import type { Ticket } from "./ticket.ts";

export function titlesOf({ title, wordings = [] }: Ticket): string[] {
  return [title, ...wordings];
}

export function newWording(ticket: Ticket, title?: string): string | undefined {
  return title && !titlesOf(ticket).some((other) => isSameTitle(other, title))
    ? oneLine(title)
    : undefined;
}

/** Ignores case, spacing, and punctuation that means nothing. */
export function isSameTitle(a: string, b: string): boolean {
  return titleKey(a) === titleKey(b);
}

/** Signs that change what a number or a name is: 1.10, -1, C#, C++. */
const MEANINGFUL = String
  .raw`(?<=\d)[.,:/ -](?=\d)|(?<![\p{L}\p{N}])[-.](?=\d)|(?<=\p{L})#`;
/** Made on first use: Unicode classes are slow to build, and every hook loads this file. */
let ignored: RegExp | undefined;

export function titleKey(title: string): string {
  const text = title.normalize("NFKC").toUpperCase().replaceAll("Ё", "Е")
    .replaceAll("−", "-");
  ignored ??= new RegExp(`(${MEANINGFUL})|[\\p{P}\\p{Cc}\\p{Cf}\\s\`]`, "gu");
  return text.replace(ignored, "$1") || text.trim();
}

const MAX_BYTES = 60;

/** Letters and digits of any script, with hyphens between the words. */
export function slug(title: string): string {
  const words =
    title.normalize().toLowerCase().match(/[\p{L}\p{M}\p{N}]{1,20}/gu) ?? [];
  let name = words.shift() ?? "ticket";
  for (const word of words) {
    if (byteLength(`${name}-${word}`) > MAX_BYTES) break;
    name += `-${word}`;
  }
  return name;
}
