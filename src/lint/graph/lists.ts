// Finds the lists of skills in a page, and the names in them that no sibling has.
import { matchesIn } from "../../text/matches.ts";
import {
  ELSEWHERE,
  endsList,
  NAME,
  type Named,
  type Siblings,
} from "./names.ts";
import type { Page } from "./page.ts";

const ITEM = new RegExp(
  `^[ \\t]{0,9}(?:[-*+|]|\\d{1,3}\\.) (\\*\\*\`?|\`|)/?(?:(${NAME}):)?(${NAME})(?:[\`*]{1,3}(?![\\w/.])|:| [—–|(-]| ?$)`,
);
const RELATED =
  /^(?:#{1,6} |\*\*)(?:related|other|companion|sibling|see also)[\w ]{0,20} skills|^#{1,6} (?:связанные|смежные|другие) (?:скилл?ы|навыки)/i;
/** A list names skills when at least this share of its items are siblings. */
const SIBLING_SHARE = 0.6;

const REMARK = / ?[(\[（][^()\[\]（）\n]{1,80}[)\]）]/g;
/** From the end of its first name on: "`a`, `b` (a remark) or `c`", or the same in bold. */
const SERIES = new RegExp(
  `(\`|\\*\\*)(?:(?:${REMARK.source})?(?:(?:,| /|,? or|,? and) |[、，])\\1/?${NAME}\\1){1,30}`,
  "g",
);
const FIRST = new RegExp(`[\`*]/?(${NAME})$`);
const MARKED = new RegExp(`(?<=[\`*]/?)${NAME}`, "g");

interface List {
  /** It stands under "Related skills". */
  isRelated: boolean;
  items: { name: string; index: number; mark: string; sentence: string }[];
}

/** The items under "Related skills", or of a list or a series in which most are siblings. */
export function namesInLists(page: Page, context: Siblings): Named[] {
  const { members } = context;
  return [...listsIn(page, context), ...seriesIn(page, context)].flatMap(
    ({ isRelated, items }) => {
      const siblings = items.filter(({ name }) => members.has(name));
      const needed = Math.max(2, SIBLING_SHARE * items.length);
      if (!isRelated && siblings.length < needed) return [];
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

function listsIn({ lines }: Page, { members, isOurs }: Siblings): List[] {
  let list: List = { isRelated: false, items: [] };
  const lists = [list];
  lines.forEach(({ text, kind }, index) => {
    if (kind !== "prose" || text === "") return;
    if (endsList(text)) {
      const isHeading = text.startsWith("#") || text.startsWith("**");
      const isRelated = isHeading ? RELATED.test(text) : list.isRelated;
      list = { isRelated, items: [] };
      lists.push(list);
      return;
    }
    const item = ITEM.exec(text);
    if (!item) return;
    const [, mark, plugin, name] = item;
    if (members.has(name) || isOurs(plugin)) {
      list.items.push({ name, index, mark, sentence: text.slice(0, 300) });
    }
  });
  return lists.filter(({ items }) => items.length > 0);
}

/** Names in backticks or in bold, one after another in a line. */
function seriesIn(page: Page, { members }: Siblings): List[] {
  const { text } = page;
  return matchesIn(text, SERIES).flatMap(({ 0: rest, index: offset }) => {
    const before = text.slice(Math.max(0, offset - 100), offset);
    const names = [
      ...FIRST.exec(before)?.slice(1) ?? [],
      ...rest.replace(REMARK, "").match(MARKED) ?? [],
    ];
    if (!names.some((name) => members.has(name))) return [];
    const { kind, index, text: line, column } = page.spotAt(offset);
    const sentence = line.slice(
      Math.max(0, column - 100),
      column + rest.length + 100,
    );
    const items = names.map((name) => ({ name, index, mark: "`", sentence }));
    return kind === "prose" ? { isRelated: false, items } : [];
  });
}
