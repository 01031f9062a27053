// Finds the instruction files that agents read, such as AGENTS.md.
import { HARNESSES } from "../harnesses/all.ts";
import { HOUSEKEEPING } from "../harnesses/housekeeping.ts";
import {
  basename,
  child,
  folderAndParents,
  isInside,
  resolve,
} from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { containsHome, isFile, realPath, tryListFolder } from "../host/read.ts";
import { distinctBy } from "../text/group_by.ts";
import { configHome } from "./directories.ts";
import type { Place } from "./place.ts";

/** These count in any folder of a project. */
const INSTRUCTIONS_NAME =
  /^(?:AGENTS|CLAUDE|GEMINI|QWEN)(?:\.local|\.override)?\.md$/;
const ROOT_INSTRUCTIONS = [
  ".claude/CLAUDE.md",
  ".cursorrules",
  ".github/copilot-instructions.md",
];
/** Every Markdown file in these is a rule, a command or a subagent. */
const RULE_FOLDERS = [
  ".agents/rules",
  ".claude/agents",
  ".claude/commands",
  ".claude/rules",
  ".clinerules",
  ".cursor/agents",
  ".cursor/rules",
  ".gemini/agents",
  ".github/agents",
  ".github/instructions",
  ".opencode/agent",
  ".opencode/agents",
  ".qwen/agents",
  ".windsurf/rules",
];
const SEARCH_DEPTH = 3;
const UNSEARCHED_FOLDER = /^(?:\..*|node_modules|vendor|target|dist|build)$/;

/** Whether a path is that of an instruction file, in any folder of a project. */
export function isInstructionFile(path: string): boolean {
  if (!/\.(?:mdc?|cursorrules)$/.test(path)) return false;
  const slashed = `/${path.replaceAll("\\", "/")}`;
  return INSTRUCTIONS_NAME.test(basename(path)) ||
    ROOT_INSTRUCTIONS.some((file) => slashed.endsWith(`/${file}`)) ||
    RULE_FOLDERS.some((folder) => slashed.includes(`/${folder}/`));
}

/**
 * Lists each of a project's instruction files once. Links that lead out of the
 * repository are skipped, because a clone's link may lead to any file of the user's.
 */
export function findProjectInstructions({ root, top, cwd }: Place): string[] {
  const upToTop = folderAndParents(cwd).filter((folder) =>
    isInside(folder, top)
  );
  const paths = [
    ...upToTop.flatMap((folder) => filesBelow(folder, INSTRUCTIONS_NAME, 0)),
    ...ROOT_INSTRUCTIONS.map((path) => resolve(root, path)),
    ...RULE_FOLDERS.flatMap((path) =>
      filesBelow(resolve(root, path), /\.mdc?$/, SEARCH_DEPTH)
    ),
  ];
  if (!containsHome(root)) {
    paths.push(...filesBelow(root, INSTRUCTIONS_NAME, SEARCH_DEPTH));
  }
  const inside = paths.filter((path) =>
    isFile(path) && isInside(realPath(path), realPath(top))
  );
  return distinctBy(inside, realPath);
}

function filesBelow(folder: string, wanted: RegExp, depth: number): string[] {
  return tryListFolder(folder).flatMap(({ name, kind }) => {
    const path = child(folder, name);
    if (kind !== "folder") return wanted.test(name) ? path : [];
    const isSearched = depth > 0 && !UNSEARCHED_FOLDER.test(name);
    return isSearched ? filesBelow(path, wanted, depth - 1) : [];
  });
}

/** The user's own instruction file for each harness that they use, whether it exists or not. */
export function findPersonalInstructions(): {
  harness: string;
  path: string;
}[] {
  if (!envIfAllowed(HOME)) return [];
  return Object.values(HARNESSES).flatMap((harness) => {
    const { instructions } = HOUSEKEEPING[harness.name];
    const home = configHome(harness);
    if (!instructions || tryListFolder(home).length === 0) return [];
    return { harness: harness.title, path: child(home, instructions) };
  });
}
