// A committed file of known findings, so that a rule can be enforced on new work at once.
import { child, resolve } from "../host/paths.ts";
import { peek, stat } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import type { Place } from "../project/place.ts";
import { pathSetting, type Project } from "../project/project.ts";
import { SettingsError } from "../project/settings_file.ts";
import type { Change } from "../skills/change.ts";
import { firstSide, isMarker } from "../skills/front_matter/conflict.ts";
import { FILE_LIMIT, readIfThere, readText } from "../skills/read.ts";
import { compare } from "../text/compare.ts";
import { printable } from "../text/escape.ts";
import { readJsonc } from "../text/jsonc.ts";
import { LINE_END, sameLineEnds } from "../text/lines.ts";
import { textAt, valueAt } from "../text/mapping.ts";
import { byteLength } from "../text/size.ts";
import { type Printed, rootOfBaseline } from "./fingerprint.ts";

export const BASELINE_FILE = "skillcat-baseline.json";

/** What a baseline did in one run. */
export interface Tally {
  path: string;
  /** The findings that it hid. */
  known: number;
  /** Its entries that no longer occur. */
  stale: number;
}

interface Known {
  path: string;
  rule: string;
  subject: string;
  fingerprint: string;
}

/** A run that checked nothing, or not all, must never pass. */
const NEVER_KNOWN = ["no-skills", "directory-missing", "folder-limit"];

/** Whether the run has checked a file, so that its entries can be judged. */
type Covers = (path: string) => boolean;

export function baselinePath(project: Project): string | undefined {
  return pathSetting(project, "baseline");
}

export function usualBaseline({ root }: Place): string | undefined {
  return peek(child(root, BASELINE_FILE)) && child(root, BASELINE_FILE);
}

export function withoutKnown(
  path: string,
  findings: Printed[],
  covers: Covers,
): { findings: Printed[]; baseline: Tally } {
  if (!stat(path)) {
    throw new SettingsError(
      `${path}: There is no such baseline; --update-baseline writes it`,
    );
  }
  const entries = parseBaseline(path, readText(path));
  const [known, present] = [entries, findings].map((all) =>
    new Set(all.map(({ fingerprint }) => fingerprint))
  );
  const root = rootOfBaseline(path);
  const fresh = findings.filter(({ fingerprint }) => !known.has(fingerprint));
  const stale = entries.filter((entry) =>
    !present.has(entry.fingerprint) && covers(resolve(root, entry.path))
  );
  return {
    findings: fresh,
    baseline: {
      path,
      known: findings.length - fresh.length,
      stale: stale.length,
    },
  };
}

/** One entry on each line, sorted by path, so that merges seldom conflict. */
export function planBaseline(
  path: string,
  findings: Printed[],
  covers: Covers,
): Change {
  const fatal = findings.find(({ diagnostic }) =>
    NEVER_KNOWN.includes(diagnostic.rule)
  );
  if (fatal) {
    throw new Error(
      `The baseline was not written: ${fatal.diagnostic.path}: ${fatal.diagnostic.message}`,
    );
  }
  const before = readIfThere(path);
  const root = rootOfBaseline(path);
  // Writing it anew is how a conflict in it is resolved.
  const old = parseBaseline(
    path,
    firstSide((before ?? "").split(LINE_END)).join("\n"),
  );
  const entries = [
    ...old.filter((entry) => !covers(resolve(root, entry.path))),
    ...findings.map(({ file, diagnostic: { rule }, subject, fingerprint }) => ({
      path: file,
      rule,
      subject: subject.slice(0, 200),
      fingerprint,
    })),
  ];
  const lines = [
    ...new Set(
      entries.map((entry) => `    ${printable(JSON.stringify(entry))}`),
    ),
  ].sort(compare);
  const text = `{\n  "version": 1,\n  "findings": [\n${lines.join(",\n")}${
    lines.length > 0 ? "\n" : ""
  }  ]\n}\n`;
  if (byteLength(text) > FILE_LIMIT) {
    throw new Error(
      `Cannot write ${path}: ${lines.length} findings are over the limit of 5 MiB`,
    );
  }
  return { path, before, after: sameLineEnds(text, before) };
}

function parseBaseline(path: string, text: string): Known[] {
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
    throw new SettingsError(`${path}: ${reasonOf(error)}`, { cause: error });
  }
}
