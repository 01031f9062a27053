// Which findings are the project's to mend, by whose skill they are in.
import { child, dirname, isInside, relative } from "../host/paths.ts";
import { isFixture } from "../project/fixtures.ts";
import type { Project } from "../project/project.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { NEVER_KNOWN } from "./baseline.ts";
import type { LintDiagnostic } from "./diagnostic.ts";
import { subjectOf } from "./fingerprint.ts";
import type { Graph } from "./graph/graph.ts";

/**
 * Adjusts the findings of the skill at `path`. An installed skill or a fixture
 * is never fixed, and has only info unless it was asked for.
 */
export function adjustForOwner(
  project: Project,
  graph: Graph,
): (path: string, found: LintDiagnostic[]) => LintDiagnostic[] {
  const { dirs, root, settings: { recursive } } = project;
  const isInstalled = (path: string) => graph.ownerOf(path) === "installed";
  const nearestFirst = dirs.toSorted((a, b) => b.path.length - a.path.length);

  function isAskedFor(path: string, installed: boolean): boolean {
    const start = nearestFirst.find((dir) => isInside(path, dir.path));
    if (installed) {
      // A recursive search meets installed skills by the way, unless it starts among them.
      return start?.origin === "named" &&
        (!recursive || start.path === path ||
          isInstalled(child(start.path, SKILL_FILE)));
    }
    const wasSearchedFor = start ? recursive : isInside(path, root);
    const name = relative(start?.path ?? root, path).replace(
      /\/?SKILL\.md$/,
      "",
    );
    return !wasSearchedFor || !isFixture(name);
  }

  return (path, found) => {
    if (found.every(({ rule }) => NEVER_KNOWN.includes(rule))) return found;
    const installed = isInstalled(path);
    const isExcused = !isAskedFor(path, installed);
    if (!installed && !isExcused) return found;
    return found.map(({ fix: _, fixable: __, ...diagnostic }) => ({
      ...diagnostic,
      ...installed && { installed },
      ...isExcused && { severity: "info" },
    }));
  };
}

/**
 * Leaves out what a translation or a linked copy shares with its original: its
 * name, and the findings that the original has too. The keys are skills' paths.
 */
export function withoutInherited(
  found: Map<string, LintDiagnostic[]>,
  graph: Graph,
): LintDiagnostic[] {
  const lineage = (path: string) => [dirname(path), ...graph.originalsOf(path)];
  const keyIn = (folder: string, one: LintDiagnostic) =>
    [one.rule, relative(folder, one.path), subjectOf(one, folder)].join("\0");
  return [...found].flatMap(([path, own]) => {
    if (own.length === 0) return own;
    const inherited = new Set(
      graph.originalsOf(path).flatMap((folder) =>
        (found.get(child(folder, SKILL_FILE)) ?? []).map((one) =>
          keyIn(folder, one)
        )
      ),
    );
    return own.filter((one) =>
      one.rule === "duplicate-name" && one.related
        ? !lineage(one.related).some((folder) => lineage(path).includes(folder))
        : !inherited.has(keyIn(dirname(path), one))
    );
  });
}
