// Asks the user's repository, with commands that only read.
import { type Git, gitIn, records } from "../../host/git.ts";
import { basename, child, resolve } from "../../host/paths.ts";
import { isFile, realPath, tryStat } from "../../host/read.ts";
import { ExitError } from "../../host/programs.ts";
import { isInstructions } from "../../project/instructions.ts";
import { SETTINGS_FILE, SettingsError } from "../../project/settings/file.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { quote } from "../../text/escape.ts";
import {
  foldersOf,
  type TrackedFile,
  trackedFiles,
} from "../../project/work_tree.ts";

/** The comparison cannot be made here. The message has the remedy. */
export class BaseError extends SettingsError {}

export interface Repository {
  git: Git;
  /** The real path of the working tree. */
  top: string;
  /** Where the working tree's history left that of the revision. */
  commit: string;
  /** The folder of git's objects. */
  objects: string;
  /** The settings that decide line ends and links on checkout, as arguments for git. */
  conversions: string[];
}

const FETCH_ALL =
  'This clone is shallow: run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0".';

export function openRepository(top: string, revision: string): Repository {
  const git = gitIn(top);
  if (!git) throw new BaseError("--base needs git. Install it, on the PATH.");
  if (!tryStat(child(top, ".git"))) {
    throw new BaseError(
      `--base needs a git repository, and ${top} is in none. Run it in a clone.`,
    );
  }
  const ask = (args: string[], problem: string) => {
    try {
      return git(args).trim();
    } catch (error) {
      // Deno's own message names the permission that is missing.
      if ((error as Error).name === "NotCapable") throw error;
      const reason = error instanceof ExitError && error.stderr;
      throw new BaseError(reason ? `${problem} Git says: ${reason}` : problem);
    }
  };
  const [isShallow, objects] = ask(
    ["rev-parse", "--is-shallow-repository", "--git-path", "objects"],
    `Git cannot read ${top}.`,
  ).split("\n");
  const remedy = (usual: string) => isShallow === "true" ? FETCH_ALL : usual;
  const name = quote(revision);
  const given = ask(
    ["rev-parse", "-q", "--verify", "--end-of-options", `${revision}^{commit}`],
    `Git knows no commit ${name}. ${remedy("Correct the name, or fetch it.")}`,
  );
  // During a merge, the working tree has the other side's commits too.
  const merging = git(["rev-parse", "--revs-only", "MERGE_HEAD"]).match(/\w+/g);
  const commit = ask(
    ["merge-base", given, "HEAD", ...merging ?? []],
    `${name} and HEAD have no commit in common. ${
      remedy("Name the branch that this one started from.")
    }`,
  );
  const conversions = records(git(["config", "--list", "-z"]))
    .filter((setting) =>
      /^core\.(?:autocrlf|eol|symlinks)(?:\n|$)/.test(setting)
    )
    .flatMap((setting) => ["-c", setting.replace("\n", "=")]);
  return { git, top, commit, objects: resolve(top, objects), conversions };
}

/** Undefined if it is not checked out, or lacks the commit; or if it neither moved nor left that commit. */
export function openSubmodule(
  top: string,
  commit: string,
  hasMoved: boolean,
): Repository | undefined {
  if (!tryStat(child(top, ".git")) || realPath(top) !== top) return undefined;
  try {
    const repository = openRepository(top, "HEAD");
    repository.git(["cat-file", "-e", `${commit}^{tree}`]);
    return hasMoved || repository.commit !== commit
      ? { ...repository, commit }
      : undefined;
  } catch {
    return undefined;
  }
}

/** Paths from the top of the repository. */
export interface Files {
  /** A partial clone lacks the content of some. */
  before: Map<string, { mode: string; id: string; isFetched: boolean }>;
  /** What `git add --all` would leave in the index. */
  now: Set<string>;
  tracked: Map<string, TrackedFile>;
}

export function listFiles({ git, top, commit }: Repository): Files {
  const list = (...args: string[]) => records(git([...args, "-z"]));
  const missing = new Set(
    git(["rev-list", "--objects", "--missing=print", `${commit}^{tree}`])
      .match(/(?<=^\?)\w+/gm),
  );
  const before: Files["before"] = new Map();
  for (const entry of records(git(["ls-tree", "-r", "-z", commit]))) {
    const [, mode, id, path] = /^(\d+) \w+ (\w+)\t(.*)/s.exec(entry)!;
    before.set(path, { mode, id, isFetched: !missing.has(id) });
  }
  const tracked = trackedFiles(git);
  const now = new Set([
    ...tracked.keys(),
    ...list("ls-files", "-o", "--exclude-standard"),
  ]);
  for (const path of list("ls-files", "--deleted")) now.delete(path);
  const isUnfetchedSubmodule = (folder: string) =>
    tracked.get(folder)?.mode === "160000" &&
    !tryStat(resolve(top, folder, ".git"));
  // A file that is ignored from now on, or that a submodule has taken over, is not gone.
  for (const path of before.keys()) {
    if (now.has(path)) continue;
    if (
      isFile(resolve(top, path)) || foldersOf(path).some(isUnfetchedSubmodule)
    ) now.add(path);
  }

  // Lint reads the Markdown of skills, and needs only the names of most other files.
  const isRead = (path: string) =>
    basename(path) === SETTINGS_FILE || isInstructions(path) ||
    (path.endsWith(".md") &&
      foldersOf(path).some((at) =>
        before.has(at ? `${at}/${SKILL_FILE}` : SKILL_FILE)
      ));
  for (const [path, { isFetched }] of before) {
    if (isFetched || tracked.get(path)?.isSkipped || !isRead(path)) continue;
    throw new BaseError(
      `Git lacks ${path} as it was in ${commit}. If this is a partial clone, clone without --filter: skillcat fetches nothing.`,
    );
  }
  return { before, now, tracked };
}
