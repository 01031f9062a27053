// Findings that one edit has caused, and that one edit would mend.
import type { Diagnostic } from "../skills/diagnostic.ts";
import { groupBy } from "../text/group_by.ts";
import type { Fingerprinted } from "./fingerprint.ts";

/** A cause is shown once if it is in this many files, or twice as many lines. */
const MANY = 5;

/** The groups that are large enough to be shown once. */
export function commonCauses(all: Fingerprinted[]): Diagnostic[][] {
  const byFolder = largeGroups(all, movedFolderOf);
  const taken = new Set(byFolder.flat());
  const rest = all.filter(({ diagnostic }) => !taken.has(diagnostic));
  return [...byFolder, ...largeGroups(rest, ({ subject }) => subject)];
}

function largeGroups(
  all: Fingerprinted[],
  causeOf: (one: Fingerprinted) => string | undefined,
): Diagnostic[][] {
  const groups = groupBy(
    all.filter((one) => causeOf(one) !== undefined),
    (one) => {
      const { rule, severity, installed } = one.diagnostic;
      return [rule, severity, installed, causeOf(one)].join("\0");
    },
  );
  return groups.map((same) => same.map(({ diagnostic }) => diagnostic))
    .filter((same) =>
      same.length >= 2 * MANY ||
      new Set(same.map(({ path }) => path)).size >= MANY
    );
}

function movedFolderOf(
  { cited = "", file }: Fingerprinted,
): string | undefined {
  const folder = /^(?:\.\.\/)*(?:[^/]+\/){1,2}/.exec(cited)?.[0];
  if (!folder) return undefined;
  // The siblings have moved, or a folder further up has.
  if (/^\.\.\/(?!\.\.\/)/.test(folder)) return "../";
  if (folder.startsWith("../")) return /^(?:\.\.\/)+[^/]*/.exec(folder)![0];
  // Each skill has a `references/` of its own.
  return /\/./.test(folder) ? folder : `${file}\0${folder}`;
}
