// Finds where two copies of a skill differ, in any of their files.
import { dirname, isInside, resolve } from "../host/paths.ts";
import { realPath, tryStat } from "../host/read.ts";
import { listSkillFolder } from "../skills/contents.ts";
import { tryReadTextFile } from "../skills/read.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { comparableLines, shareSource } from "./copies.ts";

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
