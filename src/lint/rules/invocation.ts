// Rules for skills that something calls for, but that the harness will not load. They need --harness.
import { BUILT_IN_NAMES } from "../../harnesses/housekeeping.ts";
import { basename, child, dirname, isInside } from "../../host/paths.ts";
import { readFrontMatter } from "../../skills/front_matter/entries.ts";
import { readEntry } from "../../skills/front_matter/fields.ts";
import { tryReadTextFile } from "../../skills/read.ts";
import { DescriptionCache } from "../../skills/skill.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { quote } from "../../text/escape.ts";
import { distinctBy } from "../../text/group_by.ts";
import type { BuiltInRule, RuleFinding } from "../built_in.ts";
import type { Graph } from "../graph/graph.ts";
import {
  ANY_WORD,
  findNameMentions,
  type NameMention,
} from "../graph/names.ts";
import type { Page } from "../graph/page.ts";
import { findKeyLine, type LintContext, splitNames } from "../parsed_skill.ts";

const INVOKING_VERB =
  /invoke|call|run|execute|trigger|use|load|(?:hand off|delegate) to/;
const ENDS_IN_ORDER = new RegExp(
  `\\b(?:${INVOKING_VERB.source}) (?:the )?(?:skill )?[\`*/]*$`,
  "i",
);
const ENDS_IN_TOOL_CALL = /\bSkill(?:\(| tool with )[^()]*$/;
/** "If the user agrees, " says when the skill runs, and not who runs it. */
const LEADING_CONDITION = /^[\W\d]*(?:if|when|once|after|unless)\b[^,]*,/i;
/** Words before a call that leave it to a person, forbid it, or only quote it. */
const NOT_FOR_MODEL = [
  /\b(?:users?|humans?|they|them|tell|ask|suggest|recommend|offer)\b/i,
  /\b(?:not|never|cannot)\b|n't\b/i,
  /["“]$/,
];

function tellsModelToInvoke({ form, before, offset }: NameMention, page: Page) {
  const lead = before.split(/[.!?] /).at(-1)!.replace(LEADING_CONDITION, "");
  const isCall = form === "named" || form === "call" || /nvoke `$/.test(lead);
  const isProse = page.getLocation({ offset }).kind === "prose";
  const verbAt = isProse ? lead.search(ENDS_IN_ORDER) : -1;
  const at = Math.max(lead.search(ENDS_IN_TOOL_CALL), verbAt);
  if (!isCall || at < 0) return false;
  return !NOT_FOR_MODEL.some((pattern) => pattern.test(lead.slice(0, at)));
}

/** Returns the title of a harness of this run that limits who may invoke a skill. */
function findLimitingHarness({ harnesses }: LintContext): string | undefined {
  return harnesses.find(({ loader }) => loader.limitsInvocation)?.title;
}

function isHiddenSkill(name: string, home: string, graph: Graph): boolean {
  const folder = graph.listSiblings(home).get(name);
  if (folder === undefined) return false;
  const read = () => new DescriptionCache().tryRead(child(folder, SKILL_FILE));
  return graph.once(`description ${folder}`, read)?.more.hidden ?? false;
}

export const INVOCATION_RULES: BuiltInRule[] = [{
  id: "harness-calls-hidden",
  severity: "warning",
  reason:
    "Claude Code never lets the model invoke a disable-model-invocation skill, even when another says to. Asking the user passes.",
  bad:
    "(SKILL.md says to invoke /ship, which is hidden, with --harness claude-code)",
  good: "(SKILL.md says to ask the user to run /ship)",
  check(skill) {
    const { pages: [page], home, graph } = skill;
    const title = findLimitingHarness(skill);
    if (!title) return [];
    const isHiddenSibling = (name: string) =>
      graph.listSiblings(home).get(name) !== skill.folder &&
      isHiddenSkill(name, home, graph);
    const calls = findNameMentions(page.text, ANY_WORD, isHiddenSibling)
      .filter((found) => tellsModelToInvoke(found, page));
    return distinctBy(calls, ({ name }) => name).map(({ name, offset }) => ({
      line: page.getLocation({ offset }).line,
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
    "With disable-model-invocation: true and user-invocable: false, nobody can invoke it in Claude Code.",
  bad: "(both keys, with --harness claude-code)",
  good: "(one of them, with --harness claude-code)",
  check(skill) {
    const title = findLimitingHarness(skill);
    if (!title || !skill.hidden) return [];
    if (String(skill.frontMatter["user-invocable"]) !== "false") return [];
    return [{
      line: findKeyLine(skill, "user-invocable"),
      message: `In ${title}, neither the model nor the user can invoke it`,
      hint: "Remove user-invocable or disable-model-invocation.",
    }];
  },
}, {
  id: "harness-cannot-preload",
  severity: "warning",
  reason:
    "A Claude Code subagent starts without any missing or hidden skill in its skills key. Lint reads agents/ beside the skills directory. Other plugins' skills pass.",
  bad: "(agents/tester.md has skills: deplyo, with --harness claude-code)",
  good: "(agents/tester.md has skills: deploy)",
  checkProject: findBrokenPreloads,
}];

/** Checks the subagents in the `agents` folder beside each skills directory. */
function findBrokenPreloads(context: LintContext): RuleFinding[] {
  const { graph } = context;
  if (!findLimitingHarness(context)) return [];
  const homes = new Set(graph.skills.map(({ path }) => dirname(dirname(path))));
  return [...homes].flatMap((home) => {
    const parent = basename(dirname(home));
    // Other harnesses' folders hold subagents of another format.
    const isOtherHarness = parent.startsWith(".") && parent !== ".claude";
    if (basename(home) !== "skills" || isOtherHarness) return [];
    const agents = child(dirname(home), "agents");
    const exists = (name: string) =>
      graph.listSiblings(home).has(name) || BUILT_IN_NAMES.has(name) ||
      graph.findByName(home, name).some((path) => !isInside(path, agents));
    const preloads = (graph.listFilesBelow(agents) ?? [])
      .filter((path) => path.endsWith(".md")).flatMap(readPreloads);
    return preloads.flatMap(({ path, line, written }) => {
      // A plugin's subagent may name its own skills as `plugin:skill`.
      const name = written.replace(`${parent}:`, "");
      const report = (cause: string, hint: string) => {
        const message = `The subagent starts without ${quote(name)}: ${cause}`;
        return { path, line, subject: name, message, hint };
      };
      if (isHiddenSkill(name, home, graph)) {
        return report(
          "that skill is hidden",
          "Remove it here, or remove disable-model-invocation from the skill.",
        );
      }
      if (name.includes(":") || exists(name)) return [];
      return report(
        "no skill has that name",
        "Correct the name, or remove it.",
      );
    });
  });
}

/** Returns the names under the `skills` key of a subagent's file. */
function readPreloads(path: string) {
  const front = readFrontMatter(tryReadTextFile(path).text ?? "");
  return front.entries.filter(({ key }) => key === "skills").flatMap((entry) =>
    splitNames(readEntry(front, entry).value)
      .map((written) => ({ path, line: entry.line, written }))
  );
}
