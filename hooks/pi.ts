// The extension for pi.
import type { HarnessCall } from "../src/harnesses/harness.ts";
import { PI } from "../src/harnesses/pi.ts";
import { appendParagraph } from "../src/hook/answer.ts";
import { type PluginOptions, respondInProcess } from "../src/hook/run.ts";

/** The fields that we read from the three events. */
interface PiEvent {
  systemPrompt: string;
  prompt?: string;
  toolName: string;
  input?: unknown;
  isError?: boolean;
  /** It is set when a script in pi's code mode has made the call. */
  parentToolCallId?: string;
  content?: object[];
  structuredContent?: unknown;
}

interface PiContext {
  cwd: string;
  hasUI?: boolean;
  ui?: { notify(message: string, level: "info"): void };
  sessionManager?: {
    getSessionId(): string;
    getSessionFile?(): string | undefined;
  };
}

type Handler = (event: PiEvent, context: PiContext) => object | void;

/** Adds the catalogue to the system prompt, and suggestions after the user's message or a tool's result. */
export default function skillcat(
  pi: { on(event: string, handler: Handler): void },
  options?: PluginOptions,
): void {
  function respond(
    call: Omit<HarnessCall, "folders">,
    { cwd, sessionManager, hasUI, ui }: PiContext,
  ): string {
    const conversation = sessionManager?.getSessionId();
    const transcript = sessionManager?.getSessionFile?.();
    return respondInProcess(
      { ...call, conversation, transcript, folders: [cwd] },
      PI,
      options,
      hasUI && ui ? (notice) => ui.notify(notice, "info") : undefined,
    );
  }
  pi.on(PI.events.tool!, (event, context) => {
    const { toolName: name, input, content = [], structuredContent } = event;
    if (!Object.hasOwn(PI.tools!, name)) return;
    // A nested call's result goes to the script, and the model would not see our text.
    if (event.parentToolCallId) return;
    const tool = { name, input, result: content };
    const hasFailed = event.isError;
    const text = respond({ moment: "tool", tool, hasFailed }, context);
    if (!text) return;
    return { content: [...content, { type: "text", text }], structuredContent };
  });
  pi.on(PI.events.compaction!, (_event, context) => {
    respond({ moment: "compaction" }, context);
  });
  pi.on(PI.events.prompt!, (event, context) => {
    const content = respond(
      { moment: "prompt", prompt: event.prompt },
      context,
    );
    // The system prompt is built again for each turn. That is no new start of
    // the conversation, so this call leaves the conversation's id out.
    const catalogue = respond({ moment: "start" }, { cwd: context.cwd });
    const systemPrompt = appendParagraph(event.systemPrompt, catalogue);
    if (!content) return { systemPrompt };
    const message = { customType: "skillcat", content, display: false };
    return { systemPrompt, message };
  });
}
