// The scripts that a SKILL.md has the agent run.
import { child } from "../../host/paths.ts";
import { stat } from "../../host/read.ts";
import { isWindows } from "../../host/runtime.ts";
import type { Severity } from "../../skills/diagnostic.ts";
import { groupBy } from "../../text/group_by.ts";
import { matchesIn } from "../../text/matches.ts";
import { onceEach } from "../../text/once_each.ts";
import type { BuiltIn, FixableFinding } from "../built_in.ts";
import { type Mention, mentionsOf } from "../graph/mentions.ts";
import { isShell } from "../graph/page.ts";
import type { ParsedSkill } from "../parsed_skill.ts";

const INTERPRETER =
  /\b(?:py(?:thon[\d.]*)?|(?:ba|z)?sh|node|ruby|perl|php|tsx|bun|(?:uv|poetry|pipenv|pdm|deno|bun) run)(?: -\S+(?: [\w.=,-]+)?){0,4} ["']?$/;

const NOT_A_PROGRAM = /\.(?!(?:[bz]?a?sh|py|rb|pl|php|[cm]?[jt]s)$)\w+$/;

/**
 * How sure it is that the path stands where a command starts, and not after an
 * interpreter. In prose, the agent may well choose one itself.
 */
function directRunSeverity(mention: Mention): Severity | undefined {
  const { page, written, isLink } = mention;
  const spot = page.spotOf(mention);
  const { kind, language, before, after, isInSpan, index } = spot;
  const isDotted = written.startsWith("./");
  if (kind === "code") {
    const isContinued = /[\\^]\s*$|[^`]`$/.test(page.lines[index - 1].text);
    const startsCommand = /(?:^\s*(?:\$ )?|&& |\$\()["']?$/.test(before);
    // A block with no language may be a list of files.
    const hasArguments = /^"?(?: [^\s#—–→←-]| --?\w|$)/.test(after);
    const isCommand = isShell(spot) ||
      (language === "" && (isDotted || (hasArguments && before === "")));
    return isCommand && startsCommand && !isContinued ? "error" : undefined;
  }
  if (kind !== "prose" || isLink) return undefined;
  // Inside the backticks, "run" belongs to another program, as in `uv run`.
  const order = isInSpan
    ? /(?:\b(?:run|execute)|запусти):? `"?$/i
    : /(?:^|[.:*-] |\b(?:then|and|to|first) )(?:run|execute|запусти):? "?$/i;
  const isSynopsis = isInSpan && /`"?$/.test(before) &&
    (isDotted || /^"? +\S/.test(after));
  return order.test(before) || isSynopsis ? "warning" : undefined;
}

interface Script {
  name: string;
  path: string;
  text: string;
  line: number;
  severity: Severity;
}

/** The surest mention of each script that is run directly. */
const runsIn = onceEach((skill: ParsedSkill): Script[] => {
  const mentions = mentionsOf(skill).filter(({ path }) =>
    skill.texts.has(path) && /^scripts\/|\.sh$/.test(path) &&
    !NOT_A_PROGRAM.test(path)
  );
  return groupBy(mentions, ({ path }) => path).flatMap((same) => {
    const first = (level: Severity) =>
      same.find((one) => directRunSeverity(one) === level);
    // Prose only names the script, where a command shows how it is run.
    const isInterpreted = same.some((one) =>
      INTERPRETER.test(one.page.spotOf(one).before)
    );
    const run = first("error") ??
      (isInterpreted ? undefined : first("warning"));
    if (!run) return [];
    const { path: name, page } = run;
    const [path, text] = [child(skill.folder, name), skill.texts.get(name)!];
    return {
      name,
      path,
      text,
      line: page.spotOf(run).line,
      severity: directRunSeverity(run)!,
    };
  });
});

function checkScripts(
  problem: (script: Script, skill: ParsedSkill) => FixableFinding | false,
): BuiltIn["check"] {
  return (skill) =>
    runsIn(skill).flatMap((script) => {
      const { line, severity, path } = script;
      const finding = problem(script, skill);
      return finding ? { line, severity, related: path, ...finding } : [];
    });
}

function lacksExecBit(
  { name, path, text }: Script,
  { body, graph, home }: ParsedSkill,
): FixableFinding | false {
  if (/chmod (?:[ua]?\+x|755)/.test(body)) return false;
  const message = `${name} is run directly, but is not executable`;
  if (graph.checkoutOf(home).keepsUnexecutable(path)) {
    const hint =
      "Git ignores the mode on this disk. Run git update-index --chmod=+x on it.";
    return { message, hint };
  }
  return !isWindows && (stat(path)!.mode & 0o100) === 0 && {
    message,
    hint: "Run chmod +x on it, or name its interpreter.",
    fix: text.startsWith("#!") ? { executable: path } : undefined,
  };
}

export const SCRIPTS: BuiltIn[] = [{
  id: "script-not-executable",
  severity: "error",
  reason:
    "A script that is run with no interpreter needs the exec bit. In a shell block that is an error, and in prose a warning. Under core.fileMode=false, as on Windows, the mode that git records decides, and --fix cannot change that.",
  bad: "(SKILL.md says to run scripts/check.sh, whose mode is 644)",
  good: "(SKILL.md says to run bash scripts/check.sh)",
  fixes: true,
  check: checkScripts(lacksExecBit),
}, {
  id: "script-no-shebang",
  severity: "error",
  reason:
    "Without a #! line, a script that is run directly is handed to the shell, whatever its language. For a shell script that is a warning.",
  bad: "(scripts/check.py is run directly, and starts with import)",
  good: "(scripts/check.py starts with #!/usr/bin/env python3)",
  check: checkScripts(({ name, text }) =>
    !text.startsWith("#!") && {
      ...name.endsWith("sh") && { severity: "warning" },
      message: `${name} is run directly, but does not start with #!`,
      hint: "Make its very first line a shebang, or name its interpreter.",
    }
  ),
}, {
  id: "script-crlf",
  severity: "error",
  reason:
    "With CRLF, the carriage return becomes part of the interpreter's name.",
  bad: "(scripts/check.sh is run directly, and has CRLF line ends)",
  good: "(scripts/check.py has CRLF line ends, and is run by python3)",
  check: checkScripts(({ name, text }) =>
    /^#![^\n]*\r/.test(text) && {
      message: `${name} is run directly, but has CRLF line ends`,
      hint: "Save it with LF, and keep it so with eol=lf in .gitattributes.",
    }
  ),
}, {
  id: "hook-variable-empty",
  severity: "warning",
  reason:
    "Claude Code puts the skill's folder in place of CLAUDE_SKILL_DIR in the body, but not in a hook's command. There the path starts at the root of the disk.",
  bad:
    "hooks:\n  Stop:\n    - hooks:\n        - command: sh ${CLAUDE_SKILL_DIR}/check",
  good:
    "hooks:\n  Stop:\n    - hooks:\n        - command: sh ${CLAUDE_PLUGIN_ROOT}/check",
  check: ({ hooks }) =>
    hooks.flatMap((page) =>
      // `${CLAUDE_SKILL_DIR:-other}` has a fallback.
      matchesIn(page.text, /\$\{?CLAUDE_SKILL_DIR\b(?!:?-)/g).map((
        { index },
      ) => ({
        line: page.spotOf({ offset: index }).line,
        message: "CLAUDE_SKILL_DIR is empty in a hook's command",
        hint:
          "Write ${CLAUDE_PLUGIN_ROOT}. It is the plugin's folder or, outside a plugin, the skill's.",
      }))
    ),
}];
