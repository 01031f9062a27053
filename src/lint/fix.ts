import { absolute, dirname } from "../host/paths.ts";
import { realPath, stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { skillsGuard } from "../project/writing.ts";
import type { Change } from "../skills/change.ts";
import { type Diagnostic, unwritable } from "../skills/diagnostic.ts";
import type { WriteGuard } from "../skills/write_guard.ts";
import { readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { groupBy } from "../text/group_by.ts";
import { lineStart } from "../text/lines.ts";
import { compareWithBase } from "./base/compare.ts";
import type { LintDiagnostic } from "./diagnostic.ts";
import { lint, type Report } from "./lint.ts";
import type { Linter } from "./linter.ts";
import { type ParsedSkill, parseSkill } from "./parsed_skill.ts";
import { findAll, type LintOptions } from "./run.ts";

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
  const run = findAll(paths, options);
  const { project, linter } = run;
  const { news = [] } = options.base === undefined
    ? {}
    : compareWithBase(run, options);
  const misnamed = run.diagnostics.filter(({ fixable }) => fixable);
  const found = [
    ...[...run.bySkill.values()].flat(),
    ...misnamed.flatMap(({ path }) => linter.check(skillAt(path))),
    ...news,
  ];
  const planned: Change[] = [
    ...groupBy(found.filter(({ fix }) => fix), ({ path }) => realPath(path))
      .flatMap((same) => planFixes(same, linter)),
    ...misnamed.map(({ path, related }) => ({ path, renamedTo: related })),
  ];

  const guard = skillsGuard(project);
  const failures: Diagnostic[] = [];
  const changes = planned.filter((change) => {
    try {
      guard.check(change.path);
      if (!options.dryRun) apply(guard, change);
      return true;
    } catch (error) {
      failures.push(
        unwritable(change.path, errorReason((error as Error).cause ?? error)),
      );
      return false;
    }
  });
  // A file that was given by its wrong name is now found by its right one.
  const renameOf = (path: string) =>
    changes.findLast((change) => change.path === absolute(path, options.cwd))
      ?.renamedTo;
  const now = [paths ?? []].flat().map((path) =>
    options.dryRun ? path : renameOf(path) ?? path
  );
  return { changes, paths: now, failures: linter.rate(failures) };
}

function skillAt(path: string): Skill {
  const dir = dirname(dirname(path));
  return { name: "", description: "", path, dir, hidden: false, pinned: false };
}

/** For the diagnostics of one file. */
function planFixes(found: LintDiagnostic[], linter: Linter): Change[] {
  const [{ path, basis: before = "" }] = found;
  const fixes = found.flatMap((one) => one.basis === before ? one.fix! : []);
  const changes: Change[] = fixes.flatMap((fix) =>
    "executable" in fix ? { path: fix.executable, executable: true } : []
  );
  const repairs = fixes.filter((fix) => "start" in fix);
  const moves = fixes.flatMap((fix) => "moves" in fix ? fix.moves : []);
  const edits = [...repairs, ...moves].sort((a, b) =>
    b.end - a.end || a.start - b.start
  );
  const noOthers = { contents: [], texts: new Map(), unread: [] };
  const read = (text: string) =>
    parseSkill(skillAt(path), { text, ...noOthers }, linter.demands);
  // From the end, so that the offsets hold. Of two edits to one place, the wider is made.
  let after = before;
  let limit = Infinity;
  for (const edit of edits) {
    if (edit.end > limit) continue;
    const edited = after.slice(0, edit.start) + edit.text +
      after.slice(edit.end);
    if (repairs.includes(edit) && !meansTheSame(read(after), read(edited))) {
      continue;
    }
    after = edited;
    limit = edit.start;
  }
  return after === before ? changes : [{ path, before, after }, ...changes];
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
  guard: WriteGuard,
  { path, before, after, renamedTo, executable }: Change,
): void {
  if (renamedTo) guard.rename(path, renamedTo);
  else if (executable) {
    const { mode } = stat(path)!;
    guard.setMode(path, mode | (mode & 0o444) >> 2);
  } else if (readWhole(path).text === before) guard.write(path, after!);
  else throw new Error("it changed while it was being fixed");
}
