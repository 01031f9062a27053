// Softens or drops findings that are not the project's to fix: those in installed skills,
// in fixtures, and in translations or linked copies of another skill.
import { child, dirname, isInside, relative } from "../host/paths.ts";
import { isFixture } from "../project/fixtures.ts";
import type { Project } from "../project/project.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { NEVER_HIDDEN_RULES } from "./baseline.ts";
import { type LintDiagnostic, toSubject } from "./diagnostic.ts";
import type { Graph } from "./graph/graph.ts";
import type { LintContext } from "./parsed_skill.ts";

/**
 * Adjusts the findings of the skill at `path`.
 *
 * | The skill                          | Severity  | `--fix` |
 * |------------------------------------|-----------|---------|
 * | Installed, and the user named it   | unchanged | no      |
 * | Installed, and not named           | info      | no      |
 * | A fixture that a search came upon  | info      | no      |
 * | Any other                          | unchanged | yes     |
 */
export function adjustForOwner(
  path: string,
  found: LintDiagnostic[],
  { project, graph }: LintContext,
): LintDiagnostic[] {
  if (found.every(({ rule }) => NEVER_HIDDEN_RULES.includes(rule))) {
    return found;
  }
  if (graph.getOwner(path) === "installed") {
    const marked = found.map((one) => ({ ...dropFix(one), installed: true }));
    return wasNamed(path, project, graph) ? marked : marked.map(lowerToInfo);
  }
  if (!isFixtureFoundBySearch(path, project)) return found;
  return found.map(dropFix).map(lowerToInfo);
}

/** Whether the user named this installed skill, or a directory that holds it. */
function wasNamed(path: string, project: Project, graph: Graph): boolean {
  const start = findNearestDirectory(path, project);
  if (start?.origin !== "named") return false;
  if (!project.settings.recursive || start.path === path) return true;
  // A recursive search names installed skills only if it starts among them.
  return graph.getOwner(child(start.path, SKILL_FILE)) === "installed";
}

/** Only the path below the search's start counts, so `lint tests/fixtures` checks those in full. */
function isFixtureFoundBySearch(path: string, project: Project): boolean {
  const { root, settings } = project;
  const start = findNearestDirectory(path, project);
  // A skill outside every directory came from the search for published skills.
  const wasSearched = start ? settings.recursive : isInside(path, root);
  if (!wasSearched) return false;
  const below = relative(start?.path ?? root, path);
  return isFixture(below.replace(/\/?SKILL\.md$/, ""));
}

function findNearestDirectory(path: string, { dirs }: Project) {
  return dirs.filter((dir) => isInside(path, dir.path))
    .sort((a, b) => b.path.length - a.path.length).at(0);
}

function dropFix(found: LintDiagnostic): LintDiagnostic {
  const { fix: _fix, fixable: _fixable, ...rest } = found;
  return rest;
}

function lowerToInfo(found: LintDiagnostic): LintDiagnostic {
  return { ...found, severity: "info" };
}

/**
 * A translation or a linked copy has the name and the faults of its original.
 * This drops the findings for both, so that each fault is reported once.
 */
export function dropInherited(
  bySkill: Map<string, LintDiagnostic[]>,
  graph: Graph,
): LintDiagnostic[] {
  const lineage = (
    path: string,
  ) => [dirname(path), ...graph.findOriginals(path)];
  const shareOriginal = (a: string, b: string) =>
    lineage(a).some((folder) => lineage(b).includes(folder));
  const toKey = (one: LintDiagnostic, folder: string) =>
    [one.rule, relative(folder, one.path), toSubject(one, folder)].join("\0");

  return [...bySkill].flatMap(([path, own]) => {
    if (own.length === 0) return [];
    const inherited = new Set<string>();
    for (const original of graph.findOriginals(path)) {
      const theirs = bySkill.get(child(original, SKILL_FILE)) ?? [];
      for (const one of theirs) inherited.add(toKey(one, original));
    }
    return own.filter((one) => {
      if (one.rule === "duplicate-name" && one.related) {
        return !shareOriginal(one.related, path);
      }
      return !inherited.has(toKey(one, dirname(path)));
    });
  });
}
