// Explains why front matter is not valid YAML, and fixes it with quotes where that is safe.
import type { FrontMatterEntry } from "../../skills/front_matter/entries.ts";
import {
  type Field,
  invalidYamlFinding,
  parseWholeBlock,
} from "../../skills/front_matter/fields.ts";
import { quote } from "../../text/escape.ts";
import { lineStart } from "../../text/lines.ts";
import { type Edit, pickScanFindings, type RuleFinding } from "../built_in.ts";
import type { ParsedSkill } from "../parsed_skill.ts";

/** The keys whose value is text, so that quoting it cannot change its meaning. */
export const TEXT_KEYS = [
  "name",
  "description",
  "compatibility",
  "license",
  "argument-hint",
  "when_to_use",
];

const NOT_AFTER_ABBREVIATION = /(?<!\b(?:e\.g|i\.e|vs)\.)/;
/** What follows the dot in a name such as `Node.js` or `ASP.NET`. */
const NAME_SUFFIX =
  /json|ya?ml|toml|html|s?css|[cm]?[jt]sx?|md|py|sh|io|com|org|net|dev|[A-Z]+/;
const NOT_INSIDE_NAME = `(?!(?<=\\.)(?:${NAME_SUFFIX.source}):)`;
const NOT_A_DOTFILE = /(?<!\s\.)/;
const SENTENCE_END =
  `\\p{Sentence_Terminal}${NOT_AFTER_ABBREVIATION.source}${NOT_INSIDE_NAME}${NOT_A_DOTFILE.source}|…`;
const CLOSING_QUOTE = /[)"'\]）」”]/;
/** A new sentence starts with a capital, so `Triggers: ` is prose and `owner: ` is a key. */
const LIKELY_KEY = / ?(?:\p{Ll}[\p{L}\d_-]{1,40}|Name|Version|Author|License)/u;
/** With no space after the full stop, a capitalised word is a key too. */
const KEY_TOUCHING_DOT = /(?<=\.)[A-Z][\w-]{1,40}/;
/** A key that has lost its line break, as in `Sorts mail. owner: me`. */
const KEY_AFTER_SENTENCE = new RegExp(
  `(?:${SENTENCE_END})${CLOSING_QUOTE.source}?` +
    `(?:${LIKELY_KEY.source}|${KEY_TOUCHING_DOT.source}):(?: |$)`,
  "u",
);

