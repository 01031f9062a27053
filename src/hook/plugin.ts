// The in-process plugins. An exception here can end the user's turn.
import { fit, isEmpty } from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import { prepare } from "./injection.ts";
import { warn, warnOfSettings } from "./warn.ts";

/** What a plugin can be given when it is loaded. */
export interface PluginOptions {
  /** Directories and flags, as a command hook takes them. */
  args?: string[];
}

/**
 * The system prompt with the catalogue at its end. The user's prompt plays no
 * part, so the provider's cache holds. Faults in skills are left to `doctor`,
 * because stderr is the harness's own screen.
 */
export function withCatalogue(
  system: string,
  harness: Harness,
  cwd: string,
  { args = [] }: PluginOptions = {},
): string {
  try {
    const { catalogue, options } = prepare(harness, args, {
      folders: [cwd],
      onBroken: warnOfSettings,
    });
    if (isEmpty(catalogue)) return system;
    return [system, fit(catalogue, options).text].filter(Boolean).join("\n\n");
  } catch (error) {
    warn(error);
    return system;
  }
}
