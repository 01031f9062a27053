import { textAt } from "../text/mapping.ts";
import type { Harness } from "./harness.ts";

export const HERMES: Harness = {
  name: "hermes",
  title: "Hermes Agent",
  events: { prompt: "pre_llm_call" },
  envelope: "context",
  cap: 10_000,
  pilesUp: true,
  readCall: (payload) => ({ prompt: textAt(payload, "extra", "user_message") }),
  signs: [],
  home: { path: "~/.hermes", variable: "HERMES_HOME" },
  settings: { user: "config.yaml", shape: "yaml" },
  native: { project: [], user: ["@/skills"], nested: true, describes: false },
  loader: { drops: [], cutsAt: 60 },
  steps: { always: "Accept the hook when Hermes Agent asks." },
};
