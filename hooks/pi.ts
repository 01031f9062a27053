// The extension for pi.
import type { Call } from "../src/harnesses/harness.ts";
import { PI } from "../src/harnesses/pi.ts";
import { appendParagraph } from "../src/hook/answer.ts";
import { type PluginOptions, respondInProcess } from "../src/hook/run.ts";

/** The fields that we read, of all three events. */
interface Event {
  systemPrompt: string;
  prompt?: string;
  toolName: string;
  input?: unknown;
  isError?: boolean;
  /** Set for a call that code mode's script has made. */
  parentToolCallId?: string;
  content?: object[];
  structuredContent?: unknown;
}

interface Context {
  cwd: string;
  hasUI?: boolean;
  ui?: { notify(message: string, level: "info"): void };
  sessionManager?: {
    getSessionId(): string;
    getSessionFile?(): string | undefined;
  };
}

type Handler = (event: Event, context: Context) => object | undefined;

/** Adds the catalogue to the system prompt, and suggestions after the user's message or a tool's result. */
export default function skillcat(
  pi: { on(event: string, handler: Handler): void },
  options?: PluginOptions,
): void {
  const respond = (
    call: Omit<Call, "folders">,
    { cwd, sessionManager, hasUI, ui }: Context,
  ) => {
    const conversation = sessionManager?.getSessionId();
    const transcript = sessionManager?.getSessionFile?.();
    return respondInProcess(
      { ...call, conversation, transcript, folders: [cwd] },
      PI,
      options,
      hasUI && ui ? (notice) => ui.notify(notice, "info") : undefined,
    );
  };
  pi.on(PI.events.tool!, (event, context) => {
    const { toolName: name, input, content = [], structuredContent } = event;
    // A nested call's result goes to the script, and the model would not see our text.
    if (!Object.hasOwn(PI.tools!, name) || event.parentToolCallId) {
      return undefined;
    }
    const text = respond(
      {
        moment: "tool",
        tool: { name, input, result: content },
        hasFailed: event.isError,
      },
      context,
    );
    if (!text) return undefined;
    return { content: [...content, { type: "text", text }], structuredContent };
  });
  pi.on(PI.events.compaction!, (_event, context) => {
    respond({ moment: "compaction" }, context);
    return undefined;
  });
  pi.on(PI.events.prompt!, ({ systemPrompt, prompt }, context) => {
    const content = respond({ moment: "prompt", prompt }, context);
    // The system prompt is made anew for each turn, which starts no conversation.
    const catalogue = respond({ moment: "start" }, { cwd: context.cwd });
    return {
      systemPrompt: appendParagraph(systemPrompt, catalogue),
      ...content &&
        { message: { customType: "skillcat", content, display: false } },
    };
  });
}
