// Which conversations belong to a project, and which skills they speak of.
import { HARNESSES } from "../harnesses/all.ts";
import { HARNESS_NAMES, type HarnessName } from "../harnesses/harness.ts";
import {
  basename,
  dirname,
  isInside,
  relative,
  resolve,
  upwardFrom,
} from "../host/paths.ts";
import { peek, peekFolder, realPath } from "../host/read.ts";
import { landing } from "../host/write.ts";
import { checkoutAt } from "../skills/checkout.ts";
import { readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { quote } from "../text/escape.ts";
import { configHome } from "./directories.ts";
import type { Place } from "./place.ts";
import type { ScanOptions } from "./project.ts";

/** Which of the harnesses' conversations to read. */
export interface HistoryOptions extends ScanOptions {
  /** Default: all of Claude Code, Codex, Gemini CLI, Qwen Code, Copilot CLI and pi. */
  harness?: HarnessName | HarnessName[];
  /** A date, or a time back from now such as `30d`, `2w` or `12h`. */
  since?: string | Date;
  /** Also the conversations that were held outside this project. */
  allProjects?: boolean;
  /** Called as the transcripts are read, with megabytes. */
  onProgress?(done: number, total: number): void;
}

export const HISTORY_FLAGS = {
  since: { value: "WHEN", help: "A date, or a time such as 30d, 2w or 12h" },
  harness: {
    value: HARNESS_NAMES,
    repeat: true,
    help: "Only this harness's conversations",
  },
  allProjects: { help: "Not only this project's conversations" },
} as const;

/** `readable` are the harnesses whose transcripts are understood. */
export function historyScope(
  place: Place,
  options: HistoryOptions,
  readable: string[],
):
  & { homes: [HarnessName, string][]; roots?: string[]; since: number }
  & Pick<HistoryOptions, "onProgress"> {
  const names = [options.harness ?? readable as HarnessName[]].flat();
  const other = names.find((name) => !readable.includes(name));
  if (other) {
    throw new RangeError(
      `The transcripts of ${HARNESSES[other].title} are not read; those of ${
        readable.join(", ")
      } are`,
    );
  }
  return {
    homes: [...new Set(names)].map((
      name,
    ): [HarnessName, string] => [name, configHome(HARNESSES[name])]),
    roots: options.allProjects ? undefined : checkoutsOf(place),
    since: timeOf(options.since),
    onProgress: options.onProgress,
  };
}

/** The project's root, in the main checkout and in each linked worktree. */
export function checkoutsOf({ root, worktree }: Place): string[] {
  const top = worktree?.top ?? upwardFrom(root).find(checkoutAt) ?? root;
  const main = worktree?.main ?? top;
  const store = resolve(main, ".git/worktrees");
  const linked = peekFolder(store).flatMap(({ name }) => {
    const file = readWhole(resolve(store, name, "gitdir")).text?.trim();
    return file ? dirname(resolve(store, name, file)) : [];
  });
  const inside = isInside(root, top) ? relative(top, root) : "";
  return [
    ...new Set([
      root,
      landing(root),
      ...[main, ...linked].map((folder) => resolve(folder, inside)),
    ]),
  ];
}

const HOURS = { h: 1, d: 24, w: 7 * 24 };

function timeOf(since?: string | Date): number {
  if (since === undefined) return 0;
  const text = since instanceof Date ? "" : since;
  const [, count, unit] = /^(\d+)([hdw])$/.exec(text) ?? [];
  if (unit) return Date.now() - Number(count) * HOURS[unit as "h"] * 3600_000;
  const isDate = since instanceof Date || /^\d{4}-\d\d-\d\d/.test(text);
  // A day starts at local midnight.
  const time = isDate
    ? new Date(text.length === 10 ? `${text}T00:00` : since).getTime()
    : NaN;
  if (!Number.isNaN(time)) return time;
  throw new RangeError(
    `since takes a date such as 2026-01-31, or a time such as 30d, not ${
      quote(String(since))
    }`,
  );
}

/** Returns a function that finds the skill that a conversation opened, by file or by name. */
export function skillFinder(
  skills: Skill[],
): (opened: { name?: string; path?: string }) => Skill | undefined {
  const index = (keyOf: (skill: Skill) => string) =>
    new Map(skills.toReversed().map((skill) => [keyOf(skill), skill]));
  const folderOf = (path: string) => basename(dirname(path));
  const byFile = index(({ path }) => realPath(path));
  const byName = index(({ name }) => name);
  const byFolder = index(({ path }) => folderOf(path));
  return ({ name = "", path }) => {
    if (!path) return byName.get(name) ?? byFolder.get(name);
    // It may be a copy, another worktree's, or an older version of a plugin's.
    const alike = byName.get(name) ?? byFolder.get(folderOf(path));
    const isKin = alike &&
      folderOf(dirname(path)) === folderOf(dirname(alike.path));
    return (peek(path) && byFile.get(realPath(path))) ||
      (isKin ? alike : undefined);
  };
}
