// Finds where a skill sends the agent to another skill that is not there.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { basename } from "../../host/paths.ts";
import { summaryOf } from "../../skills/skill.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { groupBy } from "../../text/group_by.ts";
import { lineOf, type Subject } from "../subject.ts";
import { isPlaceholderPath } from "./cues.ts";
import type { Family } from "./graph.ts";
import { Page } from "./page.ts";
import { brokenMentions } from "./references.ts";

export interface Absent {
  name: string;
  /** The page that names it. */
  path: string;
  line: number;
  /** The sibling that is most like it. */
  nearest?: string;
}

interface Named extends Omit<Absent, "nearest"> {
  /** `sure` can only be a skill. `likely` is one if a sibling is like it. */
  claim: "sure" | "likely";
}

const NAME = "[a-z][a-z0-9]{0,40}(?:-[a-z0-9]{1,40}){0,7}";
const NOUN = /[Ss]kill\b|[Сс]килл?[а-я]{0,2} |[Нн]авык[а-я]{0,2} /g;
const BEFORE_NOUN = new RegExp(
  `(?:^|[\\s(])(\`|\\*\\*|\\*\\*\`|"|)/?(?:(${NAME}):)?(${NAME})[\`*"]{0,3} $`,
);
const AFTER_NOUN = new RegExp(`^:? ?(?:\\*\\*)?\`/?(?:(${NAME}):)?(${NAME})\``);
const SENDING =
  /\b(?:use|using|see|invoke|load|run|call|follow|try|via|refer to|(?:hand|delegate|defer)\w*(?: off)? to|switch to):? (?:the )?$/i;
