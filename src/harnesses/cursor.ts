// The facts about Cursor.
import { getList, getString } from "../text/data.ts";
import { AGENTS_DIR, CLAUDE_DIR, type Harness } from "./harness.ts";

/** On Windows a root is written as the path of a URL: `/c:/Users/…`. */
const SLASH_BEFORE_DRIVE = /^\/(?=[a-z]:\/)/i;

export const CURSOR: Harness = {
  name: "cursor",
  title: "Cursor",
  events: { start: "sessionStart" },
  envelope: "additional_context",
  cap: 10_000,
  keepsEveryInjection: false,
  readCall(payload) {
    const folders = getList(payload, "workspace_roots")
      .filter((root) => typeof root === "string")
      .map((root) => root.replace(SLASH_BEFORE_DRIVE, ""));
    const conversation = getString(payload, "conversation_id");
    return folders.length > 0 ? { conversation, folders } : { conversation };
  },
  signs: [".cursor", ".cursorrules"],
  home: { path: "~/.cursor" },
  settings: {
    project: ".cursor/hooks.json",
    user: "hooks.json",
    blank: { version: 1 },
    shape: "entries",
    windowsShell: "pipeline",
  },
  native: {
    project: [AGENTS_DIR, ".cursor/skills", CLAUDE_DIR, ".codex/skills"],
    user: [AGENTS_DIR, "@/skills", CLAUDE_DIR, ".codex/skills"],
    nested: true,
    describes: true,
  },
  loader: { drops: [] },
  steps: {
    always: "Start a new conversation: Cursor takes the catalogue only then.",
    project: "Trust the workspace in Cursor.",
  },
};
