// Checks the base out into a temporary repository that borrows the objects of the user's.
// Git finds renames there too, so the user's index and configuration are never used.
import {
  openUnconfiguredGit,
  splitGitRecords,
  splitIntoBatches,
} from "../../host/git.ts";
import { basename, child, isInside, resolve } from "../../host/paths.ts";
import { temporaryFolder } from "../../host/process.ts";
import { linkTarget, realPath, tryStat } from "../../host/read.ts";
import { errorReason } from "../../host/runtime.ts";
import { FILE_LIMIT } from "../../skills/read.ts";
import { WriteGuard } from "../../skills/write_guard.ts";
import {
  BaseError,
  listRepositoryFiles,
  openSubmodule,
  type Repository,
  type RepositoryFiles,
  SUBMODULE_MODE,
} from "./repository.ts";

/** The files of the base and of the working tree, from the top of the repository. */
export interface TreeChanges {
  before: string[];
  now: string[];
  /** Maps the old path of each renamed file to its new one. */
  renames: Map<string, string>;
}

export type BaseCopy = TreeChanges & { top: string; guard: WriteGuard };

const SYMLINK_MODE = "120000";

/** Makes a copy of the base, runs the action, and deletes the copy. */
export function withBaseCopy<T>(
  source: Repository,
  action: (copy: BaseCopy) => T,
): T {
  const folder = realPath(temporaryFolder());
  const guard = new WriteGuard({ confined: [folder] });
  return guard.withDraftFolder(folder, (draft) => {
    // The folder keeps its name, because a skill at the top of a repository is named after it.
    const top = child(draft, basename(source.top) || "top");
    let changes: TreeChanges;
    try {
      guard.makeFolder(draft, 0o700);
      changes = copyBase(source, top, guard);
    } catch (error) {
      if (error instanceof BaseError) throw error;
      throw new BaseError(
        `Cannot copy the base into ${folder}. If that is full, make room or set TMPDIR. ` +
          `The cause: ${errorReason(error)}`,
      );
    }
    return action({ ...changes, top, guard });
  });
}

/** Copies the whole base, since a rule may look at any part of the project. */
function copyBase(
  source: Repository,
  top: string,
  guard: WriteGuard,
): TreeChanges {
  const files = listRepositoryFiles(source);
  // The copy is as sparse as the working tree. A name that is not UTF-8 cannot be passed to git.
  const wanted = [...files.before].filter(([path]) =>
    !files.tracked.get(path)?.isSkipped && !path.includes("\ufffd")
  );
  const fetched = wanted.filter(([, { isFetched }]) => isFetched);
  guard.makeFolder(top);
  checkOutFiles(source, top, fetched.map(([path]) => path));
  for (const [name, { mode, isFetched }] of wanted) {
    const path = resolve(top, name);
    // Lint needs only the name of a file that a partial clone lacks, so it can be empty.
    if (!isFetched) guard.write(path, "");
    else if (mode === SYMLINK_MODE && !isInside(resolveSymlink(path), top)) {
      guard.remove(path);
    }
  }

  const before = [...files.before.keys()];
  const now = [...files.now];
  const renames = findRenames(source, top, files);
  // A submodule that the change touched is compared file by file.
  for (const [from, { mode, id }] of wanted) {
    if (mode !== SUBMODULE_MODE) continue;
    const to = renames.get(from) ?? from;
    const submodule = openSubmodule(resolve(source.top, to), id, from !== to);
    if (!submodule) continue;
    const inner = copyBase(submodule, resolve(top, from), guard);
    for (const path of inner.before) before.push(`${from}/${path}`);
    for (const path of inner.now) {
      now.push(`${to}/${path}`);
      // Each file moves with its submodule.
      inner.renames.set(path, path);
    }
    for (const [oldPath, newPath] of inner.renames) {
      renames.set(`${from}/${oldPath}`, `${to}/${newPath}`);
    }
  }
  return { before, now, renames };
}

/** Creates a repository in `top` with the base in its index, and checks out the paths. */
function checkOutFiles(source: Repository, top: string, paths: string[]): void {
  const { commit, objects, checkoutFlags } = source;
  const hashFlags = commit.length > 40 ? ["--object-format=sha256"] : [];
  openUnconfiguredGit(top, top)(["init", "-q", "--template=", ...hashFlags]);
  const git = openUnconfiguredGit(top, top, objects);
  git([...checkoutFlags, "read-tree", commit]);
  for (const batch of splitIntoBatches(paths)) {
    git([...checkoutFlags, "checkout-index", "-f", "--", ...batch]);
  }
}

/** Returns where a link leads, even if nothing is there. */
function resolveSymlink(link: string): string {
  if (tryStat(link)) return realPath(link);
  return resolve(link, "..", linkTarget(link) ?? basename(link));
}

/** Stages the deleted and added files in the copy's index, and asks git which are renames. */
function findRenames(
  { top, commit, checkoutFlags, objects }: Repository,
  copy: string,
  { before, now, tracked }: RepositoryFiles,
): Map<string, string> {
  const renames = new Map<string, string>();
  const gone = [...before.keys()].filter((path) => !now.has(path));
  if (gone.length === 0) return renames;
  const added = [...now].filter((path) => !before.has(path));
  const onDisk = new Set(added.filter((name) => {
    const path = resolve(top, name);
    const info = tryStat(path);
    return info?.kind === "file" && info.size <= FILE_LIMIT &&
      realPath(path) === path;
  }));

  // This git borrows no objects, since it would update the time of any that it was about to write.
  const git = openUnconfiguredGit(copy, top);
  const update = [...checkoutFlags, "update-index", "--add", "--replace"];
  const stageById = (path: string, file: { mode: string; id: string }) =>
    git([...update, "--cacheinfo", `${file.mode},${file.id},${path}`]);
  for (const batch of splitIntoBatches(gone)) {
    git([...update, "--force-remove", "--", ...batch]);
  }
  for (const batch of splitIntoBatches([...onDisk])) {
    git([...update, "--", ...batch]);
  }
  // The rest are submodules, for example, or files outside a sparse checkout.
  for (const path of added) {
    const file = tracked.get(path);
    if (file && !onDisk.has(path)) stageById(path, file);
  }

  const borrowingGit = openUnconfiguredGit(copy, copy, objects);
  const flags = [
    "--cached",
    "-l2000",
    "--diff-filter=R",
    "--name-status",
    "-z",
  ];
  const listRenames = (similarity: string) =>
    splitGitRecords(borrowingGit(["diff-index", similarity, ...flags, commit]));
  // Git cannot compare a file that the clone lacks, but recognises an exact copy of it.
  const unfetched = gone.filter((path) => !before.get(path)!.isFetched);
  const exact = unfetched.length > 0 ? listRenames("-M100%") : [];
  for (const path of unfetched) stageById(path, before.get(path)!);
  // Each rename has three fields: its status, the old path and the new path.
  const fields = [...listRenames("-M"), ...exact];
  for (let index = 0; index < fields.length; index += 3) {
    renames.set(fields[index + 1], fields[index + 2]);
  }
  return renames;
}
