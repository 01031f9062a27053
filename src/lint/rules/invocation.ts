// Skills that are called for, but that the harness will not load. Needs --harness.
import { BUILT_IN } from "../../harnesses/housekeeping.ts";
import { basename, child, dirname, isInside } from "../../host/paths.ts";
import { frontMatterOf } from "../../skills/front_matter/entries.ts";
import { readEntry } from "../../skills/front_matter/fields.ts";
import { readWhole } from "../../skills/read.ts";
import { Descriptions } from "../../skills/skill.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { quote } from "../../text/escape.ts";
import { distinctBy } from "../../text/group_by.ts";
import type { BuiltIn, FixableFinding } from "../built_in.ts";
import type { Graph } from "../graph/graph.ts";
import { ANY_WORD, type Name, namesIn } from "../graph/names.ts";
import type { Page } from "../graph/page.ts";
import { lineOf, type LintContext } from "../parsed_skill.ts";

const VERB =
  /\b(?:invoke|call|run|execute|trigger|use|load|(?:hand off|delegate) to) (?:the )?(?:skill )?[`*/]*$/i;
const TOOL = /\bSkill(?:\(| tool with )[^()]*$/;
/** "If the user agrees, " says when, and not who. */
const CONDITION = /^[\W\d]*(?:if|when|once|after|unless)\b[^,]*,/i;
/** The words before a call that leave it to a person, or forbid it. */
const NOT_FOR_MODEL =
  /\b(?:users?|humans?|they|them|tell|ask|suggest|recommend|offer|not|never|cannot)\b|n't\b|["“]$/i;

/** Whether the sentence has the model run the skill. */
function isOrder({ form, before, offset }: Name, page: Page): boolean {
  const words = before.split(/[.!?] /).at(-1)!.replace(CONDITION, "");
  const isCall = form === "named" || form === "call" || /nvoke `$/.test(words);
  const isProse = page.spotOf({ offset }).kind === "prose";
  const at = Math.max(words.search(TOOL), isProse ? words.search(VERB) : -1);
  return isCall && at >= 0 && !NOT_FOR_MODEL.test(words.slice(0, at));
}

function limitingHarness({ harnesses }: LintContext): string | undefined {
  return harnesses.find(({ loader }) => loader.limitsInvocation)?.title;
}

function isHidden(name: string, home: string, graph: Graph): boolean {
  const folder = graph.siblingsIn(home).get(name);
  return folder !== undefined && graph.once(
    `hidden ${folder}`,
    () =>
      new Descriptions().peek(child(folder, SKILL_FILE))?.more.hidden ?? false,
  );
}

export const INVOCATION: BuiltIn[] = [{
  id: "harness-calls-hidden",
  severity: "warning",
  reason:
    "Claude Code refuses the model a skill with disable-model-invocation, even when another skill says to invoke it. A sentence that leaves it to the user passes.",
  bad:
    "(SKILL.md says to invoke /ship, which is hidden, with --harness claude-code)",
  good: "(SKILL.md says to ask the user to run /ship)",
  check(skill) {
    const { pages: [page], home, graph } = skill;
    const title = limitingHarness(skill);
    if (!title) return [];
    const isHiddenSibling = (name: string) =>
      graph.siblingsIn(home).get(name) !== skill.folder &&
      isHidden(name, home, graph);
    const calls = namesIn(page.text, ANY_WORD, isHiddenSibling).filter((
      found,
    ) => isOrder(found, page));
    return distinctBy(calls, ({ name }) => name).map(({ name, offset }) => ({
      line: page.spotOf({ offset }).line,
      subject: name,
      message: `${title} does not let the model invoke ${
        quote(name)
      }, which is hidden`,
      hint:
        "Have the user run it, or remove disable-model-invocation from that skill.",
    }));
  },
}, {
  id: "harness-never-invokes",
  severity: "warning",
  reason:
    "With disable-model-invocation: true and user-invocable: false, neither the model nor the user can invoke the skill in Claude Code.",
  bad: "(both keys, with --harness claude-code)",
  good: "(one of them, with --harness claude-code)",
  check(skill) {
    const title = limitingHarness(skill);
    return title && skill.hidden &&
        String(skill.frontMatter["user-invocable"]) === "false"
      ? [{
        line: lineOf(skill, "user-invocable"),
        message: `In ${title}, neither the model nor the user can invoke it`,
        hint: "Remove user-invocable or disable-model-invocation.",
      }]
      : [];
  },
}, {
  id: "harness-cannot-preload",
  severity: "warning",
  reason:
    "A subagent of Claude Code starts without a skill that its skills key names, if that skill is missing or hidden. The agents folder beside the skills directory is read. Another plugin's skill, such as kit:review, is not checked.",
  bad: "(agents/tester.md has skills: deplyo, with --harness claude-code)",
  good: "(agents/tester.md has skills: deploy)",
  checkProject: findBrokenPreloads,
}];

/** The skills that the subagents beside the skills directories name in vain. */
function findBrokenPreloads(demands: LintContext): FixableFinding[] {
  const { graph } = demands;
  if (!limitingHarness(demands)) return [];
  const homes = new Set(graph.skills.map(({ path }) => dirname(dirname(path))));
  return [...homes].flatMap((home) => {
    const owner = basename(dirname(home));
    const agents = child(dirname(home), "agents");
    // Other harnesses' folders hold subagents of another format.
    if (basename(home) !== "skills" || /^\.(?!claude$)/.test(owner)) return [];
    const files = (graph.filesBelow(agents) ?? []).filter((path) =>
      path.endsWith(".md")
    );
    const exists = (name: string) =>
      graph.siblingsIn(home).has(name) || BUILT_IN.has(name) ||
      graph.placesNamed(home, name).some((path) => !isInside(path, agents));
    return files.flatMap((path) =>
      preloadsOf(path).flatMap(({ written, line }) => {
        const name = written.replace(`${owner}:`, "");
        const hidden = isHidden(name, home, graph);
        return !hidden && (name.includes(":") || exists(name)) ? [] : {
          path,
          line,
          subject: name,
          message: `The subagent starts without ${quote(name)}: ${
            hidden ? "that skill is hidden" : "no skill has that name"
          }`,
          hint: hidden
            ? "Remove it here, or remove disable-model-invocation from the skill."
            : "Correct the name, or remove it.",
        };
      })
    );
  });
}

/** The value is a list, or one text with commas. */
function preloadsOf(path: string): { written: string; line: number }[] {
  const front = frontMatterOf(readWhole(path).text ?? "");
  return front.entries.filter(({ key }) => key === "skills").flatMap((entry) =>
    [readEntry(front, entry).value].flat()
      .flatMap((item) =>
        typeof item === "string" && item.match(/[^\s,]+/g) || []
      )
      .map((written) => ({ written, line: entry.line }))
  );
}
