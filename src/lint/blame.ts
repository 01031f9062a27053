// Which findings are the project's to mend, by whose skill they are in.
import { child, dirname, isInside, relative } from "../host/paths.ts";
import type { Project } from "../project/project.ts";
import { isSpecimen } from "../project/strays.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { NEVER_KNOWN } from "./baseline.ts";
import type { LintDiagnostic } from "./diagnostic.ts";
import type { Graph } from "./graph/graph.ts";

/** Wherever it stands in a path. */
const FIXTURES =
  /(?:^|\/)(?:[^/]*fixtures?_*|test[-_]?data|_*templates_*|[^/]*\{\{[^/]*)\//i;
const TEMPLATE =
  /(?:^|\/)(?:_example|[._]*(?:skill[-_])?template(?:[-_]skill)?_*)(?:\/|$)/i;
const TESTS = /(?:^|\/)_*(?:e2e|specs?|mocks?|samples?)_*(?:\/|$)/i;

/**
 * Adjusts the findings of the skill at `path`. An installed skill or a fixture
 * is never fixed, and has only info unless it was asked for.
 */
export function blamer(
  project: Project,
  graph: Graph,
): (path: string, found: LintDiagnostic[]) => LintDiagnostic[] {
  const { dirs, root, settings: { recursive } } = project;
  const isInstalled = (path: string) => graph.ownerOf(path) === "installed";
  return (path, found) => {
    if (found.every(({ rule }) => NEVER_KNOWN.includes(rule))) return found;
    const [start] = dirs.filter((dir) => isInside(path, dir.path))
      .sort((a, b) => b.path.length - a.path.length);
    const installed = isInstalled(path);
    const isExcused = installed
      ? start?.origin !== "named" ||
        (recursive && start.path !== path &&
          !isInstalled(child(start.path, SKILL_FILE)))
      : (start ? recursive : isInside(path, root)) &&
        isFixture(relative(start?.path ?? root, path));
    if (!installed && !isExcused) return found;
    return found.map(({ fix: _, fixable: __, ...diagnostic }) => ({
      ...diagnostic,
      ...installed && { installed },
      ...isExcused && { severity: "info" },
    }));
  };
}

/** Below `skills/`, a name such as `test` or `build` is that of a skill or a category. */
function isFixture(path: string): boolean {
  const folder = path.replace(/(?:^|\/)SKILL\.md$/, "");
  const above = folder.replace(/(?:^|\/)(?:skills\/.*|[^/]*)$/, "");
  return FIXTURES.test(folder) || TEMPLATE.test(folder) || TESTS.test(above) ||
    isSpecimen(above);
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
  // Counts differ from one language to another.
  const keyIn = (folder: string, one: LintDiagnostic) =>
    [one.rule, relative(folder, one.path), one.subject ?? one.message]
      .join("\0").replace(/\b\d+ /g, "");
  return [...found].flatMap(([path, own]) => {
    if (own.length === 0) return own;
    const inherited = new Set(
      graph.originalsOf(path).flatMap((folder) =>
        found.get(child(folder, SKILL_FILE))?.map((one) =>
          keyIn(folder, one)
        ) ??
          []
      ),
    );
    return own.filter((one) =>
      one.rule === "duplicate-name" && one.related
        ? !lineage(one.related).some((folder) => lineage(path).includes(folder))
        : !inherited.has(keyIn(dirname(path), one))
    );
  });
}
