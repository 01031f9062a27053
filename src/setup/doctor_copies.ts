// What doctor says of the copies of the hook. It reads them, and runs none.
import type { Harness } from "../harnesses/harness.ts";
import { shortPath } from "../host/paths.ts";
import { messageOf } from "../host/runtime.ts";
import type { Project } from "../project/project.ts";
import { SETTINGS_FILE } from "../settings/file.ts";
import { readText, readWhole } from "../skills/read.ts";
import { compareVersions } from "../text/compare.ts";
import { LINE_END } from "../text/lines.ts";
import { VERSION } from "../version.ts";
import { isAsCompiled, isCompiled } from "./bytecode.ts";
import type { Check, Detail } from "./check.ts";
import { isCurrentHook } from "./hook_file.ts";
import { loaderModule } from "./loader.ts";
import { versionOf } from "./script.ts";
import type { Setup } from "./setups.ts";
import { checkCommitted, type Difference } from "./verify.ts";

export interface TeamCopy {
  /** What is wrong with the hook file. */
  check?: Check;
  /** The harnesses' entries that differ. */
  entries: Difference[];
}

/** What `init --check` finds. */
export function checkTeamCopy(project: Project): TeamCopy {
  let differences;
  try {
    differences = checkCommitted(project.root);
  } catch (error) {
    const text = `The committed set-up was not checked. ${messageOf(error)}`;
    return { check: { mark: "note", text }, entries: [] };
  }
  const entries = differences.filter(({ harness }) => harness);
  const file = differences.find(({ harness }) => !harness);
  if (!file) return { entries };
  const { path, problem, remedy, version } = file;
  const { text } = readWhole(path);
  const name = shortPath(path);
  if (isCutShort(text)) {
    const details = ['Run "skillcat init", or restore it with git.'];
    return {
      check: {
        mark: "bad",
        text: `${name} is cut short`,
        details,
      },
      entries,
    };
  }
  if (!version) {
    return {
      check: { mark: "bad", text: `${name} ${problem}`, details: [remedy] },
      entries,
    };
  }
  // Another release wrote other entries too, and they still work.
  const isBlind = ignoresSettings(version, project);
  const effect = isBlind ? `ignores ${SETTINGS_FILE}` : "cannot be verified";
  return {
    check: {
      mark: isBlind ? "bad" : "note",
      text: `${name} ${problem}, and ${effect}`,
      details: [remedy],
    },
    entries: [],
  };
}

/** What is wrong with the copy of `install` or a plugin. */
export function checkOwnCopy(
  script: string,
  project: Project,
): Detail | undefined {
  const { text } = readWhole(script);
  if (text === undefined) return [`Its script is gone: ${script}.`, true];
  if (isCutShort(text)) return [`Its script is cut short: ${script}.`, true];
  const version = versionOf(text);
  const order = compareVersions(version, VERSION);
  if (order > 0) return undefined;
  if (order < 0) {
    const isBlind = ignoresSettings(version, project);
    const doubt = text.includes(`skillcat ${version}`) ? "" : "damaged, or is ";
    return [
      `Its copy is ${doubt}version ${version}, older than this skillcat (${VERSION})${
        isBlind ? `, and ignores ${SETTINGS_FILE}` : ""
      }.`,
      isBlind,
    ];
  }
  try {
    const isIntact = isCompiled(text)
      ? isAsCompiled(script, text)
      : isCurrentHook(text);
    return isIntact ? undefined : [
      `Its script differs from the hook of skillcat ${VERSION}: ${script}.`,
      true,
    ];
  } catch (error) {
    return [`Its script was not checked. ${messageOf(error)}.`];
  }
}

/** Whether a committed loader's code is no release's. Those differ only in comments, order and one parameter. */
export function isAlteredLoader(harness: Harness, setup: Setup): boolean {
  const codeOf = (text: string) =>
    text.replace("harness, options", "harness").split(LINE_END)
      .filter((line) => line && !/^\/\/|^\/\*.*\*\/$/.test(line)).sort().join(
        "\n",
      );
  return harness.settings.shape === "module" &&
    codeOf(readText(setup.path)) !== codeOf(loaderModule(harness, setup));
}

/** Every release's hook is a few very long lines, and ends with a line end. */
function isCutShort(text?: string): boolean {
  return text !== undefined && !text.endsWith("\n");
}

/** The first version knew no settings, and the second refuses a file with these keys. */
function ignoresSettings(version: string, { file, sources }: Project): boolean {
  const hasNewKey = [sources.guess, sources.triggers].some((source) =>
    source?.kind === "project"
  );
  return (version === "0.1.0" && file !== undefined) ||
    (version.startsWith("0.2.") && hasNewKey);
}
