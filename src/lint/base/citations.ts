// Finds the places where a text names a path that a change took away. It is known
// which paths those are, so the way in which one is written need not be judged.
import { resolve } from "../../host/paths.ts";
import { indexBy } from "../../text/group_by.ts";
import { decodePercents } from "../graph/links.ts";
import { type Difference, placeIn } from "./side.ts";

export interface Citation {
  written: string;
  /** From the top of the repository. */
  path: string;
}

/** Web frameworks name folders `[id]` and `(group)`. */
const RUN =
  /(?:[\p{L}\p{N}\p{M}_.@~+$%\\/-]|(?<=\/)[[(]{1,2}[\w.-]{1,60}[\])]{1,2}){2,}/gu;
/** Only between delimiters can a path have spaces. */
const DELIMITED =
  /`([^`]{2,300})`|"([^"]{2,300})"|'([^']{2,300})'|<([^<>]{2,300})>/g;
/** These scripts put no space between a path and the words around it. */
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}]+/u;
/** What stands for a folder before a path: a variable, an alias, a branch on a code host. */
const LEAD =
  /^(?:\/\/.{1,200}?\/(?:blob|tree)\/(?:main|master|HEAD)\/|\$\w+\/|@?\/(?!\/)|@|\.\.\.\/)/;
const EXTENSION = /(?<=[^/])\.\w+$/;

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
    written: string,
    isCode: boolean,
    origins: string[],
    takesEnds: boolean,
  ): string | undefined {
    const text = written.replaceAll("\\_", "_").replaceAll("\\", "/")
      .replace(/(?:%[\da-f]{2})+/gi, decodePercents).replace(LEAD, "")
      .normalize();
    const end = text.replace(/^(?:\.\.?\/)+|\/$/g, "");
    const same = byEnd.get(end);
    if (!same) {
      // One harness's skills directory is often a link to another's.
      const isLinked = /^\.[\w-]+\/skills\//.test(end);
      const real = isLinked ? placeIn(top, resolve(top, end)) : end;
      return gone.has(real) ? real : undefined;
    }
    const places = origins.map((origin) => follow(origin, text));
    if (places.some((place) => place && present.has(place))) return undefined;
    const exact = places.find((place) => place && gone.has(place));
    if (exact && /[/\\]/.test(written)) return exact;
    if (
      stillThere.has(end) && !(exact && same.length === 1 && gone.get(exact))
    ) {
      return undefined;
    }
    // A name with no slash and no dot, such as "docs", is also a word.
    if (!/[/.]/.test(end)) return isCode ? exact : undefined;
    // A name that several files had, such as "plan.md", stands for a kind of file.
    const isOne = same.length === 1 || end.includes("/");
    return exact ?? (takesEnds && isOne ? same[0].path : undefined);
  }

  return (line, origins, takesEnds) => {
    const spans = new Set(
      [...line.matchAll(DELIMITED)].flatMap((match) => match.slice(1))
        .filter(Boolean),
    );
    const runs = (line.match(RUN) ?? [])
      .flatMap((run) => [run, ...run.split(UNSPACED)])
      .filter((run) => run.length < 1000)
      .map((run) => run.replace(/^_(.*)_\.?$/, "$1").replace(/\.{1,3}$/, ""));
    return [...new Set([...spans, ...runs])].flatMap((written) => {
      const path = goneAs(written, spans.has(written), origins, takesEnds);
      return path ? { written, path } : [];
    });
  };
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

/** Undefined for a path that leaves the repository. */
function follow(origin: string, path: string): string | undefined {
  const names = origin ? origin.split("/") : [];
  for (const name of path.split("/")) {
    if (name === ".." && names.pop() === undefined) return undefined;
    if (!/^\.{0,2}$/.test(name)) names.push(name);
  }
  return names.join("/");
}
