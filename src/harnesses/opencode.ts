import { matcher } from "../text/glob.ts";
import { isMapping } from "../text/mapping.ts";
import { settingIn } from "./files.ts";
import { AGENTS, CLAUDE, type Harness } from "./harness.ts";

export const OPENCODE: Harness = {
  name: "opencode",
  title: "OpenCode",
  tested: "1.19.5",
  events: { prompt: "experimental.chat.system.transform" },
  envelope: "plugin",
  pilesUp: false,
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
    const rules = settingIn(files, paths, "permission", "skill").flatMap((
      { path, value },
    ) =>
      Object.entries(isMapping(value) ? value : { "*": value })
        .map(([glob, action]) => ({ path, action, matches: matcher([glob]) }))
    );
    return ({ name }) => {
      const rule = rules.findLast(({ matches }) => matches(name));
      return rule?.action === "deny"
        ? `"deny" under permission.skill in ${rule.path}`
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

/** Naming the conversation needs no skills, and only this text marks that call. */
export function isTitleRequest(systemPrompt = ""): boolean {
  return systemPrompt.startsWith("You are a title generator");
}
