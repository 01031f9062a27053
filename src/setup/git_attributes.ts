// Adds and removes the committed hook file's line in .gitattributes.
import { resolve } from "../host/paths.ts";
import type { Change } from "../skills/write_guard.ts";
import { detectLineEnd } from "../text/lines.ts";
import { COMMITTED_HOOK } from "./command_line.ts";
import { planEdit } from "./engine.ts";

/** GitHub collapses the diff of a generated file. */
const MARK_AS_GENERATED = `${COMMITTED_HOOK} linguist-generated=true`;

/** `-text` keeps git from changing the file's line ends. */
const ATTRIBUTES_LINE = `${MARK_AS_GENERATED} -text`;

/** A line is ours if it only marks the hook file as generated and unsets attributes. */
function isOurLine(line: string): boolean {
  return line.replace(/ -\w+/g, "") === MARK_AS_GENERATED;
}

/** If the project has its own line for the hook file, that stays and ours is not added. */
export function planAddingAttributes(root: string): Change {
  return planEdit(resolve(root, ".gitattributes"), (text = "") => {
    if (text.includes(COMMITTED_HOOK)) {
      return text.replace(
        /.+/g,
        (line) => isOurLine(line) ? ATTRIBUTES_LINE : line,
      );
    }
    const end = detectLineEnd(text);
    const lacksLastLineEnd = /[^\r\n]$/.test(text);
    return text +
      (lacksLastLineEnd ? end + ATTRIBUTES_LINE : ATTRIBUTES_LINE + end);
  });
}

export function planRemovingAttributes(root: string): Change {
  return planEdit(resolve(root, ".gitattributes"), (text) => {
    if (!text?.includes(COMMITTED_HOOK)) return text;
    const end = detectLineEnd(text);
    const rest = text.split(end).filter((line) => !isOurLine(line));
    return rest.join(end) || undefined;
  });
}
