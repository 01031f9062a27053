// What a change did to the paths of a repository. Each is from its top, with `/`.
import { groupBy, indexBy } from "../../text/group_by.ts";

export interface Moves {
  /** The files and folders that are there now. */
  present: Set<string>;
  /** The files and folders that are not, each with its new path if it has one. */
  gone: Map<string, string | undefined>;
}

/** The folders above a path, from the top, which is `""`. */
export function foldersOf(path: string): string[] {
  const folders = [""];
  for (let at = 0; (at = path.indexOf("/", at + 1)) > 0;) {
    folders.push(path.slice(0, at));
  }
  return folders;
}

/** A folder has moved to where at least half of its files went. */
export function movesOf(
  files: string[],
  goneFiles: string[],
  renames: Map<string, string>,
): Moves {
  const present = new Set([...files, ...files.flatMap(foldersOf)]);
  const gone = new Map(goneFiles.map((path) => [path, renames.get(path)]));
  const votes = goneFiles.flatMap((path) =>
    foldersOf(path).filter((folder) => !present.has(folder)).map((folder) => {
      const [rest, now] = [path.slice(folder.length), renames.get(path)];
      return {
        folder,
        to: now?.endsWith(rest) ? now.slice(0, -rest.length) : "",
      };
    })
  );
  for (const [folder, all] of indexBy(votes, ({ folder }) => folder)) {
    const most = groupBy(all.filter(({ to }) => to), ({ to }) => to)
      .find((same) => 2 * same.length >= all.length);
    gone.set(folder, most?.[0].to);
  }
  return { present, gone };
}
