// One pass over each text file, for all the rules that look for something rare.
import { DOWNLOADERS } from "../text/downloads.ts";
import { INVISIBLE_RANGES } from "../text/invisible.ts";
import { onceEach } from "../text/once_each.ts";
import { SECRET_STARTS } from "../text/secrets.ts";
import { sieve, type Sifted } from "../text/sieve.ts";
import type { Subject } from "./subject.ts";

const CONFLICT_MARKERS = ["<<<<<<< ", ">>>>>>> "];

/** Sticky. It opens or closes a merge conflict. */
export const CONFLICT_MARKER: RegExp = new RegExp(
  CONFLICT_MARKERS.join("|"),
  "y",
);

const sift = sieve(
  [...SECRET_STARTS, ...DOWNLOADERS, ...CONFLICT_MARKERS],
  INVISIBLE_RANGES,
);

/** The text files that may have one of those, by name. */
export const suspectsOf: (skill: Subject) => Map<string, Sifted> = onceEach(
  ({ texts }) => {
    const suspects = new Map<string, Sifted>();
    texts.forEach((text, name) => {
      const sifted = sift(text);
      if (sifted.offsets.length > 0) suspects.set(name, sifted);
    });
    return suspects;
  },
);
