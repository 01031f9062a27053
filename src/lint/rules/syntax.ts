// Front matter that a strict YAML parser rejects, or reads another way.
import type { Fault } from "../../skills/diagnostic.ts";
import { conflictAt } from "../../skills/front_matter/conflict.ts";
import type { Entry } from "../../skills/front_matter/entries.ts";
import {
  type Field,
  invalid,
  parseWhole,
  written,
} from "../../skills/front_matter/fields.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { quote } from "../../text/escape.ts";
import { LINE_END, lineStart } from "../../text/lines.ts";
import { classify } from "../../text/markdown.ts";
import type { BuiltIn, Edit, FixableFinding } from "../built_in.ts";
import type { Subject } from "../subject.ts";
import { shared } from "./discovery.ts";

/** The keys whose value is text, so that quoting it cannot change its meaning. */
const TEXT_KEYS = [
  "name",
  "description",
  "compatibility",
  "license",
  "argument-hint",
  "when_to_use",
];
const SWITCHES = ["disable-model-invocation", "user-invocable"];

/** A rule that reports what a scan has found. */
export function fromScan(
  id: Fault["rule"],
): Pick<BuiltIn, "id" | "severity" | "check"> {
  return { ...shared(id), check: (skill) => scanned(skill, id) };
}

function scanned({ faults }: Subject, id: Fault["rule"]): Fault[] {
  return faults.filter(({ rule }) => rule === id);
}

