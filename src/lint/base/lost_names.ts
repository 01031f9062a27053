// Finds the skill names that a change removed, and where a file still uses them.
import { basename } from "../../host/paths.ts";
import { SETTINGS_FILE } from "../../project/settings/file.ts";
import {
  ANY_WORD,
  findNameMentions,
  type NameMention,
} from "../graph/names.ts";
import type { BaseDiff } from "./difference.ts";

export type LostNames = Map<string, {
  /** It is absent if the skill was removed. */
  newName?: string;
  /** Whether only the front matter changed, so that a path with the name still works. */
  isStillFolder: boolean;
}>;

/** Some harnesses call a skill by its name and others by that of its folder, so both count. */
export function findLostNames(diff: BaseDiff): LostNames {
  const { base, now, successors, present } = diff;
  const folders = [...present].filter((path) =>
    present.has(`${path}/SKILL.md`)
  );
  const folderNames = new Set(folders.map((folder) => basename(folder)));
  // A skill that this run did not check may have the name too.
  const unchecked = folders.filter((folder) => !now.skillsByFolder.has(folder));
  const namesInUse = new Set([
    ...now.skills.map(({ name }) => name),
    ...unchecked.map((folder) => basename(folder)),
  ]);
  const lost: LostNames = new Map();
  for (const [folder, { name }] of base.skillsByFolder) {
    const newName = now.skillsByFolder.get(successors.get(folder)!)?.name;
    for (const old of new Set([name, basename(folder) || name])) {
      const isStillFolder = folderNames.has(old);
      if (namesInUse.has(old) || (isStillFolder && old !== name)) continue;
      lost.set(old, { newName, isStillFolder });
    }
  }
  return lost;
}

const PROSE_FILE = /\.(?:md[cx]?|markdown|txt|rst)$|rules$/i;
/** A settings file in a hidden folder, such as a workflow. It may hold prompts. */
const HIDDEN_SETTINGS = /(?:^|\/)\.[\w-]+\/.*\.(?:ya?ml|toml|json)$/;
/** `skills:` or `"skills": [` at the end of a line. */
const SKILL_LIST_START = /\bskills"? ?[:=] ?\[?$/i;
const YAML_OR_JSON_ITEM = /^\s*(?:- |"[^"]*",?$)/;
/** Three or more words that are no idiom, as "end-to-end" is. */
const INVENTED_NAME = /^(?!.*-(?:to|by|of|and|the|on|in)-).*-.*-/;

/** For each line of the file at `path`, lists the lost names that it uses for a skill. */
export function findNameUses(
  lines: string[],
  path: string,
  names: LostNames,
): NameMention[][] {
  if (names.size === 0) return lines.map(() => []);
  const isLost = (name: string) => names.has(name);
  let isInSkillList = false;
  return lines.map((line) => {
    const uses = findNameMentions(
      line.replaceAll("\xa0", " "),
      ANY_WORD,
      isLost,
    )
      .filter((use) =>
        use.form === "path"
          ? !names.get(use.name)!.isStillFolder
          : meansSkill(use, path, isInSkillList)
      );
    isInSkillList = SKILL_LIST_START.test(line.trimEnd()) ||
      (isInSkillList && YAML_OR_JSON_ITEM.test(line));
    return uses;
  });
}

/** Whether a name stands for the skill here, and is not an everyday word. */
function meansSkill(
  { name, form, before, after }: NameMention,
  path: string,
  isInSkillList: boolean,
): boolean {
  if (form === "named") return true;
  const isProse = PROSE_FILE.test(path);
  const hasHyphen = name.includes("-");
  if (form === "call") {
    const mayHavePrompts = isProse || HIDDEN_SETTINGS.test(path);
    if (hasHyphen) {
      return mayHavePrompts || /skill|prompt/i.test(before + after);
    }
    // A single word may as well be a shell variable or an HTTP route.
    if (before.endsWith("$")) return isProse && before.endsWith("`$");
    return mayHavePrompts && !/\b(?:GET|POST|PUT|PATCH|DELETE) .$/.test(before);
  }
  if (basename(path) === SETTINGS_FILE) {
    return before.endsWith('"') && after.startsWith('"');
  }
  if (isInSkillList && /^[\s"'-]*$/.test(before)) return true;
  // An everyday word with a hyphen is seldom in backticks, in bold, or near "skill".
  if (!hasHyphen) return false;
  if (isProse && (form === "marked" || INVENTED_NAME.test(name))) return true;
  return /\bskills?\b/i.test(`${before} ${after}`);
}
