// The rules of one run, at the severities that its options give them.
import { HARNESSES } from "../harnesses/all.ts";
import { resolve } from "../host/paths.ts";
import { codeOf, reasonOf } from "../host/runtime.ts";
import type { Project } from "../project/project.ts";
import { SettingsError } from "../project/settings_file.ts";
import {
  type Diagnostic,
  type Severity,
  unreadable,
} from "../skills/diagnostic.ts";
import { readListed } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { isMapping } from "../text/mapping.ts";
import type { BuiltIn, FixableFinding } from "./built_in.ts";
import { Graph } from "./graph/graph.ts";
import { adopt } from "./house_rules.ts";
import type { Rule } from "./rule.ts";
import { IGNORE_KEY, RULES } from "./rules/all.ts";
import { type Demands, lineOf, type Subject, subjectOf } from "./subject.ts";

/** A diagnostic with what only lint itself needs of it. */
export type Flagged = Diagnostic & Pick<FixableFinding, "fix" | "subject">;

type Runnable = Pick<BuiltIn, "id" | "severity" | "check">;

export class Linter {
  readonly demands: Demands;
  readonly #rules: Runnable[];
  readonly #active: Runnable[];
  readonly #severities: Map<string, Severity | "off">;

  constructor(
    { settings, sources }: Project,
    skills: Skill[],
    house: Rule[] = [],
  ) {
    const { strict = false, harness = [], severities = {} } = settings;
    this.demands = {
      strict,
      harnesses: [harness].flat().map((name) => HARNESSES[name]),
      graph: new Graph(skills),
    };
    this.#rules = [...RULES, ...house.map((rule) => adopt(rule, skills))];
    const ids = this.#rules.map(({ id }) => id);
    const unknown = Object.keys(severities).find((id) => !ids.includes(id));
    if (unknown !== undefined) {
      const message = `Unknown rule ${quote(unknown)}${
        didYouMean(unknown, ids) || ". A rule of your own needs its --plugin"
      }`;
      const file = sources.severities!.name;
      throw file
        ? new SettingsError(`${file}: ${message}`)
        : new RangeError(message);
    }
    this.#severities = new Map([
      ...RULES.flatMap((rule) =>
        strict && rule.strict ? [[rule.id, rule.strict] as const] : []
      ),
      ...Object.entries(severities),
    ]);
    this.#active = this.#rules.filter(({ id, severity }) =>
      (this.#severities.get(id) ?? severity) !== "off"
    );
  }

  checkFile(skill: Skill, earlier: Diagnostic[] = []): Flagged[] {
    const { text, problem } = readListed(skill.path);
    if (problem) return this.graded([...earlier, problem]);
    try {
      return this.#check(subjectOf(skill, text, this.demands), earlier);
    } catch (error) {
      // A file system's refusal is the skill's fault; anything else is a rule's.
      if (!codeOf(error) && (error as Error).name !== "NotCapable") throw error;
      return this.graded([...earlier, unreadable(skill.path, reasonOf(error))]);
    }
  }

  #check(skill: Subject, earlier: Diagnostic[]): Flagged[] {
    const found: Flagged[] = [];
    for (const { id, severity: usual, check } of this.#active) {
      for (const finding of check?.(skill) ?? []) {
        found.push({
          rule: id,
          severity: finding.severity ?? usual as Severity,
          path: finding.path ? resolve(skill.folder, finding.path) : skill.path,
          line: finding.line ?? 1,
          message: finding.message,
          hint: finding.hint,
          ...finding.related && { related: finding.related },
          fix: finding.fix,
          subject: finding.subject,
        });
      }
    }
    found.push(
      ...earlier.map((diagnostic) => ({
        ...diagnostic,
        line: lineOf(skill, "name"),
      })),
      ...skill.unread.map((diagnostic): Flagged => ({
        ...diagnostic,
        severity: "warning",
      })),
    );
    return this.graded(this.#withoutIgnored(skill, found));
  }

  graded(diagnostics: Flagged[]): Flagged[] {
    return diagnostics.flatMap((diagnostic) => {
      const severity = this.#severities.get(diagnostic.rule) ??
        diagnostic.severity;
      return severity === "off" ? [] : { ...diagnostic, severity };
    });
  }

  #withoutIgnored(skill: Subject, found: Flagged[]): Flagged[] {
    const { metadata } = skill.frontMatter;
    const ignored = [isMapping(metadata) ? metadata[IGNORE_KEY] : []].flat()
      .flatMap((ids) =>
        typeof ids === "string" ? ids.match(/[^\s,]+/g) ?? [] : []
      );
    if (ignored.length === 0) return found;
    const ids = RULES.map(({ id }) => id);
    // What only another run would find, with its own rules or options, may stay.
    const isIdle = (id: string) =>
      ids.includes(id)
        ? this.#active.some((rule) => rule.id === id) &&
          !id.startsWith("harness-")
        : didYouMean(id, ids) !== "" &&
          !this.#rules.some((rule) => rule.id === id);
    const unused = ignored
      .filter((id) => !found.some(({ rule }) => rule === id) && isIdle(id))
      .map((id): Flagged => ({
        rule: "ignore-unused",
        severity: "warning",
        path: skill.path,
        line: lineOf(skill, "metadata"),
        message: `Ignoring ${quote(id)} silences nothing${
          ids.includes(id) ? "" : didYouMean(id, ids)
        }`,
        hint: `Remove it from ${IGNORE_KEY}, or correct it.`,
      }));
    return [...found, ...unused].filter(({ rule }) => !ignored.includes(rule));
  }
}
