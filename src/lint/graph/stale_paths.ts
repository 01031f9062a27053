// Finds the paths of the project that a skill or an instruction file cites, but that no longer exist.
import { basename, dirname, relative, resolve } from "../../host/paths.ts";
import { isAbsent, isFile, tryListFolder, tryStat } from "../../host/read.ts";
import { distinctBy, groupBy } from "../../text/group_by.ts";
import { anyOf } from "../../text/regex.ts";
import type { RuleFinding } from "../built_in.ts";
import type { Graph } from "./graph.ts";
import { AUTHORED_FILE } from "./mention_severity.ts";
import { isShell, type Page } from "./page.ts";
import { DEEP_PATH, findPaths, looksAbsolute } from "./paths.ts";
import * as wording from "./wording.ts";

/** The pages of a skill, or an instruction file, with the folders that their paths start from. */
export interface PageScope {
  graph: Graph;
  /** The names of the pages are relative to this folder. */
  folder: string;
  /** A path of the project may start here or above. For a skill, it is the parent of `folder`. */
  home: string;
  pages: Page[];
}

/** Such as `$CLAUDE_PROJECT_DIR/`. It captures the harness's prefix. */
const PROJECT_VARIABLE =
  /^\$\{?(\w{0,20})(?:PROJECT|REPO)_(?:DIR|ROOT)\}?\\?"?\//;
