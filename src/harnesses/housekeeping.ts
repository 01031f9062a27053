// The facts that no hook needs, kept apart so that no hook loads them: how to switch
// skills off, where the user's instructions are, what history is kept, and what is
// built in.
import { getValue } from "../text/data.ts";
import {
  type HarnessFiles,
  readLastValue,
  settingsFiles,
  skillFolderName,
  type SkillRef,
} from "./files.ts";
import type { HarnessName } from "./harness.ts";

interface Housekeeping {
  switches?: {
    /** Returns the setting that switches a skill off. `isLocal` says that the skill is the project's. */
    skill(skill: SkillRef, isLocal: boolean): string;
    /** Returns the setting that switches a whole plugin off. */
    plugin?(id: string): string;
    /** One skill of a plugin cannot be switched off alone. */
    wholePluginsOnly?: true;
    /** The file for those settings, from the user's configuration folder. */
    user: string;
    /** The file from the project's root, if the settings work there too. */
    project?: string;
  };
  /** The user's instructions for every project, from the configuration folder. */
  instructions?: string;
  /** Says how long it keeps transcripts, and which setting changes that. */
  readRetention?(files: HarnessFiles): string | undefined;
  /** History that we cannot read. `@/` is its configuration folder, and `%/` the user's data folder. */
  unread?: string[];
}

const inQuotes = JSON.stringify;
const formatDisabledList = ({ name }: SkillRef) =>
  `"skills": {"disabled": [${inQuotes(name)}]}`;

export const HOUSEKEEPING: Record<HarnessName, Housekeeping> = {
  "claude-code": {
    instructions: "CLAUDE.md",
    switches: {
      skill: (skill) =>
        `"skillOverrides": {${inQuotes(skillFolderName(skill))}: "off"}`,
      plugin: (id) => `"enabledPlugins": {${inQuotes(id)}: false}`,
      wholePluginsOnly: true,
      user: "settings.json",
      project: ".claude/settings.local.json",
    },
    readRetention(files) {
      const paths = settingsFiles(files, ".claude");
      const days = readLastValue(files, paths, "cleanupPeriodDays");
      return `${typeof days === "number" ? days : 30} days (cleanupPeriodDays)`;
    },
  },
  "codex": {
    instructions: "AGENTS.md",
    switches: {
      skill({ name, path }, isLocal) {
        // Switched off by its name, a project's skill would be off in every project.
        const which = isLocal
          ? `path = ${inQuotes(path)}`
          : `name = ${inQuotes(name)}`;
        return `[[skills.config]] with ${which} and enabled = false`;
      },
      plugin: (id) => `[plugins.${inQuotes(id)}] with enabled = false`,
      user: "config.toml",
    },
  },
  "copilot": {
    instructions: "copilot-instructions.md",
    switches: {
      skill: ({ name }) => `"disabledSkills": [${inQuotes(name)}]`,
      user: "settings.json",
    },
    unread: ["@/history-session-state"],
  },
  "gemini": {
    instructions: "GEMINI.md",
    switches: {
      skill: formatDisabledList,
      user: "settings.json",
      project: ".gemini/settings.json",
    },
    readRetention(files) {
      const paths = settingsFiles(files, ".gemini");
      const kept = readLastValue(files, paths, "general", "sessionRetention");
      if (getValue(kept, "enabled") === false) return undefined;
      const age = String(getValue(kept, "maxAge") ?? "30d");
      return `${age.replace(/d$/, " days")} (general.sessionRetention)`;
    },
  },
  "qwen": {
    instructions: "QWEN.md",
    switches: {
      skill: formatDisabledList,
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
export const BUILT_IN_NAMES: Set<string> = new Set(
  "add-dir agents clear code-review compact config context cost docx doctor export feedback find-skills frontend-design help hooks init install-github-app login logout loop mcp mcp-builder memory model output-style pdf permissions plan plugin pptx pr-comments reload-plugins release-notes resume review rewind schedule security-review simplify skill-creator skill-installer skills status terminal-setup usage xlsx"
    .split(" "),
);
