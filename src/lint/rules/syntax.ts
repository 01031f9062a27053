// The form of a file and of its front matter.
import type { ScanFinding } from "../../skills/diagnostic.ts";
import { conflictAt } from "../../skills/front_matter/conflict.ts";
import type { Entry } from "../../skills/front_matter/entries.ts";
import { type Field, sourceOf } from "../../skills/front_matter/fields.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { quote } from "../../text/escape.ts";
import { LINE_END } from "../../text/lines.ts";
import { classify } from "../../text/markdown.ts";
import type { BuiltIn, FixableFinding } from "../built_in.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { scanRule } from "./discovery.ts";
import { quotingEdit, TEXT_KEYS, yamlFindings } from "./invalid_yaml.ts";

const SWITCHES = ["disable-model-invocation", "user-invocable"];

/** A rule that reports what a scan has found. */
export function scanCheck(
  id: ScanFinding["rule"],
): Pick<BuiltIn, "id" | "severity" | "check"> {
  return { ...scanRule(id), check: (skill) => scanFindings(skill, id) };
}

function scanFindings(
  { findings }: ParsedSkill,
  id: ScanFinding["rule"],
): ScanFinding[] {
  return findings.filter(({ rule }) => rule === id);
}

function typeFinding(
  skill: ParsedSkill,
  field: Entry & Field,
): FixableFinding[] {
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
    fix: sourceOf(field) === text ? quotingEdit(skill, field) : undefined,
  }];
}

const CONFLICT_MARKERS = ["<<<<<<< ", ">>>>>>> "];

/** At most one in each file. */
function conflicts(skill: ParsedSkill): FixableFinding[] {
  const inFront = scanFindings(skill, "merge-conflict");
  return [...skill.texts].flatMap<FixableFinding>(([path, text]) => {
    if (path === SKILL_FILE && inFront.length > 0) return inFront;
    if (!CONFLICT_MARKERS.some((marker) => text.includes(marker))) return [];
    const at = classify(text.split(LINE_END)).findIndex(({ text, kind }) =>
      CONFLICT_MARKERS.some((marker) => text.startsWith(marker)) &&
      (kind === "prose" || !path.endsWith(".md"))
    );
    return at < 0 ? [] : { ...conflictAt(at + 1), path, severity: "warning" };
  });
}

export const SYNTAX: BuiltIn[] = [{
  ...scanCheck("not-utf8"),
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
  ...scanRule("merge-conflict"),
  reason:
    "A merge was committed unresolved. In the front matter that is an error, and a scan reads the first side; anywhere else it is a warning. Markers in a code block pass.",
  bad: "<<<<<<< HEAD\nShip on Monday.\n=======\nShip on Friday.\n>>>>>>> main",
  good: "Search the files for `<<<<<<<` first.",
  check: conflicts,
}, {
  ...scanCheck("front-matter-missing"),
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
  ...scanCheck("front-matter-unclosed"),
  reason: "Without a closing fence, nothing tells the keys from the body.",
  bad: "(no second --- line)",
  good: "(the second --- ends the file, with no line end)",
}, {
  ...scanCheck("front-matter-too-large"),
  reason:
    "Only the first 16 KiB are searched for the closing fence. Real front matter is far smaller.",
  bad: "(20 KiB of front matter)",
  good: "(15 KiB of front matter)",
}, {
  ...scanRule("front-matter-invalid"),
  reason:
    "skillcat reads what was meant, but harnesses with a strict YAML parser drop the skill.",
  bad: "description: Ships builds. Use when: tagging a release",
  good: 'description: "Ships builds. Use when: tagging a release"',
  fixes: true,
  check: yamlFindings,
}, {
  ...scanRule("text-cut-by-comment"),
  reason:
    "In YAML, a # after a space starts a comment, and the rest of the text is lost.",
  bad: "description: Posts the release notes to #releases",
  good: "description: Posts the release notes of C# projects",
  fixes: true,
  check: (skill) =>
    skill.fields
      .filter(({ key, finding }) =>
        finding?.rule === "text-cut-by-comment" && TEXT_KEYS.includes(key)
      )
      // After a name or a licence, it may well be a comment.
      .map((field) => ({
        ...field.finding!,
        fix: /^(?:name|license)$/.test(field.key)
          ? undefined
          : quotingEdit(skill, field),
      })),
}, {
  ...scanRule("wrong-type"),
  reason:
    "A loader that expects text fails on a number, a date, a boolean or a list.",
  bad: "name: 007",
  good: 'name: "007"',
  fixes: true,
  check: (skill) => [
    ...scanFindings(skill, "wrong-type"),
    ...skill.fields.flatMap((field) => typeFinding(skill, field)),
  ],
}];
