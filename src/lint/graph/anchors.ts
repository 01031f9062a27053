// The anchors of a page, as GitHub makes them.
import { isMarkdown } from "../../text/markdown.ts";
import { matchAt, matchesIn } from "../../text/matches.ts";
import { onceEach } from "../../text/once_each.ts";
import type { Page } from "./page.ts";

const ID = /(?:\b(?:id|name)=["']?|\{#)([^\s"'<>{}]{1,200})/g;
const HEADING =
  /[ >]{0,9}(?:[-*] )?#{1,6}[ \t](.{0,500})|<h\d[^>\n]{0,500}>(.{0,500})/y;
const UNDERLINE = / {0,3}(?:=+|-+) *$/my;

export const anchorsOf: (page: Page) => Set<string> = onceEach(collect);

/** Whether `#anchor` leads somewhere in the page. */
export function hasAnchor(page: Page, anchor: string): boolean {
  const slug = anchor.toLowerCase().replace(/^user-content-|\ufe0f/g, "");
  return anchor === "top" || anchorsOf(page).has(slug.normalize());
}

function collect(page: Page): Set<string> {
  const { text, starts } = page;
  const anchors = new Set<string>();
  const counts = new Map<string, number>();
  const hasIds = /(?:id|name)=|\{#/.test(text);
  for (let index = 0; starts[index] < text.length; index++) {
    const title = titleAt(page, index);
    if (!title && !hasIds) continue;
    const { kind, language } = page.kindOf(index);
    // GitHub may end a sample sooner than its author meant, so its headings count.
    if (kind !== "prose" && !isMarkdown(language)) continue;
    for (const [, id] of hasIds ? matchesIn(page.line(index), ID) : []) {
      anchors.add(id.toLowerCase());
    }
    if (!title) continue;
    const slug = slugOf(title);
    const count = counts.get(slug) ?? 0;
    counts.set(slug, count + 1);
    anchors.add(count > 0 ? `${slug}-${count}` : slug);
  }
  return anchors;
}

function titleAt(page: Page, index: number): string | undefined {
  const { text, starts } = page;
  const heading = matchAt(text, starts[index], HEADING);
  if (heading) return heading[1] ?? heading[2];
  if (matchAt(text, starts[index + 1], UNDERLINE)) {
    return page.line(index).slice(0, 500).trim();
  }
}

function slugOf(title: string): string {
  const text = title.trim().replace(/ #+$/, "");
  const shown = /[\]<&_]/.test(text)
    ? withoutMarkup(text)
    : text.replaceAll("`", "");
  return shown.trim().normalize().toLowerCase().replace(
    /[^\p{L}\p{M}\p{N}_ -]|\ufe0f/gu,
    "",
  ).replaceAll(" ", "-");
}

function withoutMarkup(title: string): string {
  return title.split("`").map((part, at) =>
    at % 2 ? part : part.replace(
      /!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|<\/?[a-z][^>]*>|&\w+;/gi,
      "",
    ).replace(/(?<!\w)(__?)(\S.*?)\1(?!\w)/g, "$2")
  ).join("");
}
