// The files that may still name what a change took away.
import { basename, resolve } from "../../host/paths.ts";
import { readBytes, tryStat } from "../../host/read.ts";
import { isFixture, isHistory } from "../../project/fixtures.ts";
import { SETTINGS_FILE } from "../../project/settings/file.ts";
import { FILE_LIMIT } from "../../skills/read.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { BASELINE_FILE } from "../baseline.ts";
import { type Difference, placeIn } from "./side.ts";

export interface Source {
  /** From the top of the repository. */
  path: string;
  text: string;
  /** The folder of its skill, if it is in one that was linted. */
  skill?: string;
  /** It is a part of a skill, an instruction file, or the settings with their triggers. */
  instructs: boolean;
  /** The end of a path is enough to name a file of this project. */
  takesEnds: boolean;
  isEditable: boolean;
}

/** Captures the folder and the name of a skill in any harness's directory. */
const IN_HARNESS_DIRECTORY = /^((?:.*\/)?\.[^/]+\/skills\/([^/]+))\//;

/** Each text file that instructs an agent, and each other one that has one of the `words`. */
export function findSources(
  { now: { top, held, files, linter } }: Difference,
  words: string[],
): Source[] {
  const { graph, instructions } = linter.demands;
  const names = new Set([...held.keys()].map((folder) => basename(folder)));
  const checked = new Set(instructions.map((path) => placeIn(top, path)));
  return [...files].flatMap(([folder, paths]) =>
    paths.flatMap((path) => {
      const skill = held.has(folder) ? folder : undefined;
      // A copy that was not linted must follow a move too, or it would drift.
      const [, copy, name] = IN_HARNESS_DIRECTORY.exec(path) ?? [];
      const own = skill ?? (names.has(name) ? copy : undefined);
      const owner = own !== undefined &&
        graph.ownerOf(resolve(top, own, SKILL_FILE));
      const instructs = Boolean(owner) || checked.has(path) ||
        basename(path) === SETTINGS_FILE;
      const isPast = isHistory(path.slice(own?.length)) ||
        basename(path) === BASELINE_FILE;
      if (owner === "installed" || isPast) return [];
      if (!instructs && words.length === 0) return [];
      const text = textAt(top, path);
      if (!instructs && !words.some((word) => text.includes(word))) return [];
      return {
        path,
        text,
        skill,
        instructs,
        // A published skill is used in other projects, whose paths may look like ours.
        takesEnds: owner ? owner !== "published" : checked.has(path),
        isEditable: instructs && !isFixture(own ?? path) &&
          !text.includes("\ufffd"),
      };
    })
  );
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Empty for a link, and for a binary or huge file. A name is found in any encoding that has ASCII in it. */
function textAt(top: string, name: string): string {
  const path = resolve(top, name);
  const info = tryStat(path);
  if (info?.kind !== "file" || info.size > FILE_LIMIT) return "";
  if (placeIn(top, path) !== name) return "";
  const bytes = readBytes(path);
  return bytes.includes(0) ? "" : decoder.decode(bytes);
}
