import { HARNESSES } from "../harnesses/all.ts";
import { child, dirname, isInside } from "../host/paths.ts";
import { askCommand } from "../host/programs.ts";
import { holdsHome } from "../host/read.ts";
import { messageOf } from "../host/runtime.ts";
import { withNativeSkills } from "../project/native_skills.ts";
import {
  findSkills,
  openProject,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import { parseSettings, SETTINGS_FILE } from "../settings/file.ts";
import { userSettingsPath } from "../settings/merge.ts";
import type { Change } from "../skills/change.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { Gate } from "../skills/gate.ts";
import { readIfThere } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { type Draft, draftsIn } from "./answer.ts";
import { briefForAgent, briefForCommand } from "./brief.ts";
import { withEntry } from "./splice.ts";

/** Which skills need triggers, and who drafts them. */
export interface DraftOptions extends ScanOptions {
  /** A shell command that reads a brief and answers with triggers. It also runs in a dry run. */
  with?: string;
  /** The seconds that the command may take for each batch. Default: 120. */
  timeout?: number;
  /** Return the change, but do not make it. */
  dryRun?: boolean;
  /** Take the user's personal and plugin skills, and write to the user's settings. */
  user?: boolean;
  /** Called before each batch and at the end, with numbers of skills. */
  onProgress?(done: number, total: number): void;
}

/** The result of {@linkcode draftTriggers}. */
export interface DraftReport {
  /** The settings file in which the triggers belong. */
  path: string;
  /** The skills that had neither triggers nor an entry in the settings. */
  skills: Skill[];
  /** Asks an agent to write their triggers; empty when there is no such skill. */
  brief: string;
  /** One for each skill of each batch that the command answered. */
  drafts: Draft[];
  /** Why the run stopped before its last batch was saved. */
  failure?: string;
  /** The edit that was made, or would be in a dry run. */
  change?: Change;
  /** Of the skills. */
  diagnostics: Diagnostic[];
}

const BATCH = 10;

/**
 * Writes a brief on the skills that have no triggers. Given a command, has it
 * draft them, and adds each batch to `skillcat.json`. It never edits a skill.
 *
 * ```ts
 * import { draftTriggers } from "skillcat";
 * console.log(draftTriggers(".agents/skills").brief);
 * ```
 */
export function draftTriggers(
  dirs?: string | string[],
  options: DraftOptions = {},
): DraftReport {
  const { with: command, timeout = 120, dryRun, onProgress } = options;
  if (!(timeout > 0)) {
    throw new RangeError("The timeout must be over 0 seconds");
  }
  const project = openProject(dirs, { settings: true, ...options });
  // A settings file in the home folder would make one project of all below it.
  const isUsers = options.user ?? (!project.file && holdsHome(project.root));
  const { path, gate } = destination(project, isUsers);
  const { skills: own, diagnostics } = findSkills(project);
  const skills = withNativeSkills(own, project, Object.values(HARNESSES))
    .filter((skill) =>
      !skill.triggers && !skill.hidden && belongs(skill, project, isUsers)
    );
  const { lang } = project.settings;
  const brief = skills.length > 0 ? briefForAgent(skills, path, lang) : "";
  const report: DraftReport = { path, skills, brief, drafts: [], diagnostics };
  if (!command || skills.length === 0) return report;

  gate.check(path);
  const before = readIfThere(path);
  try {
    for (let done = 0; done < skills.length; done += BATCH) {
      onProgress?.(done, skills.length);
      const batch = skills.slice(done, done + BATCH);
      const answer = askCommand(command, briefForCommand(batch, lang), timeout);
      const drafts = draftsIn(answer, batch);
      // The file is read again, as it may have been edited while the command ran.
      const text = (dryRun && report.change?.after) ||
        (readIfThere(path) ?? "");
      const after = withDrafts(text, path, drafts);
      if (after !== text) {
        if (!dryRun) gate.write(path, after);
        report.change = { path, before, after };
      }
      report.drafts.push(...drafts);
    }
  } catch (error) {
    report.failure = messageOf(error);
  }
  onProgress?.(skills.length, skills.length);
  return report;
}

function destination(
  { file, root }: Project,
  isUsers: boolean,
): { path: string; gate: Gate } {
  const path = isUsers
    ? userSettingsPath()
    : file ?? child(root, SETTINGS_FILE);
  if (!path) throw new Error("Your settings have no place: HOME is not set");
  const places = isUsers ? { own: [dirname(path)] } : { confined: [root] };
  return { path, gate: new Gate(places) };
}

/** A project's file is shared, so personal skills stay out of it, unless their directory was named. */
function belongs(skill: Skill, project: Project, isUsers: boolean): boolean {
  const origin = project.dirs.find(({ path }) => path === skill.dir)?.origin;
  if (origin === "named") return true;
  const isPersonal = (!project.file && holdsHome(project.root)) ||
    (origin ? origin === "personal" : !isInside(skill.path, project.root));
  return isPersonal === isUsers;
}

/** An entry that is there stays as it is. Throws unless the result can be read again. */
function withDrafts(text: string, path: string, drafts: Draft[]): string {
  try {
    const { triggers: old = {} } = parseSettings(text, path);
    for (const draft of drafts) {
      if (Object.hasOwn(old, draft.name)) {
        delete draft.triggers;
        draft.problems = ["The settings already have an entry for it"];
      }
      if (draft.triggers) text = withEntry(text, draft.name, draft.triggers);
    }
    parseSettings(text, path);
    return text;
  } catch (error) {
    throw new Error(`Cannot add to ${path}: ${messageOf(error)}`);
  }
}
