// The in-process plugins. An exception here can end the user's turn.
import { type Call, type Harness, isNotice } from "../harnesses/harness.ts";
import { respond } from "./respond.ts";
import type { Role } from "./rivals.ts";
import { warn } from "./warn.ts";

/** What a plugin can be given when it is loaded. */
export interface PluginOptions {
  /** Directories and flags, as a command hook takes them. */
  args?: string[];
}

/**
 * The text for a call. At `start` it is the catalogue, for the system prompt;
 * the user's prompt plays no part in it, so the provider's cache holds. At
 * `prompt` it is the suggestions. The committed loader also gives its `role`.
 */
export function respondInProcess(
  call: Call,
  harness: Harness,
  { args = [], role }: PluginOptions & { role?: Role } = {},
): string {
  try {
    return isNotice(call.prompt) ? "" : respond(call, harness, args, role);
  } catch (error) {
    warn(error);
    return "";
  }
}

export function appendParagraph(text: string, more: string): string {
  return [text, more].filter(Boolean).join("\n\n");
}
