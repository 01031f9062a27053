import { readHead, tryReadHead } from "../host/read.ts";
import { isMapping } from "../text/mapping.ts";
import { oneLine } from "../text/one_line.ts";
import type { ScanFinding } from "./diagnostic.ts";
import {
  FRONT_MATTER_LIMIT,
  type FrontMatter,
  parseFrontMatter,
} from "./front_matter/entries.ts";
import { type Field, invalidYaml, parseWhole } from "./front_matter/fields.ts";
import { readKey } from "./front_matter/keys.ts";
import { readUsual } from "./front_matter/usual_head.ts";
import { readTriggers, type Triggers } from "./triggers.ts";

/** A folder with a `SKILL.md`, as its front matter describes it. */
export interface Skill {
  /** From the front matter, or else the folder's name. One line. */
  name: string;
  /** One line; empty when the skill has none. */
  description: string;
  /** Absolute path of `SKILL.md`. */
  path: string;
  /** Absolute path of the skills directory in which it was found. */
  dir: string;
  /** `disable-model-invocation: true`: listed and linted, but not rendered. */
  hidden: boolean;
  /** `pinned: true` under `metadata`: the last to be cut by a budget. */
  pinned: boolean;
  /** `when_to_use`, on one line. It is shown and ranked after the description. */
  whenToUse?: string;
  /** `paths`: some harnesses list the skill only once such a file is touched. */
  paths?: string[];
  /** The globs of `paths` and `metadata.globs`. One with no folder in it matches at any depth. */
  globs?: string[];
  /** What makes it due: its own triggers, with those in the settings in their place. */
  triggers?: Triggers;
}

/** A skill's name without its plugin's. */
export function bareName({ name }: Pick<Skill, "name">): string {
  return name.slice(name.lastIndexOf(":") + 1);
}

/** All that the agent decides on: the description, then `when_to_use`. */
export function summaryOf({ description, whenToUse }: Skill): string {
  if (!whenToUse || !description) return whenToUse ?? description;
  return `${description}${
    /[.!?。…]$/.test(description) ? "" : "."
  } ${whenToUse}`;
}

/** What the front matter says of a skill. `name` is empty when it gives none. */
export interface Description extends Pick<Skill, "name" | "description"> {
  more: Omit<Skill, "name" | "description" | "path" | "dir">;
  findings: ScanFinding[];
}

const shortHead = new Uint8Array(4096);
const longHead = new Uint8Array(2 * FRONT_MATTER_LIMIT);
const decoder = new TextDecoder();

/** Reads what a file's front matter says, and little else of the file. */
export function readDescription(
  path: string,
  head: Uint8Array = readHead(path, shortHead),
): Description {
  const start = withoutBody(head);
  return describeUsual(decoder.decode(start)) ?? describe(
    parseFrontMatter(start, head.length < shortHead.length) ??
      parseFrontMatter(readHead(path, longHead)),
  );
}

/** Like {@linkcode describe}, and quicker, for a text with the usual head. */
function describeUsual(text: string): Description | undefined {
  const usual = readUsual(text.slice(0, shortHead.length));
  if (!usual) return undefined;
  const { name, description, hidden } = usual;
  return { name, description, more: { hidden, pinned: false }, findings: [] };
}

/** Reads each file once, for all the scans that share it. */
export class Descriptions {
  readonly #known = new Map<string, Description>();

  read(path: string, head?: Uint8Array): Description {
    const description = this.#known.get(path) ?? readDescription(path, head);
    this.#known.set(path, description);
    return description;
  }

  /** Undefined where there may be no such file. */
  peek(path: string): Description | undefined {
    if (this.#known.has(path)) return this.#known.get(path);
    const head = tryReadHead(path, shortHead);
    return head && this.read(path, head);
  }
}

/** Cuts after the closing `---`. Not decoding the body makes a scan about 30% shorter. */
function withoutBody(head: Uint8Array): Uint8Array {
  const [LF, DASH] = [10, 45];
  if (head[0] !== DASH) return head;
  for (let at = head.indexOf(LF); at >= 0; at = head.indexOf(LF, at + 1)) {
    const isFence = head[at + 1] === DASH && head[at + 2] === DASH &&
      head[at + 3] === DASH && head[at + 4] === LF;
    if (isFence) return head.subarray(0, at + 6);
  }
  return head;
}

export function describe(front: FrontMatter): Description {
  const name = readKey(front, "name");
  const description = readKey(front, "description");
  const whenToUse = textsOf(readKey(front, "when_to_use")).join("; ");
  const paths = textsOf(readKey(front, "paths"));
  const triggers = readTriggers(front);
  const shape = front.finding ?? front.conflict ?? shapeFinding(front);
  const findings = shape ? [shape] : [
    name?.finding ?? typeFinding("name", name),
    description?.finding ?? typeFinding("description", description) ??
      missingFault(front, description),
  ].filter((finding) => finding !== undefined);
  return {
    name: name && !isCollection(name.value) ? name.text : "",
    description: description?.text ?? "",
    more: {
      hidden: isTrue(readKey(front, "disable-model-invocation")?.value),
      pinned: isTrue(readKey(front, "metadata.pinned")?.value),
      ...whenToUse && { whenToUse },
      ...paths.length > 0 && { paths },
      ...triggers?.files && { globs: triggers.files },
      ...triggers && { triggers },
    },
    findings,
  };
}

/** A value that may be one text or a list of them. */
function textsOf(field?: Field): string[] {
  const items = Array.isArray(field?.value) ? field.value : [field?.text];
  return items.filter((item) => typeof item === "string").map(oneLine).filter(
    Boolean,
  );
}

function isTrue(value: unknown): boolean {
  return value === true || (typeof value === "string" && /^true$/i.test(value));
}

function isCollection(value: unknown): boolean {
  return Array.isArray(value) || isMapping(value);
}

function shapeFinding(front: FrontMatter): ScanFinding | undefined {
  if (front.entries.length > 0 || front.strays.length === 0) return undefined;
  const { value, error } = parseWhole(front);
  const [line] = front.strays;
  if (error !== undefined) return invalidYaml(line, "The front matter", error);
  if (isMapping(value)) return undefined;
  const shape = Array.isArray(value) ? "a list" : "plain text";
  return {
    rule: "wrong-type",
    line,
    message: `The front matter is ${shape}, not key: value lines`,
    hint: "Start each line with its key, as in name: deploy.",
  };
}

function typeFinding(key: string, field?: Field): ScanFinding | undefined {
  if (!field || !isCollection(field.value)) return undefined;
  const shape = Array.isArray(field.value) ? "a list" : "a mapping";
  return {
    rule: "wrong-type",
    line: field.line,
    message: `"${key}" is ${shape}, not text`,
    hint: "Write it as one piece of text, in double quotes.",
  };
}

function missingFault(
  front: FrontMatter,
  field?: Field,
): ScanFinding | undefined {
  return field?.text ? undefined : {
    rule: "description-missing",
    line: field?.line ?? front.opens,
    message:
      "The skill has no description, so its line tells the agent nothing",
    hint: "Add description: with what the skill does and when to use it.",
  };
}
