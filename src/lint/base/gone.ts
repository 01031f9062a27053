// The diagnostics for what still names a path or a skill that a change took away.
import { basename, resolve } from "../../host/paths.ts";
import { quote } from "../../text/escape.ts";
import { distinctBy, groupBy, indexBy } from "../../text/group_by.ts";
import { matchesIn } from "../../text/matches.ts";
import type { LintDiagnostic } from "../diagnostic.ts";
import { foldersOf } from "../../project/work_tree.ts";
import { tellsOfPast, wordsAround } from "../graph/wording.ts";
import { type Citation, citationFinder } from "./citations.ts";
import { rewrite } from "./rewrite.ts";
import { type Difference, placeIn } from "./side.ts";
import { lostNames, nameFinder } from "./skill_names.ts";
import { findSources, type Source } from "./sources.ts";

/** A file that instructs an agent is told of any path. Another is told only of skills and their files. */
export function findGone(difference: Difference): LintDiagnostic[] {
  const { base, now: { top, held, linter }, gone } = difference;
  const names = lostNames(difference);
  if (gone.size + names.size === 0) return [];
  const skillOf = (path: string) =>
    [path, ...foldersOf(path)].find((at) => at && base.held.has(at));
  const folders = [...gone.keys()].flatMap((path) => skillOf(path) ?? []);
  const words = new Set([
    ...names.keys(),
    ...folders.map((at) => basename(at)),
  ]);
  const citationsIn = citationFinder(difference);

  const severity = "warning" as const;

  function findIn(source: Source): LintDiagnostic[] {
    const { path, text, instructs, takesEnds, isEditable } = source;
    const origins = foldersOf(path).reverse();
    const namesIn = nameFinder(names, path);
    const isTold = ({ path, written }: Citation) =>
      (instructs || skillOf(path)) &&
      // `deploy` and `/deploy` stand for the skill, not for its folder.
      (!base.held.has(path) || /.[/\\]/.test(written));
    const lines = matchesIn(`${text}\n`, /([^\r\n]*)(?:\r\n?|\n)/g);
    return lines.flatMap(({ 1: line, index }, at) => {
      const place = { severity, path: resolve(top, path), line: at + 1 };
      const cited = citationsIn(line, origins, takesEnds).filter(isTold);
      const named = namesIn(line).filter(({ name }) =>
        !cited.some(({ written }) => written.split("/").includes(name))
      );
      const current = cited.filter(({ offset, length }) =>
        !tellsOfPast(wordsAround(line, offset, length))
      );
      const paths = groupBy(current, ({ path }) => path).map((same) => {
        const now = gone.get(same[0].path);
        const moves = now && isEditable
          ? same.flatMap((one) => rewrite(one, now, index))
          : [];
        const fix = moves.length > 0 ? { moves } : undefined;
        return { ...place, ...pathGone(same[0], now, top), fix, basis: text };
      });
      const skills = distinctBy(
        named.filter((one) => !tellsOfPast(one)),
        ({ name }) => name,
      )
        .map(({ name }) => ({
          ...place,
          ...skillGone(name, names.get(name)!.now),
        }));
      return [...paths, ...skills];
    });
  }

  return findSources(difference, [...words]).flatMap((source) =>
    linter.rate(findIn(source), held.get(source.skill!))
  );
}

function pathGone({ path, written }: Citation, now = "", top: string) {
  const old = written === path ? "" : ` in place of ${written}`;
  return {
    rule: "path-gone",
    subject: path,
    cited: path,
    message: `${path} was ${now ? `moved to ${now}` : "deleted"}`,
    hint: now
      ? `Write its new path${old}.`
      : "Name what took its place, or remove the mention.",
    ...now && { related: resolve(top, now) },
  };
}

function skillGone(name: string, now: string | undefined) {
  const fate = now ? `renamed to ${quote(now)}` : "removed";
  return {
    rule: "skill-gone",
    subject: name,
    cited: name,
    message: `The skill ${quote(name)} was ${fate}`,
    hint: now ? "Write its new name." : "Remove the mention.",
  };
}

/**
 * Where one of the `others` reports the same mention as one of the `news`, it stays, and
 * gets the news as its hint. One that is only `info`, or says less of a glob, gives way.
 */
export function withNews(
  others: LintDiagnostic[],
  news: LintDiagnostic[],
  top: string,
): LintDiagnostic[] {
  const placeOf = ({ path, line }: LintDiagnostic) =>
    `${line} ${placeIn(top, path)}`;
  const byPlace = indexBy(news, placeOf);
  const told = new Set<LintDiagnostic>();
  const kept = others.flatMap((other) => {
    const isTwin = ({ cited }: LintDiagnostic) =>
      [[other.cited, cited], [cited, other.cited]].some(([a, b]) =>
        a!.split("/").includes(basename(b!))
      );
    const twin = other.cited && byPlace.get(placeOf(other))?.find(isTwin);
    if (!twin) return other;
    if (other.severity === "info" || twin.rule === "trigger-files-gone") {
      return [];
    }
    told.add(twin);
    return {
      ...other,
      hint: `${twin.message}. ${twin.hint}`,
      fix: twin.fix,
    };
  });
  return [...kept, ...news.filter((one) => !told.has(one))];
}
