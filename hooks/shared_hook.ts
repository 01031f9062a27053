// The one hook file that `install` and `init` copy, and that the plugins ship.
// Its file name says how it was set up. Under any other name it runs nothing, so
// that the in-process plugins can import it.
import { HARNESSES } from "../src/harnesses/all.ts";
import {
  type Harness,
  HARNESS_NAMES,
  type Payload,
} from "../src/harnesses/harness.ts";
import { SETUP_DEFAULTS } from "../src/hook/read_call.ts";
import { runHook } from "../src/hook/run.ts";
import { basename } from "../src/host/paths.ts";
import { args, envIfAllowed, mainScript } from "../src/host/process.ts";
import { checkChoice } from "../src/project/settings/validate.ts";
import openCodePlugin from "./opencode.ts";
import piPlugin from "./pi.ts";

export const plugins = { opencode: openCodePlugin, pi: piPlugin };

function findHarness(name = ""): Harness {
  return HARNESSES[checkChoice("HARNESS", name, HARNESS_NAMES)];
}

/** Claude Code and Codex share one plugin. Only Codex sets `PLUGIN_ROOT`. */
function isCodex(payload: Payload): boolean {
  const root = envIfAllowed("PLUGIN_ROOT");
  return "turn_id" in payload ||
    (root !== undefined && root === envIfAllowed("CLAUDE_PLUGIN_ROOT"));
}

/** Copilot CLI also runs the entries meant for VS Code. Those stay silent there, since it has its own. */
function pickHostOrGuest(host: Harness, payload: Payload): Harness {
  const events = Object.values(host.guest?.events ?? {});
  if (!events.some((event) => event === payload.hook_event_name)) return host;
  return envIfAllowed("COPILOT_CLI")
    ? { ...host, readCall: () => ({ moment: undefined }) }
    : { ...host, ...host.guest };
}

const file = basename(mainScript() || ".");
// `install` names its copy `HARNESS-DIGEST.mjs`.
const installedFor = HARNESS_NAMES.find((name) =>
  name === file.replace(/-\w{14}\.mjs$/, "") && name !== file
);
const [first, ...rest] = args();

if (installedFor) {
  runHook(HARNESSES[installedFor], {
    defaults: SETUP_DEFAULTS,
    isManaged: true,
  });
} else if (file.endsWith("hook.mjs") && first === "plugin") {
  const [name, ...flags] = rest;
  runHook(
    (payload) =>
      findHarness(name === "claude-code" && isCodex(payload) ? "codex" : name),
    { args: flags, defaults: SETUP_DEFAULTS, isManaged: true },
  );
} else if (file.endsWith("hook.mjs")) {
  runHook((payload) => pickHostOrGuest(findHarness(first), payload), {
    args: rest,
    isManaged: true,
  });
}
