// Finds the lists of skills in a page, and the names in them that no sibling has.
import { matchesAt, matchesIn } from "../../text/matches.ts";
import { ELSEWHERE, type Known, NAME, type Named } from "./names.ts";
import type { Page } from "./page.ts";

const ITEM =
  `[ \\t]{0,9}(?:[-*+|]|\\d{1,3}\\.) (\\*\\*\`?|\`|)/?(?:(${NAME}):)?(${NAME})(?:[\`*]{1,3}(?![\\w/.])|:| [—–|(-]| ?$)`;
const RELATED =
  "(?:(?:#{1,6} |\\*\\*)(?:related|other|companion|sibling|see also)[\\w ]{0,20} skills|#{1,6} (?:связанные|смежные|другие) (?:скилл?ы|навыки))";
/** For a whole page. A line end is found faster than the start of a line. */
const [LATER_ITEMS, LATER_RELATED] = [
  new RegExp(`\\n${ITEM}`, "gm"),
  new RegExp(`\\n${RELATED}`, "i"),
];
const [IS_ITEM, IS_RELATED] = [
  new RegExp(`^${ITEM}`),
  new RegExp(`^${RELATED}`, "i"),
];

const SPAN = new RegExp(`\`/?(${NAME})\``, "g");
/** From the end of its first name on: "`a`, `b` or `c`". */
const SERIES = new RegExp(
  `\`(?:(?:,| /|,? or|,? and) \`/?${NAME}\`){1,30}`,
  "y",
);
const FIRST = new RegExp(`\`/?(${NAME})$`);

interface List {
  /** It stands under "Related skills". */
  isRelated: boolean;
  items: { name: string; index: number; mark: string; sentence: string }[];
}

/** The items under "Related skills", or of a list or a series in which most are siblings. */
export function inLists(page: Page, known: Known): Named[] {
  const { members } = known;
  const lists = mayHaveList(page, known) ? listsIn(page, known) : [];
  return [...lists, ...seriesIn(page, known)].flatMap(
    ({ isRelated, items }) => {
      const siblings = items.filter(({ name }) => members.has(name));
      if (!isRelated && siblings.length < Math.max(2, 0.6 * items.length)) {
        return [];
      }
      const marks = new Set(siblings.map(({ mark }) => mark));
      return items.filter(({ name, mark, sentence }) =>
        !members.has(name) &&
        (marks.size > 0 ? marks.has(mark) : name.includes("-")) &&
        !ELSEWHERE.test(sentence)
      ).map(({ name, index }) => ({
        name,
        path: page.name,
        line: page.firstLine + index,
        claim: isRelated || name.includes("-") ? "sure" : "likely",
      }));
    },
  );
}

/** Most pages have none, and are never read line by line. */
function mayHaveList({ text }: Page, { members }: Known): boolean {
  return IS_ITEM.test(text.split("\n", 1)[0]) || IS_RELATED.test(text) ||
    LATER_RELATED.test(text) ||
    matchesIn(text, LATER_ITEMS).filter((item) => members.has(item[3]))
        .length >= 2;
}

function listsIn(page: Page, { members, isOurs }: Known): List[] {
  const lists: List[] = [{ isRelated: false, items: [] }];
  page.eachProse((text, index) => {
    const { isRelated, items } = lists.at(-1)!;
    const item = IS_ITEM.exec(text);
    if (item && (members.has(item[3]) || isOurs(item[2]))) {
      const { 1: mark, 3: name } = item;
      items.push({ name, index, mark, sentence: text.slice(0, 300) });
    } else if (!/^[\s|*+\d-]/.test(text) || text.startsWith("**")) {
      const isHeading = text[0] === "#" || text[0] === "*";
      if (items.length === 0) lists.pop();
      lists.push({
        isRelated: isHeading ? IS_RELATED.test(text) : isRelated,
        items: [],
      });
    }
  });
  return lists;
}

/** Names in backticks, one after another in a line. */
function seriesIn(page: Page, { members }: Known): List[] {
  const { text } = page;
  return matchesAt(text, "`", SERIES).flatMap(({ 0: rest, index: offset }) => {
    const before = text.slice(Math.max(0, offset - 100), offset);
    const names = [FIRST.exec(before), ...matchesIn(rest.slice(1), SPAN)]
      .flatMap((match) => match?.[1] ?? []);
    if (!names.some((name) => members.has(name))) return [];
    const { kind, index, text: line, column } = page.at(offset);
    const sentence = line.slice(
      Math.max(0, column - 100),
      column + rest.length + 100,
    );
    const items = names.map((name) => ({ name, index, mark: "`", sentence }));
    return kind === "prose" ? { isRelated: false, items } : [];
  });
}
