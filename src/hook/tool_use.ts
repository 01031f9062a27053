// What a tool call has done.
import type { Call, Harness } from "../harnesses/harness.ts";
import { absolute, absoluteVia, basename, dirname } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import { dueAfter } from "../triggers/matching/after_tool.ts";
import type { Suggestion } from "../triggers/matching/suggest.ts";
import {
  checkoutsOf,
  type UsedFile,
  workFinder,
} from "../project/checkouts.ts";
import type { Place } from "../project/place.ts";
import type { Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { digest } from "../text/digest.ts";
import { textAt } from "../text/mapping.ts";
import { filesInPatch, filesUsedBy, type FileUse } from "../text/shell_line.ts";
import { skillsPrintedBy } from "../history/calls.ts";

export interface ToolUse {
  files: UsedFile[];
  /** The shell line, if it ran one. */
  commands: string[];
  /** The skills that it opened, each by its name or its folder's path. */
  opened: string[];
}

/** Undefined for a tool that we do not know, a call without its input, or a read that failed. */
export function readToolUse(
  { tool, hasFailed, folders: [cwd] }: Call,
  { tools = {}, settings: { followsCd } }: Harness,
): ToolUse | undefined {
  if (!tool?.name || !Object.hasOwn(tools, tool.name)) return undefined;
  const [kind, key] = tools[tool.name];
  const { input } = tool;
  const text = typeof input === "string" ? input : textAt(input, key);
  if (!text) return undefined;
  if (hasFailed && (kind === "read" || kind === "skill")) return undefined;
  const below = ["dir_path", "directory", "workdir"]
    .map((key) => textAt(input, key)).find(Boolean);
  const from = absolute(below ?? ".", cwd);

  switch (kind) {
    case "skill":
      return { files: [], commands: [], opened: [text.replace(/^\//, "")] };
    case "shell": {
      const use = readShellUse(text, from, { followsCd, result: tool.result });
      return hasFailed ? { ...use, opened: [] } : use;
    }
    case "patch": {
      const files = filesInPatch(text).map((path): UsedFile => ({
        kind: "edit",
        path: absolute(path, from),
      }));
      return { files, commands: [], opened: [] };
    }
    default: {
      const path = absolute(text, from);
      const isSkill = kind === "read" && basename(path) === SKILL_FILE;
      const opened = isSkill ? [dirname(path)] : [];
      return { files: [{ kind, path }], commands: [], opened };
    }
  }
}

interface ShellFacts {
  /** `cwd` may be where the line's `cd` has led, and not where it started. */
  followsCd?: boolean;
  /** The output, in whatever shape the harness gives it. */
  result?: unknown;
}

export function readShellUse(
  line: string,
  cwd: string,
  { followsCd, result }: ShellFacts = {},
): ToolUse {
  function locate({ path, folders }: FileUse): string {
    const moved = absoluteVia([...folders, path], cwd);
    const here = absolute(path, cwd);
    return followsCd && !tryStat(moved) && tryStat(here) ? here : moved;
  }
  return {
    files: filesUsedBy(line).map((use) => ({
      kind: use.kind,
      path: locate(use),
    })),
    commands: [line],
    opened: skillsPrintedBy(line, JSON.stringify(result ?? ""), locate).map((
      { name, path },
    ) => path ? dirname(path) : name!),
  };
}

/** The same for each set-up that hears of a call. */
export function keyOf(use: ToolUse): string {
  return digest(JSON.stringify(use));
}

/** The skills that have a trigger for what a call has done. */
export function dueAfterUse(
  skills: Skill[],
  { files, commands }: Omit<ToolUse, "opened">,
  place: Place,
): Suggestion[] {
  const mayMatch = files.length > 0 &&
    skills.some(({ triggers }) => triggers?.files);
  const inProject = mayMatch ? workFinder(checkoutsOf(place))(files) : [];
  return dueAfter(skills, { files: inProject, commands });
}
