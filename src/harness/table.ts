// What is known of each harness. docs/contributing.md says which facts are tested.

/** The harnesses that skillcat has a hook for. */
export type HarnessName =
  | "claude-code"
  | "codex"
  | "copilot"
  | "gemini"
  | "qwen"
  | "opencode"
  | "pi"
  | "cursor"
  | "hermes";

/** What a hook is called for. */
export type Moment = "prompt" | "start" | "subagent" | "compaction";

export interface Harness {
  title: string;
  /** The version that the end-to-end tests run; absent when none was run. */
  tested?: string;
  /** The harness's names for the events that we answer. */
  events: Partial<Record<Moment, string>>;
  /**
   * The field that carries our text. `plugin` is an in-process callback that
   * adds it to the system prompt.
   */
  envelope:
    | "hookSpecificOutput"
    | "additionalContext"
    | "additional_context"
    | "context"
    | "plugin";
  /** Past this many bytes, or characters, the harness mangles the text. */
  cap?: number;
  /** Each turn's text stays in the history. */
  pilesUp: boolean;
  /** The event that tells of a compaction; `--on-change` needs one. */
  compactionSignal?: "start" | "compaction";
  /** It compacts after the prompt's hook, and so drops that turn's text. */
  compactsLate?: true;
  /** Text added at the start is not part of the history, so a resume loses it. */
  forgetsStart?: true;
  /** It calls the prompt's hook again, with no prompt, after tool results. */
  repeatsAfterTools?: true;
  /** The user's configuration folder, and the variable that moves it. */
  home: { path: string; variable?: string; below?: string };
  settings: {
    /** From the project's root. */
    project?: string;
    /** From the user's configuration folder. */
    user: string;
    /** `groups` nests entries under a matcher; `entries` lists them flat. */
    shape: "groups" | "entries" | "yaml" | "module";
    allowsComments?: true;
    /** The key of the command, on POSIX and on Windows, if not `command`. */
    commandKeys?: [string, string];
    /** What an entry needs on Windows to be run by PowerShell. */
    onWindows?: Record<string, string>;
    /** Ten seconds, where the unit is not the second. */
    timeout?: number;
  };
  /** Where it finds skills by itself, and whether it shows their descriptions. */
  native: {
    project: string[];
    /** From the home directory; `@/` is the user's configuration folder. */
    user: string[];
    /** Project directories also count in the parents of the working directory. */
    inParents?: true;
    describes: boolean;
  };
  /** What its own loader does to skills, for lint. */
  loader: {
    drops: Flaw[];
    /** Descriptions are cut to this length. */
    cutsAt?: number;
    /** It lists skills that have `disable-model-invocation: true`. */
    showsHidden?: true;
  };
  /** What is left to the user after `install`. */
  steps: { project?: string; always?: string; outside?: string };
}

/** What makes some harness drop a skill. */
export type Flaw =
  | "bom"
  | "unquoted-colon"
  | "invalid-yaml"
  | "no-front-matter"
  | "no-name"
  | "no-description"
  | "long-description"
  | "linked-file";

const AGENTS = ".agents/skills";
const CLAUDE = ".claude/skills";

const CLAUDE_EVENTS = {
  prompt: "UserPromptSubmit",
  start: "SessionStart",
  subagent: "SubagentStart",
  compaction: "PreCompact",
};

