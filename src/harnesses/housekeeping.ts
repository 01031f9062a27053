// How a user switches skills off in each harness, where their own instructions
// go, what history it keeps, and what is built in. No hook needs these facts, so
// they stand apart.
import { valueAt } from "../text/mapping.ts";
import {
  type Files,
  folderName,
  settingIn,
  settingsFiles,
  type SkillRef,
} from "./files.ts";
import type { HarnessName } from "./harness.ts";

export interface Housekeeping {
  switches?: {
    /** The setting for one skill. `isLocal` says that the skill is the project's. */
    skill(skill: SkillRef, isLocal: boolean): string;
    /** The setting for a whole plugin. */
    plugin?(id: string): string;
    /** One skill of a plugin cannot be switched off alone. */
    wholePluginsOnly?: true;
    /** The file, from the user's configuration folder. */
    user: string;
    /** The file, from the project's root, if the setting works there. */
    project?: string;
  };
  /** The user's instructions for every project, from the configuration folder. */
  instructions?: string;
  /** When it deletes transcripts, and the setting for that. */
  readRetention?(files: Files): string | undefined;
  /** History that we cannot read. `@/` is its configuration folder, and `%/` the user's data folder. */
  unread?: string[];
}

const json = JSON.stringify;
const disabledList = ({ name }: SkillRef) =>
  `"skills": {"disabled": [${json(name)}]}`;

export const HOUSEKEEPING: Record<HarnessName, Housekeeping> = {
  "claude-code": {
    instructions: "CLAUDE.md",
    switches: {
      skill: (skill) => `"skillOverrides": {${json(folderName(skill))}: "off"}`,
      plugin: (id) => `"enabledPlugins": {${json(id)}: false}`,
      wholePluginsOnly: true,
      user: "settings.json",
      project: ".claude/settings.local.json",
    },
    readRetention(files) {
      const paths = settingsFiles(files, ".claude");
      const days = settingIn(files, paths, "cleanupPeriodDays").at(-1)?.value;
      return `${typeof days === "number" ? days : 30} days (cleanupPeriodDays)`;
    },
  },
  "codex": {
    instructions: "AGENTS.md",
    switches: {
      // By its name, a skill would be off in every project.
      skill: ({ name, path }, isLocal) =>
        `[[skills.config]] with ${
          isLocal ? `path = ${json(path)}` : `name = ${json(name)}`
        } and enabled = false`,
      plugin: (id) => `[plugins.${json(id)}] with enabled = false`,
      user: "config.toml",
    },
  },
  "copilot": {
    instructions: "copilot-instructions.md",
    switches: {
      skill: ({ name }) => `"disabledSkills": [${json(name)}]`,
      user: "settings.json",
    },
    unread: ["@/history-session-state"],
  },
  "gemini": {
    instructions: "GEMINI.md",
    switches: {
      skill: disabledList,
      user: "settings.json",
      project: ".gemini/settings.json",
    },
    readRetention(files) {
      const paths = settingsFiles(files, ".gemini");
      const setting = settingIn(files, paths, "general", "sessionRetention")
        .at(-1)?.value;
      if (valueAt(setting, "enabled") === false) return undefined;
      const age = String(valueAt(setting, "maxAge") ?? "30d");
      return `${age.replace(/d$/, " days")} (general.sessionRetention)`;
    },
  },
  "qwen": {
    instructions: "QWEN.md",
    switches: {
      skill: disabledList,
      user: "settings.json",
      project: ".qwen/settings.json",
    },
  },
  "pi": { instructions: "AGENTS.md" },
  "opencode": {
    instructions: "AGENTS.md",
    unread: ["%/opencode/opencode.db", "%/opencode/storage/message"],
  },
  "cursor": { unread: ["@/chats", "@/projects"] },
  "hermes": { unread: ["@/state.db", "@/sessions"] },
};

/** Commands that the harnesses have built in, and skills that they or their makers ship. */
export const BUILT_IN: Set<string> = new Set(
  "add-dir agents clear code-review compact config context cost docx doctor export feedback find-skills frontend-design help hooks init install-github-app login logout loop mcp mcp-builder memory model output-style pdf permissions plan plugin pptx pr-comments reload-plugins release-notes resume review rewind schedule security-review simplify skill-creator skill-installer skills status terminal-setup usage xlsx"
    .split(" "),
);
