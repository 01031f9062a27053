// What a harness's own loader does to a skill. Needs --harness.
import type { DropReason, Harness } from "../../harnesses/harness.ts";
import { linkTarget } from "../../host/read.ts";
import { filesOf } from "../../project/harness_files.ts";
import { MAX_LENGTH } from "../../skills/specification.ts";
import type { BuiltIn, FixableFinding } from "../built_in.ts";
import { lineOf, type ParsedSkill } from "../parsed_skill.ts";
import { yamlFindings } from "./invalid_yaml.ts";
import { lengthOf } from "./keys.ts";

/** The lines of invalid YAML: those with an unquoted colon, or the others. */
function invalidLine(skill: ParsedSkill, isColon: boolean): number | undefined {
  const colons = skill.fields
    .filter(({ finding, text }) =>
      finding && /^[\p{L}\p{N}].*:(?: |$)/u.test(text)
    )
    .map(({ line }) => line);
  return yamlFindings(skill).find(({ line }) =>
    colons.includes(line!) === isColon
  )?.line;
}

/** Each reason in words, and the line on which a skill has it. */
const DROP_REASONS: Record<
  DropReason,
  [string, (skill: ParsedSkill) => number | false | undefined]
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
      Boolean(front.finding || text.trimStart().startsWith("<!--")) && 1,
  ],
  "no-name": [
    "no name",
    (skill) => !skill.front.finding && !skill.hasName && lineOf(skill, "name"),
  ],
  "no-description": [
    "no description",
    (skill) =>
      !skill.front.finding && !skill.description &&
      lineOf(skill, "description"),
  ],
  "long-description": [
    `a description over ${MAX_LENGTH.description} characters`,
    (skill) =>
      lengthOf(skill, "description") > MAX_LENGTH.description &&
      lineOf(skill, "description"),
  ],
  "hint-list": [
    "a list as its argument-hint; put the value in quotes",
    (skill) =>
      Array.isArray(skill.frontMatter["argument-hint"]) &&
      lineOf(skill, "argument-hint"),
  ],
  "linked-file": [
    "a symbolic link as its SKILL.md",
    ({ path }) => linkTarget(path) !== undefined && 1,
  ],
};

/** By the skill's own files alone: the result must not depend on who lints. */
function isHiddenItsWay(skill: ParsedSkill, harness: Harness): boolean {
  const files = filesOf(harness, { folders: [], outer: [] }, []);
  return harness.readSwitches?.({ ...files, home: skill.folder })(skill) !==
    undefined;
}

/** The first of each kind. */
function expansions(
  { pages: [page], frontMatter }: ParsedSkill,
  title: string,
): FixableFinding[] {
  const takesArguments = "argument-hint" in frontMatter ||
    "arguments" in frontMatter || page.text.includes("$ARGUMENTS");
  const kinds = [{
    isMeant: /Bash/.test(String(frontMatter["allowed-tools"])),
    sign: /(?<=^|\s)!(?=`[^`\n]{1,200}`)(?<!`[^`\n]{0,80} !)/,
    effect: "runs the command after",
    hint:
      "Put a space between the ! and the backtick, unless the command is meant to run.",
  }, {
    isMeant: takesArguments,
    sign: /(?<!\\)\$[0-2](?!\w|[.,]\d)/,
    effect: "puts an argument in place of",
    hint: "Write it as \\$, or move the text to a reference.",
  }];
  return kinds.flatMap(({ isMeant, sign, effect, hint }) => {
    const match = !isMeant && sign.exec(page.text);
    if (!match) return [];
    const { line } = page.spotOf({ offset: match.index });
    const message = `${title} ${effect} ${match[0]}`;
    return { line, subject: effect, message, hint };
  });
}

export const PORTABILITY: BuiltIn[] = [{
  id: "harness-drops",
  severity: "error",
  reason:
    "The harness's own loader skips the skill, usually without a word. A skillcat hook still lists it.",
  bad: "(a byte order mark, with --harness codex)",
  good: "(a byte order mark, with --harness claude-code)",
  check: (skill) =>
    skill.harnesses.flatMap(({ title, loader }) =>
      loader.drops.flatMap((reason) => {
        const [words, find] = DROP_REASONS[reason];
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
    skill.harnesses.filter((harness) =>
      skill.hidden && harness.loader.showsHidden &&
      !isHiddenItsWay(skill, harness)
    )
      .map(({ title }) => ({
        line: lineOf(skill, "disable-model-invocation"),
        message: `${title} lists this skill although it is meant to be hidden`,
        hint:
          "Keep it out of the directories that this harness reads. For Codex, set policy.allow_implicit_invocation to false in agents/openai.yaml.",
      })),
}, {
  id: "harness-refuses",
  severity: "warning",
  reason:
    "Uploads to claude.ai are reported to refuse a description with tags in it. Claude Code itself loads the skill.",
  bad: "(description: Fills <form> tags, with --harness claude-code)",
  good: "(description: Fills form tags, with --harness claude-code)",
  check: (skill) =>
    skill.harnesses.flatMap(({ loader: { refusesTags } }) => {
      const tag = refusesTags &&
        /<\/?[a-z][^<>]{0,80}>/i.exec(skill.description)?.[0];
      return tag
        ? {
          line: lineOf(skill, "description"),
          message:
            `${refusesTags} refuses a description with a tag, such as ${tag}`,
          hint: "Say it without angle brackets.",
        }
        : [];
    }),
}, {
  id: "harness-expands",
  severity: "warning",
  reason:
    "Claude Code runs a command that follows ! in backticks, also in a code block, and replaces $0, $1 and $2 with the skill's arguments. Other harnesses do neither. A skill that declares its arguments, or Bash among its tools, means it.",
  bad: "(the body has awk '{print $1}', with --harness claude-code)",
  good: "(the same in a skill with an argument-hint)",
  check: (skill) =>
    skill.harnesses.filter(({ loader }) => loader.expands).flatMap((
      { title },
    ) => expansions(skill, title)),
}];
