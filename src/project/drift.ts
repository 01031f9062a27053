// Where two copies of a skill differ, in any of their files.
import { dirname, isInside, resolve } from "../host/paths.ts";
import { realPath, tryStat } from "../host/read.ts";
import { listContents } from "../skills/contents.ts";
import { readWhole } from "../skills/read.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { comparableLines, shareSource } from "./copies.ts";

export interface Difference {
  /** The file in the first copy and in the second. One may be missing. */
  paths: string[];
  /** The first line of the first that differs. */
  line: number;
  /** What the second has in its place. */
  other?: string;
  /** The lines that only one has. An edit to both leaves them as they are. */
  unshared: string[];
}

/** What a tool leaves behind, and what only Codex reads. */
const NOT_COMPARED = /(?:^|\/)(?:\.|__pycache__\/)|^agents\/openai\.yaml$/;

/** Takes the two `SKILL.md` files. Their own difference comes first. */
export function differences(first: string, second: string): Difference[] {
  if (shareSource(first, second)) return [];
  const folders = [first, second].map((path) => dirname(path));
  const names = folders.flatMap(listContents)
    .filter(({ kind, name }) => kind === "file" && !NOT_COMPARED.test(name))
    .map(({ name }) => name);
  return [...new Set([SKILL_FILE, ...names])].flatMap((name) => {
    const paths = folders.map((folder) => resolve(folder, name));
    // A clone's link may lead to any file of the user's, and a line of that must not be shown.
    const leadsOut = (path: string, at: number) =>
      tryStat(path) && !isInside(realPath(path), realPath(folders[at]));
    return paths.some(leadsOut) ? [] : compareFiles(paths) ?? [];
  });
}

function compareFiles(paths: string[]): Difference | undefined {
  const [a, b] = paths.map((path) => readWhole(path).text);
  if (a === undefined || b === undefined) {
    const sizes = paths.map((path) => String(tryStat(path)?.size));
    return sizes[0] === sizes[1]
      ? undefined
      : { paths, line: 1, unshared: sizes };
  }
  if (a === b) return undefined;
  const [ours, theirs] = [a, b].map(comparableLines);
  let at = 0;
  while (at < ours.length && ours[at].key === theirs[at]?.key) at++;
  if (!ours[at] && !theirs[at]) return undefined;
  const keys = [ours, theirs].map((lines) =>
    new Set(lines.map(({ key }) => key))
  );
  return {
    paths,
    line: (ours[at] ?? ours.at(-1))?.line ?? 1,
    other: theirs[at]?.text,
    unshared: keys.flatMap((own) => [...own]).filter((key) =>
      keys[0].has(key) !== keys[1].has(key)
    ),
  };
}
