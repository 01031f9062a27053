// The text that a hook or a plugin adds, apart from how it is delivered.
import type { RenderOptions } from "../catalogue/render.ts";
import { budgetFor, type Harness } from "../harnesses/harness.ts";
import { absolute } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { reasonOf } from "../host/runtime.ts";
import { parseFlags, RENDER_FLAGS, type Values } from "../project/flags.ts";
import { scan } from "../project/library.ts";
import { withoutNative } from "../project/native.ts";
import type { Catalogue } from "../skills/scan.ts";
import { printable } from "../text/escape.ts";

export const HOOK_FLAGS = {
  ...RENDER_FLAGS,
  "on-change": { help: "Send the catalogue once, and then only what is new" },
  "skip-native": { help: "Leave out skills that the harness describes itself" },
} as const;

export interface Injection {
  catalogue: Catalogue;
  /** With the budget that holds in this harness. */
  options: RenderOptions & Values<typeof HOOK_FLAGS>;
}

/** Scans as a hook's arguments say, from the harness's working directory. */
export function prepare(
  harness: Harness,
  args: string[],
  cwd = ".",
): Injection {
  const { values, operands } = parseFlags(args, HOOK_FLAGS);
  const found = scan(operands, { recursive: values.recursive, cwd });
  return {
    catalogue: values.skipNative
      ? withoutNative(found, harness, absolute(cwd))
      : found,
    options: { ...values, budget: budgetFor(harness, values.budget) },
  };
}

/** Tells of a failure on stderr, which no harness sends to the model. */
export function warn(reason: unknown): void {
  try {
    write("stderr", `skillcat: ${printable(reasonOf(reason))}\n`);
  } catch {
    // There is nowhere left to tell, and a hook must still exit 0.
  }
}

const MAX_WARNINGS = 10;

export function warnOfFaults({ diagnostics }: Catalogue): void {
  for (const { path, message } of diagnostics.slice(0, MAX_WARNINGS)) {
    warn(`${path}: ${message}`);
  }
  const more = diagnostics.length - MAX_WARNINGS;
  if (more > 0) warn(`and ${more} more; "skillcat doctor" lists them all`);
}
