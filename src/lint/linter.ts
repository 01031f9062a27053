// The rules of one run, at the severities that its options give them.
import { HARNESSES } from "../harnesses/all.ts";
import type { Project } from "../project/project.ts";
import { SettingsError } from "../project/settings_file.ts";
import type { Diagnostic, Severity } from "../skills/diagnostic.ts";
import type { Skill } from "../skills/skill.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { indexBy } from "../text/group_by.ts";
import { isMapping } from "../text/mapping.ts";
import { Check, type Flagged, type Runnable } from "./check.ts";
import { Graph } from "./graph/graph.ts";
import { adopt } from "./house_rules.ts";
import type { Rule } from "./rule.ts";
import { IGNORE_KEY, RULES } from "./rules/all.ts";
import { type Demands, lineOf, type Subject } from "./subject.ts";

/** How many skills are parsed at once. Of the others, only texts with findings are kept. */
const BATCH = 32;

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

  /**
   * The findings of each skill, with the `earlier` ones that name its file. Each
   * step takes several skills in a row, which saves a twentieth of the time.
   */
  *check(skills: Skill[], earlier: Diagnostic[] = []): Generator<Flagged[]> {
    const byPath = indexBy(earlier, ({ path }) => path);
    // House rules may share what they know of the skill at hand.
    const size = this.#rules.length > RULES.length ? 1 : BATCH;
    for (let at = 0; at < skills.length; at += size) {
      const checks = skills.slice(at, at + size).map((skill) =>
        new Check(skill, this.demands)
      );
      for (const check of checks) check.parse();
      for (const rule of this.#active) {
        for (const check of checks) check.apply(rule);
      }
      for (const check of checks) {
        yield this.graded(this.#outcome(check, byPath.get(check.path)));
      }
    }
  }

  #outcome(
    { subject, problem, found }: Check,
    earlier: Diagnostic[] = [],
  ): Flagged[] {
    if (!subject) return [...earlier, problem!];
    return this.#withoutIgnored(subject, [
      ...found,
      ...earlier.map((diagnostic) => ({
        ...diagnostic,
        line: lineOf(subject, "name"),
      })),
      ...subject.unread.map((diagnostic): Flagged => ({
        ...diagnostic,
        severity: "warning",
      })),
    ]);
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
