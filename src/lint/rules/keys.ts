// The keys of the front matter, by agentskills.io/specification.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { sourceOf } from "../../skills/front_matter/fields.ts";
import { yamlText } from "../../skills/front_matter/simple_yaml.ts";
import { MAX_LENGTH, nameProblem } from "../../skills/specification.ts";
import { quote } from "../../text/escape.ts";
import { lineEnd, lineStart } from "../../text/lines.ts";
import { isMapping } from "../../text/mapping.ts";
import { codePoints } from "../../text/size.ts";
import type { BuiltIn, Edit } from "../built_in.ts";
import type { Finding } from "../rule.ts";
import { lineOf, type ParsedSkill } from "../parsed_skill.ts";

const SPECIFIED = [
  "name",
  "description",
  "license",
  "compatibility",
  "metadata",
  "allowed-tools",
];

/** The keys that some harness gives a meaning. */
const KNOWN = [
  ...SPECIFIED,
  ..."when_to_use paths argument-hint arguments disable-model-invocation user-invocable disallowed-tools allowedTools model effort context agent background hooks shell priority platforms environments"
    .split(" "),
];

/** Skillcat reads these, and only the specification itself objects. Each has its hint. */
const TRIGGER_KEYS = new Map([
  ["triggers", "Move it under metadata, as one text with commas."],
  [
    "paths",
    "Skillcat also reads globs under metadata, as one text with commas.",
  ],
]);

/** The known key that `key` is a slip for. Short keys are too easily the author's own. */
function intendedKey(key: string): string | undefined {
  if (KNOWN.includes(key)) return undefined;
  const bare = (key: string) => key.toLowerCase().replace(/[-_]/g, "");
  const typed = bare(key);
  const letters = (word: string) => [...word].sort().join("");
  return KNOWN.find((known) => {
    const word = bare(known);
    if (
      word === typed ||
      (known === "name" && letters(typed) === "aemn" && typed[0] === "n")
    ) return true;
    return word.length > 6 && Math.abs(word.length - typed.length) <= 2 &&
      !/^(?:arguments|platforms|environments)$/.test(word) &&
      levenshteinDistance(word, typed) <= (word.length > 9 ? 2 : 1);
  });
}

/** Writes the folder's name as the name, which is what it already stands for. */
function namingEdit(
  { text, front, fields, folderName }: ParsedSkill,
): Edit | undefined {
  if (
    nameProblem(folderName) || fields.length === 0 || front.strays.length > 0
  ) return undefined;
  const entry = fields.find(({ key }) => key.toLowerCase() === "name");
  if (!entry && fields.some(({ key }) => intendedKey(key) === "name")) {
    return undefined;
  }
  const { line, lines } = entry ?? fields[0];
  const start = lineStart(text, line);
  const filled = `${/^\s*/.exec(lines[0])![0]}name: ${yamlText(folderName)}`;
  if (!entry) return { start, end: start, text: filled + lineEnd(text) };
  const isEmpty = lines.length === 1 && /^(?:""|'')?$/.test(sourceOf(entry));
  return isEmpty
    ? { start, end: start + lines[0].length, text: filled }
    : undefined;
}

/** A check that gives one finding on a key's line, where it has a problem. */
function onKey(
  key: string,
  hint: string,
  problemOf: (skill: ParsedSkill) => string | false | undefined,
) {
  return (skill: ParsedSkill): Finding[] => {
    const message = problemOf(skill);
    return message ? [{ line: lineOf(skill, key), message, hint }] : [];
  };
}

export function lengthOf({ frontMatter }: ParsedSkill, key: string): number {
  const value = frontMatter[key];
  return typeof value === "string" ? codePoints(value.trim()) : 0;
}

function checkLength(key: keyof typeof MAX_LENGTH, hint: string) {
  return onKey(key, hint, (skill) => {
    const [length, limit] = [lengthOf(skill, key), MAX_LENGTH[key]];
    return length > limit &&
      `"${key}" has ${length} characters; the specification allows ${limit}`;
  });
}

function checkText(key: string) {
  return onKey(key, "Write it as one piece of text, or remove it.", (skill) => {
    const value = skill.frontMatter[key];
    return value !== undefined &&
      (typeof value !== "string" || !value.trim()) &&
      `"${key}" must be text, and not empty`;
  });
}

