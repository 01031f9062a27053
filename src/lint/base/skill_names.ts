// The names that a change took from skills, and whether a word is used as one.
import { basename } from "../../host/paths.ts";
import type { Difference } from "./side.ts";

interface LostName {
  /** The skill's new name. */
  now?: string;
  /** Only the front matter changed, so a path with the name still holds. */
  isFolder: boolean;
}

/** Some harnesses call a skill by its name, and others by that of its folder. */
export function lostNames(
  { base, now, successors, present }: Difference,
): Map<string, LostName> {
  const folders = [...present].filter((path) =>
    present.has(`${path}/SKILL.md`)
  );
  const folderNames = new Set(folders.map((folder) => basename(folder)));
  const taken = new Set([
    ...now.skills.map(({ name }) => name),
    // A skill that this run did not check may have the name.
    ...folders.filter((at) => !now.held.has(at)).map((at) => basename(at)),
  ]);
  const lost = new Map<string, LostName>();
  for (const [folder, { name }] of base.held) {
    const successor = now.held.get(successors.get(folder)!);
    for (const old of new Set([name, basename(folder) || name])) {
      const isFolder = folderNames.has(old);
      if (taken.has(old) || (isFolder && old !== name)) continue;
      lost.set(old, { now: successor?.name, isFolder });
    }
  }
  return lost;
}

const WORD = /[\p{L}\p{N}_]+(?:-+[\p{L}\p{N}_]+)*/gu;
const CONTEXT = 200;

/** What stands before a name that is called or listed as a skill. */
const BEFORE = [
  /\bskill(?:[_-]?name)?s?["']?[:=(] *(?:["'[]*[\w:-]+["']?, *)*["'[`]*(?:[\w-]+:)?$/i,
  /(?:\bskills?|навык\p{L}*|скилл\p{L}*) +[`"'*«]+$/iu,
  /(?:--skill[ =]|skillcat show )$/,
];
/** Three words or more, and no idiom such as "end-to-end". */
const COINED = /^(?!.*-(?:to|by|of|and|the|on|in)-).*-.*-/;
/** `/deploy`, `/kit:deploy` and `$deploy`. */
const CALL = /(?:^|[\s`"'(*[])(?:\/(?:[\w-]+:)?|\$)$/;

/**
 * Returns a function that gives those of `names` that a line of the file at `path`
 * uses for a skill. It must get the lines in order.
 */
export function nameFinder(
  names: Map<string, LostName>,
  path: string,
): (line: string) => string[] {
  const isProse = /\.(?:md[cx]?|markdown|txt|rst)$|rules$/i.test(path);
  const hasPrompts = isProse ||
    /(?:^|\/)\.[\w-]+\/.*\.(?:ya?ml|toml|json)$/.test(path);
  const isSettings = /(?:^|\/)skillcat\.json$/.test(path);
  let isInList = false;

  function isSkill(name: string, before: string, after: string): boolean {
    // No everyday word has a hyphen and stands in code, or beside the word "skill".
    const isCompound = name.includes("-");
    if (/^\.\w/.test(after)) return false;
    if (/skills[\\/]$/.test(before) || /^[\\/]SKILL\.md/.test(after)) {
      return !names.get(name)!.isFolder;
    }
    if (BEFORE.some((cue) => cue.test(before))) return true;
    if (/^[\\/]/.test(after)) return false;
    if (CALL.test(before)) {
      // With one word, it may as well be a route or a shell's variable.
      return isCompound
        ? hasPrompts || /skill|prompt/i.test(before + after)
        : hasPrompts && !/\b(?:GET|POST|PUT|PATCH|DELETE) .$/.test(before) &&
          (before.endsWith("$") ? isProse && /`.$/.test(before) : true);
    }
    if (/[\\/.@-]$/.test(before)) return false;
    if (isSettings) return before.endsWith('"') && after.startsWith('"');
    if (isInList && /^[\s"'-]*$/.test(before)) return true;
    if (/^[`"'*]+ skill\b/i.test(after)) return true;
    if (/\bthe $/i.test(before) && /^ skill\b/.test(after)) return true;
    if (isProse && COINED.test(name)) return true;
    return isCompound &&
      (/\bskills?\b/i.test(`${before} ${after}`) ||
        (isProse && /(?:`|\*\*)$/.test(before) && /^(?:`|\*\*)/.test(after)));
  }

  return (line) => {
    line = line.replaceAll("\xa0", " ");
    const found = [...line.matchAll(WORD)].filter(({ 0: word, index }) => {
      const end = index + word.length;
      return names.has(word) && isSkill(
        word,
        line.slice(Math.max(0, index - CONTEXT), index),
        line.slice(end, end + CONTEXT),
      );
    });
    isInList = /\bskills"? ?[:=] ?\[?$/i.test(line.trimEnd()) ||
      (isInList && /^\s*(?:- |"[^"]*",?$)/.test(line));
    return [...new Set(found.map(([word]) => word))];
  };
}
