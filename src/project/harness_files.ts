// Gives a harness's facts its configuration files to read.
import type { Files } from "../harnesses/files.ts";
import type { Harness } from "../harnesses/harness.ts";
import { absolute, resolve } from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { peek, peekFolder, realPath } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import { type Diagnostic, unreadable } from "../skills/diagnostic.ts";
import { readWhole } from "../skills/read.ts";
import { compare } from "../text/compare.ts";
import { readJsonc } from "../text/jsonc.ts";
import { oneLine } from "../text/one_line.ts";
import { configHome } from "./directories.ts";
import type { Place } from "./place.ts";

/** A file that cannot be read or parsed goes into `diagnostics`, once. */
export function filesOf(
  harness: Harness,
  { folders, outer }: Pick<Place, "folders" | "outer">,
  diagnostics: Diagnostic[],
): Files {
  const texts = new Map<string, string | undefined>();
  const parsed = new Map<string, unknown>();
  const fail = (path: string, reason: string) => {
    texts.set(path, undefined);
    diagnostics.push({
      ...unreadable(resolve(path), reason),
      severity: "warning",
      hint:
        `Until it is mended, skillcat cannot tell what it switches off in ${harness.title}.`,
    });
  };
  // With no home directory, or no leave to ask for it, only the project counts.
  const home = envIfAllowed(HOME) ? configHome(harness) : "\0";

  return {
    home,
    folders: [...folders, ...outer].reverse(),
    data(path, word = "", parse = readJsonc) {
      if (!texts.has(path)) {
        if (!peek(path)) return undefined;
        const { text, problem } = readWhole(path);
        if (problem) fail(path, problem.message);
        else texts.set(path, text.replace(/^\ufeff/, ""));
      }
      const text = texts.get(path);
      if (!text?.includes(word)) return undefined;
      try {
        parsed.set(path, parsed.get(path) ?? parse(text));
      } catch (error) {
        fail(path, oneLine(reasonOf(error)).slice(0, 200));
      }
      return parsed.get(path);
    },
    list: (path) =>
      peekFolder(path).filter(({ kind }) => kind !== "file").map(({ name }) =>
        name
      ).sort(compare),
    isSame(a, b) {
      const [first, second] = [a, b].map((path) => absolute(path));
      return Boolean(peek(first) && peek(second)) &&
        realPath(first) === realPath(second);
    },
  };
}
