// Judges the files that a SKILL.md names: are they the skill's, and are they there?
import { dirname, isInside, relative, resolve } from "../../host/paths.ts";
import { isAbsent, peek } from "../../host/read.ts";
import type { Severity } from "../../skills/diagnostic.ts";
import { onceEach } from "../../text/once_each.ts";
import type { Subject } from "../subject.ts";
import { sureness } from "./cues.ts";
import type { Mention } from "./mention.ts";
import { mentionsOf } from "./mentions.ts";

export interface Broken extends Pick<Mention, "path" | "line"> {
  kind: "missing" | "case" | "outside";
  /** How sure we are that the skill's own file is meant. */
  severity: Severity;
  /** Absolute path of the file that is there instead. */
  found?: string;
}

/** Each path that does not resolve in the skill, once, at its surest mention. */
export const brokenMentions: (skill: Subject) => Broken[] = onceEach(judgeAll);

const RANK = { error: 2, warning: 1, info: 0 };

function judgeAll(skill: Subject): Broken[] {
  const there = skill.contents.filter(({ kind }) => kind).map(({ name }) =>
    name
  );
  const exact = new Set(["SKILL.md", ...there.map((name) => name.normalize())]);
  const claims = mentionsOf(skill).flatMap((mention) => {
    const severity = !exact.has(mention.path) &&
      sureness(mention, exact, skill);
    return severity ? { mention, severity } : [];
  });
  if (claims.length === 0) return [];
  const anyCase = new Map(there.map((name) => [name.toLowerCase(), name]));
  const baseNames = new Set(there.map((name) => name.split("/").at(-1)));
  const broken = new Map<string, Broken>();
  for (const { mention, severity } of claims) {
    const target = resolve(skill.folder, mention.path);
    const path = relative(skill.folder, target);
    if (path === "" || exact.has(path.normalize())) continue;
    // An agent finds `references/api.md` from `references/api`.
    if (mention.form !== "link" && exact.has(`${path}.md`)) continue;
    // A bare name may stand for a file in any of the skill's folders.
    if (mention.form !== "link" && !mention.isAnchored && baseNames.has(path)) {
      continue;
    }
    if (
      RANK[severity] <=
        (broken.has(path) ? RANK[broken.get(path)!.severity] : -1)
    ) continue;

    // A link to another skill is a pointer by name.
    if (path.endsWith("/SKILL.md") && !isAbsent(target)) continue;
    const cased = anyCase.get(path.toLowerCase());
    if (!cased && mayBeUnlisted(skill, target)) continue;
    const found = cased
      ? resolve(skill.folder, cased)
      : elsewhere(skill, mention, target) ??
        (path.includes("/") ? inSibling(skill, mention, path) : undefined);
    if (!cased && isAnothers(skill, mention)) continue;
    const kind = cased ? "case" : found ? "outside" : "missing";
    broken.set(path, { path, line: mention.line, kind, severity, found });
  }
  return [...broken.values()];
}

/** A part of the skill could not be listed, and the file may lie there. */
export function mayBeUnlisted(skill: Subject, target: string): boolean {
  return isPartial(skill) && isInside(target, skill.folder) &&
    !isAbsent(target);
}

const isPartial = onceEach(({ contents }: Subject) =>
  contents.some(({ failure }) => failure)
);

/** The same file beside the skill, above it, or in a sibling skill. */
function elsewhere(
  { folder, home, graph }: Subject,
  { path, isAnchored }: Mention,
  target: string,
): string | undefined {
  if (!isInside(target, folder)) return isAbsent(target) ? undefined : target;
  if (isAnchored || !path.includes("/")) return undefined;
  return [...new Set([home, dirname(home), ...graph.foldersAbove(home)])].map((
    root,
  ) => resolve(root, path)).find((path) => peek(path));
}

/** The sentence names another skill, which has the file. */
function isAnothers(
  { graph, home, folder }: Subject,
  mention: Mention,
): boolean {
  if (mention.form === "link" || mention.isAnchored) return false;
  const { members } = graph.familyIn(home);
  const words =
    [mention.before, mention.after, ...mention.neighbours].join(" ").match(
      /[\w\xc0-\uffff-]+/g,
    ) ?? [];
  return words.some((word) =>
    members.has(word) && members.get(word) !== folder &&
    !isAbsent(resolve(members.get(word)!, mention.path))
  );
}

/** The one sibling that has this file. A prefix says whose the file is, and a common name tells nothing. */
function inSibling(
  { graph, home }: Subject,
  { isAnchored }: Mention,
  path: string,
): string | undefined {
  const holders = isAnchored ? [] : graph.holdersOf(home, path);
  return holders.length === 1 ? resolve(holders[0], path) : undefined;
}
