// Globs of triggers whose files a change has moved out of their reach.
import { relative, resolve } from "../../host/paths.ts";
import { realPath } from "../../host/read.ts";
import { globTest, isBan, matchFiles } from "../../triggers/matching/files.ts";
import type { Skill } from "../../skills/skill.ts";
import { quote } from "../../text/escape.ts";
import { plural } from "../../text/plural.ts";
import type { LintDiagnostic } from "../diagnostic.ts";
import { placeOfGlob } from "../rules/triggers.ts";
import { rewriteGlob } from "./rewrite.ts";
import type { Difference } from "./side.ts";

/** One file that leaves a folder is no news, so a glob must have lost half of its files. */
export function findMovedGlobs(
  { gone, base, now: { top, held, project, linter } }: Difference,
): LintDiagnostic[] {
  if (gone.size === 0) return [];
  // The settings may replace a skill's own globs, which a harness still reads.
  const skills = [...held.values()].map((skill) => {
    const files = [...skill.triggers?.files ?? [], ...skill.globs ?? []];
    return { ...skill, triggers: { files: [...new Set(files)] } };
  });
  const { graph } = linter.demands;
  const root = realPath(project.root);
  const fromRoot = (path: string) => relative(root, resolve(top, path));
  const before = [...base.files.values()].flat().map((path) => {
    const moved = gone.get(path);
    return { path: fromRoot(path), now: moved && fromRoot(moved) };
  });
  const moves = before.filter(({ now }) => now);

  function judge(skill: Skill, glob: string): LintDiagnostic | undefined {
    const isInSkill = skill.globs?.includes(glob);
    const test = globTest(glob, isInSkill);
    const lost = moves.filter(({ path, now }) =>
      test(path) && matchFiles(skill, [path]) && !matchFiles(skill, [now!])
    );
    if (lost.length === 0) return undefined;
    const all = before.filter(({ path }) =>
      test(path) && matchFiles(skill, [path])
    );
    if (2 * lost.length < all.length) return undefined;
    const place = placeOfGlob(project, skill, glob);
    // A published skill's own globs are for other projects.
    const isOurs = !isInSkill || graph.ownerOf(skill.path) === "project";
    if (!place || !isOurs) return undefined;
    const [{ path, now }] = lost;
    const { start, basis } = place;
    const end = start + glob.length;
    // It may stand there with escapes, or have been found inside a longer one.
    const isWhole = basis.startsWith(glob, start) &&
      !/[^\s"',[\]]/.test(basis[start - 1] + basis[end]);
    const text = isWhole && lost.length === all.length &&
      rewriteGlob(glob, lost, isInSkill);
    return {
      rule: "trigger-files-gone",
      severity: "warning",
      ...place,
      fix: text ? { moves: [{ start, end, text }] } : undefined,
      subject: glob,
      cited: glob,
      message: `The glob ${quote(glob)} no longer matches ${
        plural(lost.length, "file")
      } that the change moved: ${path} is now ${now}`,
      hint:
        `Write a glob for the new place, or ${skill.name} is not due there.`,
      related: resolve(root, now!),
    };
  }

  return skills.flatMap((skill) => {
    const found = skill.triggers.files.filter((glob) => !isBan(glob))
      .flatMap((glob) => judge(skill, glob) ?? []);
    return linter.rate(found, skill);
  });
}
