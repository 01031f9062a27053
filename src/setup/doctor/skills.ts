// Doctor's checks of skills and their directories: which are read, and why others are not.
import { visibleSkills } from "../../catalogue/render.ts";
import { HARNESSES } from "../../harnesses/all.ts";
import { dirname, isInside, relative, shortPath } from "../../host/paths.ts";
import {
  followLinks,
  realPath,
  tryListFolder,
  tryStat,
} from "../../host/read.ts";
import { walkWithNearMisses } from "../../lint/targets.ts";
import { DEFAULT_DIRS } from "../../project/directories.ts";
import { HarnessView } from "../../project/harness_view.ts";
import {
  hasNamedDirs,
  personalPaths,
  type Project,
} from "../../project/project.ts";
import { SETTINGS_FILE } from "../../project/settings/file.ts";
import {
  classifyStrays,
  collapseToGlobs,
  findStrays,
} from "../../project/strays.ts";
import { listSubmodules } from "../../project/work_tree.ts";
import type { Diagnostic } from "../../skills/diagnostic.ts";
import { findNearMisses } from "../../skills/near_misses.ts";
import { expandDirectoryGlob } from "../../skills/path_globs.ts";
import type { SkillSet } from "../../skills/scan.ts";
import type { Skill } from "../../skills/skill.ts";
import { type Directory, type Folder, SKILL_FILE } from "../../skills/walk.ts";
import { plural } from "../../text/format.ts";
import { isGlob } from "../../text/glob.ts";
import { distinctBy, groupBy } from "../../text/group_by.ts";
import { quoteForShell } from "../../text/shell_quote.ts";
import {
  badCheck,
  type Check,
  collapseNotes,
  diagnosticToCheck,
  goodCheck,
  listWithLabel,
  noteCheck,
} from "./check.ts";

/** Everything that the commands and the hooks of a project read. */
interface MergedScan {
  project: Project;
  dirs: Directory[];
  /** The folders in `dirs` that hold a skill, and those that do not. */
  skillFolders: Folder[];
  otherFolders: Folder[];
  skills: Skill[];
  /** The skills that are read, or left out on purpose. */
  known: Skill[];
  diagnostics: Diagnostic[];
  verbose: boolean;
}

/** The first scan is that of the commands, and the others are those of hooks. */
export function mergeScans(
  scans: { project: Project; found: SkillSet }[],
  verbose: boolean,
): MergedScan {
  const all = scans.map(({ project: { dirs, settings }, found }) => ({
    dirs,
    found,
    ...walkWithNearMisses(dirs, settings.recursive),
  }));
  const merge = <T extends { path: string }>(
    pick: (scan: typeof all[0]) => T[],
  ) => distinctBy(all.flatMap(pick), ({ path }) => path);
  const diagnostics = all.flatMap(({ found, misses }) =>
    found.diagnostics.concat(misses)
  );
  return {
    project: scans[0].project,
    dirs: merge(({ dirs }) => dirs),
    skillFolders: merge(({ walked }) => walked.skills),
    otherFolders: merge(({ walked }) => walked.others),
    // Each harness may list its own copy of a skill.
    skills: distinctBy(merge(({ found }) => found.skills), ({ name }) => name),
    known: merge(({ found: { skills, shadowed, copies, excluded } }) =>
      skills.concat(shadowed, copies, excluded)
    ),
    diagnostics: distinctBy(diagnostics, ({ rule, path }) => rule + path),
    verbose,
  };
}

