// What a folder's `.git` tells, without running git.
import { basename, child, dirname, resolve } from "../host/paths.ts";
import { realPath, tryStat } from "../host/read.ts";
import { readWhole } from "./read.ts";

export interface Checkout {
  kind: "main" | "submodule" | "worktree";
  /** Of a linked worktree: the main checkout, unless the repository is bare. */
  main?: string;
}

/** Undefined when the folder is not the top of a checkout. */
export function checkoutAt(folder: string): Checkout | undefined {
  const path = child(folder, ".git");
  const info = tryStat(path);
  if (!info) return undefined;
  const written = info.kind === "file" &&
    /^gitdir: (.*\S)/.exec(readWhole(path).text ?? "")?.[1];
  if (!written) return { kind: "main" };
  const store = resolve(folder, written);
  if (basename(dirname(store)) === "worktrees") {
    const common = dirname(dirname(store));
    return {
      kind: "worktree",
      main: basename(common) === ".git" && pointsBack(store, folder)
        ? dirname(common)
        : undefined,
    };
  }
  return { kind: /[\\/]modules[\\/]/.test(store) ? "submodule" : "main" };
}

/** Anyone can write a `.git` file. Only git's record in the main checkout proves it. */
function pointsBack(store: string, folder: string): boolean {
  const record = child(store, "gitdir");
  const written = tryStat(record) && readWhole(record).text?.trim();
  const top = written && dirname(resolve(realPath(store), written));
  return Boolean(top && tryStat(top) && realPath(top) === realPath(folder));
}
