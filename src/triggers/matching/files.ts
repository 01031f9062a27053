// Finds the files that a prompt names, and matches files against a skill's globs.
import type { Skill } from "../../skills/skill.ts";
import { globMatcher } from "../../text/glob.ts";
import { memoiseByText } from "../../text/memoise.ts";
import { findUnpastedLines } from "./prompt.ts";

const OUTSIDE_ROOT = /^(?:\.\.\/|~?\/|\w:\/)/;

/** Finds the first of a skill's globs that matches one of the files, which are relative to the project's root. */
export function matchFiles(
  { triggers, globs: own }: Pick<Skill, "triggers" | "globs">,
  files: string[],
): { glob: string; file: string } | undefined {
  const globs = triggers?.files;
  if (!globs || files.length === 0) return undefined;
  const createTest = (glob: string) =>
    createTriggerGlobTest(glob, own?.includes(glob));
  const negated = globs.filter(isNegatedGlob).map(createTest);
  const allowed = files.filter((file) =>
    !OUTSIDE_ROOT.test(file) && !negated.some((matches) => matches(file))
  );
  if (allowed.length === 0) return undefined;
  for (const glob of globs.filter((glob) => !isNegatedGlob(glob))) {
    const file = allowed.find(createTest(glob));
    if (file) return { glob, file };
  }
}

/** Whether a glob starts with `!`, and so leaves files out. `!(` starts a group instead. */
export function isNegatedGlob(glob: string): boolean {
  return /^!(?!\()/.test(glob);
}

/**
 * Returns a test of whether a file matches a trigger's glob. A glob in the settings
 * starts at the root. One in a skill's front matter is read as Claude Code reads
 * `paths`: with no folder in it, it matches at any depth, and a folder matches
 * all that it holds.
 */
export function createTriggerGlobTest(
  glob: string,
  isInSkill = false,
): (file: string) => boolean {
  const written = isNegatedGlob(glob) ? glob.slice(1) : glob;
  const isAnywhere = isInSkill && !written.slice(0, -1).includes("/");
  const rooted = isAnywhere ? `**/${written}` : written;
  const forms = isInSkill ? [rooted, `${rooted}/`] : [rooted];
  // Most globs fail on their fixed text, and then need not be compiled.
  const text = findFixedText(written);
  return (file) =>
    file.includes(text) && forms.some((form) => compileTriggerGlob(form)(file));
}

/** Returns the longest piece of text that every match of the glob has. */
export function findFixedText(glob: string): string {
  const beforeGroups = glob.split(/[@!+]?[[{(\\]/, 1)[0];
  const texts = beforeGroups.replace(/^\.\//, "").split(/[*?/]/);
  return texts.reduce((best, text) => text.length > best.length ? text : best);
}

/** A malformed glob, which lint reports, matches nothing. */
const compileTriggerGlob = memoiseByText(
  (written): (file: string) => boolean => {
    const glob = written.replace(/^\.?\//, "").replace(/\/$/, "/**");
    try {
      return globMatcher([glob]);
    } catch {
      return () => false;
    }
  },
);

/** Nobody names more paths by hand, and each is tried on every glob. */
const MAX_NAMED_PATHS = 20;

const URL_OR_EMAIL = /\b[a-z]{2,9}:\/\/\S+|\w[\w.+-]{0,63}@\w\S*/gi;
/** It ends at punctuation, or at a space that is not escaped. */
const PATH_CANDIDATE = /(?:\\ |[^\s`"'“”«»,;!?<>|，。：；！？（）])+/g;
const ASIAN_CHARACTER = /[\u0e00-\ud7ff]/;
const NON_ASIAN_RUN = /[\w@~./\\\xc0-\u052f-]+/g;
/** The path in `@"my notes.md"`. */
const QUOTED_MENTION = /(?<=@")[^"\n]{1,300}(?=")/g;
/** The text of a Markdown link, or opening brackets. */
const BEFORE_PATH = /^(?:.*\]\(|[(*[]{1,3})/;
/** A line number such as `:12` or `#L3-L9`, and closing punctuation. */
const AFTER_PATH = /(?:(?::|#L)\d[\d:L-]{0,20})?[).:*\]]{0,5}$/;
/** It has a folder or an extension, or it is named like Makefile and Dockerfile. */
const LIKELY_FILE = /\/.|(?:\S\.|^\.)[a-z]\w{0,9}$|^[A-Z][a-z]+file$/;
const JS_PRODUCT_NAME =
  /^(?:node|next|nuxt|nest|vue|react|express|angular|ember|three|chart|d3)\.js$/i;

/** Finds the paths that a request names, with or without `@`, outside code blocks and logs. */
export function findNamedPaths(request: string): string[] {
  const text = findUnpastedLines(request).join("\n").replace(URL_OR_EMAIL, " ");
  const words = (text.match(PATH_CANDIDATE) ?? []).flatMap((word) => {
    if (!ASIAN_CHARACTER.test(word)) return word;
    // Chinese and Japanese put no space around a path, but a path may also have
    // their characters, so both readings are tried.
    return [word, ...word.match(NON_ASIAN_RUN) ?? []];
  });
  const paths = words.flatMap((word) => {
    const bare = word.slice(0, 300).replace(BEFORE_PATH, "")
      .replace(AFTER_PATH, "").replaceAll("\\ ", " ").replaceAll("\\", "/");
    if (/^@./.test(bare)) return bare.slice(1);
    return LIKELY_FILE.test(bare) && !JS_PRODUCT_NAME.test(bare) ? bare : [];
  });
  return [...new Set([...text.match(QUOTED_MENTION) ?? [], ...paths])]
    .slice(0, MAX_NAMED_PATHS).map((path) => path.replace(/^\.\//, ""));
}
