// Lints the base as well as the working tree, and keeps what is new.
import { child, isInside, relative, resolve } from "../../host/paths.ts";
import { followLinks, peek, realPath } from "../../host/read.ts";
import { locate } from "../../project/place.ts";
import type { Project } from "../../project/project.ts";
import { SETTINGS_FILE, SettingsError } from "../../settings/file.ts";
import { NEVER_KNOWN } from "../baseline.ts";
import { byPathAndLine, type LintDiagnostic } from "../diagnostic.ts";
import { type Copy, withCopy } from "./copy.ts";
import { findGone, mergeGone } from "./gone.ts";
import { knownAtBase } from "./known.ts";
import { findMovedGlobs, withMovedGlobs } from "./moved_globs.ts";
import { type Moves, movesOf } from "./moves.ts";
import { listFiles, openRepository } from "./repository.ts";
import { differenceOf, type Linted, placeIn, sideOf } from "./side.ts";
import { type Comparison, summarise } from "./summary.ts";

type Lint = (paths: string[], cwd: string) => Linted;

interface Compared {
  comparison: Comparison;
  /** The run's, and those for what the change took away. */
  diagnostics: LintDiagnostic[];
  /** Those of them that are not the change's doing. */
  old: Set<LintDiagnostic>;
}

export function compareWithBase(
  revision: string,
  run: Linted,
  lint: Lint,
): Compared {
  const top = topOf(run.project);
  const repository = openRepository(top, revision);
  const files = listFiles(repository);

  return withCopy(repository, (copy) => {
    copy.checkOut(files);
    const moves = movesOf(files.now, files.gone, copy.findRenames(files));
    const difference = differenceOf(
      sideOf(lintCopy(copy, run.project, moves, lint), copy.top, files.before),
      sideOf(run, top, files.now),
      moves,
    );

    const isVersioned = ({ path }: LintDiagnostic) =>
      !peek(path) || moves.present.has(placeIn(top, path));
    const hideable = run.diagnostics
      .filter(({ rule }) => !NEVER_KNOWN.includes(rule));
    const unversioned = hideable.filter((one) => !isVersioned(one));
    const known = knownAtBase(hideable.filter(isVersioned), difference);
    const old = new Set([...known, ...unversioned]);
    const merged = mergeGone(
      run.diagnostics.filter((one) => !old.has(one)),
      findGone(difference),
      top,
    );
    const fresh = withMovedGlobs(merged, findMovedGlobs(difference));
    return {
      comparison: {
        commit: repository.commit,
        known: known.length,
        unversioned: unversioned.length,
        ...summarise(difference),
      },
      old,
      diagnostics: [...old, ...fresh]
        .sort(byPathAndLine),
    };
  });
}

function namedPaths({ dirs }: Project): string[] {
  return dirs.filter(({ origin }) => origin === "named")
    .map(({ path }) => followLinks(path));
}

/** A path that the user names may be in another repository than the working directory. */
function topOf(project: Project): string {
  const tops = namedPaths(project).map((path) => locate(path).top);
  return realPath(tops.find((top) => peek(child(top, ".git"))) ?? project.top);
}

/** Runs lint in the copy as it was run in the project. */
function lintCopy(
  copy: Copy,
  project: Project,
  { gone }: Moves,
  lint: Lint,
): Linted {
  const { top } = copy.source;
  const formerly = new Map([...gone].map(([from, to]) => [to, from]));
  const inCopy = (path: string) => {
    const place = isInside(path, top) ? relative(top, path) : "";
    return resolve(copy.top, formerly.get(place) ?? place);
  };
  const cwd = inCopy(followLinks(project.cwd));
  const paths = namedPaths(project).filter((path) => isInside(path, top))
    .map(inCopy);
  const settings = child(inCopy(followLinks(project.root)), SETTINGS_FILE);
  // Without the file, a new project would be compared with the one around it.
  if (project.file && !peek(settings)) copy.writeEmptySettings(settings);
  try {
    return lint(paths, cwd);
  } catch (error) {
    // The change may be the one that mends the settings.
    if (!(error instanceof SettingsError)) throw error;
    copy.writeEmptySettings(locate(cwd).file ?? settings);
    return lint(paths, cwd);
  }
}
