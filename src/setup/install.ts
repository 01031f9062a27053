// A personal hook, which has this machine's paths.
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import type { Offer } from "../hook/load.ts";
import {
  absolute,
  basename,
  dirname,
  isInside,
  relative,
} from "../host/paths.ts";
import { holdsHome, peek } from "../host/read.ts";
import { configHome, ROOT_MARK } from "../project/directories.ts";
import { UsageError } from "../settings/flags.ts";
import { locate, type Place } from "../project/place.ts";
import type { Change } from "../skills/change.ts";
import { Gate } from "../skills/gate.ts";
import { compile, removeBytecode } from "./bytecode.ts";
import { isEdit, planEdit } from "./changes.ts";
import { findSetups, setupsInText } from "./find.ts";
import { withoutHookFile } from "./hook_file.ts";
import {
  chooseRuntime,
  runtimeFlags,
  type RuntimeName,
  runtimeName,
} from "./runtime.ts";
import { hookCode, scriptPath } from "./script.ts";
import { withHook, withoutHook, type Written } from "./settings.ts";
import { settingsPaths, type Setup } from "./setups.ts";
import { hasToolEntry, needsToolEntry } from "./tool_entry.ts";

interface InstallOptions {
  user?: boolean;
  dryRun?: boolean;
  runtime?: RuntimeName;
  /** Places outside the project to which its links may lead. */
  writeTo?: string[];
}

export const WRITE_TO = {
  writeTo: {
    value: "PATH",
    repeat: true,
    help: "Let a link in the project lead to this file or folder",
  },
} as const;

function installGate(
  harness: Harness,
  script: string,
  { user, writeTo = [] }: InstallOptions,
): Gate {
  const { root } = locate(absolute("."));
  const home = configHome(harness);
  // In the home folder, a project's settings lie among the user's own.
  const isUsers = user || holdsHome(root);
  return new Gate({
    confined: [root, ...writeTo.map((path) => absolute(path))],
    own: [
      dirname(script),
      ...isUsers ? [home, settingsPaths(harness, root).user] : [],
    ],
    advice: "To allow it, name the real path with --write-to",
  });
}

/** Copies the hook's script, then points the settings at it. */
export function install(
  harness: Harness,
  args: string[],
  offer: Offer,
  options: InstallOptions,
): Change & { hook: Written } {
  const path = settingsFile(harness, options);
  // The user's hook serves other projects too, and one of them may need its entry.
  const keepsToolEntry = options.user && offer.options.suggest &&
    findSetups(harness, offer.project).some((setup) =>
      setup.path === path && hasToolEntry(harness, setup)
    );
  const hook: Written = {
    kind: "personal",
    runner: [],
    script: scriptPath(harness.name, path),
    args,
    afterTools: keepsToolEntry || needsToolEntry(harness, offer),
  };
  if (harness.envelope !== "plugin") {
    const runtime = chooseRuntime(options.runtime);
    hook.runner = [runtime, ...runtimeFlags(runtimeName(runtime), harness)];
  }
  const change = planEdit(path, (text) => withHook(harness, text, hook));
  const gate = installGate(harness, hook.script, options);
  gate.check(path);
  if (!options.dryRun) {
    gate.save({ path: hook.script, after: hookCode() });
    removeBytecode(gate, hook.script);
    const [runtime] = hook.runner;
    if (runtime && runtimeName(runtime) === "bun") {
      compile(gate, runtime, hook.script);
    }
    gate.save(change);
  }
  return { ...change, hook };
}

interface Removal {
  harness: Harness;
  /** The first is of the personal settings. */
  changes: Change[];
  /** The set-ups that still run the hook in this harness. */
  left: Setup[];
  /** Whether one of them runs the committed hook file. */
  needsHookFile: boolean;
}

interface Removals {
  removals: Removal[];
  /** Of the committed hook file and what goes with it. */
  shared: Change[];
  /** Other harnesses' settings that cannot be read, and so may need the hook file. */
  unread: string[];
}

