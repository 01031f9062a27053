import { absolute, DELIMITER, dirname, resolve } from "../host/paths.ts";
import { env, HOME } from "../host/process.ts";
import { stat } from "../host/read.ts";
import type { Directory } from "../skills/walk.ts";

const USUAL = [".agents/skills", ".claude/skills"];

/** The skills directories to look in, in order of precedence. */
export function directories(
  given: string | string[] = [],
  cwd?: string,
): Directory[] {
  const args = [given].flat();
  const named = args.length > 0
    ? args
    : env("SKILLS_DIR")?.split(DELIMITER).filter(Boolean) ?? [];
  const paths = named.length > 0
    ? named.map((path) => absolute(path, cwd))
    : defaults(absolute(".", cwd));
  return [...new Set(paths)].map((path) => ({
    path,
    isNamed: named.length > 0,
  }));
}

function defaults(cwd: string): string[] {
  const home = env(HOME);
  const roots = [...projectFolders(cwd), ...home ? [absolute(home)] : []];
  const paths = roots.flatMap((root) => USUAL.map((dir) => resolve(root, dir)));
  return home || env("XDG_DATA_HOME")
    ? [...paths, resolve(dataHome(), "snens/skills")]
    : paths;
}

export function dataHome(): string {
  return absolute(env("XDG_DATA_HOME") ?? "~/.local/share");
}

/** `cwd` and its parents up to the git root; `cwd` alone outside git. */
export function projectFolders(cwd: string): string[] {
  const folders = [];
  for (let folder = cwd;; folder = dirname(folder)) {
    folders.push(folder);
    if (stat(resolve(folder, ".git"))) return folders;
    if (dirname(folder) === folder) return [cwd];
  }
}

/** The git root, or the working directory outside git. */
export function projectRoot(cwd?: string): string {
  return projectFolders(absolute(".", cwd)).at(-1)!;
}

/**
 * Where a new skill goes: the first directory named, or else the project's
 * first skills directory, or else `.agents/skills` at the project's root.
 */
export function directoryForNew(dir?: string): string {
  const [first] = directories(dir);
  if (first.isNamed) return first.path;
  const folders = projectFolders(absolute("."));
  return folders.flatMap((folder) => USUAL.map((dir) => resolve(folder, dir)))
    .find((path) => stat(path)) ?? resolve(folders.at(-1)!, USUAL[0]);
}
