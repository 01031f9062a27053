// Groups findings that have one cause, such as a moved folder, so that a report can show them once.
import type { Diagnostic } from "../skills/diagnostic.ts";
import { groupBy } from "../text/group_by.ts";
import type { Fingerprinted } from "./fingerprint.ts";

/** A group must be in this many files, or have this many findings. */
const MIN_GROUP_FILES = 5;
const MIN_GROUP_FINDINGS = 10;

export function groupByCause(all: Fingerprinted[]): Diagnostic[][] {
  const byFolder = findLargeGroups(all, guessMovedFolder);
  const grouped = new Set(byFolder.flat());
  const rest = all.filter(({ diagnostic }) => !grouped.has(diagnostic));
  return [...byFolder, ...findLargeGroups(rest, ({ subject }) => subject)];
}

function findLargeGroups(
  all: Fingerprinted[],
  findCause: (one: Fingerprinted) => string | undefined,
): Diagnostic[][] {
  const withCause = all.filter((one) => findCause(one) !== undefined);
  const groups = groupBy(withCause, (one) => {
    const { rule, severity, installed } = one.diagnostic;
    return [rule, severity, installed, findCause(one)].join("\0");
  });
  return groups.map((group) => group.map(({ diagnostic }) => diagnostic))
    .filter((group) =>
      group.length >= MIN_GROUP_FINDINGS ||
      new Set(group.map(({ path }) => path)).size >= MIN_GROUP_FILES
    );
}

/** Returns a key for the folder whose move would have broken the cited path. */
function guessMovedFolder({ cited = "", file }: Fingerprinted) {
  // Any leading `../`, and then up to two folders.
  const folder = /^(?:\.\.\/)*(?:[^/]+\/){1,2}/.exec(cited)?.[0];
  if (!folder) return undefined;
  if (folder.startsWith("../../")) return /^(?:\.\.\/)+[^/]*/.exec(folder)![0];
  // The sibling skills have moved.
  if (folder.startsWith("../")) return "../";
  // A single folder, such as `references/`, is a different one in each skill.
  const isNested = /\/./.test(folder);
  return isNested ? folder : `${file}\0${folder}`;
}
