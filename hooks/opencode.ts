// The plugin for OpenCode. OpenCode calls every export, so this file has only one.
import type { HarnessCall } from "../src/harnesses/harness.ts";
import { OPENCODE } from "../src/harnesses/opencode.ts";
import { appendParagraph } from "../src/hook/answer.ts";
import { type PluginOptions, respondInProcess } from "../src/hook/run.ts";

type Part = { type: string; text?: string; [field: string]: unknown };

interface Client {
  tui?: {
    showToast(toast: { body: { message: string; variant: "info" } }): unknown;
  };
}

interface Callbacks {
  "experimental.chat.system.transform"(
    input: unknown,
    output: { system: string[] },
  ): void;
  "chat.message"(
    input: { sessionID: string },
    output: { message: { id: string }; parts: Part[] },
  ): void;
  "tool.execute.after"(
    input: { tool: string; sessionID: string; args?: unknown },
    output?: { output?: unknown },
  ): void;
  event(
    input: { event: { type: string; properties?: { sessionID?: string } } },
  ): void;
}

/** Adds the catalogue to the system prompt, and suggestions to the user's message or a tool's output. */
export default function skillcat(
  { directory, client }: { directory: string; client?: Client },
  options?: PluginOptions,
): Promise<Callbacks> {
  const show = client?.tui && ((message: string) => {
    const toast = client.tui!.showToast({ body: { message, variant: "info" } });
    // A rejection that nothing handles would end OpenCode.
    Promise.resolve(toast).catch(() => {});
  });
  function respond(call: Omit<HarnessCall, "folders">): string {
    const folders = [directory];
    return respondInProcess({ ...call, folders }, OPENCODE, options, show);
  }
  return Promise.resolve({
    "experimental.chat.system.transform"(_input, { system }) {
      // Naming the conversation needs no skills, and only this text identifies that call.
      if (system[0]?.startsWith("You are a title generator")) return;
      const text = respond({ moment: "start" });
      if (text) system[0] = appendParagraph(system[0], text);
    },
    "tool.execute.after"({ tool, sessionID, args }, result) {
      if (!Object.hasOwn(OPENCODE.tools!, tool)) return;
      if (typeof result?.output !== "string") return;
      const text = respond({
        moment: "tool",
        tool: { name: tool, input: args, result: result.output },
        conversation: sessionID,
      });
      result.output = appendParagraph(result.output, text);
    },
    event({ event: { type, properties } }) {
      // An undo removes messages, and so loses pointers just as a compaction does.
      const isUndo = type === "message.removed";
      if (type !== OPENCODE.events.compaction && !isUndo) return;
      respond({ moment: "compaction", conversation: properties?.sessionID });
    },
    "chat.message"({ sessionID }, { message, parts }) {
      const prompt = parts
        .filter(({ type, synthetic }) => type === "text" && !synthetic)
        .map(({ text }) => text).join("\n");
      const conversation = sessionID;
      const text = respond({ moment: "prompt", prompt, conversation });
      if (!text) return;
      parts.push({
        // Parts are ordered by id, so this one follows the user's last.
        id: `${parts.at(-1)?.id}s`,
        sessionID,
        messageID: message?.id,
        type: "text",
        synthetic: true,
        text,
      });
    },
  });
}
