import { parse as parseYaml } from "@std/yaml/parse";
import { compareVersions } from "../text/compare.ts";
import { LINE_END } from "../text/lines.ts";
import { listAt, textAt, valueAt } from "../text/mapping.ts";
import { readToml } from "../text/toml.ts";
import { type Files, folderOf, type HookEntry } from "./files.ts";
import { AGENTS, CLAUDE_EVENTS, type Harness, withMatcher } from "./harness.ts";

const IMPLICIT = "allow_implicit_invocation";

export const CODEX: Harness = {
  name: "codex",
  title: "Codex",
  tested: "0.177.3",
  events: CLAUDE_EVENTS,
  ...withMatcher({
    Bash: ["shell", "command"],
    apply_patch: ["patch", "command"],
  }),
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
    project: [AGENTS, ".codex/skills"],
    user: [AGENTS, "@/skills"],
    inParents: true,
    nested: true,
    describes: false,
    list: { room: 8000, markup: 60 },
  },
  readSwitches(files) {
    const path = `${files.home}/config.toml`;
    // Only the user's file counts.
    const entries = listAt(
      files.data(path, "skills", parseIfDisabling),
      "skills",
      "config",
    );
    return (skill) => {
      const entry = entries.findLast((entry) => {
        const place = textAt(entry, "path");
        return place
          ? [skill.path, folderOf(skill)].some((own) =>
            files.isSame(own, place)
          )
          : textAt(entry, "name") === skill.name;
      });
      if (valueAt(entry, "enabled") === false) {
        return `skills.config in ${path}`;
      }
      const own = `${folderOf(skill)}/agents/openai.yaml`;
      const data = files.data(own, IMPLICIT, readShortYaml, 16);
      return valueAt(data, "policy", IMPLICIT) === false
        ? `${IMPLICIT}: false in ${own}`
        : undefined;
    };
  },
  readListing(files) {
    const paths = configFiles(files);
    const isFalse = (table: string, key: string) =>
      paths.map((path) => valueAt(configAt(files, path, key), table, key))
        .findLast((value) => value !== undefined) === false;
    if (isFalse("skills", "include_instructions")) return () => "absent";
    const describes = isFalse("features", "omit_skill_descriptions");
    return () => describes ? "described" : undefined;
  },
  readPlugins(files) {
    const config = `${files.home}/config.toml`;
    const cache = `${files.home}/plugins/cache`;
    return files.list(cache).flatMap((market) =>
      files.list(`${cache}/${market}`).flatMap((name) => {
        const folder = `${cache}/${market}/${name}`;
        const id = `${name}@${market}`;
        const entry = valueAt(files.data(config, id, readToml), "plugins", id);
        const version = files.list(folder).sort(compareVersions).at(-1);
        if (!entry || !version) return [];
        const isOff = valueAt(entry, "enabled") === false;
        const off = isOff ? `${id} is not enabled in ${config}` : undefined;
        return {
          name,
          id,
          path: `${folder}/${version}`,
          prefix: `${name}:`,
          off,
        };
      })
    );
  },
  readBlock(files, entry) {
    const off = configFiles(files).findLast((path) =>
      valueAt(configAt(files, path, "hooks"), "features", "hooks") ===
        false
    );
    if (off) return `features.hooks is false in ${off}`;
    const hasBeenUsed = files.data(`${files.home}/config.toml`, "", readToml);
    return hasBeenUsed && entry && !isApproved(files, entry)
      ? "it is not approved in Codex, or is switched off there"
      : undefined;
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

function parseIfDisabling(text: string): unknown {
  return /enabled["']?\s*=\s*false/.test(text) ? readToml(text) : undefined;
}

function configFiles({ home, folders }: Files): string[] {
  return [home, ...folders.map((path) => `${path}/.codex`)].map((folder) =>
    `${folder}/config.toml`
  );
}

/** The parser's time grows with the square of the keys, so a project gets few. */
function configAt(files: Files, path: string, word: string): unknown {
  if (path === `${files.home}/config.toml`) {
    return files.data(path, word, readToml);
  }
  return files.data(path, word, (text) => {
    if (text.split(/[=[]/).length <= 1001) return readToml(text);
    throw new Error("it is over the limit of 1,000 keys, tables and lists");
  }, 64);
}

/** Each skill may have such a file, so it has the limits of front matter. */
function readShortYaml(text: string): unknown {
  if (text.trimEnd().split(LINE_END).length <= 500) return parseYaml(text);
  throw new Error("it is over the limit of 500 lines");
}

function approvals(files: Files): unknown {
  return valueAt(
    files.data(`${files.home}/config.toml`, "trusted_hash", readToml),
    "hooks",
    "state",
  );
}

function isApproved(
  files: Files,
  { path, event, position }: HookEntry,
): boolean {
  const key = [
    path,
    event.replace(/\B[A-Z]/g, "_$&").toLowerCase(),
    ...position,
  ].join(":");
  const state = valueAt(approvals(files), key);
  return Boolean(textAt(state, "trusted_hash")) &&
    valueAt(state, "enabled") !== false;
}
