// The rules of one run, at the severities that its options give them.
import { HARNESSES } from "../harnesses/all.ts";
import { resolve } from "../host/paths.ts";
import { errorCode, errorReason } from "../host/runtime.ts";
import type { Project } from "../project/project.ts";
import { SettingsError } from "../project/settings/file.ts";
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
import type { FixableFinding, Runnable } from "./built_in.ts";
import type { LintDiagnostic } from "./diagnostic.ts";
import { Graph } from "./graph/graph.ts";
import { adopt } from "./house_rules.ts";
import { findInstructions } from "./instructions.ts";
import type { Rule } from "./rule.ts";
import { IGNORE_KEY, RULES } from "./rules/all.ts";
import {
  lineOf,
  type LintContext,
  type ParsedSkill,
  parseSkill,
  readFiles,
} from "./parsed_skill.ts";

/** The rules whose findings depend on the options, on git, or on which other skills are linted. */
const SOMETIMES = /^(?:harness|duplicate|copies|plugin)-|-(?:gone|ignored)$/;

export class Linter {
  readonly demands: LintContext;
  readonly #rules: Runnable[];
  readonly #active: Runnable[];
  /** By the path of each skill that has been checked. */
  readonly #optOuts = new Map<string, string[]>();
  readonly #severities: Map<string, Severity | "off">;

  constructor(project: Project, skills: Skill[], house: Rule[] = []) {
    const { strict = false, harness = [], severities = {} } = project.settings;
    const harnesses = [harness].flat().map((name) => HARNESSES[name]);
    const graph = new Graph(skills, project);
    const instructions = findInstructions(project, graph);
    this.demands = { strict, harnesses, graph, project, instructions };
    this.#rules = [...RULES, ...house.map((rule) => adopt(rule, skills))];
    const ids = this.#rules.map(({ id }) => id);
    const unknown = Object.keys(severities).find((id) => !ids.includes(id));
    if (unknown !== undefined) {
      const message = `Unknown rule ${quote(unknown)}${
        didYouMean(unknown, ids) || ". A rule of your own needs its --plugin"
      }`;
      const file = project.sources.severities!.name;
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

  /** The skill's diagnostics, with the `duplicates` of its name that were found before. */
  check(skill: Skill, duplicates: Diagnostic[] = []): LintDiagnostic[] {
    const { text, problem } = readListed(skill.path);
    if (problem) return this.rate([...duplicates, problem]);
    try {
      const files = readFiles(skill.path, text);
      const parsed = parseSkill(skill, files, this.demands);
      const own = this.#run(({ check }) => check?.(parsed), skill.path);
      const found = [
        ...own.map((one) => one.fix ? { ...one, basis: text } : one),
        ...duplicates.map((one) => ({ ...one, line: lineOf(parsed, "name") })),
        ...files.unread,
      ];
      this.#optOuts.set(skill.path, optOutsIn(parsed.frontMatter.metadata));
      return this.rate([...found, ...this.#idleOptOuts(parsed, found)], skill);
    } catch (error) {
      // An error of the file system is reported. Any other is a bug in a rule.
      if (!errorCode(error) && (error as Error).name !== "NotCapable") {
        throw error;
      }
      const refusal = unreadable(skill.path, errorReason(error));
      return this.rate([...duplicates, refusal]);
    }
  }

  /** The diagnostics for the project's other files. */
  checkProject(): LintDiagnostic[] {
    return this.#run(
      ({ checkProject }) => checkProject?.(this.demands),
      this.demands.project.root,
    );
  }

  /** A finding's path starts beside `file`, and is that file by default. */
  #run(
    check: (rule: Runnable) => FixableFinding[] | undefined,
    file: string,
  ): LintDiagnostic[] {
    return this.#active.flatMap((rule) =>
      (check(rule) ?? []).map((finding) => ({
        ...finding,
        rule: rule.id,
        severity: finding.severity ?? rule.severity as Severity,
        path: finding.path ? resolve(file, "..", finding.path) : file,
        line: finding.line ?? 1,
      }))
    );
  }

  /** Gives each its severity, and drops those of a rule that is off or that `skill` opts out of. */
  rate(diagnostics: LintDiagnostic[], skill?: Skill): LintDiagnostic[] {
    return diagnostics.flatMap((diagnostic) => {
      const optOuts = this.#optOuts.get(skill?.path ?? diagnostic.path) ?? [];
      const severity = this.#severities.get(diagnostic.rule) ??
        diagnostic.severity;
      return severity === "off" || optOuts.includes(diagnostic.rule)
        ? []
        : { ...diagnostic, severity };
    });
  }

  #idleOptOuts(skill: ParsedSkill, found: LintDiagnostic[]): LintDiagnostic[] {
    return this.#optOuts.get(skill.path)!.flatMap((id) => {
      const isKnown = this.#rules.some((rule) => rule.id === id);
      const meant = isKnown ? "" : didYouMean(id, RULES.map(({ id }) => id));
      const isRun = RULES.some((rule) =>
        rule.id === id && this.#active.includes(rule)
      ) && !SOMETIMES.test(id);
      if (!(isRun || meant) || found.some(({ rule }) => rule === id)) return [];
      const subject = `Ignoring ${quote(id)} silences nothing`;
      return {
        rule: "ignore-unused",
        severity: "warning",
        path: skill.path,
        line: lineOf(skill, "metadata"),
        subject,
        message: subject + meant,
        hint: `Remove it from ${IGNORE_KEY}, or correct it.`,
      };
    });
  }
}

function optOutsIn(metadata: unknown): string[] {
  return [isMapping(metadata) ? metadata[IGNORE_KEY] : []].flat()
    .flatMap((ids) =>
      typeof ids === "string" ? ids.match(/[^\s,]+/g) ?? [] : []
    );
}
