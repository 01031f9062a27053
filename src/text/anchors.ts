// The anchors of a Markdown page, as GitHub makes them.
import { headingAt, isMarkdown, type Line } from "./markdown.ts";
import { matchesIn } from "./matches.ts";
import { onceEach } from "./once_each.ts";

const ID = /(?:\b(?:id|name)=["']?|\{#)([^\s"'<>{}]{1,200})/g;

const anchorsOf: (lines: Line[]) => Set<string> = onceEach(collect);

/** Whether `#anchor` leads somewhere in the page. */
export function hasAnchor(lines: Line[], anchor: string): boolean {
  const slug = anchor.toLowerCase().replace(/^user-content-|\ufe0f/g, "");
  return anchor === "top" || anchorsOf(lines).has(slug.normalize());
}

function collect(lines: Line[]): Set<string> {
  const anchors = new Set<string>();
  const counts = new Map<string, number>();
  for (const [index, { text, kind, language }] of lines.entries()) {
    // GitHub may end a Markdown sample early, and then its headings get anchors.
    if (kind !== "prose" && !isMarkdown(language)) continue;
    for (const [, id] of matchesIn(text, ID)) anchors.add(id.toLowerCase());
    const title = headingAt(lines, index)?.title;
    if (!title) continue;
    const slug = slugOf(title);
    const count = counts.get(slug) ?? 0;
    counts.set(slug, count + 1);
    anchors.add(count > 0 ? `${slug}-${count}` : slug);
  }
  return anchors;
}

function slugOf(title: string): string {
  return withoutMarkup(title.trim().replace(/ #+$/, ""))
    .trim().normalize().toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_ -]|\ufe0f/gu, "").replaceAll(" ", "-");
}

function withoutMarkup(title: string): string {
  return title.split("`").map((part, at) =>
    at % 2 ? part : part.replace(
      /!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|<\/?[a-z][^>]*>|&\w+;/gi,
      "",
    ).replace(/(?<!\w)(__?)(\S.*?)\1(?!\w)/g, "$2")
  ).join("");
}
