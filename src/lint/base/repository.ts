// Asks the user's repository, with commands that only read.
import { type Git, gitIn } from "../../host/git.ts";
import { child, resolve } from "../../host/paths.ts";
import { peek } from "../../host/read.ts";
import { reasonOf } from "../../host/runtime.ts";
import { SettingsError } from "../../settings/file.ts";
import { quote } from "../../text/escape.ts";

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
  if (!peek(child(top, ".git"))) {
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
      const reason = /^it exited \d+: (.*)/s.exec(reasonOf(error))?.[1];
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

/** Paths from the top of the repository. */
export interface Files {
  before: string[];
  /** Those of `before` that are symbolic links. */
  links: string[];
  /** Those of `before` whose content the clone lacks. */
  unfetched: string[];
  /** What `git add --all` would leave in the index. */
  now: string[];
  gone: string[];
  added: string[];
}

export function listFiles({ git, top, commit }: Repository): Files {
  const list = (...args: string[]) => records(git([...args, "-z"]));
  const entries = records(git(["ls-tree", "-r", "-z", commit])).map((entry) => {
    const [, mode, id, path] = /^(\d+) \w+ (\w+)\t(.*)/s.exec(entry)!;
    return { mode, id, path };
  });
  const pathOf = ({ path }: { path: string }) => path;
  const missing = new Set(
    git(["rev-list", "--objects", "--missing=print", `${commit}^{tree}`])
      .match(/(?<=^\?)\w+/gm),
  );
  const before = new Set(entries.map(pathOf));
  const now = new Set(list("ls-files", "-co", "--exclude-standard"));
  for (const path of list("ls-files", "--deleted")) now.delete(path);
  // A file that is ignored from now on is not gone.
  for (const path of before) {
    if (!now.has(path) && peek(resolve(top, path))?.kind === "file") {
      now.add(path);
    }
  }
  return {
    before: [...before],
    links: entries.filter(({ mode }) => mode === "120000").map(pathOf),
    unfetched: entries.filter(({ id }) => missing.has(id)).map(pathOf),
    now: [...now],
    gone: [...before].filter((path) => !now.has(path)),
    added: [...now].filter((path) => !before.has(path)),
  };
}

/** The items of git's output under `-z`. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}
