// Links whose file or heading is gone, in any page of a skill.
import { relative, resolve } from "../../host/paths.ts";
import { isAbsent } from "../../host/read.ts";
import { readWhole } from "../../skills/read.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { onceEach } from "../../text/once_each.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { anchorsOf, hasAnchor } from "./anchors.ts";
import { isPlaceholderPath } from "./cues.ts";
import { isAbsolute } from "./mentions.ts";
import { CHANGELOG, isLive, Page } from "./page.ts";
import { brokenMentions, isWithinReach, mayBeUnlisted } from "./references.ts";

export interface DeadLink {
  page: Page;
  line: number;
  /** From the skill's folder. */
  target: string;
  /** Set when the file is there, and only this anchor is not. */
  anchor?: string;
  /** The anchors that the target has. */
  anchors?: Set<string>;
}

/** Templates and examples, whose links are meant for wherever they are copied to. */
const SPECIMEN =
  /(?:^|[/_.-])(?:(?:assets|templates|examples|samples|evals?|fixtures|tests?)\/|(?:template|example|sample|skeleton|scaffold)[/_.-])/i;

/** Each dead target once. Missing files that `SKILL.md` links to are left to references.ts. */
export const deadLinks: (skill: ParsedSkill) => DeadLink[] = onceEach(findDead);

function findDead(skill: ParsedSkill): DeadLink[] {
  const { pages, folder, contents } = skill;
  const linking = pages.filter((page) =>
    !SPECIMEN.test(page.name) && !CHANGELOG.test(page.name) &&
    page.links.length > 0
  );
  if (linking.length === 0) return [];
  const there = new Set([
    SKILL_FILE,
    ".",
    ...contents.map(({ name }) => name.normalize()),
  ]);
  const byName = new Map(
    pages.map((page) => [page.name.normalize(), page]),
  );
  const exists = (path: string) =>
    there.has(path) ||
    (path.startsWith("..")
      ? !isAbsent(resolve(folder, path))
      : mayBeUnlisted(skill, resolve(folder, path)));
  const dead = new Map<string, DeadLink | undefined>(
    brokenMentions(skill).map(({ path }) => [path, undefined]),
  );

  for (const page of linking) {
    const base = page.name.slice(0, page.name.lastIndexOf("/") + 1);
    const targetOf = (path: string) =>
      (relative(folder, resolve(folder, base, path)) || ".").normalize();
    for (const { path, anchor, offset } of page.links) {
      if (isAbsolute(path) || isPlaceholderPath(path + anchor)) continue;
      const target = path ? targetOf(path) : page.name.normalize();
      const report = (key: string, more: Partial<DeadLink>) => {
        const spot = page.spotAt(offset);
        if (isLive(spot) && !dead.has(key)) {
          dead.set(key, { page, line: spot.line, target, ...more });
        }
      };
      if (exists(target)) {
        const linked = anchor
          ? byName.get(target) ?? outsidePage(skill, target)
          : undefined;
        const isLine = /^L\d+/.test(anchor);
        if (linked && !isLine && !hasAnchor(linked, anchor)) {
          report(`${target}#${anchor}`, { anchor, anchors: anchorsOf(linked) });
        }
      } else if (
        page.name !== SKILL_FILE && isDocument(path) &&
        !there.has(path.replace(/^\.\//, "")) &&
        !isWithinReach(skill, { path: target, isAnchored: true }) &&
        (path.startsWith(".") ||
          !isWithinReach(skill, { path, isAnchored: false }))
      ) report(target, {});
    }
  }
  return [...dead.values()].filter((link) => link !== undefined);
}

/** A link with no extension is a route of the site that the page was copied from. */
function isDocument(path: string): boolean {
  return /[^/.]\.(?!html?$)[a-z]\w{0,5}$/i.test(path);
}

function outsidePage(
  { graph, folder }: ParsedSkill,
  target: string,
): Page | undefined {
  const path = resolve(folder, target);
  return graph.once(`page ${path}`, () => {
    const { text } = target.endsWith(".md") ? readWhole(path) : {};
    return text === undefined ? undefined : new Page(target, text);
  });
}
