// Finds the lists of skills in a page, and the names in them that no sibling has.
import { matchAt, matchesAt, matchesIn } from "../../text/matches.ts";
import { ELSEWHERE, type Known, NAME, type Named } from "./names.ts";
import type { Page } from "./page.ts";

const ITEM = new RegExp(
  `[ \\t]{0,9}(?:[-*+|]|\\d{1,3}\\.) (\\*\\*\`?|\`|)/?(?:(${NAME}):)?(${NAME})(?:[\`*]{1,3}(?![\\w/.])|:| [—–|(-]| ?$)`,
  "my",
);
const RELATED =
  /(?:#{1,6} |\*\*)(?:related|other|companion|sibling|see also)[\w ]{0,20} skills|#{1,6} (?:связанные|смежные|другие) (?:скилл?ы|навыки)/iy;
/** A line that starts with any other character ends a list. */
const IN_LIST = /[\s|*+\d-]/;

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
  return [...listsIn(page, known), ...seriesIn(page, known)].flatMap(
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

/** Code is told from prose only where that would change a list, which spares most pages. */
function listsIn(page: Page, { members, isOurs }: Known): List[] {
  const { text, starts } = page;
  let list: List = { isRelated: false, items: [] };
  const lists = [list];
  for (let index = 0; starts[index] < text.length; index++) {
    const start = starts[index];
    const first = text[start];
    if (first === "\n") continue;
    const isHeading = first === "#" ||
      (first === "*" && text[start + 1] === "*");
    if (isHeading || !IN_LIST.test(first)) {
      const isRelated = isHeading
        ? matchAt(text, start, RELATED) !== null
        : list.isRelated;
      const isNew = list.items.length > 0 || isRelated !== list.isRelated;
      if (isNew && page.kindOf(index).kind === "prose") {
        lists.push(list = { isRelated, items: [] });
      }
      continue;
    }
    const item = matchAt(text, start, ITEM);
    if (!item || page.kindOf(index).kind !== "prose") continue;
    const { 1: mark, 2: plugin, 3: name } = item;
    if (members.has(name) || isOurs(plugin)) {
      const sentence = page.line(index).slice(0, 300);
      list.items.push({ name, index, mark, sentence });
    }
  }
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
