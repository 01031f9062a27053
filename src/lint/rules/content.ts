// The description and the body. No rule here asks for any one language.
import { fold, wordsOf } from "../../triggers/matching/words.ts";
import { excess } from "../../skills/specification.ts";
import { quote } from "../../text/escape.ts";
import { unclosedFence } from "../../text/markdown.ts";
import type { BuiltIn } from "../built_in.ts";
import { unreachedReferences } from "../graph/reach.ts";
import { findSimilar } from "../similar.ts";
import { lineOf, type ParsedSkill } from "../parsed_skill.ts";
import { scanCheck } from "./syntax.ts";

const PLACEHOLDER =
  /^(?:TODO|TBD|FIXME|WIP)\b(?! (?:list|comment|item))|^(?:todo|tbd|fixme)\s*(?:[:.!]|$)|^(?:lorem ipsum|replace (?:this )?with (?:a )?description|(?:your |skill )?description (?:goes )?here|describe (?:what )?(?:this|the|your) skill|(?:a )?(?:brief |short )?description of (?:what )?(?:this|the|your) skill)|^(?:<[^<>]*>|\{\{[^{}]*\}\}|\[TODO.*\])$/;
const ABOUT =
  /^(?:(?:a |this )?skill |(?:all|notes|info|information) |(?:скилл?|навык|вс[её]) )?(?:about|про|об?) [^\s,.;:—]+(?: [^\s,.;:—]+){0,3} ?\.?$/i;
const FILLER = ["a", "the", "skill", "for", "скилл", "навык", "для"];

function vagueness({ name, description }: ParsedSkill): string | undefined {
  if (description === "") return undefined;
  const lowered = description[0].toLowerCase() + description.slice(1);
  if (PLACEHOLDER.test(description) || PLACEHOLDER.test(lowered)) {
    return "is a placeholder";
  }
  if (ABOUT.test(description)) return "names a topic, but no task";
  if (description.length > 200) return undefined;
  const known = FILLER.concat(wordsOf(fold(name)));
  const words = wordsOf(fold(description));
  if (words.length > 0 && words.every((word) => known.includes(word))) {
    return "only repeats the name";
  }
  if (words.length < 2 && description.length < 30) {
    return "is too short to decide on";
  }
}

export const CONTENT: BuiltIn[] = [{
  ...scanCheck("description-missing"),
  reason:
    "The description is all that an agent decides on, and most harnesses drop a skill without one.",
  bad: "description:",
  good: "description: >-\n  How to ship a build",
}, {
  id: "description-vague",
  severity: "warning",
  reason:
    "A topic, the name again or a placeholder gives the agent nothing to match a task against.",
  bad: "description: About deployment",
  good: "description: Как выкатить сборку и откатить её",
  check(skill) {
    const problem = vagueness(skill);
    return problem
      ? [{
        line: lineOf(skill, "description"),
        message: `The description ${problem}`,
        hint:
          'Say what the skill does and when to use it, as in "How to ship a build".',
      }]
      : [];
  },
}, {
  id: "description-similar",
  severity: "warning",
  reason:
    "When two descriptions in a directory, or in the plugins of one repository, share three quarters of their words, and neither a word of their names nor their subject sets them apart, the agent can only guess.",
  bad: "(deploy and release both say: How to ship a new build to the servers)",
  good: "(test-java and test-go say the same but for Java and Go)",
  check(skill) {
    const { graph } = skill;
    const twin = graph.once("similar", () => findSimilar(graph)).get(
      skill.path,
    );
    return twin
      ? [{
        line: lineOf(skill, "description"),
        message: `The description is nearly the same as that of ${
          quote(twin.name)
        }`,
        hint: "Say in each what sets it apart, or merge the skills.",
        subject: "",
        related: twin.path,
      }]
      : [];
  },
}, {
  id: "body-empty",
  severity: "warning",
  reason: "An agent that picks the skill finds nothing to follow.",
  bad: "(nothing below the front matter)",
  good: "(one line below the front matter)",
  check: ({ body, front }) =>
    body.trim() || front.finding ? [] : [{
      line: front.closes,
      message: "The skill has no body",
      hint: "Write the route, and what one cannot start without.",
    }],
}, {
  id: "body-too-long",
  severity: "info",
  strict: "warning",
  reason:
    "The whole body is paid for on each use. The specification advises at most 500 lines and about 5,000 tokens.",
  bad: "(a body of 501 lines)",
  good: "(a body of 500 short lines)",
  check({ body, bodyLine, front }) {
    // Front matter that is not closed would count as body.
    const size =
      !(front.finding && front.finding.rule !== "front-matter-missing") &&
      excess(body);
    return size
      ? [{
        line: bodyLine,
        subject: "",
        message: `The body has ${size}`,
        hint:
          "Move rarely needed detail to references/, and say when to read it.",
      }]
      : [];
  },
}, {
  id: "fence-unclosed",
  severity: "warning",
  reason:
    "A code block that is never closed makes code of all the text below it, which then goes unchecked. The fence that was lost is often further up.",
  bad: "(a body with ```sh, a command, and more steps)",
  good: "(the same, with ``` after the command)",
  check: ({ pages }) =>
    pages.flatMap(({ name, text, firstLine }) => {
      const at = unclosedFence(text);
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
    "An agent reads only the references that it is sent to, by SKILL.md, by a script or its settings, or by a file that those lead to.",
  bad: "(references/aws.md, which no file names)",
  good: "(SKILL.md names references/cloud.md, which names aws.md)",
  check: (skill) =>
    unreachedReferences(skill).map((path) => ({
      path,
      message: "Nothing leads from SKILL.md to this reference",
      hint: "Link it, with a sentence on when to read it, or remove it.",
    })),
}];
