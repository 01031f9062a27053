// Reports the trigger globs that no longer match their files, because a change moved those.
import { relative, resolve } from "../../host/paths.ts";
import { realPath } from "../../host/read.ts";
import type { Skill } from "../../skills/skill.ts";
import { quote } from "../../text/escape.ts";
import { plural } from "../../text/format.ts";
import {
  createTriggerGlobTest,
  isNegatedGlob,
  matchFiles,
} from "../../triggers/matching/files.ts";
import type { LintDiagnostic } from "../diagnostic.ts";
import { locateGlob } from "../rules/triggers.ts";
import { isSafeReplacement } from "./citations.ts";
import type { BaseDiff, Side } from "./difference.ts";

/** A file of the base. Both paths start at the project's root. */
interface BaseFile {
  path: string;
  /** It is set only if the file was moved. */
  newPath?: string;
}

export function findMovedGlobs(
  { gone, base, now }: BaseDiff,
): LintDiagnostic[] {
  if (gone.size === 0) return [];
  const root = realPath(now.project.root);
  const fromRoot = (path: string) => relative(root, resolve(now.top, path));
  const files = [...base.filesByFolder.values()].flat().map((path) => {
    const newPath = gone.get(path);
    return { path: fromRoot(path), newPath: newPath && fromRoot(newPath) };
  });
  const moved = files.filter(({ newPath }) => newPath);

  return [...now.skillsByFolder.values()].flatMap((original) => {
    // The settings may replace a skill's own globs, but a harness still reads those.
    const globs = [
      ...new Set([...original.triggers?.files ?? [], ...original.globs ?? []]),
    ];
    const skill = { ...original, triggers: { files: globs } };
    const found = globs.filter((glob) => !isNegatedGlob(glob)).flatMap(
      (glob) => {
        const test = createTriggerGlobTest(glob, skill.globs?.includes(glob));
        const didMatch = ({ path }: BaseFile) =>
          test(path) && matchFiles(skill, [path]);
        const lost = moved.filter(didMatch)
          .filter(({ newPath }) => !matchFiles(skill, [newPath!]));
        if (lost.length === 0) return [];
        const total = files.filter(didMatch).length;
        // It is normal for a few files to leave a folder, so half of them must have.
        if (2 * lost.length < total) return [];
        return reportMovedGlob(glob, skill, lost, total, now) ?? [];
      },
    );
    return now.linter.applySeverities(found, skill);
  });
}

/** Reports a glob that has lost some of the `total` files that it matched. */
function reportMovedGlob(
  glob: string,
  skill: Skill,
  lost: BaseFile[],
  total: number,
  { project, linter }: Side,
): LintDiagnostic | undefined {
  const isInSkill = skill.globs?.includes(glob);
  // A published skill's own globs are meant for other projects.
  const isOurs = !isInSkill ||
    linter.context.graph.getOwner(skill.path) === "project";
  const place = locateGlob(project, skill, glob);
  if (!place || !isOurs) return undefined;
  const { start, basis } = place;
  const end = start + glob.length;
  // The file may have the glob with escapes, or only as part of a longer one.
  const isVerbatim = basis.startsWith(glob, start) &&
    !/[^\s"',[\]]/.test(basis[start - 1] + basis[end]);
  const text = isVerbatim && lost.length === total &&
    rewriteGlob(glob, lost, isInSkill);
  const [{ path, newPath }] = lost;
  const count = plural(lost.length, "file");
  return {
    rule: "trigger-files-gone",
    severity: "warning",
    ...place,
    fix: text ? { moves: [{ start, end, text }] } : undefined,
    subject: glob,
    cited: glob,
    message: `The glob ${quote(glob)} no longer matches ${count} ` +
      `that the change moved: ${path} is now ${newPath}`,
    hint:
      `Write a glob for the new place. Without one, those files do not trigger ${skill.name}.`,
    related: resolve(realPath(project.root), newPath!),
  };
}

/** The folders at the start of a glob, up to the first name with a wildcard. */
const LITERAL_START = /^[^*?[{(]+(?=\/|$)/;

/** Moves the start of a glob as its files were moved, if it then matches them all. */
function rewriteGlob(
  glob: string,
  moves: BaseFile[],
  isInSkill?: boolean,
): string | undefined {
  const [{ path, newPath = "" }] = moves;
  const start = LITERAL_START.exec(glob.replace(/^\.?\/|\/$/g, ""))?.[0];
  const rest = path.slice(start?.length);
  if (!start || !path.startsWith(start) || !newPath.endsWith(rest)) return;
  const newStart = newPath.slice(0, newPath.length - rest.length);
  const text = glob.replace(start, () => newStart);
  const test = createTriggerGlobTest(text, isInSkill);
  const matchesAll = moves.every(({ newPath }) => test(newPath!));
  return matchesAll && isSafeReplacement(newStart, start) ? text : undefined;
}
