// Which paths git ignores, or leaves out of a clone.
import { isInside, resolve } from "../host/paths.ts";
import { ExitError, onPath, runProgram } from "../host/programs.ts";
import { tryStat } from "../host/read.ts";
import { isAllowed } from "../host/runtime.ts";
import { readWhole } from "../skills/read.ts";
import { globMatcher, globProblem } from "../text/glob.ts";
import { LINE_END } from "../text/lines.ts";
import { oncePerText } from "../text/once_each.ts";

/**
 * Those of the paths, from the root, that git would not add. Where git cannot
 * be asked, the `.gitignore` files answer.
 */
export function ignoredByGit(root: string, paths: string[]): string[] {
  if (paths.length === 0) return [];
  try {
    // Given a bare name, Windows looks for the program in the clone first.
    const [git] = isAllowed({ name: "run" }) ? onPath("git") : [];
    // The clone is untrusted, and git would run a monitor that its configuration names.
    const options = "-c core.fsmonitor=false -c core.quotePath=false";
    const args = [...options.split(" "), "check-ignore", "--", ...paths];
    if (git) {
      return runProgram(git, args, { cwd: root }).split(LINE_END).filter(
        Boolean,
      );
    }
  } catch (error) {
    // Git exits 1 when it ignores none.
    if (error instanceof ExitError && error.status === 1) return [];
  }
  return paths.filter(gitignoreMatcher(root));
}

/** A clone has an empty folder for a submodule until that is fetched. */
export function isInSubmodule(top: string, path: string): boolean {
  return submodulesOf(top).some((folder) => isInside(path, folder));
}

export function submodulesOf(top: string): string[] {
  const listed = tryReadText(resolve(top, ".gitmodules"))
    .match(/(?<=^[ \t]{0,9}path ?= ?)\S.*/gm) ?? [];
  return listed.map((folder) => resolve(top, folder.trim()));
}

export function tryReadText(path: string): string {
  return (tryStat(path) && readWhole(path).text) || "";
}

interface Pattern {
  isNegated: boolean;
  fits: (path: string) => boolean;
}

/**
 * Returns a test of a path from the root against the `.gitignore` files on its
 * way. It is the same on every machine. A path need not exist, so any may be a folder.
 */
export function gitignoreMatcher(root: string): (path: string) => boolean {
  const patternsIn = oncePerText((folder) =>
    readPatterns(resolve(root, folder))
  );
  // The last line of the deepest file decides.
  const isListed = (names: string[]) =>
    names.flatMap((_, depth) =>
      patternsIn(names.slice(0, depth).join("/"))
        .filter(({ fits }) => fits(names.slice(depth).join("/")))
    ).at(-1)?.isNegated === false;
  return (path) =>
    path.split("/").some((_, at, names) => isListed(names.slice(0, at + 1)));
}

function readPatterns(folder: string): Pattern[] {
  const text = tryReadText(resolve(folder, ".gitignore"));
  return text.split(LINE_END).flatMap((line) => {
    const written = line.trim().replace(/^!|\/$/g, "");
    // Only a slash ties a pattern to its folder. Git has no braces or groups.
    const glob = (written.includes("/") ? written : `**/${written}`)
      .replace(/^\//, "").replace(/[{}()]/g, "\\$&");
    return !written || line.startsWith("#") || globProblem([glob])
      ? []
      : { isNegated: line.startsWith("!"), fits: globMatcher([glob]) };
  });
}
