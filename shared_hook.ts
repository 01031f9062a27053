// The one hook file that `init` copies into a project, and that the plugins
// ship. Run it as `hook.mjs HARNESS`, or import it for the in-process plugins.
import openCodePlugin from "./hooks/opencode.ts";
import piPlugin from "./hooks/pi.ts";
import { HARNESSES } from "./src/harnesses/all.ts";
import { HARNESS_NAMES } from "./src/harnesses/harness.ts";
import { runShared } from "./src/hook/hook.ts";
import { args, envIfAllowed, mainScript } from "./src/host/process.ts";
import { oneOf } from "./src/project/flags.ts";

export const plugins = { opencode: openCodePlugin, pi: piPlugin };

if (mainScript().endsWith("hook.mjs")) {
  const isPlugin = args()[0] === "plugin";
  const [name = "", ...rest] = args().slice(isPlugin ? 1 : 0);
  // Claude Code and Codex share one plugin. Only Codex sets this variable.
  const root = envIfAllowed("PLUGIN_ROOT");
  const isCodex = root && root === envIfAllowed("CLAUDE_PLUGIN_ROOT");
  await runShared(isPlugin ? "plugin" : "committed", rest, (payload) => {
    const isShared = isPlugin && name === "claude-code";
    if (isShared && (isCodex || "turn_id" in payload)) return HARNESSES.codex;
    return HARNESSES[oneOf("HARNESS", name, HARNESS_NAMES)];
  });
}
