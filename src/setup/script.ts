// The self-contained copy of a hook that an installation runs.
import type { HarnessName } from "../harnesses/harness.ts";
import { fromFileUrl, resolve } from "../host/paths.ts";
import { execPath, runProgram } from "../host/programs.ts";
import { deno, messageOf } from "../host/runtime.ts";
import { dataHome } from "../project/directories.ts";
import { readText } from "../skills/read.ts";
import { digest } from "../text/digest.ts";
import { escapeUnit } from "../text/escape.ts";
import { VERSION } from "../version.ts";

/** Each settings file has its own copy, so that uninstalling spares the others. */
export function scriptPath(name: HarnessName, settings: string): string {
  return resolve(
    dataHome(),
    "skillcat/hooks",
    `${name}-${digest(settings)}.mjs`,
  );
}

/** The hook as one file: from beside the built command, or bundled from source. */
export function hookCode(name: HarnessName | "shared"): string {
  const [built, source] = name === "shared"
    ? ["shared_hook.js", "shared_hook.ts"]
    : [`hooks/${name}.js`, `hooks/${name}.ts`];
  try {
    if (!import.meta.url.endsWith(".ts")) {
      return readText(fromFileUrl(new URL(built, import.meta.url)));
    }
    const root = new URL("../../", import.meta.url);
    const isLocal = root.protocol === "file:";
    const bundle = deno ? ["bundle", "--quiet"] : ["build", "--target=node"];
    const code = runProgram(execPath(), [
      ...bundle,
      "--minify",
      isLocal ? source : root.href + source,
    ], {
      // The import map is found from the working directory.
      cwd: isLocal ? fromFileUrl(root) : undefined,
    });
    return readyToRun(code);
  } catch (error) {
    throw new Error(`Cannot get the hook's script: ${messageOf(error)}`);
  }
}

export const MARK = `skillcat ${VERSION}: a generated file, do not edit`;

/** `@bun` tells Bun to skip its transpiler; it then reads only ASCII. */
export function readyToRun(bundle: string): string {
  const code = bundle.replace(/^\/\/ @bun.*\n/, "").replace(
    /[^\0-~]/g,
    escapeUnit,
  );
  return `// @bun ${MARK}\n${code}`;
}

/** The version of a copy of the hook. The first had no mark. */
export function versionOf(code: string): string {
  return /^\/\/ (?:@bun )?skillcat (\d+\.\d+\.\d+)/m.exec(code)?.[1] ?? "0.1.0";
}
