// Lints the base as well as the working tree, and keeps what is new.
import { child, isInside, relative, resolve } from "../../host/paths.ts";
import { followLinks, realPath, tryStat } from "../../host/read.ts";
import { locate } from "../../project/place.ts";
import { namedPaths, type Project } from "../../project/project.ts";
import { SETTINGS_FILE, SettingsError } from "../../project/settings/file.ts";
import { NEVER_KNOWN } from "../baseline.ts";
import { byPathAndLine, type LintDiagnostic } from "../diagnostic.ts";
import { findAll, type LintOptions, type Run } from "../run.ts";
import { type Copy, withCopy } from "./copy.ts";
import { findGone, withNews } from "./gone.ts";
import { knownAtBase } from "./known.ts";
import { findMovedGlobs } from "./moved_globs.ts";
import { openRepository } from "./repository.ts";
import { differenceOf, movesOf, placeIn, sideOf } from "./side.ts";
import { type Comparison, summarise } from "./summary.ts";

interface Compared {
  comparison: Comparison;
  /** The run's, and those for what the change took away. */
  diagnostics: LintDiagnostic[];
  /** Those of them that are not the change's doing. */
  old: Set<LintDiagnostic>;
  /** All that the change took away, also what another diagnostic tells. */
  news: LintDiagnostic[];
}

export function compareWithBase(run: Run, options: LintOptions): Compared {
  const top = topOf(run.project);
  const repository = openRepository(top, options.base!);

  return withCopy(repository, (copy) => {
    const moves = movesOf(copy);
    const base = lintCopy(copy, top, run.project, moves.gone, options);
    const difference = differenceOf(
      sideOf(base, copy.top, copy.before),
      sideOf(run, top, copy.now),
      moves,
    );

    const isVersioned = ({ path }: LintDiagnostic) =>
      !tryStat(path) || moves.present.has(placeIn(top, path));
    const hideable = run.diagnostics
      .filter(({ rule }) => !NEVER_KNOWN.includes(rule));
    const unversioned = hideable.filter((one) => !isVersioned(one));
    const known = knownAtBase(hideable.filter(isVersioned), difference);
    const old = new Set([...known, ...unversioned]);
    const others = run.diagnostics.filter((one) => !old.has(one));
    const [gone, globs] = [findGone(difference), findMovedGlobs(difference)];
    const fresh = withNews(withNews(others, gone, top), globs, top);
    return {
      comparison: {
        commit: repository.commit,
        known: known.length,
        unversioned: unversioned.length,
        ...summarise(difference),
      },
      old,
      news: [...gone, ...globs],
      diagnostics: [...old, ...fresh].sort(byPathAndLine),
    };
  });
}

/** A path that the user names may be in another repository than the working directory. */
function topOf(project: Project): string {
  const tops = namedPaths(project).map((path) => locate(followLinks(path)).top);
  return realPath(
    tops.find((top) => tryStat(child(top, ".git"))) ?? project.top,
  );
}

/** Runs lint in the copy as it was run in the project. */
function lintCopy(
  copy: Copy,
  top: string,
  project: Project,
  gone: Map<string, string | undefined>,
  options: LintOptions,
): Run {
  const formerly = new Map([...gone].map(([from, to]) => [to, from]));
  const inCopy = (path: string) => {
    const place = isInside(path, top) ? relative(top, path) : "";
    return resolve(copy.top, formerly.get(place) ?? place);
  };
  const cwd = inCopy(followLinks(project.cwd));
  const paths = namedPaths(project).map(followLinks)
    .filter((path) => isInside(path, top)).map(inCopy);
  const lint = () => findAll(paths, { ...options, cwd, onProgress: undefined });
  const settings = child(inCopy(followLinks(project.root)), SETTINGS_FILE);
  // Without the file, a new project would be compared with the one around it.
  if (project.file && !tryStat(settings)) copy.guard.write(settings, "{}");
  try {
    return lint();
  } catch (error) {
    // The change may be the one that mends the settings.
    if (!(error instanceof SettingsError)) throw error;
    copy.guard.write(locate(cwd).file ?? settings, "{}");
    return lint();
  }
}
