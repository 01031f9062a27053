// Paths of the project that a skill or an instruction file cites, and that are no longer there.
import { basename, dirname, relative, resolve } from "../../host/paths.ts";
import { isAbsent, isFile, tryListFolder, tryStat } from "../../host/read.ts";
import { distinctBy, groupBy } from "../../text/group_by.ts";
import type { FixableFinding } from "../built_in.ts";
import type { Graph } from "./graph.ts";
import { isShell, type Page } from "./page.ts";
import { DEEP_PATH, isAbsolute, pathsIn } from "./paths.ts";
import { AUTHORED } from "./verdict.ts";
import { isMade, isPlaceholder, isSupposed, tellsOfPast } from "./wording.ts";

/** Pages, and where they lie. */
export interface Citing {
  graph: Graph;
  /** The names of the pages start here. */
  folder: string;
  /** A path of the project may start here, or above. For a skill, it holds the `folder`. */
  home: string;
  pages: Page[];
}

const ROOT = /^\$\{?(\w{0,20})(?:PROJECT|REPO)_(?:DIR|ROOT)\}?\\?"?\/|^\.\//;
/** Three names or more. A shorter path that is absent is seldom the project's. */
const DEEP = /^(?!\.\.\/|\.git\/|@)[^/\\]+(?:\/[^/\\]+){2,}$/;
/** A last name that may stand for any, or be a symbol: `new-page.ts`, `PAGE_ID`, `ComponentName`. */
const STAND_IN = [
  // What a tool keeps in its hidden folder is written as it runs.
  /^\.(?!github|claude|agents)[\w-]+\/.*\.(?:jsonl?|log|db)$/,
  /\/(?:test_)?(?:(?:example|sample|new)(?:[-_.][^/]*)?|(?:file|feature|module|component)(?:\.\w+)?)$/i,
  /(?:[a-z]Name|[-_/](?:name|NAME|ID|SLUG))\b|\/[A-Z][a-z]\w+$|\/[a-z]+-\d$/,
];
/** A page that lacks so many files of one folder lists those of another repository. */
const MANY = 10;

export function stalePaths(citing: Citing): FixableFinding[] {
  const absent = citing.pages.flatMap((page) => absentPaths(page, citing));
  const made = new Set(absent.flatMap((one) => one.isMade ? one.path : []));
  const stale = distinctBy(absent, ({ page, path }) => `${page} ${path}`)
    .map((one) => ({ ...one, successor: successorOf(one.path, citing) }))
    .filter((one) => !made.has(one.path) && (one.successor || !one.isExample));
  return groupBy(stale, ({ page, path }) => `${page} ${dirname(path)}`)
    .filter((same) => same.filter(({ successor }) => !successor).length < MANY)
    .flat().map(({ page, line, path, successor }) => ({
      path: page,
      line,
      subject: path,
      cited: path,
      message: `${path} is not in the project`,
      hint: successor
        ? `Write ${successor}, if the file has moved there.`
        : "Correct the path, or remove the mention.",
    }));
}

/** Those in code spans and shell blocks. */
function absentPaths(page: Page, citing: Citing) {
  const ownFolder = `skills/${basename(citing.folder)}/`;
  return pathsIn(page.text, DEEP_PATH, page.links).flatMap((found) => {
    const [root = "", harness] = ROOT.exec(found.written) ?? [];
    const path = found.written.slice(root.length).replace(/\/$/, "");
    // The skill's own script, or one after CLAUDE_PROJECT_DIR, counts even if its folder is gone.
    const isSure = AUTHORED.test(path) &&
      Boolean(harness || path.includes(ownFolder) || ownFileOf(path, citing));
    if (
      found.anchor !== undefined || isAbsolute(path) ||
      !(isSure || DEEP.test(path))
    ) return [];
    // The name of a route has to match a folder, so it is no placeholder.
    if (isPlaceholder(path.replace(/\[.*\]/, "route"))) return [];
    if (!isGone(path, isSure, citing)) return [];
    const spot = page.spotOf(found);
    const isCode = spot.isInSpan ||
      (isShell(spot) && !/(?:^|\s)# /.test(spot.before)) ||
      (isSure && spot.kind !== "comment");
    if (!isCode || /^[[({]/.test(spot.after) || tellsOfPast(spot)) return [];
    if (STAND_IN.some((end) => end.test(path))) return [];
    const cues = { isExample: isSupposed(spot), isMade: isMade(spot) };
    return { page: page.name, line: spot.line, path, ...cues };
  });
}

/** Unless it is sure to be meant, a path counts only if its folder is there. */
function isGone(path: string, isSure: boolean, citing: Citing): boolean {
  const { graph, home, folder } = citing;
  const roots = graph.rootsAbove(home);
  const above = path.slice(0, path.lastIndexOf("/") + 1);
  const hasFolder = (root: string) =>
    tryStat(resolve(root, above))?.kind === "folder";
  const start = graph.once(
    `start ${home} ${above}`,
    () => roots.find(hasFolder),
  );
  if (!start && !isSure) return false;
  const meant = resolve(start ?? roots.at(-1)!, path);
  return [...roots, folder].every((root) => isAbsent(resolve(root, path))) &&
    !namesModule(meant) &&
    !graph.checkoutOf(home).mayLack(meant) &&
    graph.pathsEndingIn(home, path).length === 0;
}

/** This skill's file, for a path through any skill's folder. It breaks when the skill is moved. */
function ownFileOf(path: string, { folder, home }: Citing): string | undefined {
  const name = /^(?:\.?\w[\w.-]*\/)*skills\/[^/]+\/(.+)/.exec(path)?.[1];
  const file = name && folder !== home ? resolve(folder, name) : undefined;
  return file && isFile(file) ? file : undefined;
}

/** The one file that has its name, from the top of the project. */
function successorOf(path: string, citing: Citing): string | undefined {
  const { graph, home } = citing;
  const own = ownFileOf(path, citing);
  const all = own
    ? [own]
    : graph.pathsEndingIn(home, basename(path)).filter(isFile);
  if (all.length === 1) return relative(graph.checkoutOf(home).top, all[0]);
}

/**
 * An import leaves out the extension or writes `.js` for `.ts`, `pkg/store.Open`
 * adds a name to a package, and `adr/0028` is only the start of a name.
 */
function namesModule(path: string): boolean {
  const written = basename(path);
  const module = written.replace(/\.[A-Z].*|\.(?:\w{6,}|\w*_\w*)$/, "");
  const source = written.replace(/(\.[cm]?)jsx?$/, "$1ts");
  const start = /^\d+$/.test(written) ? /[-_. ]/ : /[. ]/;
  return tryListFolder(dirname(path)).some(({ name }) =>
    name.replace(/\.\w+$/, "") === module ||
    name.replace(/x$/, "") === source ||
    (name.startsWith(written) && start.test(name.charAt(written.length)))
  );
}
