// Reads what a tool call has done, and finds the skills that this makes due.
import type { Harness, HarnessCall } from "../harnesses/harness.ts";
import { findPrintedSkills } from "../history/calls.ts";
import { absolute, basename, dirname, resolveSteps } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import {
  listCheckoutRoots,
  type UsedFile,
  usedFileLocator,
} from "../project/checkouts.ts";
import type { Place } from "../project/place.ts";
import type { Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { getString } from "../text/data.ts";
import { digest } from "../text/digest.ts";
import { filesInPatch, filesUsedBy, type FileUse } from "../text/shell_line.ts";
import { findSkillsDueAfterTool } from "../triggers/matching/after_tool.ts";
import type { Suggestion } from "../triggers/matching/verdict.ts";

export interface ToolUse {
  files: UsedFile[];
  /** The shell line, if it ran one. */
  commands: string[];
  /** The skills that it opened, each by its name or its folder's path. */
  opened: string[];
}

/** The keys under which a tool's input may name the folder that it runs in. */
const WORKDIR_KEYS = ["dir_path", "directory", "workdir"];

/** Returns undefined for an unknown tool, a call without input, or a read that failed. */
export function readToolUse(
  { tool, hasFailed, folders }: HarnessCall,
  { tools = {}, settings: { followsCd } }: Harness,
): ToolUse | undefined {
  if (!tool?.name || !Object.hasOwn(tools, tool.name)) return undefined;
  const [kind, key] = tools[tool.name];
  const { input, result } = tool;
  const text = typeof input === "string" ? input : getString(input, key);
  if (!text) return undefined;
  if (hasFailed && (kind === "read" || kind === "skill")) return undefined;
  const workdir = WORKDIR_KEYS.map((key) => getString(input, key)).find(
    Boolean,
  );
  const cwd = absolute(workdir ?? ".", folders[0]);

  switch (kind) {
    case "skill":
      return { files: [], commands: [], opened: [text.replace(/^\//, "")] };
    case "shell": {
      const use = readShellUse(text, cwd, { followsCd, result });
      return hasFailed ? { ...use, opened: [] } : use;
    }
    case "patch": {
      const files = filesInPatch(text)
        .map((path): UsedFile => ({ kind: "edit", path: absolute(path, cwd) }));
      return { files, commands: [], opened: [] };
    }
    default: {
      const path = absolute(text, cwd);
      const isSkill = kind === "read" && basename(path) === SKILL_FILE;
      const opened = isSkill ? [dirname(path)] : [];
      return { files: [{ kind, path }], commands: [], opened };
    }
  }
}

/**
 * With `followsCd`, `cwd` may be where the line's `cd` has led and not where it
 * started. `result` is the line's output, in whatever shape the harness gives it.
 */
export function readShellUse(
  line: string,
  cwd: string,
  { followsCd, result }: { followsCd?: boolean; result?: unknown } = {},
): ToolUse {
  function locate({ path, folders }: FileUse): string {
    const afterCd = resolveSteps([...folders, path], cwd);
    const here = absolute(path, cwd);
    return followsCd && !tryStat(afterCd) && tryStat(here) ? here : afterCd;
  }
  const files = filesUsedBy(line)
    .map((use) => ({ kind: use.kind, path: locate(use) }));
  const opened = findPrintedSkills(line, JSON.stringify(result ?? ""), locate)
    .map(({ name, path }) => path ? dirname(path) : name!);
  return { files, commands: [line], opened };
}

/** Every set-up that is called for one tool call gets the same digest. */
export function digestToolUse(use: ToolUse): string {
  return digest(JSON.stringify(use));
}

/** Finds the skills that have a trigger for what a call has done. */
export function findSkillsDueAfterUse(
  skills: Skill[],
  { files, commands }: Omit<ToolUse, "opened">,
  place: Place,
): Suggestion[] {
  const mayMatch = files.length > 0 &&
    skills.some(({ triggers }) => triggers?.files);
  const inProject = mayMatch
    ? usedFileLocator(listCheckoutRoots(place))(files)
    : [];
  return findSkillsDueAfterTool(skills, { files: inProject, commands });
}
