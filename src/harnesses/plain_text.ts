// Stands for any program that runs a command and takes its output as it is.
import type { Harness, HarnessName } from "./harness.ts";

export const PLAIN_TEXT: Harness = {
  name: "pre-prompt" as HarnessName,
  title: "plain text",
  events: { prompt: "prompt" },
  envelope: "none",
  keepsEveryInjection: false,
  signs: [],
  home: { path: "~" },
  settings: { user: "", shape: "entries" },
  native: { project: [], user: [], describes: false },
  loader: { drops: [] },
  steps: {},
};
