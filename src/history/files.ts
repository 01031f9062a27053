// Finds each harness's transcripts, and reports the files that cannot be read.
import type { Harness, HarnessName } from "../harnesses/harness.ts";
import { HOUSEKEEPING } from "../harnesses/housekeeping.ts";
import { COMPRESSED } from "../host/large_files.ts";
import {
  absolute,
  basename,
  child,
  folderAndParents,
  relative,
  resolve,
} from "../host/paths.ts";
import { envIfAllowed } from "../host/process.ts";
import { listFolder, stat, tryListFolder, tryStat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { configHome } from "../project/directories.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { plural } from "../text/format.ts";
import { groupBy } from "../text/group_by.ts";
import { READERS } from "./readers/all.ts";

const MAX_TRANSCRIPT_DEPTH = 7;
const CLUTTER = /(?:\.DS_Store|Thumbs\.db|\.lock)$/;

export const UNSUPPORTED_HISTORY_NOTE =
  "The transcripts of OpenCode, Cursor and Hermes Agent are not read.";

export interface TranscriptFile {
  harness: HarnessName;
  path: string;
  size: number;
  created: number;
  modified: number;
}

/** Unknown files go into `diagnostics`, unless they belong to a project outside `roots`. */
export function findTranscripts(
  harness: Harness,
  roots: string[] | undefined,
  diagnostics: Diagnostic[],
): TranscriptFile[] {
  const { folders, files, otherFiles = [] } = READERS[harness.name]!;
  const ignored = [CLUTTER, ...otherFiles];
  const found: TranscriptFile[] = [];
  const unknown: string[] = [];
  function visit(top: string, path: string, depth: number): void {
    const name = relative(top, path).replace(COMPRESSED, "");
    if (ignored.some((pattern) => pattern.test(name))) return;
    try {
      const info = stat(path);
      if (info?.kind === "file" && files.test(name)) {
        found.push({ ...info, harness: harness.name, path });
      } else if (info?.kind === "folder" && depth < MAX_TRANSCRIPT_DEPTH) {
        for (const entry of listFolder(path)) {
          visit(top, child(path, entry.name), depth + 1);
        }
      } else if (depth > 0 && !(roots && isInOtherProject(path, roots))) {
        unknown.push(path);
      }
    } catch (error) {
      diagnostics.push(warnNotUnderstood(path, errorReason(error)));
    }
  }
  for (const folder of folders) {
    const top = child(configHome(harness), folder);
    visit(top, top, 0);
    diagnostics.push(...warnUnknownFiles(unknown.splice(0)));
  }
  return found;
}

/** Some harnesses name a transcript's folder after the project's path, with dashes. */
export function isInOtherProject(path: string, roots: string[]): boolean {
  const simplify = (text: string) =>
    text.toLowerCase().replace(/[^a-z\d]/g, "").slice(0, 100);
  const folder = folderAndParents(path).slice(1, 4).map((path) =>
    basename(path)
  )
    .find((name) => /^-|^[a-z]--/i.test(name));
  return folder !== undefined &&
    !roots.some((root) => simplify(folder).startsWith(simplify(root)));
}

/** Gives one warning for each extension. */
function warnUnknownFiles(paths: string[]): Diagnostic[] {
  const groups = groupBy(paths, (path) => /\.\w+$/.exec(path)?.[0] ?? "");
  return groups.map(([first, ...more]) => {
    let message =
      "It is in no transcript format that skillcat knows, so it is not read";
    if (more.length > 0) message += `, nor are ${more.length} more like it`;
    return warnUnread(first, message);
  });
}

/** Warns if a harness has history in a format that no reader supports. */
export function warnUnsupportedHistory(harness: Harness): Diagnostic[] {
  // `@/` stands for the harness's own folder, and `%/` for the user's data folder.
  for (const written of HOUSEKEEPING[harness.name].unread ?? []) {
    const base = written.startsWith("@")
      ? configHome(harness)
      : absolute(envIfAllowed("XDG_DATA_HOME") ?? "~/.local/share");
    const path = resolve(base, written.slice(2));
    if (tryStat(path)?.kind === "file" || tryListFolder(path).length > 0) {
      return [warnUnread(path, `This history of ${harness.title} is not read`)];
    }
  }
  return [];
}

function warnUnread(path: string, message: string): Diagnostic {
  const rule = "history-unread";
  const hint = "What happened in it is missing here.";
  return { rule, severity: "warning", path, line: 1, message, hint };
}

export function warnNotUnderstood(path: string, reason: string): Diagnostic {
  const rule = "transcript-unreadable";
  const message = `Not understood, or not all of it: ${reason}`;
  const hint =
    "What happened in it may be missing here. The harness may have changed its format.";
  return { rule, severity: "warning", path, line: 1, message, hint };
}

export function countNotUnderstood(diagnostics: Diagnostic[]): number {
  return diagnostics.filter(isNotUnderstood).length;
}

/** Keeps the first transcript for each reason, so that a changed format takes one line. */
export function groupNotUnderstood(diagnostics: Diagnostic[]): Diagnostic[] {
  const groups = groupBy(diagnostics, (one) => {
    if (isNotUnderstood(one)) return one.message.replace(/\d+/, "");
    return String(diagnostics.indexOf(one));
  });
  return groups.map(([first, ...more]) => {
    if (more.length === 0) return first;
    const others = plural(more.length, "other transcript");
    return { ...first, message: `${first.message}; likewise ${others}` };
  });
}

function isNotUnderstood({ rule }: Diagnostic): boolean {
  return rule === "transcript-unreadable";
}
