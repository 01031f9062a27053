// Skills of one name in different harnesses' directories are copies of one
// skill. Teams keep them on purpose, so equal copies are no fault.
import { basename, child, dirname, resolve } from "../host/paths.ts";
import { isFile, realPath, tryListFolder, tryStat } from "../host/read.ts";
import { bodyOf } from "../skills/contents.ts";
import { readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { distinctBy, indexBy } from "../text/group_by.ts";
import { LINE_END } from "../text/lines.ts";
import { oncePerText } from "../text/once_each.ts";

/** Captures the folder that holds a directory such as `.claude/skills`. */
const HARNESS_DIRECTORY = /^(.*)[\\/]\.[^\\/]+[\\/]skills?[\\/]/;

/**
 * Whether two skills are copies. Their directories must stand side by side in
 * one folder, or both be among the `personal` ones: a project's skill overrides
 * a personal one, and a package's overrides the root's.
 */
export function areCopies(a: Skill, b: Skill, personal: string[]): boolean {
  if (a.name !== b.name) return false;
  if (personal.includes(a.dir) && personal.includes(b.dir)) {
    return a.dir !== b.dir;
  }
  const [first, second] = [a, b].map(({ path }) =>
    HARNESS_DIRECTORY.exec(path)
  );
  if (!first || !second) return false;
  return first[1] === second[1] && first[0] !== second[0];
}

/** Whether two copies have the same `SKILL.md`. */
export function areEqual(
  a: Pick<Skill, "path">,
  b: Pick<Skill, "path">,
): boolean {
  const [first, second] = [a, b].map(({ path }) => readWhole(path).text);
  return first !== undefined && second !== undefined &&
    isSameText(first, second);
}

export function isSameText(a: string, b: string): boolean {
  const keys = (text: string) =>
    comparableLines(text).map(({ key }) => key).join("\n");
  return a === b || keys(a) === keys(b);
}

const HARNESS_NAME =
  /(?:github )?(?:claude|codex|copilot|gemini|qwen|opencode|cursor|hermes|kiro|windsurf|agents)(?:[ -](?:code|cli))?/;
const OF_HARNESS = new RegExp(
  `\\b(?:${HARNESS_NAME.source}|(?<=\\.)github|pi)\\b`,
  "gi",
);

/**
 * The lines that have text. Their keys are the same however an editor saved the
 * file, and whichever harness's name, folder or instruction file it has.
 */
export function comparableLines(
  text: string,
): { line: number; text: string; key: string }[] {
  return text.replace(/^\ufeff/, "").split(LINE_END).flatMap((text, at) => {
    const key = text.trimEnd().replace(OF_HARNESS, "*");
    return key ? { line: at + 1, text, key } : [];
  });
}

/** A longer body says something of its own. */
const STUB_LINES = 10;

/** Whether one `SKILL.md` only points to the other, or both to a third file. */
export function shareSource(a: string, b: string): boolean {
  const [first, second] = [a, b].map((
    path,
  ) => [realPath(path), sourceOf(path)]);
  return first.some((file) => second.includes(file));
}

/** The real path of the file that a stub points to, or else of the skill's own. */
function sourceOf(path: string): string {
  const [folder, own] = [dirname(path), realPath(path)];
  const body = bodyOf(readWhole(path).text ?? "");
  if (comparableLines(body).length > STUB_LINES) return own;
  const starts = [folder, HARNESS_DIRECTORY.exec(path)?.[1] ?? folder];
  const name = basename(folder);
  const source = body.split(/[^\p{L}\p{N}_./-]+/u)
    .filter((word) => word.includes(`/${name}`))
    .map((word) => word.replace(/^\/|\.$/g, ""))
    .flatMap((word) => starts.map((start) => resolve(start, word)))
    .flatMap((target) => [target, child(target, SKILL_FILE)])
    .filter((file) =>
      [SKILL_FILE, `${name}.md`].includes(basename(file)) && isFile(file)
    )
    .map(realPath).find((file) => file !== own);
  return source ?? own;
}

/**
 * Returns a function that gives the `SKILL.md` of each copy that is a file of its own:
 * among the `others`, and in every directory such as `.codex/skills` beside the skill's.
 */
export function copyFinder(
  others: readonly Skill[],
  personal: string[],
): (skill: Skill) => string[] {
  const byName = indexBy([...others], ({ name }) => name);
  const directoriesIn = oncePerText((base) =>
    tryListFolder(base).filter(({ name }) => name.startsWith("."))
      .map(({ name }) => resolve(base, name, "skills")).filter(tryStat)
  );
  return (skill) => {
    const [directory = "", base] = HARNESS_DIRECTORY.exec(skill.path) ?? [];
    const beside = (base === undefined ? [] : directoriesIn(base))
      .map((dir) => child(dir, skill.path.slice(directory.length)));
    const known = (byName.get(skill.name) ?? []).filter((other) =>
      areCopies(skill, other, personal)
    );
    const paths = [...known.map(({ path }) => path), ...beside]
      .filter((path) => path !== skill.path && isFile(path));
    return paths.length === 0
      ? []
      : distinctBy([skill.path, ...paths], realPath).slice(1);
  };
}
