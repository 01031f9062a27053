// The facts about pi.
import { AGENTS_DIR, type Harness } from "./harness.ts";

export const PI: Harness = {
  name: "pi",
  title: "pi",
  tested: "1.10.0",
  events: {
    prompt: "before_agent_start",
    tool: "tool_result",
    compaction: "session_compact",
  },
  tools: {
    read: ["read", "path"],
    write: ["edit", "path"],
    edit: ["edit", "path"],
    bash: ["shell", "command"],
    powershell: ["shell", "command"],
  },
  envelope: "plugin",
  notice: "plugin",
  keepsEveryInjection: false,
  signs: [".pi"],
  home: { path: "~/.pi/agent", variable: "PI_CODING_AGENT_DIR" },
  settings: {
    project: ".pi/extensions/skillcat.ts",
    user: "extensions/skillcat.ts",
    rootOnly: true,
    shared: ".pi/extensions/skillcat-shared.ts",
    shape: "module",
  },
  native: {
    project: [".pi/skills", AGENTS_DIR],
    user: ["@/skills", AGENTS_DIR],
    inParents: true,
    nested: true,
    describes: true,
    ignoreFiles: [".gitignore", ".ignore", ".fdignore"],
  },
  loader: {
    drops: [
      "unquoted-colon",
      "invalid-yaml",
      "no-front-matter",
      "no-description",
    ],
  },
  steps: {
    project: "Trust the project in pi with /trust, or pass --approve.",
  },
};
