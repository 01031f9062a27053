// The state of a copy of the hook. It is read, and never run.
import { tryStat } from "../host/read.ts";
import { errorMessage } from "../host/runtime.ts";
import { readWhole } from "../skills/read.ts";
import { compareVersions } from "../text/compare.ts";
import { VERSION } from "../version.ts";
import { isAsCompiled } from "./bytecode.ts";
import { hookCode, versionOf } from "./script.ts";

/** Line ends that git has changed are no difference. */
export function isCurrentHook(text: string): boolean {
  return text.replaceAll("\r\n", "\n") === hookCode();
}

/** The version of a copy, if it is of a later release than this one. */
export function newerVersion(text = ""): string | undefined {
  const version = versionOf(text);
  return version && compareVersions(version, VERSION) > 0 ? version : undefined;
}

/** How a copy differs from this release's hook, in words that follow its name. */
export function checkHookFile(
  path: string,
  mayBeCompiled = false,
): { problem: string; newer?: string; isHarmless?: boolean } | undefined {
  if (!tryStat(path)) return { problem: "is missing" };
  const { text = "" } = readWhole(path);
  if (!text.endsWith("\n")) return { problem: "is cut short or edited" };
  const version = versionOf(text) ?? VERSION;
  if (version !== VERSION) {
    const newer = newerVersion(text);
    const age = newer ? "newer" : "older";
    const problem =
      `is version ${version}, ${age} than this skillcat (${VERSION})`;
    return { problem, newer, isHarmless: Boolean(newer) };
  }
  if (mayBeCompiled && isAsCompiled(path, text)) return undefined;
  try {
    if (isCurrentHook(text)) return undefined;
  } catch (error) {
    const problem = `was not checked. ${errorMessage(error)}`;
    return { problem, isHarmless: true };
  }
  return { problem: `differs from the hook of skillcat ${VERSION}` };
}
