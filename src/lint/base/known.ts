// Which diagnostics the base has too. They are told apart as in a baseline, but across renames.
import { basename } from "../../host/paths.ts";
import { indexBy } from "../../text/group_by.ts";
import type { LintDiagnostic } from "../diagnostic.ts";
import { addFingerprints } from "../fingerprint.ts";
import { foldersOf } from "../../project/work_tree.ts";
import { type Difference, placeIn, type Side } from "./side.ts";

const WORD = /[\p{L}\p{N}_-]+/gu;

/** Each diagnostic of the base accounts for one of the `candidates`. */
export function knownAtBase(
  candidates: LintDiagnostic[],
  { base, now, successors, gone }: Difference,
): LintDiagnostic[] {
  const newNames = new Map<string, string>();
  for (const [from, to] of successors) {
    const [before, after] = [base.held.get(from)!, now.held.get(to)!];
    if (from === to && before.name === after.name) continue;
    for (const name of [before.name, basename(from), basename(to)]) {
      newNames.set(name, after.name);
    }
  }

  function placeNow(place: string): string {
    const folder = [...foldersOf(place), place]
      .findLast((folder) => successors.has(folder));
    return gone.get(place) ??
      (folder ? successors.get(folder) + place.slice(folder.length) : place);
  }

  function keysOf(side: Side, diagnostics: LintDiagnostic[]): string[] {
    return addFingerprints(diagnostics, side.project).map((marked) => {
      const { rule, severity, path } = marked.diagnostic;
      const place = placeIn(side.top, path);
      return [
        rule,
        severity,
        side === base ? placeNow(place) : place,
        marked.subject.replace(WORD, (word) => newNames.get(word) ?? word),
      ].join("\0");
    });
  }

  const unmatched = indexBy(keysOf(base, base.diagnostics), (key) => key);
  const keys = keysOf(now, candidates);
  return candidates.filter((_, at) => unmatched.get(keys[at])?.pop());
}
