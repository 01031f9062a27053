// Finds the links that lead to a missing file or a missing heading.
import { relative, resolve } from "../../host/paths.ts";
import { isAbsent, tryStat } from "../../host/read.ts";
import { isChangelog, isFixture } from "../../project/fixtures.ts";
import { tryReadTextFile } from "../../skills/read.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { distinctBy } from "../../text/group_by.ts";
import { isMarkdown, parseHeading } from "../../text/markdown.ts";
import { memoiseByObject } from "../../text/memoise.ts";
import { anyOf, findMatches } from "../../text/regex.ts";
import type { RuleFinding } from "../built_in.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { canRelyOn, findBrokenMentions, hasFile } from "./broken_mentions.ts";
import { isPlainProse, Page } from "./page.ts";
import { findPaths, type FoundPath, looksAbsolute } from "./paths.ts";
import type { PageScope } from "./stale_paths.ts";
import { isPlaceholder } from "./wording.ts";

interface ResolvedLink extends FoundPath {
  page: Page;
  /** The path from the folder of the skill or of the instruction file. */
  target: string;
}

function resolveLinks(
  links: FoundPath[],
  page: Page,
  folder: string,
): ResolvedLink[] {
  return links.flatMap((link) => {
    const { written, anchor } = link;
    if (looksAbsolute(written) || isPlaceholder(written + anchor)) return [];
    if (!written) return { ...link, page, target: page.name };
    const target = relative(folder, resolve(folder, page.name, "..", written));
    return { ...link, page, target: target.normalize() || "." };
  });
}

/** Skips templates and assets, whose links are meant for the place that they are copied to. */
const listSkillLinks = memoiseByObject(({ pages, folder }: ParsedSkill) =>
  pages.filter(({ name }) =>
    !isFixture(name) && !name.startsWith("assets/") && !isChangelog(name)
  ).flatMap((page) => resolveLinks(page.links, page, folder))
);

/** Checks the pages other than `SKILL.md`, whose links count as mentions. */
export function findDeadLinks(skill: ParsedSkill): RuleFinding[] {
  const reported = findBrokenMentions(skill).map(({ path }) => path);
  return reportDeadLinks(
    listSkillLinks(skill).filter((link) =>
      link.page.name !== SKILL_FILE && !reported.includes(link.target) &&
      !leadsToFile(link, skill)
    ),
  );
}

/** A link may start at its own page or, as authors often assume, at the skill's folder. */
function leadsToFile(link: ResolvedLink, skill: ParsedSkill): boolean {
  const { written, target } = link;
  if (hasFile(skill, target)) return true;
  const isOutside = target.startsWith("..");
  if (isOutside && !isAbsent(resolve(skill.folder, target))) return true;
  if (hasFile(skill, written.replace(/^\.\//, ""))) return true;
  if (canRelyOn(skill, { path: target, isAnchored: true })) return true;
  return !written.startsWith(".") &&
    canRelyOn(skill, { path: written, isAnchored: false });
}

/** In an instruction file, `@docs/a.md` is a link too, and a link may start at any root. */
export function findDeadInstructionLinks(
  { graph, home, pages: [page] }: PageScope,
): RuleFinding[] {
  const imports = findPaths(page.text)
    .filter(({ written }) => /^@.*\.md$/.test(written))
    .map((path) => ({ ...path, written: path.written.slice(1), anchor: "" }));
  const roots = graph.findRoots(home);
  return reportDeadLinks(
    resolveLinks([...page.links, ...imports], page, home).filter((link) => {
      const target = resolve(home, link.target);
      return isAbsent(target) &&
        !graph.getWorkTree(home).mayExistElsewhere(target) &&
        !roots.some((root) => tryStat(resolve(root, link.written)));
    }),
  );
}

/** A link with no extension, or with `.html`, is a route of the site that the page came from. */
const FILE_LINK = /[^/.]\.(?!html?$)[a-z]\w{0,5}$/i;

function reportDeadLinks(links: ResolvedLink[]): RuleFinding[] {
  const dead = links.filter((link) =>
    FILE_LINK.test(link.written) && isPlainProse(link.page.getLocation(link))
  );
  return distinctBy(dead, ({ target }) => target).map((link) => ({
    path: link.page.name,
    line: link.page.getLocation(link).line,
    cited: link.target,
    message: `The link to ${link.target} leads nowhere`,
    hint: "Add the file, correct the path, or remove the link.",
  }));
}

export function findDeadAnchors(skill: ParsedSkill): RuleFinding[] {
  const dead = listSkillLinks(skill).flatMap((link) => {
    const { page, target, anchor } = link;
    // `#L12` names a line, and `#top` works in every page.
    if (!anchor || /^L\d|^top$/.test(anchor)) return [];
    const linked = loadPage(skill, target);
    const slug = anchor.toLowerCase().replace(/^user-content-|\ufe0f/g, "");
    if (!linked || listAnchors(linked).has(slug.normalize())) return [];
    const location = page.getLocation(link);
    if (!isPlainProse(location)) return [];
    return {
      path: page.name,
      line: location.line,
      subject: `${target}#${anchor}`,
      message: `${target} has no heading for #${anchor}`,
      hint: "Link to the heading by its current title.",
    };
  });
  return distinctBy(dead, ({ subject }) => subject);
}

function loadPage(skill: ParsedSkill, target: string): Page | undefined {
  const own = skill.pages.find(({ name }) => name === target);
  if (own || !target.endsWith(".md")) return own;
  const path = resolve(skill.folder, target);
  return skill.graph.once(`page ${path}`, () => {
    const { text } = tryReadTextFile(path);
    return text === undefined ? undefined : new Page(target, text);
  });
}

/** `id="a"`, `name="a"` or `{#a}`. */
const EXPLICIT_ANCHOR = /(?:\b(?:id|name)=["']?|\{#)([^\s"'<>{}]{1,200})/g;

/** Lists a page's anchors as GitHub makes them. */
const listAnchors = memoiseByObject(({ lines }: Page) => {
  const anchors = new Set<string>();
  const counts = new Map<string, number>();
  for (const [index, { text, kind, language }] of lines.entries()) {
    // GitHub may end a Markdown sample early, and then its headings get anchors.
    if (kind !== "prose" && !isMarkdown(language)) continue;
    for (const [, id] of findMatches(text, EXPLICIT_ANCHOR)) {
      anchors.add(id.toLowerCase());
    }
    const title = parseHeading(lines, index)?.title;
    if (!title) continue;
    const slug = toHeadingSlug(title);
    const count = counts.get(slug) ?? 0;
    counts.set(slug, count + 1);
    anchors.add(count > 0 ? `${slug}-${count}` : slug);
  }
  return anchors;
});

const IMAGE = /!\[[^\]]*\]\([^)]*\)/;
const LINK_TARGET = /\]\([^)]*\)/;
const TAG_OR_ENTITY = /<\/?[a-z][^>]*>|&\w+;/;
const MARKUP = new RegExp(anyOf(IMAGE, LINK_TARGET, TAG_OR_ENTITY), "gi");
const UNDERSCORE_EMPHASIS = /(?<!\w)(__?)(\S.*?)\1(?!\w)/g;

function toHeadingSlug(title: string): string {
  const parts = title.trim().replace(/ #+$/, "").split("`");
  const text = parts.map((part, index) => {
    const isCode = index % 2 === 1;
    if (isCode) return part;
    return part.replace(MARKUP, "").replace(UNDERSCORE_EMPHASIS, "$2");
  }).join("");
  return text.trim().normalize().toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_ -]|\ufe0f/gu, "").replaceAll(" ", "-");
}
