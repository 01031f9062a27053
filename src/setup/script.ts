// The self-contained copy of a hook that an installation runs.
import type { HarnessName } from "../harnesses/harness.ts";
import { fromFileUrl, resolve } from "../host/paths.ts";
import { execPath, runProgram } from "../host/programs.ts";
import { deno, reasonOf } from "../host/runtime.ts";
import { dataHome } from "../project/directories.ts";
import { readText } from "../skills/read.ts";
import { digest } from "../text/digest.ts";
import { escapeUnit } from "../text/escape.ts";

/** Each settings file has its own copy, so that uninstalling spares the others. */
export function scriptPath(name: HarnessName, settings: string): string {
  return resolve(
    dataHome(),
    "skillcat/hooks",
    `${name}-${digest(settings)}.mjs`,
  );
}

/** Whether a command or a path names a copy that `install` made. */
export function namesOurScript(text: string, name: HarnessName): boolean {
  return new RegExp(`skillcat[\\\\/]+hooks[\\\\/]+${name}-\\w+\\.mjs`).test(
    text,
  );
}

/** The hook as one file: from beside the built command, or bundled from source. */
export function hookCode(name: HarnessName): string {
  try {
    if (!import.meta.url.endsWith(".ts")) {
      return readText(
        fromFileUrl(new URL(`hooks/${name}.js`, import.meta.url)),
      );
    }
    const url = new URL(`../../hooks/${name}.ts`, import.meta.url);
    const entry = url.protocol === "file:" ? fromFileUrl(url) : url.href;
    const bundle = deno ? ["bundle", "--quiet"] : ["build", "--target=node"];
    const code = runProgram(execPath(), [...bundle, "--minify", entry], {
      // The import map is found from the working directory.
      cwd: url.protocol === "file:" ? resolve(entry, "../..") : undefined,
    });
    return readyToRun(code);
  } catch (error) {
    throw new Error(`Cannot get the hook's script: ${reasonOf(error)}`);
  }
}

/** The first line tells Bun to skip its transpiler; it then reads only ASCII. */
export function readyToRun(bundle: string): string {
  return `// @bun\n${
    bundle.replace(/^\/\/ @bun.*\n/, "").replace(/[^\0-~]/g, escapeUnit)
  }`;
}
