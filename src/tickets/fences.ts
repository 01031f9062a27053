// Gives a hand-written ticket the front matter that its writer meant.
import { frontMatterOf } from "../skills/front_matter/entries.ts";
import { LINE_END, lineEnd } from "../text/lines.ts";

const OWN_KEY = /^\s*(?:status|hits|title|skill|pitfall|procedure|lesson) *:/i;
/** A key, or a line that continues one. */
const IN_BLOCK = /^(?:[\w-]+ *:|[ \t]+\S)/;
const FENCE = /^(?:-{2,}|```\w*)\s*$/;

/**
 * Keys may lack a fence, be indented, or stand below a heading or in a code block. They then
 * move to the top, between fences. One key alone may be any note's, and stays.
 */
export function withFences(text: string): string {
  const rule = frontMatterOf(text).finding?.rule;
  if (rule !== "front-matter-missing" && rule !== "front-matter-unclosed") {
    return text;
  }
  const bom = text.startsWith("\ufeff") ? "\ufeff" : "";
  const written = text.slice(bom.length).split(LINE_END);
  let start = written.findIndex((line) => OWN_KEY.test(line));
  if (start < 0) return text;
  const [indent] = /^\s*/.exec(written[start])!;
  const lines = written.map((line) =>
    line.startsWith(indent) ? line.slice(indent.length) : line
  );
  let end = start;
  while (IN_BLOCK.test(lines[start - 1] ?? "")) start--;
  while (IN_BLOCK.test(lines[end] ?? "")) end++;
  const keys = lines.slice(start, end);
  if (keys.filter((line) => OWN_KEY.test(line)).length < 2) return text;

  while (FENCE.test(lines[start - 1] ?? "")) start--;
  while (FENCE.test(lines[end] ?? "")) end++;
  const rest = [...lines.slice(0, start), ...lines.slice(end)];
  const body = rest.length > 0 ? rest : [""];
  return bom + ["---", ...keys, "---", ...body].join(lineEnd(text));
}
