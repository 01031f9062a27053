// Finds and compares copies: skills of one name in different harnesses'
// directories. Teams keep them on purpose, so equal copies are not a problem.
import { basename, child, dirname, isInside, resolve } from "../host/paths.ts";
import { isFile, realPath, tryListFolder, tryStat } from "../host/read.ts";
import { extractBody, listSkillFolder } from "../skills/contents.ts";
import { tryReadTextFile } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { distinctBy, indexBy } from "../text/group_by.ts";
import { LINE_END } from "../text/lines.ts";
import { memoiseByText } from "../text/memoise.ts";

/** Matches a path up to a directory such as `.claude/skills`, and captures the folder above that. */
const UP_TO_HARNESS_DIR = /^(.*)[\\/]\.[^\\/]+[\\/]skills?[\\/]/;

/**
 * Whether two skills are copies. Their directories must be side by side in one
 * folder, or both be `personal`. Otherwise one skill overrides the other, as a
 * project's overrides a personal one, and a package's overrides the root's.
 */
export function areCopies(a: Skill, b: Skill, personal: string[]): boolean {
  if (a.name !== b.name) return false;
  if (personal.includes(a.dir) && personal.includes(b.dir)) {
    return a.dir !== b.dir;
  }
  const [dirA, parentA] = UP_TO_HARNESS_DIR.exec(a.path) ?? [];
  const [dirB, parentB] = UP_TO_HARNESS_DIR.exec(b.path) ?? [];
  return parentA === parentB && dirA !== dirB;
}

/** Whether two copies have the same `SKILL.md`. */
export function areCopiesEqual(
  a: Pick<Skill, "path">,
  b: Pick<Skill, "path">,
): boolean {
  const [first, second] = [a, b].map(({ path }) => tryReadTextFile(path).text);
  return first !== undefined && second !== undefined &&
    isSameText(first, second);
}

/** Whether two texts are equal but for what {@linkcode comparableLines} ignores. */
export function isSameText(a: string, b: string): boolean {
  const normalise = (text: string) =>
    comparableLines(text).map(({ key }) => key).join("\n");
  return a === b || normalise(a) === normalise(b);
}

const BRANDS =
  "claude|codex|copilot|gemini|qwen|opencode|cursor|hermes|kiro|windsurf|agents";
const PRODUCT_NAME = `(?:github )?(?:${BRANDS})(?:[ -](?:code|cli))?`;
const DOT_GITHUB = "(?<=\\.)github";
const HARNESS_WORDS = new RegExp(
  `\\b(?:${PRODUCT_NAME}|${DOT_GITHUB}|pi)\\b`,
  "gi",
);

/**
 * The lines that are not blank, each with a key to compare it by. Keys ignore how
 * an editor saved the file, and which harness, or whose folder or file, is named.
 */
function comparableLines(
  text: string,
): { line: number; text: string; key: string }[] {
  return text.replace(/^\ufeff/, "").split(LINE_END).flatMap((text, index) => {
    const key = text.trimEnd().replace(HARNESS_WORDS, "*");
    return key ? { line: index + 1, text, key } : [];
  });
}

/** A skill with a longer body does more than point to another file. */
const MAX_STUB_LINES = 10;

/** Whether one `SKILL.md` only points to the other, or both to a third file. */
export function shareSource(a: string, b: string): boolean {
  const [first, second] = [a, b].map(followStub);
  return first.some((file) => second.includes(file));
}

/** The real path of a `SKILL.md` and, if it is a stub, of the file that it points to. */
function followStub(path: string): string[] {
  const own = realPath(path);
  const body = extractBody(tryReadTextFile(path).text ?? "");
  if (comparableLines(body).length > MAX_STUB_LINES) return [own];
  const folder = dirname(path);
  const starts = [folder, UP_TO_HARNESS_DIR.exec(path)?.[1] ?? folder];
  const name = basename(folder);
  const source = body.split(/[^\p{L}\p{N}_./-]+/u)
    .filter((word) => word.includes(`/${name}`))
    .map((word) => word.replace(/^\/|\.$/g, ""))
    .flatMap((word) => starts.map((start) => resolve(start, word)))
    .flatMap((target) => [target, child(target, SKILL_FILE)])
    .filter((file) => [SKILL_FILE, `${name}.md`].includes(basename(file)))
    .filter(isFile).map(realPath).find((file) => file !== own);
  return source ? [own, source] : [own];
}

