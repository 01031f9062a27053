import { AGENTS, type Harness } from "./harness.ts";

export const GEMINI: Harness = {
  name: "gemini",
  title: "Gemini CLI",
  tested: "0.72.0",
  events: { prompt: "BeforeAgent" },
  envelope: "hookSpecificOutput",
  pilesUp: true,
  home: { path: "~/.gemini", variable: "GEMINI_CLI_HOME", below: ".gemini" },
  settings: {
    project: ".gemini/settings.json",
    user: "settings.json",
    shape: "groups",
    allowsComments: true,
    timeout: 10_000,
  },
  native: {
    project: [AGENTS, ".gemini/skills"],
    user: [AGENTS, "@/skills"],
    describes: true,
  },
  loader: {
    drops: ["no-front-matter", "no-name", "no-description"],
    showsHidden: true,
  },
  steps: {
    project: "Trust the folder in Gemini CLI; --skip-trust skips the hook.",
    outside:
      'Let Gemini CLI read {dir}: add it to "context.includeDirectories" in its settings.',
  },
};
