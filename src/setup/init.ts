// A set-up to commit: the settings, one hook file, and an entry in each harness.
import { HARNESSES, NATIVE_DIRS } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { child, resolve } from "../host/paths.ts";
import { peek } from "../host/read.ts";
import { USUAL } from "../project/directories.ts";
import { ignoredByGit } from "../project/ignored.ts";
import { jsonStyle } from "../project/json_style.ts";
import { openProject, type Project } from "../project/project.ts";
import { SETTINGS_FILE } from "../settings/file.ts";
import { asGlobs, findStrays, isSpecimen } from "../project/strays.ts";
import type { Change } from "../skills/change.ts";
import { Gate } from "../skills/gate.ts";
import { survey } from "../skills/scan.ts";
import { layOut } from "../text/json_layout.ts";
import { readJsonc } from "../text/jsonc.ts";
import { lineEnd } from "../text/lines.ts";
import { planEdit } from "./changes.ts";
import {
  committedHarnesses,
  runtimeInUse,
  sharedPath,
  teamHook,
} from "./committed.ts";
import { withHookFile } from "./hook_file.ts";
import { withMember } from "./jsonc.ts";
import type { CommittedRuntime, RuntimeName } from "./runtime.ts";
import { withHook } from "./settings.ts";
import { COMMITTED_HOOK } from "./setups.ts";

export interface InitOptions {
  everyTurn?: boolean;
  force?: boolean;
  runtime?: CommittedRuntime;
}

/** The harnesses that are set up or, the first time, those that the project shows signs of. */
export function harnessesIn(root: string): Harness[] {
  const committed = committedHarnesses(root);
  if (committed.length > 0) return committed;
  return Object.values(HARNESSES).filter(({ signs }) =>
    signs.some((sign) => peek(resolve(root, sign)))
  );
}

/** A lock file says more than a manifest, which several runtimes read. */
const RUNTIME_SIGNS: [RuntimeName, string[]][] = [
  ["node", ["package-lock.json", "pnpm-lock.yaml", "yarn.lock"]],
  ["bun", ["bun.lock", "bun.lockb", "bunfig.toml"]],
  ["deno", ["deno.json", "deno.jsonc", "deno.lock"]],
  ["node", ["package.json"]],
];

export interface RuntimeChoice {
  runtime: CommittedRuntime;
  /** The project's file that decided it. */
  sign?: string;
  /** Neither the user nor an earlier `init` chose it. */
  isNew?: boolean;
}

/** The runtime that was asked for, the harness's own, the other harnesses', or the project's. */
export function chooseRuntime(
  harness: Harness,
  root: string,
  { runtime: asked }: InitOptions,
): RuntimeChoice {
  if (asked) return { runtime: asked };
  for (const one of [harness, ...Object.values(HARNESSES)]) {
    const runtime = runtimeInUse(one, root);
    if (runtime) return { runtime };
  }
  for (const [runtime, files] of RUNTIME_SIGNS) {
    const sign = files.find((file) => peek(child(root, file)));
    if (sign) return { runtime, sign, isNew: true };
  }
  return { runtime: "any", isNew: true };
}

export function initGate(root: string): Gate {
  return new Gate({
    confined: [root],
    advice:
      'Git cannot commit it there: replace the link, or use "skillcat install" with --write-to',
  });
}

/** Every file of the set-up, changed or not; the settings first, then the hook file. */
export function planInit(
  project: Project,
  harnesses: Harness[],
  options: InitOptions,
): Change[] {
  const { root } = project;
  const planJson = (
    path: string,
    edit: (text: string | undefined) => string,
  ) =>
    planEdit(path, (text) => layOut(edit(text), text, jsonStyle(root, path)));
  const settings = planJson(
    child(root, SETTINGS_FILE),
    (text) => withSettings(project, text, options),
  );
  const changes = [
    settings,
    ...withHookFile(root, options.force),
    ...harnesses.map((harness) => {
      const path = sharedPath(harness, root);
      const { runtime } = chooseRuntime(harness, root, options);
      const hook = teamHook(harness, project, settings.after!, runtime);
      const plan = harness.settings.shape === "module" ? planEdit : planJson;
      return plan(path, (text) => withHook(harness, text, hook)!);
    }),
  ];
  const gate = initGate(root);
  for (const { path } of changes) gate.check(path);
  return changes;
}

/**
 * Adds the keys that the file lacks, the first time. After that its owner may
 * have removed them, and only `guess` is added, which older set-ups never had.
 */
function withSettings(
  project: Project,
  text: string | undefined,
  { everyTurn }: InitOptions,
): string {
  const own = readJsonc(text ?? "") as Record<string, unknown>;
  const isFirst = text === undefined ||
    !peek(resolve(project.root, COMMITTED_HOOK));
  const wanted = {
    ...isFirst &&
      { ...own.dirs ? {} : placesIn(project), onChange: true, suggest: true },
    ...(own.suggest ?? isFirst) ? { guess: "unseen" } : {},
  };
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
  const { skills, shadowed } = survey(usual, project.settings);
  const all = findStrays(project, [...skills, ...shadowed]).strays.map((
    { dir },
  ) => dir).filter((dir) => !NATIVE_DIRS.includes(dir));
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
