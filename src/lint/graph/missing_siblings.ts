// Finds where a skill sends the agent to another skill that does not exist.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { BUILT_IN_NAMES } from "../../harnesses/housekeeping.ts";
import { child, isInside, resolve } from "../../host/paths.ts";
import { tryStat } from "../../host/read.ts";
import { isChangelog } from "../../project/fixtures.ts";
import { getFullDescription } from "../../skills/skill.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { quote } from "../../text/escape.ts";
import { distinctBy, groupBy } from "../../text/group_by.ts";
import type { RuleFinding } from "../built_in.ts";
import { findKeyLine, type ParsedSkill } from "../parsed_skill.ts";
import {
  ANY_WORD,
  findNameMentions,
  LIKELY_NAME,
  type NameMention,
} from "./names.ts";
import { Page } from "./page.ts";
import * as wording from "./wording.ts";

const USE_BEFORE =
  /\b(?:run|invoke|use|see|type|(?:off|delegate) to) (?:the )?[`*/]*$/i;
const MARKED_LIST_ITEM = /^\s*(?:[-*+|]|\d+\.) [`*/]+$/;
/** "Related skills" or "Other skills", in English or Russian. */
const RELATED_SKILLS =
  /(?:elated|ther) [Ss]kills|(?:вязанные|ругие) (?:скил|навык)/;
/** Captures the path before a name, such as `.claude/skills/`. */
const DIRECTORY_BEFORE = /(?:^|[\s`"'(=]|_(?:DIR|ROOT)\W+)([\w./-]*skills\/)$/;
/** Captures the path after a name, such as `scripts/a.py`. */
const SKILL_FILE_AFTER = /^\/((?:SKILL|(?:scripts|references)\/[\w/-]+)\.\w+)/;
/** As in "These come with plugin X:", or "from the X plugin". */
const OTHER_PLUGIN = /\b(?<!this |our |same )plugin\b/i;

/** Reports each missing skill once, at a certain mention if there is one. */
export function findMissingSiblings(skill: ParsedSkill): RuleFinding[] {
  // The description is checked as a page with no name.
  const line = findKeyLine(skill, "description");
  const found = [new Page("", getFullDescription(skill), line), ...skill.pages]
    .filter(({ name }) => !isChangelog(name))
    .flatMap((page) => checkSkillNames(page, skill));
  const certain = found.filter(({ severity }) => severity === "warning");
  return distinctBy([...certain, ...found], ({ subject }) => subject!);
}

function checkSkillNames(page: Page, skill: ParsedSkill): RuleFinding[] {
  const siblings = skill.graph.listSiblings(skill.home);
  const names = findCandidateNames(page, skill);
  const listed = new Set(findListedWithSiblings(names, page, siblings));
  return names.flatMap((found) => {
    const { name, plugin } = found;
    if (plugin) {
      if (isScriptOrPattern(found)) return [];
      return reportMissingSkill(found, "warning", page, skill);
    }
    if (siblings.has(name)) return [];
    if (isPathIntoSibling(found, skill)) {
      return reportMissingSkill(found, "warning", page, skill);
    }
    // A skill with no sibling may well have been copied alone.
    if (siblings.size <= 1 || BUILT_IN_NAMES.has(name)) return [];
    const isLikelySkill = listed.has(found) || isToBeUsed(found) ||
      (found.form !== "plain" && isShortenedSibling(name, skill));
    return isLikelySkill ? reportMissingSkill(found, "info", page, skill) : [];
  });
}

/** Whether the page is the description or the body of `SKILL.md`. */
function isMainPage({ name }: Page): boolean {
  return name === "" || name === SKILL_FILE;
}

function findCandidateNames(
  page: Page,
  { graph, home }: ParsedSkill,
): NameMention[] {
  const { text } = page;
  const plugins = graph.listPlugins(home).map(({ name }) => name)
    .filter((name) => text.includes(`${name}:`));
  if (page.name === "" || plugins.length > 0) {
    const isWanted = (name: string, plugin?: string) =>
      plugin ? plugins.includes(plugin) : name.includes("-");
    return findNameMentions(text, ANY_WORD, isWanted);
  }
  const mayNameSkills = isMainPage(page) || /[`*] skill|skills\//.test(text);
  return mayNameSkills ? findNameMentions(text, LIKELY_NAME, () => true) : [];
}

