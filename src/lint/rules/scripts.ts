// Rules for the scripts that a SKILL.md tells the agent to run.
import { child } from "../../host/paths.ts";
import { stat } from "../../host/read.ts";
import { isWindows } from "../../host/runtime.ts";
import type { Severity } from "../../skills/diagnostic.ts";
import { groupBy } from "../../text/group_by.ts";
import { memoiseByObject } from "../../text/memoise.ts";
import { findMatches } from "../../text/regex.ts";
import type { BuiltInRule, RuleFinding } from "../built_in.ts";
import { findPathMentions, type PathMention } from "../graph/mentions.ts";
import { isShell } from "../graph/page.ts";
import { type ParsedSkill, SCRIPT_EXTENSION } from "../parsed_skill.ts";

const INTERPRETER_NAME =
  /py(?:thon[\d.]*)?|(?:ba|z)?sh|node|ruby|perl|php|tsx|bun/;
const RUNNER_COMMAND = /(?:uv|poetry|pipenv|pdm|deno|bun) run/;
const UP_TO_FOUR_OPTIONS = /(?: -\S+(?: [\w.=,-]+)?){0,4}/;
const ENDS_IN_INTERPRETER = new RegExp(
  `\\b(?:${INTERPRETER_NAME.source}|${RUNNER_COMMAND.source})` +
    `${UP_TO_FOUR_OPTIONS.source} ["']?$`,
);
/** The start of a line, or what follows a prompt, `&&` or `$(`. */
const BEFORE_COMMAND = /(?:^\s*(?:\$ )?|&& |\$\()["']?$/;
/** A line that goes on in the next, in sh, cmd or PowerShell. */
const CONTINUED_LINE = /[\\^]\s*$|[^`]`$/;
/** Arguments or nothing follow, and not a comment or a dash with a description. */
const ONLY_ARGUMENTS = /^"?(?: [^\s#—–→←-]| --?\w|$)/;
/** "Run" must stand outside the backticks. Inside, it belongs to a program, as in `uv run`. */
const RUN_BEFORE_SPAN = /(?:\b(?:run|execute)|запусти):? `"?$/i;
const RUN_STARTING_CLAUSE =
  /(?:^|[.:*-] |\b(?:then|and|to|first) )(?:run|execute|запусти):? "?$/i;
/** Does not match `${CLAUDE_SKILL_DIR:-other}`, which has a fallback. */
const CLAUDE_SKILL_DIR_USE = /\$\{?CLAUDE_SKILL_DIR\b(?!:?-)/g;

/** Whether the path starts a command in a code block. */
function isRunInBlock(mention: PathMention): boolean {
  const { page, written } = mention;
  const spot = page.getLocation(mention);
  const { kind, language, before, after, index } = spot;
  if (kind !== "code" || !BEFORE_COMMAND.test(before)) return false;
  if (CONTINUED_LINE.test(page.lines[index - 1].text)) return false;
  // A block with no language may be a list of files.
  const looksLikeCommand = written.startsWith("./") ||
    (before === "" && ONLY_ARGUMENTS.test(after));
  return isShell(spot) || (language === "" && looksLikeCommand);
}

/** Whether a sentence says to run the path, or shows it as a command in backticks. */
function isRunInProse(mention: PathMention): boolean {
  const { kind, before, after, isInSpan } = mention.page.getLocation(mention);
  if (kind !== "prose" || mention.isLink) return false;
  if (!isInSpan) return RUN_STARTING_CLAUSE.test(before);
  const startsSpan = /`"?$/.test(before);
  const looksLikeCommand = mention.written.startsWith("./") ||
    /^"? +\S/.test(after);
  return RUN_BEFORE_SPAN.test(before) || (startsSpan && looksLikeCommand);
}

/** A script that is run with no interpreter. */
interface DirectRun {
  name: string;
  text: string;
  /** Where SKILL.md runs it, and how certain that is. `related` is the script's path. */
  place: { line: number; severity: Severity; related: string };
}

const findDirectRuns = memoiseByObject((skill: ParsedSkill): DirectRun[] => {
  const mentions = findPathMentions(skill).filter(({ path }) =>
    skill.texts.has(path) && /^scripts\/|\.sh$/.test(path) &&
    (SCRIPT_EXTENSION.test(path) || !/\.\w+$/.test(path))
  );
  return groupBy(mentions, ({ path }) => path).flatMap((group) => {
    const inBlock = group.find(isRunInBlock);
    // Where any command shows an interpreter, prose only names the script.
    const hasInterpreter = group.some((one) =>
      ENDS_IN_INTERPRETER.test(one.page.getLocation(one).before)
    );
    if (!inBlock && hasInterpreter) return [];
    const mention = inBlock ?? group.find(isRunInProse);
    if (!mention) return [];
    const name = mention.path;
    const { line } = mention.page.getLocation(mention);
    // After prose, the agent may well choose an interpreter itself.
    const severity: Severity = inBlock ? "error" : "warning";
    const place = { line, severity, related: child(skill.folder, name) };
    return { name, text: skill.texts.get(name)!, place };
  });
});

function checkExecBit(
  { name, text, place }: DirectRun,
  { body, graph, home }: ParsedSkill,
): RuleFinding[] {
  if (/chmod (?:[ua]?\+x|755)/.test(body)) return [];
  const path = place.related;
  const message = `${name} is run directly, but is not executable`;
  if (graph.getWorkTree(home).keepsUnexecutable(path)) {
    const hint =
      "Git ignores the mode on this disk. Run git update-index --chmod=+x on it.";
    return [{ ...place, message, hint }];
  }
  if (isWindows || stat(path)!.mode & 0o100) return [];
  const hint = "Run chmod +x on it, or name its interpreter.";
  const fix = text.startsWith("#!") ? { executable: path } : undefined;
  return [{ ...place, message, hint, fix }];
}

export const SCRIPT_RULES: BuiltInRule[] = [{
  id: "script-not-executable",
  severity: "error",
  reason:
    "A script run without an interpreter needs the exec bit. In a shell block this is an error; in prose, a warning. With core.fileMode=false, as on Windows, git's recorded mode decides, and --fix cannot change it.",
  bad: "(SKILL.md says to run scripts/check.sh, whose mode is 644)",
  good: "(SKILL.md says to run bash scripts/check.sh)",
  fixes: true,
  check: (skill) =>
    findDirectRuns(skill).flatMap((run) => checkExecBit(run, skill)),
}, {
  id: "script-no-shebang",
  severity: "error",
  reason:
    "Without #!, a directly run script goes to the shell, whatever its language. Shell scripts get a warning.",
  bad: "(scripts/check.py is run directly, and starts with import)",
  good: "(scripts/check.py starts with #!/usr/bin/env python3)",
  check: (skill) =>
    findDirectRuns(skill).filter(({ text }) => !text.startsWith("#!"))
      .map(({ name, place }) => ({
        ...place,
        severity: name.endsWith("sh") ? "warning" : place.severity,
        message: `${name} is run directly, but does not start with #!`,
        hint: "Make its very first line a shebang, or name its interpreter.",
      })),
}, {
  id: "script-crlf",
  severity: "error",
  reason: "The carriage return becomes part of the interpreter's name.",
  bad: "(scripts/check.sh is run directly, and has CRLF line ends)",
  good: "(scripts/check.py has CRLF line ends, and is run by python3)",
  check: (skill) =>
    findDirectRuns(skill).filter(({ text }) => /^#![^\n]*\r/.test(text))
      .map(({ name, place }) => ({
        ...place,
        message: `${name} is run directly, but has CRLF line ends`,
        hint: "Save it with LF, and set eol=lf in .gitattributes.",
      })),
}, {
  id: "hook-variable-empty",
  severity: "warning",
  reason:
    "Claude Code fills in CLAUDE_SKILL_DIR in the body, but not in a hook's command, where the path then starts at the disk's root.",
  bad:
    "hooks:\n  Stop:\n    - hooks:\n        - command: sh ${CLAUDE_SKILL_DIR}/check",
  good:
    "hooks:\n  Stop:\n    - hooks:\n        - command: sh ${CLAUDE_PLUGIN_ROOT}/check",
  check: ({ hooks }) =>
    hooks.flatMap((page) =>
      findMatches(page.text, CLAUDE_SKILL_DIR_USE).map(({ index }) => ({
        line: page.getLocation({ offset: index }).line,
        message: "CLAUDE_SKILL_DIR is empty in a hook's command",
        hint:
          "Write ${CLAUDE_PLUGIN_ROOT}. It is the plugin's folder or, outside a plugin, the skill's.",
      }))
    ),
}];
