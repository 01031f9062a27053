// What a harness's own loader does to a skill. Needs --harness.
import type { Flaw } from "../../harnesses/harness.ts";
import { linkTarget } from "../../host/read.ts";
import { MAX_LENGTH } from "../../skills/specification.ts";
import type { BuiltIn } from "../built_in.ts";
import { lineOf, type Subject } from "../subject.ts";
import { lengthOf } from "./keys.ts";
import { invalidities } from "./syntax.ts";

/** The lines of invalid YAML: those with an unquoted colon, or the others. */
function invalidLine(skill: Subject, isColon: boolean): number | undefined {
  const colons = skill.fields
    .filter(({ fault, text }) => fault && /^[\p{L}\p{N}].*:(?: |$)/u.test(text))
    .map(({ line }) => line);
  return invalidities(skill).find(({ line }) =>
    colons.includes(line!) === isColon
  )?.line;
}

/** Each flaw in words, and the line on which a skill has it. */
const FLAWS: Record<
  Flaw,
  [string, (skill: Subject) => number | false | undefined]
> = {
  "bom": ["a byte order mark", ({ text }) => text.startsWith("\ufeff") && 1],
  "unquoted-colon": [
    "an unquoted colon in a value",
    (skill) => invalidLine(skill, true),
  ],
  "invalid-yaml": ["invalid YAML", (skill) => invalidLine(skill, false)],
  "no-front-matter": [
    "no readable front matter",
    ({ front, text }) =>
      Boolean(front.fault || text.trimStart().startsWith("<!--")) && 1,
  ],
  "no-name": [
    "no name",
    (skill) => !skill.front.fault && !skill.hasName && lineOf(skill, "name"),
  ],
  "no-description": [
    "no description",
    (skill) =>
      !skill.front.fault && !skill.description && lineOf(skill, "description"),
  ],
  "long-description": [
    `a description over ${MAX_LENGTH.description} characters`,
    (skill) =>
      lengthOf(skill, "description") > MAX_LENGTH.description &&
      lineOf(skill, "description"),
  ],
  "linked-file": [
    "a symbolic link as its SKILL.md",
    ({ path }) => linkTarget(path) !== undefined && 1,
  ],
};

export const PORTABILITY: BuiltIn[] = [{
  id: "harness-drops",
  severity: "error",
  reason:
    "The harness's own loader skips the skill, usually without a word. A skillcat hook still lists it.",
  bad: "(a byte order mark, with --harness codex)",
  good: "(a byte order mark, with --harness claude-code)",
  check: (skill) =>
    skill.harnesses.flatMap(({ title, loader }) =>
      loader.drops.flatMap((flaw) => {
        const [words, find] = FLAWS[flaw];
        const line = find(skill);
        const message = `${title} drops a skill that has ${words}`;
        return line
          ? { line, message, hint: "Mend that, and it will load." }
          : [];
      })
    ),
}, {
  id: "harness-cuts",
  severity: "warning",
  reason: "The harness's own list shows only the start of the description.",
  bad: "(a description of 1,100 characters, with --harness codex)",
  good: "(a description of 1,100 characters, with --harness claude-code)",
  check: (skill) =>
    skill.harnesses
      .filter(({ loader }) =>
        lengthOf(skill, "description") > (loader.cutsAt ?? Infinity)
      )
      .map(({ title, loader }) => ({
        line: lineOf(skill, "description"),
        message: `${title} cuts the description at ${loader.cutsAt} characters`,
        hint: "Shorten it, or say first when to use the skill.",
      })),
}, {
  id: "harness-shows-hidden",
  severity: "warning",
  reason:
    "The harness ignores disable-model-invocation, and offers the skill to the model.",
  bad: "(disable-model-invocation: true, with --harness gemini)",
  good: "(disable-model-invocation: true, with --harness pi)",
  check: (skill) =>
    skill.harnesses.filter(({ loader }) => skill.hidden && loader.showsHidden)
      .map(({ title }) => ({
        line: lineOf(skill, "disable-model-invocation"),
        message: `${title} lists this skill although it is meant to be hidden`,
        hint: "Keep it out of the directories that this harness reads.",
      })),
}];