export const KEYS: BuiltIn[] = [{
  id: "mistyped-key",
  severity: "warning",
  reason:
    "A key that is nearly right is ignored in silence, and so is what it was meant to do.",
  bad: "disable_model_invocation: true",
  good: "maintainer: platform-team",
  check: (skill) =>
    skill.fields.flatMap(({ key, line }) => {
      const known = intendedKey(key);
      return known && !Object.hasOwn(skill.frontMatter, known)
        ? {
          line,
          message: `"${key}" is not a key that harnesses know`,
          hint: `Did you mean "${known}"?`,
        }
        : [];
    }),
}, {
  id: "unknown-key",
  severity: "off",
  strict: "error",
  reason:
    "The specification has six keys. Harnesses add their own and ignore the rest, so this matters only to strict validators.",
  bad: "argument-hint: FILE",
  good: "metadata:\n  argument-hint: FILE",
  check: (skill) =>
    Object.keys(skill.frontMatter)
      .filter((key) =>
        !SPECIFIED.includes(key) && (skill.strict || !TRIGGER_KEYS.has(key))
      )
      .map((key) => ({
        line: lineOf(skill, key.toLowerCase()),
        message: `"${key}" is not a key of the specification`,
        hint: TRIGGER_KEYS.get(key) ?? "Move it under metadata, or remove it.",
      })),
}, {
  id: "name-missing",
  severity: "warning",
  strict: "error",
  reason:
    "The folder's name stands in for it here, but some harnesses drop a skill with no name.",
  bad: "name:",
  good: "name: deploy",
  fixes: true,
  check: (skill) =>
    skill.hasName || skill.fields.length === 0 || skill.frontMatter.name
      ? []
      : [{
        line: lineOf(skill, "name"),
        message: "The skill has no name",
        hint: `Add name: ${skill.folderName}.`,
        fix: namingEdit(skill),
      }],
}, {
  id: "name-invalid",
  severity: "warning",
  strict: "error",
  reason:
    "The specification allows 1 to 64 lower-case letters, digits and single hyphens inside. Letters of any script pass.",
  bad: "name: Deploy_Tool",
  good: "name: выкладка-2",
  check: onKey(
    "name",
    "Use a name such as pdf-tools, for the folder too.",
    ({ hasName, name }) =>
      hasName && nameProblem(name) &&
      `The name ${quote(name)} ${nameProblem(name)}`,
  ),
}, {
  id: "name-mismatch",
  severity: "warning",
  strict: "error",
  reason:
    "The specification demands the folder's name. Harnesses differ in which of the two they show.",
  bad: "name: ship",
  good: "name: deploy",
  // A name that is not allowed has to change anyway, and name-invalid says so.
  check: onKey(
    "name",
    "Rename one to match the other.",
    ({ name, folderName, strict }) =>
      name.normalize() !== folderName.normalize() &&
      (strict || !nameProblem(name)) &&
      `The name ${quote(name)} is not the folder's, ${quote(folderName)}`,
  ),
}, {
  id: "description-too-long",
  severity: "warning",
  strict: "error",
  reason:
    "Past 1,024 code points, some harnesses cut the description and some drop the skill.",
  bad: "(a description of 1,025 letters)",
  good: "(a description of 600 emoji)",
  check: checkLength(
    "description",
    "Keep what it does and when to use it; move the rest to the body.",
  ),
}, {
  id: "field-invalid",
  severity: "warning",
  strict: "error",
  reason:
    "compatibility is text of 1 to 500 characters. Under --strict, license and allowed-tools must be text too.",
  bad: "compatibility: [git, docker]",
  good: "compatibility: Needs git and docker",
  check: (skill) =>
    [
      checkLength("compatibility", "Name only what the skill needs to run."),
      checkText("compatibility"),
      ...skill.strict ? ["license", "allowed-tools"].map(checkText) : [],
    ].flatMap((check) => check(skill)),
}, {
  id: "metadata-invalid",
  severity: "warning",
  strict: "error",
  reason:
    "metadata is a mapping. Under --strict its values must be text, as the specification says.",
  bad: "metadata: pinned",
  good: 'metadata:\n  pinned: "true"',
  check(skill) {
    const { frontMatter: { metadata = {} }, fields, strict } = skill;
    const line = lineOf(skill, "metadata");
    const isUnread = fields.some((one) =>
      one.key === "metadata" && one.finding
    );
    if (isUnread || (metadata === null && !strict)) return [];
    if (!isMapping(metadata)) {
      const hint = "Put indented key: value lines under it.";
      return [{ line, message: '"metadata" is not a mapping', hint }];
    }
    return Object.keys(strict ? metadata : {}).filter((key) =>
      typeof metadata[key] !== "string"
    ).map((key) => ({
      line,
      message: `${quote(key)} under "metadata" is not text`,
      hint: "Put the value in double quotes.",
    }));
  },
}];
