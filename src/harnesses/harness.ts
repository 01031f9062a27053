// What is known of a harness. docs/contributing.md says which facts are tested.
import type { Files, HookEntry, Listing, Plugin, SkillRef } from "./files.ts";

export const HARNESS_NAMES = [
  "claude-code",
  "codex",
  "copilot",
  "gemini",
  "qwen",
  "opencode",
  "pi",
  "cursor",
  "hermes",
] as const satisfies HarnessName[];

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
export type Moment =
  | "prompt"
  | "start"
  | "subagent"
  | "compaction"
  | "tool"
  | "stop";

/** By a tool's name: what it does, and the key of its input that says to what. */
export type Tools = Record<
  string,
  [kind: "read" | "edit" | "patch" | "shell" | "skill", key: string]
>;

/** The JSON that a harness gives its hook. */
export type Payload = Record<string, unknown>;

/** A hook's call, in the same terms for every harness. */
export interface Call {
  /** Undefined for a call that needs no answer. */
  moment?: Moment;
  prompt?: string;
  /** The working directory, or each root of a workspace. */
  folders: string[];
  conversation?: string;
  /** The path of its log. */
  transcript?: string;
  /** The subagent that calls. Its history is not the conversation's. */
  agent?: string;
  /** The tool that has just run. */
  tool?: { name?: string; input: unknown; result?: unknown };
  /** That tool has failed. */
  hasFailed?: boolean;
  /** No person sees what the harness shows. */
  isUnattended?: boolean;
  /** Where the conversation takes place, such as `cli` or `telegram`. */
  channel?: string;
  /** At a start: `resume`, `fork`, `compact`, or a word for a new history. */
  source?: string;
}