const SLASH = new RegExp(
  `/(?<=(?:^|[\\s\`(*])/)(?:(${NAME}):)?(${NAME})(?=[\\s\`*,)]|\\.(?:\\s|$)|$)`,
  "g",
);
const POINTING = new RegExp(
  `(?:[Ss]ee|[Uu]se|→) [\`*]{0,2}([a-z][a-z0-9]{0,40}(?:-[a-z0-9]{1,40}){1,7})(?=[\`*]|[.,;)](?:\\s|$)| instead|$)`,
  "gm",
);
const ITEM = new RegExp(
  `^[ \\t]{0,9}(?:[-*+|]|\\d{1,3}\\.) (\\*\\*\`?|\`|)/?(?:(${NAME}):)?(${NAME})(?:[\`*]{1,3}(?![\\w/.])|:| [—–|(-]| ?$)`,
);
const ITEMS = new RegExp(ITEM, "gm");
const RELATED =
  /^(?:#{1,6} |\*\*)(?:related|other|companion|sibling|see also)[\w ]{0,20} skills|^#{1,6} (?:связанные|смежные|другие) (?:скилл?ы|навыки)/im;

/** Commands that the harnesses have built in, and skills that they or their makers ship. */
const BUILT_IN = new Set(
  "add-dir agents clear code-review compact config context cost docx doctor export feedback find-skills frontend-design help hooks init install-github-app login logout loop mcp mcp-builder memory model output-style pdf permissions plan plugin pptx pr-comments reload-plugins release-notes resume review rewind security-review simplify skill-creator skill-installer skills status terminal-setup usage xlsx"
    .split(" "),
);
const MADE_UP =
  /^(?:my|your|some|example|foo|other|another|this|that|new|skill)(?:-(?:skill|name|command)s?)?$|^(?:my|your|some|example|foo)-|-(?:name|specific|based|related|level|style|like|only|driven)$/;
/** The sentence allows that the skill is someone else's, or is yet to be. */
const ELSEWHERE =
  /\b(?:if (?:\S+ ){0,4}(?:available|installed|present|exists?)|when (?:available|installed)|external|third-party|optional|marketplace|install(?:ed|able)?|built-in|upstream|e\.g\.|for example|formerly|renamed|replaces|deprecated|planned|future|not yet|coming soon|does not exist)|https?:/i;

/** Each absent name once. A skill with no sibling may well have been copied alone. */
export function absentSkills(skill: Subject): Absent[] {
  const { graph, home } = skill;
  const family = graph.familyIn(home);
  if (family.size < 2) return [];
  const isOurs = (plugin?: string) =>
    !plugin || graph.repositoryOf(home).names.has(plugin) ||
    graph.foldersAbove(home).some((folder) =>
      basename(folder).includes(plugin)
    );
  const head = new Page(
    SKILL_FILE,
    summaryOf(skill),
    lineOf(skill, "description"),
  );
  const [{ page: body }] = skill.pages;
  const all = [
    ...[head, ...skill.pages.map(({ page }) => page)].flatMap((
      page,
    ) => [...byNoun(page, family, isOurs)]),
    ...[head, body].flatMap((
      page,
    ) => [...bySlash(page, family, isOurs), ...byPointing(page, family)]),
    ...inLists(body, family, isOurs),
    ...inPaths(skill, family),
  ];

  // A dead link to the skill is already a finding.
  const told = new Set(
    all.length > 0
      ? brokenMentions(skill).flatMap(({ path }) =>
        /^\.\.\/([^/]+)/.exec(path)?.[1] ?? []
      )
      : [],
  );
  const absent: Absent[] = [];
  for (const { claim, ...named } of all) {
    const { name } = named;
    if (told.has(name) || BUILT_IN.has(name) || MADE_UP.test(name)) continue;
    const nearest = graph.once(
      `nearest ${home} ${name}`,
      () => mostAlike(name, skill),
    );
    if (
      (claim === "likely" && !nearest?.isClose) ||
      graph.repositoryOf(home).names.has(name)
    ) continue;
    told.add(name);
    absent.push({ ...named, nearest: nearest?.name });
  }
  return absent;
}

type IsOurs = (plugin?: string) => boolean;

/** The claim of the name at an offset; none where that is code, or allows for absence. */
function* claimed(
  page: Page,
  offset: number,
  name: string,
  claim: Named["claim"],
): Generator<Named> {
  const { kind, text, column, line } = page.at(offset);
  const sentence = text.slice(Math.max(0, column - 100), column + 150);
  if (kind === "prose" && !ELSEWHERE.test(sentence)) {
    yield { name, path: page.name, line, claim };
  }
}

/** "the `name` skill", and "skill `name`". */
function* byNoun(
  page: Page,
  { members }: Family,
  isOurs: IsOurs,
): Generator<Named> {
  const { text } = page;
  for (const { 0: noun, index } of text.matchAll(NOUN)) {
    const lead = text.slice(Math.max(0, index - 120), index);
    const before = BEFORE_NOUN.exec(lead);
    const after = AFTER_NOUN.exec(
      text.slice(index + noun.length, index + noun.length + 120),
    );
    const [mark, plugin, name] = after
      ? ["`", after[1], after[2]]
      : before?.slice(1) ?? [];
    if (
      !name || members.has(name) || (!mark && !name.includes("-")) ||
      !isOurs(plugin)
    ) continue;
    const isSent = SENDING.test(
      lead.slice(0, after ? undefined : before!.index + 1),
    );
    // Unmarked, it is as often an adjective: "a decision-support skill".
    if (!mark && !isSent) continue;
    const isSure = mark.includes("`")
      ? name.includes("-") || isSent
      : isSent && name.includes("-");
    yield* claimed(page, index, name, isSure ? "sure" : "likely");
  }
}

/** `/name`, which may also be a route or a folder. */
function* bySlash(
  page: Page,
  { members }: Family,
  isOurs: IsOurs,
): Generator<Named> {
  for (const { 1: plugin, 2: name, index } of page.text.matchAll(SLASH)) {
    if (
      members.has(name) || !(plugin || name.includes("-")) || !isOurs(plugin)
    ) continue;
    const around = page.text.slice(Math.max(0, index - 60), index + 80);
    if (
      /\b(?:GET|POST|PUT|DELETE|endpoints?|routes?|URLs?|pages?|paths?|API)\b/i
        .test(around)
    ) continue;
    const isSent = /\b(?:run|invoke|use|type) (?:the )?[`*]*$/i.test(
      page.text.slice(Math.max(0, index - 20), index),
    );
    yield* claimed(page, index, name, isSent || plugin ? "sure" : "likely");
  }
}

/** "For forms, see pdf-forms.", in a page that points so at other siblings too. */
function* byPointing(page: Page, { members }: Family): Generator<Named> {
  const all = [...page.text.matchAll(POINTING)];
  if (!all.some(([, name]) => members.has(name))) return;
  for (const { 1: name, index } of all) {
    if (!members.has(name)) yield* claimed(page, index, name, "likely");
  }
}

/** The items under "Related skills", or of a list in which most are siblings. */
function* inLists(
  page: Page,
  { members }: Family,
  isOurs: IsOurs,
): Generator<Named> {
  // Most pages have no such list, and are never split into lines.
  const listed = [...page.text.matchAll(ITEMS)].filter((item) =>
    members.has(item[3])
  );
  if (listed.length < 2 && !RELATED.test(page.text)) return;
  let isRelated = false;
  let items: { name: string; index: number; mark: string }[] = [];
  function* finish(): Generator<Named> {
    const known = items.filter(({ name }) => members.has(name));
    const isOfSkills = isRelated ||
      (known.length >= 2 && known.length >= 0.6 * items.length);
    for (const { name, index, mark } of isOfSkills ? items : []) {
      const isLikeOthers = known.length > 0
        ? known.some((item) => item.mark === mark)
        : name.includes("-");
      if (
        members.has(name) || !isLikeOthers ||
        ELSEWHERE.test(page.lines[index].text.slice(0, 300))
      ) continue;
      const isSure = isRelated || name.includes("-");
      yield {
        name,
        path: page.name,
        line: page.firstLine + index,
        claim: isSure ? "sure" : "likely",
      };
    }
    items = [];
  }
  for (const [index, { text, kind }] of page.lines.entries()) {
    if (kind !== "prose" || text === "") continue;
    const [, mark, plugin, name] = ITEM.exec(text) ?? [];
    if (name && (members.has(name) || isOurs(plugin))) {
      items.push({ name, index, mark });
    } else if (!/^[\s|*+\d-]/.test(text) || text.startsWith("**")) {
      if (items.length > 0) yield* finish();
      if (text[0] === "#" || text[0] === "*") isRelated = RELATED.test(text);
    }
  }
  yield* finish();
}

/** A path through the folder of a sibling, as it is installed. */
function* inPaths(
  { mentions, graph, home }: Subject,
  { members }: Family,
): Generator<Named> {
  for (const { path, line, before, after } of mentions) {
    const [, prefix, name, rest] = path.includes("skills/") &&
        /^(.*)\bskills\/([a-z][\w-]*)\/(.+\.\w+)$/.exec(path) || [];
    if (
      !name || members.has(name) || isPlaceholderPath(`${name}/${rest}`) ||
      ELSEWHERE.test(before + after)
    ) continue;
    const isHere = home.replaceAll("\\", "/").endsWith(`/${prefix}skills`);
    const isMoved = rest !== SKILL_FILE &&
      graph.holdersOf(home, rest!).length > 0;
    // `skills/search/SKILL.md` is how an example is written.
    if (!isMoved && !name.includes("-")) continue;
    yield {
      name,
      path: SKILL_FILE,
      line,
      claim: isHere || isMoved ? "sure" : "likely",
    };
  }
}

/** A close name has half of its words in common, is a part of the other, or is a slip. */
function mostAlike(
  name: string,
  { graph, home }: Subject,
): { name: string; isClose: boolean } | undefined {
  const byPart = graph.once(`parts ${home}`, () => {
    const all = [...graph.familyIn(home).members.keys()].flatMap((name) =>
      stemsOf(name).map((stem) => ({ stem, name }))
    );
    return new Map(
      groupBy(all, ({ stem }) => stem).map((
        same,
      ) => [same[0].stem, same.slice(0, 100).map(({ name }) => name)]),
    );
  });
  const own = stemsOf(name);
  const [best] = [...new Set(own.flatMap((stem) => byPart.get(stem) ?? []))]
    .map((other) => {
      const theirs = stemsOf(other);
      const shared = own.filter((stem) => theirs.includes(stem)).length;
      return {
        name: other,
        share: 2 * shared / (own.length + theirs.length),
        distance: levenshteinDistance(name, other),
      };
    }).sort((a, b) => b.share - a.share || a.distance - b.distance);
  return best && { name: best.name, isClose: best.share >= 0.5 };
}

function stemsOf(name: string): string[] {
  return name.split("-").map((part) =>
    part.replace(/(?:ing|[es]s?)$/, "").slice(0, 7)
  );
}
