// Lists the built-in rules, and describes one for docs/rules.md and `--explain`.
import type { BuiltInRule } from "../built_in.ts";
import { CONTENT_RULES } from "./content.ts";
import { DISCOVERY_RULES } from "./discovery.ts";
import { FILE_RULES } from "./files.ts";
import { INVOCATION_RULES } from "./invocation.ts";
import { KEY_RULES } from "./keys.ts";
import { PORTABILITY_RULES } from "./portability.ts";
import { SAFETY_RULES } from "./safety.ts";
import { SCRIPT_RULES } from "./scripts.ts";
import { SYNTAX_RULES } from "./syntax.ts";
import { TRIGGER_RULES } from "./triggers.ts";

/** The key under `metadata` that lists the rules a skill opts out of. */
export const IGNORE_KEY = "skillcat-ignore";

/** Only `--base` runs these. Their checks are in lint/base/. */
const CHANGE_RULES: BuiltInRule[] = [{
  id: "path-gone",
  severity: "warning",
  reason:
    "With --base: a skill names a path that the change deleted or moved, or any file names an old path of a skill or its files.",
  bad: "(SKILL.md names src/db.ts, which is now src/store/db.ts)",
  good: "(SKILL.md names src/store/db.ts)",
}, {
  id: "skill-gone",
  severity: "warning",
  reason:
    "With --base: a file still calls or lists a removed or renamed skill. Changelogs and everyday words pass.",
  bad: "(AGENTS.md says to run /deploy, which is now ship)",
  good: "(AGENTS.md says to run /ship)",
}, {
  id: "trigger-files-gone",
  severity: "warning",
  reason:
    "With --base: at least half of a glob's files moved where none of the skill's globs match.",
  bad: "(a skill has the glob db/**, and db/ is now store/)",
  good: "(it has store/**)",
}];

/** The rules by subject, in the order of docs/rules.md. */
export const GROUPS: Record<string, BuiltInRule[]> = {
  "Discovery": DISCOVERY_RULES,
  "Front matter": [...SYNTAX_RULES, ...KEY_RULES],
  "Description and body": CONTENT_RULES,
  "Files and siblings": [...FILE_RULES, ...SCRIPT_RULES],
  "Changes": CHANGE_RULES,
  "Triggers": TRIGGER_RULES,
  "Safety": SAFETY_RULES,
  "Portability": [...PORTABILITY_RULES, ...INVOCATION_RULES],
  "Lint itself": [{
    id: "ignore-unused",
    severity: "warning",
    reason:
      "An unused opt-out is mistyped or outdated, and would hide the next real finding.",
    bad: `metadata:\n  ${IGNORE_KEY}: body-too-long`,
    good: `name: ship\nmetadata:\n  ${IGNORE_KEY}: name-mismatch`,
  }],
};

export const RULES: BuiltInRule[] = Object.values(GROUPS).flat();

/** Returns the rule's entry in docs/rules.md. */
export function describeRule(rule: BuiltInRule): string {
  return `### ${rule.id}\n\n${summariseRule(rule)}`;
}

/** Returns plain text, with the examples. */
export function explainRule(rule: BuiltInRule): string {
  const indent = (example: string) => example.replaceAll("\n", "\n      ");
  const examples = `Bad:  ${indent(rule.bad)}\nGood: ${indent(rule.good)}`;
  return `${rule.id}\n\n${summariseRule(rule)}\n\n${examples}`;
}

function summariseRule({ severity, strict, fixes, reason }: BuiltInRule) {
  const traits = [severity[0].toUpperCase() + severity.slice(1)];
  if (strict) traits.push(`${strict} with --strict`);
  if (fixes) traits.push("fixable with --fix");
  return `${traits.join("; ")}. ${reason}`;
}