/**
 * Returns a function that lists the `SKILL.md` of each copy of a skill, without
 * links to the same file. It looks among `others`, and in every directory such
 * as `.codex/skills` beside the skill's own.
 */
export function copyFinder(
  others: readonly Skill[],
  personal: string[],
): (skill: Skill) => string[] {
  const byName = indexBy([...others], ({ name }) => name);
  const listSkillsDirs = memoiseByText((parent) =>
    tryListFolder(parent).filter(({ name }) => name.startsWith("."))
      .map(({ name }) => resolve(parent, name, "skills")).filter(tryStat)
  );
  return (skill) => {
    const [ownDir = "", parent] = UP_TO_HARNESS_DIR.exec(skill.path) ?? [];
    const beside = (parent === undefined ? [] : listSkillsDirs(parent))
      .map((dir) => child(dir, skill.path.slice(ownDir.length)));
    const known = (byName.get(skill.name) ?? [])
      .filter((other) => areCopies(skill, other, personal));
    const paths = [...known.map(({ path }) => path), ...beside]
      .filter((path) => path !== skill.path && isFile(path));
    if (paths.length === 0) return [];
    return distinctBy([skill.path, ...paths], realPath).slice(1);
  };
}

interface FileDifference {
  /** The file in the first copy and in the second. One may be missing. */
  paths: string[];
  /** Where the first file starts to differ. */
  line: number;
  /** What the second file has in place of that line. */
  other?: string;
  /** The lines that only one file has. The same edit to both does not change them. */
  unshared: string[];
}

/** Hidden files, Python's cache, and a file that only Codex reads. */
const NOT_COMPARED = /(?:^|\/)(?:\.|__pycache__\/)|^agents\/openai\.yaml$/;

/** Takes the `SKILL.md` of each copy. A difference between those two comes first. */
export function findCopyDifferences(
  first: string,
  second: string,
): FileDifference[] {
  if (shareSource(first, second)) return [];
  const folders = [dirname(first), dirname(second)];
  const names = folders.flatMap(listSkillFolder)
    .filter(({ kind, name }) => kind === "file" && !NOT_COMPARED.test(name))
    .map(({ name }) => name);
  return [...new Set([SKILL_FILE, ...names])].flatMap((name) => {
    const paths = folders.map((folder) => resolve(folder, name));
    // A link in a clone may lead to any file of the user's, which must not be quoted.
    const leadsOut = paths.some((path, index) =>
      tryStat(path) && !isInside(realPath(path), realPath(folders[index]))
    );
    if (leadsOut) return [];
    return compareFiles(paths) ?? [];
  });
}

function compareFiles(paths: string[]): FileDifference | undefined {
  const [a, b] = paths.map((path) => tryReadTextFile(path).text);
  if (a === undefined || b === undefined) {
    const sizes = paths.map((path) => String(tryStat(path)?.size));
    if (sizes[0] === sizes[1]) return undefined;
    return { paths, line: 1, unshared: sizes };
  }
  if (a === b) return undefined;
  const [ours, theirs] = [a, b].map(comparableLines);
  let at = 0;
  while (at < ours.length && ours[at].key === theirs[at]?.key) at++;
  if (!ours[at] && !theirs[at]) return undefined;
  const ourKeys = new Set(ours.map(({ key }) => key));
  const theirKeys = new Set(theirs.map(({ key }) => key));
  return {
    paths,
    line: (ours[at] ?? ours.at(-1))?.line ?? 1,
    other: theirs[at]?.text,
    unshared: [...ourKeys, ...theirKeys]
      .filter((key) => ourKeys.has(key) !== theirKeys.has(key)),
  };
}
