// Rules for the keys of the front matter, after agentskills.io/specification.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { getWrittenValue } from "../../skills/front_matter/fields.ts";
import { formatYamlText } from "../../skills/front_matter/simple_yaml.ts";
import { MAX_FIELD_LENGTH, nameProblem } from "../../skills/specification.ts";
import { isMapping } from "../../text/data.ts";
import { quote } from "../../text/escape.ts";
import { detectLineEnd, lineStart } from "../../text/lines.ts";
import type { BuiltInRule, Edit } from "../built_in.ts";
import {
  findKeyLine,
  measureValue,
  type ParsedSkill,
} from "../parsed_skill.ts";
import type { Finding } from "../rule.ts";

const SPECIFIED_KEYS = [
  "name",
  "description",
  "license",
  "compatibility",
  "metadata",
  "allowed-tools",
];

/** The keys that some harness gives a meaning. */
const HARNESS_KEYS = [
  ...SPECIFIED_KEYS,
  ..."when_to_use paths argument-hint arguments disable-model-invocation user-invocable disallowed-tools allowedTools model effort context agent background hooks shell priority platforms environments"
    .split(" "),
];

/** Skillcat reads these keys, so they are reported only under `--strict`. */
const TRIGGER_KEY_HINTS = new Map([
  ["triggers", "Move it under metadata, as one text with commas."],
  [
    "paths",
    "Skillcat also reads globs under metadata, as one text with commas.",
  ],
]);

/** These are too close to words that authors use as keys of their own. */
const EXACT_ONLY_KEYS = ["arguments", "platforms", "environments"];

/** Returns the known key that `key` is a typo for. */
function guessIntendedKey(key: string): string | undefined {
  if (HARNESS_KEYS.includes(key)) return undefined;
  const simplify = (key: string) => key.toLowerCase().replace(/[-_]/g, "");
  const typed = simplify(key);
  const isScrambledName = typed[0] === "n" &&
    [...typed].sort().join("") === "aemn";
  if (isScrambledName) return "name";
  return HARNESS_KEYS.find((known) => {
    const word = simplify(known);
    if (word === typed) return true;
    // A key that is near a short one may well be the author's own.
    if (word.length <= 6 || EXACT_ONLY_KEYS.includes(known)) return false;
    return Math.abs(word.length - typed.length) <= 2 &&
      levenshteinDistance(word, typed) <= (word.length > 9 ? 2 : 1);
  });
}

/** Returns the edit that writes the folder's name as the name. A skill without one already goes by it. */
function planNaming(skill: ParsedSkill): Edit | undefined {
  const { text, front, fields, folderName } = skill;
  if (nameProblem(folderName) || front.strays.length > 0) return undefined;
  const entry = fields.find(({ key }) => key.toLowerCase() === "name");
  const { line, lines } = entry ?? fields[0];
  const start = lineStart(text, line);
  const indent = /^\s*/.exec(lines[0])![0];
  const filled = `${indent}name: ${formatYamlText(folderName)}`;
  if (!entry) {
    const hasTypo = fields.some(({ key }) => guessIntendedKey(key) === "name");
    if (hasTypo) return undefined;
    return { start, end: start, text: filled + detectLineEnd(text) };
  }
  const isEmpty = lines.length === 1 &&
    ["", '""', "''"].includes(getWrittenValue(entry));
  if (isEmpty) return { start, end: start + lines[0].length, text: filled };
}

function checkValueLength(
  skill: ParsedSkill,
  key: keyof typeof MAX_FIELD_LENGTH,
  hint: string,
): Finding[] {
  const length = measureValue(skill, key);
  const limit = MAX_FIELD_LENGTH[key];
  if (length <= limit) return [];
  const message =
    `"${key}" has ${length} characters; the specification allows ${limit}`;
  return [{ line: findKeyLine(skill, key), message, hint }];
}

function checkValueIsText(skill: ParsedSkill, key: string): Finding[] {
  const value = skill.frontMatter[key];
  if (value === undefined || measureValue(skill, key) > 0) return [];
  const message = `"${key}" must be text, and not empty`;
  const hint = "Write it as one piece of text, or remove it.";
  return [{ line: findKeyLine(skill, key), message, hint }];
}

