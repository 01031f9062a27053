// Globs of triggers whose files a change has moved out of their reach.
import { relative, resolve } from "../../host/paths.ts";
import { realPath } from "../../host/read.ts";
import { globTest, isBan, matchFiles } from "../../match/files.ts";
import { ownerFinder } from "../../project/owner.ts";
import type { Skill } from "../../skills/skill.ts";
import { quote } from "../../text/escape.ts";
import { plural } from "../../text/plural.ts";
import type { LintDiagnostic } from "../diagnostic.ts";
import { placeOfGlob } from "../rules/triggers.ts";
import { type Unrated, withSeverities } from "./severities.ts";
import type { Difference } from "./side.ts";

/** One file that leaves a folder is no news, so a glob must have lost half of its files. */
export function findMovedGlobs(
  { gone, base, now: { top, held, project } }: Difference,
): LintDiagnostic[] {
  const skills = [...held.values()].filter(({ triggers }) => triggers?.files);
  if (gone.size === 0 || skills.length === 0) return [];
  const root = realPath(project.root);
  const fromRoot = (path: string) => relative(root, resolve(top, path));
  const before = [...base.files.values()].flat().map((path) => {
    const moved = gone.get(path);
    return { path: fromRoot(path), now: moved && fromRoot(moved) };
  });
  const moves = before.filter(({ now }) => now);
  const ownerOf = ownerFinder({ top });

  function judge(skill: Skill, glob: string): Unrated | undefined {
    const isInSkill = skill.globs?.includes(glob);
    const test = globTest(glob, isInSkill);
    const lost = moves.filter(({ path, now }) =>
      test(path) && matchFiles(skill, [path]) && !matchFiles(skill, [now!])
    );
    if (lost.length === 0) return undefined;
    const all = before.filter(({ path }) => test(path));
    if (2 * lost.length < all.length) return undefined;
    // A published skill's own globs are for other projects.
    const place = isInSkill && ownerOf(skill) !== "project"
      ? undefined
      : placeOfGlob(project, skill, glob);
    if (!place) return undefined;
    const [{ path, now }] = lost;
    return {
      rule: "trigger-files-gone",
      ...place,
      subject: glob,
      message: `The glob ${quote(glob)} no longer matches ${
        plural(lost.length, "file")
      } that the change moved: ${path} is now ${now}`,
      hint:
        `Write a glob for the new place, or ${skill.name} is not due there.`,
      related: resolve(root, now!),
    };
  }

  return skills.flatMap((skill) => {
    const found = skill.triggers!.files!.filter((glob) => !isBan(glob))
      .flatMap((glob) => judge(skill, glob) ?? []);
    return withSeverities(found, project, skill);
  });
}

/** Adds them to the other diagnostics, in place of those that say less of the same glob. */
export function withMovedGlobs(
  others: LintDiagnostic[],
  moved: LintDiagnostic[],
): LintDiagnostic[] {
  const isTold = (other: LintDiagnostic) =>
    moved.some(({ path, line, subject }) =>
      other.rule === "path-gone"
        ? line === other.line && realPath(path) === other.path
        : other.rule === "trigger-files-missing" && path === other.path &&
          subject === other.subject
    );
  return [...others.filter((other) => !isTold(other)), ...moved];
}
