// Judges the files that a SKILL.md names: are they the skill's, and are they there?
import {
  child,
  dirname,
  isInside,
  relative,
  resolve,
} from "../../host/paths.ts";
import { isAbsent, peek } from "../../host/read.ts";
import type { Severity } from "../../skills/diagnostic.ts";
import { onceEach } from "../../text/once_each.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { severityOf } from "./cues.ts";
import { type Mention, mentionsOf } from "./mentions.ts";
import { leadOf } from "./names.ts";

export interface Broken extends Pick<Mention, "path" | "line"> {
  kind: "missing" | "case" | "outside";
  /** How sure we are that the skill's own file is meant. */
  severity: Severity;
  /** Absolute path of the file that is there instead. */
  found?: string;
}

/** Each path that does not resolve in the skill, once, at its surest mention. */
export const brokenMentions: (skill: ParsedSkill) => Broken[] = onceEach(
  judgeAll,
);

const RANK = { error: 2, warning: 1, info: 0 };

function judgeAll(skill: ParsedSkill): Broken[] {
  const there = skill.contents.filter(({ kind }) => kind).map(({ name }) =>
    name
  );
  const exact = new Set(["SKILL.md", ...there.map((name) => name.normalize())]);
  const anyCase = new Map(there.map((name) => [name.toLowerCase(), name]));
  const baseNames = new Set(there.map((name) => name.split("/").at(-1)));
  const broken = new Map<string, Broken>();
  for (const mention of mentionsOf(skill)) {
    if (exact.has(mention.path)) continue;
    const severity = severityOf(mention, exact, skill);
    if (!severity) continue;
    const target = resolve(skill.folder, mention.path);
    const path = relative(skill.folder, target);
    if (path === "" || exact.has(path.normalize())) continue;
    // An agent finds `references/api.md` from `references/api`.
    if (mention.form !== "link" && exact.has(`${path}.md`)) continue;
    // A bare name may stand for a file in any of the skill's folders.
    if (mention.form !== "link" && !mention.isAnchored && baseNames.has(path)) {
      continue;
    }
    const earlier = broken.get(path);
    if (earlier && RANK[severity] <= RANK[earlier.severity]) continue;

    // A link to another skill's SKILL.md only names that skill, which is allowed.
    if (path.endsWith("/SKILL.md") && !isAbsent(target)) continue;
    const cased = anyCase.get(path.toLowerCase());
    if (!cased && mayBeUnlisted(skill, target)) continue;
    if (!cased && isWithinReach(skill, mention)) continue;
    const found = cased
      ? resolve(skill.folder, cased)
      : findElsewhere(skill, mention, target) ??
        (path.includes("/") ? findInSibling(skill, mention, path) : undefined);
    if (!cased && isAnothers(skill, mention)) continue;
    const kind = cased ? "case" : found ? "outside" : "missing";
    broken.set(path, { path, line: mention.line, kind, severity, found });
  }
  return [...broken.values()];
}

/** A part of the skill could not be listed, and the file may lie there. */
export function mayBeUnlisted(skill: ParsedSkill, target: string): boolean {
  return isPartial(skill) && isInside(target, skill.folder) &&
    !isAbsent(target);
}

const isPartial = onceEach(({ contents }: ParsedSkill) =>
  contents.some(({ failure }) => failure)
);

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
    peek(resolve(original, path)) ||
    (isInside(target, original) && peek(target));
  if (graph.originalsOf(skillPath).some(isInOriginal)) return true;
  const owner = graph.ownerOf(skillPath);
  if (owner === "published" || owner === "installed") return false;
  if (!isInside(target, folder)) {
    return !isAbsent(target) || graph.isIgnored(home, target);
  }
  if (isAnchored || owner === "personal") return false;
  if (graph.rootsAbove(home).some((root) => peek(resolve(root, path)))) {
    return true;
  }
  // A command may run in one package of the project. Another skill's file is no such path.
  return path.includes("/") &&
    graph.pathsEndingIn(home, path).some((found) =>
      !peek(child(found.slice(0, -path.length), "SKILL.md"))
    );
}

/** The same file beside the skill, above it, or in a sibling skill. */
function findElsewhere(
  { folder, home, graph }: ParsedSkill,
  { path, isAnchored }: Mention,
  target: string,
): string | undefined {
  if (!isInside(target, folder)) return isAbsent(target) ? undefined : target;
  if (isAnchored || !path.includes("/")) return undefined;
  return [...new Set([home, dirname(home), ...graph.foldersAbove(home)])].map((
    root,
  ) => resolve(root, path)).find((path) => peek(path));
}

/** The sentence, or the one that leads to its list or table, names another skill that has the file. */
function isAnothers(
  { graph, home, folder, pages }: ParsedSkill,
  mention: Mention,
): boolean {
  if (mention.form === "link" || mention.isAnchored) return false;
  const { members } = graph.familyIn(home);
  const lead = mention.form === "fence" ? "" : leadOf(pages[0], mention.line);
  const words =
    [lead, mention.before, mention.after, ...mention.neighbours].join(" ")
      .match(
        /[\w\xc0-\uffff-]+/g,
      ) ?? [];
  return words.some((word) =>
    members.has(word) && members.get(word) !== folder &&
    !isAbsent(resolve(members.get(word)!, mention.path))
  );
}

/** The one sibling that has this file. None for an anchored path, which is the skill's own. */
function findInSibling(
  { graph, home }: ParsedSkill,
  { isAnchored }: Mention,
  path: string,
): string | undefined {
  const holders = isAnchored ? [] : graph.holdersOf(home, path);
  return holders.length === 1 ? resolve(holders[0], path) : undefined;
}
