// Runs all the rules once, and gives their findings the severities that the options
// and the skills ask for. No baseline or base revision has hidden any finding yet.
import { HARNESSES } from "../harnesses/all.ts";
import type { HarnessName } from "../harnesses/harness.ts";
import { dirname, folderAndParents, isInside, resolve } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import { errorCode, errorReason } from "../host/runtime.ts";
import {
  namedPaths,
  openProject,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import { SettingsError } from "../project/settings/file.ts";
import {
  diagnoseUnreadable,
  type Diagnostic,
  type Severity,
} from "../skills/diagnostic.ts";
import { tryReadRegularFile } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { getValue } from "../text/data.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { indexBy } from "../text/group_by.ts";
import type { RuleFinding, RunnableRule } from "./built_in.ts";
import { byPathAndLine, type LintDiagnostic } from "./diagnostic.ts";
import { Graph } from "./graph/graph.ts";
import { wrapHouseRule } from "./house_rules.ts";
import { findInstructions, findUnreadInstructions } from "./instructions.ts";
import { adjustForOwner, dropInherited } from "./owners.ts";
import {
  findKeyLine,
  type LintContext,
  type ParsedSkill,
  parseSkill,
  readSkillFiles,
  splitNames,
} from "./parsed_skill.ts";
import type { Rule } from "./rule.ts";
import { IGNORE_KEY, RULES } from "./rules/all.ts";
import { findTriggerSettings } from "./rules/triggers.ts";
import { findSkillsToLint } from "./targets.ts";

/** What to check, and how hard. */
export interface LintOptions extends ScanOptions {
  /** Make what the Agent Skills specification requires an error, and its advice and doubtful findings warnings. */
  strict?: boolean;
  /** Also report what these harnesses would drop or cut. */
  harness?: HarnessName | HarnessName[];
  /** By rule id. An unknown id is a `RangeError`. */
  severities?: Record<string, Severity | "off">;
  /** Rules of your own, run after the built-in ones. */
  rules?: Rule[];
  /** A file of known diagnostics, which are left out. Default: the setting, or `skillcat-baseline.json` if the project has one. */
  baseline?: string;
  /** A git revision. Only what the working tree has broken since then is reported. Runs `git`, and writes in a temporary folder. */
  base?: string;
  /** Called after each skill. */
  onProgress?(done: number, total: number): void;
}

export interface LintRun {
  project: Project;
  linter: Linter;
  skills: Skill[];
  diagnostics: LintDiagnostic[];
  /** The diagnostics by each skill's path, including those that a translation shares with its original. */
  bySkill: Map<string, LintDiagnostic[]>;
  /** Whether the run covers a file, so that its baseline entries can be judged. */
  wasChecked(path: string): boolean;
}

export function runAllRules(
  paths: string | string[] | undefined,
  options: LintOptions,
): LintRun {
  const project = openProject(paths, options, { isShared: true });
  const targets = findSkillsToLint(project);
  const { skills } = targets;
  const linter = new Linter(project, skills, options.rules);
  const context = linter.context;
  const duplicates = indexBy(targets.duplicates, ({ path }) => path);
  const bySkill = new Map(skills.map((skill, at) => {
    const found = linter.check(skill, duplicates.get(skill.path));
    options.onProgress?.(at + 1, skills.length);
    return [skill.path, adjustForOwner(skill.path, found, context)];
  }));

  const others = linter.applySeverities([
    ...targets.diagnostics,
    ...findUnreadInstructions(context),
    ...linter.checkProject(),
  ]);
  const diagnostics = [
    ...others.flatMap((one) => adjustForOwner(one.path, [one], context)),
    ...dropInherited(bySkill, context.graph),
    ...linter.applySeverities([...context.graph.brokenLocks]),
  ].sort(byPathAndLine);

  const named = namedPaths(project);
  const { include, exclude, ignore } = project.sources;
  const isWholeProject = named.length === 0 &&
    [include, exclude, ignore].every((source) => source?.kind !== "option");
  const checked = new Set([
    ...skills.map(({ path }) => dirname(path)),
    ...context.instructions,
  ]);
  const isDeletedFromNamed = (path: string) =>
    !tryStat(path) && named.some((dir) => isInside(path, dir));
  const wasChecked = (path: string) =>
    isWholeProject || path === findTriggerSettings(context)?.path ||
    folderAndParents(path).some((place) => checked.has(place)) ||
    isDeletedFromNamed(path);
  return { project, linter, skills, diagnostics, bySkill, wasChecked };
}

/** The ids of rules whose findings depend on the options, on git, or on which other skills are linted. */
const VARIES_BY_RUN =
  /^(?:harness|duplicate|copies|plugin)-|-(?:gone|ignored)$/;

class Linter {
  readonly context: LintContext;
  readonly #ids: string[];
  readonly #active: RunnableRule[];
  /** The severities that replace the rules' own, by rule id. */
  readonly #severities: Map<string, Severity | "off">;
  /** The rules that each checked skill opts out of, by the skill's path. */
  readonly #optOuts = new Map<string, string[]>();

  constructor(project: Project, skills: Skill[], house: Rule[] = []) {
    const { strict = false, harness = [], severities = {} } = project.settings;
    const harnesses = [harness].flat().map((name) => HARNESSES[name]);
    const graph = new Graph(skills, project);
    const instructions = findInstructions(project, graph);
    this.context = { strict, harnesses, graph, project, instructions };

    const rules = [...RULES, ...house.map((one) => wrapHouseRule(one, skills))];
    this.#ids = rules.map(({ id }) => id);
    this.#severities = new Map(Object.entries(severities));
    for (const id of this.#severities.keys()) {
      if (!this.#ids.includes(id)) throw this.#unknownRuleError(id);
    }
    for (const rule of RULES) {
      if (strict && rule.strict && !this.#severities.has(rule.id)) {
        this.#severities.set(rule.id, rule.strict);
      }
    }
    this.#active = rules.filter(({ id, severity }) =>
      (this.#severities.get(id) ?? severity) !== "off"
    );
  }

  /** Returns the skill's diagnostics, including `duplicates`, which the search found for its name. */
  check(skill: Skill, duplicates: Diagnostic[] = []): LintDiagnostic[] {
    const { text, problem } = tryReadRegularFile(skill.path);
    if (problem) return this.applySeverities([...duplicates, problem]);
    try {
      const files = readSkillFiles(skill.path, text);
      const parsed = parseSkill(skill, files, this.context);
      const own = this.#runRules(({ check }) => check?.(parsed), skill.path);
      const found = [
        ...own.map((one) => one.fix ? { ...one, basis: text } : one),
        ...duplicates.map((one) => ({
          ...one,
          line: findKeyLine(parsed, "name"),
        })),
        ...files.unread,
      ];
      const optOuts = getValue(parsed.frontMatter.metadata, IGNORE_KEY);
      this.#optOuts.set(skill.path, splitNames(optOuts));
      const unused = this.#findUnusedOptOuts(parsed, found);
      return this.applySeverities([...found, ...unused], skill);
    } catch (error) {
      // An error of the file system is reported. Any other is a bug in a rule.
      if (!errorCode(error) && (error as Error).name !== "NotCapable") {
        throw error;
      }
      const refusal = diagnoseUnreadable(skill.path, errorReason(error));
      return this.applySeverities([...duplicates, refusal]);
    }
  }

  /** Returns the diagnostics for the project's files outside the skills. */
  checkProject(): LintDiagnostic[] {
    return this.#runRules(
      ({ checkProject }) => checkProject?.(this.context),
      this.context.project.root,
    );
  }

  /** Sets each severity, and drops the diagnostics of a rule that is off or that `skill` opts out of. */
  applySeverities(
    diagnostics: LintDiagnostic[],
    skill?: Skill,
  ): LintDiagnostic[] {
    return diagnostics.flatMap((one) => {
      const optOuts = this.#optOuts.get(skill?.path ?? one.path) ?? [];
      const severity = this.#severities.get(one.rule) ?? one.severity;
      if (severity === "off" || optOuts.includes(one.rule)) return [];
      return { ...one, severity };
    });
  }

  /** A finding's path is relative to the folder of `file`, and defaults to `file`. */
  #runRules(
    run: (rule: RunnableRule) => RuleFinding[] | undefined,
    file: string,
  ): LintDiagnostic[] {
    return this.#active.flatMap((rule) =>
      (run(rule) ?? []).map((finding) => ({
        ...finding,
        rule: rule.id,
        severity: finding.severity ?? rule.severity as Severity,
        path: finding.path ? resolve(file, "..", finding.path) : file,
        line: finding.line ?? 1,
      }))
    );
  }

  #findUnusedOptOuts(skill: ParsedSkill, found: LintDiagnostic[]) {
    return this.#optOuts.get(skill.path)!.flatMap((id): LintDiagnostic | [] => {
      if (found.some(({ rule }) => rule === id)) return [];
      const builtIn = RULES.find((rule) => rule.id === id);
      const wouldHaveFired = builtIn && this.#active.includes(builtIn) &&
        !VARIES_BY_RUN.test(id);
      // An unknown id may be a house rule that is not loaded, so only a likely typo counts.
      const suggestion = this.#ids.includes(id)
        ? ""
        : didYouMean(id, RULES.map(({ id }) => id));
      if (!wouldHaveFired && !suggestion) return [];
      const subject = `Ignoring ${quote(id)} silences nothing`;
      return {
        rule: "ignore-unused",
        severity: "warning",
        path: skill.path,
        line: findKeyLine(skill, "metadata"),
        subject,
        message: subject + suggestion,
        hint: `Remove it from ${IGNORE_KEY}, or correct it.`,
      };
    });
  }

  #unknownRuleError(id: string): Error {
    const advice = didYouMean(id, this.#ids) ||
      ". A rule of your own needs its --plugin";
    const message = `Unknown rule ${quote(id)}${advice}`;
    const file = this.context.project.sources.severities!.name;
    if (file) return new SettingsError(`${file}: ${message}`);
    return new RangeError(message);
  }
}
