// The plugin for OpenCode, which calls every export: keep to this one.
import { isTitleRequest, OPENCODE } from "../src/harnesses/opencode.ts";
import {
  type PluginOptions,
  suggestionsText,
  withCatalogue,
} from "../src/hook/plugin.ts";

type Part = { type: string; text?: string; [field: string]: unknown };

interface Callbacks {
  "experimental.chat.system.transform"(
    input: unknown,
    output: { system: string[] },
  ): void;
  "chat.message"(
    input: { sessionID: string },
    output: { message: { id: string }; parts: Part[] },
  ): void;
}

/** Adds the catalogue to the system prompt, and suggestions to the user's message. */
export default function skillcat(
  { directory }: { directory: string },
  options?: PluginOptions,
): Promise<Callbacks> {
  return Promise.resolve({
    "experimental.chat.system.transform"(_input, { system }) {
      if (isTitleRequest(system[0])) return;
      const text = withCatalogue(system[0], OPENCODE, directory, options);
      if (text) system[0] = text;
    },
    "chat.message"({ sessionID }, { message, parts }) {
      const prompt = parts.filter(({ type, synthetic }) =>
        type === "text" && !synthetic
      ).map(({ text }) => text).join("\n");
      const text = suggestionsText(OPENCODE, {
        prompt,
        conversation: sessionID,
        folders: [directory],
      }, options);
      // Parts are ordered by id, so this one follows the user's last.
      const id = `${parts.at(-1)?.id}s`;
      if (text) {
        parts.push({
          id,
          sessionID,
          messageID: message?.id,
          type: "text",
          synthetic: true,
          text,
        });
      }
    },
  });
}
