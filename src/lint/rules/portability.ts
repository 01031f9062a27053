// Rules for what a harness's own loader does to a skill. They need --harness.
import type { DropReason, Harness } from "../../harnesses/harness.ts";
import { linkTarget } from "../../host/read.ts";
import { openHarnessFiles } from "../../project/harness_files.ts";
import { MAX_FIELD_LENGTH } from "../../skills/specification.ts";
import type { BuiltInRule, RuleFinding } from "../built_in.ts";
import {
  findKeyLine,
  measureValue,
  type ParsedSkill,
} from "../parsed_skill.ts";
import { findYamlErrors } from "./invalid_yaml.ts";

/** Each reason, in words that follow "a skill that has". */
const DROP_REASONS: Record<DropReason, string> = {
  "bom": "a byte order mark",
  "unquoted-colon": "an unquoted colon in a value",
  "invalid-yaml": "invalid YAML",
  "no-front-matter": "no readable front matter",
  "no-name": "no name",
  "no-description": "no description",
  "long-description":
    `a description over ${MAX_FIELD_LENGTH.description} characters`,
  "hint-list": "a list as its argument-hint; put the value in quotes",
  "linked-file": "a symbolic link as its SKILL.md",
};

/** Returns the line on which the skill gives this reason to drop it, if it does. */
function findDropLine(skill: ParsedSkill, reason: DropReason): number | false {
  const { text, front, frontMatter } = skill;
  switch (reason) {
    case "bom":
      return text.startsWith("\ufeff") && 1;
    case "unquoted-colon":
    case "invalid-yaml":
      return findYamlErrors(skill).find(({ line }) =>
        hasUnquotedColon(skill, line) === (reason === "unquoted-colon")
      )?.line ?? false;
    case "no-front-matter":
      return Boolean(front.finding || text.trimStart().startsWith("<!--")) && 1;
    case "no-name":
      return !front.finding && !skill.hasName && findKeyLine(skill, "name");
    case "no-description":
      return !front.finding && !skill.description &&
        findKeyLine(skill, "description");
    case "long-description":
      return measureValue(skill, "description") >
          MAX_FIELD_LENGTH.description &&
        findKeyLine(skill, "description");
    case "hint-list":
      return Array.isArray(frontMatter["argument-hint"]) &&
        findKeyLine(skill, "argument-hint");
    case "linked-file":
      return linkTarget(skill.path) !== undefined && 1;
  }
}

function hasUnquotedColon({ fields }: ParsedSkill, line?: number): boolean {
  const field = fields.find((one) => one.finding && one.line === line);
  return field !== undefined && /^[\p{L}\p{N}].*:(?: |$)/u.test(field.text);
}

/** Whether a file in the skill hides it from the harness. Users' settings are not read, so that the result is the same for everyone. */
function isHiddenByOwnFiles(skill: ParsedSkill, harness: Harness): boolean {
  const files = openHarnessFiles(harness, { folders: [], outer: [] }, []);
  return harness.readSwitches?.({ ...files, home: skill.folder })(skill) !==
    undefined;
}

