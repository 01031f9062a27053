// Defines triggers and their limits, and reads those in a skill's front matter.
import { quote } from "../text/escape.ts";
import { plural } from "../text/format.ts";
import { globProblem } from "../text/glob.ts";
import { oneLine } from "../text/lines.ts";
import { diagnose, type Diagnostic } from "./diagnostic.ts";
import type { FrontMatter } from "./front_matter/entries.ts";
import { readScannedKey } from "./front_matter/fields.ts";

/** What makes a skill due. */
export interface Triggers {
  /** One sentence of the request has all the words of one of these. */
  phrases?: string[];
  /** A prompt names, or the agent has read or edited, a file that matches one of these globs. */
  files?: string[];
  /** The agent has run a command that starts with the words of one of these. */
  commands?: string[];
  /** When `false`, the skill is never suggested on a guess. */
  guess?: boolean;
}

export const TRIGGER_KINDS = ["phrases", "files", "commands"] as const;
type TriggerKind = typeof TRIGGER_KINDS[number];

/** The limit for each kind in each skill. It keeps a cloned project from stalling a prompt. */
export const MAX_TRIGGERS = 100;
export const MAX_TRIGGER_LENGTH = 200;
const MAX_GLOBS_LENGTH = 2048;
const TOO_MANY_TRIGGERS = `more than ${MAX_TRIGGERS} items`;

/** Returns an upper bound on the globs' length once their alternatives are expanded, without expanding them. */
export function estimateExpandedLength(globs: string[]): number {
  let total = 0;
  for (const glob of globs) {
    let length = glob.length;
    // `?(a)` has an empty alternative too.
    const groups = glob.replaceAll("?(", "(|").split(/[{(]/);
    if (groups.length > 1) {
      for (const group of groups) length *= group.split(/[,|]/).length;
    }
    total += length;
  }
  return total;
}

/** Whether anything but a name or a guess can make the skill due. */
export function hasTriggers({ triggers }: { triggers?: Triggers }): boolean {
  return TRIGGER_KINDS.some((kind) => triggers?.[kind]?.length);
}

/** Says what is wrong with a trigger, in words that follow "cannot have". Undefined means nothing is. */
export function triggerProblem(
  kind: TriggerKind,
  trigger: unknown,
  parsesGlobs = true,
): string | undefined {
  if (typeof trigger !== "string") return "an item that is not text";
  if (trigger.trim() === "") return "an empty text";
  if (trigger.length > MAX_TRIGGER_LENGTH) {
    const start = quote(trigger.slice(0, 40));
    return `${start}…: it is over the limit of ${MAX_TRIGGER_LENGTH} characters`;
  }
  return triggerListProblem(kind, [trigger], parsesGlobs);
}

/** Like {@linkcode triggerProblem}, for the limits of a whole list. */
export function triggerListProblem(
  kind: TriggerKind,
  triggers: string[],
  parsesGlobs = true,
): string | undefined {
  if (triggers.length > MAX_TRIGGERS) return TOO_MANY_TRIGGERS;
  if (kind !== "files") return undefined;
  if (estimateExpandedLength(triggers) > MAX_GLOBS_LENGTH) {
    return "globs of over 2,048 characters, counting each once for each of its alternatives";
  }
  if (parsesGlobs) return globProblem(triggers);
}

const KINDS_BY_KEY = [
  ["triggers", "phrases"],
  ["metadata.triggers", "phrases"],
  ["paths", "files"],
  ["metadata.globs", "files"],
] as const;

/**
 * Reads the triggers in a skill's front matter. A trigger that cannot work, or a
 * list that is over a limit, is left out and reported to `onProblem`.
 */
export function readTriggers(
  front: FrontMatter,
  onProblem?: (message: string, line: number) => void,
): Triggers | undefined {
  // A scan saves the time of parsing globs, since a malformed one matches nothing.
  const parsesGlobs = onProblem !== undefined;
  let triggers: Triggers | undefined;
  for (const [key, kind] of KINDS_BY_KEY) {
    const field = readScannedKey(front, key);
    if (field?.value === undefined || field.value === null) continue;
    const accept = (problem?: string) => {
      if (problem) onProblem?.(`"${key}" cannot have ${problem}`, field.line);
      return !problem;
    };
    const items = listTriggerItems(field.value, kind);
    if (items.length > MAX_TRIGGERS) {
      accept(TOO_MANY_TRIGGERS);
      continue;
    }
    const usable = items.filter((item) =>
      accept(triggerProblem(kind, item, parsesGlobs))
    ) as string[];
    const all = [...new Set([...triggers?.[kind] ?? [], ...usable])];
    if (accept(triggerListProblem(kind, all, parsesGlobs)) && all.length > 0) {
      triggers = { ...triggers, [kind]: all };
    }
  }
  return triggers;
}

/** Once the triggers of one scan are over their limit, removes those of the remaining skills and reports it. */
export function limitTriggers(
  skills: { path: string; triggers?: Triggers }[],
): Diagnostic[] {
  let room = 256 * 1024;
  const late = skills.filter(({ triggers }) => {
    if (!triggers) return false;
    const { phrases = [], files = [] } = triggers;
    room -= phrases.join().length + estimateExpandedLength(files);
    return room < 0;
  });
  for (const skill of late) delete skill.triggers;
  if (late.length === 0) return [];
  const count = plural(late.length, "skill");
  return [diagnose(late[0].path, {
    rule: "trigger-invalid",
    message:
      `The skills' own triggers are over the limit of 256 KiB, so those of ${count} are left out, from this one on`,
    hint: "Shorten the longest lists, or read fewer directories.",
  })];
}

/** Returns the items of a list, or of a text with commas. A number such as 404 becomes text. */
function listTriggerItems(value: unknown, kind: TriggerKind): unknown[] {
  let items: unknown[] = Array.isArray(value) ? value : [value];
  if (typeof value === "string") {
    items = splitAtCommas(value, kind)
      .map((item) => item.trim().replace(/^["']|["']$/g, ""));
  }
  return items.map((item) => {
    const isText = typeof item === "string" || typeof item === "number";
    return isText ? oneLine(String(item)) : item;
  }).filter((item) => item !== "");
}

/** A comma inside a glob's braces does not separate items. */
function splitAtCommas(text: string, kind: TriggerKind): string[] {
  if (kind !== "files") return text.split(/[,，、]/);
  const items = [""];
  let depth = 0;
  for (const character of text) {
    if (character === "{") depth++;
    else if (character === "}" && depth > 0) depth--;
    if (character === "," && depth === 0) items.push("");
    else items[items.length - 1] += character;
  }
  return items;
}
