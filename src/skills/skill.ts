// Defines a skill, and reads what the front matter of its SKILL.md says about it.
import { readHead, tryReadHead } from "../host/read.ts";
import { isMapping } from "../text/data.ts";
import { oneLine } from "../text/lines.ts";
import type { ScanFinding } from "./diagnostic.ts";
import {
  decodeFrontMatter,
  FRONT_MATTER_LIMIT,
  type FrontMatter,
} from "./front_matter/entries.ts";
import {
  type Field,
  invalidYamlFinding,
  OPTIONAL_KEYS,
  parseWholeBlock,
  readScannedKey,
} from "./front_matter/fields.ts";
import { YAML_UNSAFE_CHARACTERS } from "./front_matter/simple_yaml.ts";
import { readTriggers, type Triggers } from "./triggers.ts";

/** A folder with a `SKILL.md`, as its front matter describes it. */
export interface Skill {
  /** From the front matter, or else the folder's name. It is one line. */
  name: string;
  /** One line, which is empty when the skill has no description. */
  description: string;
  /** Absolute path of `SKILL.md`. */
  path: string;
  /** Absolute path of the skills directory in which it was found. */
  dir: string;
  /** Set by `disable-model-invocation: true`. It is listed and linted, but not rendered. */
  hidden: boolean;
  /** Set by `pinned: true` under `metadata`. A budget cuts such a skill last. */
  pinned: boolean;
  /** `when_to_use`, on one line. It is shown and ranked after the description. */
  whenToUse?: string;
  /** The globs of `paths`. Some harnesses list the skill only once such a file is touched. */
  paths?: string[];
  /** The globs of `paths` and `metadata.globs`. One with no folder in it matches at any depth. */
  globs?: string[];
  /** What makes it due. Triggers in the settings replace the skill's own. */
  triggers?: Triggers;
}

/** Returns a skill's name without the `plugin:` before it. */
export function getBareName({ name }: Pick<Skill, "name">): string {
  return name.slice(name.lastIndexOf(":") + 1);
}

/** Joins the description and `when_to_use`, which are all that the agent decides on. */
export function getFullDescription({ description, whenToUse }: Skill): string {
  if (!whenToUse || !description) return whenToUse ?? description;
  const stop = /[.!?。…]$/.test(description) ? "" : ".";
  return `${description}${stop} ${whenToUse}`;
}

/** What the front matter says about a skill. `name` is empty when it gives none. */
export interface Description extends Pick<Skill, "name" | "description"> {
  more: Omit<Skill, "name" | "description" | "path" | "dir">;
  findings: ScanFinding[];
}

const shortBuffer = new Uint8Array(4096);
const longBuffer = new Uint8Array(2 * FRONT_MATTER_LIMIT);
const headDecoder = new TextDecoder();
const [LF, DASH] = [10, 45];

/** Reads each file once, for all the scans that share it. */
export class DescriptionCache {
  readonly #known = new Map<string, Description>();

  read(path: string, head?: Uint8Array): Description {
    const description = this.#known.get(path) ?? readDescription(path, head);
    this.#known.set(path, description);
    return description;
  }

