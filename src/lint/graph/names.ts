// Finds the names that a skill's text gives to other skills, and no sibling has.
import { basename, child, dirname } from "../../host/paths.ts";
import { peek } from "../../host/read.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { indexBy } from "../../text/group_by.ts";
import { matchAt, matchesAt, matchesIn } from "../../text/matches.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { isPlaceholderPath } from "./cues.ts";
import type { Family } from "./graph.ts";
import { mentionsOf } from "./mentions.ts";
import type { Page } from "./page.ts";

export interface Named {
  name: string;
  /** The page that names it. */
  path: string;
  line: number;
  /** `sure`: the name can only mean a skill. `likely`: it does if a sibling has a similar name. */
  claim: "sure" | "likely";
}

/** What tells the siblings from other names. */
export interface Siblings extends Pick<Family, "members"> {
  /** Whether the `plugin` of `plugin:name` is this one. */
  isOurs(plugin?: string): boolean;
}

export const NAME = "[a-z][a-z0-9]{0,40}(?:-[a-z0-9]{1,40}){0,7}";

/** The sentence allows that the skill is someone else's, or is yet to be. */
export const ELSEWHERE =
  /\b(?:if (?:\S+ ){0,4}(?:available|installed|present|exists?)|when (?:available|installed)|external|third-party|optional|marketplace|install(?:ed|able)?|built-in|bundled|upstream|e\.g\.|for example|example for|adapted from|inspired by|formerly|renamed|replaces|deprecated|planned|future|not (?:\w+ )?yet|coming soon|does not exist|skills? from \W?[\w-]+\/[\w-]+(?![\w/-]|\.\w))|https?:/i;

const NOUN = /[Ss]kill\b|[Сс]килл?[а-я]{0,2} |[Нн]авык[а-я]{0,2} /g;
const BEFORE_NOUN = new RegExp(
  `(?:^|[\\s(])(\`|\\*\\*?|\\*\\*\`|"|)/?(?:(${NAME}):)?(${NAME})[\`*"]{0,3} $`,
);
const KIND =
  /(?<=[`*] )(?:(?!(?:as?|an|is|in|of|and|or|for|to|the|this|that|per|with|from|by) )[a-z]{3,15} ){1,2}$/;
const AFTER_NOUN = new RegExp(
  `:? ?(?:\\*\\*)?\`/?(?:(${NAME}):)?(${NAME})\``,
  "y",
);
const SENDING =
  /\b(?:use|using|see|consult|read|check|invoke|load|run|call|follow|try|via|refer to|(?:hand|delegate|defer)\w*(?: off)? to|switch to):? (?:the )?$/i;
/** Only a name with a hyphen, or with its plugin, counts. */
const SLASH = new RegExp(
  `/(?<![^\\s\`(*]/)(?=[a-z0-9]{1,41}[-:])(?:(${NAME}):)?(${NAME})(?=[\\s\`*,)]|\\.(?:\\s|$)|$)`,
  "y",
);
/** The match starts at the name's first hyphen, and the group is the word before it. */
const POINTING =
  /-(?<=(?:[Ss]ee|[Uu]se|[Ii]nvoke|(?:off|[Dd]elegate|[Rr]oute|[Dd]efer) to|→) [`*]{0,2}([a-z][a-z0-9]{0,40})-)[a-z0-9]{1,40}(?:-[a-z0-9]{1,40}){0,6}(?=[`*]|[.,;)](?:\s|$)| instead|$)/my;

const GROUPED = new RegExp(
  `/(?<=(?:[\`*]|\\b(?:[Ss]ee|[Uu]se) )(${NAME})/)(${NAME})(?![\\w/-]|\\.\\w)`,
  "y",
);

/** "These come with plugin X:", or a heading that ends in "from the X plugin". */
const FOREIGN =
  /\b(?<!this |our |same )plugin\b.*:\W{0,3}$|\b(?:from|with|by) (?!this |our )(?:\S+ ){0,3}plugin\b/i;
