// A set-up to commit: the settings, one hook file, and an entry in each harness.
import { HARNESSES, isSomeHarnessOwn } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { COMMITTED_HOOK, settingsPaths } from "../hook/setups.ts";
import { child, resolve } from "../host/paths.ts";
import { runProgram } from "../host/programs.ts";
import { peek } from "../host/read.ts";
import { USUAL } from "../project/directories.ts";
import { UsageError } from "../project/flags.ts";
import { openProject, type Project } from "../project/project.ts";
import { landsIn } from "../project/resolve.ts";
import { SETTINGS_FILE } from "../project/settings_file.ts";
import { asGlobs, findStrays, isSpecimen } from "../project/strays.ts";
import type { Change } from "../skills/change.ts";
import { survey } from "../skills/scan.ts";
import { readJsonc } from "../text/jsonc.ts";
import { LINE_END, lineEnd } from "../text/lines.ts";
import { planEdit } from "./changes.ts";
import { withHookFile } from "./hook_file.ts";
import { withMember } from "./jsonc.ts";
import { withHook, type Written } from "./settings.ts";

export interface InitOptions {
  everyTurn?: boolean;
  force?: boolean;
}

/** The harnesses that a project shows signs of. */
export function harnessesIn(root: string): Harness[] {
  return Object.values(HARNESSES).filter(({ signs }) =>
    signs.some((sign) => peek(resolve(root, sign)))
  );
}

/** Every file of the set-up, changed or not; the settings first, then the hook file. */
export function planInit(
  project: Project,
  harnesses: Harness[],
  options: InitOptions,
): Change[] {
  const { root } = project;
  const hook: Written = { kind: "committed", runner: [], script: "", args: [] };
  const changes = [
    planEdit(
      child(root, SETTINGS_FILE),
      (text) => withSettings(project, text, options),
    ),
    ...withHookFile(root, options.force),
    ...harnesses.map((harness) => {
      const path = settingsPaths(harness, root).shared;
      if (path) return planEdit(path, (text) => withHook(harness, text, hook));
      throw new UsageError(
        `${harness.title} has no settings to commit; each user runs "skillcat install ${harness.name} --user"`,
      );
    }),
  ];
  const outside = changes.find(({ path }) => !landsIn(root, path));
  if (outside) {
    throw new Error(
      `Cannot set up ${outside.path}: a link leads it out of the project, where git cannot commit it`,
    );
  }
  return changes;
}

/** Adds the keys that the file lacks, the first time. After that its owner may have removed them. */
function withSettings(
  project: Project,
  text: string | undefined,
  { everyTurn }: InitOptions,
): string {
  const own = readJsonc(text ?? "") as Record<string, unknown>;
  const isFirst = text === undefined ||
    !peek(resolve(project.root, COMMITTED_HOOK));
  const wanted = isFirst
    ? { ...own.dirs ? {} : placesIn(project), onChange: true, suggest: true }
    : {};
  const values = {
    ...Object.fromEntries(
      Object.entries(wanted).filter(([key]) => !(key in own)),
    ),
    ...everyTurn !== undefined && { onChange: !everyTurn },
  };
  const start = text && Object.keys(own).length === 0 && !/^[^/]*\{/m.test(text)
    ? `${text.trimEnd()}${lineEnd(text)}{}${lineEnd(text)}`
    : text;
  return Object.entries(values).reduce(
    (text, [key, value]) => withMember(text, key, value),
    start?.trim() ? start : "{}\n",
  );
}

/** `dirs` for the skills outside the default directories, and `ignore` for specimens. */
function placesIn({ root }: Project): { dirs?: string[]; ignore?: string[] } {
  const project = openProject([], { cwd: root });
  const usual = project.dirs.filter(({ origin }) => origin === "default");
  const { skills, shadowed } = survey(usual, project.settings.recursive);
  const all = findStrays(project, [...skills, ...shadowed]).strays.map((
    { dir },
  ) => dir).filter((dir) => !isSomeHarnessOwn(dir));
  const ignored = ignoredByGit(root, all);
  const specimens = all.filter((dir) =>
    isSpecimen(dir) && !ignored.includes(dir)
  );
  const dirs = all.filter((dir) => !isSpecimen(dir) && !ignored.includes(dir));
  return {
    ...dirs.length > 0 && { dirs: [...USUAL, ...asGlobs(dirs, root)] },
    ...specimens.length > 0 && { ignore: specimens.map((dir) => `${dir}/**`) },
  };
}

/** Those of the paths, from the root, that git would not add. None without git. */
export function ignoredByGit(root: string, paths: string[]): string[] {
  try {
    // The clone is untrusted, and git would run a monitor that its configuration names.
    const args = [
      "-c",
      "core.fsmonitor=false",
      "-c",
      "core.quotePath=false",
      "check-ignore",
      "--",
      ...paths,
    ];
    return paths.length > 0
      ? runProgram("git", args, { cwd: root }).split(LINE_END).filter(Boolean)
      : [];
  } catch {
    // It also exits 1 when it ignores none.
    return [];
  }
}
