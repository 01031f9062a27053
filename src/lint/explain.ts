// Describes a rule, for docs/rules.md and for `--explain`.
import type { BuiltInRule } from "./built_in.ts";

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
