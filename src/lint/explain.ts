import type { BuiltIn } from "./built_in.ts";

/** A rule's entry in docs/rules.md. */
export function describeRule(
  { id, severity, strict, fixes, reason }: BuiltIn,
): string {
  const traits = [
    severity,
    strict && `${strict} with --strict`,
    fixes && "--fix can mend it",
  ].filter(Boolean).join("; ");
  return `### ${id}\n\n${traits[0].toUpperCase()}${traits.slice(1)}. ${reason}`;
}

/** The same with examples, for `--explain`. */
export function explainRule(rule: BuiltIn): string {
  const example = (label: string, text: string) =>
    `${label.padEnd(6)}${text.replaceAll("\n", "\n      ")}`;
  return `${describeRule(rule)}

\`\`\`text
${example("Bad:", rule.bad)}
${example("Good:", rule.good)}
\`\`\``;
}
