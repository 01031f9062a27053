// The committed hook file, and its line in .gitattributes.
import { COMMITTED_HOOK } from "../hook/setups.ts";
import { resolve } from "../host/paths.ts";
import type { Change } from "../skills/change.ts";
import { compareVersions } from "../text/compare.ts";
import { lineEnd } from "../text/lines.ts";
import { VERSION } from "../version.ts";
import { planEdit } from "./changes.ts";
import { hookCode, versionOf } from "./script.ts";

/** `-text` keeps git from changing its line ends. */
const ATTRIBUTES = `${COMMITTED_HOOK} linguist-generated=true -diff -text`;

/** A newer file stays, unless `force` is set. */
export function withHookFile(root: string, force = false): Change[] {
  const isNewer = (text: string) =>
    compareVersions(versionOf(text), VERSION) > 0;
  return [
    planEdit(
      resolve(root, COMMITTED_HOOK),
      (text) => text && isNewer(text) && !force ? text : hookCode("shared"),
    ),
    planEdit(resolve(root, ".gitattributes"), (text = "") => {
      if (text.includes(COMMITTED_HOOK)) return text;
      const end = lineEnd(text);
      return /[^\r\n]$/.test(text)
        ? text + end + ATTRIBUTES
        : text + ATTRIBUTES + end;
    }),
  ];
}

export function withoutHookFile(root: string): Change[] {
  return [
    planEdit(resolve(root, COMMITTED_HOOK), () => undefined),
    planEdit(resolve(root, ".gitattributes"), (text = "") => {
      const end = lineEnd(text);
      return text.split(end).filter((line) => line !== ATTRIBUTES).join(end) ||
        undefined;
    }),
  ];
}
