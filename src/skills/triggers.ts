// What makes a skill due, and the triggers that a skill declares itself.
import { quote } from "../text/escape.ts";
import { globProblem } from "../text/glob.ts";
import { oneLine } from "../text/one_line.ts";
import { plural } from "../text/plural.ts";
import { diagnose, type Diagnostic } from "./diagnostic.ts";
import type { FrontMatter } from "./front_matter/entries.ts";
import { readKey } from "./front_matter/keys.ts";

/** What makes a skill due. */
export interface Triggers {
  /** One sentence of the request has all the words of one of these. */
  phrases?: string[];
  /** A prompt names, or the agent has read or edited, a file that matches one of these globs. */
  files?: string[];
  /** The agent has run a command that starts with the words of one of these. */
  commands?: string[];
  /** `false`: the skill is never suggested on a guess. */
  guess?: boolean;
}

export const TRIGGER_KINDS = ["phrases", "files", "commands"] as const;
export type TriggerKind = typeof TRIGGER_KINDS[number];

/** For one kind of one skill. A cloned project must not be able to stall a prompt. */
export const MAX_TRIGGERS = 100;
export const MAX_TRIGGER_LENGTH = 200;
const MAX_GLOBS_LENGTH = 2048;
const TOO_MANY = `more than ${MAX_TRIGGERS} items`;

/** A bound on the globs' length with their braces written out, found without writing them out. */
export function writtenLength(globs: string[]): number {
  const lengthOf = (glob: string) =>
    !/[{(]/.test(glob)
      ? glob.length
      : glob.replaceAll("?(", "(|").split(/[{(]/).reduce(
        (length, group) => length * group.split(/[,|]/).length,
        glob.length,
      );
  return globs.reduce((sum, glob) => sum + lengthOf(glob), 0);
}

/** Whether anything but a name or a guess can make the skill due. */
export function hasTriggers({ triggers }: { triggers?: Triggers }): boolean {
  return TRIGGER_KINDS.some((kind) => triggers?.[kind]?.length);
}

/** Names a trigger that cannot work, and says why. */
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
  return listProblem(kind, [trigger], parsesGlobs);
}

/** Like {@linkcode triggerProblem}, for the limits of a whole list. */
export function listProblem(
  kind: TriggerKind,
  triggers: string[],
  parsesGlobs = true,
): string | undefined {
  if (triggers.length > MAX_TRIGGERS) return TOO_MANY;
  if (kind !== "files") return undefined;
  if (writtenLength(triggers) > MAX_GLOBS_LENGTH) {
    return "globs of over 2,048 characters, counting each once for each of its alternatives";
  }
  if (parsesGlobs) return globProblem(triggers);
}

const OWN_KEYS = [
  ["triggers", "phrases"],
  ["metadata.triggers", "phrases"],
  ["paths", "files"],
  ["metadata.globs", "files"],
] as const;

/** The triggers in a skill's front matter. One that cannot work, or a list that is past a limit, is left out and goes to `onProblem`. */
export function readTriggers(
  front: FrontMatter,
  onProblem?: (message: string, line: number) => void,
): Triggers | undefined {
  // A scan need not pay for parsing, as a malformed glob matches nothing.
  const parsesGlobs = onProblem !== undefined;
  let triggers: Triggers | undefined;
  for (const [key, kind] of OWN_KEYS) {
    const field = readKey(front, key);
    if (field?.value === undefined || field.value === null) continue;
    const accept = (problem?: string) => {
      if (problem) onProblem?.(`"${key}" cannot have ${problem}`, field.line);
      return !problem;
    };
    const items = itemsOf(field.value, kind);
    if (items.length > MAX_TRIGGERS) {
      accept(TOO_MANY);
      continue;
    }
    const usable = items.filter((item) =>
      accept(triggerProblem(kind, item, parsesGlobs))
    ) as string[];
    const all = [...new Set([...triggers?.[kind] ?? [], ...usable])];
    if (accept(listProblem(kind, all, parsesGlobs)) && all.length > 0) {
      triggers = { ...triggers, [kind]: all };
    }
  }
  return triggers;
}

/** Takes the triggers from the skills that come after the limit for one scan, and says so. */
export function limitTriggers(
  skills: { path: string; triggers?: Triggers }[],
): Diagnostic[] {
  let room = 256 * 1024;
  const late = skills.filter(({ triggers }) => {
    if (!triggers) return false;
    const { phrases = [], files = [] } = triggers;
    room -= phrases.join().length + writtenLength(files);
    return room < 0;
  });
  for (const skill of late) delete skill.triggers;
  return late.slice(0, 1).map(({ path }) =>
    diagnose(path, {
      rule: "trigger-invalid",
      message:
        `The skills' own triggers are over the limit of 256 KiB, so those of ${
          plural(late.length, "skill")
        } are left out, from this one on`,
      hint: "Shorten the longest lists, or read fewer directories.",
    })
  );
}

/** The items of a list, or of a text with commas. A number such as 404 is a word too. */
function itemsOf(value: unknown, kind: TriggerKind): unknown[] {
  const items = typeof value === "string"
    ? splitAtCommas(value, kind).map((item) =>
      item.trim().replace(/^["']|["']$/g, "")
    )
    : Array.isArray(value)
    ? value
    : [value];
  return items.map((item) =>
    typeof item === "string" || typeof item === "number"
      ? oneLine(String(item))
      : item
  ).filter((item) => item !== "");
}

/** A comma inside a glob's braces divides nothing. */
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
