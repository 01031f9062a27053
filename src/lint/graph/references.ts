// Judges the files that a SKILL.md names: are they the skill's, and are they there?
import { dirname, isInside, relative, resolve } from "../../host/paths.ts";
import { isAbsent, tryStat } from "../../host/read.ts";
import type { Severity } from "../../skills/diagnostic.ts";
import { onceEach } from "../../text/once_each.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { type Mention, mentionsOf } from "./mentions.ts";
import { severityOf } from "./verdict.ts";

export interface Broken {
  path: string;
  line: number;
  kind: "missing" | "case" | "outside";
  /** How sure we are that the skill's own file is meant. */
  severity: Severity;
  /** Absolute path of the file that is there instead. */
  found?: string;
}

const RANK = { error: 2, warning: 1, info: 0 };

/** Each path that does not resolve in the skill, once, at its surest mention. */
export const brokenMentions = onceEach((skill: ParsedSkill): Broken[] => {
  const broken = new Map<string, Broken>();
  for (const mention of mentionsOf(skill)) {
    const severity = !skill.entries.has(mention.path) &&
      severityOf(mention, skill);
    if (!severity) continue;
    const path = relative(skill.folder, resolve(skill.folder, mention.path));
    const earlier = broken.get(path);
    if (earlier && RANK[severity] <= RANK[earlier.severity]) continue;
    const fault = faultOf(mention, path, skill);
    const { line } = mention.page.spotOf(mention);
    if (fault) broken.set(path, { path, line, severity, ...fault });
  }
  return [...broken.values()];
});

function faultOf(
  mention: Mention,
  path: string,
  skill: ParsedSkill,
): Pick<Broken, "kind" | "found"> | undefined {
  const { isLink, isAnchored } = mention;
  const target = resolve(skill.folder, path);
  if (isThere(skill, path || ".")) return undefined;
  // An agent finds `references/api.md` without its folder or its extension, and `a.ts` from `a.js`.
  const meant = [`${path}.md`, path.replace(/js$/, "ts")];
  if (!isLink && meant.some((name) => skill.entries.has(name))) return;
  const { byLowerCase, baseNames } = namesOf(skill);
  if (!isLink && !isAnchored && baseNames.has(path)) return undefined;
  // A link to another skill's SKILL.md only names that skill, which is allowed.
  if (path.endsWith("/SKILL.md") && !isAbsent(target)) return undefined;
  const cased = byLowerCase.get(path.toLowerCase());
  if (cased) return { kind: "case", found: resolve(skill.folder, cased) };
  if (isWithinReach(skill, mention) || isAnothers(skill, mention)) {
    return undefined;
  }
  const found = findElsewhere(skill, mention, target);
  return { kind: found ? "outside" : "missing", found };
}

const namesOf = onceEach(({ entries, contents }: ParsedSkill) => ({
  byLowerCase: new Map([...entries].map((name) => [name.toLowerCase(), name])),
  baseNames: new Set([...entries].map((name) => name.split("/").at(-1))),
  isPartial: contents.some(({ failure }) => failure),
}));

/** Whether the skill has the file, perhaps in a part of it that could not be listed. */
export function isThere(skill: ParsedSkill, path: string): boolean {
  if (path === "." || skill.entries.has(path.normalize())) return true;
  return !path.startsWith("..") && namesOf(skill).isPartial &&
    !isAbsent(resolve(skill.folder, path));
}

/**
 * Whether the path leads to a file that this skill may count on: one of its
 * original or, unless it has to stand alone, one of its project.
 */
export function isWithinReach(
  { graph, home, folder, path: skillPath }: ParsedSkill,
  { path, isAnchored }: Pick<Mention, "path" | "isAnchored">,
): boolean {
  const target = resolve(folder, path);
  const isInOriginal = (original: string) =>
    tryStat(resolve(original, path)) ||
    (isInside(target, original) && tryStat(target));
  if (graph.originalsOf(skillPath).some(isInOriginal)) return true;
  const owner = graph.ownerOf(skillPath);
  if (owner === "published" || owner === "installed") return false;
  if (!isInside(target, folder)) {
    return !isAbsent(target) || graph.checkoutOf(home).mayLack(target);
  }
  if (isAnchored || owner === "personal") return false;
  if (graph.rootsAbove(home).some((root) => tryStat(resolve(root, path)))) {
    return true;
  }
  // A command may run in one package of the project. Another skill's file is no such path.
  return path.includes("/") &&
    graph.pathsEndingIn(home, path).some((found) =>
      !tryStat(`${found.slice(0, -path.length)}SKILL.md`)
    );
}

/** The same file beside the skill, above it, or in the one sibling that has it. */
function findElsewhere(
  { folder, home, graph }: ParsedSkill,
  { path, isAnchored }: Mention,
  target: string,
): string | undefined {
  if (!isInside(target, folder)) return isAbsent(target) ? undefined : target;
  if (isAnchored || !path.includes("/")) return undefined;
  const roots = [dirname(home), ...graph.rootsAbove(home)];
  const [only, ...others] = graph.siblingsWith(home, path);
  return roots.map((root) => resolve(root, path)).find(tryStat) ??
    (others.length === 0 ? only : undefined);
}

/** The sentence, or the one that leads to its list or table, names another skill that has the file. */
function isAnothers(
  { graph, home, folder }: ParsedSkill,
  mention: Mention,
): boolean {
  const { page, path, isLink, isAnchored } = mention;
  if (isLink || isAnchored) return false;
  const members = graph.siblingsIn(home);
  const { index, line, before, after } = page.spotOf(mention);
  const [above, below] = [index - 1, index + 1].map((at) =>
    page.lines[at]?.text
  );
  const sentence = [
    page.leadOf(line),
    above?.slice(-120),
    before,
    after,
    below?.slice(0, 120),
  ];
  const isHolder = (name: string) =>
    members.has(name) && members.get(name) !== folder &&
    !isAbsent(resolve(members.get(name)!, path));
  return (sentence.join(" ").match(/[\w\xc0-\uffff-]+/g) ?? []).some(isHolder);
}