/** Puts a value in quotes as it is written, where its extent is certain. */
function quoted({ text }: Subject, entry: Entry): Edit | undefined {
  const { key, line, lines, column } = entry;
  const source = lines.map((text, at) => text.slice(at ? 0 : column).trim())
    .join(" ").trim();
  const isUnsure =
    /^[|>]|(?:^| )#(?: |$)|^["'](?!.*["'] +[^\s#])/.test(source) ||
    lines.slice(1).some((text) => !/^\s+[^\s#-]/.test(text)) ||
    (lines.length > 1 && /^$|(?:^| )#/.test(lines[0].slice(column)));
  if (isUnsure || !TEXT_KEYS.includes(key)) return undefined;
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
      ...invalid(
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
    ...invalid(
      line + flush,
      `The value of "${key}"`,
      "it goes on in a line that is not indented",
    ),
    hint: "Indent that line by two spaces.",
  };
}

/** Everything that keeps the block from being read as a YAML mapping. */
export function invalidities(skill: Subject): FixableFinding[] {
  const { fields, front } = skill;
  if (fields.length === 0) return scanned(skill, "front-matter-invalid");
  const found = fields.flatMap((field): FixableFinding | [] =>
    field.fault?.rule === "front-matter-invalid"
      ? lostLineBreak(field) ?? { ...field.fault, fix: quoted(skill, field) }
      : badIndent(field) ?? []
  );
  const keys = new Set<string>();
  for (const { key, line, lines, column, fault } of fields) {
    if (keys.has(key)) {
      found.push({
        line,
        message: `"${key}" is given twice`,
        hint: "Keep one of them.",
      });
    } else if (
      !fault && /:(?![ \t]|$)\s*[^]?$/.test(lines[0].slice(0, column + 1))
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
    invalid(front.strays[0] ?? front.opens + 1, "The front matter", error),
  ];
}

function typeFinding(skill: Subject, field: Entry & Field): FixableFinding[] {
  const { key, value, line, text } = field;
  if (SWITCHES.includes(key) && !/^(?:true|false)$/i.test(text)) {
    const message = `"${key}" is ${
      quote(text)
    }, which is neither true nor false`;
    return [{
      line,
      severity: "warning",
      message,
      hint: "Write true or false.",
    }];
  }
  const isScalar = /^(?:number|boolean)$/.test(typeof value) ||
    value instanceof Date;
  if (!isScalar || (key !== "name" && key !== "description")) return [];
  return [{
    line,
    message: `YAML reads ${text} as a ${
      value instanceof Date ? "date" : typeof value
    }, but "${key}" must be text`,
    hint: `Write ${key}: ${quote(text)}.`,
    fix: written(field) === text ? quoted(skill, field) : undefined,
  }];
}

/** At most one in each file. */
function conflicts(skill: Subject): FixableFinding[] {
  const inFront = scanned(skill, "merge-conflict");
  const others = [...skill.texts].filter(([name, text]) =>
    (text.includes("<<<<<<< ") || text.includes(">>>>>>> ")) &&
    !(name === SKILL_FILE && inFront.length > 0)
  );
  return [
    ...inFront,
    ...others.flatMap(([path, text]): FixableFinding | [] => {
      const at = classify(text.split(LINE_END)).findIndex(({ text, kind }) =>
        /^(?:<{7}|>{7}) /.test(text) &&
        (kind === "prose" || !path.endsWith(".md"))
      );
      return at < 0 ? [] : { ...conflictAt(at + 1), path, severity: "warning" };
    }),
  ];
}

export const SYNTAX: BuiltIn[] = [{
  ...fromScan("not-utf8"),
  reason: "Other encodings are read as garbage, or not at all.",
  bad: "(SKILL.md saved as UTF-16 or Windows-1251)",
  good: "(SKILL.md saved as UTF-8)",
}, {
  id: "byte-order-mark",
  severity: "warning",
  reason: "An invisible BOM before the fence makes Codex drop the skill.",
  bad: "(SKILL.md saved as UTF-8 with BOM)",
  good: "(SKILL.md saved as UTF-8, with LF or CRLF)",
  fixes: true,
  check: ({ text }) =>
    text.startsWith("\ufeff")
      ? [{
        message:
          "The file starts with a byte order mark, for which Codex drops a skill",
        hint: "Save it as UTF-8 without BOM.",
        fix: { start: 0, end: 1, text: "" },
      }]
      : [],
}, {
  ...shared("merge-conflict"),
  reason:
    "A merge was committed unresolved. In the front matter that is an error, and a scan reads the first side; anywhere else it is a warning. Markers in a code block pass.",
  bad: "<<<<<<< HEAD\nShip on Monday.\n=======\nShip on Friday.\n>>>>>>> main",
  good: "Search the files for `<<<<<<<` first.",
  check: conflicts,
}, {
  ...fromScan("front-matter-missing"),
  reason:
    "With no front matter there is no description, and most harnesses drop the skill.",
  bad: "(SKILL.md starts with a heading)",
  good: "(SKILL.md starts with ---)",
}, {
  id: "front-matter-misplaced",
  severity: "warning",
  strict: "error",
  reason: "Other loaders look for the fence at the very start of the file.",
  bad: "(a blank line or an HTML comment above the first ---)",
  good: "(a blank line below the first ---)",
  check: ({ text, front }) =>
    front.opens > 0 && !/^\ufeff?---/.test(text)
      ? [{
        line: front.opens,
        ...text.trimStart().startsWith("<!--")
          ? {
            message: "An HTML comment stands above the opening fence",
            hint: "Move the comment below the front matter.",
          }
          : {
            message: "The opening fence is not at the very start of the file",
            hint: "Remove the blank lines and spaces before ---.",
          },
      }]
      : [],
}, {
  ...fromScan("front-matter-unclosed"),
  reason: "Without a closing fence, nothing tells the keys from the body.",
  bad: "(no second --- line)",
  good: "(the second --- ends the file, with no line end)",
}, {
  ...fromScan("front-matter-too-large"),
  reason:
    "Only the first 16 KiB are searched for the closing fence. Real front matter is far smaller.",
  bad: "(20 KiB of front matter)",
  good: "(15 KiB of front matter)",
}, {
  ...shared("front-matter-invalid"),
  reason:
    "skillcat reads what was meant, but harnesses with a strict YAML parser drop the skill.",
  bad: "description: Ships builds. Use when: tagging a release",
  good: 'description: "Ships builds. Use when: tagging a release"',
  fixes: true,
  check: invalidities,
}, {
  ...shared("text-cut-by-comment"),
  reason:
    "In YAML, a # after a space starts a comment, and the rest of the text is lost.",
  bad: "description: Posts the release notes to #releases",
  good: "description: Posts the release notes of C# projects",
  fixes: true,
  check: (skill) =>
    skill.fields
      .filter(({ key, fault }) =>
        fault?.rule === "text-cut-by-comment" && TEXT_KEYS.includes(key)
      )
      // After a name or a licence, it may well be a comment.
      .map((field) => ({
        ...field.fault!,
        fix: /^(?:name|license)$/.test(field.key)
          ? undefined
          : quoted(skill, field),
      })),
}, {
  ...shared("wrong-type"),
  reason:
    "A loader that expects text fails on a number, a date, a boolean or a list.",
  bad: "name: 007",
  good: 'name: "007"',
  fixes: true,
  check: (skill) => [
    ...scanned(skill, "wrong-type"),
    ...skill.fields.flatMap((field) => typeFinding(skill, field)),
  ],
}];
