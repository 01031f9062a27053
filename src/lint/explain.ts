import type { BuiltIn } from "./built_in.ts";

/** A rule's entry in docs/rules.md, which `--explain` prints too. */
export function explainRule(rule: BuiltIn): string {
  const { id, severity, strict, fixes, reason, bad, good } = rule;
  const traits = [
    severity,
    strict && `${strict} with --strict`,
    fixes && "--fix can mend it",
  ];
  const example = (label: string, text: string) =>
    `${label.padEnd(6)}${text.replaceAll("\n", "\n      ")}`;
  return `### ${id}

${
    traits.filter(Boolean).join("; ").replace(/^./, (first) =>
      first.toUpperCase())
  }. ${reason}

\`\`\`text
${example("Bad:", bad)}
${example("Good:", good)}
\`\`\``;
}
