// Findings that one edit has caused, and that one edit would mend.
import type { Diagnostic } from "../skills/diagnostic.ts";
import { groupBy } from "../text/group_by.ts";

/** A cause is shown once if it is in this many files, or twice as many lines. */
const MANY = 5;

/** The groups that are large enough to be shown once. */
export function commonCauses(diagnostics: Diagnostic[]): Diagnostic[][] {
  const byCause = largeGroups(diagnostics, causeOf);
  const taken = new Set(byCause.flat());
  const rest = diagnostics.filter((one) => !taken.has(one));
  const wording = ({ message }: Diagnostic) => message.replace(/\b\d+ /g, "");
  return [...byCause, ...largeGroups(rest, wording)];
}

function largeGroups(
  all: Diagnostic[],
  keyOf: (one: Diagnostic) => string | undefined,
): Diagnostic[][] {
  return groupBy(
    all.filter(keyOf),
    (one) => [one.rule, one.severity, one.installed, keyOf(one)].join("\0"),
  ).filter((same) =>
    same.length >= 2 * MANY ||
    new Set(same.map(({ path }) => path)).size >= MANY
  );
}

function causeOf({ rule, message, path }: Diagnostic): string | undefined {
  const [, name, nearest] =
    /^No skill is named "(.+)"\. The nearest is "(.+)"$/.exec(message) ?? [];
  // Every name has gained the same prefix or suffix, or lost it.
  if (name && nearest.includes(name)) return nearest.replace(name, "*");
  if (name?.includes(nearest)) return `-${name.replace(nearest, "*")}`;

  const folder = /^(?:file|link|path|dangling)-/.test(rule) &&
    /(?<![^\s"])(?:\.\.\/)*(?:[^\s"/]+\/){1,2}/.exec(message)?.[0];
  if (!folder) return undefined;
  // The siblings have moved, or a folder further up has.
  if (/^\.\.\/(?!\.\.\/)/.test(folder)) return "../";
  if (folder.startsWith("../")) return /^(?:\.\.\/)+[^/]*/.exec(folder)![0];
  // Each skill has a `references/` of its own.
  return /\/./.test(folder) ? folder : `${path}\0${folder}`;
}
