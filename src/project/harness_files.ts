// Reads a harness's configuration files on behalf of harnesses/, which does no I/O.
import type { HarnessFiles } from "../harnesses/files.ts";
import type { Harness } from "../harnesses/harness.ts";
import { absolute, resolve } from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { realPath, tryListFolder, tryStat } from "../host/read.ts";
import { errorReason, SYSTEM } from "../host/runtime.ts";
import { diagnoseUnreadable, type Diagnostic } from "../skills/diagnostic.ts";
import { tryReadTextFile } from "../skills/read.ts";
import { readJsonc } from "../text/data.ts";
import { oneLine } from "../text/lines.ts";
import { configHome } from "./directories.ts";
import type { Place } from "./place.ts";

/** A project's files are untrusted, and a hook parses them on each prompt. */
const MAX_PROJECT_KIB = 1024;

/** Each file that cannot be read or parsed adds one warning to `diagnostics`. */
export function openHarnessFiles(
  harness: Harness,
  { folders, outer }: Pick<Place, "folders" | "outer">,
  diagnostics: Diagnostic[],
): HarnessFiles {
  const texts = new Map<string, string | undefined>();
  const parsed = new Map<string, unknown>();
  const fail = (path: string, reason: string) => {
    texts.set(path, undefined);
    diagnostics.push({
      ...diagnoseUnreadable(resolve(path), reason),
      severity: "warning",
      hint:
        `Until it is fixed, skillcat cannot tell which skills it switches off in ${harness.title}.`,
    });
  };
  // Without a home directory, or permission to look it up, use a path that cannot exist.
  const home = envIfAllowed(HOME) ? configHome(harness) : "\0";

  return {
    home,
    system: SYSTEM,
    folders: [...folders, ...outer].reverse(),
    data(path, word = "", parse = readJsonc, maxKiB) {
      if (!texts.has(path)) {
        const size = tryStat(path)?.size;
        if (size === undefined) return undefined;
        maxKiB ??= path.startsWith(`${home}/`) ? Infinity : MAX_PROJECT_KIB;
        if (size > maxKiB * 1024) {
          return fail(path, `it is over the limit of ${maxKiB} KiB`);
        }
        const { text, problem } = tryReadTextFile(path);
        if (problem) fail(path, problem.message);
        else texts.set(path, text.replace(/^\ufeff/, ""));
      }
      const text = texts.get(path);
      if (!text?.includes(word)) return undefined;
      try {
        parsed.set(path, parsed.get(path) ?? parse(text));
      } catch (error) {
        fail(path, oneLine(errorReason(error)).slice(0, 200));
      }
      return parsed.get(path);
    },
    list: (path) =>
      tryListFolder(path).filter(({ kind }) => kind !== "file")
        .map(({ name }) => name),
    isSame(a, b) {
      const [first, second] = [a, b].map((path) => absolute(path));
      return Boolean(tryStat(first) && tryStat(second)) &&
        realPath(first) === realPath(second);
    },
  };
}
