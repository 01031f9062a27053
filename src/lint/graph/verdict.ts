// How sure it is that a path in a SKILL.md means a file of the skill.
import type { Severity } from "../../skills/diagnostic.ts";
import { indexBy } from "../../text/group_by.ts";
import { onceEach } from "../../text/once_each.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { type Mention, mentionsOf, OWN_FOLDERS } from "./mentions.ts";
import { isLive, isShell, type Spot } from "./page.ts";
import { isAbsolute } from "./paths.ts";
import * as wording from "./wording.ts";

/** A script or a reference comes from the author. What a skill writes is data. */
export const AUTHORED =
  /\.(?:[bz]?a?sh|py|rb|ps1|[cm]?[jt]s)$|^references\/.*\.md$/;
export const BUILT =
  /(?:^|\/)(?:\.?v?env(?:-\w+)?|node_modules|dist|build|target)\//;
const DATA = /(?:^|[/._-])(?:cache|outputs?|logs?)[/.]|\.(?:log|db|sqlite)$/;
const RECORDS = /\.(?:jsonl?|csv|env)$/;
const EXAMPLES = /^\W*(?:examples?|примеры?)[*_ ]*:/i;
const LIST_ITEM = /^\s*(?:[-*+|]|\d+\.)[\s*`]*$/;
const FILE = /[^/.]\.[a-z]\w{0,9}$/i;
/** Only skills have these: their references, and the files of a sibling. */
const OF_SKILLS =
  /^references\/|^(?:reference|resources)\/.*\.md$|^\.\.\/(?:.*\/(?:SKILL|references\/.*)\.md|[\w-]+\/(?:scripts|assets)\/)/;
/** A page in one of these is the skill's own if the reader is sent to it. */
const BUNDLE = /^(?:examples|templates|guides|rules|workflows)\/[^/]+\.md$/;
/** The documents of any project have one word: README.md, plan.md. */
const DOCUMENT = /^\w+[-_/][\w/-]*(?<!\/[A-Z]+)\.md$/;

/** How serious it is that the file is missing. Undefined when the skill's own file is not meant. */
export function severityOf(
  mention: Mention,
  skill: ParsedSkill,
): Severity | undefined {
  const { path, isLink, isAnchored, page } = mention;
  const top = path.slice(0, Math.max(0, path.indexOf("/")));
  const hasFolder = skill.entries.has(top);
  const isUsual = hasFolder || OWN_FOLDERS.includes(top.toLowerCase());
  const isExplicit = isLink || isAnchored;
  const isOwn = hasFolder || OF_SKILLS.test(path) ||
    (!isUsual && !isExplicit && isSaidToBeOwn(mention, skill));
  if (
    !path || !(isExplicit || isUsual || isOwn) || isAbsolute(path) ||
    wording.isPlaceholder(path)
  ) return;
  const spot = page.spotOf(mention);
  if (isLink ? !isLive(spot) : !standsAlone(mention, spot)) return;
  // In prose, `scripts/tools` is as likely to mean "scripts or tools".
  const isMarked = isLink
    ? isUsual
    : hasFolder && OWN_FOLDERS.includes(top) && !isLive(spot) &&
      !path.endsWith("/");
  if (!FILE.test(path) && !isMarked) return;

  const isDoubtful = EXAMPLES.test(spot.text) || BUILT.test(path) ||
    isOutput(path, skill) ||
    (!isLink && wording.isSupposed(spot)) ||
    (!isExplicit && wording.isMade(spot));
  if (isDoubtful) return isExplicit ? "info" : undefined;
  // Another folder may be made by a build, and a program writes its own data.
  const isCertain = isUsual || (!top && (isLink || !RECORDS.test(path)));
  if (isExplicit) {
    return isCertain && spot.kind === "prose" ? "error" : "warning";
  }
  if (
    wording.isPointedAt(spot) ||
    (spot.kind === "prose" && LIST_ITEM.test(spot.before))
  ) return "warning";
  // A path in a program or a configuration is that of the user's project.
  if (spot.language && !isShell(spot)) return undefined;
  // In the drawing of a tree, it starts at its branch.
  return isOwn && !spot.before.includes("│") ? "warning" : "info";
}

/** For a path outside the usual folders, which is the user's unless the sentence says otherwise. */
function isSaidToBeOwn(
  { path, page, offset, length }: Mention,
  skill: ParsedSkill,
): boolean {
  const sentence = wording.wordsAround(page.text, offset, length);
  if (BUNDLE.test(path)) return wording.isPointedAt(sentence);
  if (!/^\.|\//.test(path) && wording.isBundled(sentence)) return true;
  return DOCUMENT.test(path) && wording.isCited(sentence) &&
    page.spotOf({ offset }).kind === "prose" &&
    skill.graph.pathsEndingIn(skill.home, path.split("/").at(-1)!).length === 0;
}

/** False in a comment, a link's text or a URL, for `a/b[0-9]`, and for `a.js:15` in a trace. */
function standsAlone({ written }: Mention, spot: Spot): boolean {
  return spot.kind !== "comment" && !/^[[({]|^:\d|^`?\]\(/.test(spot.after) &&
    (!/\w:$/.test(spot.before) || written.startsWith("-$"));
}

const mentionsByPath = onceEach((skill: ParsedSkill) =>
  indexBy(mentionsOf(skill), ({ path }) => path)
);

/** Whether the skill writes this file, to judge by its name or by one of the first sentences with it. */
export function isOutput(path: string, skill: ParsedSkill): boolean {
  const spots = mentionsByPath(skill).get(path)!.slice(0, 20)
    .flatMap((one) => one.isLink ? [] : one.page.spotOf(one));
  return !AUTHORED.test(path) &&
    (DATA.test(path) ||
      spots.some((spot) => spot.kind !== "comment" && wording.isMade(spot)));
}
