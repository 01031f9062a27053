// Recognises a Markdown file that a generator writes, so that an edit would be lost.
import { extractBody } from "../skills/contents.ts";
import { readFrontMatter } from "../skills/front_matter/entries.ts";
import { oneLine } from "../text/lines.ts";
import { classifyLines, type Line } from "../text/markdown.ts";

/** How far into the body a generator's mark is looked for. */
const MARK_SEARCH_LINES = 12;

const GENERATED_KEY = /(?:auto[-_]?)?generated(?:[-_]?(?:by|from))?/;
const FALSE_OR_DATE = /["']?(?:false|no|\d{4}-)/;
/** Such as `generated_by: tool`, also under `metadata`. */
const GENERATED_ENTRY = new RegExp(
  `^\\s*${GENERATED_KEY.source}: *(?!${FALSE_OR_DATE.source})\\S`,
  "i",
);
const THIS_FILE_IS = /(?:this (?:\S+ )?(?:is|was) |code )?/;
const GENERATED_WORD = /(?:auto(?:matically)?[- ]?)?generated\b/;
/** A line that starts by calling its own file generated. */
const SAYS_GENERATED = new RegExp(
  `^[^a-z]*${THIS_FILE_IS.source}${GENERATED_WORD.source}`,
  "i",
);
const DO_NOT_EDIT = /do(?: not|n't) (?:edit|modify)|overwritten/i;
/** A comment with one of these words marks only a part of the file. */
const REGION_WORD = /\b(?:begin|start|end|section|below)\b/i;

/** The line that marks a file as generated; undefined when it has none. */
export function findGeneratorMark(text: string): string | undefined {
  const front = readFrontMatter(text);
  const inFrontMatter = front.block.split("\n").find((line) =>
    GENERATED_ENTRY.test(line) || (line.startsWith("#") && isMarkComment(line))
  );
  const above = text.split("\n", Math.max(0, front.opens - 1));
  const below = extractBody(text, front).split("\n", MARK_SEARCH_LINES);
  const mark = classifyLines([...above, ...below]).find(isMarkLine)?.text ??
    inFrontMatter;
  return mark && oneLine(mark).slice(0, 120);
}

function isMarkLine({ text, kind }: Line): boolean {
  if (kind === "comment") return isMarkComment(text);
  // In prose, "Do not edit generated files" is advice about other files.
  return kind === "prose" && SAYS_GENERATED.test(text) &&
    DO_NOT_EDIT.test(text) && !/generated (?:files|code)/i.test(text);
}

function isMarkComment(text: string): boolean {
  if (REGION_WORD.test(text)) return false;
  return SAYS_GENERATED.test(text) ||
    (GENERATED_WORD.test(text.toLowerCase()) && DO_NOT_EDIT.test(text));
}
