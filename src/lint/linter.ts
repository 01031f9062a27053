import { HARNESSES } from "../harnesses/all.ts";
import { resolve } from "../host/paths.ts";
import { codeOf, reasonOf } from "../host/runtime.ts";
import { oneOf } from "../project/flags.ts";
import { LEVELS } from "../project/options.ts";
import type { Project } from "../project/project.ts";
import { SettingsError } from "../project/settings_file.ts";
import {
  type Diagnostic,
  type Severity,
  unreadable,
} from "../skills/diagnostic.ts";
import { readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { isMapping } from "../text/mapping.ts";
import type { BuiltIn, Fix } from "./built_in.ts";
import type { Rule } from "./rule.ts";
import { IGNORE_KEY, RULES } from "./rules/all.ts";
import { type Demands, lineOf, type Subject, subjectOf } from "./subject.ts";

type Runnable = Pick<BuiltIn, "id" | "severity" | "check">;

export type Flagged = Diagnostic & { fix?: Fix };

/** The rules of one run, at the severities that its options give them. */
export class Linter {
  readonly demands: Demands;
  readonly #rules: Runnable[];
  readonly #active: Runnable[];
  readonly #severities: Map<string, Severity | "off">;

  constructor({ settings, sources }: Project, rules: Rule[] = []) {
    const { strict = false, harness = [], severities = {} } = settings;
    for (const { id, severity } of rules) {
      oneOf(`The severity of ${quote(id)}`, severity, LEVELS);
    }
    this.demands = {
      strict,
      harnesses: [harness].flat().map((name) => HARNESSES[name]),
    };
    this.#rules = [...RULES, ...rules];
    const ids = this.#rules.map(({ id }) => id);
    const unknown = Object.keys(severities).find((id) => !ids.includes(id));
    if (unknown !== undefined) {
      const message = `Unknown rule ${quote(unknown)}${
        didYouMean(unknown, ids)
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

  checkFile(skill: Skill, all: Skill[], earlier: Diagnostic[] = []): Flagged[] {
    const { text, problem } = readWhole(skill.path);
    if (problem) return this.graded([...earlier, problem]);
    try {
      return this.#check(subjectOf(skill, text, this.demands), all, earlier);
    } catch (error) {
      // A file system's refusal is the skill's fault; anything else is a rule's.
      if (!codeOf(error) && (error as Error).name !== "NotCapable") throw error;
      return this.graded([...earlier, unreadable(skill.path, reasonOf(error))]);
    }
  }

  #check(skill: Subject, all: Skill[], earlier: Diagnostic[]): Flagged[] {
    const found: Flagged[] = [];
    for (const { id, severity: usual, check } of this.#active) {
      for (const finding of check?.(skill, all) ?? []) {
        found.push({
          rule: id,
          severity: oneOf(
            `The severity from ${quote(id)}`,
            finding.severity ?? usual,
            LEVELS,
          ) as Severity,
          path: finding.path ? resolve(skill.folder, finding.path) : skill.path,
          line: finding.line ?? 1,
          message: finding.message,
          hint: finding.hint,
          ...finding.related && { related: finding.related },
          ...finding.fix && { fix: finding.fix },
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
