import { parse } from "@std/yaml/parse";
import { textAt, valueAt } from "../text/mapping.ts";
import type { Harness } from "./harness.ts";

export const HERMES: Harness = {
  name: "hermes",
  title: "Hermes Agent",
  events: { prompt: "pre_llm_call" },
  envelope: "context",
  cap: 10_000,
  keepsEveryInjection: true,
  readCall: (payload) => ({
    prompt: textAt(payload, "extra", "user_message"),
    channel: textAt(payload, "extra", "platform"),
  }),
  signs: [],
  home: { path: "~/.hermes", variable: "HERMES_HOME", localAppData: "hermes" },
  settings: { user: "config.yaml", shape: "yaml" },
  native: { project: [], user: ["@/skills"], nested: true, describes: false },
  readSwitches(files, channel) {
    const path = `${files.home}/config.yaml`;
    const config = files.data(path, "disabled", (text) => parse(text));
    const lists = [
      ["skills", "disabled"],
      ["skills", "platform_disabled", channel || "cli"],
    ];
    return (skill) => {
      const keys = lists.find((keys) =>
        wordsOf(valueAt(config, ...keys)).includes(skill.name)
      );
      if (keys) return `${keys.join(".")} in ${path}`;
      const systems = wordsOf(files.data(skill.path, "platforms:", platformsIn))
        .map((word) => SYSTEMS[word.toLowerCase()] ?? word.toLowerCase());
      return systems.length === 0 || systems.includes(files.system)
        ? undefined
        : `platforms in ${skill.path}`;
    };
  },
  loader: { drops: [], cutsAt: 60 },
  steps: {
    always:
      "Accept the hook when Hermes Agent asks in a terminal. With none, it skips the hook unless it is started with --accept-hooks.",
  },
};

const SYSTEMS: Record<string, string> = { macos: "darwin", win32: "windows" };

/** Hermes Agent takes one word for a list of one. */
function wordsOf(value: unknown): string[] {
  return [value ?? []].flat().map((word) => String(word).trim()).filter(
    Boolean,
  );
}

/** Only that entry is parsed, because the rest of the front matter may be no valid YAML. */
function platformsIn(text: string): unknown {
  const [front = ""] = /^---[^]*?\n---/.exec(text) ?? [];
  const [entry = ""] = /^platforms:.*(?:\r?\n(?:[ \t]|- ).*)*/m.exec(front) ??
    [];
  return valueAt(parse(entry), "platforms");
}