export const KEY_RULES: BuiltInRule[] = [{
  id: "mistyped-key",
  severity: "warning",
  reason: "Harnesses silently ignore a misspelt key.",
  bad: "disable_model_invocation: true",
  good: "maintainer: platform-team",
  check: (skill) =>
    skill.fields.flatMap(({ key, line }) => {
      const known = guessIntendedKey(key);
      if (!known || Object.hasOwn(skill.frontMatter, known)) return [];
      const message = `"${key}" is not a key that harnesses know`;
      return { line, message, hint: `Did you mean "${known}"?` };
    }),
}, {
  id: "unknown-key",
  severity: "off",
  strict: "error",
  reason:
    "Strict validators accept only the specification's six keys. Harnesses ignore unknown ones.",
  bad: "argument-hint: FILE",
  good: "metadata:\n  argument-hint: FILE",
  check: (skill) =>
    Object.keys(skill.frontMatter)
      .filter((key) =>
        !SPECIFIED_KEYS.includes(key) &&
        (skill.strict || !TRIGGER_KEY_HINTS.has(key))
      )
      .map((key) => ({
        line: findKeyLine(skill, key.toLowerCase()),
        message: `"${key}" is not a key of the specification`,
        hint: TRIGGER_KEY_HINTS.get(key) ??
          "Move it under metadata, or remove it.",
      })),
}, {
  id: "name-missing",
  severity: "warning",
  strict: "error",
  reason: "skillcat uses the folder's name, but some harnesses drop the skill.",
  bad: "name:",
  good: "name: deploy",
  fixes: true,
  check(skill) {
    const { hasName, fields, frontMatter, folderName } = skill;
    if (hasName || fields.length === 0 || frontMatter.name) return [];
    return [{
      line: findKeyLine(skill, "name"),
      message: "The skill has no name",
      hint: `Add name: ${folderName}.`,
      fix: planNaming(skill),
    }];
  },
}, {
  id: "name-invalid",
  severity: "warning",
  strict: "error",
  reason:
    "The specification allows 1 to 64 lower-case letters of any script, digits and single inner hyphens.",
  bad: "name: Deploy_Tool",
  good: "name: выкладка-2",
  check(skill) {
    const problem = skill.hasName && nameProblem(skill.name);
    if (!problem) return [];
    return [{
      line: findKeyLine(skill, "name"),
      message: `The name ${quote(skill.name)} ${problem}`,
      hint: "Use a name such as pdf-tools, for the folder too.",
    }];
  },
}, {
  id: "name-mismatch",
  severity: "warning",
  strict: "error",
  reason:
    "The specification requires the folder's name, and harnesses may show either.",
  bad: "name: ship",
  good: "name: deploy",
  check(skill) {
    const { name, folderName, strict } = skill;
    if (name.normalize() === folderName.normalize()) return [];
    // A name that is not allowed has to change anyway, and name-invalid says so.
    if (!strict && nameProblem(name)) return [];
    return [{
      line: findKeyLine(skill, "name"),
      message: `The name ${quote(name)} is not the folder's, ${
        quote(folderName)
      }`,
      hint: "Rename one to match the other.",
    }];
  },
}, {
  id: "description-too-long",
  severity: "warning",
  strict: "error",
  reason: "Past 1,024 code points, some harnesses cut it or drop the skill.",
  bad: "(a description of 1,025 letters)",
  good: "(a description of 600 emoji)",
  check: (skill) =>
    checkValueLength(
      skill,
      "description",
      "Keep what it does and when to use it; move the rest to the body.",
    ),
}, {
  id: "field-invalid",
  severity: "warning",
  strict: "error",
  reason:
    "compatibility must be text of 1 to 500 characters. With --strict, license and allowed-tools must be text.",
  bad: "compatibility: [git, docker]",
  good: "compatibility: Needs git and docker",
  check(skill) {
    const keys = ["compatibility"];
    if (skill.strict) keys.push("license", "allowed-tools");
    const hint = "Name only what the skill needs to run.";
    return [
      ...checkValueLength(skill, "compatibility", hint),
      ...keys.flatMap((key) => checkValueIsText(skill, key)),
    ];
  },
}, {
  id: "metadata-invalid",
  severity: "warning",
  strict: "error",
  reason: "metadata must be a mapping. With --strict, its values must be text.",
  bad: "metadata: pinned",
  good: 'metadata:\n  pinned: "true"',
  check(skill) {
    const { frontMatter: { metadata = {} }, fields, strict } = skill;
    const line = findKeyLine(skill, "metadata");
    const isBadYaml = fields.some((one) =>
      one.key === "metadata" && one.finding
    );
    if (isBadYaml || (metadata === null && !strict)) return [];
    if (!isMapping(metadata)) {
      const hint = "Put indented key: value lines under it.";
      return [{ line, message: '"metadata" is not a mapping', hint }];
    }
    if (!strict) return [];
    const keys = Object.keys(metadata);
    return keys.filter((key) => typeof metadata[key] !== "string").map((
      key,
    ) => ({
      line,
      message: `${quote(key)} under "metadata" is not text`,
      hint: "Put the value in double quotes.",
    }));
  },
}];
