// The hook as one self-contained file.
import { fromFileUrl } from "../host/paths.ts";
import { execPath, runProgram } from "../host/programs.ts";
import { deno, errorMessage } from "../host/runtime.ts";
import { readText } from "../skills/read.ts";
import { escapeUnit } from "../text/escape.ts";
import { VERSION } from "../version.ts";

let code: string | undefined;

/** The hook as one file: from beside the built command, or bundled from source. */
export function hookCode(): string {
  try {
    return code ??= import.meta.url.endsWith(".ts")
      ? asHookFile(bundleFromSource())
      : readText(fromFileUrl(new URL("shared_hook.js", import.meta.url)))
        .replaceAll("\r\n", "\n");
  } catch (error) {
    throw new Error(`Cannot get the hook's script: ${errorMessage(error)}`);
  }
}

function bundleFromSource(): string {
  const root = new URL("../../", import.meta.url);
  if (root.protocol !== "file:") {
    const entry = `${root.href}hooks/shared_hook.ts`;
    return runProgram(execPath(), ["bundle", "--quiet", "--minify", entry]);
  }
  const flags = deno ? ["run", "--quiet", "-A"] : [];
  // The import map is found from the working directory.
  return runProgram(execPath(), [...flags, "scripts/bundle_hook.ts"], {
    cwd: fromFileUrl(root),
  });
}

export const MARK = `skillcat ${VERSION}: a generated file, do not edit`;

/** `@bun` tells Bun to skip its transpiler; it then reads only printable ASCII. */
export function readyToRun(bundle: string): string {
  return `// @bun ${MARK}\n${bundle.replace(/[^\t\n -~]/g, escapeUnit)}`;
}

/**
 * Keeps linters and formatters away from a file that we generate. ESLint reports
 * a directive that hides nothing, so `max-lines` gives it something to hide.
 */
export const MARKERS = `// biome-ignore-all lint: generated
// biome-ignore-all format: generated
// biome-ignore-all assist: generated
// deno-fmt-ignore-file
// deno-lint-ignore-file
/* eslint-disable */ /* eslint max-lines: ["warn", 15] */
// @ts-nocheck`;

/**
 * Prettier and oxfmt can only skip one statement, and still add or remove its
 * semicolon. So the bundle becomes a block, and its export a function.
 */
function asHookFile(bundle: string): string {
  const [tail, plugins] = /export\{([\w$]+) as plugins\};\s*$/.exec(bundle)!;
  return readyToRun(
    `// This is skillcat's hook, minified. A coding agent runs it to learn of the
// project's skills. It uses no network, starts no program, and writes only its
// own state, outside the project. Its licence is MIT.
// To verify that it is byte for byte the released file, run "skillcat init --check"
// with skillcat ${VERSION}.
${MARKERS}
// prettier-ignore
export function plugins() {}
// prettier-ignore
{${bundle.slice(0, -tail.length)}Object.assign(plugins,${plugins})}
`,
  );
}

/** The version that a copy of the hook says it has. */
export function versionOf(code: string): string | undefined {
  return /^\/\/ (?:@bun )?skillcat (\d+\.\d+\.\d+)/m.exec(code)?.[1];
}
