// Reports failures on stderr, which no harness sends to the model.
import { write } from "../host/process.ts";
import { errorMessage } from "../host/runtime.ts";
import { escapeLineForTerminal } from "../text/escape.ts";

export function warn(reason: unknown): void {
  try {
    write(
      "stderr",
      `skillcat: ${escapeLineForTerminal(errorMessage(reason))}\n`,
    );
  } catch {
    // There is nowhere else to report it, and a hook must still exit 0.
  }
}

export function warnAboutMemory(error: unknown): void {
  warn(`Cannot remember what was sent: ${errorMessage(error)}`);
}
