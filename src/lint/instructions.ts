// Finds and checks the project's instruction files, such as AGENTS.md, whose paths go stale as a skill's do.
import {
  child,
  dirname,
  folderAndParents,
  isInside,
  relative,
} from "../host/paths.ts";
import {
  containsHome,
  isFile,
  linkTarget,
  realPath,
  tryStat,
} from "../host/read.ts";
import { isFixture } from "../project/fixtures.ts";
import {
  findProjectInstructions,
  isInstructionFile,
} from "../project/instructions.ts";
import { namedPaths, type Project } from "../project/project.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { tryReadTextFile } from "../skills/read.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import type { RuleFinding } from "./built_in.ts";
import type { Graph } from "./graph/graph.ts";
import { Page } from "./graph/page.ts";
import type { PageScope } from "./graph/stale_paths.ts";
import type { LintContext } from "./parsed_skill.ts";

/** Returns those of the whole project or, if paths are named, those among them. A linked file comes once. */
export function findInstructions(project: Project, graph: Graph): string[] {
  const { root, settings, sources, dirs } = project;
  if (sources.include?.kind === "option") return [];
  const named = namedPaths(project);
  const paths = (named.length > 0 ? named : [root]).flatMap((start) => {
    if (isFile(start)) return [start].filter(isInstructionFile);
    if (containsHome(start) || (start !== root && !settings.recursive)) {
      return [];
    }
    // A skill's pages are checked with the skill, and a nested repository is another project.
    const isSkillOrRepository = (folder: string) =>
      isInside(dirname(folder), start) &&
      [SKILL_FILE, ".git"].some((name) => tryStat(child(folder, name)));
    const belongsToProject = (path: string) =>
      isFile(path) && isInside(realPath(path), realPath(start)) &&
      !dirs[0]?.ignores?.(path) &&
      !isFixture(relative(start, path)) &&
      !graph.getWorkTree(start).ignores(path) &&
      !folderAndParents(path).some(isSkillOrRepository);
    const files = graph.listFilesBelow(start) ??
      findProjectInstructions(project);
    return files.filter(isInstructionFile).filter(belongsToProject);
  });
  const targets = paths.map((path) => linkTarget(path) ? realPath(path) : path);
  return [...new Set(targets)];
}

function readInstructionFile(path: string, graph: Graph) {
  return graph.once(`instructions ${path}`, () => {
    const { text = "", problem } = tryReadTextFile(path);
    return { page: new Page(path, text), problem };
  });
}

export function findUnreadInstructions(
  { graph, instructions }: LintContext,
): Diagnostic[] {
  return instructions
    .flatMap((path) => readInstructionFile(path, graph).problem ?? [])
    .map((problem) => ({ ...problem, severity: "warning" }));
}

/** Runs a check of Markdown pages on each instruction file. */
export function checkInstructions(
  { graph, instructions }: LintContext,
  check: (citing: PageScope) => RuleFinding[],
): RuleFinding[] {
  return instructions.flatMap((path) => {
    const folder = dirname(path);
    const { page } = readInstructionFile(path, graph);
    return check({ graph, folder, home: folder, pages: [page] });
  });
}
