// Finds out from a folder's `.git` what kind of checkout it is, without running git.
import { basename, child, dirname, resolve } from "../host/paths.ts";
import { realPath, tryStat } from "../host/read.ts";
import { tryReadTextFile } from "./read.ts";

export interface Checkout {
  kind: "main" | "submodule" | "worktree";
  /** A linked worktree's main checkout. A bare repository has none. */
  main?: string;
}

/** Returns undefined when the folder is not the top of a checkout. */
export function readCheckout(folder: string): Checkout | undefined {
  const path = child(folder, ".git");
  const info = tryStat(path);
  if (!info) return undefined;
  const written = info.kind === "file" &&
    /^gitdir: (.*\S)/.exec(tryReadTextFile(path).text ?? "")?.[1];
  if (!written) return { kind: "main" };
  const gitDir = resolve(folder, written);
  if (basename(dirname(gitDir)) === "worktrees") {
    const common = dirname(dirname(gitDir));
    const hasMain = basename(common) === ".git" && pointsBack(gitDir, folder);
    return { kind: "worktree", main: hasMain ? dirname(common) : undefined };
  }
  return { kind: /[\\/]modules[\\/]/.test(gitDir) ? "submodule" : "main" };
}

/** Anyone can write a `.git` file, so the main checkout's own record must name the worktree too. */
function pointsBack(gitDir: string, folder: string): boolean {
  const record = child(gitDir, "gitdir");
  const written = tryStat(record) && tryReadTextFile(record).text?.trim();
  const top = written && dirname(resolve(realPath(gitDir), written));
  return Boolean(top && tryStat(top) && realPath(top) === realPath(folder));
}
