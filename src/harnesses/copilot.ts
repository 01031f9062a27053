// The facts about Copilot CLI.
import { getString } from "../text/data.ts";
import { explainIfSetTo, readDisabledNames, settingsFiles } from "./files.ts";
import {
  AGENTS_DIR,
  CLAUDE_DIR,
  type Harness,
  type Moment,
  type Payload,
} from "./harness.ts";

export const COPILOT: Harness = {
  name: "copilot",
  title: "Copilot CLI",
  tested: "1.0.102",
  events: {
    prompt: "userPromptTransformed",
    compaction: "preCompact",
    tool: "postToolUse",
  },
  failureEvent: "postToolUseFailure",
  tools: {
    view: ["read", "path"],
    create: ["edit", "path"],
    edit: ["edit", "path"],
    apply_patch: ["patch", "input"],
    bash: ["shell", "command"],
    powershell: ["shell", "command"],
    skill: ["skill", "skill"],
  },
  envelope: "additionalContext",
  notice: "progress",
  startVariable: "COPILOT_PROJECT_DIR",
  keepsEveryInjection: true,
  compactionSignal: "compaction",
  transcriptFile: (id) => `session-state/${id}/events.jsonl`,
  readCall: (payload) => ({
    moment: inferMoment(payload),
    conversation: getString(payload, "sessionId") ??
      getString(payload, "session_id"),
    agent: getString(payload, "agentId"),
    tool: {
      name: getString(payload, "toolName"),
      input: parseToolArgs(payload.toolArgs),
      result: payload.toolResult,
    },
    hasFailed: "error" in payload,
  }),
  writeReply(payload, text) {
    const prompt = getString(payload, "transformedPrompt");
    if (prompt === undefined) return undefined;
    // The tags tell the model that these are not the user's words.
    const whole = `${prompt}\n\n<system_reminder>\n${text}</system_reminder>`;
    return { modifiedTransformedPrompt: whole };
  },
  // VS Code's own agent reads the same files. These facts are from its source, and are untested.
  guest: {
    title: "VS Code",
    events: { prompt: "UserPromptSubmit", compaction: "PreCompact" },
    envelope: "hookSpecificOutput",
    notice: undefined,
    // Its transcripts are not Copilot CLI's.
    readCall: () => ({ transcript: undefined }),
    transcriptFile: undefined,
    readSwitches: undefined,
  },
  signs: [
    ".github/copilot-instructions.md",
    ".github/copilot",
    ".github/hooks",
    ".github/skills",
  ],
  home: { path: "~/.copilot", variable: "COPILOT_HOME" },
  settings: {
    project: ".github/hooks/skillcat.json",
    user: "hooks/skillcat.json",
    shared: ".github/hooks/skillcat-shared.json",
    blank: { version: 1 },
    shape: "entries",
    commandKeys: ["bash", "powershell"],
  },
  native: {
    project: [".github/skills", AGENTS_DIR, CLAUDE_DIR],
    user: ["@/skills", AGENTS_DIR],
    inParents: true,
    nested: true,
    describes: true,
    list: { room: 13_000, markup: 95, variable: "SKILL_CHAR_BUDGET" },
  },
  readSwitches: (files) =>
    readDisabledNames(files, [`${files.home}/settings.json`], "disabledSkills"),
  readBlock(files, entry) {
    const explain = (paths: string[]) =>
      explainIfSetTo(true, files, paths, "disableAllHooks");
    return explain(entry ? [entry.path] : []) ??
      explain(settingsFiles(files, ".github/copilot"));
  },
  loader: {
    drops: [
      "unquoted-colon",
      "invalid-yaml",
      "no-front-matter",
      "long-description",
      "hint-list",
    ],
  },
  steps: {
    always:
      "Check that no other userPromptTransformed hook answers: Copilot CLI keeps only the last answer.",
    project: "Trust the folder in Copilot CLI, or it skips the hook silently.",
  },
};

/** Its payload names no event, so the moment is inferred from the fields. */
function inferMoment(payload: Payload): Moment | undefined {
  if ("toolName" in payload) return "tool";
  // This spelling comes from VS Code, whose tools we do not know.
  if ("tool_name" in payload) return undefined;
  return payload.trigger === undefined ? "prompt" : "compaction";
}

/** A tool's arguments may come as JSON in a string, and a patch comes as it is. */
function parseToolArgs(args: unknown): unknown {
  try {
    return typeof args === "string" ? JSON.parse(args) : args;
  } catch {
    return args;
  }
}
