// The plugin for Claude Code and Codex, and the extension for Gemini CLI.
import { CLAUDE_CODE } from "../src/harnesses/claude_code.ts";
import { CODEX } from "../src/harnesses/codex.ts";
import { GEMINI } from "../src/harnesses/gemini.ts";
import { type Harness, withMatcher } from "../src/harnesses/harness.ts";
import { inFolder, portableLine } from "../src/setup/command_line.ts";
import { itemsFor } from "../src/setup/entries.ts";
import { toJson } from "../src/text/escape.ts";
import { VERSION } from "../src/version.ts";

const ABOUT = {
  name: "skillcat",
  version: VERSION,
  description:
    "Tells the model of your skills once, and points at the ones that fit each prompt",
};

function hooksOf(harness: Harness, folder: string): object {
  const items = itemsFor(
    harness,
    (more) => ({
      command: inFolder(
        `"${folder}/"`,
        portableLine(`"${folder}/hook.mjs"`, ["plugin", harness.name, ...more]),
      ),
    }),
  );
  return {
    hooks: Object.fromEntries(
      Object.entries(items).map(([event, item]) => [event, [item]]),
    ),
  };
}

/** The files by their paths under dist/. */
export function pluginFiles(hook: string): Record<string, string> {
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
    "plugin/skillcat/hooks/hooks.json": toJson(
      hooksOf({
        ...CLAUDE_CODE,
        ...withMatcher({ ...CLAUDE_CODE.tools, ...CODEX.tools }),
      }, "${CLAUDE_PLUGIN_ROOT}"),
    ),
    "plugin/skillcat/hook.mjs": hook,
    // Gemini CLI warns at the other harnesses' events, so it has its own folder.
    "gemini-extension/gemini-extension.json": toJson(ABOUT),
    "gemini-extension/hooks/hooks.json": toJson(
      hooksOf(GEMINI, "${extensionPath}"),
    ),
    "gemini-extension/hook.mjs": hook,
  };
}
