// Tells a Markdown file that a generator writes, and so would write again.
import { bodyOf } from "../skills/contents.ts";
import { frontMatterOf } from "../skills/front_matter/entries.ts";
import { classify, type Line } from "../text/markdown.ts";
import { oneLine } from "../text/one_line.ts";

/** A generator signs near the top. */
const HEAD_LINES = 12;

/** Such as `generated_by: tool`, also under `metadata`. */
const KEY =
  /^\s*(?:auto[-_]?)?generated(?:[-_]?(?:by|from))?: *(?!["']?(?:false|no|\d{4}-))\S/i;
const SUBJECT = /(?:this (?:\S+ )?(?:is|was) |code )?/;
const GENERATED = /(?:auto(?:matically)?[- ]?)?generated\b/;
/** The line starts by saying so of its own file. */
const CLAIM = new RegExp(`^[^a-z]*${SUBJECT.source}${GENERATED.source}`, "i");
const WARNING = /do(?: not|n't) (?:edit|modify)|overwritten/i;
/** These mark only a part of a file. */
const REGION = /\b(?:begin|start|end|section|below)\b/i;

/** The line that marks a file as generated; undefined when it has none. */
export function generatorMark(text: string): string | undefined {
  const front = frontMatterOf(text);
  const key = front.block.split("\n").find((line) =>
    KEY.test(line) || (line.startsWith("#") && isMarkInComment(line))
  );
  const above = text.split("\n", Math.max(0, front.opens - 1));
  const below = bodyOf(text, front).split("\n", HEAD_LINES);
  const mark = classify([...above, ...below]).find(isMark)?.text ?? key;
  return mark && oneLine(mark).slice(0, 120);
}

function isMark({ text, kind }: Line): boolean {
  if (kind === "comment") return isMarkInComment(text);
  // In prose, "Do not edit generated files" is advice about others.
  return kind === "prose" && CLAIM.test(text) && WARNING.test(text) &&
    !/generated (?:files|code)/i.test(text);
}

function isMarkInComment(text: string): boolean {
  return !REGION.test(text) &&
    (CLAIM.test(text) ||
      (GENERATED.test(text.toLowerCase()) && WARNING.test(text)));
}
