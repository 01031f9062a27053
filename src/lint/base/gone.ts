// The diagnostics for what still names a path or a skill that a change took away.
import { basename, resolve } from "../../host/paths.ts";
import { quote } from "../../text/escape.ts";
import { distinctBy, indexBy } from "../../text/group_by.ts";
import { LINE_END } from "../../text/lines.ts";
import type { LintDiagnostic } from "../diagnostic.ts";
import { type Citation, citationFinder } from "./citations.ts";
import { foldersOf } from "./moves.ts";
import { withSeverities } from "./severities.ts";
import { type Difference, placeIn } from "./side.ts";
import { lostNames, nameFinder } from "./skill_names.ts";
import { findSources, type Source } from "./sources.ts";

const TELLS_OF_PAST =
  /\b(?:formerly|previously (?:at|in|called|named|known)|(?:renamed|moved) from|(?:was|were|been) (?:removed|deleted|renamed|moved))\b/i;

/** A skill is told of any path. Another file is told only of skills and their files. */
export function findGone(difference: Difference): LintDiagnostic[] {
  const { base, now: { top, held, project }, gone } = difference;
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

  function findIn({ path, text, skill, isPublished }: Source) {
    const isInSkill = skill !== undefined;
    const origins = foldersOf(path).reverse();
    const namesIn = nameFinder(names, path);
    return text.split(LINE_END).flatMap((line, at) => {
      const cited = citationsIn(line, origins, isInSkill && !isPublished)
        .filter(({ path }) => isInSkill || skillOf(path))
        // `deploy` and `/deploy` stand for the skill, not for its folder.
        .filter(({ path, written }) =>
          !base.held.has(path) || /.[/\\]/.test(written)
        );
      const named = namesIn(line).filter((name) =>
        !cited.some(({ written }) => written.split("/").includes(name))
      );
      if (cited.length + named.length === 0 || TELLS_OF_PAST.test(line)) {
        return [];
      }
      return [
        ...distinctBy(cited, ({ path }) => path)
          .map((one) => pathGone(one, gone.get(one.path), top)),
        ...named.map((name) => skillGone(name, names.get(name)!.now)),
      ].map((found) => ({ ...found, path: resolve(top, path), line: at + 1 }));
    });
  }

  return findSources(difference, [...words]).flatMap((source) =>
    withSeverities(findIn(source), project, held.get(source.skill!))
  );
}

function pathGone(
  { path, written }: Citation,
  now: string | undefined,
  top: string,
) {
  return {
    rule: "path-gone",
    subject: path,
    message: `${path} was ${now ? `moved to ${now}` : "deleted"}`,
    hint: now
      ? `Write its new path${
        written === path ? "" : ` in place of ${written}`
      }.`
      : "Name what took its place, or remove the mention.",
    ...now && { related: resolve(top, now) },
  };
}

function skillGone(name: string, now: string | undefined) {
  return {
    rule: "skill-gone",
    subject: name,
    message: `The skill ${quote(name)} was ${
      now ? `renamed to ${quote(now)}` : "removed"
    }`,
    hint: now ? "Write its new name." : "Remove the mention.",
  };
}

/**
 * Where another rule reports the same mention, its diagnostic stays, and gets the
 * news as its hint. One that is only `info` gives way.
 */
export function mergeGone(
  others: LintDiagnostic[],
  gone: LintDiagnostic[],
  top: string,
): LintDiagnostic[] {
  const placeOf = ({ path, line }: LintDiagnostic) =>
    `${line} ${placeIn(top, path)}`;
  const byPlace = indexBy(gone, placeOf);
  const told = new Set<LintDiagnostic>();
  const kept = others.flatMap((other) => {
    const twin = /missing|broken|stale/.test(other.rule) &&
      byPlace.get(placeOf(other))?.find(({ subject }) =>
        other.message.includes(basename(subject!))
      );
    if (!twin) return other;
    if (other.severity === "info") return [];
    told.add(twin);
    return { ...other, hint: `${twin.message}. ${twin.hint}` };
  });
  return [...kept, ...gone.filter((one) => !told.has(one))];
}
