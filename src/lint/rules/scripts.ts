// The scripts that a SKILL.md has the agent run.
import { child } from "../../host/paths.ts";
import { stat } from "../../host/read.ts";
import { isWindows } from "../../host/runtime.ts";
import type { Severity } from "../../skills/diagnostic.ts";
import { onceEach } from "../../text/once_each.ts";
import type { BuiltIn, FixableFinding } from "../built_in.ts";
import { type Mention, mentionsOf } from "../graph/mentions.ts";
import type { ParsedSkill } from "../parsed_skill.ts";

const SHELLS = /^(?:|sh|bash|zsh|shell|console|terminal)$/;

const INTERPRETER =
  /\b(?:py(?:thon[\d.]*)?|(?:ba|z)?sh|node|ruby|perl|php|tsx|bun|(?:uv|poetry|pipenv|pdm|deno|bun) run)(?: -\S+(?: [\w.=,-]+)?){0,4} ["']?$/;

const NOT_A_PROGRAM = /\.(?!(?:[bz]?a?sh|py|rb|pl|php|[cm]?[jt]s)$)\w+$/;

/**
 * How sure it is that the path stands where a command starts, and not after an
 * interpreter. In prose, the agent may well choose one itself.
 */
function directRunSeverity(mention: Mention): Severity | undefined {
  const { path, isDotted } = mention;
  if (!/^scripts\/|\.sh$/.test(path) || NOT_A_PROGRAM.test(path)) return;
  const { form, language, before, after } = mention;
  if (form === "fence") {
    const isCommand = SHELLS.test(language) &&
      !/[\\`^]\s*$/.test(mention.neighbours[0].replace(/```$/, "")) &&
      /(?:^\s*(?:\$ )?|&& |\$\()"?$/.test(before) &&
      (language !== "" || isDotted ||
        /^"?(?: [^\s#—–→←-]| --?\w|$)/.test(after) && before === "");
    return isCommand ? "error" : undefined;
  }
  // Inside the backticks, "run" belongs to another program, as in `uv run`.
  const order = form === "code"
    ? /(?:\b(?:run|execute)|запусти):? `"?$/i
    : /(?:^|[.:*-] |\b(?:then|and|to|first) )(?:run|execute|запусти):? "?$/i;
  if (form !== "link" && order.test(before)) return "warning";
  const isSynopsis = form === "code" && /`"?$/.test(before) &&
    (isDotted || /^"? +\S/.test(after));
  return isSynopsis ? "warning" : undefined;
}

/** The surest mention of each script that is run directly. */
const runsIn = onceEach((skill: ParsedSkill) => {
  const runs = new Map<string, { line: number; severity: Severity }>();
  const interpreted = new Set(
    mentionsOf(skill).filter(({ before }) => INTERPRETER.test(before))
      .map(({ path }) => path),
  );
  for (const mention of mentionsOf(skill)) {
    const severity = skill.texts.has(mention.path) &&
      directRunSeverity(mention);
    // Prose only names the script, where a command shows how it is run.
    if (severity === "warning" && interpreted.has(mention.path)) continue;
    const known = runs.get(mention.path)?.severity;
    if (severity && known !== severity && known !== "error") {
      runs.set(mention.path, { line: mention.line, severity });
    }
  }
  return runs;
});

interface Script {
  name: string;
  path: string;
  text: string;
}

/** A check of each script that SKILL.md has the agent run with no interpreter. */
function checkScripts(
  problem: (
    script: Script,
    skill: ParsedSkill,
  ) => Omit<FixableFinding, "line"> | false,
): BuiltIn["check"] {
  return (skill) => {
    return [...runsIn(skill)].flatMap(([name, run]) => {
      const path = child(skill.folder, name);
      const finding = problem(
        { name, path, text: skill.texts.get(name)! },
        skill,
      );
      return finding ? { ...run, ...finding, related: path } : [];
    });
  };
}

export const SCRIPTS: BuiltIn[] = [{
  id: "script-not-executable",
  severity: "error",
  reason:
    "A script that is run with no interpreter needs the exec bit. In a shell block that is an error, and in prose a warning. Not checked on Windows.",
  bad: "(SKILL.md says to run scripts/check.sh, whose mode is 644)",
  good: "(SKILL.md says to run bash scripts/check.sh)",
  fixes: true,
  check: checkScripts(({ name, path, text }, { body }) =>
    !isWindows && (stat(path)!.mode & 0o100) === 0 &&
    !/chmod (?:[ua]?\+x|755)/.test(body) && {
      message: `${name} is run directly, but is not executable`,
      hint: `Run chmod +x on it, or name its interpreter.`,
      fix: text.startsWith("#!") ? { executable: path } : undefined,
    }
  ),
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
}];
