// Rules for the encoding of a file and the syntax of its front matter.
import {
  type FrontMatterEntry,
  mergeConflictFinding,
} from "../../skills/front_matter/entries.ts";
import {
  type Field,
  getWrittenValue,
} from "../../skills/front_matter/fields.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { quote } from "../../text/escape.ts";
import { LINE_END } from "../../text/lines.ts";
import { classifyLines } from "../../text/markdown.ts";
import {
  type BuiltInRule,
  pickScanFindings,
  type RuleFinding,
  scanCheck,
  scanRule,
} from "../built_in.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { findYamlErrors, planQuoting, TEXT_KEYS } from "./invalid_yaml.ts";

const BOOLEAN_KEYS = ["disable-model-invocation", "user-invocable"];

function checkValueType(
  skill: ParsedSkill,
  field: FrontMatterEntry & Field,
): RuleFinding[] {
  const { key, value, line, text } = field;
  const quoted = quote(text);
  if (BOOLEAN_KEYS.includes(key) && !/^(?:true|false)$/i.test(text)) {
    const message = `"${key}" is ${quoted}, which is neither true nor false`;
    const hint = "Write true or false.";
    return [{ line, severity: "warning", message, hint }];
  }
  if (key !== "name" && key !== "description") return [];
  const type = value instanceof Date ? "date" : typeof value;
  if (!["number", "boolean", "date"].includes(type)) return [];
  return [{
    line,
    message: `YAML reads ${text} as a ${type}, but "${key}" must be text`,
    hint: `Write ${key}: ${quoted}.`,
    fix: getWrittenValue(field) === text
      ? planQuoting(skill, field)
      : undefined,
  }];
}

const CONFLICT_MARKERS = ["<<<<<<< ", ">>>>>>> "];

/** Reports at most one conflict in each file. */
function findMergeConflicts(skill: ParsedSkill): RuleFinding[] {
  const inFrontMatter = pickScanFindings(skill, "merge-conflict");
  return [...skill.texts].flatMap<RuleFinding>(([path, text]) => {
    if (path === SKILL_FILE && inFrontMatter.length > 0) return inFrontMatter;
    if (!CONFLICT_MARKERS.some((marker) => text.includes(marker))) return [];
    const at = classifyLines(text.split(LINE_END)).findIndex(({ text, kind }) =>
      CONFLICT_MARKERS.some((marker) => text.startsWith(marker)) &&
      (kind === "prose" || !path.endsWith(".md"))
    );
    return at < 0
      ? []
      : { ...mergeConflictFinding(at + 1), path, severity: "warning" };
  });
}

export const SYNTAX_RULES: BuiltInRule[] = [{
  ...scanCheck("not-utf8"),
  reason: "Other encodings are garbled or not read.",
  bad: "(SKILL.md saved as UTF-16 or Windows-1251)",
  good: "(SKILL.md saved as UTF-8)",
}, {
  id: "byte-order-mark",
  severity: "warning",
  reason: "Codex drops a skill that starts with a BOM.",
  bad: "(SKILL.md saved as UTF-8 with BOM)",
  good: "(SKILL.md saved as UTF-8, with LF or CRLF)",
  fixes: true,
  check({ text }) {
    if (!text.startsWith("\ufeff")) return [];
    return [{
      message:
        "The file starts with a byte order mark, for which Codex drops a skill",
      hint: "Save it as UTF-8 without BOM.",
      fix: { start: 0, end: 1, text: "" },
    }];
  },
}, {
  ...scanRule("merge-conflict"),
  reason:
    "A merge is unresolved. In front matter it is an error, and scans read the first side; elsewhere, a warning. Code blocks pass.",
  bad: "<<<<<<< HEAD\nShip on Monday.\n=======\nShip on Friday.\n>>>>>>> main",
  good: "Search the files for `<<<<<<<` first.",
  check: findMergeConflicts,
}, {
  ...scanCheck("front-matter-missing"),
  reason: "The skill has no description, so most harnesses drop it.",
  bad: "(SKILL.md starts with a heading)",
  good: "(SKILL.md starts with ---)",
}, {
  id: "front-matter-misplaced",
  severity: "warning",
  strict: "error",
  reason: "Other loaders need the fence at the very start.",
  bad: "(a blank line or an HTML comment above the first ---)",
  good: "(a blank line below the first ---)",
  check({ text, front: { opens: line } }) {
    if (line <= 0 || /^\ufeff?---/.test(text)) return [];
    if (text.trimStart().startsWith("<!--")) {
      const message = "An HTML comment stands above the opening fence";
      return [{ line, message, hint: "Move it below the front matter." }];
    }
    const message = "The opening fence is not at the very start of the file";
    const hint = "Remove the blank lines and spaces before ---.";
    return [{ line, message, hint }];
  },
}, {
  ...scanCheck("front-matter-unclosed"),
  reason: "No closing fence separates the keys from the body.",
  bad: "(no second --- line)",
  good: "(the second --- ends the file, with no line end)",
}, {
  ...scanCheck("front-matter-too-large"),
  reason:
    "The closing fence must be within 16 KiB, far more than real skills need.",
  bad: "(20 KiB of front matter)",
  good: "(15 KiB of front matter)",
}, {
  ...scanRule("front-matter-invalid"),
  reason:
    "skillcat reads it, but harnesses with strict YAML parsers drop the skill.",
  bad: "description: Ships builds. Use when: tagging a release",
  good: 'description: "Ships builds. Use when: tagging a release"',
  fixes: true,
  check: findYamlErrors,
}, {
  ...scanRule("text-cut-by-comment"),
  reason: "YAML drops the text after a space and #, as a comment.",
  bad: "description: Posts the release notes to #releases",
  good: "description: Posts the release notes of C# projects",
  fixes: true,
  check: (skill) =>
    skill.fields.flatMap((field) => {
      const { key, finding } = field;
      if (finding?.rule !== "text-cut-by-comment") return [];
      if (!TEXT_KEYS.includes(key)) return [];
      // After a name or a licence, the author may well have meant a comment.
      if (key === "name" || key === "license") return finding;
      return { ...finding, fix: planQuoting(skill, field) };
    }),
}, {
  ...scanRule("wrong-type"),
  reason: "Loaders that expect text fail on a number, date, boolean or list.",
  bad: "name: 007",
  good: 'name: "007"',
  fixes: true,
  check: (skill) => [
    ...pickScanFindings(skill, "wrong-type"),
    ...skill.fields.flatMap((field) => checkValueType(skill, field)),
  ],
}];
