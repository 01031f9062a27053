// Runs git in such a way that a clone cannot make it start a program or fetch.
import { child } from "./paths.ts";
import { findOnPath, runProgram } from "./programs.ts";
import { isWindows } from "./runtime.ts";

/** Runs git with these arguments, and returns its output. */
export type Git = (args: string[]) => string;

const NULL_DEVICE = isWindows ? "NUL" : "/dev/null";

const SAFE_CONFIG = [
  "core.fsmonitor=false",
  `core.hooksPath=${NULL_DEVICE}`,
  "core.commitGraph=false",
  "submodule.recurse=false",
].flatMap((setting) => ["-c", setting]);

/** Git's variables, except those that carry the user's configuration. */
const REPOSITORY_VARIABLE =
  /^GIT_(?!CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY|VALUE))/;

/**
 * Returns git for a checkout, or undefined when git is not installed. The clone's
 * filters stay on, so use it only for commands that convert no file.
 */
export function openGit(
  top: string,
  variables: Record<string, string> = {},
): Git | undefined {
  const [program] = findOnPath("git");
  if (!program) return undefined;
  // A git hook sets variables that would lead to its own repository and index.
  const inherited = Object.entries(globalThis.process.env).filter(([name]) =>
    !REPOSITORY_VARIABLE.test(name)
  );
  const env = {
    ...Object.fromEntries(inherited) as Record<string, string>,
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_LAZY_FETCH: "1",
    // An older git ignores GIT_NO_LAZY_FETCH, so allow only a protocol that does not exist.
    GIT_ALLOW_PROTOCOL: "-",
    ...variables,
  };
  return (args) =>
    runProgram(program, [...SAFE_CONFIG, `--work-tree=${top}`, ...args], {
      cwd: top,
      env,
      maxBuffer: 2 ** 28,
    });
}

/**
 * Returns git for the files in `top`, with a repository that we made in `folder`.
 * It reads no other configuration, so no filter is defined. `objects` is the
 * object folder of another repository, which it may also read.
 */
export function openUnconfiguredGit(
  folder: string,
  top: string,
  objects = "",
): Git {
  return openGit(top, {
    GIT_DIR: child(folder, ".git"),
    GIT_CONFIG_GLOBAL: NULL_DEVICE,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_COUNT: "0",
    GIT_ALTERNATE_OBJECT_DIRECTORIES: objects && JSON.stringify(objects),
  })!;
}

/** Splits a list of arguments into batches that fit on any system's command line. */
export function splitIntoBatches(items: string[]): string[][] {
  const batches: string[][] = [];
  let length = Infinity;
  for (const item of items) {
    if (length > 20_000) {
      batches.push([]);
      length = 0;
    }
    batches.at(-1)!.push(item);
    length += item.length + 3;
  }
  return batches;
}

/** Splits what git prints with `-z` into its items. */
export function splitGitRecords(output: string): string[] {
  return output.split("\0").slice(0, -1);
}