/** These keys are everyday words too, so they count only right after punctuation. */
const EVERYDAY_KEY = "name|model|context|agent|version|author|tags|category";
const AFTER_PUNCTUATION = /(?<=[.!?)"'\]])/;
/** These count anywhere except in the middle of a sentence. */
const DISTINCTIVE_KEY =
  "description|license|compatibility|metadata|when_to_use|allowed-tools|" +
  "argument-hint|user-invocable|disable-model-invocation";
const KNOWN_KEY_IN_VALUE = new RegExp(
  `(?:${AFTER_PUNCTUATION.source}(${EVERYDAY_KEY})|` +
    `(${DISTINCTIVE_KEY})(?<![a-z,] \\2))(?:: |:$)`,
);

/** Returns the edit that puts a value in quotes as it is written, if it is certain where the value ends. */
export function planQuoting(
  { text }: ParsedSkill,
  entry: FrontMatterEntry,
): Edit | undefined {
  const { key, line, lines, column } = entry;
  const first = lines[0].slice(column);
  const rest = lines.slice(1);
  const source = [first, ...rest].map((text) => text.trim()).join(" ").trim();
  const isBlock = /^[|>]/.test(source);
  const hasComment = /(?:^| )#(?: |$)/.test(source);
  // `"Dry run" mode` is text, but another value that starts with a quote may be unclosed.
  const mayBeQuoted = /^["'](?!.*["'] +[^\s#])/.test(source);
  // A value of several lines must start beside its key, and go on in indented text with no comment or list item.
  const wrapsPlainly = rest.length === 0 ||
    (!/^$|(?:^| )#/.test(first) &&
      rest.every((text) => /^\s+[^\s#-]/.test(text)));
  if (isBlock || hasComment || mayBeQuoted || !wrapsPlainly) return undefined;
  if (KEY_AFTER_SENTENCE.test(source) || !TEXT_KEYS.includes(key)) {
    return undefined;
  }
  const afterColon = lines[0].slice(0, column).trimEnd().length;
  return {
    start: lineStart(text, line) + afterColon,
    end: lineStart(text, line + lines.length - 1) + lines.at(-1)!.length,
    text: ` ${quote(source)}`,
  };
}

/** Reports everything that keeps the front matter from being read as a YAML mapping. */
export function findYamlErrors(skill: ParsedSkill): RuleFinding[] {
  const { fields, front } = skill;
  if (fields.length === 0) {
    return pickScanFindings(skill, "front-matter-invalid");
  }
  const found = [
    ...fields.flatMap((field) => checkYamlValue(skill, field) ?? []),
    ...checkYamlKeys(skill),
  ];
  // Each entry has been read on its own, so only what lies between them can still be wrong.
  const hasOnlyPlainEntries = front.strays.length === 0 &&
    fields.every(({ lines }) => /^\w/.test(lines[0]));
  if (found.length > 0 || hasOnlyPlainEntries) return found;
  const { error } = parseWholeBlock(front);
  if (error === undefined) return [];
  const line = front.strays[0] ?? front.opens + 1;
  return [invalidYamlFinding(line, "The front matter", error)];
}

function checkYamlValue(
  skill: ParsedSkill,
  field: FrontMatterEntry & Field,
): RuleFinding | undefined {
  const { key, line, lines, column, finding } = field;
  if (finding?.rule !== "front-matter-invalid") return checkYamlIndent(field);
  for (const [at, text] of lines.entries()) {
    const match = KNOWN_KEY_IN_VALUE.exec(
      at ? text.trim() : text.slice(column),
    );
    if (!match) continue;
    // There is no fix, since quotes would bury the second key in the value of the first.
    const other = match[1] ?? match[2];
    return {
      line: line + at,
      message:
        `The value of "${key}" runs into the key "${other}": a line break was lost`,
      hint:
        `Start a new line at ${other}:, with no indent. If it is part of the text, put the value in double quotes.`,
    };
  }
  const hint = KEY_AFTER_SENTENCE.test(field.text)
    ? "If a key follows the sentence's end, start a new line there. Otherwise put the value in double quotes."
    : finding.hint;
  return { ...finding, hint, fix: planQuoting(skill, field) };
}

/** Finds indents that YAML forbids, but our parser accepts. */
function checkYamlIndent({ key, line, lines, column }: FrontMatterEntry) {
  const report = (at: number, cause: string, hint: string) => ({
    ...invalidYamlFinding(line + at, `The value of "${key}"`, cause),
    hint,
  });
  const tabbed = lines.findIndex((text) => /^\t\s*[^\s#]/.test(text));
  if (tabbed >= 0) {
    return report(
      tabbed,
      "it is indented with a tab",
      "Indent it with spaces.",
    );
  }
  const opensQuoteOrBracket = /^["'[{]/.test(lines[0].slice(column));
  const flush = lines.findIndex((text, at) =>
    at > 0 && /^[^\s\]}#]/.test(text)
  );
  if (!opensQuoteOrBracket || flush < 0) return undefined;
  const cause = "it goes on in a line that is not indented";
  return report(flush, cause, "Indent that line by two spaces.");
}

/** Matches a line up to the first character of its value, as in `name:d`. */
const NO_SPACE_AFTER_COLON = /:(?![ \t]|$)\s*[^]?$/;

function checkYamlKeys({ fields }: ParsedSkill): RuleFinding[] {
  const found: RuleFinding[] = [];
  const seen = new Set<string>();
  for (const { key, line, lines, column, finding } of fields) {
    const start = lines[0].slice(0, column + 1);
    if (seen.has(key)) {
      const message = `"${key}" is given twice`;
      found.push({ line, message, hint: "Keep one of them." });
    } else if (!finding && NO_SPACE_AFTER_COLON.test(start)) {
      const message =
        `"${key}:" needs a plain space after the colon to be a key`;
      found.push({ line, message, hint: `Write ${key}: and then the value.` });
    }
    seen.add(key);
  }
  return found;
}
