// Writes and reads the loader: a small module that imports the hook, for a harness that runs it in process.
import type { HarnessName } from "../harnesses/harness.ts";
import { SETUP_DEFAULTS } from "../hook/read_call.ts";
import { COMMITTED_HOOK, type Hook } from "./command_line.ts";
import { IGNORE_DIRECTIVES } from "./hook_file.ts";
import { classifyScript, type RecognisedHook } from "./recognise.ts";

/**
 * The import is dynamic, because a static one that fails would stop pi from starting.
 * The code is one statement, because `prettier-ignore` covers no more.
 */
export function buildLoader(name: HarnessName, hook: Hook): string {
  const isPersonal = hook.kind === "personal";
  const options = isPersonal
    ? { script: hook.script, args: hook.args, defaults: SETUP_DEFAULTS }
    : { script: `../../${COMMITTED_HOOK}`, args: [] };
  const url = isPersonal
    ? '(await import("node:url")).pathToFileURL(hook.script)'
    : "new URL(hook.script, import.meta.url)";
  const command = isPersonal ? "install" : "init";
  return `// Written by "skillcat ${command}"; "skillcat uninstall" removes it.
${IGNORE_DIRECTIVES}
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

const STRING_LITERAL = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const SCRIPT_FIELD = String.raw`["']?script["']?:\s*(${STRING_LITERAL.source})`;
const ARGS_FIELD = String
  .raw`["']?args["']?:\s*\[((?:[\s,]|${STRING_LITERAL.source})*)\]`;

/** Matches the `hook` constant as we wrote it, or with a formatter's quotes and line breaks. */
const HOOK_CONSTANT = new RegExp(
  String.raw`^[ \t]*const hook = \{\s*${SCRIPT_FIELD},\s*${ARGS_FIELD}`,
  "m",
);

/** Returns the hook that a loader of ours imports, or undefined for any other module. */
export function recogniseLoader(
  name: HarnessName,
  text: string,
): RecognisedHook | undefined {
  const literals =
    HOOK_CONSTANT.exec(text)?.slice(1).join().match(STRING_LITERAL) ??
      [];
  const [script = "", ...args] = literals.map(parseStringLiteral);
  const kind = classifyScript(name, script);
  if (!kind || kind === "manual") return undefined;
  return { kind, script, args, runtimes: [], isOurs: true };
}

/** Reads a literal in either kind of quotes, by turning it into JSON. */
function parseStringLiteral(literal: string): string {
  const inner = literal.slice(1, -1).replace(/\\.|"/g, (part) => {
    if (part === '"') return '\\"';
    return part === "\\'" ? "'" : part;
  });
  return JSON.parse(`"${inner}"`);
}
