// Writes a path that has moved in the way that its old one was written.
import { basename, relative } from "../../host/paths.ts";
import { globTest } from "../../triggers/matching/files.ts";
import type { Edit } from "../built_in.ts";
import { type Citation, endOf, EXTENSION, plainPath } from "./citations.ts";

/** What may mean something to a shell, to JSON or to Markdown. */
const SPECIAL = /^-|[^\p{L}\p{M}\p{N}_./@+-]/gu;

/** No edit where that would be a guess. `lineStart` is the offset of its line. */
export function rewrite(
  citation: Citation,
  now: string,
  lineStart: number,
): Edit[] {
  const { written, lead, path, anchor, offset, length } = citation;
  const old = plainPath(written.slice(lead.length));
  const isLink = anchor !== undefined || /%[\da-f]{2}/i.test(written);
  let text = startingAlike(citation, old, now);
  // A name with no slash and no dot is also a word.
  if (!text || !(isLink || /[/.]/.test(lead + old))) return [];
  if (!path.normalize().endsWith(endOf(old))) {
    text = text.replace(EXTENSION, "");
  }
  if (old.startsWith("./") && !/^\.\.?\//.test(text)) text = `./${text}`;
  if (old.endsWith("/")) text += "/";

  const backslash = /\\+(?!_)/.exec(written.slice(lead.length))?.[0];
  if (isLink) text = text.replace(SPECIAL, percentEscape);
  else if (!isHarmless(text, old)) return [];
  else if (backslash) text = text.replaceAll("/", backslash);
  const start = lineStart + offset;
  return [{ start, end: start + length, text: lead + text }];
}

/** The new path from the same folder or, for the end of a path, without the same folders. */
function startingAlike(
  citation: Citation,
  old: string,
  now: string,
): string | undefined {
  const { path, origin, lead } = citation;
  if (origin !== undefined) {
    const text = relative(`/${origin}`, `/${now}`);
    // An alias or a linked directory does not lead to the folder above it.
    return /^@\/|skills\/$/.test(lead) && text.startsWith("../")
      ? undefined
      : text;
  }
  const end = endOf(old);
  const dots = old.slice(0, old.indexOf(end));
  const start = path.slice(0, path.normalize().lastIndexOf(end));
  if (!old.includes("/")) return basename(now);
  if (now.startsWith(start)) return dots + now.slice(start.length);
  return lead || dots ? undefined : now;
}

/** The glob with its plain start moved as the files were, if it then matches them all. */
export function rewriteGlob(
  glob: string,
  moves: { path: string; now?: string }[],
  isInSkill?: boolean,
): string | undefined {
  const [{ path, now = "" }] = moves;
  const start = /^[^*?[{(]+(?=\/|$)/.exec(glob.replace(/^\.?\/|\/$/g, ""))?.[0];
  const rest = path.slice(start?.length);
  if (!start || !path.startsWith(start) || !now.endsWith(rest)) return;
  const moved = now.slice(0, now.length - rest.length);
  const text = glob.replace(start, () => moved);
  const matchesAll = moves.every(({ now }) => globTest(text, isInSkill)(now!));
  return matchesAll && isHarmless(moved, start) ? text : undefined;
}

/** Whether a new path can stand wherever the `old` one did, and not become part of a command. */
function isHarmless(path: string, old: string): boolean {
  const known: string[] = old.match(SPECIAL) ?? [];
  return (path.match(SPECIAL) ?? []).every((sign) => known.includes(sign));
}

function percentEscape(sign: string): string {
  const code = sign.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0");
  return sign > "~" ? encodeURI(sign) : `%${code}`;
}
