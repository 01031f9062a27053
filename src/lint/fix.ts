import { absolute, dirname } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import { openProject } from "../project/project.ts";
import { skillsGate } from "../project/writing.ts";
import type { Change } from "../skills/change.ts";
import { type Diagnostic, unwritable } from "../skills/diagnostic.ts";
import type { Gate } from "../skills/gate.ts";
import { readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { lineStart } from "../text/lines.ts";
import { blamer } from "./blame.ts";
import type { LintDiagnostic } from "./diagnostic.ts";
import { lint, type LintOptions, type Report } from "./lint.ts";
import { Linter } from "./linter.ts";
import { type ParsedSkill, parseSkill } from "./parsed_skill.ts";
import { findTargets } from "./targets.ts";

/** The options of {@linkcode lint}, for {@linkcode fix}. */
export interface FixOptions extends LintOptions {
  /** Return the changes, but do not make them. */
  dryRun?: boolean;
}

/** What was changed, and what lint finds afterwards. */
export interface FixReport extends Report {
  /** One for each file that was changed, or would be in a dry run. */
  changes: Change[];
}

/**
 * Makes the edits whose meaning is certain: quoting a value, removing a BOM,
 * filling an empty name, renaming `skill.md` and setting an exec bit. Every
 * other byte stays. A file that cannot be written is a diagnostic.
 *
 * ```ts
 * import { fix } from "skillcat";
 * console.log(fix(".agents/skills", { dryRun: true }).changes);
 * ```
 */
export function fix(
  paths?: string | string[],
  options: FixOptions = {},
): FixReport {
  const { changes, paths: now, failures } = mend(paths, options);
  const report = lint(now, options);
  return {
    ...report,
    diagnostics: [...report.diagnostics, ...failures],
    changes,
  };
}

/** Returns what it changed, what it could not, and the paths as they are afterwards. */
export function mend(
  paths: string | string[] | undefined,
  options: FixOptions,
): { changes: Change[]; failures: Diagnostic[]; paths?: string[] } {
  const project = openProject(paths, options, { isShared: true });
  const { skills, diagnostics } = findTargets(project);
  const linter = new Linter(project, skills, options.rules);
  const blame = blamer(project, linter.demands.graph);
  const misnamed = linter.applySeverities(diagnostics)
    .flatMap((one) => blame(one.path, [one])).filter(({ fixable }) => fixable);
  const plan = (skill: Skill) =>
    planFixes(skill, blame(skill.path, linter.check(skill)), linter);
  const planned = [
    ...skills.flatMap(plan),
    ...misnamed.flatMap(({ path, related }) => [
      ...plan({ ...BLANK, path, dir: dirname(dirname(path)) }),
      { path, renamedTo: related },
    ]),
  ];

  const gate = skillsGate(project);
  const failures: Diagnostic[] = [];
  const changes = planned.filter((change) => {
    try {
      gate.check(change.path);
      if (!options.dryRun) apply(gate, change);
      return true;
    } catch (error) {
      failures.push(
        unwritable(change.path, reasonOf((error as Error).cause ?? error)),
      );
      return false;
    }
  });
  // A file that was given by its wrong name is now found by its right one.
  const moved = changes.flatMap((change) =>
    !options.dryRun && change.renamedTo ? change : []
  );
  const now = [paths ?? []].flat().map((path) =>
    moved.find((change) => change.path === absolute(path, options.cwd))
      ?.renamedTo ?? path
  );
  return { changes, paths: now, failures: linter.applySeverities(failures) };
}

const BLANK = { name: "", description: "", hidden: false, pinned: false };

function planFixes(
  skill: Skill,
  found: LintDiagnostic[],
  linter: Linter,
): Change[] {
  const fixes = found.flatMap(({ fix }) => fix ?? []);
  const changes: Change[] = fixes.flatMap((fix) =>
    "executable" in fix ? { path: fix.executable, executable: true } : []
  );
  const edits = fixes.filter((fix) => "start" in fix)
    .sort((a, b) => b.start - a.start || b.end - a.end);
  const before = edits.length > 0 && readWhole(skill.path).text;
  if (!before) return changes;

  const noOthers = { contents: [], texts: new Map(), unread: [] };
  const read = (text: string) =>
    parseSkill(skill, { text, ...noOthers }, linter.demands);
  const old = read(before);
  const after = edits.reduce((text, edit) => {
    const edited = text.slice(0, edit.start) + edit.text + text.slice(edit.end);
    return meansTheSame(old, read(edited)) ? edited : text;
  }, before);
  return after === before
    ? changes
    : [{ path: skill.path, before, after }, ...changes];
}

/** Every value reads as before, but for the text that a comment had cut off. */
function meansTheSame(old: ParsedSkill, now: ParsedSkill): boolean {
  const body = ({ text, bodyLine }: ParsedSkill) =>
    text.slice(lineStart(text, bodyLine));
  const fields = ({ fields }: ParsedSkill) =>
    fields.filter(({ key }) => old.hasName || key.toLowerCase() !== "name");
  const [was, is] = [fields(old), fields(now)];
  return !now.front.finding && body(old) === body(now) &&
    was.length === is.length &&
    (old.hasName || old.name === now.name) &&
    was.every(({ key, text, finding }, at) =>
      key === is[at].key &&
      (!is[at].finding || is[at].finding.rule === finding?.rule) &&
      (finding?.rule === "text-cut-by-comment"
        ? is[at].text.startsWith(text)
        : is[at].text === text)
    );
}

function apply(
  gate: Gate,
  { path, before, after, renamedTo, executable }: Change,
): void {
  if (renamedTo) gate.rename(path, renamedTo);
  else if (executable) {
    const { mode } = stat(path)!;
    gate.setMode(path, mode | (mode & 0o444) >> 2);
  } else if (readWhole(path).text === before) gate.write(path, after!);
  else throw new Error("it changed while it was being fixed");
}
