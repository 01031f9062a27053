// Finds where a text cites a path that a change moved or deleted, and rewrites it.
// Those paths are known, so any way of writing one counts.
import { basename, relative, resolve } from "../../host/paths.ts";
import { indexBy } from "../../text/group_by.ts";
import { memoiseByObject } from "../../text/memoise.ts";
import { anyOf, findMatches, sequence } from "../../text/regex.ts";
import type { Edit } from "../built_in.ts";
import { decodeLink, findPaths, type FoundPath } from "../graph/paths.ts";
import { type BaseDiff, toGitPath } from "./difference.ts";

/** How the paths in one file are resolved. */
export interface PathRules {
  /** The folders that a path may start from, the nearest first. */
  origins: string[];
  /** Whether the end of a path is enough to name a file of this project. */
  allowsSuffixes: boolean;
}

interface CitedPath {
  /** The path from the top of the repository. */
  path: string;
  /** The folder that the written path starts from. It is absent if only a suffix is written. */
  origin?: string;
  /** The text that stands for that folder, such as `$ROOT/`. */
  prefix: string;
}

export type Citation = FoundPath & CitedPath;

const CODE_HOST_URL = /\/\/.{1,200}?\/(?:blob|tree)\/(?:main|master|HEAD)\//;
const ROOT_VARIABLE = /\$\{?\w+\}?\\?"?\//;
/** `@/`, `/`, `@` or `.../`. */
const ROOT_ALIAS = /@?\/(?!\/)|@|\.\.\.\//;
const CITATION_PREFIX = sequence(
  [/^/, anyOf(CODE_HOST_URL, ROOT_VARIABLE, ROOT_ALIAS)],
);
const FILE_EXTENSION = /(?<=[^/])\.\w+$/;

/** Finds the citations of moved or deleted paths in one line. */
export function findCitations(
  line: string,
  rules: PathRules,
  diff: BaseDiff,
): Citation[] {
  const cite = (found: FoundPath, isQuoted: boolean) => {
    const cited = resolveGonePath(found.written, isQuoted, rules, diff);
    return cited ? { ...found, ...cited } : [];
  };
  const words = findPaths(line).flatMap((found) => splitWord(found, line));
  return [
    ...findQuoted(line).flatMap((found) => cite(found, true)),
    ...words.flatMap((found) => cite(found, false)),
  ];
}