/** Counts the skills in each directory. Without `verbose`, the directories of one glob share a line. */
export function checkDirectories(scan: MergedScan): Check[] {
  const { project: { settings, sources }, dirs, skillFolders, verbose } = scan;
  const globs = (verbose ? [] : settings.dirs ?? []).filter(isGlob)
    .map((glob) => ({
      glob,
      paths: expandDirectoryGlob(glob, sources.dirs!.base),
    }));
  const toLabel = (path: string) =>
    globs.find(({ paths }) => paths.includes(path))?.glob ?? path;
  const paths = dirs.map(({ path }) => path);
  const present = paths.filter(tryStat);
  // Only the first of several paths to one directory is read, so count by real path.
  const skillDirs = skillFolders.map(({ dir }) => realPath(dir));
  const checks = groupBy(present, toLabel).map((group) => {
    const real = group.map((path) => realPath(path));
    const { length } = skillDirs.filter((dir) => real.includes(dir));
    const count = plural(length, "skill");
    const link = real[0] === group[0]
      ? ""
      : `a link to ${shortPath(real[0])}, `;
    const text = group.length > 1
      ? `${toLabel(group[0])}: ${count} in ${group.length} directories`
      : `${shortPath(group[0])}: ${link}${count}`;
    return length > 0 ? goodCheck(text) : noteCheck(text);
  });
  const absent = paths.filter((path) => !present.includes(path)).map(shortPath);
  if (absent.length > 0) {
    checks.push(noteCheck(`Not there: ${absent.join(", ")}`));
  }
  return checks;
}

/** Counts the skills in the catalogue, and reports what keeps others out of it. */
export function checkSkills(scan: MergedScan): Check[] {
  const { project, skills, known, verbose } = scan;
  const submodules = findEmptySubmodules(scan);
  // A link into an empty submodule needs no check of its own: fetching that fixes it.
  const diagnostics = scan.diagnostics
    .filter(({ path }) => !leadsInto(path, submodules))
    .map((diagnostic) => explainPersonalFirst(diagnostic, project));
  const checks = [
    ...groupBy(diagnostics, ({ rule, severity }) => rule + severity)
      .flatMap((group) => collapseNotes(group.map(diagnosticToCheck), verbose)),
    ...submodules.map(reportEmptySubmodule),
    ...checkOtherFolders(scan, submodules),
  ];
  if (!hasNamedDirs(project)) checks.push(...checkUnreadSkills(scan));

  const { length } = visibleSkills(skills);
  if (length > 0) {
    return [
      goodCheck(`${plural(length, "skill")} in the catalogue`),
      ...checks,
    ];
  }
  const text = "No skill is in the catalogue, so a hook adds nothing";
  const advice = known.length > 0
    ? "Every skill is hidden or left out: see below."
    : 'Start one with "skillcat new NAME".';
  // If another check names the cause, this must not count as a second thing to fix.
  const isExplained = checks.some(({ mark }) => mark === "bad");
  return [isExplained ? noteCheck(text) : badCheck(text, advice), ...checks];
}

/** The catalogue prefers a project's skill to a personal one of that name, but some harnesses do not. */
function explainPersonalFirst(
  diagnostic: Diagnostic,
  project: Project,
): Diagnostic {
  const { rule, path, related = "" } = diagnostic;
  if (rule !== "duplicate-name") return diagnostic;
  const [shadowedDir, listedDir] = [path, related].map((file) =>
    dirname(dirname(file))
  );
  if (personalPaths(project).includes(listedDir)) return diagnostic;
  const harness = Object.values(HARNESSES).find((harness) =>
    harness.native.personalFirst &&
    new HarnessView(harness, project).personalDirectories().includes(
      shadowedDir,
    )
  );
  if (!harness) return diagnostic;
  const message =
    `${harness.title} runs this personal skill in place of the project's ${related}, which the catalogue lists`;
  return { ...diagnostic, message };
}

/** The real paths of the empty submodules in which skills were looked for. */
function findEmptySubmodules(
  { project, dirs, otherFolders, diagnostics }: MergedScan,
): string[] {
  const searched = [...dirs, ...otherFolders, ...diagnostics];
  return listSubmodules(realPath(project.top)).filter((folder) =>
    tryListFolder(folder).length === 0 &&
    searched.some(({ path }) => leadsInto(path, [folder]))
  );
}

function leadsInto(path: string, folders: string[]): boolean {
  try {
    return folders.some((folder) => isInside(followLinks(path), folder));
  } catch {
    // The scan has already reported this loop of links.
    return false;
  }
}

function reportEmptySubmodule(folder: string): Check {
  const path = relative(realPath("."), folder);
  return badCheck(
    `${path} is a submodule that was never initialised, so its skills are missing`,
    `Run: git submodule update --init -- ${quoteForShell(path)}`,
  );
}

