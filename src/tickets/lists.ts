// Keeps a ticket's lists short enough for its front matter.
import { byteLength } from "../text/size.ts";

export const MAX_LISTED = 200;

/** The latest entries of a list, each once; undefined for none. */
export function latestEntries(
  all: (string | undefined)[],
): string[] | undefined {
  const items = [...new Set(all)].filter((item) => item) as string[];
  return items.length > 0 ? items.slice(-MAX_LISTED) : undefined;
}

/** As many of the latest as fit in 3,000 bytes. The history has them all. */
export function latestWordings(all: string[]): string[] {
  return byteLength(all.join()) > 3000 ? latestWordings(all.slice(1)) : all;
}
