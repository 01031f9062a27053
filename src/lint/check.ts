// One skill on its way through the rules.
import { resolve } from "../host/paths.ts";
import { codeOf, reasonOf } from "../host/runtime.ts";
import {
  type Diagnostic,
  type Severity,
  unreadable,
} from "../skills/diagnostic.ts";
import { readListed } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { masked } from "../text/secrets.ts";
import type { BuiltIn, FixableFinding } from "./built_in.ts";
import { readFiles, type SkillFiles } from "./skill_files.ts";
import { type Demands, type Subject, subjectOf } from "./subject.ts";

/** A diagnostic with what only lint itself needs of it. */
export interface Flagged
  extends Diagnostic, Pick<FixableFinding, "fix" | "subject"> {
  /** Of its file, as it was checked. */
  text?: string;
}

/** A finding as users get it. */
export function shown(
  { fix, subject: _subject, text: _text, ...found }: Flagged,
): Diagnostic {
  found.message = masked(found.message);
  if (fix) found.fixable = true;
  return found;
}

export type Runnable = Pick<BuiltIn, "id" | "severity" | "check">;

export class Check {
  readonly path: string;
  readonly found: Flagged[] = [];
  /** Undefined before {@linkcode parse}, and once there is a `problem`. */
  subject?: Subject;
  /** Why the skill cannot be checked. */
  problem?: Diagnostic;
  readonly #skill: Skill;
  readonly #demands: Demands;
  readonly #files?: SkillFiles;

  /** Reads the skill's files. */
  constructor(skill: Skill, demands: Demands) {
    this.path = skill.path;
    this.#skill = skill;
    this.#demands = demands;
    const { text, problem } = readListed(skill.path);
    this.problem = problem;
    try {
      if (!problem) this.#files = readFiles(skill.path, text, demands.graph);
    } catch (error) {
      this.#giveUp(error);
    }
  }

  parse(): void {
    this.subject = this.#files &&
      subjectOf(this.#skill, this.#files, this.#demands);
  }

  apply({ id, severity: usual, check }: Runnable): void {
    const { subject } = this;
    if (!subject || !check) return;
    try {
      for (const finding of check(subject)) {
        this.found.push({
          rule: id,
          severity: finding.severity ?? usual as Severity,
          path: finding.path
            ? resolve(subject.folder, finding.path)
            : this.path,
          line: finding.line ?? 1,
          message: finding.message,
          hint: finding.hint,
          ...finding.related && { related: finding.related },
          fix: finding.fix,
          subject: finding.subject,
          text: subject.texts.get(finding.path ?? SKILL_FILE),
        });
      }
    } catch (error) {
      this.#giveUp(error);
    }
  }

  /** A file system's refusal is the skill's fault; anything else is a rule's. */
  #giveUp(error: unknown): void {
    if (!codeOf(error) && (error as Error).name !== "NotCapable") throw error;
    this.subject = undefined;
    this.problem = unreadable(this.path, reasonOf(error));
  }
}
