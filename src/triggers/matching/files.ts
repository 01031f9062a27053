// File triggers: which files a skill's globs match, and which a prompt names.
import type { Skill } from "../../skills/skill.ts";
import { globMatcher } from "../../text/glob.ts";
import { oncePerText } from "../../text/once_each.ts";
import { unpastedLinesIn } from "./requests.ts";

export interface FileMatch {
  glob: string;
  file: string;
}

/** The first of a skill's globs that one of the files matches. Files count from the project's root. */
export function matchFiles(
  { triggers, globs: own }: Pick<Skill, "triggers" | "globs">,
  files: string[],
): FileMatch | undefined {
  const globs = triggers?.files;
  if (!globs || files.length === 0) return undefined;
  const testOf = (glob: string) => globTest(glob, own?.includes(glob));
  const bans = globs.filter(isBan);
  const allowed = files.filter((file) =>
    !LEAVES_ROOT.test(file) && !bans.some((ban) => testOf(ban)(file))
  );
  if (allowed.length === 0) return undefined;
  for (const glob of globs.filter((glob) => !isBan(glob))) {
    const file = allowed.find(testOf(glob));
    if (file) return { glob, file };
  }
}

const LEAVES_ROOT = /^(?:\.\.\/|~?\/|\w:\/)/;

/** A glob after `!` takes files out. */
export function isBan(glob: string): boolean {
  return /^!(?!\()/.test(glob);
}

/**
 * A glob in the settings starts at the root. One in a skill's front matter is read
 * as Claude Code reads `paths`: with no folder in it, it matches at any depth, and
 * a folder matches with all that it holds.
 */
export function globTest(
  glob: string,
  isInSkill = false,
): (file: string) => boolean {
  const written = isBan(glob) ? glob.slice(1) : glob;
  const isAnywhere = isInSkill && !written.slice(0, -1).includes("/");
  const placed = isAnywhere ? `**/${written}` : written;
  const forms = isInSkill ? [placed, `${placed}/`] : [placed];
  const text = plainTextOf(written);
  return (file) =>
    file.includes(text) && forms.some((form) => compile(form)(file));
}

/** The longest text that every match has. Most globs fail on that, and need no compiling. */
export function plainTextOf(glob: string): string {
  const beforeGroups = glob.split(/[@!+]?[[{(\\]/, 1)[0];
  const texts = beforeGroups.replace(/^\.\//, "").split(/[*?/]/);
  return texts.reduce((best, text) => text.length > best.length ? text : best);
}

/** Each glob is compiled once. A malformed one, which lint reports, matches nothing. */
const compile = oncePerText((written): (file: string) => boolean => {
  const glob = written.replace(/^\.?\//, "").replace(/\/$/, "/**");
  try {
    return globMatcher([glob]);
  } catch {
    return () => false;
  }
});

/** Nobody names more by hand, and each is tried on every glob. */
const MAX_NAMED = 20;

const ADDRESS = /\b[a-z]{2,9}:\/\/\S+|\w[\w.+-]{0,63}@\w\S*/gi;
/** Chinese and Japanese put no space around a path, and yet a path may have their signs. */
const WORD = /(?:\\ |[^\s`"'“”«»,;!?<>|，。：；！？（）])+/g;
const SPACED_RUN = /[\w@~./\\\xc0-\u052f-]+/g;
const AFTER_AT_SIGN = /(?<=@")[^"\n]{1,300}(?=")/g;
/** Brackets and stops around a path, and a line's number after it. */
const BEFORE_PATH = /^(?:.*\]\(|[(*[]{1,3})/;
const AFTER_PATH = /(?:(?::|#L)\d[\d:L-]{0,20})?[).:*\]]{0,5}$/;
/** It has a folder or an extension, or is called as Makefile and Dockerfile are. */
const FILE_NAME = /\/.|(?:\S\.|^\.)[a-z]\w{0,9}$|^[A-Z][a-z]+file$/;
const PRODUCT =
  /^(?:node|next|nuxt|nest|vue|react|express|angular|ember|three|chart|d3)\.js$/i;

/** The paths that a request names, with or without `@`. Code blocks and logs name none. */
export function pathsNamedIn(request: string): string[] {
  const text = unpastedLinesIn(request).join("\n").replace(ADDRESS, " ");
  const words = (text.match(WORD) ?? []).flatMap((word) =>
    /[\u0e00-\ud7ff]/.test(word)
      ? [word, ...word.match(SPACED_RUN) ?? []]
      : word
  );
  const paths = words.flatMap((word) => {
    const bare = word.slice(0, 300).replace(BEFORE_PATH, "")
      .replace(AFTER_PATH, "").replaceAll("\\ ", " ").replaceAll("\\", "/");
    if (/^@./.test(bare)) return bare.slice(1);
    return FILE_NAME.test(bare) && !PRODUCT.test(bare) ? bare : [];
  });
  return [...new Set([...text.match(AFTER_AT_SIGN) ?? [], ...paths])]
    .slice(0, MAX_NAMED).map((path) => path.replace(/^\.\//, ""));
}
