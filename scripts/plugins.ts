// Builds the plugin for Claude Code and Codex, and the extension for Gemini CLI.
import { CLAUDE_CODE } from "../src/harnesses/claude_code.ts";
import { CODEX } from "../src/harnesses/codex.ts";
import { GEMINI } from "../src/harnesses/gemini.ts";
import type { Harness } from "../src/harnesses/harness.ts";
import { runInFolder, tryRuntimesInSh } from "../src/setup/command_line.ts";
import { buildEventItems } from "../src/setup/entries.ts";
import { toJson } from "../src/text/escape.ts";
import { VERSION } from "../src/version.ts";

const ABOUT = {
  name: "skillcat",
  version: VERSION,
  description:
    "Tells the model of your skills once, and points at the ones that fit each prompt",
};

/** `folder` is the variable in which the harness names the plugin's folder. */
function buildHooksFile(harness: Harness, folder: string): string {
  const items = buildEventItems(harness, (extraArgs) => {
    const args = ["plugin", harness.name, ...extraArgs];
    const line = tryRuntimesInSh(`"${folder}/hook.mjs"`, args);
    return { command: runInFolder(`"${folder}/"`, line) };
  });
  const lists = Object.entries(items).map(([event, item]) => [event, [item]]);
  return toJson({ hooks: Object.fromEntries(lists) });
}

/** Returns each file's text, by its path under dist/. */
export function buildPluginFiles(hook: string): Record<string, string> {
  const { name, description } = ABOUT;
  return {
    "plugin/.claude-plugin/marketplace.json": toJson({
      name,
      description,
      owner: { name },
      plugins: [{ name, description, source: `./${name}` }],
    }),
    "plugin/skillcat/.claude-plugin/plugin.json": toJson({
      ...ABOUT,
      author: { name },
      license: "MIT",
    }),
    "plugin/skillcat/hooks/hooks.json": buildHooksFile({
      ...CLAUDE_CODE,
      tools: { ...CLAUDE_CODE.tools, ...CODEX.tools },
    }, "${CLAUDE_PLUGIN_ROOT}"),
    "plugin/skillcat/hook.mjs": hook,
    // Gemini CLI warns about the other harnesses' events, so it has its own folder.
    "gemini-extension/gemini-extension.json": toJson(ABOUT),
    "gemini-extension/hooks/hooks.json": buildHooksFile(
      GEMINI,
      "${extensionPath}",
    ),
    "gemini-extension/hook.mjs": hook,
  };
}
