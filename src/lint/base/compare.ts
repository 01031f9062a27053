// Lints the base commit as well as the working tree, to tell which diagnostics are new.
import {
  basename,
  child,
  isInside,
  relative,
  resolve,
} from "../../host/paths.ts";
import { followLinks, realPath, tryStat } from "../../host/read.ts";
import { locateProject } from "../../project/place.ts";
import { namedPaths, type Project } from "../../project/project.ts";
import { SETTINGS_FILE, SettingsError } from "../../project/settings/file.ts";
import { ancestorFolders } from "../../project/work_tree.ts";
import { indexBy } from "../../text/group_by.ts";
import { NEVER_HIDDEN_RULES } from "../baseline.ts";
import {
  addFingerprints,
  byPathAndLine,
  type LintDiagnostic,
} from "../diagnostic.ts";
import { type LintOptions, type LintRun, runAllRules } from "../run.ts";
import { type BaseCopy, withBaseCopy } from "./copy.ts";
import {
  type BaseDiff,
  diffSides,
  findMoves,
  type Side,
  toGitPath,
  toSide,
} from "./difference.ts";
import { findGoneMentions } from "./gone.ts";
import { findMovedGlobs } from "./moved_globs.ts";
import { openRepository } from "./repository.ts";
import { type Comparison, summariseChange } from "./summary.ts";

interface BaseResult {
  comparison: Comparison;
  /** The run's own diagnostics, merged with those for what the change moved or deleted. */
  diagnostics: LintDiagnostic[];
  /** The diagnostics that the change did not cause. */
  old: Set<LintDiagnostic>;
  /** All diagnostics for what the change moved or deleted, before they were merged. */
  removals: LintDiagnostic[];
}

export function compareWithBase(
  run: LintRun,
  options: LintOptions,
): BaseResult {
  const top = findRepositoryTop(run.project);
  const repository = openRepository(top, options.base!);

  return withBaseCopy(repository, (copy): BaseResult => {
    const moves = findMoves(copy);
    const baseRun = lintCopy(copy, top, run.project, moves.gone, options);
    const base = toSide(baseRun, copy.top, copy.before);
    const diff = diffSides(base, toSide(run, top, copy.now), moves);

    const isVersioned = ({ path }: LintDiagnostic) =>
      !tryStat(path) || moves.present.has(toGitPath(top, path));
    const hideable = run.diagnostics
      .filter(({ rule }) => !NEVER_HIDDEN_RULES.includes(rule));
    const unversioned = hideable.filter((found) => !isVersioned(found));
    const known = findKnownAtBase(hideable.filter(isVersioned), diff);
    const old = new Set([...known, ...unversioned]);

    const mentions = findGoneMentions(diff);
    const globs = findMovedGlobs(diff);
    let fresh = run.diagnostics.filter((found) => !old.has(found));
    fresh = mergeRemovals(fresh, mentions, top);
    fresh = mergeRemovals(fresh, globs, top);
    return {
      comparison: {
        commit: repository.commit,
        known: known.length,
        unversioned: unversioned.length,
        ...summariseChange(diff),
      },
      old,
      removals: [...mentions, ...globs],
      diagnostics: [...old, ...fresh].sort(byPathAndLine),
    };
  });
}

/** A path that the user names may be in another repository than the working directory. */
function findRepositoryTop(project: Project): string {
  const tops = namedPaths(project).map((path) =>
    locateProject(followLinks(path)).top
  );
  return realPath(
    tops.find((top) => tryStat(child(top, ".git"))) ?? project.top,
  );
}

