// Reads and updates the baseline: a committed file of known findings, which lint then hides.
// With one, a project can enforce a rule on new work before it has fixed the old.
import { basename, dirname, resolve } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { SettingsError } from "../project/settings/file.ts";
import {
  isConflictMarker,
  keepFirstSide,
} from "../skills/front_matter/entries.ts";
import { FILE_LIMIT, readText, readTextIfExists } from "../skills/read.ts";
import type { Change } from "../skills/write_guard.ts";
import { compare } from "../text/compare.ts";
import { getString, getValue, readJsonc } from "../text/data.ts";
import { toJson } from "../text/escape.ts";
import { LINE_END, matchLineEnds } from "../text/lines.ts";
import { byteLength } from "../text/size.ts";
import { findBaselineRoot, type Fingerprinted } from "./diagnostic.ts";

export const BASELINE_FILE = "skillcat-baseline.json";

/** These rules say that skills went unchecked, so their findings are never hidden. */
export const NEVER_HIDDEN_RULES = [
  "no-skills",
  "directory-missing",
  "folder-limit",
];

interface BaselineEntry {
  path: string;
  rule: string;
  subject: string;
  fingerprint: string;
}

/** Returns the diagnostics that the baseline lacks, and counts those that it hides and its stale entries. */
export function applyBaseline(
  path: string,
  diagnostics: Fingerprinted[],
  wasChecked: (path: string) => boolean,
) {
  if (!stat(path)) {
    throw new SettingsError(
      `${path}: There is no such baseline; --update-baseline writes it`,
    );
  }
  const entries = parseBaseline(path, readText(path));
  const known = new Set(entries.map(({ fingerprint }) => fingerprint));
  const present = new Set(diagnostics.map(({ fingerprint }) => fingerprint));
  const root = findBaselineRoot(path);
  // Older baselines store copies that differ under duplicate-name.
  const duplicates = entries.filter(({ rule }) => rule === "duplicate-name")
    .map(({ path }) => basename(dirname(path)));
  const isKnownAsDuplicate = ({ diagnostic, file }: Fingerprinted) =>
    diagnostic.rule === "copies-differ" &&
    duplicates.some((name) => file.includes(`/${name}/`));
  const fresh = diagnostics.filter((one) =>
    !known.has(one.fingerprint) && !isKnownAsDuplicate(one)
  );
  const stale = entries.filter((entry) =>
    !present.has(entry.fingerprint) && wasChecked(resolve(root, entry.path))
  );
  const hidden = diagnostics.length - fresh.length;
  return { fresh, counts: { path, known: hidden, stale: stale.length } };
}

/** Replaces the entries of the checked files. Entries are sorted by path, so that merges seldom conflict. */
export function planBaseline(
  path: string,
  diagnostics: Fingerprinted[],
  wasChecked: (path: string) => boolean,
): Change {
  const fatal = diagnostics.map(({ diagnostic }) => diagnostic)
    .find(({ rule }) => NEVER_HIDDEN_RULES.includes(rule));
  if (fatal) {
    throw new Error(
      `The baseline was not written: ${fatal.path}: ${fatal.message}`,
    );
  }
  const before = readTextIfExists(path);
  const root = findBaselineRoot(path);
  // Updating resolves a merge conflict in the file, by taking its first side.
  const resolved = keepFirstSide((before ?? "").split(LINE_END)).join("\n");
  const kept = parseBaseline(path, resolved)
    .filter((entry) => !wasChecked(resolve(root, entry.path)));
  const added = diagnostics.map((one) => ({
    path: one.file,
    rule: one.diagnostic.rule,
    subject: one.subject.slice(0, 200),
    fingerprint: one.fingerprint,
  }));
  const rows = new Set([...kept, ...added].map((one) => JSON.stringify(one)));
  const findings = [...rows].sort(compare).map((row) => JSON.parse(row));
  const text = toJson({ version: 1, findings });
  if (byteLength(text) > FILE_LIMIT) {
    throw new Error(
      `Cannot write ${path}: ${findings.length} findings are over the limit of 5 MiB`,
    );
  }
  return { path, before, after: matchLineEnds(text, before) };
}

function parseBaseline(path: string, text: string): BaselineEntry[] {
  try {
    if (text.trim() === "") return [];
    if (text.split(LINE_END).some(isConflictMarker)) {
      throw new Error("It has a merge conflict; --update-baseline rewrites it");
    }
    // When git merges two added entries, it may leave no comma between them.
    const data = readJsonc(text.replace(/\}(?=\r?\n\s{0,9}\{)/g, "},"));
    const version = getValue(data, "version");
    if (typeof version === "number" && version > 1) {
      throw new Error(`Its version is ${version}; upgrade skillcat`);
    }
    const entries = getValue(data, "findings");
    const isEntry = (entry: unknown) =>
      getString(entry, "path") !== undefined && getString(entry, "fingerprint");
    if (Array.isArray(entries) && entries.every(isEntry)) return entries;
    throw new Error('It is not a baseline: it has no valid list of "findings"');
  } catch (error) {
    throw new SettingsError(`${path}: ${errorReason(error)}`, { cause: error });
  }
}
