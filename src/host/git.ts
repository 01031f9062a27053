// Runs git so that nothing in a clone can make it run a program or fetch.
import { child } from "./paths.ts";
import { onPath, runProgram } from "./programs.ts";
import { isWindows } from "./runtime.ts";

/** Runs git with these arguments, and returns its output. */
export type Git = (args: string[]) => string;

const NOTHING = isWindows ? "NUL" : "/dev/null";

const SETTINGS = [
  "core.fsmonitor=false",
  `core.hooksPath=${NOTHING}`,
  "core.commitGraph=false",
  "submodule.recurse=false",
].flatMap((setting) => ["-c", setting]);

/**
 * Git in a checkout; undefined when git is not installed. The clone's filters
 * stay on, so give it only commands that convert no file.
 */
export function gitIn(
  top: string,
  variables: Record<string, string> = {},
): Git | undefined {
  const [program] = onPath("git");
  if (!program) return undefined;
  // A git hook sets variables that would lead to its own repository and index.
  const inherited = Object.entries(globalThis.process.env).filter(([name]) =>
    !/^GIT_(?!CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY|VALUE))/.test(name)
  );
  const env = {
    ...Object.fromEntries(inherited) as Record<string, string>,
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_LAZY_FETCH: "1",
    // For a git that is too old to know the line above. No protocol has this name.
    GIT_ALLOW_PROTOCOL: "-",
    ...variables,
  };
  return (args) =>
    runProgram(program, [...SETTINGS, `--work-tree=${top}`, ...args], {
      cwd: top,
      env,
      maxBuffer: 2 ** 28,
    });
}

/**
 * Git with the repository in the folder `owner`, which we made, and the files in
 * `top`. It reads no other configuration, so no filter is defined. `objects` is
 * another repository's folder of objects.
 */
export function unconfiguredGit(owner: string, top: string, objects = ""): Git {
  return gitIn(top, {
    GIT_DIR: child(owner, ".git"),
    GIT_CONFIG_GLOBAL: NOTHING,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_COUNT: "0",
    GIT_ALTERNATE_OBJECT_DIRECTORIES: objects && JSON.stringify(objects),
  })!;
}

/** Splits a list of arguments into runs that fit on any system's command line. */
export function inBatches(items: string[]): string[][] {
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

/** The items of git's output under `-z`. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}
