// Tells of failures on stderr, which no harness sends to the model.
import type { Call, Harness } from "../harnesses/harness.ts";
import { write } from "../host/process.ts";
import { errorMessage } from "../host/runtime.ts";
import {
  canFindPersonalDirs,
  PERSONAL_LEFT_OUT,
} from "../project/directories.ts";
import { hasNamedDirs, type Project } from "../project/project.ts";
import type { SettingsFault } from "../project/settings/file.ts";
import type { Catalogue } from "../skills/scan.ts";
import { printableLine } from "../text/escape.ts";

const MAX_WARNINGS = 10;

export function warn(reason: unknown): void {
  try {
    write("stderr", `skillcat: ${printableLine(errorMessage(reason))}\n`);
  } catch {
    // There is nowhere left to tell, and a hook must still exit 0.
  }
}

export function warnOfMemory(error: unknown): void {
  warn(`Cannot remember what was sent: ${errorMessage(error)}`);
}

/** An in-process plugin's stderr is the harness's own screen, so it says the least. */
export function warnOfProblems(
  { project, faults, catalogue }: {
    project: Project;
    faults: SettingsFault[];
    catalogue: Catalogue;
  },
  { moment }: Call,
  { envelope }: Harness,
): void {
  const isInProcess = envelope === "plugin";
  if (moment === "tool" || (isInProcess && moment !== "start")) return;
  for (const { message, spoils } of faults) {
    const sentence = message.endsWith("?") ? message : `${message}.`;
    warn(`${sentence} Going on without that ${spoils}.`);
  }
  if (isInProcess || moment === "compaction") return;
  if (!hasNamedDirs(project) && !canFindPersonalDirs()) warn(PERSONAL_LEFT_OUT);
  const { diagnostics } = catalogue;
  for (const { path, message } of diagnostics.slice(0, MAX_WARNINGS)) {
    warn(`${path}: ${message}`);
  }
  const more = diagnostics.length - MAX_WARNINGS;
  if (more > 0) warn(`and ${more} more; "skillcat doctor" lists them all`);
}
