// The module that loads a hook into a harness that runs it in process.
import type { Harness } from "../harnesses/harness.ts";
import { MARKERS } from "./script.ts";
import { COMMITTED_HOOK, type Hook } from "./setups.ts";

/**
 * A static import that fails would stop pi from starting. It is one statement,
 * for Prettier's marker. Older hooks look for `const hook` at the start of a line.
 */
export function loaderModule(
  { name }: Harness,
  { kind, script, args }: Hook,
): string {
  const isCommitted = kind === "committed";
  const hook = isCommitted
    ? { script: `../../${COMMITTED_HOOK}`, args, role: kind }
    : { script, args };
  const load = isCommitted
    ? `const { plugins } = await import(new URL(hook.script, import.meta.url).href);
    return await plugins.${name}(harness, hook);`
    : `const { pathToFileURL } = await import("node:url");
    const { plugins } = await import(pathToFileURL(hook.script).href);
    return await plugins.${name}(harness, hook);`;
  return `// Written by "skillcat ${
    isCommitted ? "init" : "install"
  }"; "skillcat uninstall" removes it.
${MARKERS}
// prettier-ignore
export default async function skillcat(harness, options) {
const hook = ${JSON.stringify(hook)};
  try {
    ${load}
  } catch (error) {
    console.error("skillcat: no catalogue: " + error.message);
    return {};
  }
}
`;
}
