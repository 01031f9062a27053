// When two titles are the same, when they are alike, and what file they get.
import { fold, wordsOf } from "../match/words.ts";
import { byteLength } from "../text/size.ts";

/** Ignores case, spacing and punctuation. */
export function isSameTitle(a: string, b: string): boolean {
  return key(a) === key(b);
}

function key(title: string): string {
  const text = title.normalize("NFKC").toUpperCase().replaceAll("Ё", "Е");
  return text.replace(/[\p{P}\p{Cc}\p{Cf}\s`]/gu, "") || text.trim();
}

/** Half of their words, taken together, start alike. */
export function isSimilarTitle(a: string, b: string): boolean {
  const [first, second] = [a, b].map((title) =>
    new Set(wordsOf(fold(title)).map((word) => word.slice(0, 4)))
  );
  const common = [...first].filter((stem) => second.has(stem)).length;
  return common > 1 && 4 * common >= first.size + second.size;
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
