// Finds where a skill sends the agent to another skill that is not there.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { BUILT_IN } from "../../harnesses/housekeeping.ts";
import { child, isInside, resolve } from "../../host/paths.ts";
import { tryStat } from "../../host/read.ts";
import { isHistory } from "../../project/fixtures.ts";
import type { Plugin } from "../../project/plugins.ts";
import { summaryOf } from "../../skills/skill.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { quote } from "../../text/escape.ts";
import { distinctBy, groupBy } from "../../text/group_by.ts";
import type { FixableFinding } from "../built_in.ts";
import { lineOf, type ParsedSkill } from "../parsed_skill.ts";
import { ANY_WORD, LIKELY_NAME, type Name, namesIn } from "./names.ts";
import { Page } from "./page.ts";
import * as wording from "./wording.ts";

const SENT =
  /\b(?:run|invoke|use|see|type|(?:off|delegate) to) (?:the )?[`*/]*$/i;
const ITEM = /^\s*(?:[-*+|]|\d+\.) [`*/]+$/;
const RELATED = /(?:elated|ther) [Ss]kills|(?:вязанные|ругие) (?:скил|навык)/;
const NAMES_SKILL = /[`*] skill|skills\//;
const DIRECTORY = /(?:^|[\s`"'(=]|_(?:DIR|ROOT)\W+)([\w./-]*skills\/)$/;
const SIBLINGS_FILE = /^\/((?:SKILL|(?:scripts|references)\/[\w/-]+)\.\w+)/;
/** "These come with plugin X:", or "from the X plugin". */
const FOREIGN = /\b(?<!this |our |same )plugin\b/i;

/** Each absent name once, at its surest mention. */
export function absentSkills(skill: ParsedSkill): FixableFinding[] {
  const line = lineOf(skill, "description");
  const pages = [new Page("", summaryOf(skill), line), ...skill.pages];
  const found = pages.filter(({ name }) => !isHistory(name)).flatMap((page) =>
    absentIn(page, skill)
  );
  const certain = found.filter(({ severity }) => severity === "warning");
  return distinctBy([...certain, ...found], ({ subject }) => subject!);
}

/** The description is a page with no name. */
function absentIn(page: Page, skill: ParsedSkill): FixableFinding[] {
  const { graph, home } = skill;
  const siblings = graph.siblingsIn(home);
  const plugins = graph.pluginsAround(home).filter(({ name }) =>
    page.text.includes(`${name}:`)
  );
  const isMain = page.name === "" || page.name === SKILL_FILE;
  if (!isMain && plugins.length === 0 && !NAMES_SKILL.test(page.text)) {
    return [];
  }
  const kind = page.name === "" || plugins.length > 0 ? ANY_WORD : LIKELY_NAME;
  const names = namesIn(page.text, kind, (name, plugin) => {
    if (plugin) return plugins.some((one) => one.name === plugin);
    return kind === LIKELY_NAME || name.includes("-");
  });
  const listed = amongSiblings(isMain ? names : [], page, siblings);
  // Every name of a collection may have gained a word.
  const shortened = graph.once(`shortened ${home}`, () => {
    const cut = (word: RegExp) =>
      [...siblings.keys()].map((name) => name.replace(word, ""));
    return new Set([/^\w+-/, /-\w+$/].flatMap(cut));
  });

  return names.flatMap((found) => {
    const { name, plugin } = found;
    if (!plugin && siblings.has(name)) return [];
    const isCertain = plugin
      ? !isScriptOrPattern(found)
      : isInSibling(found, skill);
    // A skill with no sibling may well have been copied alone.
    const isLikely = siblings.size > 1 && !plugin && !BUILT_IN.has(name) &&
      (listed.has(found) || isCalled(found) ||
        (found.form !== "plain" && shortened.has(name)));
    if (!(isCertain || isLikely) || wording.isPlaceholder(name)) return [];
    const { kind, line } = page.spotOf(found);
    // In a code block, only a command is no example.
    if (kind !== "prose" && !found.after.startsWith("/scripts/")) return [];
    if (wording.isElsewhere(found) || wording.tellsOfPast(found)) return [];
    const places = graph.placesNamed(home, name);
    const hasIt = ({ name, folder }: Plugin) =>
      name === plugin && places.some((place) => isInside(place, folder));
    const isForeign = places.length > 0 || FOREIGN.test(page.leadOf(line));
    if (isCertain ? plugins.some(hasIt) : isForeign) return [];
    const lack = plugin ? `The plugin ${plugin} has no skill` : "No skill is";
    return {
      path: page.name,
      line,
      severity: isCertain ? "warning" : "info",
      subject: name,
      cited: name,
      message: `${lack} named ${quote(name)}${slipFor(name, siblings)}`,
      hint: "Correct the name, or say that the skill comes from elsewhere.",
    };
  });
}

/** `npm run kit:build`, `kit:a:b`, `kit:v2/a` or `kit:do-*`. */
function isScriptOrPattern({ name, before, after }: Name): boolean {
  return /^:[\w/]|^-[*<{]/.test(after) || !/^[a-z]/.test(name) ||
    /\b(?:\w+ run|task|yarn|pnpm) $/.test(before);
}

/** A path through the directory that this skill lies in, or to a file that a sibling has now. */
function isInSibling(found: Name, skill: ParsedSkill): boolean {
  const { graph, home, entries } = skill;
  const file = SIBLINGS_FILE.exec(found.after)?.[1];
  const directory = file && DIRECTORY.exec(found.before)?.[1];
  if (!directory || (file !== SKILL_FILE && entries.has(file))) return false;
  // `skills/search/SKILL.md` is how an example is written.
  if (file === SKILL_FILE && !/\/skills\/$/.test(found.before)) return false;
  const folder = child(home, found.name);
  const leadsHome = (root: string) => resolve(root, directory) === home;
  const isOurs = graph.rootsAbove(home).some(leadsHome) ||
    (file !== SKILL_FILE && graph.siblingsWith(home, file).length > 0);
  return isOurs && !tryStat(folder) && !wording.isSupposed(found) &&
    !wording.isMade(found) &&
    !graph.checkoutOf(home).mayLack(folder);
}

/** "Use the `pdf-forms` skill", "run `/pdf-forms`", "(use `pdf-forms` instead)", "see pdf-forms." */
function isCalled({ name, form, before, after }: Name): boolean {
  // "When building a `pdf-editor` skill" is about one that does not exist yet.
  if (/\b(?:an?|new) \W*$/i.test(before)) return false;
  if (form === "named") return name.includes("-") || SENT.test(before);
  const isPointed = form === "call" || /^\W{0,3} instead\)/.test(after) ||
    /, see $/.test(before);
  const isInstalled = before.endsWith("skills/") && SIBLINGS_FILE.test(after);
  return name.includes("-") &&
    (isInstalled || (isPointed && SENT.test(before)));
}

/** The names under "Related skills", or in a list or a line in which most are siblings. */
function amongSiblings(
  names: Name[],
  page: Page,
  siblings: Map<string, string>,
): Set<Name> {
  const isSibling = ({ name }: Name) => siblings.has(name);
  const marked = names.filter(({ form }) =>
    form === "marked" || form === "call"
  );
  const isListed = ({ before }: Name) => ITEM.test(before);
  if (
    !marked.some(isSibling) &&
    !(marked.some(isListed) && RELATED.test(page.text))
  ) return new Set();
  const listOf = (name: Name) => {
    const { line } = page.spotOf(name);
    return isListed(name) ? page.leadOf(line) : String(line);
  };
  const isOfSkills = (list: Name[]) =>
    list.filter(isSibling).length > Math.max(1, list.length / 2) ||
    RELATED.test(listOf(list[0]));
  return new Set(groupBy(marked, listOf).filter(isOfSkills).flat());
}

/** Offers a sibling only if its name is a typing slip away. */
function slipFor(name: string, siblings: Map<string, string>): string {
  const slips = name.length < 6 ? 1 : 2;
  const meant = [...siblings.keys()].find((other) =>
    other !== name && other[0] === name[0] &&
    Math.abs(other.length - name.length) <= slips &&
    levenshteinDistance(name, other) <= slips
  );
  return meant ? `. Did you mean ${quote(meant)}?` : "";
}
