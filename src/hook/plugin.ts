// The in-process plugins. An exception here can end the user's turn.
import { fit, isEmpty } from "../catalogue/render.ts";
import { type Call, type Harness, isNotice } from "../harnesses/harness.ts";
import { prepareAs, type Role } from "./rivals.ts";
import { hintsAlone } from "./turn.ts";
import { warn, warnOfSettings } from "./warn.ts";

/** What a plugin can be given when it is loaded. */
export interface PluginOptions {
  /** Directories and flags, as a command hook takes them. */
  args?: string[];
}

/** The committed hook file also says that it is that. */
export type LoadOptions = PluginOptions & { role?: Role };

/**
 * The system prompt with the catalogue at its end. The user's prompt plays no
 * part, so the provider's cache holds. Faults in skills are left to `doctor`,
 * because stderr is the harness's own screen.
 */
export function withCatalogue(
  system: string,
  harness: Harness,
  cwd: string,
  { args = [], role }: LoadOptions = {},
): string {
  try {
    const origin = { folders: [cwd], onBroken: warnOfSettings };
    const { catalogue, options } =
      prepareAs(role, harness, args, origin, "prompt") ?? {};
    if (!catalogue || !options || isEmpty(catalogue)) return system;
    return [system, fit(catalogue, options).text].filter(Boolean).join("\n\n");
  } catch (error) {
    warn(error);
    return system;
  }
}

/** The suggestions for a user's message, to go with that message. */
export function suggestionsText(
  harness: Harness,
  { prompt, conversation, folders }: Pick<
    Call,
    "prompt" | "conversation" | "folders"
  >,
  { args = [], role }: LoadOptions = {},
): string {
  try {
    // The call for the catalogue tells of broken settings.
    const origin = { folders, onBroken() {} };
    const injection = prepareAs(role, harness, args, origin, "prompt");
    if (isNotice(prompt) || !injection?.options.suggest) return "";
    injection.options.prompt = prompt;
    return hintsAlone(harness, args, injection, conversation);
  } catch (error) {
    warn(error);
    return "";
  }
}