export const HARNESSES: Record<HarnessName, Harness> = {
  "claude-code": {
    title: "Claude Code",
    tested: "2.1.358",
    events: CLAUDE_EVENTS,
    envelope: "hookSpecificOutput",
    cap: 10_000,
    pilesUp: true,
    compactionSignal: "start",
    compactsLate: true,
    home: { path: "~/.claude", variable: "CLAUDE_CONFIG_DIR" },
    settings: {
      project: ".claude/settings.local.json",
      user: "settings.json",
      shape: "groups",
      onWindows: { shell: "powershell" },
    },
    native: {
      project: [CLAUDE],
      user: ["@/skills"],
      inParents: true,
      describes: true,
    },
    loader: { drops: [], cutsAt: 1536 },
    steps: {
      always: "Accept Claude Code's folder-trust dialog: no hook runs before.",
      project:
        "Start Claude Code in the project's root, where this file is read.",
    },
  },
  "codex": {
    title: "Codex",
    tested: "0.177.3",
    events: CLAUDE_EVENTS,
    envelope: "hookSpecificOutput",
    cap: 10_000,
    pilesUp: true,
    compactionSignal: "start",
    home: { path: "~/.codex", variable: "CODEX_HOME" },
    settings: {
      project: ".codex/hooks.json",
      user: "hooks.json",
      shape: "groups",
    },
    native: {
      project: [AGENTS, ".codex/skills"],
      user: [AGENTS, "@/skills"],
      inParents: true,
      describes: false,
    },
    loader: {
      drops: [
        "bom",
        "invalid-yaml",
        "no-front-matter",
        "no-description",
        "linked-file",
      ],
      cutsAt: 1024,
      showsHidden: true,
    },
    steps: {
      always:
        "Approve the hook's entries in Codex, and again whenever they change. It skips them silently until then.",
      project: "Trust the project in Codex.",
    },
  },
  "copilot": {
    title: "Copilot CLI",
    tested: "1.0.102",
    events: { prompt: "userPromptSubmitted", compaction: "preCompact" },
    envelope: "additionalContext",
    pilesUp: true,
    compactionSignal: "compaction",
    home: { path: "~/.copilot", variable: "COPILOT_HOME" },
    settings: {
      project: ".github/hooks/skillcat.json",
      user: "hooks/skillcat.json",
      shape: "entries",
      commandKeys: ["bash", "powershell"],
    },
    native: {
      project: [".github/skills", AGENTS, CLAUDE],
      user: ["@/skills", AGENTS],
      inParents: true,
      describes: true,
    },
    loader: {
      drops: [
        "unquoted-colon",
        "invalid-yaml",
        "no-front-matter",
        "long-description",
      ],
    },
    steps: {
      always:
        "Check that no other per-prompt hook prints text: Copilot CLI keeps only the last one's.",
      project:
        "Trust the folder in Copilot CLI, or it skips the hook silently.",
    },
  },
  "gemini": {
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
  },
  "qwen": {
    title: "Qwen Code",
    tested: "0.24.4",
    events: CLAUDE_EVENTS,
    envelope: "hookSpecificOutput",
    pilesUp: true,
    compactionSignal: "start",
    forgetsStart: true,
    repeatsAfterTools: true,
    home: { path: "~/.qwen", variable: "QWEN_HOME" },
    settings: {
      project: ".qwen/settings.json",
      user: "settings.json",
      shape: "groups",
      allowsComments: true,
      onWindows: { shell: "powershell" },
    },
    native: {
      project: [AGENTS, ".qwen/skills"],
      user: [AGENTS, "@/skills"],
      describes: true,
    },
    loader: { drops: ["no-front-matter", "no-name", "no-description"] },
    steps: {
      project: "If folder trust is on in Qwen Code, trust this folder.",
    },
  },
  "opencode": {
    title: "OpenCode",
    tested: "1.19.5",
    events: { prompt: "experimental.chat.system.transform" },
    envelope: "plugin",
    pilesUp: false,
    home: {
      path: "~/.config/opencode",
      variable: "XDG_CONFIG_HOME",
      below: "opencode",
    },
    settings: {
      project: ".opencode/plugins/skillcat.ts",
      user: "plugins/skillcat.ts",
      shape: "module",
    },
    native: {
      project: [AGENTS, CLAUDE, ".opencode/skill", ".opencode/skills"],
      user: [AGENTS, CLAUDE, ".opencode/skill", ".opencode/skills", "@/skills"],
      describes: true,
    },
    loader: {
      drops: ["no-front-matter", "no-name", "no-description"],
      showsHidden: true,
    },
    steps: {
      outside:
        'Let OpenCode read {dir}: in opencode.json, set "{dir}/**": "allow" under "permission.external_directory".',
    },
  },
  "pi": {
    title: "pi",
    tested: "1.10.0",
    events: { prompt: "before_agent_start" },
    envelope: "plugin",
    pilesUp: false,
    home: { path: "~/.pi/agent", variable: "PI_CODING_AGENT_DIR" },
    settings: {
      project: ".pi/extensions/skillcat.ts",
      user: "extensions/skillcat.ts",
      shape: "module",
    },
    native: {
      project: [AGENTS, ".pi/skills"],
      user: [AGENTS, "@/skills"],
      describes: true,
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
  },
  "cursor": {
    title: "Cursor",
    events: { start: "sessionStart" },
    envelope: "additional_context",
    cap: 10_000,
    pilesUp: false,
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
  },
  "hermes": {
    title: "Hermes Agent",
    events: { prompt: "pre_llm_call" },
    envelope: "context",
    cap: 10_000,
    pilesUp: true,
    home: { path: "~/.hermes", variable: "HERMES_HOME" },
    settings: { user: "config.yaml", shape: "yaml" },
    native: { project: [], user: ["@/skills"], describes: false },
    loader: { drops: [], cutsAt: 60 },
    steps: { always: "Accept the hook when Hermes Agent asks." },
  },
};

export const HARNESS_NAMES = Object.keys(HARNESSES) as HarnessName[];

/** The bytes that a hook may send: what was asked, within the harness's cap. */
export function budgetFor(harness: Harness, asked?: number): number {
  const { cap = Infinity, pilesUp } = harness;
  return Math.min(cap, asked ?? (pilesUp ? 10_000 : Infinity));
}
