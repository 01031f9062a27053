// Paths of the project that its own skill cites, and that are no longer there.
import {
  basename,
  dirname,
  isInside,
  relative,
  resolve,
} from "../../host/paths.ts";
import { isAbsent, isFile, peek, peekFolder } from "../../host/read.ts";
import { isInSubmodule } from "../../project/ignored.ts";
import { distinctBy, groupBy } from "../../text/group_by.ts";
import { matchesIn } from "../../text/matches.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { isPlaceholderPath, isProspective } from "./cues.ts";
import { wordsAround } from "./mentions.ts";
import { CHANGELOG, type Page } from "./page.ts";
import { brokenMentions } from "./references.ts";

export interface StalePath {
  /** From the skill's folder. */
  page: string;
  line: number;
  path: string;
  /** The one file that has its name, from the top of the project. */
  successor?: string;
}

interface Citation extends StalePath {
  isInSpan: boolean;
  isProspective: boolean;
}

const NAME = /[\w.@+\xc0-\u1fff\u3041-\ud7ff-]{1,100}/.source;
/** Web frameworks name folders `[id]` and `(group)`. */
const ROUTE = /[[(]{1,2}[\w.-]{1,60}[\])]{1,2}/.source;
const ROOT = /\.\/|\$\{?\w{0,20}(?:PROJECT|REPO)_(?:DIR|ROOT)\}?"?\//.source;
/** Three names or more. A shorter path that is absent is seldom the project's. */
const DEEP = new RegExp(
  `(?<=^|["'=])(?:${ROOT})?(?!\\.\\.?/|\\.git/|@)` +
    `(${NAME}(?:/(?:${NAME}|${ROUTE})){1,30}/${NAME})/?(?=["',;:#)]|$)`,
  "g",
);
const SCRIPT =
  /(?:^|\/)skills\/[^/]+\/(scripts\/.*|.*\.(?:[bz]?a?sh|py|rb|ps1|[cm]?[jt]s)$)/;
/** The last name stands for any: `example.ts`, `PAGE_NAME`. */
const STAND_IN =
  /\/(?:(?:[Ee]xample|[Ss]ample)\.[^/]*|[A-Z]+_(?:NAME|ID|SLUG)\b[^/]*)$/;
/** A page that lacks so many files of one folder lists those of another repository. */
const MANY = 10;

export function stalePaths(skill: ParsedSkill): StalePath[] {
  const citations = skill.pages.filter(({ name }) => !CHANGELOG.test(name))
    .flatMap(citationsIn);
  if (citations.length === 0) return [];
  if (skill.graph.ownerOf(skill.path) !== "project") return [];
  const reported = new Set(
    brokenMentions(skill).filter(({ severity }) => severity !== "info")
      .map(({ path }) => `${skill.pages[0].name} ${basename(path)}`),
  );
  const prospective = new Set(
    citations.filter((one) => one.isProspective).map(({ path }) => path),
  );
  const stale = distinctBy(
    citations.flatMap((citation) => judge(citation, skill) ?? []),
    ({ page, path }) => `${page} ${path}`,
  ).filter(({ page, path, successor }) =>
    !reported.has(`${page} ${basename(path)}`) &&
    (successor || !prospective.has(path))
  );
  return groupBy(stale, ({ page, path }) => `${page} ${dirname(path)}`)
    .filter((same) => same.filter(({ successor }) => !successor).length < MANY)
    .flat();
}

/** Tries only the words with two slashes, as the pattern is slow to run over a whole page. */
function deepPathsIn(text: string): RegExpExecArray[] {
  return matchesIn(text, /\/[^\s`/]+\/[^\s`]*/g).flatMap(
    ({ 0: tail, index }) => {
      let start = index;
      while (start > 0 && !/[\s`]/.test(text[start - 1])) start--;
      const matches = matchesIn(text.slice(start, index + tail.length), DEEP);
      for (const match of matches) match.index += start;
      return matches;
    },
  );
}

function citationsIn(page: Page): Citation[] {
  return deepPathsIn(page.text).flatMap((match) => {
    const spot = page.spotAt(match.index);
    const path = match[1].replace(/(?<=\w)\.$/, "");
    // The name of a route has to match a folder, so it is no placeholder.
    const isMadeUp = isPlaceholderPath(path.replace(/\[.*\]/, "route")) ||
      STAND_IN.test(path);
    return spot.kind === "comment" || isMadeUp ? [] : {
      page: page.name,
      line: spot.line,
      path,
      isInSpan: spot.isInSpan,
      isProspective: isProspective(wordsAround(match[0].length, spot)),
    };
  });
}

function judge(citation: Citation, skill: ParsedSkill): StalePath | undefined {
  const { graph, home, folder, texts } = skill;
  const { page, path } = citation;
  const roots = graph.rootsAbove(home);
  const top = roots.at(-1)!;
  const inProject = roots.map((root) => resolve(root, path));
  // A command that runs the skill's own script from the root breaks when either moves.
  const script = SCRIPT.exec(path)?.[1];
  const isOwn = script &&
    (texts.has(script) || inProject.some((one) => isInside(one, folder)));
  if (!citation.isInSpan && !isOwn) return;
  const inSkill = [
    dirname(resolve(folder, page)),
    folder,
    ...graph.originalsOf(skill.path),
  ].map((start) => resolve(start, path));
  if (![...inProject, ...inSkill].every(isAbsent)) return;

  const meant =
    inProject.find((target) => peek(dirname(target))?.kind === "folder") ??
      (isOwn && inProject.at(-1));
  if (
    !meant || graph.isIgnored(home, meant) || isInSubmodule(top, meant) ||
    namesModule(meant) || graph.pathsEndingIn(home, path).length > 0
  ) return;

  const namesakes = script && texts.has(script)
    ? [resolve(folder, script)]
    : graph.pathsEndingIn(home, basename(path)).filter(isFile);
  return namesakes.length === 1
    ? { ...citation, successor: relative(top, namesakes[0]) }
    : citation;
}

/**
 * An import leaves out the extension, `pkg/store.Open` adds a name to a package,
 * and a file's name may go on past a space.
 */
function namesModule(path: string): boolean {
  const written = basename(path);
  const module = written.replace(/\.[A-Z].*|\.(?:\w{6,}|\w*_\w*)$/, "");
  return peekFolder(dirname(path)).some(({ name }) =>
    name.replace(/\.\w+$/, "") === module ||
    name.startsWith(`${written}.`) || name.startsWith(`${written} `)
  );
}
