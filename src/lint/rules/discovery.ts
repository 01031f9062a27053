// These are met while finding and reading the skills, so most have no check.
import { linkTarget } from "../../host/read.ts";
import { SEVERITIES } from "../../skills/diagnostic.ts";
import { quote } from "../../text/escape.ts";
import type { BuiltIn } from "../built_in.ts";
import { findDrift } from "./copies.ts";
import { checkPlugins } from "./plugins.ts";

/** The id and severity of a finding that a scan knows too. */
export function scanRule(
  id: keyof typeof SEVERITIES,
): Pick<BuiltIn, "id" | "severity"> {
  return { id, severity: SEVERITIES[id] };
}

export const DISCOVERY: BuiltIn[] = [{
  ...scanRule("no-skills"),
  reason:
    "A run that checks nothing must not pass: the path is probably wrong.",
  bad: "(lint is given an empty directory)",
  good: "(lint is given the directory that holds the skills' folders)",
}, {
  ...scanRule("directory-missing"),
  reason: "A path that was asked for by name must exist.",
  bad: "(lint is given skils/, a mistyped path)",
  good: "(lint is given skills/)",
}, {
  ...scanRule("directory-is-skill"),
  reason:
    "A SKILL.md beside the skills' folders belongs to no skill, and is never listed.",
  bad: "(skills/SKILL.md beside skills/tidy/SKILL.md)",
  good: "(skills/README.md beside skills/tidy/SKILL.md)",
}, {
  ...scanRule("wrong-file-name"),
  reason:
    "Harnesses load only a file named exactly SKILL.md, in a folder of its own.",
  bad: "(skills/tidy/skill.md, or skills/tidy.md with front matter)",
  good: "(skills/tidy/SKILL.md)",
  fixes: true,
}, {
  ...scanRule("too-deep"),
  reason:
    "Without --recursive, and in several harnesses, only folders directly under the skills directory are skills.",
  bad: "(skills/data/explain/SKILL.md)",
  good: "(skills/explain/SKILL.md)",
}, {
  id: "plugin-skill-lost",
  severity: "warning",
  reason:
    "An entry under skills in a Claude plugin's manifest or marketplace must start with ./ and lead to a skill's folder, or to a directory of them. A SKILL.md directly in the plugin's skills/ hides those below it. With --harness claude-code, a nested skill that no entry lists is reported too.",
  bad: "(plugin.json lists ./skills/ops/deploy, which is now ./skills/deploy)",
  good: "(plugin.json lists ./skills/deploy)",
  checkProject: checkPlugins,
}, {
  ...scanRule("dangling-link"),
  reason:
    "A symbolic link whose target has moved hides a skill, or one of its files. One into node_modules is info.",
  bad: "(skills/old links to a folder that is gone)",
  good: "(skills/tidy links to a folder elsewhere)",
  check: ({ contents }) =>
    contents.filter(({ kind }) => !kind).map(({ path }) => ({
      path,
      cited: linkTarget(path),
      message: `The link to ${quote(linkTarget(path) ?? "")} leads nowhere`,
      hint: "Point it at the file, or remove it.",
    })),
}, {
  ...scanRule("link-as-text"),
  reason:
    "In a clone with core.symlinks=false, the default on Windows, a link is a text file, and the skill behind it is not found there.",
  bad: "(skills/tidy is a file that holds ../../kit/tidy)",
  good: "(skills/tidy links to ../../kit/tidy)",
}, {
  ...scanRule("duplicate-name"),
  reason:
    "Of two skills with one name, only the first is listed. Across skills directories that may be meant, so it is a warning. Copies in different harnesses' directories pass; with --recursive, a copy in another directory is taken for a mirror or a translation.",
  bad: "(skills/a and skills/b both have name: deploy)",
  good: "(en/deploy and ru/deploy both have name: deploy)",
}, {
  ...scanRule("copies-differ"),
  reason:
    "Each harness loads its own copy of a skill, so after an edit to one copy, agents are told different things. All its files are compared. A harness's name or folder, line ends, and a stub that only points to the source make no difference.",
  bad: "(.agents/skills/ui and .claude/skills/ui have different steps)",
  good: "(one says Codex where the other says Claude)",
  check: findDrift,
}, {
  ...scanRule("unreadable"),
  reason: "What cannot be read can be neither used nor checked.",
  bad: "(SKILL.md is a folder or a pipe, or its mode forbids reading)",
  good: "(SKILL.md is a plain file)",
  check: ({ contents }) =>
    contents.filter(({ failure }) => failure).map(({ path, failure }) => ({
      path,
      severity: "warning",
      message: `Not checked: ${failure}`,
      hint: "Make it readable, or move it nearer to SKILL.md.",
    })),
}, {
  ...scanRule("unwritable"),
  reason: "A fix that could not be written must not pass for done.",
  bad: "(--fix in a folder that is read-only)",
  good: "(--fix in a folder that may be written)",
}, {
  ...scanRule("file-too-large"),
  reason:
    "A text file over 5 MiB is not read, and no agent could read it either.",
  bad: "(references/dump.md has 6 MiB)",
  good: "(references/dump.md has 1 MiB)",
}, {
  ...scanRule("depth-limit"),
  reason: "--recursive goes 8 levels down, and says where it stopped.",
  bad: "(a folder 9 levels down)",
  good: "(a skill 8 levels down)",
}, {
  ...scanRule("folder-limit"),
  reason:
    "A search ends after 200,000 folders, so that a wrong path cannot stall it.",
  bad: "(lint --recursive is given a whole disk)",
  good: "(lint --recursive is given a repository)",
}];
