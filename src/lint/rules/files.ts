// The files that a SKILL.md names.
import { child, dirname, relative } from "../../host/paths.ts";
import { stat } from "../../host/read.ts";
import { isWindows } from "../../host/runtime.ts";
import type { Severity } from "../../skills/diagnostic.ts";
import type { Skill } from "../../skills/skill.ts";
import { groupBy } from "../../text/group_by.ts";
import type { BuiltIn, FixableFinding } from "../built_in.ts";
import type { Mention } from "../mentions.ts";
import { type Broken, brokenMentions } from "../references.ts";
import type { Subject } from "../subject.ts";

function broken(
  kind: Broken["kind"],
  skill: Subject,
  all: readonly Skill[],
): Broken[] {
  return brokenMentions(skill, all).filter((mention) => mention.kind === kind);
}

/** Paths that climb to the same folder are one finding, with one remedy. */
function outside(skill: Subject, all: readonly Skill[]): FixableFinding[] {
  const mentions = broken("outside", skill, all);
  return groupBy(
    mentions,
    ({ found, path }) => `${dirname(found!)} ${path.startsWith("../") || path}`,
  ).map((same) => {
    const [{ path, found, line, severity }, ...others] = same;
    const place = relative(skill.folder, found!);
    const more = others.length > 0
      ? `; also ${others.map(({ path }) => path.split("/").at(-1)).join(", ")}`
      : "";
    return {
      line,
      severity: severity === "info" ? "info" : "warning",
      related: found,
      message: `${path} is outside the skill${
        path === place ? "" : `, at ${place}`
      }${more}`,
      hint: "Copy it into the skill, or name the skill that has it.",
    };
  });
}

const SHELLS = /^(?:|sh|bash|zsh|shell|console|terminal)$/;
const NOT_A_PROGRAM = /\.(?!(?:[bz]?a?sh|py|rb|pl|php|[cm]?[jt]s)$)\w+$/;

/**
 * How sure it is that the path stands where a command starts, and not after an
 * interpreter. A synopsis in backticks is less sure than an order to run it.
 */
function runDirectly(mention: Mention): Severity | undefined {
  const { path, form, language, before, after, isDotted, neighbours } = mention;
  if (!/^scripts\/|\.sh$/.test(path) || NOT_A_PROGRAM.test(path)) return;
  if (form === "fence") {
    const isCommand = SHELLS.test(language) &&
      !/[\\`^]\s*$/.test(neighbours[0].replace(/```$/, "")) &&
      /(?:^\s*(?:\$ )?|&& |\$\()"?$/.test(before) &&
      (language !== "" || isDotted ||
        /^"?(?: [^\s#—–→←-]| --?\w|$)/.test(after) && before === "");
    return isCommand ? "error" : undefined;
  }
  if (
    form !== "link" && /(?:\b(?:run|execute)|запусти):? `?"?$/i.test(before)
  ) return "error";
  const isSynopsis = form === "code" && /`"?$/.test(before) &&
    (isDotted || /^"? +\S/.test(after));
  return isSynopsis ? "warning" : undefined;
}

interface Script {
  name: string;
  path: string;
  text: string;
}

/** A check of each script that SKILL.md has the agent run with no interpreter. */
function scripts(
  problem: (
    script: Script,
    skill: Subject,
  ) => Omit<FixableFinding, "line"> | false,
): BuiltIn["check"] {
  return (skill) => {
    const runs = new Map<string, { line: number; severity: Severity }>();
    for (const mention of skill.mentions) {
      const severity = runDirectly(mention);
      if (!severity || !skill.texts.has(mention.path)) continue;
      const known = runs.get(mention.path)?.severity;
      if (known !== severity && known !== "error") {
        runs.set(mention.path, { line: mention.line, severity });
      }
    }
    return [...runs].flatMap(([name, run]) => {
      const path = child(skill.folder, name);
      const finding = problem(
        { name, path, text: skill.texts.get(name)! },
        skill,
      );
      return finding ? { ...run, ...finding, related: path } : [];
    });
  };
}

export const FILES: BuiltIn[] = [{
  id: "file-missing",
  severity: "error",
  reason:
    "The agent is sent to a file that is not there. A link or a path from a skill variable is an error; a path in backticks, prose or a fence is a warning; one that may be in the user's project is info. Globs, placeholders and examples pass.",
  bad: "See [the API](references/api.md).",
  good:
    "Write links as `[the API](references/api.md)`, and read `references/*.md`.",
  check: (skill, all) =>
    broken("missing", skill, all).map(({ path, line, severity }) => ({
      line,
      severity,
      message: `${path} is not ${
        path.startsWith("../") ? "there" : "in the skill"
      }`,
      hint: "Add the file, correct the path, or remove the mention.",
    })),
}, {
  id: "file-case",
  severity: "error",
  reason: "The path works on macOS and Windows, and fails on Linux.",
  bad: "(SKILL.md links references/API.md; the file is references/api.md)",
  good: "(SKILL.md links references/api.md)",
  check: (skill, all) =>
    broken("case", skill, all).map(({ path, line, found }) => ({
      line,
      related: found,
      message: `${path} differs in letter case from the file`,
      hint: `Write ${relative(skill.folder, found!)}.`,
    })),
}, {
  id: "file-outside",
  severity: "warning",
  reason:
    "The file is in a sibling skill or higher up in the repository, so it is gone once the skill is installed alone. A pointer to another skill by name passes.",
  bad: "(SKILL.md links ../../docs/api.md)",
  good: "(SKILL.md says: see references/api.md in the pdf skill)",
  check: outside,
}, {
  id: "script-not-executable",
  severity: "error",
  reason:
    "A script that is run with no interpreter needs the exec bit. Not checked on Windows.",
  bad: "(SKILL.md says to run scripts/check.sh, whose mode is 644)",
  good: "(SKILL.md says to run bash scripts/check.sh)",
  fixes: true,
  check: scripts(({ name, path, text }, { body }) =>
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
  check: scripts(({ name, text }) =>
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
  check: scripts(({ name, text }) =>
    /^#![^\n]*\r/.test(text) && {
      message: `${name} is run directly, but has CRLF line ends`,
      hint: "Save it with LF, and keep it so with eol=lf in .gitattributes.",
    }
  ),
}];