/** Reports the first command, and the first argument, that the harness would expand by accident. */
function findUnintendedExpansions(
  { pages: [page], frontMatter }: ParsedSkill,
  title: string,
): RuleFinding[] {
  const takesArguments = "argument-hint" in frontMatter ||
    "arguments" in frontMatter || page.text.includes("$ARGUMENTS");
  const kinds = [{
    isIntended: /Bash/.test(String(frontMatter["allowed-tools"])),
    // The ! starts a word, and does not end a code span.
    pattern: /(?<=^|\s)!(?=`[^`\n]{1,200}`)(?<!`[^`\n]{0,80} !)/,
    effect: "runs the command after",
    hint:
      "Put a space between the ! and the backtick, unless the command is meant to run.",
  }, {
    isIntended: takesArguments,
    // Not escaped, and not a price such as $10 or $1.50.
    pattern: /(?<!\\)\$[0-2](?!\w|[.,]\d)/,
    effect: "puts an argument in place of",
    hint: "Write it as \\$, or move the text to a reference.",
  }];
  return kinds.flatMap(({ isIntended, pattern, effect, hint }) => {
    const match = !isIntended && pattern.exec(page.text);
    if (!match) return [];
    const { line } = page.getLocation({ offset: match.index });
    const message = `${title} ${effect} ${match[0]}`;
    return { line, subject: effect, message, hint };
  });
}

export const PORTABILITY_RULES: BuiltInRule[] = [{
  id: "harness-drops",
  severity: "error",
  reason:
    "The harness skips the skill, usually silently. A skillcat hook still lists it.",
  bad: "(a byte order mark, with --harness codex)",
  good: "(a byte order mark, with --harness claude-code)",
  check: (skill) =>
    skill.harnesses.flatMap(({ title, loader }) =>
      loader.drops.flatMap((reason) => {
        const line = findDropLine(skill, reason);
        if (!line) return [];
        const message = `${title} drops a skill that has ${
          DROP_REASONS[reason]
        }`;
        return { line, message, hint: "Fix that, and it will load." };
      })
    ),
}, {
  id: "harness-cuts",
  severity: "warning",
  reason: "The harness lists only the start of the description.",
  bad: "(a description of 1,100 characters, with --harness codex)",
  good: "(a description of 1,100 characters, with --harness claude-code)",
  check: (skill) =>
    skill.harnesses
      .filter(({ loader }) =>
        measureValue(skill, "description") > (loader.cutsAt ?? Infinity)
      )
      .map(({ title, loader }) => ({
        line: findKeyLine(skill, "description"),
        message: `${title} cuts the description at ${loader.cutsAt} characters`,
        hint: "Shorten it, or say first when to use the skill.",
      })),
}, {
  id: "harness-shows-hidden",
  severity: "warning",
  reason: "The harness ignores disable-model-invocation, and lists the skill.",
  bad: "(disable-model-invocation: true, with --harness gemini)",
  good: "(disable-model-invocation: true, with --harness pi)",
  check: (skill) =>
    skill.harnesses.filter((harness) =>
      skill.hidden && harness.loader.showsHidden &&
      !isHiddenByOwnFiles(skill, harness)
    )
      .map(({ title }) => ({
        line: findKeyLine(skill, "disable-model-invocation"),
        message: `${title} lists this skill although it is meant to be hidden`,
        hint:
          "Keep it out of the directories that this harness reads. For Codex, set policy.allow_implicit_invocation to false in agents/openai.yaml.",
      })),
}, {
  id: "harness-refuses",
  severity: "warning",
  reason:
    "Uploads to claude.ai reportedly refuse tags in a description. Claude Code accepts them.",
  bad: "(description: Fills <form> tags, with --harness claude-code)",
  good: "(description: Fills form tags, with --harness claude-code)",
  check: (skill) =>
    skill.harnesses.flatMap(({ loader: { refusesTags } }) => {
      const tag = refusesTags &&
        /<\/?[a-z][^<>]{0,80}>/i.exec(skill.description)?.[0];
      if (!tag) return [];
      return {
        line: findKeyLine(skill, "description"),
        message:
          `${refusesTags} refuses a description with a tag, such as ${tag}`,
        hint: "Say it without angle brackets.",
      };
    }),
}, {
  id: "harness-expands",
  severity: "warning",
  reason:
    "Claude Code, unlike other harnesses, runs a backticked command after !, even in code blocks, and replaces $0, $1 and $2 with arguments. Skills that declare Bash or arguments pass.",
  bad: "(the body has awk '{print $1}', with --harness claude-code)",
  good: "(the same in a skill with an argument-hint)",
  check: (skill) =>
    skill.harnesses.filter(({ loader }) => loader.expands)
      .flatMap(({ title }) => findUnintendedExpansions(skill, title)),
}];
