// Builds the hook as one self-contained file, and checks copies of it without running them.
import { fromFileUrl } from "../host/paths.ts";
import { execPath, runProgram } from "../host/programs.ts";
import { tryStat } from "../host/read.ts";
import { deno, errorMessage } from "../host/runtime.ts";
import { readText, tryReadTextFile } from "../skills/read.ts";
import { compareVersions } from "../text/compare.ts";
import { digest } from "../text/digest.ts";
import { escapeUnit } from "../text/escape.ts";
import { VERSION } from "../version.ts";

export const GENERATED_NOTICE =
  `skillcat ${VERSION}: a generated file, do not edit`;

/**
 * Keeps linters and formatters away from a file that we generate. ESLint reports
 * a directive that hides nothing, so `max-lines` gives it something to hide.
 */
export const IGNORE_DIRECTIVES = `// biome-ignore-all lint: generated
// biome-ignore-all format: generated
// biome-ignore-all assist: generated
// deno-fmt-ignore-file
// deno-lint-ignore-file
/* eslint-disable */ /* eslint max-lines: ["warn", 15] */
// @ts-nocheck`;

let hookCode: string | undefined;

/** The text of the hook file. The built command has it beside itself, and source must bundle it. */
export function loadHookCode(): string {
  try {
    return hookCode ??= import.meta.url.endsWith(".ts")
      ? wrapBundle(bundleFromSource())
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

/** The comment `@bun` makes Bun skip its transpiler. It can then read only printable ASCII. */
export function markAsTranspiled(bundle: string): string {
  const ascii = bundle.replace(/[^\t\n -~]/g, escapeUnit);
  return `// @bun ${GENERATED_NOTICE}\n${ascii}`;
}

/**
 * Prettier and oxfmt can only skip one statement, and still add or remove its
 * semicolon. So the bundle becomes a block, and its export a function.
 */
function wrapBundle(bundle: string): string {
  const [tail, plugins] = /export\{([\w$]+) as plugins\};\s*$/.exec(bundle)!;
  return markAsTranspiled(
    `// This is skillcat's hook, minified. A coding agent runs it to learn of the
// project's skills. It uses no network, starts no program, and writes only its
// own state, outside the project. Its licence is MIT.
// To verify that it is byte for byte the released file, run "skillcat init --check"
// with skillcat ${VERSION}.
${IGNORE_DIRECTIVES}
// prettier-ignore
export function plugins() {}
// prettier-ignore
{${bundle.slice(0, -tail.length)}Object.assign(plugins,${plugins})}
`,
  );
}

/** Whether a copy equals this release's hook, apart from line ends that git has changed. */
export function isCurrentHook(text: string): boolean {
  return text.replaceAll("\r\n", "\n") === loadHookCode();
}

/** Says how a copy differs from this release's hook. `problem` is worded to follow its path. */
export function checkHookFile(
  path: string,
  mayBeCompiled = false,
): { problem: string; newer?: string; isHarmless?: boolean } | undefined {
  if (!tryStat(path)) return { problem: "is missing" };
  const { text = "" } = tryReadTextFile(path);
  if (!text.endsWith("\n")) return { problem: "is cut short or edited" };
  const version = readHookVersion(text) ?? VERSION;
  if (version !== VERSION) {
    const newer = newerVersion(text);
    const age = newer ? "newer" : "older";
    const problem =
      `is version ${version}, ${age} than this skillcat (${VERSION})`;
    return { problem, newer, isHarmless: Boolean(newer) };
  }
  // Each version of Bun builds a different script, so that is checked by its stored digest.
  if (mayBeCompiled && tryReadTextFile(`${path}.sum`).text === digest(text)) {
    return;
  }
  try {
    if (isCurrentHook(text)) return;
  } catch (error) {
    const problem = `was not checked. ${errorMessage(error)}`;
    return { problem, isHarmless: true };
  }
  return { problem: `differs from the hook of skillcat ${VERSION}` };
}

/** The version of a copy, if it is from a later release than this one. */
export function newerVersion(text: string): string | undefined {
  const version = readHookVersion(text);
  return version && compareVersions(version, VERSION) > 0 ? version : undefined;
}

/** The version that a copy of the hook names in its header. */
export function readHookVersion(code: string): string | undefined {
  return /^\/\/ (?:@bun )?skillcat (\d+\.\d+\.\d+)/m.exec(code)?.[1];
}
