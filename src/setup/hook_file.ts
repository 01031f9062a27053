// The committed hook file, and its line in .gitattributes.
import { resolve } from "../host/paths.ts";
import type { Change } from "../skills/change.ts";
import { compareVersions } from "../text/compare.ts";
import { lineEnd } from "../text/lines.ts";
import { VERSION } from "../version.ts";
import { planEdit } from "./changes.ts";
import { hookCode, versionOf } from "./script.ts";
import { COMMITTED_HOOK } from "./setups.ts";

/** GitHub folds a generated file's diff. `-text` keeps git from changing its line ends. */
const ATTRIBUTES = `${COMMITTED_HOOK} linguist-generated=true -text`;

/** `-diff` made the file binary to a reviewer. */
const FORMER_ATTRIBUTES =
  `${COMMITTED_HOOK} linguist-generated=true -diff -text`;

/** Line ends that git has changed are no difference. */
export function isCurrentHook(text: string): boolean {
  return text.replaceAll("\r\n", "\n") === hookCode();
}

/** A newer file stays, unless `force` is set. */
export function withHookFile(root: string, force = false): Change[] {
  const stays = (text: string) =>
    isCurrentHook(text) ||
    (!force && compareVersions(versionOf(text), VERSION) > 0);
  return [
    planEdit(
      resolve(root, COMMITTED_HOOK),
      (text) => text && stays(text) ? text : hookCode(),
    ),
    planEdit(resolve(root, ".gitattributes"), (text = "") => {
      if (text.includes(COMMITTED_HOOK)) {
        return text.replace(FORMER_ATTRIBUTES, ATTRIBUTES);
      }
      const end = lineEnd(text);
      return /[^\r\n]$/.test(text)
        ? text + end + ATTRIBUTES
        : text + ATTRIBUTES + end;
    }),
  ];
}

export function withoutHookFile(root: string): Change[] {
  const ours = [ATTRIBUTES, FORMER_ATTRIBUTES];
  return [
    planEdit(resolve(root, COMMITTED_HOOK), () => undefined),
    planEdit(resolve(root, ".gitattributes"), (text) => {
      if (!text?.includes(COMMITTED_HOOK)) return text;
      const end = lineEnd(text);
      return text.split(end).filter((line) => !ours.includes(line)).join(end) ||
        undefined;
    }),
  ];
}
