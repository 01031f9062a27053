// Finds the places where a text names a path that a change took away. It is known
// which paths those are, so the way in which one is written need not be judged.
import { relative, resolve } from "../../host/paths.ts";
import { indexBy } from "../../text/group_by.ts";
import { matchesIn } from "../../text/matches.ts";
import {
  pathsIn,
  quotedIn,
  withoutEscapes,
  type Written,
} from "../graph/paths.ts";
import { type Difference, placeIn } from "./side.ts";

export interface Citation extends Written {
  /** From the top of the repository. */
  path: string;
  /** The folder at which the written path starts. Undefined when it is only the end of the path. */
  origin?: string;
  /** What stands for that folder. */
  lead: string;
  isQuoted: boolean;
}

/** A word may have a glob or a tag around its path. Some scripts put no space there either. */
const PARTS = [
  /(?!_)[^{}<>*]+(?<!_)/g,
  /[^{}<>*\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}]+/gu,
];
const ON_CODE_HOST = /\/\/.{1,200}?\/(?:blob|tree)\/(?:main|master|HEAD)\//;
const VARIABLE_OR_ALIAS = /\$\{?\w+\}?\\?"?\/|@?\/(?!\/)|@|\.\.\.\//;
const LEAD = new RegExp(
  `^(?:${ON_CODE_HOST.source}|${VARIABLE_OR_ALIAS.source})`,
);
const HARNESS_DIRECTORY = /^\.[\w-]+\/skills\//;
export const EXTENSION = /(?<=[^/])\.\w+$/;

/**
 * Returns a function that lists the citations in one line. A path may start at any
 * of `origins`; with `takesEnds`, it may also be just the end of a path.
 */
export function citationFinder(
  { present, gone, now: { top } }: Difference,
): (line: string, origins: string[], takesEnds: boolean) => Citation[] {
  const byEnd = indexBy(
    [...gone.keys()].flatMap((path) =>
      endsOf(path).map((end) => ({ end, path }))
    ),
    ({ end }) => end,
  );
  const stillThere = new Set<string>();
  for (const path of gone.size > 0 ? present : []) {
    for (const end of endsOf(path)) if (byEnd.has(end)) stillThere.add(end);
  }

  function goneAs(
    { written, isQuoted }: Pick<Citation, "written" | "isQuoted">,
    origins: string[],
    takesEnds: boolean,
  ): Pick<Citation, "path" | "origin" | "lead"> | undefined {
    const lead = LEAD.exec(written)?.[0] ?? "";
    const text = plainPath(written.slice(lead.length));
    const end = endOf(text);
    const same = byEnd.get(end);
    if (!same) {
      // One harness's skills directory is often a link to another's.
      const directory = HARNESS_DIRECTORY.exec(text)?.[0];
      const path = directory && placeIn(top, resolve(top, end));
      if (!path || !gone.has(path)) return undefined;
      const origin = placeIn(top, resolve(top, directory));
      return {
        path,
        origin,
        lead: written.slice(0, lead.length + directory.length),
      };
    }
    const places = origins.map((origin) => ({
      path: relative(top, resolve(top, origin, text)),
      origin,
      lead,
    }));
    if (places.some(({ path }) => present.has(path))) return undefined;
    const exact = places.find(({ path }) => gone.has(path));
    if (exact && /[/\\]/.test(written)) return exact;
    const hasMoved = exact && same.length === 1 && gone.get(exact.path);
    if (stillThere.has(end) && !hasMoved) return undefined;
    // A name with no slash and no dot, such as "docs", is also a word.
    if (!/[/.]/.test(end)) return isQuoted && takesEnds ? exact : undefined;
    // A name that several files had, such as "plan.md", stands for a kind of file.
    const isOne = same.length === 1 || end.includes("/");
    return exact ??
      (takesEnds && isOne ? { path: same[0].path, lead } : undefined);
  }

  return (line, origins, takesEnds) => {
    const readings = [
      ...quotedIn(line).map((span) => ({ ...span, isQuoted: true })),
      ...pathsIn(line).flatMap((path) => partsOf(path, line))
        .map((part) => ({ ...part, isQuoted: false })),
    ];
    return readings.flatMap((reading) => {
      const found = goneAs(reading, origins, takesEnds);
      return found ? { ...reading, ...found } : [];
    });
  };
}

function partsOf(path: Written, line: string): Written[] {
  const word = line.slice(path.offset, path.offset + path.length);
  if (path.anchor !== undefined) return [{ ...path, written: word }];
  const parts = PARTS.flatMap((part) => matchesIn(word, part));
  return parts.map(({ 0: written, index }) => (
    { written, offset: path.offset + index, length: written.length }
  ));
}

export function plainPath(written: string): string {
  return withoutEscapes(written).replaceAll("\\", "/").normalize();
}

export function endOf(path: string): string {
  return path.replace(/^(?:\.\.?\/)+|\/$/g, "");
}

/** `a/b.ts` ends in `b.ts` and `a/b.ts`, and an import names it `a/b`. */
function endsOf(path: string): string[] {
  return path.normalize().split("/").flatMap((_, at, names) => {
    const end = names.slice(at).join("/");
    return at < names.length - 1 && EXTENSION.test(end)
      ? [end, end.replace(EXTENSION, "")]
      : end;
  });
}
