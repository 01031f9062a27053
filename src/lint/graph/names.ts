// Finds the names that a skill's text gives to other skills, and no sibling has.
import { SKILL_FILE } from "../../skills/walk.ts";
import { matchAt, matchesAt } from "../../text/matches.ts";
import type { Subject } from "../subject.ts";
import { isPlaceholderPath } from "./cues.ts";
import type { Family } from "./graph.ts";
import { mentionsOf } from "./mentions.ts";
import type { Page } from "./page.ts";

export interface Named {
  name: string;
  /** The page that names it. */
  path: string;
  line: number;
  /** `sure` can only be a skill. `likely` is one if a sibling is like it. */
  claim: "sure" | "likely";
}

/** What tells the siblings from other names. */
export interface Known extends Pick<Family, "members"> {
  /** Whether the `plugin` of `plugin:name` is this one. */
  isOurs(plugin?: string): boolean;
}

export const NAME = "[a-z][a-z0-9]{0,40}(?:-[a-z0-9]{1,40}){0,7}";

/** The sentence allows that the skill is someone else's, or is yet to be. */
export const ELSEWHERE =
  /\b(?:if (?:\S+ ){0,4}(?:available|installed|present|exists?)|when (?:available|installed)|external|third-party|optional|marketplace|install(?:ed|able)?|built-in|upstream|e\.g\.|for example|formerly|renamed|replaces|deprecated|planned|future|not (?:\w+ )?yet|coming soon|does not exist)|https?:/i;

const NOUN = /[Ss]kill\b|[Сс]килл?[а-я]{0,2} |[Нн]авык[а-я]{0,2} /y;
const BEFORE_NOUN = new RegExp(
  `(?:^|[\\s(])(\`|\\*\\*|\\*\\*\`|"|)/?(?:(${NAME}):)?(${NAME})[\`*"]{0,3} $`,
);
const AFTER_NOUN = new RegExp(
  `:? ?(?:\\*\\*)?\`/?(?:(${NAME}):)?(${NAME})\``,
  "y",
);
const SENDING =
  /\b(?:use|using|see|invoke|load|run|call|follow|try|via|refer to|(?:hand|delegate|defer)\w*(?: off)? to|switch to):? (?:the )?$/i;
/** Only a name with a hyphen, or with its plugin, counts. */
const SLASH = new RegExp(
  `(?<=^|[\\s\`(*])/(?=[a-z0-9]{1,41}[-:])(?:(${NAME}):)?(${NAME})(?=[\\s\`*,)]|\\.(?:\\s|$)|$)`,
  "y",
);
/** From the name's first hyphen on. */
const POINTING =
  /-(?<=(?:[Ss]ee|[Uu]se|[Ii]nvoke|(?:off|[Dd]elegate|[Rr]oute|[Dd]efer) to|→) [`*]{0,2}([a-z][a-z0-9]{0,40})-)[a-z0-9]{1,40}(?:-[a-z0-9]{1,40}){0,6}(?=[`*]|[.,;)](?:\s|$)| instead|$)/my;

/** The claim of the name at an offset; none where that is code, or allows for absence. */
function claimed(
  page: Page,
  offset: number,
  name: string,
  isSure: boolean,
): Named[] {
  const { kind, text, column, line } = page.at(offset);
  const sentence = text.slice(Math.max(0, column - 100), column + 150);
  return kind === "prose" && !ELSEWHERE.test(sentence)
    ? [{ name, path: page.name, line, claim: isSure ? "sure" : "likely" }]
    : [];
}

/** "the `name` skill", and "skill `name`". */
export function byNoun(page: Page, { members, isOurs }: Known): Named[] {
  const { text } = page;
  const signs = text.includes("к") ? ["kill", "кил", "авык"] : ["kill"];
  const nouns = signs.flatMap((sign) => matchesAt(text, sign, NOUN, 1))
    .sort((a, b) => a.index - b.index);
  return nouns.flatMap(({ 0: noun, index }) => {
    const lead = text.slice(Math.max(0, index - 120), index);
    const after = matchAt(text, index + noun.length, AFTER_NOUN);
    // Only the last word can be the name.
    const start = Math.max(0, lead.lastIndexOf(" ", lead.length - 2));
    const before = BEFORE_NOUN.exec(lead.slice(start));
    const [mark, plugin, name] = after
      ? ["`", after[1], after[2]]
      : before?.slice(1) ?? [];
    if (
      !name || members.has(name) || (!mark && !name.includes("-")) ||
      !isOurs(plugin)
    ) return [];
    const words = after ? lead : lead.slice(0, start + before!.index + 1);
    // "When building a `pdf-editor` skill" supposes one.
    if (/\b(?:an?|new|separate) $/i.test(words)) return [];
    const isSent = SENDING.test(words);
    // Unmarked, it is as often an adjective: "a decision-support skill".
    if (!mark && !isSent) return [];
    const isSure = mark.includes("`")
      ? name.includes("-") || isSent
      : isSent && name.includes("-");
    return claimed(page, index, name, isSure);
  });
}

/** `/name`, which may also be a route or a folder. */
export function bySlash(page: Page, { members, isOurs }: Known): Named[] {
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
      return claimed(page, index, name, isSent || Boolean(plugin));
    },
  );
}

/** "For forms, see pdf-forms.", in a page that points so at other siblings too. */
export function byPointing(page: Page, { members }: Known): Named[] {
  const all = matchesAt(page.text, "-", POINTING).map((
    { 0: rest, 1: first, index },
  ) => ({ name: first + rest, index }));
  if (!all.some(({ name }) => members.has(name))) return [];
  return all.flatMap(({ name, index }) =>
    members.has(name) ? [] : claimed(page, index, name, false)
  );
}

/** A path through the folder of a sibling, as it is installed. */
export function inPaths(
  skill: Subject,
  { members }: Known,
): Named[] {
  const { graph, home } = skill;
  return mentionsOf(skill).filter((mention) =>
    mention.path.includes("skills/") && mention.form
  ).flatMap(
    ({ path, line, before, after }) => {
      const [, prefix, name, rest] =
        /^(.*)\bskills\/([a-z][\w-]*)\/(.+\.\w+)$/.exec(path) ?? [];
      if (
        !name || members.has(name) || isPlaceholderPath(`${name}/${rest}`) ||
        ELSEWHERE.test(before + after) ||
        // That is a folder of skills.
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
