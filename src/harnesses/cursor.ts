import { listAt, textAt } from "../text/mapping.ts";
import { AGENTS, CLAUDE, type Harness } from "./harness.ts";

export const CURSOR: Harness = {
  name: "cursor",
  title: "Cursor",
  events: { start: "sessionStart" },
  envelope: "additional_context",
  cap: 10_000,
  pilesUp: false,
  readCall: (payload) => ({
    cwd: textAt({ root: listAt(payload, "workspace_roots")[0] }, "root"),
  }),
  home: { path: "~/.cursor" },
  settings: {
    project: ".cursor/hooks.json",
    user: "hooks.json",
    shape: "entries",
  },
  native: {
    project: [AGENTS, ".cursor/skills", CLAUDE, ".codex/skills"],
    user: [AGENTS, "@/skills", CLAUDE, ".codex/skills"],
    describes: true,
  },
  loader: { drops: [] },
  steps: {
    always: "Start a new conversation: Cursor takes the catalogue only then.",
    project: "Trust the workspace in Cursor.",
  },
};
