// The module that loads a hook into a harness that runs it in process.
import type { HarnessName } from "../harnesses/harness.ts";
import { SETUP_DEFAULTS } from "../hook/read_call.ts";
import { COMMITTED_HOOK, type Hook } from "./command_line.ts";
import { kindOfScript, type Recognised } from "./recognise.ts";
import { MARKERS } from "./script.ts";

/** A static import that fails would stop pi from starting. It is one statement, for Prettier's marker. */
export function loaderModule(name: HarnessName, hook: Hook): string {
  const isPersonal = hook.kind === "personal";
  const options = isPersonal
    ? { script: hook.script, args: hook.args, defaults: SETUP_DEFAULTS }
    : { script: `../../${COMMITTED_HOOK}`, args: [] };
  const url = isPersonal
    ? '(await import("node:url")).pathToFileURL(hook.script)'
    : "new URL(hook.script, import.meta.url)";
  const command = isPersonal ? "install" : "init";
  return `// Written by "skillcat ${command}"; "skillcat uninstall" removes it.
${MARKERS}
// prettier-ignore
export default async function skillcat(harness, options) {
  const hook = ${JSON.stringify(options)};
  try {
    const { plugins } = await import(${url}.href);
    return await plugins.${name}(harness, hook);
  } catch (error) {
    console.error("skillcat: no catalogue: " + error.message);
    return {};
  }
}
`;
}

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;

/** The `hook` constant, as we wrote it or with a formatter's quotes and line breaks. */
const HOOK = new RegExp(
  `^[ \\t]*const hook = \\{\\s*["']?script["']?:\\s*(${STRING.source}),\\s*` +
    `["']?args["']?:\\s*\\[((?:[\\s,]|${STRING.source})*)\\]`,
  "m",
);

export function recogniseLoader(
  name: HarnessName,
  text: string,
): Recognised | undefined {
  const literals = HOOK.exec(text)?.slice(1).join().match(STRING) ?? [];
  const [script = "", ...args] = literals.map(valueOf);
  const kind = kindOfScript(name, script);
  if (!kind || kind === "manual") return undefined;
  return { kind, script, args, runtimes: [], isOurs: true };
}

function valueOf(literal: string): string {
  const inner = literal.slice(1, -1).replace(
    /\\.|"/g,
    (part) => ({ '"': '\\"', "\\'": "'" })[part] ?? part,
  );
  return JSON.parse(`"${inner}"`);
}