  /** Like `read`, but returns undefined unless the path is a file that can be read. */
  tryRead(path: string): Description | undefined {
    if (this.#known.has(path)) return this.#known.get(path);
    const head = tryReadHead(path, shortBuffer);
    return head && this.read(path, head);
  }
}

/** Reads what a file's front matter says, and little else of the file. */
export function readDescription(
  path: string,
  head: Uint8Array = readHead(path, shortBuffer),
): Description {
  const start = cutAfterFence(head);
  const usual = describeUsualForm(headDecoder.decode(start));
  if (usual) return usual;
  const isWholeFile = head.length < shortBuffer.length;
  if (isWholeFile) return describeSkill(decodeFrontMatter(start));
  // The last line may be cut, and then look like a closing fence.
  const front = decodeFrontMatter(start.subarray(0, start.lastIndexOf(LF) + 1));
  if (!front.finding) return describeSkill(front);
  return describeSkill(decodeFrontMatter(readHead(path, longBuffer)));
}

/** Not decoding the body makes a scan about 30% faster. */
function cutAfterFence(head: Uint8Array): Uint8Array {
  if (head[0] !== DASH) return head;
  for (let at = head.indexOf(LF); at >= 0; at = head.indexOf(LF, at + 1)) {
    const isFence = head[at + 1] === DASH && head[at + 2] === DASH &&
      head[at + 3] === DASH && head[at + 4] === LF;
    if (isFence) return head.subarray(0, at + 5);
  }
  return head;
}

const USUAL_FORM = buildUsualForm();
const OPTIONAL_KEY_NAMES = OPTIONAL_KEYS.map((key) => key.split(".").at(-1));
/** Anything that looks like an optional key, at any depth. */
const OPTIONAL_KEY = new RegExp(
  `(?:${OPTIONAL_KEY_NAMES.join("|")})["']?\\s*:`,
);
/** The one optional key that many skills have. */
const HIDDEN_LINE = /^disable-model-invocation: true\n(?! )/m;

/** Nearly all front matter has a name, a description, and then keys that a scan does not read. */
function buildUsualForm(): RegExp {
  // U+FFFD may stand for bytes that are not UTF-8.
  const unsafe = `${YAML_UNSAFE_CHARACTERS}\\ufffd`;
  const rest = `[^${unsafe}]*`;
  const notNull = "(?!null|Null|NULL)";
  const name = `name: (["']?)(${notNull}\\w[\\w-]*)\\1\\n`;
  const plain = `(${notNull}[\\w\\xc0-\\u167f\\u3041-\\ud7ff]${rest})`;
  const quoted = `'(${rest})'|"([^"\\\\${unsafe}]*)"`;
  const block = `[>|]-?((?:\\n+  [^\\s${unsafe}]${rest})+)`;
  const description = `description: (?:${plain}|${quoted}|${block})\\n`;
  const otherKey = "(?!name:|description:)[a-z][a-z_-]*:(?!/)";
  const otherEntry = `${otherKey}${rest}\\n(?: ${rest}\\n)*`;
  return new RegExp(`^---\\n${name}${description}((?:${otherEntry})*)---\\n`);
}

/** A fast path for {@linkcode describeSkill}. It returns undefined for anything unusual or doubtful. */
export function describeUsualForm(text: string): Description | undefined {
  const match = USUAL_FORM.exec(text);
  if (!match) return undefined;
  const { 2: name, 3: plain, 4: single, 5: double, 6: block, 7: rest } = match;
  const hidden = rest !== "" && OPTIONAL_KEY.test(rest);
  if (hidden && OPTIONAL_KEY.test(rest.replace(HIDDEN_LINE, ""))) {
    return undefined;
  }
  const description = oneLine(
    plain ?? single?.replaceAll("''", "'") ?? double ?? block,
  );
  const isDoubtful = plain
    ? /: | #|:$/.test(description)
    : single?.replaceAll("''", "").includes("'");
  if (!description || isDoubtful) return undefined;
  return { name, description, more: { hidden, pinned: false }, findings: [] };
}

export function describeSkill(front: FrontMatter): Description {
  const name = readScannedKey(front, "name");
  const description = readScannedKey(front, "description");
  const whenToUse = listTexts(readScannedKey(front, "when_to_use")).join("; ");
  const paths = listTexts(readScannedKey(front, "paths"));
  const triggers = readTriggers(front);
  const more: Description["more"] = {
    hidden: isSetToTrue(readScannedKey(front, "disable-model-invocation")),
    pinned: isSetToTrue(readScannedKey(front, "metadata.pinned")),
  };
  if (whenToUse) more.whenToUse = whenToUse;
  if (paths.length > 0) more.paths = paths;
  if (triggers?.files) more.globs = triggers.files;
  if (triggers) more.triggers = triggers;

  const blockFinding = front.finding ?? front.conflict ?? checkIsMapping(front);
  const findings = blockFinding ? [blockFinding] : [
    checkIsText("name", name),
    checkIsText("description", description) ??
      checkHasDescription(front, description),
  ];
  return {
    name: name && !isCollection(name.value) ? name.text : "",
    description: description?.text ?? "",
    more,
    findings: findings.filter((finding) => finding !== undefined),
  };
}

/** Reads a value that may be one text or a list of them. */
function listTexts(field?: Field): string[] {
  const items = Array.isArray(field?.value) ? field.value : [field?.text];
  return items.filter((item) => typeof item === "string").map(oneLine)
    .filter(Boolean);
}

function isSetToTrue(field?: Field): boolean {
  const value = field?.value;
  return value === true || (typeof value === "string" && /^true$/i.test(value));
}

function isCollection(value: unknown): boolean {
  return Array.isArray(value) || isMapping(value);
}

function checkIsMapping(front: FrontMatter): ScanFinding | undefined {
  if (front.entries.length > 0 || front.strays.length === 0) return undefined;
  const { value, error } = parseWholeBlock(front);
  const [line] = front.strays;
  if (error !== undefined) {
    return invalidYamlFinding(line, "The front matter", error);
  }
  if (isMapping(value)) return undefined;
  const shape = Array.isArray(value) ? "a list" : "plain text";
  return {
    rule: "wrong-type",
    line,
    message: `The front matter is ${shape}, not key: value lines`,
    hint: "Start each line with its key, as in name: deploy.",
  };
}

function checkIsText(key: string, field?: Field): ScanFinding | undefined {
  if (field?.finding) return field.finding;
  if (!field || !isCollection(field.value)) return undefined;
  const shape = Array.isArray(field.value) ? "a list" : "a mapping";
  return {
    rule: "wrong-type",
    line: field.line,
    message: `"${key}" is ${shape}, not text`,
    hint: "Write it as one piece of text, in double quotes.",
  };
}

function checkHasDescription(
  front: FrontMatter,
  field?: Field,
): ScanFinding | undefined {
  if (field?.text) return undefined;
  return {
    rule: "description-missing",
    line: field?.line ?? front.opens,
    message:
      "The skill has no description, so its line tells the agent nothing",
    hint: "Add description: with what the skill does and when to use it.",
  };
}
