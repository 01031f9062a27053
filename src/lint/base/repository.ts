// Finds the base commit and its files in the user's repository, with git commands that only read.
import { type Git, openGit, splitGitRecords } from "../../host/git.ts";
import { basename, child, resolve } from "../../host/paths.ts";
import { ExitError } from "../../host/programs.ts";
import { isFile, realPath, tryStat } from "../../host/read.ts";
import { isInstructionFile } from "../../project/instructions.ts";
import { SETTINGS_FILE, SettingsError } from "../../project/settings/file.ts";
import {
  ancestorFolders,
  readTrackedFiles,
  type TrackedFile,
} from "../../project/work_tree.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { quote } from "../../text/escape.ts";

/** The comparison cannot be made here. The message says what to do about it. */
export class BaseError extends SettingsError {}

export interface Repository {
  git: Git;
  /** The real path of the working tree. */
  top: string;
  /** The base: the last commit that the working tree shares with the given revision. */
  commit: string;
  /** The folder of git's objects. */
  objects: string;
  /** The settings that decide line ends and links on checkout, as arguments for git. */
  checkoutFlags: string[];
}

export const SUBMODULE_MODE = "160000";

const SHALLOW_ADVICE =
  'This clone is shallow: run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0".';
const CHECKOUT_SETTING = /^core\.(?:autocrlf|eol|symlinks)(?:\n|$)/;

export function openRepository(top: string, revision: string): Repository {
  const git = openGit(top);
  if (!git) {
    throw new BaseError(
      "--base needs git. Install it, and add it to the PATH.",
    );
  }
  if (!tryStat(child(top, ".git"))) {
    throw new BaseError(
      `--base needs a git repository, and ${top} is not in one. Run it in a clone.`,
    );
  }
  const [isShallow, objects] = runGitOrExplain(
    git,
    ["rev-parse", "--is-shallow-repository", "--git-path", "objects"],
    `Git cannot read ${top}.`,
  ).split("\n");
  const explain = (problem: string, advice: string) =>
    `${problem} ${isShallow === "true" ? SHALLOW_ADVICE : advice}`;
  const name = quote(revision);
  const given = runGitOrExplain(
    git,
    ["rev-parse", "-q", "--verify", "--end-of-options", `${revision}^{commit}`],
    explain(`Git knows no commit ${name}.`, "Correct the name, or fetch it."),
  );
  // During a merge, the working tree has the other side's commits too.
  const merging = git(["rev-parse", "--revs-only", "MERGE_HEAD"]).match(/\w+/g);
  const commit = runGitOrExplain(
    git,
    ["merge-base", given, "HEAD", ...merging ?? []],
    explain(
      `${name} and HEAD have no commit in common.`,
      "Name the branch that this one started from.",
    ),
  );
  const checkoutFlags = splitGitRecords(git(["config", "--list", "-z"]))
    .filter((setting) => CHECKOUT_SETTING.test(setting))
    .flatMap((setting) => ["-c", setting.replace("\n", "=")]);
  return { git, top, commit, objects: resolve(top, objects), checkoutFlags };
}

/** Returns git's output, or throws a `BaseError` with the explanation and git's own reason. */
function runGitOrExplain(git: Git, args: string[], problem: string): string {
  try {
    return git(args).trim();
  } catch (error) {
    // Deno's own message names the permission that is missing.
    if ((error as Error).name === "NotCapable") throw error;
    const reason = error instanceof ExitError && error.stderr;
    throw new BaseError(reason ? `${problem} Git says: ${reason}` : problem);
  }
}

/**
 * Opens a submodule with `commit` as its base. Returns undefined if it is not
 * checked out, lacks that commit, or is still at that commit and in its old place.
 */
export function openSubmodule(
  top: string,
  commit: string,
  hasMoved: boolean,
): Repository | undefined {
  if (!tryStat(child(top, ".git")) || realPath(top) !== top) return undefined;
  try {
    const repository = openRepository(top, "HEAD");
    repository.git(["cat-file", "-e", `${commit}^{tree}`]);
    const hasChanged = hasMoved || repository.commit !== commit;
    return hasChanged ? { ...repository, commit } : undefined;
  } catch {
    return undefined;
  }
}

/** All paths start at the top of the repository. */
export interface RepositoryFiles {
  /** The files of the base. A partial clone may not have fetched their content. */
  before: Map<string, { mode: string; id: string; isFetched: boolean }>;
  /** The files that `git add --all` would leave in the index. */
  now: Set<string>;
  tracked: Map<string, TrackedFile>;
}

export function listRepositoryFiles(
  { git, top, commit }: Repository,
): RepositoryFiles {
  const before = listCommitFiles(git, commit);
  const tracked = readTrackedFiles(git);
  const untracked = splitGitRecords(
    git(["ls-files", "-o", "--exclude-standard", "-z"]),
  );
  const deleted = splitGitRecords(git(["ls-files", "--deleted", "-z"]));
  const now = new Set([...tracked.keys(), ...untracked]);
  for (const path of deleted) now.delete(path);

  const isUnfetchedSubmodule = (folder: string) =>
    tracked.get(folder)?.mode === SUBMODULE_MODE &&
    !tryStat(resolve(top, folder, ".git"));
  for (const [path, { isFetched }] of before) {
    // A file is not gone if git now ignores it, or if a submodule has taken it over.
    const isPresent = now.has(path) || isFile(resolve(top, path)) ||
      ancestorFolders(path).some(isUnfetchedSubmodule);
    if (isPresent) now.add(path);
    const isLacking = !isFetched && !tracked.get(path)?.isSkipped;
    if (isLacking && isReadByLint(path, before)) {
      throw new BaseError(
        `Git lacks ${path} as it was in ${commit}. If this is a partial clone, clone without --filter: skillcat fetches nothing.`,
      );
    }
  }
  return { before, now, tracked };
}

function listCommitFiles(git: Git, commit: string): RepositoryFiles["before"] {
  // Git prints `?` before the id of each object that the clone lacks.
  const missing = new Set(
    git(["rev-list", "--objects", "--missing=print", `${commit}^{tree}`])
      .match(/(?<=^\?)\w+/gm),
  );
  return new Map(
    splitGitRecords(git(["ls-tree", "-r", "-z", commit])).map((entry) => {
      const [, mode, id, path] = /^(\d+) \w+ (\w+)\t(.*)/s.exec(entry)!;
      return [path, { mode, id, isFetched: !missing.has(id) }];
    }),
  );
}

/** Lint needs the content of settings, instruction files and skills' Markdown, and seldom more. */
function isReadByLint(path: string, files: Map<string, unknown>): boolean {
  if (basename(path) === SETTINGS_FILE || isInstructionFile(path)) return true;
  const isSkillFolder = (folder: string) =>
    files.has(folder ? `${folder}/${SKILL_FILE}` : SKILL_FILE);
  return path.endsWith(".md") && ancestorFolders(path).some(isSkillFolder);
}
