// Defines the facts that skillcat keeps about a harness. docs/contributing.md says
// which of them are tested.
import type {
  HarnessFiles,
  HookEntry,
  InstalledPlugin,
  ListingDetail,
  SkillRef,
} from "./files.ts";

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

/** For each tool's name: what it does, and the key of its input that has the path, command or name. */
type HarnessTools = Record<
  string,
  [kind: "read" | "edit" | "patch" | "shell" | "skill", key: string]
>;

/** The JSON that a harness gives its hook. */
export type Payload = Record<string, unknown>;

/** A hook's call, in the same terms for every harness. */
export interface HarnessCall {
  /** It is undefined for a call that needs no answer. */
  moment?: Moment;
  prompt?: string;
  /** The working directory, or each root of a workspace. */
  folders: string[];
  conversation?: string;
  /** The path of the conversation's transcript. */
  transcript?: string;
  /** The subagent that makes the call. It has a history of its own. */
  agent?: string;
  /** The tool that has just run. */
  tool?: { name?: string; input: unknown; result?: unknown };
  /** That tool has failed. */
  hasFailed?: boolean;
  /** Nobody is watching the harness's screen. */
  isUnattended?: boolean;
  /** Where the conversation takes place, such as `cli` or `telegram`. */
  channel?: string;
  /** Why a start happens: `resume`, `fork` or `compact`. Any other word means a new history. */
  source?: string;
}

