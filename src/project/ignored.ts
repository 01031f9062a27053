import { type Git, gitIn } from "../host/git.ts";
import { resolve } from "../host/paths.ts";
import { ExitError } from "../host/programs.ts";
import { realPath, tryStat } from "../host/read.ts";
import { isAllowed } from "../host/runtime.ts";
import { readWhole } from "../skills/read.ts";
import { globMatcher, globProblem } from "../text/glob.ts";
import { LINE_END } from "../text/lines.ts";
import { oncePerText } from "../text/once_each.ts";
import { locate } from "./place.ts";

/** Undefined when git is not installed, or Deno may not run it. */
export function gitIfAllowed(top: string): Git | undefined {
  const mayRun = isAllowed({ name: "run" }) && isAllowed({ name: "env" });
  return mayRun ? gitIn(top) : undefined;
}

/**
 * Those of the paths, which start at `root`, that git would not add. When git
 * cannot be asked, the `.gitignore` files decide.
 */
export function ignoredByGit(root: string, paths: string[]): string[] {
  if (paths.length === 0) return [];
  try {
    // The root may be a subfolder of its repository.
    const git = gitIfAllowed(locate(realPath(root)).top);
    const command = ["-C", root, "-c", "core.quotePath=false", "check-ignore"];
    if (git) {
      return git([...command, "--", ...paths]).split(LINE_END).filter(Boolean);
    }
  } catch (error) {
    // Git exits 1 when it ignores none of the paths.
    if (error instanceof ExitError && error.status === 1) return [];
  }
  return paths.filter(gitignoreMatcher(root));
}

/**
 * Returns a test of whether the `.gitignore` files list a path, which starts at
 * `root`. The answer is the same on every machine. The path need not exist, so
 * patterns for folders match any path.
 */
export function gitignoreMatcher(root: string): (path: string) => boolean {
  const getPatterns = oncePerText((folder) =>
    readGitignore(resolve(root, folder))
  );
  function isListed(names: string[]): boolean {
    const matching = names.flatMap((_, depth) =>
      getPatterns(names.slice(0, depth).join("/"))
        .filter(({ matches }) => matches(names.slice(depth).join("/")))
    );
    // The last line of the deepest file decides.
    return matching.at(-1)?.isNegated === false;
  }
  return (path) =>
    path.split("/").some((_, at, names) => isListed(names.slice(0, at + 1)));
}

function readGitignore(folder: string) {
  const text = tryReadText(resolve(folder, ".gitignore"));
  return text.split(LINE_END).flatMap((line) => {
    const pattern = line.trim().replace(/^!|\/$/g, "");
    if (!pattern || line.startsWith("#")) return [];
    // Only a slash ties a pattern to its folder. Git has no braces or groups.
    const glob = (pattern.includes("/") ? pattern : `**/${pattern}`)
      .replace(/^\//, "").replace(/[{}()]/g, "\\$&");
    if (globProblem([glob])) return [];
    return { isNegated: line.startsWith("!"), matches: globMatcher([glob]) };
  });
}

/** The folders of a repository's submodules. In a clone they are empty until fetched. */
export function submodulesOf(top: string): string[] {
  const listed = tryReadText(resolve(top, ".gitmodules"))
    .match(/(?<=^[ \t]{0,9}path ?= ?)\S.*/gm) ?? [];
  return listed.map((folder) => resolve(top, folder.trim()));
}

/** A file's text, or `""` when it is missing or cannot be read. */
export function tryReadText(path: string): string {
  return (tryStat(path) && readWhole(path).text) || "";
}
