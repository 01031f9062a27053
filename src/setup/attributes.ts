// The committed hook file's line in .gitattributes.
import { resolve } from "../host/paths.ts";
import type { Change } from "../skills/change.ts";
import { lineEnd } from "../text/lines.ts";
import { COMMITTED_HOOK } from "./command_line.ts";
import { planEdit } from "./engine.ts";

/** GitHub folds a generated file's diff. `-text` keeps git from changing its line ends. */
const LINE = `${COMMITTED_HOOK} linguist-generated=true -text`;

/** A line is ours if it only marks the hook file as generated, and unsets attributes. */
function isOurs(line: string): boolean {
  return line.replace(/ -\w+/g, "") ===
    `${COMMITTED_HOOK} linguist-generated=true`;
}

/** Any other line for the hook file is the project's choice, and gets no twin. */
export function withAttributes(root: string): Change {
  return planEdit(resolve(root, ".gitattributes"), (text = "") => {
    const end = lineEnd(text);
    if (text.includes(COMMITTED_HOOK)) {
      return text.replace(/.+/g, (line) => isOurs(line) ? LINE : line);
    }
    return /[^\r\n]$/.test(text) ? text + end + LINE : text + LINE + end;
  });
}

export function withoutAttributes(root: string): Change {
  return planEdit(resolve(root, ".gitattributes"), (text) => {
    if (!text?.includes(COMMITTED_HOOK)) return text;
    const end = lineEnd(text);
    return text.split(end).filter((line) => !isOurs(line)).join(end) ||
      undefined;
  });
}
