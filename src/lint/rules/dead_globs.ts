// Globs of triggers that match no file of the project.
import { child, isInside, relative, resolve } from "../../host/paths.ts";
import { peek } from "../../host/read.ts";
import { globTest, isBan, plainTextOf } from "../../match/files.ts";
import { gitignoreMatcher, isInSubmodule } from "../../project/ignored.ts";
import { IGNORED } from "../../skills/walk.ts";
import { quote } from "../../text/escape.ts";
import { globProblem } from "../../text/glob.ts";
import type { FixableFinding } from "../built_in.ts";
import type { Graph } from "../graph/graph.ts";

/** How often a run may try a glob on a file. A cloned project must not stall it. */
const MAX_TRIES = 2_000_000;
/** Looking for a glob's plain text in a path takes about this share of a try. */
const LOOK = 1 / 50;

/** `isInSkill` says that the glob stands in a skill's front matter. */
export function checkGlob(
  glob: string,
  isInSkill: boolean,
  root: string,
  graph: Graph,
): FixableFinding | undefined {
  if (isBan(glob) || globProblem([glob])) return undefined;
  const tree = graph.once(`tree ${root}`, () => new Tree(root, graph));
  if (tree.holdsOnlySkills) return undefined;
  if (tree.isTooLarge) {
    return {
      subject: glob,
      severity: "info",
      message: `The glob ${
        quote(glob)
      } was not checked, as the project has too many files or globs`,
      hint: 'Try it with "skillcat suggest --file PATH".',
    };
  }
  if (tree.has(glob, isInSkill) || tree.mayLack(glob)) return undefined;
  const meant = [`**/${glob}`, `${glob}/**`].find((other) => tree.has(other));
  return {
    subject: glob,
    message: `The glob ${quote(glob)} matches no file of the project`,
    hint: meant
      ? `Write ${quote(meant)}, which does.`
      : "Correct it or remove it. A glob starts at the project's root.",
  };
}

class Tree {
  /** Outside git, a folder with nothing but skills is no project to judge by. */
  readonly holdsOnlySkills: boolean;
  readonly #root: string;
  readonly #files?: string[];
  readonly #isIgnored: (path: string) => boolean;
  #tries = 0;

  constructor(root: string, graph: Graph) {
    const paths = graph.filesBelow(root);
    const isOfSkill = (path: string) =>
      graph.skills.some(({ dir }) => isInside(path, dir));
    this.holdsOnlySkills = !peek(child(root, ".git")) &&
      Boolean(paths?.every(isOfSkill));
    this.#root = root;
    this.#files = paths?.map((path) => relative(root, path));
    this.#isIgnored = gitignoreMatcher(root);
  }

  get isTooLarge(): boolean {
    return !this.#files || this.#tries > MAX_TRIES;
  }

  has(glob: string, isInSkill = false): boolean {
    const text = plainTextOf(glob);
    const likely = this.#files!.filter((file) => file.includes(text));
    const at = likely.findIndex(globTest(glob, isInSkill));
    this.#tries += LOOK * this.#files!.length + (at < 0 ? likely.length : at);
    return at >= 0;
  }

  /** Whether a glob's files may be there on one machine, and not in a fresh clone. */
  mayLack(glob: string): boolean {
    const sample = glob.replace(/^\.?\//, "").replaceAll("**/", "")
      .replace(/\*+/g, "x");
    return this.#isIgnored(sample) ||
      isInSubmodule(this.#root, resolve(this.#root, sample)) ||
      sample.split("/").some((name) => IGNORED.includes(name));
  }
}