/** Lists the folders in a skills directory that hold no skill, unless another check explains them. */
function checkOtherFolders(
  scan: MergedScan,
  emptySubmodules: string[],
): Check[] {
  const { dirs, skillFolders, otherFolders, diagnostics, verbose } = scan;
  const explained = [...dirs, ...skillFolders, ...diagnostics];
  const folders = otherFolders.filter(({ path, name, depth }) =>
    depth === 1 && !name.startsWith(".") && !leadsInto(path, emptySubmodules) &&
    !explained.some((other) => isInside(other.path, path))
  ).map(({ path }) => ({ name: shortPath(path) }));
  const label = `Folders with no ${SKILL_FILE}, which are not skills`;
  return listWithLabel(label, folders, verbose).map((text) => noteCheck(text));
}

const REASONS_NOT_TO_READ = {
  native: "they are one harness's own",
  ignored: "git ignores them",
  specimen: "they look like examples or fixtures",
  copy: "they look like copies or translations",
};

/** Reports what looks like a skill anywhere in the project, unless it is read or already reported. */
function checkUnreadSkills(
  { project, known, diagnostics, verbose }: MergedScan,
): Check[] {
  const { root, dirs, sources } = project;
  const search = findStrays(project, known);
  const isUnreported = ({ path }: { path: string }) =>
    !diagnostics.some((diagnostic) => isInside(diagnostic.path, path));
  const unread = classifyStrays(root, search).filter(({ skills }) =>
    skills.some(isUnreported)
  );
  const checks = groupBy(unread, ({ excuse = "" }) => excuse).map((group) => {
    const [{ excuse }] = group;
    const skills = group.flatMap(({ skills }) => skills);
    const count = plural(skills.length, "skill");
    const globs = collapseToGlobs(group.map(({ dir }) => dir), root);
    const list = quoteGlobs(globs);
    if (excuse) {
      return noteCheck(
        `Not read, because ${REASONS_NOT_TO_READ[excuse]}: ${count} in ${list}`,
        'Name them under "dirs" to list them, or under "ignore" to drop this note.',
      );
    }
    const where = globs.length > 3 ? `${group.length} directories` : list;
    // A new `dirs` setting replaces the default directories, so it must repeat them.
    const withDefaults = quoteGlobs([...DEFAULT_DIRS, ...globs]);
    return badCheck(
      `No hook reads ${count} in ${where}`,
      ...listWithLabel("Not read", skills, verbose),
      sources.dirs?.kind === "project"
        ? `Add ${list} to "dirs" in ${SETTINGS_FILE}.`
        : `Put this in ${SETTINGS_FILE}, as a first "skillcat init" does: "dirs": [${withDefaults}]`,
      'If some are not meant to be used, put those under "ignore" instead.',
    );
  });
  const top = { path: root, isNamed: false, ignores: dirs[0]?.ignores };
  const misses = findNearMisses([top], search.found, true).filter(isUnreported);
  return [...checks, ...misses.map(diagnosticToCheck)];
}

function quoteGlobs(globs: string[]): string {
  return globs.map((glob) => JSON.stringify(glob)).join(", ");
}

/** Lists the skills that someone has hidden, excluded or switched off. */
export function checkLeftOut(
  { project, skills, verbose }: MergedScan,
  excluded: Skill[],
): Check[] {
  const hidden = skills.filter(({ hidden }) => hidden);
  const lists = [
    ...listWithLabel("Hidden by disable-model-invocation", hidden, verbose),
    ...listWithLabel('Left out by "include" or "exclude"', excluded, verbose),
  ];
  const switchedOff = Object.values(HARNESSES).flatMap((harness) => {
    const view = new HarnessView(harness, project);
    const notes = visibleSkills(skills).filter(view.whyOff).map((skill) =>
      noteCheck(
        `${skill.name} is off in ${harness.title}: ${view.whyOff(skill)}`,
      )
    );
    return [
      ...collapseNotes(notes, verbose),
      ...view.diagnostics.map(diagnosticToCheck),
    ];
  });
  return [...lists.map((text) => noteCheck(text)), ...switchedOff];
}