const TURNING_AWAY =
  /\b(?:when not to use|not for|do(?: not|n't) use (?:this|for|when)|out of scope)\b/i;
const BANNING = /\b(?:no|not|never|avoid|don't|deprecated|removed)\b|❌/i;
/** How far above an item its list may start. */
const MAX_LIST_LINES = 50;

/** A heading or a paragraph does; an indent or a list's marker does not. */
export function endsList(line: string): boolean {
  return /^(?:[^\s|*+\d-]|\*\*)/.test(line);
}

/** The heading or paragraph that introduces the item at a line. Empty if that is no item. */
export function leadOf({ lines, firstLine }: Page, line: number): string {
  const index = line - firstLine;
  const above = lines.slice(Math.max(0, index - MAX_LIST_LINES), index + 1);
  const lead = above.findLast(({ text }) => endsList(text));
  return lead && lead !== lines[index] ? lead.text.slice(-300) : "";
}

/** Whether the line is in a list of skills that are said to be another plugin's. */
export function isInForeignList(page: Page, line: number): boolean {
  return FOREIGN.test(leadOf(page, line));
}

/** Empty when the name is in code, or its sentence allows that the skill is absent. */
function claimAt(
  page: Page,
  offset: number,
  name: string,
  isSure: boolean,
): Named[] {
  const { kind, text, column, line } = page.spotAt(offset);
  const sentence = text.slice(Math.max(0, column - 100), column + 150);
  return kind === "prose" && !ELSEWHERE.test(sentence)
    ? [{ name, path: page.name, line, claim: isSure ? "sure" : "likely" }]
    : [];
}

/** "the `name` skill", and "skill `name`". */
export function namesByNoun(
  page: Page,
  { members, isOurs }: Siblings,
): Named[] {
  const { text } = page;
  return matchesIn(text, NOUN).flatMap(({ 0: noun, index }) => {
    const lead = text.slice(Math.max(0, index - 120), index);
    const after = matchAt(text, index + noun.length, AFTER_NOUN);
    // A word or two may follow the name: "**x-y** technique skill".
    const kind = KIND.exec(lead.slice(-40))?.[0] ?? "";
    const start = Math.max(
      0,
      lead.lastIndexOf(" ", lead.length - kind.length - 2),
    );
    const before = BEFORE_NOUN.exec(
      lead.slice(start, lead.length - kind.length),
    );
    const [mark, plugin, name] = after
      ? ["`", after[1], after[2]]
      : before?.slice(1) ?? [];
    if (
      !name || members.has(name) || (!mark && !name.includes("-")) ||
      !isOurs(plugin)
    ) return [];
    const words = after ? lead : lead.slice(0, start + before!.index + 1);
    // "When building a `pdf-editor` skill" is about a skill that does not exist yet.
    if (/\b(?:an?|new|separate) $/i.test(words)) return [];
    const isSent = SENDING.test(words);
    // Unmarked, it is as often an adjective: "a decision-support skill".
    const isDefinite = name.includes("-") && (isSent || /\bthe $/i.test(words));
    if (!isSent && (!mark || (kind && !after && !isDefinite))) return [];
    const isSure = mark.includes("`")
      ? name.includes("-") || isSent
      : isDefinite;
    return claimAt(page, index, name, isSure);
  });
}

/** `/name`, which may also be a route or a folder. */
export function namesBySlash(
  page: Page,
  { members, isOurs }: Siblings,
): Named[] {
  return matchesAt(page.text, "/", SLASH).flatMap(
    ({ 1: plugin, 2: name, index }) => {
      if (members.has(name) || !isOurs(plugin)) return [];
      const around = page.text.slice(Math.max(0, index - 60), index + 80);
      if (
        /\b(?:GET|POST|PUT|DELETE|endpoints?|routes?|URLs?|pages?|paths?|API)\b/i
          .test(around)
      ) return [];
      const isSent = /\b(?:run|invoke|use|type) (?:the )?[`*]*$/i.test(
        page.text.slice(Math.max(0, index - 20), index),
      );
      return claimAt(page, index, name, isSent || Boolean(plugin));
    },
  );
}

/** "For forms, see pdf-forms.", if the page points at a real sibling in the same way. */
export function namesByPointing(page: Page, { members }: Siblings): Named[] {
  const all = matchesAt(page.text, "-", POINTING).map((
    { 0: rest, 1: first, index },
  ) => {
    const end = index + rest.length;
    const after = page.text.slice(end, end + 11);
    const isInstead = /^[`*]{0,2} instead/.test(after);
    const isAside = /^[`*]{1,2} instead\)/.test(after);
    return { name: first + rest, index, isInstead, isAside };
  });
  const real = all.filter(({ name }) => members.has(name));
  const offersSibling = real.some(({ isInstead }) => isInstead);
  return all.flatMap(({ name, index, isInstead, isAside }) => {
    if (members.has(name)) return [];
    const { text, column, line } = page.spotAt(index);
    const before = `${leadOf(page, line)} ${
      text.slice(Math.max(0, column - 150), column)
    }`;
    // "Use `x-y` instead" names a skill where a task is turned away, and a tool
    // where another tool is banned.
    const isSure = isInstead && (offersSibling || TURNING_AWAY.test(before) ||
      (isAside && !BANNING.test(before)));
    return isSure || isAside || real.length > 0
      ? claimAt(page, index, name, isSure)
      : [];
  });
}

/** `group/name`, where the group is a folder or a plugin that holds skills. */
export function namesInGroups(page: Page, { graph }: ParsedSkill): Named[] {
  return matchesAt(page.text, "/", GROUPED).flatMap(
    ({ 1: group, 2: name, index }) => {
      const groups = graph.once("groups", () => {
        const homes = new Set(
          graph.skills.map(({ path }) => dirname(dirname(path))),
        );
        const folders = [...homes].map((home) =>
          basename(home) === "skills" ? dirname(home) : home
        );
        return indexBy(folders, (folder) => basename(folder));
      });
      const isAbsent = groups.get(group)?.every((folder) =>
        !peek(child(folder, name))
      );
      return isAbsent ? claimAt(page, index, name, name.includes("-")) : [];
    },
  );
}

/** A path through the folder of a sibling, as it is installed. */
export function namesInPaths(
  skill: ParsedSkill,
  { members }: Siblings,
): Named[] {
  const { graph, home } = skill;
  return mentionsOf(skill).flatMap(
    ({ path, line, before, after }) => {
      const [, prefix, name, rest] =
        /^(.*)\bskills\/([a-z][\w-]*)\/(.+\.\w+)$/.exec(path) ?? [];
      if (
        !name || members.has(name) || isPlaceholderPath(`${name}/${rest}`) ||
        ELSEWHERE.test(before + after) ||
        // Then `name` is a folder of skills, not a skill.
        rest.endsWith(`/${SKILL_FILE}`)
      ) return [];
      const isHere = home.replaceAll("\\", "/").endsWith(`/${prefix}skills`);
      const isMoved = rest !== SKILL_FILE &&
        graph.holdersOf(home, rest).length > 0;
      // `skills/search/SKILL.md` is how an example is written.
      if (!isMoved && !name.includes("-")) return [];
      return {
        name,
        path: SKILL_FILE,
        line,
        claim: isHere || isMoved ? "sure" : "likely",
      };
    },
  );
}