/** Reports a name, unless it is an example or may belong to something other than a sibling. */
function reportMissingSkill(
  found: NameMention,
  severity: "warning" | "info",
  page: Page,
  { graph, home }: ParsedSkill,
): RuleFinding[] {
  const { name, plugin, after } = found;
  if (wording.isPlaceholder(name)) return [];
  const { kind, line } = page.getLocation(found);
  // In a code block, everything but the path of a script counts as an example.
  if (kind !== "prose" && !after.startsWith("/scripts/")) return [];
  if (wording.isSaidToBeExternal(found) || wording.isSaidToBeGone(found)) {
    return [];
  }
  if (plugin) {
    const places = graph.findByName(home, name);
    const isInPlugin = graph.listPlugins(home).some(({ name, folder }) =>
      name === plugin && places.some((place) => isInside(place, folder))
    );
    if (isInPlugin) return [];
  } else if (severity === "info") {
    if (graph.findByName(home, name).length > 0) return [];
    if (OTHER_PLUGIN.test(page.findListIntro(line))) return [];
  }
  const problem = plugin ? `The plugin ${plugin} has no skill` : "No skill is";
  const suggestion = suggestSibling(name, graph.listSiblings(home));
  return [{
    path: page.name,
    line,
    severity,
    subject: name,
    cited: name,
    message: `${problem} named ${quote(name)}${suggestion}`,
    hint: "Correct the name, or say that the skill comes from elsewhere.",
  }];
}

/** As in `npm run kit:build`, `kit:a:b`, `kit:v2/a` or `kit:do-*`. */
function isScriptOrPattern({ name, before, after }: NameMention): boolean {
  return /^:[\w/]|^-[*<{]/.test(after) || !/^[a-z]/.test(name) ||
    /\b(?:\w+ run|task|yarn|pnpm) $/.test(before);
}

/** Whether the name is in a path through this skill's directory, or to a file that a sibling has now. */
function isPathIntoSibling(found: NameMention, skill: ParsedSkill): boolean {
  const { graph, home, entries } = skill;
  const file = SKILL_FILE_AFTER.exec(found.after)?.[1];
  const directory = file && DIRECTORY_BEFORE.exec(found.before)?.[1];
  if (!directory) return false;
  if (file === SKILL_FILE) {
    // Examples are usually written as `skills/search/SKILL.md`, with no folder before it.
    if (!found.before.endsWith("/skills/")) return false;
  } else if (entries.has(file)) return false;
  const isOurDirectory =
    graph.findRoots(home).some((root) => resolve(root, directory) === home) ||
    (file !== SKILL_FILE && graph.findInSiblings(home, file).length > 0);
  const folder = child(home, found.name);
  return isOurDirectory && !tryStat(folder) && !wording.isHypothetical(found) &&
    !wording.isCreated(found) &&
    !graph.getWorkTree(home).mayExistElsewhere(folder);
}

/** As in "Use the `pdf-forms` skill", "run `/pdf-forms`", "(use `pdf-forms` instead)" or ", see pdf-forms". */
function isToBeUsed({ name, form, before, after }: NameMention): boolean {
  // "When building a `pdf-editor` skill" is about one that does not exist yet.
  if (/\b(?:an?|new) \W*$/i.test(before)) return false;
  if (form === "named") return name.includes("-") || USE_BEFORE.test(before);
  if (!name.includes("-")) return false;
  if (before.endsWith("skills/") && SKILL_FILE_AFTER.test(after)) return true;
  const isReferral = form === "call" || /^\W{0,3} instead\)/.test(after) ||
    before.endsWith(", see ");
  return isReferral && USE_BEFORE.test(before);
}

/** Whether a sibling has this name with one more word, as when a collection gains a prefix. */
function isShortenedSibling(name: string, skill: ParsedSkill): boolean {
  const { graph, home } = skill;
  const shortNames = graph.once(
    `short names ${home}`,
    () =>
      new Set([...graph.listSiblings(home).keys()].flatMap((sibling) => [
        sibling.replace(/^\w+-/, ""),
        sibling.replace(/-\w+$/, ""),
      ])),
  );
  return shortNames.has(name);
}

/** Finds the names under "Related skills", or in a list or a line where most names are siblings. */
function findListedWithSiblings(
  names: NameMention[],
  page: Page,
  siblings: Map<string, string>,
): NameMention[] {
  if (!isMainPage(page)) return [];
  const isSibling = ({ name }: NameMention) => siblings.has(name);
  const isItem = ({ before }: NameMention) => MARKED_LIST_ITEM.test(before);
  const marked = names.filter(({ form }) => ["marked", "call"].includes(form));
  const mayListSkills = marked.some(isSibling) ||
    (marked.some(isItem) && RELATED_SKILLS.test(page.text));
  if (!mayListSkills) return [];
  // A list is known by its introduction, and a line by its number.
  const listKey = (name: NameMention) => {
    const { line } = page.getLocation(name);
    return isItem(name) ? page.findListIntro(line) : String(line);
  };
  return groupBy(marked, listKey).filter((list) =>
    list.filter(isSibling).length > Math.max(1, list.length / 2) ||
    RELATED_SKILLS.test(listKey(list[0]))
  ).flat();
}

/** Suggests a sibling only if the name looks like a typo of it. */
function suggestSibling(name: string, siblings: Map<string, string>): string {
  const maxEdits = name.length < 6 ? 1 : 2;
  const meant = [...siblings.keys()].find((other) =>
    other !== name && other[0] === name[0] &&
    Math.abs(other.length - name.length) <= maxEdits &&
    levenshteinDistance(name, other) <= maxEdits
  );
  return meant ? `. Did you mean ${quote(meant)}?` : "";
}