/** Takes out what `install` and `init` added, but no script that may still be run. */
export function uninstall(
  harnesses: Harness[],
  options: InstallOptions,
): Removals {
  const place = locate(absolute("."));
  const removals = harnesses.map((harness) =>
    planRemoval(harness, place, options)
  );
  const { setups, unread } = options.user
    ? { setups: [], unread: [] }
    : otherHarnesses(harnesses, place);
  const isHookFileKept = options.user || unread.length > 0 ||
    removals.some(({ needsHookFile }) => needsHookFile) ||
    setups.some(isCommitted);
  const shared = isHookFileKept ? [] : withoutHookFile(place.root);
  const steps = removals.map(({ harness, changes }, at) => {
    const script = scriptPath(harness.name, changes[0].path);
    const gate = installGate(harness, script, options);
    const isLast = at === removals.length - 1;
    const edits = [...changes, ...isLast ? shared : []].filter(isEdit);
    for (const { path } of edits) gate.check(path);
    const isScriptRun = changes.some(({ after }) =>
      after?.includes(basename(script))
    );
    return () => {
      for (const edit of edits) gate.save(edit);
      const gone = edits.map(({ path }) => path);
      if (!isScriptRun && peek(dirname(script))) {
        gate.remove(script);
        removeBytecode(gate, script);
        gone.push(script);
      }
      for (const path of gone) gate.removeEmptyParents(path, place.folders);
    };
  });
  if (!options.dryRun) { for (const step of steps) step(); }
  return { removals, shared, unread };
}

const isCommitted = ({ kind }: Setup) => kind === "committed";

function planRemoval(
  harness: Harness,
  place: Place,
  options: InstallOptions,
): Removal {
  const personal = settingsFile(harness, options);
  const shared = options.user
    ? personal
    : settingsPaths(harness, place.root).shared!;
  const kinds: Written["kind"][] = options.user
    ? ["personal"]
    : ["personal", "committed"];
  const paths = [...new Set([personal, shared])];
  const changes = paths.map((path) =>
    planEdit(
      path,
      (before) =>
        kinds.reduce((text, kind) => withoutHook(harness, text, kind), before),
    )
  );
  const kept = changes.flatMap(({ path, after }) =>
    setupsInText(harness, path, after)
  );
  const elsewhere = findSetups(harness, place).filter(({ path }) =>
    !paths.includes(path)
  );
  // An entry of a kind that was taken out stays only if the user has edited it.
  const byHand = kept.map((setup): Setup =>
    kinds.some((kind) => kind === setup.kind)
      ? { ...setup, kind: "manual" }
      : setup
  );
  return {
    harness,
    changes,
    left: [...byHand, ...elsewhere],
    needsHookFile: [...kept, ...elsewhere].some(isCommitted),
  };
}

/** Their set-ups, and their files in the project that cannot be read. */
function otherHarnesses(
  leaving: Harness[],
  place: Place,
): { setups: Setup[]; unread: string[] } {
  const unread: string[] = [];
  const setups = Object.values(HARNESSES).filter((other) =>
    !leaving.includes(other)
  )
    .flatMap((other) =>
      findSetups(other, place, (path) => {
        if (isInside(path, place.root)) unread.push(path);
      })
    );
  return { setups, unread };
}

function settingsFile(harness: Harness, { user }: InstallOptions): string {
  const paths = settingsPaths(harness, locate(absolute(".")).root);
  const path = user ? paths.user : paths.project;
  if (path) return path;
  throw new UsageError(`${harness.title} has no project settings: add --user`);
}

/** A path as a hook's argument. One in the project outlives a move of the project. */
export function hookArgument(path: string, isUser = false): string {
  const [{ root }, full] = [locate(absolute(".")), absolute(path)];
  return !isUser && isInside(full, root)
    ? ROOT_MARK + relative(root, full)
    : full;
}