const ROOT_PREFIX = anyOf(PROJECT_VARIABLE, /^\.\//);
/** A missing path with fewer than three names seldom belongs to the project. */
const THREE_NAMES = /^(?!\.\.\/|\.git\/|@)[^/\\]+(?:\/[^/\\]+){2,}$/;
/** Paths that are not expected to exist. */
const UNCHECKED_PATHS = [
  // A tool writes these files in its hidden folder as it runs.
  /^\.(?!github|claude|agents)[\w-]+\/.*\.(?:jsonl?|log|db)$/,
  // These names stand for any file: `new-page.ts`, `module.py`, `step-1`.
  /\/(?:test_)?(?:example|sample|new)(?:[-_.][^/]*)?$/i,
  /\/(?:test_)?(?:file|feature|module|component)(?:\.\w+)?$/i,
  /\/[a-z]+-\d$/,
  // These are variables or symbols: `ComponentName`, `PAGE_ID`, `Manager`.
  /(?:[a-z]Name|[-_/](?:name|NAME|ID|SLUG))\b|\/[A-Z][a-z]\w+$/,
];
/** A page that cites this many missing files in one folder describes another repository. */
const OTHER_REPOSITORY_FILES = 10;

export function findStalePaths(scope: PageScope): RuleFinding[] {
  const missing = scope.pages.flatMap((page) => findMissingPaths(page, scope));
  const created = new Set(
    missing.filter(wording.isCreated).map(({ path }) => path),
  );
  const stale = distinctBy(missing, ({ page, path }) => `${page} ${path}`)
    .filter(({ path }) => !created.has(path))
    .map((cited) => ({ ...cited, newPath: guessNewPath(cited.path, scope) }))
    // An example is stale only if the file has clearly moved.
    .filter((cited) => cited.newPath || !wording.isHypothetical(cited));
  return groupBy(stale, ({ page, path }) => `${page} ${dirname(path)}`)
    .filter((group) =>
      group.filter(({ newPath }) => !newPath).length < OTHER_REPOSITORY_FILES
    )
    .flat().map(({ page, line, path, newPath }) => ({
      path: page,
      line,
      subject: path,
      cited: path,
      message: `${path} is not in the project`,
      hint: newPath
        ? `Write ${newPath}, if the file has moved there.`
        : "Correct the path, or remove the mention.",
    }));
}

/** Finds the paths in a page's code spans and shell blocks that do not exist. */
function findMissingPaths(page: Page, scope: PageScope) {
  const ownFolder = `skills/${basename(scope.folder)}/`;
  return findPaths(page.text, DEEP_PATH, page.links).flatMap((found) => {
    if (found.anchor !== undefined) return [];
    const [prefix = "", harness] = ROOT_PREFIX.exec(found.written) ?? [];
    const path = found.written.slice(prefix.length).replace(/\/$/, "");
    // The skill's own script, or one after CLAUDE_PROJECT_DIR, counts even if its folder is gone.
    const isCertain = AUTHORED_FILE.test(path) &&
      Boolean(harness || path.includes(ownFolder) || findOwnFile(path, scope));
    if (looksAbsolute(path) || !(isCertain || THREE_NAMES.test(path))) {
      return [];
    }
    // A route such as `[id]` is the real name of a folder, and no placeholder.
    if (wording.isPlaceholder(path.replace(/\[.*\]/, "route"))) return [];
    if (!isMissingFromProject(path, isCertain, scope)) return [];
    if (UNCHECKED_PATHS.some((pattern) => pattern.test(path))) return [];

    const location = page.getLocation(found);
    const { kind, line, before, after } = location;
    const isCommand = isShell(location) && !/(?:^|\s)# /.test(before);
    const isChecked = location.isInSpan || isCommand ||
      (isCertain && kind !== "comment");
    const isPattern = /^[[({]/.test(after);
    if (!isChecked || isPattern || wording.isSaidToBeGone(location)) return [];
    return { page: page.name, line, path, before, after };
  });
}

/** Unless it is certain that the project's file is meant, a path counts only if its folder exists. */
function isMissingFromProject(
  path: string,
  isCertain: boolean,
  { graph, home, folder }: PageScope,
): boolean {
  const roots = graph.findRoots(home);
  const parent = path.slice(0, path.lastIndexOf("/") + 1);
  const start = roots.find((root) =>
    tryStat(resolve(root, parent))?.kind === "folder"
  );
  if (!start && !isCertain) return false;
  const target = resolve(start ?? roots.at(-1)!, path);
  return [...roots, folder].every((root) => isAbsent(resolve(root, path))) &&
    !isShorthandForFile(target) &&
    !graph.getWorkTree(home).mayExistElsewhere(target) &&
    graph.findPathsEndingWith(home, path).length === 0;
}

/** Finds this skill's `FILE` for a path `…/skills/ANY/FILE`. Such a path breaks when the skill moves. */
function findOwnFile(path: string, scope: PageScope): string | undefined {
  const name = /^(?:\.?\w[\w.-]*\/)*skills\/[^/]+\/(.+)/.exec(path)?.[1];
  const isSkill = scope.folder !== scope.home;
  if (!name || !isSkill) return undefined;
  const file = resolve(scope.folder, name);
  return isFile(file) ? file : undefined;
}

/** If exactly one file has the same name, returns its path from the top of the project. */
function guessNewPath(path: string, scope: PageScope): string | undefined {
  const { graph, home } = scope;
  const own = findOwnFile(path, scope);
  const files = own
    ? [own]
    : graph.findPathsEndingWith(home, basename(path)).filter(isFile);
  if (files.length === 1) {
    return relative(graph.getWorkTree(home).top, files[0]);
  }
}

/** Whether the path is a usual way to refer to another name in its folder. */
function isShorthandForFile(path: string): boolean {
  const written = basename(path);
  // `pkg/store.Open` adds a symbol to a module.
  const module = written.replace(/\.[A-Z].*|\.(?:\w{6,}|\w*_\w*)$/, "");
  // An import writes `.js` for `.ts`.
  const source = written.replace(/(\.[cm]?)jsx?$/, "$1ts");
  // An import leaves out the extension, and `adr/0028` leaves out the title.
  const separator = /^\d+$/.test(written) ? /[-_. ]/ : /[. ]/;
  return tryListFolder(dirname(path)).some(({ name }) =>
    name.replace(/\.\w+$/, "") === module ||
    name.replace(/x$/, "") === source ||
    (name.startsWith(written) && separator.test(name.charAt(written.length)))
  );
}
