// The anchors of a page, as GitHub makes them.
import { onceEach } from "../../text/once_each.ts";
import type { Page } from "./page.ts";

const ID = /(?:\b(?:id|name)=["']?|\{#)([^\s"'<>{}]{1,200})/g;
const HEADING = /^[ >]{0,9}(?:[-*] )?#{1,6}[ \t](.*)|^<h\d[^>]*>(.*)/;
const UNDERLINE = /^ {0,3}(?:=+|-+) *$/;

export const anchorsOf: (page: Page) => Set<string> = onceEach(collect);

/** Whether `#anchor` leads somewhere in the page. */
export function hasAnchor(page: Page, anchor: string): boolean {
  const slug = anchor.toLowerCase().replace(/^user-content-|\ufe0f/g, "");
  return anchor === "top" || anchorsOf(page).has(slug.normalize());
}

function collect(page: Page): Set<string> {
  const anchors = new Set<string>();
  const counts = new Map<string, number>();
  // GitHub may end a sample sooner than its author meant, so its headings count.
  page.eachProse((text, index) => {
    if (text.includes("=") || text.includes("{#")) {
      for (const [, id] of text.matchAll(ID)) anchors.add(id.toLowerCase());
    }
    const start = text.slice(0, 500);
    const heading = HEADING.exec(start);
    const title = heading
      ? heading[1] ?? heading[2]
      : UNDERLINE.test(page.line(index + 1)) && start.trim();
    if (!title) return;
    const slug = slugOf(title);
    const count = counts.get(slug) ?? 0;
    counts.set(slug, count + 1);
    anchors.add(count > 0 ? `${slug}-${count}` : slug);
  }, true);
  return anchors;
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
