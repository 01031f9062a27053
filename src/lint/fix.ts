// Applies the fixes that rules offer.
import { absolute, dirname } from "../host/paths.ts";
import { realPath, stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { skillsGuard } from "../project/writing.ts";
import { diagnoseUnwritable, type Diagnostic } from "../skills/diagnostic.ts";
import { tryReadTextFile } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import type { Change, WriteGuard } from "../skills/write_guard.ts";
import { groupBy } from "../text/group_by.ts";
import { lineStart } from "../text/lines.ts";
import { compareWithBase } from "./base/compare.ts";
import type { Edit } from "./built_in.ts";
import type { LintDiagnostic } from "./diagnostic.ts";
import { lint, type Report } from "./lint.ts";
import {
  type LintContext,
  type ParsedSkill,
  parseSkill,
} from "./parsed_skill.ts";
import { type LintOptions, type LintRun, runAllRules } from "./run.ts";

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
 * filling an empty name, renaming `skill.md` and setting an exec bit. With
 * `base`, it also rewrites each cited path that has moved. Every other byte
 * stays. A file that cannot be written is a diagnostic.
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
  const { changes, failures, paths: pathsAfter } = applyFixes(paths, options);
  const report = lint(pathsAfter, options);
  const diagnostics = [...report.diagnostics, ...failures];
  return { ...report, diagnostics, changes };
}

/** Returns what it changed, what it could not write, and `paths` after any renames. */
export function applyFixes(
  paths: string | string[] | undefined,
  options: FixOptions,
): { changes: Change[]; failures: Diagnostic[]; paths?: string[] } {
  const run = runAllRules(paths, options);
  const planned = planFixes(run, options);
  const guard = skillsGuard(run.project);
  const changes: Change[] = [];
  const failures: Diagnostic[] = [];
  for (const change of planned) {
    try {
      guard.check(change.path);
      if (!options.dryRun) applyChange(guard, change);
      changes.push(change);
    } catch (error) {
      const reason = errorReason((error as Error).cause ?? error);
      failures.push(diagnoseUnwritable(change.path, reason));
    }
  }
  const pathsAfter = [paths ?? []].flat().map((path) => {
    if (options.dryRun) return path;
    const file = absolute(path, options.cwd);
    return changes.findLast((one) => one.path === file)?.renamedTo ?? path;
  });
  return {
    changes,
    paths: pathsAfter,
    failures: run.linter.applySeverities(failures),
  };
}

function planFixes(run: LintRun, options: FixOptions): Change[] {
  const { linter } = run;
  const moved = options.base === undefined
    ? []
    : compareWithBase(run, options).removals;
  // The scan marks only a wrong file name as fixable. That file's text is fixed too.
  const misnamed = run.diagnostics.filter(({ fixable }) => fixable);
  const found = [
    ...[...run.bySkill.values()].flat(),
    ...misnamed.flatMap(({ path }) => linter.check(makeBlankSkill(path))),
    ...moved,
  ].filter(({ fix }) => fix);
  return [
    ...groupBy(found, ({ path }) => realPath(path))
      .flatMap((inFile) => planFileFixes(inFile, linter.context)),
    ...misnamed.map(({ path, related }) => ({ path, renamedTo: related })),
  ];
}

function makeBlankSkill(path: string): Skill {
  const dir = dirname(dirname(path));
  return { name: "", description: "", path, dir, hidden: false, pinned: false };
}

function planFileFixes(found: LintDiagnostic[], context: LintContext) {
  const [{ path, basis: before = "" }] = found;
  const changes: Change[] = [];
  const repairs: Edit[] = [];
  const moves: Edit[] = [];
  for (const { fix, basis } of found) {
    // If the file changed during the run, later offsets refer to another text.
    if (!fix || basis !== before) continue;
    if ("start" in fix) repairs.push(fix);
    else if ("moves" in fix) moves.push(...fix.moves);
    else changes.push({ path: fix.executable, executable: true });
  }
  const parse = (text: string) => {
    const files = { text, contents: [], texts: new Map(), unread: [] };
    return parseSkill(makeBlankSkill(path), files, context);
  };
  // Editing from the end keeps the offsets valid. Of two edits to one place, the wider wins.
  const edits = [...repairs, ...moves]
    .sort((a, b) => b.end - a.end || a.start - b.start);
  let after = before;
  let limit = Infinity;
  for (const edit of edits) {
    const { start, end, text } = edit;
    if (end > limit) continue;
    const edited = after.slice(0, start) + text + after.slice(end);
    const isRepair = repairs.includes(edit);
    if (isRepair && !keepsMeaning(parse(after), parse(edited))) continue;
    after = edited;
    limit = start;
  }
  return after === before ? changes : [{ path, before, after }, ...changes];
}

/** Whether the body and every value read as before. A value may regain text that a comment had cut off. */
function keepsMeaning(old: ParsedSkill, now: ParsedSkill): boolean {
  const rawBody = ({ text, bodyLine }: ParsedSkill) =>
    text.slice(lineStart(text, bodyLine));
  if (now.front.finding || rawBody(old) !== rawBody(now)) return false;
  // A missing name may be filled in, with the name that the skill already had by default.
  if (!old.hasName && old.name !== now.name) return false;
  const [oldFields, newFields] = [old, now].map(({ fields }) =>
    fields.filter(({ key }) => old.hasName || key.toLowerCase() !== "name")
  );
  if (oldFields.length !== newFields.length) return false;
  return oldFields.every((was, at) => {
    const { key, text, finding } = newFields[at];
    const hasNewFault = finding && finding.rule !== was.finding?.rule;
    if (key !== was.key || hasNewFault) return false;
    const wasCut = was.finding?.rule === "text-cut-by-comment";
    return wasCut ? text.startsWith(was.text) : text === was.text;
  });
}

function applyChange(guard: WriteGuard, change: Change): void {
  const { path, before, after, renamedTo, executable } = change;
  if (renamedTo) guard.rename(path, renamedTo);
  else if (executable) {
    // Whoever may read the file may now run it.
    const { mode } = stat(path)!;
    guard.setMode(path, mode | (mode & 0o444) >> 2);
  } else if (tryReadTextFile(path).text === before) guard.write(path, after!);
  else throw new Error("it changed while it was being fixed");
}
