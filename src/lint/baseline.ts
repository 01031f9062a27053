// A committed file of known diagnostics, so that a rule can be enforced on new work at once.
import { basename, child, dirname, resolve } from "../host/paths.ts";
import { stat, tryStat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import type { Place } from "../project/place.ts";
import { pathSetting, type Project } from "../project/project.ts";
import { SettingsError } from "../project/settings/file.ts";
import type { Change } from "../skills/change.ts";
import { firstSide, isMarker } from "../skills/front_matter/conflict.ts";
import { FILE_LIMIT, readIfThere, readText } from "../skills/read.ts";
import { compare } from "../text/compare.ts";
import { toJson } from "../text/escape.ts";
import { readJsonc } from "../text/jsonc.ts";
import { LINE_END, sameLineEnds } from "../text/lines.ts";
import { textAt, valueAt } from "../text/mapping.ts";
import { byteLength } from "../text/size.ts";
import { type Fingerprinted, rootOfBaseline } from "./fingerprint.ts";

export const BASELINE_FILE = "skillcat-baseline.json";

interface BaselineEntry {
  path: string;
  rule: string;
  subject: string;
  fingerprint: string;
}

/** These say that skills went unchecked, so no baseline may hide them. */
export const NEVER_KNOWN = ["no-skills", "directory-missing", "folder-limit"];

/** Whether the run has checked a file, so that its entries can be judged. */
type Covers = (path: string) => boolean;

export function baselinePath(project: Project): string | undefined {
  return pathSetting(project, "baseline");
}

export function usualBaseline({ root }: Place): string | undefined {
  return tryStat(child(root, BASELINE_FILE)) && child(root, BASELINE_FILE);
}

/** Also counts the diagnostics that it hides, and its entries that no longer occur. */
export function withoutKnown(
  path: string,
  diagnostics: Fingerprinted[],
  covers: Covers,
) {
  if (!stat(path)) {
    throw new SettingsError(
      `${path}: There is no such baseline; --update-baseline writes it`,
    );
  }
  const entries = parseBaseline(path, readText(path));
  const [known, present] = [entries, diagnostics].map((all) =>
    new Set(all.map(({ fingerprint }) => fingerprint))
  );
  const root = rootOfBaseline(path);
  // Before 0.3.5, copies that differ were stored as duplicates.
  const duplicates = entries.filter(({ rule }) => rule === "duplicate-name")
    .map(({ path }) => basename(dirname(path)));
  const wasDuplicate = ({ diagnostic: { rule }, file }: Fingerprinted) =>
    rule === "copies-differ" &&
    duplicates.some((name) => file.includes(`/${name}/`));
  const fresh = diagnostics.filter((one) =>
    !known.has(one.fingerprint) && !wasDuplicate(one)
  );
  const stale = entries.filter((entry) =>
    !present.has(entry.fingerprint) && covers(resolve(root, entry.path))
  );
  const hidden = diagnostics.length - fresh.length;
  return { fresh, baseline: { path, known: hidden, stale: stale.length } };
}

/** Sorted by path, so that merges seldom conflict, and laid out for the project's formatter. */
export function planBaseline(
  path: string,
  diagnostics: Fingerprinted[],
  covers: Covers,
): Change {
  const fatal = diagnostics.find(({ diagnostic }) =>
    NEVER_KNOWN.includes(diagnostic.rule)
  );
  if (fatal) {
    throw new Error(
      `The baseline was not written: ${fatal.diagnostic.path}: ${fatal.diagnostic.message}`,
    );
  }
  const before = readIfThere(path);
  const root = rootOfBaseline(path);
  // Updating resolves a merge conflict in the file, by taking its first side.
  const old = parseBaseline(
    path,
    firstSide((before ?? "").split(LINE_END)).join("\n"),
  );
  const entries = [
    ...old.filter((entry) => !covers(resolve(root, entry.path))),
    ...diagnostics.map((
      { file, diagnostic: { rule }, subject, fingerprint },
    ) => ({
      path: file,
      rule,
      subject: subject.slice(0, 200),
      fingerprint,
    })),
  ];
  const findings = [...new Set(entries.map((entry) => JSON.stringify(entry)))]
    .sort(compare).map((entry) => JSON.parse(entry));
  const text = toJson({ version: 1, findings });
  if (byteLength(text) > FILE_LIMIT) {
    throw new Error(
      `Cannot write ${path}: ${findings.length} findings are over the limit of 5 MiB`,
    );
  }
  return { path, before, after: sameLineEnds(text, before) };
}

function parseBaseline(path: string, text: string): BaselineEntry[] {
  try {
    if (text.trim() === "") return [];
    if (text.split(LINE_END).some(isMarker)) {
      throw new Error(
        "It has the markers of a merge conflict; --update-baseline writes it anew",
      );
    }
    // A merge of two added lines may leave them without a comma between.
    const data = readJsonc(text.replace(/\}(?=\r?\n\s{0,9}\{)/g, "},"));
    const [version, entries] = [
      valueAt(data, "version"),
      valueAt(data, "findings"),
    ];
    if (typeof version === "number" && version > 1) {
      throw new Error(`Its version is ${version}; upgrade skillcat`);
    }
    if (
      !Array.isArray(entries) ||
      !entries.every((entry) =>
        textAt(entry, "path") !== undefined && textAt(entry, "fingerprint")
      )
    ) {
      throw new Error('It is not a baseline, which has a list of "findings"');
    }
    return entries;
  } catch (error) {
    throw new SettingsError(`${path}: ${errorReason(error)}`, { cause: error });
  }
}
