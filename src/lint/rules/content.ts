// Rules for the description and the body. None of them requires any one language.
import { bodyLengthProblem } from "../../skills/specification.ts";
import { quote } from "../../text/escape.ts";
import { findUnclosedFence } from "../../text/markdown.ts";
import { foldText, splitFoldedWords } from "../../triggers/matching/words.ts";
import { type BuiltInRule, scanCheck } from "../built_in.ts";
import { findUnusedReferences } from "../graph/unused_references.ts";
import { findKeyLine, type ParsedSkill } from "../parsed_skill.ts";
import { findSimilarSkills } from "./similar.ts";

const PLACEHOLDER_DESCRIPTIONS = [
  /^(?:TODO|TBD|FIXME|WIP)\b(?! (?:list|comment|item))/,
  /^(?:todo|tbd|fixme)\s*(?:[:.!]|$)/,
  /^lorem ipsum/,
  /^replace (?:this )?with (?:a )?description/,
  /^(?:your |skill )?description (?:goes )?here/,
  /^describe (?:what )?(?:this|the|your) skill/,
  /^(?:a )?(?:brief |short )?description of (?:what )?(?:this|the|your) skill/,
  /^(?:<[^<>]*>|\{\{[^{}]*\}\}|\[TODO.*\])$/,
];

const TOPIC_LEAD =
  /(?:a |this )?skill |(?:all|notes|info|information) |(?:скилл?|навык|вс[её]) /;
const UP_TO_FOUR_WORDS = /[^\s,.;:—]+(?: [^\s,.;:—]+){0,3}/;
/** Such as "Notes about deployment" or "про деплой". */
const ONLY_A_TOPIC = new RegExp(
  `^(?:${TOPIC_LEAD.source})?(?:about|про|об?) ${UP_TO_FOUR_WORDS.source} ?\\.?$`,
  "i",
);
const FILLER_WORDS = ["a", "the", "skill", "for", "скилл", "навык", "для"];

/** Says what is vague about the description, in words that follow "The description". */
function describeVagueness({ name, description }: ParsedSkill) {
  if (description === "") return undefined;
  const lowered = description[0].toLowerCase() + description.slice(1);
  const isPlaceholder = PLACEHOLDER_DESCRIPTIONS.some((pattern) =>
    pattern.test(description) || pattern.test(lowered)
  );
  if (isPlaceholder) return "is a placeholder";
  if (ONLY_A_TOPIC.test(description)) return "names a topic, but no task";
  if (description.length > 200) return undefined;
  const known = FILLER_WORDS.concat(splitFoldedWords(foldText(name)));
  const words = splitFoldedWords(foldText(description));
  if (words.length > 0 && words.every((word) => known.includes(word))) {
    return "only repeats the name";
  }
  if (words.length < 2 && description.length < 30) {
    return "is too short to decide on";
  }
}

export const CONTENT_RULES: BuiltInRule[] = [{
  ...scanCheck("description-missing"),
  reason:
    "Agents choose by the description alone, and most harnesses require one.",
  bad: "description:",
  good: "description: >-\n  How to ship a build",
}, {
  id: "description-vague",
  severity: "warning",
  reason:
    "An agent cannot match a task to a topic, a repeated name or a placeholder.",
  bad: "description: About deployment",
  good: "description: Как выкатить сборку и откатить её",
  check(skill) {
    const problem = describeVagueness(skill);
    if (!problem) return [];
    return [{
      line: findKeyLine(skill, "description"),
      message: `The description ${problem}`,
      hint:
        'Say what the skill does and when to use it, as in "How to ship a build".',
    }];
  },
}, {
  id: "description-similar",
  severity: "warning",
  reason:
    "The agent must guess between two descriptions that share 75% of their words, unless their names or subjects distinguish them. Skills are compared within a directory, or across one repository's plugins.",
  bad: "(deploy and release both say: How to ship a new build to the servers)",
  good: "(test-java and test-go say the same but for Java and Go)",
  check(skill) {
    const { graph, path } = skill;
    const similar = graph.once("similar", () => findSimilarSkills(graph));
    const other = similar.get(path);
    if (!other) return [];
    return [{
      line: findKeyLine(skill, "description"),
      message: `The description is nearly the same as that of ${
        quote(other.name)
      }`,
      hint: "Say in each what sets it apart, or merge the skills.",
      subject: "",
      related: other.path,
    }];
  },
}, {
  id: "body-empty",
  severity: "warning",
  reason: "The agent has nothing to follow.",
  bad: "(nothing below the front matter)",
  good: "(one line below the front matter)",
  check: ({ body, front }) =>
    body.trim() || front.finding ? [] : [{
      line: front.closes,
      message: "The skill has no body",
      hint: "Write the steps, and what the agent needs before it starts.",
    }],
}, {
  id: "body-too-long",
  severity: "info",
  strict: "warning",
  reason:
    "Each use loads the whole body. The specification advises at most 500 lines and about 5,000 tokens.",
  bad: "(a body of 501 lines)",
  good: "(a body of 500 short lines)",
  check({ body, bodyLine, front }) {
    // Front matter that is not closed would count as body.
    if (front.finding && front.finding.rule !== "front-matter-missing") {
      return [];
    }
    const size = bodyLengthProblem(body);
    if (!size) return [];
    return [{
      line: bodyLine,
      subject: "",
      message: `The body has ${size}`,
      hint:
        "Move rarely needed detail to references/, and say when to read it.",
    }];
  },
}, {
  id: "fence-unclosed",
  severity: "warning",
  reason:
    "Everything below an unclosed code block goes unchecked. The missing fence is often further up.",
  bad: "(a body with ```sh, a command, and more steps)",
  good: "(the same, with ``` after the command)",
  check: ({ pages }) =>
    pages.flatMap(({ name, text, firstLine }) => {
      const at = findUnclosedFence(text);
      return at === undefined ? [] : {
        path: name,
        line: firstLine + at,
        message:
          "This code block is never closed, and hides the rest of the file",
        hint:
          "Close it, or a block above it. A block that holds another needs a longer fence.",
      };
    }),
}, {
  id: "reference-unused",
  severity: "warning",
  reason:
    "An agent reads only references that SKILL.md, a script or its settings lead to, directly or indirectly.",
  bad: "(references/aws.md, which no file names)",
  good: "(SKILL.md names references/cloud.md, which names aws.md)",
  check: (skill) =>
    findUnusedReferences(skill).map((path) => ({
      path,
      message: "Nothing leads from SKILL.md to this reference",
      hint: "Link it, with a sentence on when to read it, or remove it.",
    })),
}];
