// Writes docs/rules.md from the rules themselves.
import { describeRule, GROUPS } from "../src/lint/rules/all.ts";

const sections = Object.entries(GROUPS).flatMap(([title, rules]) => [
  `## ${title}`,
  ...rules.map(describeRule),
]);

await Deno.writeTextFile(
  "docs/rules.md",
  `# Rules

An error means that a skill will not load or will not work. Opinions are warnings or info.
\`skillcat lint --explain ID\` shows a bad and a good example, and [Lint](lint.md) says how to change a level or opt out.
\`deno task docs\` writes this page from the code.

${sections.join("\n\n")}
`,
);