/** Runs lint in the copy of the base, with the same paths and options as in the project. */
function lintCopy(
  copy: BaseCopy,
  top: string,
  project: Project,
  gone: BaseDiff["gone"],
  options: LintOptions,
): LintRun {
  const oldPaths = new Map([...gone].map(([from, to]) => [to, from]));
  const toCopyPath = (path: string) => {
    const gitPath = isInside(path, top) ? relative(top, path) : "";
    return resolve(copy.top, oldPaths.get(gitPath) ?? gitPath);
  };
  const cwd = toCopyPath(followLinks(project.cwd));
  const paths = namedPaths(project).map(followLinks)
    .filter((path) => isInside(path, top)).map(toCopyPath);
  const lint = () =>
    runAllRules(paths, { ...options, cwd, onProgress: undefined });
  const settings = child(toCopyPath(followLinks(project.root)), SETTINGS_FILE);
  // Without this file, a new project would be compared with the project around it.
  if (project.file && !tryStat(settings)) copy.guard.write(settings, "{}");
  try {
    return lint();
  } catch (error) {
    // The base may have broken settings, which the change fixes.
    if (!(error instanceof SettingsError)) throw error;
    copy.guard.write(locateProject(cwd).file ?? settings, "{}");
    return lint();
  }
}

/**
 * Returns the candidates that the base has too. They are matched one to one, as
 * in a baseline, but also across renamed files and skills.
 */
function findKnownAtBase(
  candidates: LintDiagnostic[],
  diff: BaseDiff,
): LintDiagnostic[] {
  const { base, now } = diff;
  const newNames = mapSkillRenames(diff);
  const rename = (word: string) => newNames.get(word) ?? word;
  const toKeys = (side: Side, diagnostics: LintDiagnostic[]) =>
    addFingerprints(diagnostics, side.project).map((fingerprinted) => {
      const { rule, severity, path } = fingerprinted.diagnostic;
      const file = toGitPath(side.top, path);
      return [
        rule,
        severity,
        side === base ? followMove(file, diff) : file,
        fingerprinted.subject.replace(/[\p{L}\p{N}_-]+/gu, rename),
      ].join("\0");
    });
  const unmatched = indexBy(toKeys(base, base.diagnostics), (key) => key);
  const keys = toKeys(now, candidates);
  return candidates.filter((_, index) => unmatched.get(keys[index])?.pop());
}

/** Maps the old name, and both folder names, of each renamed or moved skill to its name now. */
function mapSkillRenames({ base, now, successors }: BaseDiff) {
  const newNames = new Map<string, string>();
  for (const [from, to] of successors) {
    const oldName = base.skillsByFolder.get(from)!.name;
    const newName = now.skillsByFolder.get(to)!.name;
    if (from === to && oldName === newName) continue;
    for (const name of [oldName, basename(from), basename(to)]) {
      newNames.set(name, newName);
    }
  }
  return newNames;
}

/** Returns where a path of the base is now: where git saw it go, or else where its skill went. */
function followMove(path: string, { gone, successors }: BaseDiff): string {
  const skill = [...ancestorFolders(path), path]
    .findLast((folder) => successors.has(folder));
  return gone.get(path) ??
    (skill ? successors.get(skill) + path.slice(skill.length) : path);
}

/**
 * Adds the diagnostics for what the change removed, so that no mention is reported
 * twice. If another rule reports it, that diagnostic stays and takes the removal as
 * its hint. The removal replaces it only if it is `info`, or if both are about a glob.
 */
function mergeRemovals(
  others: LintDiagnostic[],
  removals: LintDiagnostic[],
  top: string,
): LintDiagnostic[] {
  const lineKey = ({ path, line }: LintDiagnostic) =>
    `${line} ${toGitPath(top, path)}`;
  const byLine = indexBy(removals, lineKey);
  const merged = new Set<LintDiagnostic>();
  const kept = others.flatMap((other) => {
    if (!other.cited) return other;
    const removal = byLine.get(lineKey(other))
      ?.find(({ cited }) => citeSameThing(cited!, other.cited!));
    if (!removal) return other;
    if (other.severity === "info" || removal.rule === "trigger-files-gone") {
      return [];
    }
    merged.add(removal);
    const hint = `${removal.message}. ${removal.hint}`;
    return { ...other, hint, fix: removal.fix };
  });
  return [...kept, ...removals.filter((removal) => !merged.has(removal))];
}

/** Whether one of two paths or names contains the last name of the other. */
function citeSameThing(a: string, b: string): boolean {
  return a.split("/").includes(basename(b)) ||
    b.split("/").includes(basename(a));
}
