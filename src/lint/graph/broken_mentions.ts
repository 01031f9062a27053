// Finds the files that a SKILL.md names as its own, but that are not in the skill.
import { dirname, isInside, relative, resolve } from "../../host/paths.ts";
import { isAbsent, tryStat } from "../../host/read.ts";
import type { Severity } from "../../skills/diagnostic.ts";
import { memoiseByObject } from "../../text/memoise.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { rateMention } from "./mention_severity.ts";
import { findPathMentions, type PathMention } from "./mentions.ts";

export interface BrokenMention {
  path: string;
  line: number;
  kind: "missing" | "case" | "outside";
  /** How sure it is that the skill's own file is meant. */
  severity: Severity;
  /** The absolute path of the file that was found in its place. */
  found?: string;
}

const SEVERITY_RANK = { error: 2, warning: 1, info: 0 };

/** Lists each broken path once, at the mention with the highest severity. */
export const findBrokenMentions = memoiseByObject(
  (skill: ParsedSkill): BrokenMention[] => {
    const broken = new Map<string, BrokenMention>();
    for (const mention of findPathMentions(skill)) {
      if (skill.entries.has(mention.path)) continue;
      const severity = rateMention(mention, skill);
      if (!severity) continue;
      const path = relative(skill.folder, resolve(skill.folder, mention.path));
      const earlier = broken.get(path)?.severity;
      if (earlier && SEVERITY_RANK[severity] <= SEVERITY_RANK[earlier]) {
        continue;
      }
      const problem = diagnoseMention(mention, path, skill);
      const { line } = mention.page.getLocation(mention);
      if (problem) broken.set(path, { path, line, severity, ...problem });
    }
    return [...broken.values()];
  },
);

/** Says what is wrong with a mention, if anything is. `path` is its path, normalised. */
function diagnoseMention(
  mention: PathMention,
  path: string,
  skill: ParsedSkill,
): Pick<BrokenMention, "kind" | "found"> | undefined {
  const { isLink, isAnchored } = mention;
  const target = resolve(skill.folder, path);
  if (hasFile(skill, path || ".")) return;
  // An agent finds `references/api.md` without its extension or folder, and `a.ts` from `a.js`.
  const variants = [`${path}.md`, path.replace(/js$/, "ts")];
  if (!isLink && variants.some((name) => skill.entries.has(name))) return;
  const { byLowerCase, baseNames } = indexEntries(skill);
  if (!isLink && !isAnchored && baseNames.has(path)) return;
  // A link to another skill's SKILL.md only names that skill, which is allowed.
  if (path.endsWith("/SKILL.md") && !isAbsent(target)) return;
  const otherCase = byLowerCase.get(path.toLowerCase());
  if (otherCase) {
    return { kind: "case", found: resolve(skill.folder, otherCase) };
  }
  if (canRelyOn(skill, mention) || isInNamedSibling(skill, mention)) return;
  const found = findOutsideSkill(skill, mention, target);
  return { kind: found ? "outside" : "missing", found };
}

const indexEntries = memoiseByObject(({ entries, contents }: ParsedSkill) => ({
  byLowerCase: new Map([...entries].map((name) => [name.toLowerCase(), name])),
  baseNames: new Set([...entries].map((name) => name.split("/").at(-1))),
  isIncomplete: contents.some(({ failure }) => failure),
}));

/** Whether the skill has the file, perhaps in a folder that could not be listed. */
export function hasFile(skill: ParsedSkill, path: string): boolean {
  if (path === "." || skill.entries.has(path.normalize())) return true;
  return !path.startsWith("..") && indexEntries(skill).isIncomplete &&
    !isAbsent(resolve(skill.folder, path));
}

/**
 * Whether the path leads to an outside file that the skill may use. A copy may use the
 * files of its original. A skill that is not distributed may use those of its project.
 */
export function canRelyOn(
  { graph, home, folder, path: skillPath }: ParsedSkill,
  { path, isAnchored }: Pick<PathMention, "path" | "isAnchored">,
): boolean {
  const target = resolve(folder, path);
  const isInOriginal = (original: string) =>
    tryStat(resolve(original, path)) ||
    (isInside(target, original) && tryStat(target));
  if (graph.findOriginals(skillPath).some(isInOriginal)) return true;
  const owner = graph.getOwner(skillPath);
  if (owner === "published" || owner === "installed") return false;
  if (!isInside(target, folder)) {
    return !isAbsent(target) ||
      graph.getWorkTree(home).mayExistElsewhere(target);
  }
  if (isAnchored || owner === "personal") return false;
  if (graph.findRoots(home).some((root) => tryStat(resolve(root, path)))) {
    return true;
  }
  // A command may run in any package of the project, but not in another skill's folder.
  return path.includes("/") &&
    graph.findPathsEndingWith(home, path).some((found) =>
      !tryStat(`${found.slice(0, -path.length)}SKILL.md`)
    );
}

/** Looks for the file in the folders above the skill, and then in a single sibling. */
function findOutsideSkill(
  { folder, home, graph }: ParsedSkill,
  { path, isAnchored }: PathMention,
  target: string,
): string | undefined {
  if (!isInside(target, folder)) return isAbsent(target) ? undefined : target;
  if (isAnchored || !path.includes("/")) return undefined;
  const above = [dirname(home), ...graph.findRoots(home)]
    .map((root) => resolve(root, path)).find(tryStat);
  if (above) return above;
  const inSiblings = graph.findInSiblings(home, path);
  return inSiblings.length === 1 ? inSiblings[0] : undefined;
}

/** Whether the nearby text, or the introduction of its list, names a sibling that has the file. */
function isInNamedSibling(
  { graph, home, folder }: ParsedSkill,
  mention: PathMention,
): boolean {
  const { page, path, isLink, isAnchored } = mention;
  if (isLink || isAnchored) return false;
  const { index, line, before, after } = page.getLocation(mention);
  const nearby = [
    page.findListIntro(line),
    page.lines[index - 1]?.text.slice(-120),
    before,
    after,
    page.lines[index + 1]?.text.slice(0, 120),
  ];
  const words = nearby.join(" ").match(/[\w\xc0-\uffff-]+/g) ?? [];
  const siblings = graph.listSiblings(home);
  return words.some((word) => {
    const sibling = siblings.get(word);
    return sibling && sibling !== folder && !isAbsent(resolve(sibling, path));
  });
}
