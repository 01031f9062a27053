import { write } from "../host/process.ts";
import { messageOf } from "../host/runtime.ts";
import type { SettingsFault } from "../settings/file.ts";
import type { Catalogue } from "../skills/scan.ts";
import { printableLine } from "../text/escape.ts";

/** Tells of a failure on stderr, which no harness sends to the model. */
export function warn(reason: unknown): void {
  try {
    write("stderr", `skillcat: ${printableLine(messageOf(reason))}\n`);
  } catch {
    // There is nowhere left to tell, and a hook must still exit 0.
  }
}

const MAX_WARNINGS = 10;

export function warnOfDiagnostics({ diagnostics }: Catalogue): void {
  for (const { path, message } of diagnostics.slice(0, MAX_WARNINGS)) {
    warn(`${path}: ${message}`);
  }
  const more = diagnostics.length - MAX_WARNINGS;
  if (more > 0) warn(`and ${more} more; "skillcat doctor" lists them all`);
}

export function warnOfSettings({ message, spoils }: SettingsFault): void {
  const sentence = message.endsWith("?") ? message : `${message}.`;
  warn(`${sentence} Going on without that ${spoils}.`);
}
