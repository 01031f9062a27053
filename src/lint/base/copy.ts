// A temporary repository that borrows the objects of the user's. Git finds renames
// in it and checks the base out of it, without the clone's index or configuration.
import { inBatches, records, unconfiguredGit } from "../../host/git.ts";
import { basename, child, isInside, resolve } from "../../host/paths.ts";
import { temporaryFolder } from "../../host/process.ts";
import { linkTarget, realPath, tryStat } from "../../host/read.ts";
import { errorReason } from "../../host/runtime.ts";
import { WriteGuard } from "../../skills/write_guard.ts";
import { FILE_LIMIT } from "../../skills/read.ts";
import {
  BaseError,
  type Files,
  listFiles,
  openSubmodule,
  type Repository,
} from "./repository.ts";

/** The files of the base and of the working tree, from the top. */
export interface Trees {
  before: string[];
  now: string[];
  /** The new paths of the files that git finds again. */
  renames: Map<string, string>;
}

export type Copy = Trees & { top: string; guard: WriteGuard };

export function withCopy<T>(source: Repository, action: (copy: Copy) => T): T {
  const folder = realPath(temporaryFolder());
  const guard = new WriteGuard({ confined: [folder] });
  return guard.withDraftFolder(folder, (draft) => {
    // A skill at the top of a repository is named for its folder.
    const top = child(draft, basename(source.top) || "top");
    let trees: Trees;
    try {
      guard.makeFolder(draft, 0o700);
      trees = makeCopy(source, top, guard);
    } catch (error) {
      if (error instanceof BaseError) throw error;
      throw new BaseError(
        `Cannot copy the base into ${folder}. If that is full, make room or set TMPDIR. The cause: ${
          errorReason(error)
        }`,
      );
    }
    return action({ ...trees, top, guard });
  });
}

/** Writes the whole base, since a rule may look at any part of the project. */
function makeCopy(source: Repository, top: string, guard: WriteGuard): Trees {
  const { commit, objects, conversions } = source;
  const files = listFiles(source);
  guard.makeFolder(top);
  const hash = commit.length > 40 ? ["--object-format=sha256"] : [];
  unconfiguredGit(top, top)(["init", "-q", "--template=", ...hash]);
  const git = (args: string[]) =>
    unconfiguredGit(top, top, objects)([...conversions, ...args]);
  git(["read-tree", commit]);

  // The copy is as sparse as the working tree. Git could not be given back a name that is not UTF-8.
  const wanted = [...files.before].filter(([path]) =>
    !files.tracked.get(path)?.isSkipped && !path.includes("\ufffd")
  );
  const fetched = wanted.flatMap(([path, one]) => one.isFetched ? path : []);
  for (const batch of inBatches(fetched)) {
    git(["checkout-index", "-f", "--", ...batch]);
  }
  for (const [name, { mode, isFetched }] of wanted) {
    const path = resolve(top, name);
    // For a file that a partial clone lacks, and that lint does not read, an empty one will do.
    if (!isFetched) guard.write(path, "");
    else if (mode === "120000" && !isInside(targetOf(path), top)) {
      guard.remove(path);
    }
  }

  const trees: Trees = {
    before: [...files.before.keys()],
    now: [...files.now],
    renames: findRenames(source, top, files),
  };
  for (const [from, { mode, id }] of wanted) {
    const to = trees.renames.get(from) ?? from;
    // A submodule that the change has touched is compared file by file.
    const inner = mode === "160000" &&
      openSubmodule(resolve(source.top, to), id, from !== to);
    if (!inner) continue;
    const { before, now, renames } = makeCopy(inner, resolve(top, from), guard);
    for (const path of now) {
      trees.now.push(`${to}/${path}`);
      renames.set(path, path);
    }
    for (const path of before) trees.before.push(`${from}/${path}`);
    for (const [a, b] of renames) {
      trees.renames.set(`${from}/${a}`, `${to}/${b}`);
    }
  }
  return trees;
}

function findRenames(
  source: Repository,
  copy: string,
  files: Files,
): Map<string, string> {
  const { top, commit, conversions, objects } = source;
  const { before, now, tracked } = files;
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
  // Git would touch a borrowed object that it was about to write, so it gets none here.
  const git = unconfiguredGit(copy, top);
  const update = [...conversions, "update-index", "--add", "--replace"];
  const put = (path: string, { mode, id }: { mode: string; id: string }) =>
    git([...update, "--cacheinfo", `${mode},${id},${path}`]);
  for (const batch of inBatches(gone)) {
    git([...update, "--force-remove", "--", ...batch]);
  }
  for (const batch of inBatches([...onDisk])) git([...update, "--", ...batch]);
  // Such as a submodule, or a file outside a sparse checkout.
  for (const path of added) {
    if (!onDisk.has(path) && tracked.has(path)) put(path, tracked.get(path)!);
  }

  const flags = "--cached -l2000 --diff-filter=R --name-status -z".split(" ");
  const diff = (likeness: string) =>
    records(
      unconfiguredGit(copy, copy, objects)([
        "diff-index",
        likeness,
        ...flags,
        commit,
      ]),
    );
  // Git knows a file that the clone lacks if it is unchanged, but cannot compare it.
  const unfetched = gone.filter((path) => !before.get(path)!.isFetched);
  const exact = unfetched.length > 0 ? diff("-M100%") : [];
  for (const path of unfetched) put(path, before.get(path)!);
  const fields = [...diff("-M"), ...exact];
  for (let at = 0; at < fields.length; at += 3) {
    renames.set(fields[at + 1], fields[at + 2]);
  }
  return renames;
}

function targetOf(link: string): string {
  return tryStat(link)
    ? realPath(link)
    : resolve(link, "..", linkTarget(link) ?? basename(link));
}
