// Recognises the modules that load our hook into OpenCode and pi.
import { COMMITTED_SCRIPT, PERSONAL_SCRIPT, type Setup } from "./setups.ts";

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;

const HOOK = new RegExp(
  `^[ \\t]*const hook = \\{\\s*["']?script["']?:\\s*(${STRING.source}),\\s*` +
    `["']?args["']?:\\s*\\[((?:[\\s,]|${STRING.source})*)\\]`,
  "m",
);

/** The `hook` constant, as we wrote it or with a formatter's quotes and line breaks. */
function hookIn(text: string): { script?: string; args?: string[] } {
  const [, script, args] = HOOK.exec(text) ?? [];
  try {
    return { script: valueOf(script), args: args.match(STRING)?.map(valueOf) };
  } catch {
    return {};
  }
}

function valueOf(literal: string): string {
  const inner = literal.slice(1, -1).replace(
    /\\.|"/g,
    (part) => part === '"' ? '\\"' : part === "\\'" ? "'" : part,
  );
  return JSON.parse(`"${inner}"`);
}

/** Our set-up in a module that loads an in-process plugin. */
export function setupInModule(path: string, text: string): Setup | undefined {
  const { script = "", args = [] } = hookIn(text);
  if (!COMMITTED_SCRIPT.test(script) && !PERSONAL_SCRIPT.test(script)) {
    return undefined;
  }
  const kind = COMMITTED_SCRIPT.test(script) ? "committed" : "personal";
  return {
    kind,
    runner: [],
    script: kind === "personal" ? script : "",
    args,
    path,
    entries: [],
  };
}