const QUOTED_SPANS = [
  /`([^`]{2,300})`/g,
  /"([^"]{2,300})"/g,
  /'([^']{2,300})'/g,
];

/** Finds the text between backticks or quotes, where a path may have any character. */
function findQuoted(line: string): FoundPath[] {
  return QUOTED_SPANS.flatMap((pattern) => findMatches(line, pattern)).map((
    { 1: written, index },
  ) => ({ written, offset: index + 1, length: written.length }));
}

const WORD_PARTS = [
  // A path may be joined to a glob, a tag or underscores for emphasis.
  /(?!_)[^{}<>*]+(?<!_)/g,
  // These scripts put no space between a path and the next word.
  /[^{}<>*\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}]+/gu,
];

/** Splits a word into the parts that may be a path, each exactly as the line has it. */
function splitWord(found: FoundPath, line: string): FoundPath[] {
  const word = line.slice(found.offset, found.offset + found.length);
  if (found.anchor !== undefined) return [{ ...found, written: word }];
  return WORD_PARTS.flatMap((part) => findMatches(word, part)).map((
    { 0: written, index },
  ) => ({ written, offset: found.offset + index, length: written.length }));
}

const indexGonePaths = memoiseByObject(({ gone, present }: BaseDiff) => {
  const bySuffix = indexBy(
    [...gone.keys()].flatMap((path) =>
      listSuffixes(path).map((suffix) => ({ suffix, path }))
    ),
    ({ suffix }) => suffix,
  );
  /** The suffixes that an existing path has too. */
  const stillValid = new Set<string>();
  for (const path of present) {
    for (const suffix of listSuffixes(path)) {
      if (bySuffix.has(suffix)) stillValid.add(suffix);
    }
  }
  return { bySuffix, stillValid };
});

/** `a/b.ts` may be cited as `a/b.ts` or `b.ts`, and as `a/b` in an import. */
function listSuffixes(path: string): string[] {
  return path.normalize().split("/").flatMap((_, index, names) => {
    const suffix = names.slice(index).join("/");
    const mayBeImported = suffix.includes("/") && FILE_EXTENSION.test(suffix);
    return mayBeImported
      ? [suffix, suffix.replace(FILE_EXTENSION, "")]
      : suffix;
  });
}

/** Returns the moved or deleted path that a written one means, if there is one. */
function resolveGonePath(
  written: string,
  isQuoted: boolean,
  { origins, allowsSuffixes }: PathRules,
  diff: BaseDiff,
): CitedPath | undefined {
  const { present, gone, now: { top } } = diff;
  const { bySuffix, stillValid } = indexGonePaths(diff);
  const prefix = CITATION_PREFIX.exec(written)?.[0] ?? "";
  const text = normaliseCitation(written.slice(prefix.length));
  const suffix = toSuffix(text);
  const matches = bySuffix.get(suffix);
  if (!matches) {
    // One harness's skills directory is often a link to another's.
    const directory = /^\.[\w-]+\/skills\//.exec(text)?.[0];
    const path = directory && toGitPath(top, resolve(top, suffix));
    if (!path || !gone.has(path)) return undefined;
    return {
      path,
      origin: toGitPath(top, resolve(top, directory)),
      prefix: written.slice(0, prefix.length + directory.length),
    };
  }

  const candidates = origins.map((origin) => ({
    path: relative(top, resolve(top, origin, text)),
    origin,
    prefix,
  }));
  if (candidates.some(({ path }) => present.has(path))) return undefined;
  const exact = candidates.find(({ path }) => gone.has(path));
  if (exact && /[/\\]/.test(written)) return exact;
  const hasClearlyMoved = exact && matches.length === 1 && gone.get(exact.path);
  if (stillValid.has(suffix) && !hasClearlyMoved) return undefined;
  // A name with no slash and no dot, such as "docs", may be an ordinary word.
  if (!/[/.]/.test(suffix)) {
    return isQuoted && allowsSuffixes ? exact : undefined;
  }
  if (exact || !allowsSuffixes) return exact;
  // A name that several files had, such as "plan.md", stands for a kind of file.
  const isSpecific = matches.length === 1 || suffix.includes("/");
  return isSpecific ? { path: matches[0].path, prefix } : undefined;
}

function normaliseCitation(written: string): string {
  return decodeLink(written).replaceAll("\\", "/").normalize();
}

/** Removes any leading `./` and `../`, and a slash at the end. */
function toSuffix(path: string): string {
  return path.replace(/^(?:\.\.?\/)+|\/$/g, "");
}

/** A character that may mean something to a shell, to JSON or to Markdown. */
const SPECIAL_CHARACTER = /^-|[^\p{L}\p{M}\p{N}_./@+-]/gu;

/**
 * Returns the edit that writes the new path in the style of the old one, or
 * undefined if that would be a guess. `lineStart` is the offset of its line.
 */
export function rewriteCitation(
  citation: Citation,
  newPath: string,
  lineStart: number,
): Edit | undefined {
  const { written, prefix, path, anchor, offset, length } = citation;
  const old = normaliseCitation(written.slice(prefix.length));
  const isLink = anchor !== undefined || /%[\da-f]{2}/i.test(written);
  const mayBeWord = !isLink && !/[/.]/.test(prefix + old);
  let text = writeFromSameOrigin(citation, old, newPath);
  if (!text || mayBeWord) return undefined;
  const hadExtension = path.normalize().endsWith(toSuffix(old));
  if (!hadExtension) text = text.replace(FILE_EXTENSION, "");
  if (old.startsWith("./") && !/^\.\.?\//.test(text)) text = `./${text}`;
  if (old.endsWith("/")) text += "/";

  // The backslash in `\_` is Markdown's escape, and no separator.
  const backslash = /\\+(?!_)/.exec(written.slice(prefix.length))?.[0];
  if (isLink) text = text.replace(SPECIAL_CHARACTER, percentEscape);
  else if (!isSafeReplacement(text, old)) return undefined;
  else if (backslash) text = text.replaceAll("/", backslash);
  const start = lineStart + offset;
  return { start, end: start + length, text: prefix + text };
}

/** Writes the new path from the same folder or, for a suffix, with the same folders left out. */
function writeFromSameOrigin(
  { path, origin, prefix }: Citation,
  old: string,
  newPath: string,
): string | undefined {
  if (origin !== undefined) {
    const text = relative(`/${origin}`, `/${newPath}`);
    // `..` does not lead out of an alias or a linked directory.
    const isAlias = prefix.startsWith("@/") || prefix.endsWith("skills/");
    return isAlias && text.startsWith("../") ? undefined : text;
  }
  if (!old.includes("/")) return basename(newPath);
  const suffix = toSuffix(old);
  const dots = old.slice(0, old.indexOf(suffix));
  const omitted = path.slice(0, path.normalize().lastIndexOf(suffix));
  if (newPath.startsWith(omitted)) return dots + newPath.slice(omitted.length);
  return prefix || dots ? undefined : newPath;
}

/** Whether a new path adds no special character, which could make it part of a command. */
export function isSafeReplacement(path: string, old: string): boolean {
  const known = new Set(old.match(SPECIAL_CHARACTER));
  return (path.match(SPECIAL_CHARACTER) ?? []).every((sign) => known.has(sign));
}

function percentEscape(character: string): string {
  if (character > "~") return encodeURI(character);
  const code = character.charCodeAt(0).toString(16).toUpperCase();
  return `%${code.padStart(2, "0")}`;
}
