// The facts about OpenCode.
import { getValue, isMapping, readJsonc } from "../text/data.ts";
import { globFinder } from "../text/glob.ts";
import { AGENTS_DIR, CLAUDE_DIR, type Harness } from "./harness.ts";

export const OPENCODE: Harness = {
  name: "opencode",
  title: "OpenCode",
  tested: "1.19.5",
  events: {
    prompt: "experimental.chat.system.transform",
    tool: "tool.execute.after",
    compaction: "session.compacted",
  },
  tools: {
    read: ["read", "filePath"],
    write: ["edit", "filePath"],
    edit: ["edit", "filePath"],
    apply_patch: ["patch", "patchText"],
    bash: ["shell", "command"],
    skill: ["skill", "name"],
  },
  envelope: "plugin",
  notice: "plugin",
  keepsEveryInjection: false,
  signs: [".opencode", "opencode.json", "opencode.jsonc"],
  home: {
    path: "~/.config/opencode",
    variable: "XDG_CONFIG_HOME",
    below: "opencode",
  },
  settings: {
    project: ".opencode/plugins/skillcat.ts",
    user: "plugins/skillcat.ts",
    shared: ".opencode/plugins/skillcat-shared.ts",
    shape: "module",
  },
  native: {
    project: [AGENTS_DIR, CLAUDE_DIR, ".opencode/skill", ".opencode/skills"],
    user: [
      AGENTS_DIR,
      CLAUDE_DIR,
      ".opencode/skill",
      ".opencode/skills",
      "@/skills",
    ],
    inParents: true,
    nested: true,
    describes: true,
  },
  readSwitches(files) {
    const folders = files.folders.flatMap((at) => [at, `${at}/.opencode`]);
    const paths = [files.home, ...folders]
      .flatMap((at) => [`${at}/opencode.json`, `${at}/opencode.jsonc`]);
    const configs = paths.flatMap((path) => {
      const action = files.data(path, "skill", parsePermissions);
      return action ? { path, action: action as FindAction } : [];
    });
    return ({ name }) => {
      const last = configs.findLast(({ action }) => action(name) !== undefined);
      if (last?.action(name) !== "deny") return undefined;
      return `"deny" under permission.skill in ${last.path}`;
    };
  },
  loader: {
    drops: ["no-front-matter", "no-name", "no-description"],
    showsHidden: true,
  },
  steps: {
    outside:
      'Let OpenCode read {dir}: in opencode.json, set "{dir}/**": "allow" under "permission.external_directory".',
  },
};

/** Returns the action of the last glob that matches a skill's name. */
type FindAction = (name: string) => unknown;

/** Throws for a glob that cannot be used, so that the file counts as broken. */
function parsePermissions(text: string): FindAction {
  const value = getValue(readJsonc(text), "permission", "skill");
  const rules = isMapping(value) ? value : { "*": value };
  const find = globFinder(Object.keys(rules));
  const actions = Object.values(rules);
  return (name) => actions[find(name)];
}
