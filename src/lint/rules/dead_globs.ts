// Globs of triggers that match no file of the project.
import { child, isInside, relative, resolve } from "../../host/paths.ts";
import { tryStat } from "../../host/read.ts";
import { globTest, isBan, plainTextOf } from "../../triggers/matching/files.ts";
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
  const tree = graph.once(`tree ${root}`, () => treeAt(root, graph));
  if (tree.holdsOnlySkills) return undefined;
  const { files } = tree;
  if (!files || tree.tries > MAX_TRIES) {
    return {
      subject: glob,
      severity: "info",
      message: `The glob ${
        quote(glob)
      } was not checked, as the project has too many files or globs`,
      hint: 'Try it with "skillcat suggest --file PATH".',
    };
  }
  const matches = (glob: string, isInSkill = false) => {
    const text = plainTextOf(glob);
    const likely = files.filter((file) => file.includes(text));
    const at = likely.findIndex(globTest(glob, isInSkill));
    tree.tries += LOOK * files.length + (at < 0 ? likely.length : at);
    return at >= 0;
  };
  const sample = glob.replace(/^\.?\/|\*\*\//g, "").replace(/\*+/g, "x");
  if (
    matches(glob, isInSkill) ||
    graph.checkoutOf(root).mayLack(resolve(root, sample)) ||
    sample.split("/").some((name) => IGNORED.includes(name))
  ) return undefined;
  const meant = [`**/${glob}`, `${glob}/**`].find((other) => matches(other));
  return {
    subject: glob,
    cited: glob,
    message: `The glob ${quote(glob)} matches no file of the project`,
    hint: meant
      ? `Write ${quote(meant)}, which does.`
      : "Correct it or remove it. A glob starts at the project's root.",
  };
}

function treeAt(root: string, graph: Graph) {
  const paths = graph.filesBelow(root);
  const isOfSkill = (path: string) =>
    graph.skills.some(({ dir }) => isInside(path, dir));
  // Outside git, a folder with nothing but skills is no project to judge by.
  const holdsOnlySkills = !tryStat(child(root, ".git")) &&
    paths?.every(isOfSkill);
  const all = paths && [...paths, ...graph.checkoutOf(root).skippedFiles()];
  return {
    holdsOnlySkills,
    files: all?.map((path) => relative(root, path)),
    tries: 0,
  };
}
