// Links whose file or heading is gone.
import { relative, resolve } from "../../host/paths.ts";
import { isAbsent, tryStat } from "../../host/read.ts";
import { isFixture, isHistory } from "../../project/fixtures.ts";
import { readWhole } from "../../skills/read.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { hasAnchor } from "../../text/anchors.ts";
import { distinctBy } from "../../text/group_by.ts";
import { onceEach } from "../../text/once_each.ts";
import type { FixableFinding } from "../built_in.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { isLive, Page } from "./page.ts";
import { isAbsolute, pathsIn, type Written } from "./paths.ts";
import { brokenMentions, isThere, isWithinReach } from "./references.ts";
import type { Citing } from "./stale_paths.ts";
import { isPlaceholder } from "./wording.ts";

interface Link extends Written {
  page: Page;
  /** From the folder of the skill or the instruction file. */
  target: string;
}

function linksOf(page: Page, folder: string, links = page.links): Link[] {
  const targetOf = (path: string) =>
    relative(folder, resolve(folder, page.name, "..", path)) || ".";
  return links.filter(({ written, anchor }) =>
    !isAbsolute(written) && !isPlaceholder(written + anchor)
  )
    .map((link) => ({
      ...link,
      page,
      target: link.written ? targetOf(link.written).normalize() : page.name,
    }));
}

/** The links of a template or an asset are meant for wherever it is copied to. */
const skillLinks = onceEach(({ pages, folder }: ParsedSkill) =>
  pages.filter(({ name }) =>
    !isFixture(name) && !name.startsWith("assets/") && !isHistory(name)
  ).flatMap((page) => linksOf(page, folder))
);

/** Each target once. Those of `SKILL.md` are left to references.ts. */
export function deadLinks(skill: ParsedSkill): FixableFinding[] {
  const told = brokenMentions(skill).map(({ path }) => path);
  return toFindings(
    skillLinks(skill).filter(({ page, written, target }) =>
      page.name !== SKILL_FILE && !isThere(skill, target) &&
      (!target.startsWith("..") || isAbsent(resolve(skill.folder, target))) &&
      !told.includes(target) && !isThere(skill, written.replace(/^\.\//, "")) &&
      !isWithinReach(skill, { path: target, isAnchored: true }) &&
      (written.startsWith(".") ||
        !isWithinReach(skill, { path: written, isAnchored: false }))
    ),
  );
}

/** In an instruction file, `@docs/a.md` is a link too, and a link may start at a root. */
export function deadInstructionLinks(
  { graph, home, pages: [page] }: Citing,
): FixableFinding[] {
  const imports = pathsIn(page.text).filter(({ written }) =>
    /^@.*\.md$/.test(written)
  )
    .map((path) => ({ ...path, written: path.written.slice(1), anchor: "" }));
  return toFindings(
    linksOf(page, home, [...page.links, ...imports]).filter((link) => {
      const target = resolve(home, link.target);
      const roots = graph.rootsAbove(home);
      return isAbsent(target) && !graph.checkoutOf(home).mayLack(target) &&
        !roots.some((root) => tryStat(resolve(root, link.written)));
    }),
  );
}

function toFindings(links: Link[]): FixableFinding[] {
  // A link with no extension is a route of the site that the page was copied from.
  const dead = links.filter((link) =>
    /[^/.]\.(?!html?$)[a-z]\w{0,5}$/i.test(link.written) &&
    isLive(link.page.spotOf(link))
  );
  return distinctBy(dead, ({ target }) => target).map((link) => ({
    path: link.page.name,
    line: link.page.spotOf(link).line,
    cited: link.target,
    message: `The link to ${link.target} leads nowhere`,
    hint: "Add the file, correct the path, or remove the link.",
  }));
}

export function deadAnchors(skill: ParsedSkill): FixableFinding[] {
  const dead = skillLinks(skill).flatMap((link) => {
    const { page, target, anchor } = link;
    // `#L12` is a line.
    const linked = anchor && !/^L\d+/.test(anchor) && pageAt(skill, target);
    if (
      !linked || hasAnchor(linked.lines, anchor) || !isLive(page.spotOf(link))
    ) {
      return [];
    }
    return {
      path: page.name,
      line: page.spotOf(link).line,
      subject: `${target}#${anchor}`,
      message: `${target} has no heading for #${anchor}`,
      hint: "Link to the heading as it is now.",
    };
  });
  return distinctBy(dead, ({ subject }) => subject);
}

function pageAt(skill: ParsedSkill, target: string): Page | undefined {
  const { graph, folder, pages } = skill;
  const own = pages.find(({ name }) => name === target);
  if (own || !target.endsWith(".md")) return own;
  const path = resolve(folder, target);
  return graph.once(`page ${path}`, () => {
    const { text } = readWhole(path);
    return text === undefined ? undefined : new Page(target, text);
  });
}
