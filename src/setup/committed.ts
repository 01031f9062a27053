// What a project has committed for each harness, and the hook that it should have.
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import type { Place } from "../project/place.ts";
import { UsageError } from "../settings/flags.ts";
import { readWhole } from "../skills/read.ts";
import { setupsInText } from "./find.ts";
import { committedRuntime } from "./released_lines.ts";
import type { CommittedRuntime } from "./runtime.ts";
import type { Written } from "./settings.ts";
import { COMMITTED_HOOK, settingsPaths, type Setup } from "./setups.ts";
import { teamNeedsToolEntry } from "./tool_entry.ts";

export function sharedPath(harness: Harness, root: string): string {
  const path = settingsPaths(harness, root).shared;
  if (path) return path;
  throw new UsageError(
    `${harness.title} has no settings to commit; each user runs "skillcat install ${harness.name} --user"`,
  );
}

/** Undefined also when the settings cannot be read. */
export function committedSetup(
  harness: Harness,
  root: string,
): Setup | undefined {
  try {
    const path = sharedPath(harness, root);
    return setupsInText(harness, path, readWhole(path).text)
      .find(({ kind }) => kind === "committed");
  } catch {
    return undefined;
  }
}

/** The harnesses that run the committed hook, and those whose file for it is broken. */
export function committedHarnesses(root: string): Harness[] {
  return Object.values(HARNESSES).filter((harness) =>
    committedSetup(harness, root) || isBroken(harness, root)
  );
}

function isBroken(harness: Harness, root: string): boolean {
  const path = settingsPaths(harness, root).shared;
  const text = path && readWhole(path).text;
  if (!text?.includes(COMMITTED_HOOK)) return false;
  try {
    setupsInText(harness, path!, text);
    return harness.settings.shape === "module";
  } catch {
    return true;
  }
}

export function runtimeInUse(
  harness: Harness,
  root: string,
): CommittedRuntime | undefined {
  const setup = committedSetup(harness, root);
  return setup && committedRuntime(harness, setup);
}

/** `settings` is the text of the project's settings. */
export function teamHook(
  harness: Harness,
  place: Place,
  settings: string,
  runtime?: CommittedRuntime,
): Written {
  return {
    kind: "committed",
    runner: [],
    script: "",
    args: [],
    afterTools: teamNeedsToolEntry(harness, place, settings),
    runtime,
  };
}