export interface Harness {
  name: HarnessName;
  title: string;
  /** The version that the end-to-end tests run; absent when none was run. */
  tested?: string;
  /** The harness's names for the events that we answer. `stop` is for one that shows a notice only then. */
  events: Partial<Record<Moment, string>>;
  /** The event that comes in place of `events.tool` when the call has failed. */
  failureEvent?: string;
  /** The tools after which a skill may be due, or has been opened. */
  tools?: Tools;
  /** Their names, as the matcher of the entries for tool calls. */
  toolMatcher?: string;
  /** Finds, as its first group, each name in a prompt whose skill the harness then loads. */
  typedSkill?: RegExp;
  /**
   * The field that carries our text. `plugin` is an in-process callback that
   * adds it to the system prompt.
   */
  envelope:
    | "hookSpecificOutput"
    | "additionalContext"
    | "additional_context"
    | "context"
    | "plugin"
    | "none";
  /** What shows a line to the person and not to the model, if anything does. */
  notice?: "systemMessage" | "progress" | "plugin";
  /** Past this many bytes, the harness mangles the text. */
  cap?: number;
  /** The cap counts UTF-16 units instead. */
  capsLength?: true;
  /** The variable with the folder in which it was started. */
  startVariable?: string;
  /** A subagent calls the prompt's hook after its own, which has the catalogue. */
  promptsInSubagents?: true;
  /** Each turn's text stays in the history. */
  keepsEveryInjection: boolean;
  /** The event that tells of a compaction. Without it, only a transcript can. */
  compactionSignal?: "start" | "compaction";
  /** A conversation's transcript, from its configuration folder, if a call does not name that. */
  transcriptFile?(conversation: string): string;
  /** It does not record a rewind until after the next prompt's hook, but a start's text outlasts one. */
  keepsStart?: true;
  /** It compacts after the prompt's hook, and so drops that turn's text. */
  compactsLate?: true;
  /** Text added at the start is not part of the history, so a resume loses it. */
  forgetsStart?: true;
  /** What its input to a command hook says, where it is not in the usual fields. */
  readCall?(payload: Payload): Partial<Call>;
  /** The answer to a call, where it is not the envelope. */
  writeReply?(payload: Payload, text: string): object | undefined;
  /** Another program that runs the committed entries, and how it differs. */
  guest?: Pick<Harness, "events"> & Partial<Harness>;
  /** Files and folders that show that a project uses it. */
  signs: string[];
  /** The user's configuration folder, and the variable that moves it. */
  home: {
    path: string;
    variable?: string;
    below?: string;
    /** On Windows it is this folder in `%LOCALAPPDATA%`, in place of `path`. */
    localAppData?: string;
  };
  settings: {
    /** From the project's root. */
    project?: string;
    /** The file to commit, if that is not `project`. */
    shared?: string;
    /** It reads the project's files only when it is started in the root. */
    rootOnly?: true;
    /** That does not hold for `project`. */
    projectAnywhere?: true;
    /** From the user's configuration folder. */
    user: string;
    /** `groups` nests entries under a matcher; `entries` lists them flat. */
    shape: "groups" | "entries" | "yaml" | "module";
    allowsComments?: true;
    /** What a new file needs, or else the harness rejects or rewrites it. */
    blank?: Record<string, number>;
    /** The key of the command, on POSIX and on Windows, if not `command`. */
    commandKeys?: [string, string];
    /**
     * The key of a second command, for Windows, that any shell there may get.
     * Both must look for the root, which may be above the hook's cwd.
     */
    windowsKey?: string;
    /** A hook's cwd follows the agent's `cd`, so only `startVariable` names the root. */
    followsCd?: true;
    /**
     * What runs a command on Windows, if not PowerShell or Git Bash as it stands.
     * `pipeline` is PowerShell with `& { $input | COMMAND }`.
     */
    windowsShell?: "cmd" | "pipeline";
    /** What an entry needs on Windows to be run by PowerShell. */
    onWindows?: Record<string, string>;
    /** Ten seconds, where the unit is not the second. */
    timeout?: number;
  };
  /** Where it finds skills by itself, in its order, and whether it shows their descriptions. */
  native: {
    project: string[];
    /** From the home directory; `@/` is the user's configuration folder. */
    user: string[];
    /** Project directories also count in the parents of the working directory. */
    inParents?: true;
    /** It also finds `GROUP/NAME/SKILL.md`. */
    nested?: true;
    /** It holds back a skill with `paths` until such a file is touched. */
    honoursPaths?: true;
    describes: boolean;
    /** It skips the skills that a file of one of these names lists. */
    ignoreFiles?: string[];
    /** Of two skills with one name, it runs the personal one. */
    personalFirst?: true;
    /** Absent where its list has no limit. */
    list?: {
      /** The characters that the user's skills are sure to get, with any model. */
      room: number;
      /** The characters that an entry takes beside its name and description. */
      markup: number;
      /** The variable that sets another budget. */
      variable?: string;
    };
  };
  /** Returns a function that says why the user has switched a skill off. */
  readSwitches?(
    files: Files,
    channel?: string,
  ): (skill: SkillRef) => string | undefined;
  /** Returns how much its own list shows of a skill, where settings change that. */
  readListing?(files: Files): (skill: SkillRef) => Listing | undefined;
  /** Returns `native.list.room` as its settings, and the budget in the variable, change it. */
  readListRoom?(files: Files, budget?: number): number;
  readPlugins?(files: Files): Plugin[];
  /** Says what in its settings keeps an entry, or any hook, from running. */
  readBlock?(files: Files, entry?: HookEntry): string | undefined;
  /** What its own loader does to skills, for lint. */
  loader: {
    drops: DropReason[];
    /** Descriptions are cut to this length. */
    cutsAt?: number;
    /** It lists skills that have `disable-model-invocation: true`. */
    showsHidden?: true;
    /** It runs ``!`command` `` in a body, and replaces `$0` and `$1` with arguments. */
    expands?: true;
    /** It refuses the model a hidden skill, reads `user-invocable`, and preloads a subagent's `skills`. */
    limitsInvocation?: true;
    /** The site of its maker, which refuses a description with tags in it. */
    refusesTags?: string;
  };
  /** What is left to the user after `install`. */
  steps: { project?: string; always?: string; outside?: string };
}

/** What makes some harness drop a skill. */
export type DropReason =
  | "bom"
  | "unquoted-colon"
  | "invalid-yaml"
  | "no-front-matter"
  | "no-name"
  | "no-description"
  | "long-description"
  | "hint-list"
  | "linked-file";

export const AGENTS = ".agents/skills";

export const CLAUDE = ".claude/skills";

export const CLAUDE_EVENTS = {
  prompt: "UserPromptSubmit",
  start: "SessionStart",
  subagent: "SubagentStart",
  compaction: "PreCompact",
  tool: "PostToolUse",
};

/** A harness's tools, with the matcher that names them all. */
export function withMatcher(
  tools: Tools,
): Pick<Harness, "tools" | "toolMatcher"> {
  return { tools, toolMatcher: Object.keys(tools).join("|") };
}

/** Its skills are among the personal ones, whichever harness asks. */
export const CLAUDE_HOME = { path: "~/.claude", variable: "CLAUDE_CONFIG_DIR" };

/** The event whose entry tells a hook of a compaction. */
export function signalEvent(
  { events, compactionSignal }: Harness,
): string | undefined {
  return compactionSignal && events[compactionSignal];
}

/** Harnesses tell the model of a finished background task through a prompt. */
export function isNotice(prompt = ""): boolean {
  return /^\s*<task-notification>/.test(prompt);
}
