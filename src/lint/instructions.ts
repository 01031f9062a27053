// The project's instruction files, such as AGENTS.md, which go stale as skills do.
import {
  child,
  dirname,
  isInside,
  relative,
  upwardFrom,
} from "../host/paths.ts";
import {
  holdsHome,
  isFile,
  linkTarget,
  realPath,
  tryStat,
} from "../host/read.ts";
import { isFixture } from "../project/fixtures.ts";
import {
  isInstructions,
  projectInstructions,
} from "../project/instructions.ts";
import { namedPaths, type Project } from "../project/project.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { readWhole } from "../skills/read.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import type { BuiltIn, FixableFinding } from "./built_in.ts";
import type { Graph } from "./graph/graph.ts";
import { Page } from "./graph/page.ts";
import type { Citing } from "./graph/stale_paths.ts";
import type { LintContext } from "./parsed_skill.ts";

/** Those of the whole project or, if paths are named, those among them. Each file once. */
export function findInstructions(project: Project, graph: Graph): string[] {
  const { root, settings, sources, dirs } = project;
  if (sources.include?.kind === "option") return [];
  const named = namedPaths(project);
  const paths = (named.length > 0 ? named : [root]).flatMap((start) => {
    if (isFile(start)) return [start].filter(isInstructions);
    if (holdsHome(start) || !(start === root || settings.recursive)) return [];
    // A skill's pages are checked with it, and a repository inside this one has its own.
    const isApart = (folder: string) =>
      isInside(dirname(folder), start) &&
      [SKILL_FILE, ".git"].some((name) => tryStat(child(folder, name)));
    const isOurs = (path: string) =>
      isFile(path) && isInside(realPath(path), realPath(start)) &&
      !dirs[0]?.ignores?.(path) &&
      !isFixture(relative(start, path)) &&
      !graph.checkoutOf(start).ignores(path) && !upwardFrom(path).some(isApart);
    return (graph.filesBelow(start) ?? projectInstructions(project)).filter(
      isInstructions,
    ).filter(isOurs);
  });
  return [
    ...new Set(paths.map((path) => linkTarget(path) ? realPath(path) : path)),
  ];
}

function readOnce(path: string, graph: Graph) {
  return graph.once(`instructions ${path}`, () => {
    const { text = "", problem } = readWhole(path);
    return { page: new Page(path, text), problem };
  });
}

export function unreadInstructions(
  { graph, instructions }: LintContext,
): Diagnostic[] {
  return instructions.flatMap((path) => readOnce(path, graph).problem ?? [])
    .map((problem) => ({ ...problem, severity: "warning" }));
}

/** Makes a check of pages one of the instruction files. */
export function inInstructions(
  check: (citing: Citing) => FixableFinding[],
): BuiltIn["checkProject"] {
  return ({ graph, instructions }) =>
    instructions.flatMap((path) => {
      const folder = dirname(path);
      const { page } = readOnce(path, graph);
      return check({ graph, folder, home: folder, pages: [page] });
    });
}
