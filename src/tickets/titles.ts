// When two titles are the same, and what file they get.
import { byteLength } from "../text/size.ts";

/** Ignores case, spacing, and punctuation that means nothing. */
export function isSameTitle(a: string, b: string): boolean {
  return titleKey(a) === titleKey(b);
}

/** Signs that change what a number or a name is: 1.10, -1, C#, C++. */
const MEANINGFUL =
  /(?<=\d)[.,:/ -](?=\d)|(?<![\p{L}\p{N}])[-.](?=\d)|(?<=\p{L})#/u;
const IGNORED = new RegExp(
  `(${MEANINGFUL.source})|[\\p{P}\\p{Cc}\\p{Cf}\\s\`]`,
  "gu",
);

function titleKey(title: string): string {
  const text = title.normalize("NFKC").toUpperCase().replaceAll("Ё", "Е")
    .replaceAll("−", "-");
  return text.replace(IGNORED, "$1") || text.trim();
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
