// The names that a change took from skills, and whether a word is used as one.
import { basename } from "../../host/paths.ts";
import { SETTINGS_FILE } from "../../project/settings/file.ts";
import { ANY_WORD, type Name, namesIn } from "../graph/names.ts";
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

/** Three words or more, and no idiom such as "end-to-end". */
const COINED = /^(?!.*-(?:to|by|of|and|the|on|in)-).*-.*-/;

/**
 * Returns a function that finds those of `names` that a line of the file at `path`
 * uses for a skill. It must get the lines in order.
 */
export function nameFinder(
  names: Map<string, LostName>,
  path: string,
): (line: string) => Name[] {
  const isProse = /\.(?:md[cx]?|markdown|txt|rst)$|rules$/i.test(path);
  const hasPrompts = isProse ||
    /(?:^|\/)\.[\w-]+\/.*\.(?:ya?ml|toml|json)$/.test(path);
  const isSettings = basename(path) === SETTINGS_FILE;
  let isInList = false;

  function isSkill({ name, form, before, after }: Name): boolean {
    // No everyday word has a hyphen and stands in code, or beside the word "skill".
    const isCompound = name.includes("-");
    if (form === "path") return !names.get(name)!.isFolder;
    if (form === "named") return true;
    if (form === "call") {
      if (isCompound) return hasPrompts || /skill|prompt/i.test(before + after);
      // With one word, it may as well be a route or a shell's variable.
      if (before.endsWith("$")) return isProse && before.endsWith("`$");
      return hasPrompts && !/\b(?:GET|POST|PUT|PATCH|DELETE) .$/.test(before);
    }
    if (isSettings) return before.endsWith('"') && after.startsWith('"');
    if (isInList && /^[\s"'-]*$/.test(before)) return true;
    if (isProse && (COINED.test(name) || (isCompound && form === "marked"))) {
      return true;
    }
    return isCompound && /\bskills?\b/i.test(`${before} ${after}`);
  }

  return (line) => {
    if (names.size === 0) return [];
    const found = namesIn(
      line.replaceAll("\xa0", " "),
      ANY_WORD,
      (name) => names.has(name),
    ).filter(isSkill);
    isInList = /\bskills"? ?[:=] ?\[?$/i.test(line.trimEnd()) ||
      (isInList && /^\s*(?:- |"[^"]*",?$)/.test(line));
    return found;
  };
}
