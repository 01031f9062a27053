// Rates how sure it is that a path in a SKILL.md means one of the skill's own files.
import type { Severity } from "../../skills/diagnostic.ts";
import { indexBy } from "../../text/group_by.ts";
import { memoiseByObject } from "../../text/memoise.ts";
import { anyOf } from "../../text/regex.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import {
  findPathMentions,
  type PathMention,
  STANDARD_FOLDERS,
} from "./mentions.ts";
import { isPlainProse, isShell, type PageLocation } from "./page.ts";
import { looksAbsolute } from "./paths.ts";
import * as wording from "./wording.ts";

/** A script or a reference. The author writes these, so a skill never creates one as it runs. */
export const AUTHORED_FILE =
  /\.(?:[bz]?a?sh|py|rb|ps1|[cm]?[jt]s)$|^references\/.*\.md$/;
/** A path through a folder that a build or a package manager creates. */
export const BUILD_OUTPUT =
  /(?:^|\/)(?:\.?v?env(?:-\w+)?|node_modules|dist|build|target)\//;
const OUTPUT_NAME =
  /(?:^|[/._-])(?:cache|outputs?|logs?)[/.]|\.(?:log|db|sqlite)$/;
const DATA_EXTENSION = /\.(?:jsonl?|csv|env)$/;
const ANY_EXTENSION = /[^/.]\.[a-z]\w{0,9}$/i;
const EXAMPLES_LABEL = /^\W*(?:examples?|примеры?)[*_ ]*:/i;
const ONLY_LIST_MARKER = /^\s*(?:[-*+|]|\d+\.)[\s*`]*$/;
/** Only skills have such paths: their references, and the files of a sibling skill. */
const TYPICAL_SKILL_PATH = anyOf(
  /^references\/|^(?:reference|resources)\/.*\.md$/,
  /^\.\.\/.*\/(?:SKILL|references\/.*)\.md/,
  /^\.\.\/[\w-]+\/(?:scripts|assets)\//,
);
/** A page in one of these folders is the skill's own if the reader is told to open it. */
const GUIDE_PAGE = /^(?:examples|templates|guides|rules|workflows)\/[^/]+\.md$/;
/** A page with several words in its path. Any project may have a README.md or a plan.md. */
const SPECIFIC_PAGE = /^\w+[-_/][\w/-]*(?<!\/[A-Z]+)\.md$/;

/** Returns how serious it is if the file is missing, or undefined if no file of the skill is meant. */
export function rateMention(
  mention: PathMention,
  skill: ParsedSkill,
): Severity | undefined {
  const { path, isLink, isAnchored, page } = mention;
  const topFolder = path.slice(0, Math.max(0, path.indexOf("/")));
  const hasFolder = skill.entries.has(topFolder);
  const isInSkillFolder = hasFolder ||
    STANDARD_FOLDERS.includes(topFolder.toLowerCase());
  const isExplicit = isLink || isAnchored;
  const looksOwn = hasFolder || TYPICAL_SKILL_PATH.test(path);
  const needsWording = !isExplicit && !isInSkillFolder && !looksOwn;
  if (needsWording && !isSaidToBeOwn(mention, skill)) return;
  if (!path || looksAbsolute(path) || wording.isPlaceholder(path)) return;

  const location = page.getLocation(mention);
  const isProse = isPlainProse(location);
  if (isLink ? !isProse : !standsAlone(mention, location)) return;
  if (!ANY_EXTENSION.test(path)) {
    // In prose, `scripts/tools` is as likely to mean "scripts or tools".
    const isFileInCode = hasFolder && STANDARD_FOLDERS.includes(topFolder) &&
      !isProse && !path.endsWith("/");
    if (isLink ? !isInSkillFolder : !isFileInCode) return;
  }

  const needNotExist = EXAMPLES_LABEL.test(location.text) ||
    BUILD_OUTPUT.test(path) ||
    isWrittenBySkill(path, skill) ||
    (!isLink && wording.isHypothetical(location)) ||
    (!isExplicit && wording.isCreated(location));
  if (needNotExist) return isExplicit ? "info" : undefined;
  if (!isExplicit) return rateBarePath(location, looksOwn || needsWording);
  // A build may create any other folder, and a program may write its own data.
  const isCertain = isInSkillFolder ||
    (!topFolder && (isLink || !DATA_EXTENSION.test(path)));
  return isCertain && location.kind === "prose" ? "error" : "warning";
}

/** Rates a path that is no link, and has no prefix that places it in the skill. */
function rateBarePath(
  location: PageLocation,
  isLikelyOwn: boolean,
): Severity | undefined {
  const { kind, language, before } = location;
  const isListItem = kind === "prose" && ONLY_LIST_MARKER.test(before);
  if (isListItem || wording.isToBeRead(location)) return "warning";
  // A path in a program or a configuration file belongs to the user's project.
  if (language && !isShell(location)) return undefined;
  // In a drawing of a file tree, a path starts at its branch and not at the skill.
  return isLikelyOwn && !before.includes("│") ? "warning" : "info";
}

/** A path outside the skill's folders belongs to the user, unless its sentence says otherwise. */
function isSaidToBeOwn(
  { path, page, offset, length }: PathMention,
  { graph, home }: ParsedSkill,
): boolean {
  const sentence = wording.sentenceAround(page.text, offset, length);
  if (GUIDE_PAGE.test(path)) return wording.isToBeRead(sentence);
  const isBareName = !path.startsWith(".") && !path.includes("/");
  if (isBareName && wording.isSaidToBeBundled(sentence)) return true;
  return SPECIFIC_PAGE.test(path) && wording.followsSee(sentence) &&
    page.getLocation({ offset }).kind === "prose" &&
    graph.findPathsEndingWith(home, path.split("/").at(-1)!).length === 0;
}

/** Whether the word is a whole path, and not part of a comment or of something longer. */
function standsAlone(
  { written }: PathMention,
  location: PageLocation,
): boolean {
  const { kind, before, after } = location;
  // As in `a/b[0-9]`, in `a.js:15` of a stack trace, or in the text of a link.
  const continues = /^[[({]|^:\d|^`?\]\(/.test(after);
  // A path that starts with `-$` is the default in `${A:-$B/c}`.
  const isInUrl = /\w:$/.test(before) && !written.startsWith("-$");
  return kind !== "comment" && !continues && !isInUrl;
}

const indexMentions = memoiseByObject((skill: ParsedSkill) =>
  indexBy(findPathMentions(skill), ({ path }) => path)
);

/** Whether the skill writes this file, to judge by its name and by its first 20 mentions. */
export function isWrittenBySkill(path: string, skill: ParsedSkill): boolean {
  if (AUTHORED_FILE.test(path)) return false;
  if (OUTPUT_NAME.test(path)) return true;
  return indexMentions(skill).get(path)!.slice(0, 20)
    .filter(({ isLink }) => !isLink)
    .map((mention) => mention.page.getLocation(mention))
    .some((place) => place.kind !== "comment" && wording.isCreated(place));
}
