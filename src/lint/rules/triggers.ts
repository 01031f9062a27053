// Triggers that can never fire.
import { NATIVE_DIRS } from "../../harnesses/all.ts";
import { resolve } from "../../host/paths.ts";
import {
  findSkills,
  openProject,
  type Project,
} from "../../project/project.ts";
import { readText } from "../../skills/read.ts";
import { survey } from "../../skills/scan.ts";
import type { Skill } from "../../skills/skill.ts";
import { readTriggers } from "../../skills/triggers.ts";
import { didYouMean } from "../../text/did_you_mean.ts";
import { quote } from "../../text/escape.ts";
import type { BuiltIn } from "../built_in.ts";
import type { LintDiagnostic } from "../diagnostic.ts";
import type { Finding } from "../rule.ts";
import { scanRule } from "./discovery.ts";

export const TRIGGERS: BuiltIn[] = [{
  ...scanRule("trigger-invalid"),
  reason:
    "A trigger that is malformed, or past a limit, never points at the skill.",
  bad: 'paths: "src/[z-a]*.go"',
  good: 'paths: "src/**/*.{go,mod}, Makefile"',
  check({ front }) {
    const findings: Finding[] = [];
    readTriggers(front, (message, line) =>
      findings.push({
        line,
        message,
        hint: "Write a list of short texts, or one text with commas.",
      }));
    return findings;
  },
}, {
  id: "trigger-skill-missing",
  severity: "warning",
  reason:
    "Triggers in the project's skillcat.json do nothing once their skill is renamed or removed. A plugin's skill, such as kit:review, is not checked, as each user has other plugins.",
  bad: "(skillcat.json has triggers for deplyo)",
  good: "(skillcat.json has triggers for deploy)",
}];

/** The entries in the project's settings that name no skill. Undefined when `checked` is only a part of the project. */
export function findIdleTriggers(
  { settings, sources, root, cwd }: Project,
  checked: Skill[],
): LintDiagnostic[] | undefined {
  if (sources.triggers?.kind !== "project") return undefined;
  const whole = findSkills(openProject(undefined, { cwd }, { isShared: true }));
  const paths = new Set(checked.map(({ path }) => path));
  if (!whole.skills.every(({ path }) => paths.has(path))) return undefined;

  const natives = survey(
    NATIVE_DIRS.map((dir) => ({
      path: resolve(root, dir),
      isNamed: false,
    })),
    { recursive: true },
  );
  const names = [...checked, ...whole.excluded, ...natives.skills].map((
    { name },
  ) => name);
  const path = sources.triggers.name;
  const text = readText(path);
  const lineOf = (name: string) =>
    text.slice(0, text.indexOf(quote(name), text.indexOf('"triggers"')) + 1)
      .split("\n").length;
  return Object.keys(settings.triggers!)
    .filter((name) => !name.includes(":") && !names.includes(name))
    .map((name) => ({
      rule: "trigger-skill-missing",
      severity: "warning",
      path,
      line: lineOf(name),
      subject: name,
      message: `There are triggers for ${
        quote(name)
      }, but the project has no such skill${didYouMean(name, names)}`,
      hint:
        "Correct the name or remove the entry. A personal skill's triggers belong in your own settings.",
    }));
}