export interface Harness {
  name: HarnessName;
  title: string;
  /** The version that the end-to-end tests run, if they run any. */
  tested?: string;
  /** The harness's names for the events that we answer. It has `stop` if it can show a notice only then. */
  events: Partial<Record<Moment, string>>;
  /** The event that comes in place of `events.tool` when the call has failed. */
  failureEvent?: string;
  /** The tools after which a skill may be due, or has been opened. */
  tools?: HarnessTools;
  /** Matches where a prompt makes the harness load a skill. Its first group is the skill's name. */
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
  /** How to show a line to the person and not to the model, if there is a way. */
  notice?: "systemMessage" | "progress" | "plugin";
  /** Past this many bytes, the harness mangles the text. */
  cap?: number;
  /** The cap counts UTF-16 units, and not bytes. */
  capCountsUtf16?: true;
  /** The environment variable that has the folder in which the harness was started. */
  startVariable?: string;
  /** A subagent runs the prompt's hook too, after its start has got the catalogue. */
  promptsInSubagents?: true;
  /** Each turn's text stays in the history. */
  keepsEveryInjection: boolean;
  /** The moment that reports a compaction. Without one, only a transcript can show it. */
  compactionSignal?: "start" | "compaction";
  /** Returns the transcript's path from the configuration folder, if calls do not pass it. */
  transcriptFile?(conversation: string): string;
  /** Text sent at a start survives a rewind, which the transcript shows only after the next prompt's hook. */
  keepsStart?: true;
  /** It compacts after the prompt's hook, and so drops that turn's text. */
  compactsLate?: true;
  /** Text added at the start is not part of the history, so a resume loses it. */
  forgetsStart?: true;
  /** Reads the parts of a payload that are not in the usual fields. */
  readCall?(payload: Payload): Partial<HarnessCall>;
  /** Returns the reply to a call that cannot use the usual envelope. */
  writeReply?(payload: Payload, text: string): object | undefined;
  /** Another program that also runs the committed entries, with the facts in which it differs. */
  guest?: Pick<Harness, "events"> & Partial<Harness>;
  /** Files and folders that show that a project uses it. */
  signs: string[];
  /** The user's configuration folder, and the variable that moves it. */
  home: {
    path: string;
    variable?: string;
    /** The variable names a parent, and the configuration folder is this one inside it. */
    below?: string;
    /** On Windows it is this folder in `%LOCALAPPDATA%`, in place of `path`. */
    localAppData?: string;
  };
  settings: {
    /** The project's settings file, from its root. */
    project?: string;
    /** The file to commit, if that is not `project`. */
    shared?: string;
    /** It reads the project's files only when it is started in the root. */
    rootOnly?: true;
    /** Despite `rootOnly`, it reads `project` wherever it is started. */
    projectAnywhere?: true;
    /** The user's settings file, from the configuration folder. */
    user: string;
    /** `groups` nests entries under a matcher; `entries` lists them flat. */
    shape: "groups" | "entries" | "yaml" | "module";
    allowsComments?: true;
    /** A new file needs these fields, or else the harness rejects or rewrites it. */
    blank?: Record<string, number>;
    /** The keys of an entry's command on POSIX and on Windows, if they are not `command`. */
    commandKeys?: [string, string];
    /**
     * The key of a second command, for Windows, where any shell may run it. Both
     * commands must search for the root, which may be above the hook's cwd.
     */
    windowsKey?: string;
    /** A hook's cwd follows the agent's `cd`, so only `startVariable` names the root. */
    followsCd?: true;
    /**
     * The shell that runs a command on Windows, if not plain PowerShell or Git Bash.
     * `pipeline` is PowerShell with `& { $input | COMMAND }`.
     */
    windowsShell?: "cmd" | "pipeline";
    /** An entry needs these fields on Windows, to be run by PowerShell. */
    onWindows?: Record<string, string>;
    /** The value for a timeout of ten seconds, if the harness does not count in seconds. */
    timeout?: number;
  };
  /** Where it finds skills by itself, in its own order, and how it lists them. */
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
    /** It shows the model the skills' descriptions. */
    describes: boolean;
    /** It skips the skills that an ignore file with one of these names lists. */
    ignoreFiles?: string[];
    /** Of two skills with one name, it runs the personal one. */
    personalFirst?: true;
    /** The limit on its own list of skills, if that has one. */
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
    files: HarnessFiles,
    channel?: string,
  ): (skill: SkillRef) => string | undefined;
  /** Returns a function that says how much its list shows of a skill, if settings change that. */
  readListing?(
    files: HarnessFiles,
  ): (skill: SkillRef) => ListingDetail | undefined;
  /** Returns `native.list.room`, adjusted for its settings and for the budget in `variable`. */
  readListRoom?(files: HarnessFiles, budget?: number): number;
  readPlugins?(files: HarnessFiles): InstalledPlugin[];
  /** Says which of its settings keeps an entry, or every hook, from running. */
  readBlock?(files: HarnessFiles, entry?: HookEntry): string | undefined;
  /** What its own loader does to skills, for lint. */
  loader: {
    drops: DropReason[];
    /** Descriptions are cut to this length. */
    cutsAt?: number;
    /** It lists skills that have `disable-model-invocation: true`. */
    showsHidden?: true;
    /** It runs ``!`command` `` in a body, and replaces `$0` and `$1` with arguments. */
    expands?: true;
    /** It does not let the model load a hidden skill, reads `user-invocable`, and preloads a subagent's `skills`. */
    limitsInvocation?: true;
    /** The name of its maker's site, if that refuses a description with tags in it. */
    refusesTags?: string;
  };
  /**
   * What the user must still do after `install`: for a hook in a project, for any
   * hook, and for each skills directory `{dir}` that is outside the project.
   */
  steps: { project?: string; always?: string; outside?: string };
}

/** A reason for which some harness does not load a skill. */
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

export const AGENTS_DIR = ".agents/skills";
export const CLAUDE_DIR = ".claude/skills";

export const CLAUDE_EVENTS = {
  prompt: "UserPromptSubmit",
  start: "SessionStart",
  subagent: "SubagentStart",
  compaction: "PreCompact",
  tool: "PostToolUse",
};

/** The skills in Claude Code's folder count as personal skills in every harness. */
export const CLAUDE_HOME = { path: "~/.claude", variable: "CLAUDE_CONFIG_DIR" };

/** Returns the name of the event that reports a compaction. */
export function findCompactionEvent(
  { events, compactionSignal }: Harness,
): string | undefined {
  return compactionSignal && events[compactionSignal];
}

/** Whether a prompt is the harness's own report of a finished background task. */
export function isTaskNotification(prompt = ""): boolean {
  return /^\s*<task-notification>/.test(prompt);
}
