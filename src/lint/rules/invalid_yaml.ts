// Why front matter is not valid YAML, and the quotes that mend it.
import type { Entry } from "../../skills/front_matter/entries.ts";
import { invalidYaml, parseWhole } from "../../skills/front_matter/fields.ts";
import { quote } from "../../text/escape.ts";
import { lineStart } from "../../text/lines.ts";
import type { Edit, FixableFinding } from "../built_in.ts";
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

/** A sentence's end in any script. `e.g.`, `Node.js` and `ASP.NET` have none. */
const SENTENCE_END =
  /\p{Sentence_Terminal}(?<!\b(?:e\.g|i\.e|vs)\.)(?!(?<=\.)(?:json|ya?ml|toml|html|s?css|[cm]?[jt]sx?|md|py|sh|io|com|org|net|dev|[A-Z]+):)(?<!\s\.)|…/u;
/** A new sentence starts with a capital, so `Triggers: ` is prose and `owner: ` is a key. */
const KEY =
  /[)"'\]）」”]?(?: ?(?:\p{Ll}[\p{L}\d_-]{1,40}|Name|Version|Author|License)|(?<=\.)[A-Z][\w-]{1,40}):(?: |$)/u;
const GLUED_KEY = new RegExp(`(?:${SENTENCE_END.source})${KEY.source}`, "u");

const GLUED_HINT =
  "If a key follows the sentence's end, start a new line there. Otherwise put the value in double quotes.";

/** Puts a value in quotes as it is written, where its extent is certain. */
export function quotingEdit(
  { text }: ParsedSkill,
  entry: Entry,
): Edit | undefined {
  const { key, line, lines, column } = entry;
  const source = lines.map((text, at) => text.slice(at ? 0 : column).trim())
    .join(" ").trim();
  const isUnsure =
    /^[|>]|(?:^| )#(?: |$)|^["'](?!.*["'] +[^\s#])/.test(source) ||
    lines.slice(1).some((text) => !/^\s+[^\s#-]/.test(text)) ||
    (lines.length > 1 && /^$|(?:^| )#/.test(lines[0].slice(column)));
  if (isUnsure || GLUED_KEY.test(source) || !TEXT_KEYS.includes(key)) {
    return undefined;
  }
  const colon = lines[0].slice(0, column).trimEnd().length;
  return {
    start: lineStart(text, line) + colon,
    end: lineStart(text, line + lines.length - 1) + lines.at(-1)!.length,
    text: ` ${quote(source)}`,
  };
}

const RUN_ON = new RegExp(
  `(?:(?<=[.!?)"'\\]])(name|model|context|agent|version|author|tags|category)|(description|license|compatibility|metadata|when_to_use|allowed-tools|argument-hint|user-invocable|disable-model-invocation)(?<![a-z,] \\2))(?:: |:$)`,
);

/** Quoting would bury the second key in the value of the first. */
function lostLineBreak(
  { key, line, lines, column }: Entry,
): FixableFinding | undefined {
  const [at, match] =
    lines.map((text, at) =>
      [at, RUN_ON.exec(at ? text.trim() : text.slice(column))] as const
    ).find(([, match]) => match) ?? [];
  const other = match && (match[1] ?? match[2]);
  if (!other) return undefined;
  return {
    line: line + at!,
    message:
      `The value of "${key}" runs into the key "${other}": a line break was lost`,
    hint:
      `Start a new line at ${other}:, with no indent. If it is part of the text, put the value in double quotes.`,
  };
}

/** What YAML forbids, and our parser lets through. */
function badIndent(
  { key, line, lines, column }: Entry,
): FixableFinding | undefined {
  const tab = lines.findIndex((text) => /^\t\s*[^\s#]/.test(text));
  if (tab >= 0) {
    return {
      ...invalidYaml(
        line + tab,
        `The value of "${key}"`,
        "it is indented with a tab",
      ),
      hint: "Indent it with spaces.",
    };
  }
  const flush = /^["'[{]/.test(lines[0].slice(column))
    ? lines.findIndex((text, at) => at > 0 && /^[^\s\]}#]/.test(text))
    : -1;
  if (flush < 0) return undefined;
  return {
    ...invalidYaml(
      line + flush,
      `The value of "${key}"`,
      "it goes on in a line that is not indented",
    ),
    hint: "Indent that line by two spaces.",
  };
}

/** Everything that keeps the block from being read as a YAML mapping. */
export function yamlFindings(skill: ParsedSkill): FixableFinding[] {
  const { fields, front, findings } = skill;
  if (fields.length === 0) {
    return findings.filter(({ rule }) => rule === "front-matter-invalid");
  }
  const found = fields.flatMap((field): FixableFinding | [] =>
    field.finding?.rule === "front-matter-invalid"
      ? lostLineBreak(field) ??
        {
          ...field.finding,
          ...GLUED_KEY.test(field.text) && { hint: GLUED_HINT },
          fix: quotingEdit(skill, field),
        }
      : badIndent(field) ?? []
  );
  const keys = new Set<string>();
  for (const { key, line, lines, column, finding } of fields) {
    if (keys.has(key)) {
      found.push({
        line,
        message: `"${key}" is given twice`,
        hint: "Keep one of them.",
      });
    } else if (
      !finding && /:(?![ \t]|$)\s*[^]?$/.test(lines[0].slice(0, column + 1))
    ) {
      found.push({
        line,
        message: `"${key}:" needs a plain space after the colon to be a key`,
        hint: `Write ${key}: and then the value.`,
      });
    }
    keys.add(key);
  }
  // Each entry has been read on its own, so only what lies between them is left.
  const isSimple = front.strays.length === 0 &&
    fields.every(({ lines }) => /^\w/.test(lines[0]));
  const { error } = isSimple || found.length > 0 ? {} : parseWhole(front);
  if (error === undefined) return found;
  return [
    invalidYaml(front.strays[0] ?? front.opens + 1, "The front matter", error),
  ];
}
