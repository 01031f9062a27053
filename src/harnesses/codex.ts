// The facts about Codex.
import { parse } from "@std/toml/parse";
import { parse as parseYaml } from "@std/yaml/parse";
import { compareVersions } from "../text/compare.ts";
import { getList, getString, getValue } from "../text/data.ts";
import { LINE_END } from "../text/lines.ts";
import { type HarnessFiles, type HookEntry, skillFolderPath } from "./files.ts";
import { AGENTS_DIR, CLAUDE_EVENTS, type Harness } from "./harness.ts";

const IMPLICIT_KEY = "allow_implicit_invocation";

export const CODEX: Harness = {
  name: "codex",
  title: "Codex",
  tested: "0.177.3",
  events: CLAUDE_EVENTS,
  tools: {
    Bash: ["shell", "command"],
    apply_patch: ["patch", "command"],
  },
  typedSkill: /(?<!\S)\$([\w:-]*\w)/g,
  envelope: "hookSpecificOutput",
  notice: "systemMessage",
  cap: 10_000,
  promptsInSubagents: true,
  keepsEveryInjection: true,
  compactionSignal: "start",
  signs: [".codex"],
  home: { path: "~/.codex", variable: "CODEX_HOME" },
  settings: {
    project: ".codex/hooks.json",
    user: "hooks.json",
    windowsKey: "commandWindows",
    shape: "groups",
  },
  native: {
    project: [AGENTS_DIR, ".codex/skills"],
    user: [AGENTS_DIR, "@/skills"],
    inParents: true,
    nested: true,
    describes: false,
    list: { room: 8000, markup: 60 },
  },
  readSwitches(files) {
    // A skill can be switched off only in the user's file.
    const path = userConfigPath(files);
    const config = files.data(path, "skills", parseIfDisabling);
    const entries = getList(config, "skills", "config");
    return (skill) => {
      const folder = skillFolderPath(skill);
      const entry = entries.findLast((entry) => {
        const target = getString(entry, "path");
        if (!target) return getString(entry, "name") === skill.name;
        return files.isSame(skill.path, target) || files.isSame(folder, target);
      });
      const isOff = getValue(entry, "enabled") === false;
      if (isOff) return `skills.config in ${path}`;
      const own = `${folder}/agents/openai.yaml`;
      const data = files.data(own, IMPLICIT_KEY, parseShortYaml, 16);
      if (getValue(data, "policy", IMPLICIT_KEY) !== false) return undefined;
      return `${IMPLICIT_KEY}: false in ${own}`;
    };
  },
  readListing(files) {
    const isFalse = (table: string, key: string) =>
      readTomlSetting(files, table, key).at(-1)?.value === false;
    if (isFalse("skills", "include_instructions")) return () => "absent";
    const describes = isFalse("features", "omit_skill_descriptions");
    return () => describes ? "described" : undefined;
  },
  readPlugins(files) {
    const config = userConfigPath(files);
    const cache = `${files.home}/plugins/cache`;
    return files.list(cache).flatMap((market) =>
      files.list(`${cache}/${market}`).flatMap((name) => {
        const folder = `${cache}/${market}/${name}`;
        const id = `${name}@${market}`;
        const entry = getValue(files.data(config, id, readToml), "plugins", id);
        const version = files.list(folder).sort(compareVersions).at(-1);
        if (!entry || !version) return [];
        const isOff = getValue(entry, "enabled") === false;
        const off = isOff ? `${id} is not enabled in ${config}` : undefined;
        const path = `${folder}/${version}`;
        return { name, id, path, prefix: `${name}:`, off };
      })
    );
  },
  readBlock(files, entry) {
    const hooks = readTomlSetting(files, "features", "hooks").at(-1);
    if (hooks?.value === false) {
      return `features.hooks is false in ${hooks.path}`;
    }
    // With no configuration, Codex has not been used yet and has approved nothing.
    const config = files.data(userConfigPath(files), "", readToml);
    if (!config || !entry || isApproved(config, entry)) return undefined;
    return "it is not approved in Codex, or is switched off there";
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
};

function userConfigPath({ home }: HarnessFiles): string {
  return `${home}/config.toml`;
}

/** Returns a setting's value in each `config.toml` that has it, the user's first. */
function readTomlSetting(
  files: HarnessFiles,
  table: string,
  key: string,
): { path: string; value: unknown }[] {
  const user = userConfigPath(files);
  const inProject = files.folders.map((path) => `${path}/.codex/config.toml`);
  return [user, ...inProject].flatMap((path) => {
    const config = path === user
      ? files.data(path, key, readToml)
      : files.data(path, key, parseShortToml, 64);
    const value = getValue(config, table, key);
    return value === undefined ? [] : { path, value };
  });
}

function parseIfDisabling(text: string): unknown {
  return /enabled["']?\s*=\s*false/.test(text) ? readToml(text) : undefined;
}

/** The parser's time grows with the square of the keys, so a project's file may have only so many. */
function parseShortToml(text: string): unknown {
  if (text.split(/[=[]/).length <= 1001) return readToml(text);
  throw new Error("it is over the limit of 1,000 keys, tables and lists");
}

/** Every skill may have such a file, so the limits of front matter apply. */
function parseShortYaml(text: string): unknown {
  if (text.trimEnd().split(LINE_END).length <= 500) return parseYaml(text);
  throw new Error("it is over the limit of 500 lines");
}

function isApproved(config: unknown, entry: HookEntry): boolean {
  const event = entry.event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const key = [entry.path, event, ...entry.position].join(":");
  const state = getValue(config, "hooks", "state", key);
  return Boolean(getString(state, "trusted_hash")) &&
    getValue(state, "enabled") !== false;
}

/** Parses TOML. The format allows `[a]` after `[a.b]` but the parser does not, so `[a]` is moved up first. */
function readToml(text: string): unknown {
  const tables: string[] = [];
  for (const table of `${text}\n`.split(/^(?=\[)/m)) {
    const name = /^\[([^[\]\n]+)\]/.exec(table)?.[1];
    const isSubtable = (other: string) =>
      other.startsWith(`[${name}.`) || other.startsWith(`[[${name}.`);
    const inner = name ? tables.findIndex(isSubtable) : -1;
    tables.splice(inner < 0 ? tables.length : inner, 0, table);
  }
  return parse(tables.join(""));
}
