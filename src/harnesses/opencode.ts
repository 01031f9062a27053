import { globFinder } from "../text/glob.ts";
import { readJsonc } from "../text/jsonc.ts";
import { isMapping, valueAt } from "../text/mapping.ts";
import { AGENTS, CLAUDE, type Harness } from "./harness.ts";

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
    project: [AGENTS, CLAUDE, ".opencode/skill", ".opencode/skills"],
    user: [AGENTS, CLAUDE, ".opencode/skill", ".opencode/skills", "@/skills"],
    inParents: true,
    nested: true,
    describes: true,
  },
  readSwitches(files) {
    const paths = [
      files.home,
      ...files.folders.flatMap((path) => [path, `${path}/.opencode`]),
    ]
      .flatMap((
        folder,
      ) => [`${folder}/opencode.json`, `${folder}/opencode.jsonc`]);
    const lists = paths.flatMap((path) => {
      const actionFor = files.data(path, "skill", readPermissions);
      return actionFor ? { path, actionFor: actionFor as Permissions } : [];
    });
    return ({ name }) => {
      const list = lists.findLast(({ actionFor }) =>
        actionFor(name) !== undefined
      );
      return list?.actionFor(name) === "deny"
        ? `"deny" under permission.skill in ${list.path}`
        : undefined;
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

/** Gives the action of the last glob that matches a skill's name. */
type Permissions = (name: string) => unknown;

/** Throws for a glob that cannot be used, as for a file that does not parse. */
function readPermissions(text: string): Permissions {
  const value = valueAt(readJsonc(text), "permission", "skill");
  const rules = isMapping(value) ? value : { "*": value };
  const find = globFinder(Object.keys(rules));
  const actions = Object.values(rules);
  return (name) => actions[find(name)];
}

/** An undo removes messages, and takes pointers with it as a compaction does. */
export function losesHistory(event: string): boolean {
  return event === OPENCODE.events.compaction || event === "message.removed";
}

/** Naming the conversation needs no skills, and only this text marks that call. */
export function isTitleRequest(systemPrompt = ""): boolean {
  return systemPrompt.startsWith("You are a title generator");
}
