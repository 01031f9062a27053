// The facts about Hermes Agent.
import { parse } from "@std/yaml/parse";
import { getString, getValue } from "../text/data.ts";
import type { Harness } from "./harness.ts";

export const HERMES: Harness = {
  name: "hermes",
  title: "Hermes Agent",
  events: { prompt: "pre_llm_call" },
  envelope: "context",
  cap: 10_000,
  keepsEveryInjection: true,
  readCall: (payload) => ({
    prompt: getString(payload, "extra", "user_message"),
    channel: getString(payload, "extra", "platform"),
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
        toWordList(getValue(config, ...keys)).includes(skill.name)
      );
      if (keys) return `${keys.join(".")} in ${path}`;
      const platforms = files.data(skill.path, "platforms:", parsePlatforms);
      const systems = toWordList(platforms).map((word) => word.toLowerCase())
        .map((word) => SYSTEM_ALIASES[word] ?? word);
      const runsHere = systems.length === 0 || systems.includes(files.system);
      return runsHere ? undefined : `platforms in ${skill.path}`;
    };
  },
  loader: { drops: [], cutsAt: 60 },
  steps: {
    always:
      "Accept the hook when Hermes Agent asks in a terminal. Without a terminal, it skips the hook unless it is started with --accept-hooks.",
  },
};

const SYSTEM_ALIASES: Record<string, string> = {
  macos: "darwin",
  win32: "windows",
};

/** Matches the key's line, and the indented lines or list items below it. */
const PLATFORMS_ENTRY = /^platforms:.*(?:\r?\n(?:[ \t]|- ).*)*/m;

/** Hermes Agent reads a single word as a list of one. */
function toWordList(value: unknown): string[] {
  const words = [value ?? []].flat().map((word) => String(word).trim());
  return words.filter(Boolean);
}

/** Parses only that entry, because the rest of the front matter may not be valid YAML. */
function parsePlatforms(text: string): unknown {
  const frontMatter = /^---[^]*?\n---/.exec(text)?.[0] ?? "";
  const entry = PLATFORMS_ENTRY.exec(frontMatter)?.[0] ?? "";
  return getValue(parse(entry), "platforms");
}
