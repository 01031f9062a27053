// The extension for pi.
import { PI } from "../src/harnesses/pi.ts";
import {
  type PluginOptions,
  suggestionsText,
  withCatalogue,
} from "../src/hook/plugin.ts";

type Handler = (
  turn: { systemPrompt: string; prompt?: string },
  context: { cwd: string; sessionManager?: { getSessionId(): string } },
) => { systemPrompt: string; message?: object };

/** Adds the catalogue to the system prompt, and suggestions after the user's message. */
export default function skillcat(
  pi: { on(event: string, handler: Handler): void },
  options?: PluginOptions,
): void {
  pi.on(
    PI.events.prompt!,
    ({ systemPrompt, prompt }, { cwd, sessionManager }) => {
      const conversation = sessionManager?.getSessionId();
      const content = suggestionsText(PI, {
        prompt,
        conversation,
        folders: [cwd],
      }, options);
      return {
        systemPrompt: withCatalogue(systemPrompt, PI, cwd, options),
        ...content &&
          { message: { customType: "skillcat", content, display: false } },
      };
    },
  );
}
