// The rules of one run, at the severities that its options give them.
import { HARNESSES } from "../harnesses/all.ts";
import { resolve } from "../host/paths.ts";
import { codeOf, reasonOf } from "../host/runtime.ts";
import type { Project } from "../project/project.ts";
import { SettingsError } from "../settings/file.ts";
import {
  type Diagnostic,
  type Severity,
  unreadable,
} from "../skills/diagnostic.ts";
import { frontMatterOf } from "../skills/front_matter/entries.ts";
import { readEntry } from "../skills/front_matter/fields.ts";
import { readListed } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { isMapping } from "../text/mapping.ts";
import type { Runnable } from "./built_in.ts";
import type { LintDiagnostic } from "./diagnostic.ts";
import { Graph } from "./graph/graph.ts";
import { adopt } from "./house_rules.ts";
import type { Rule } from "./rule.ts";
import { IGNORE_KEY, RULES } from "./rules/all.ts";
import { readFiles } from "./skill_files.ts";
import {
  type Demands,
  lineOf,
  type ParsedSkill,
  parseSkill,
} from "./parsed_skill.ts";

export class Linter {
  readonly demands: Demands;
  readonly #rules: Runnable[];
  readonly #active: Runnable[];
  readonly #severities: Map<string, Severity | "off">;

  constructor(
    { settings, sources, top }: Project,
    skills: Skill[],
    house: Rule[] = [],
  ) {
    const { strict = false, harness = [], severities = {} } = settings;
    this.demands = {
      strict,
      harnesses: [harness].flat().map((name) => HARNESSES[name]),
      graph: new Graph(skills, { top }),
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

  /** The skill's diagnostics, with the `duplicates` of its name that were found before. */
  check(skill: Skill, duplicates: Diagnostic[] = []): LintDiagnostic[] {
    const { text, problem } = readListed(skill.path);
    if (problem) return this.applySeverities([...duplicates, problem]);
    try {
      const files = readFiles(skill.path, text, this.demands.graph);
      const parsed = parseSkill(skill, files, this.demands);
      return this.applySeverities(this.#withoutIgnored(parsed, [
        ...this.#active.flatMap((rule) => runRule(rule, parsed)),
        ...duplicates.map((one) => ({ ...one, line: lineOf(parsed, "name") })),
        ...files.unread,
      ]));
    } catch (error) {
      // An error of the file system is reported. Any other is a bug in a rule.
      if (!codeOf(error) && (error as Error).name !== "NotCapable") throw error;
      const refusal = unreadable(skill.path, reasonOf(error));
      return this.applySeverities([...duplicates, refusal]);
    }
  }

  applySeverities(diagnostics: LintDiagnostic[]): LintDiagnostic[] {
    return diagnostics.flatMap((diagnostic) => {
      const severity = this.#severities.get(diagnostic.rule) ??
        diagnostic.severity;
      return severity === "off" ? [] : { ...diagnostic, severity };
    });
  }

  #withoutIgnored(
    skill: ParsedSkill,
    found: LintDiagnostic[],
  ): LintDiagnostic[] {
    const ignored = optOutsIn(skill.frontMatter.metadata);
    if (ignored.length === 0) return found;
    const ids = RULES.map(({ id }) => id);
    // An opt-out is not blamed if its rule runs only with other options or plugins.
    const isIdle = (id: string) =>
      ids.includes(id)
        ? this.#active.some((rule) => rule.id === id) &&
          !/^harness-|-gone$/.test(id)
        : didYouMean(id, ids) !== "" &&
          !this.#rules.some((rule) => rule.id === id);
    const unused = ignored
      .filter((id) => !found.some(({ rule }) => rule === id) && isIdle(id))
      .map((id): LintDiagnostic => ({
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

/** The ids of the rules that a skill opts out of. */
export function optOutsOf({ path }: Skill): string[] {
  const front = frontMatterOf(readListed(path).text ?? "");
  const entry = front.entries.findLast(({ key }) => key === "metadata");
  return optOutsIn(entry && readEntry(front, entry).value);
}

function optOutsIn(metadata: unknown): string[] {
  return [isMapping(metadata) ? metadata[IGNORE_KEY] : []].flat()
    .flatMap((ids) =>
      typeof ids === "string" ? ids.match(/[^\s,]+/g) ?? [] : []
    );
}

function runRule(
  { id, severity, check }: Runnable,
  skill: ParsedSkill,
): LintDiagnostic[] {
  return (check?.(skill) ?? []).map((finding) => ({
    rule: id,
    severity: finding.severity ?? severity as Severity,
    path: finding.path ? resolve(skill.folder, finding.path) : skill.path,
    line: finding.line ?? 1,
    message: finding.message,
    hint: finding.hint,
    ...finding.related && { related: finding.related },
    fix: finding.fix,
    subject: finding.subject,
  }));
}
