// Finds the transcripts of each harness.
import { HARNESSES } from "../harnesses/all.ts";
import type { HarnessName } from "../harnesses/harness.ts";
import { HOUSEKEEPING } from "../harnesses/housekeeping.ts";
import {
  absolute,
  basename,
  child,
  relative,
  resolve,
  upwardFrom,
} from "../host/paths.ts";
import { envIfAllowed } from "../host/process.ts";
import { listFolder, stat, tryListFolder, tryStat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { COMPRESSED } from "../host/unpack.ts";
import { configHome } from "../project/directories.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { indexBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import { READERS } from "./readers.ts";

const MAX_LEVELS = 7;
const CLUTTER = /(?:\.DS_Store|Thumbs\.db|\.lock)$/;

export interface Transcript {
  harness: HarnessName;
  path: string;
  size: number;
  created: number;
  modified: number;
}

export function transcriptsIn(
  harness: HarnessName,
  home: string,
  diagnostics: Diagnostic[],
  roots?: string[],
): Transcript[] {
  const { folders, files, companions } = READERS[harness]!;
  return folders.map((folder) => child(home, folder)).flatMap((top) => {
    const others: string[] = [];
    const below = (path: string, depth: number): Transcript[] => {
      const name = relative(top, path).replace(COMPRESSED, "");
      if (companions?.test(name) || CLUTTER.test(name)) return [];
      try {
        const info = stat(path);
        if (info?.kind === "file" && files.test(name)) {
          return [{ ...info, harness, path }];
        }
        if (info?.kind === "folder" && depth < MAX_LEVELS) {
          return listFolder(path).flatMap(({ name }) =>
            below(child(path, name), depth + 1)
          );
        }
        if (depth > 0 && !(roots && isFiledElsewhere(path, roots))) {
          others.push(path);
        }
      } catch (error) {
        diagnostics.push(unreadableWarning(path, errorReason(error)));
      }
      return [];
    };
    const found = below(top, 0);
    const kindOf = (path: string) => /\.\w+$/.exec(path)?.[0] ?? "";
    for (const [first, ...more] of indexBy(others, kindOf).values()) {
      const rest = more.length > 0
        ? `, nor are ${more.length} more like it`
        : "";
      diagnostics.push(
        unreadWarning(
          first,
          `It is no transcript that skillcat knows, and is not read${rest}`,
        ),
      );
    }
    return found;
  });
}

/** Names a harness's history that is there, in a form for which we have no reader. */
export function unreadHistoryOf(name: HarnessName): Diagnostic[] {
  const harness = HARNESSES[name];
  const data = () =>
    absolute(envIfAllowed("XDG_DATA_HOME") ?? "~/.local/share");
  const path = (HOUSEKEEPING[name].unread ?? []).map((path) =>
    resolve(path.startsWith("@") ? configHome(harness) : data(), path.slice(2))
  ).find((path) =>
    tryStat(path)?.kind === "file" || tryListFolder(path).length > 0
  );
  return path
    ? [unreadWarning(path, `This history of ${harness.title} is not read`)]
    : [];
}

function unreadWarning(path: string, message: string): Diagnostic {
  const hint = "What happened in it is missing here.";
  return {
    rule: "history-unread",
    severity: "warning",
    path,
    line: 1,
    message,
    hint,
  };
}

/** Keeps the first transcript for each reason, so that a changed format takes one line. */
export function groupNotUnderstood(diagnostics: Diagnostic[]): Diagnostic[] {
  const groups = indexBy(
    diagnostics,
    (one) =>
      one.rule === "transcript-unreadable"
        ? one.message.replace(/\d+/, "")
        : String(diagnostics.indexOf(one)),
  );
  return [...groups.values()].map(([first, ...more]) =>
    more.length === 0 ? first : {
      ...first,
      message: `${first.message}; likewise ${
        plural(more.length, "other transcript")
      }`,
    }
  );
}

/** Some harnesses name a transcript's folder after the project's path, with dashes. */
export function isFiledElsewhere(path: string, roots: string[]): boolean {
  const bare = (text: string) =>
    text.toLowerCase().replace(/[^a-z\d]/g, "").slice(0, 100);
  const folder = upwardFrom(path).slice(1, 4).map((path) => basename(path))
    .find((name) => /^-|^[a-z]--/i.test(name));
  return folder !== undefined &&
    !roots.some((root) => bare(folder).startsWith(bare(root)));
}

export function unreadableWarning(path: string, reason: string): Diagnostic {
  return {
    rule: "transcript-unreadable",
    severity: "warning",
    path,
    line: 1,
    message: `Not understood, or not all of it: ${reason}`,
    hint:
      "What happened in it may be missing here. The harness may have changed its format.",
  };
}

export function countNotUnderstood(diagnostics: Diagnostic[]): number {
  return diagnostics.filter(({ rule }) => rule === "transcript-unreadable")
    .length;
}

export const NOT_READ =
  "The transcripts of OpenCode, Cursor and Hermes Agent are not read.";
