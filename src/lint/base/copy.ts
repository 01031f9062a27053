// A temporary repository that borrows the objects of the user's. Git finds renames
// in it and checks the base out of it, without the clone's index or configuration.
import { inBatches, unconfiguredGit } from "../../host/git.ts";
import { basename, child, isInside, resolve } from "../../host/paths.ts";
import { temporaryFolder } from "../../host/process.ts";
import { linkTarget, peek, realPath } from "../../host/read.ts";
import { reasonOf } from "../../host/runtime.ts";
import { SETTINGS_FILE } from "../../settings/file.ts";
import { Gate } from "../../skills/gate.ts";
import { FILE_LIMIT } from "../../skills/read.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { foldersOf } from "./moves.ts";
import {
  BaseError,
  type Files,
  records,
  type Repository,
} from "./repository.ts";

export function withCopy<T>(source: Repository, action: (copy: Copy) => T): T {
  const folder = realPath(temporaryFolder());
  const gate = new Gate({ confined: [folder] });
  return gate.withDraftFolder(folder, (draft) => {
    gate.makeFolder(draft, 0o700);
    // A skill at the top of a repository is named for its folder.
    const top = child(draft, basename(source.top) || "top");
    return action(new Copy(source, top, gate));
  });
}

export class Copy {
  readonly source: Repository;
  readonly top: string;
  readonly #gate: Gate;

  constructor(source: Repository, top: string, gate: Gate) {
    this.source = source;
    this.top = top;
    this.#gate = gate;
    gate.makeFolder(top);
    const hash = source.commit.length > 40 ? ["--object-format=sha256"] : [];
    unconfiguredGit(top, top)(["init", "-q", "--template=", ...hash]);
    this.#git(["read-tree", source.commit]);
  }

  /** Writes the whole base, since a rule may look at any part of the project. */
  checkOut({ before, links, unfetched }: Files): void {
    const skills = new Set(
      before.filter((path) => basename(path) === SKILL_FILE)
        .map((path) => foldersOf(path).at(-1)),
    );
    const isNeeded = (path: string) =>
      basename(path) === SETTINGS_FILE ||
      foldersOf(path).some((folder) => skills.has(folder));
    // For another file that a partial clone lacks, an empty one will do.
    const empty = new Set(unfetched.filter((path) => !isNeeded(path)));
    for (const path of empty) this.#gate.write(resolve(this.top, path), "");
    // Git could not be given back a name that is not UTF-8.
    const paths = before.filter((path) =>
      !empty.has(path) && !path.includes("\ufffd")
    );
    for (const batch of inBatches(paths)) {
      this.#git(["checkout-index", "-f", "--", ...batch]);
    }
    const outward = links.map((link) => resolve(this.top, link))
      .filter((link) => !isInside(targetOf(link), this.top));
    for (const link of outward) this.#gate.remove(link);
  }

  /** The new paths of the `gone` files that git finds again among the `added` ones. */
  findRenames({ gone, added }: Files): Map<string, string> {
    const { top, commit, conversions } = this.source;
    if (gone.length === 0) return new Map();
    const files = added.filter((name) => {
      const path = resolve(top, name);
      const info = peek(path);
      return info?.kind === "file" && info.size <= FILE_LIMIT &&
        realPath(path) === path;
    });
    // Git would touch a borrowed object that it was about to write, so it gets none here.
    const git = unconfiguredGit(this.top, top);
    const update = (flags: string[], paths: string[]) => {
      for (const batch of inBatches(paths)) {
        git([...conversions, "update-index", ...flags, "--", ...batch]);
      }
    };
    update(["--force-remove"], gone);
    update(["--add", "--replace"], files);
    const flags = "--cached -M -l2000 --diff-filter=R --name-status -z";
    const fields = records(
      this.#git(["diff-index", ...flags.split(" "), commit]),
    );
    const renames = new Map<string, string>();
    for (let at = 0; at < fields.length; at += 3) {
      renames.set(fields[at + 1], fields[at + 2]);
    }
    return renames;
  }

  writeEmptySettings(path: string): void {
    this.#gate.write(path, "{}");
  }

  #git(args: string[]): string {
    const { commit, objects, conversions } = this.source;
    try {
      return unconfiguredGit(this.top, this.top, objects)([
        ...conversions,
        ...args,
      ]);
    } catch (error) {
      throw new BaseError(
        `Git cannot read the files of ${commit}. If this is a partial clone, clone without --filter: skillcat fetches nothing. The cause: ${
          reasonOf(error)
        }`,
      );
    }
  }
}

function targetOf(link: string): string {
  return peek(link)
    ? realPath(link)
    : resolve(link, "..", linkTarget(link) ?? basename(link));
}
