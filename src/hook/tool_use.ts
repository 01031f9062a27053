// What a tool call has done.
import type { Call, Harness } from "../harnesses/harness.ts";
import {
  absolute,
  basename,
  dirname,
  isInside,
  relative,
} from "../host/paths.ts";
import { followLinks, peek } from "../host/read.ts";
import type { Activity } from "../match/after_tool.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { textAt } from "../text/mapping.ts";
import {
  commandsRunBy,
  filesInPatch,
  filesUsedBy,
  type FileUse,
} from "../text/shell_line.ts";

/** Its files are absolute until {@linkcode inProject} has made them relative. */
export interface ToolUse extends Activity {
  /** The skills that it opened, each by its name or its folder's path. */
  opened: string[];
}

/** Undefined for a tool that we do not know, a call without its input, or a read that failed. */
export function readToolUse(
  { tool, hasFailed, folders: [cwd] }: Call,
  { tools = {} }: Harness,
): ToolUse | undefined {
  if (!tool?.name || !Object.hasOwn(tools, tool.name)) return undefined;
  const [kind, key] = tools[tool.name];
  const { input } = tool;
  const text = typeof input === "string" ? input : textAt(input, key);
  if (!text) return undefined;
  if (hasFailed && (kind === "read" || kind === "skill")) return undefined;
  if (kind === "skill") {
    return { files: [], commands: [], opened: [text.replace(/^\//, "")] };
  }

  const commands = kind === "shell" ? [text] : [];
  const uses: FileUse[] = kind === "shell"
    ? filesUsedBy(text)
    : kind === "patch"
    ? filesInPatch(text).map((path) => ({ kind: "edit", path, folders: [] }))
    : [{ kind, path: text, folders: [] }];
  const below = ["dir_path", "directory", "workdir"]
    .map((key) => textAt(input, key)).find(Boolean);
  const from = absolute(below ?? ".", cwd);
  const use: ToolUse = { files: [], commands, opened: skillsShownBy(commands) };
  for (const file of uses) {
    const path = pathOf(file, from);
    // Reading a skill is no work on a Markdown file.
    if (file.kind === "read" && basename(path) === SKILL_FILE) {
      use.opened.push(dirname(path));
    } else use.files.push(path);
  }
  return use;
}

function skillsShownBy(lines: string[]): string[] {
  return lines.filter((line) => line.includes("skillcat show "))
    .flatMap(commandsRunBy).flatMap(([program, verb, name]) =>
      program === "skillcat" && verb === "show" && name ? name : []
    );
}

/** Some harnesses give the working directory as it was before a line's `cd`, and some as it is after. */
function pathOf({ path, folders }: FileUse, cwd: string): string {
  const moved = [...folders, path].reduce((at, to) => absolute(to, at), cwd);
  const here = absolute(path, cwd);
  return moved !== here && !peek(moved) && peek(here) ? here : moved;
}

export function inProject(use: ToolUse, root: string): ToolUse {
  return { ...use, files: use.files.map((path) => fromRoot(path, root)) };
}

/** The root and the file may each be spelled through a link. */
function fromRoot(path: string, root: string): string {
  try {
    return isInside(path, root)
      ? relative(root, path)
      : relative(followLinks(root), followLinks(path));
  } catch {
    // A path that we may not follow is outside the project.
    return relative(root, path);
  }
}
