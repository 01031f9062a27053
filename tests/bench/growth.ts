// Whether lint's time grows in step with its input.
import { lint, listTickets } from "../../mod.ts";
import { holding, PIECES } from "../long_runs.ts";
import { skill, tree } from "../support.ts";
import { printTable, time } from "./measure.ts";

const many = (count, make) =>
  Array.from({ length: count }, (_, at) => make(at));
const withBody = (body) => ({ "a/SKILL.md": skill("a", "b", "", body) });

/** Each takes 1 or 4. */
const SHAPES = {
  "3,000 references in a chain": (size) => ({
    ...withBody("See references/0.md"),
    ...Object.fromEntries(
      many(750 * size, (at) => [`a/references/${at}.md`, `[a](${at + 1}.md)`]),
    ),
  }),
  "16,000 dead links on one line": (size) =>
    withBody(many(4000 * size, (at) => `[a](references/${at}.md)`).join(" ")),
  "16,000 absent skills": (size) =>
    holding(many(4000 * size, (at) => `Use the \`b-${at}\` skill.`).join("\n")),
  ...Object.fromEntries(PIECES.map((piece) => [
    `256 KiB of ${JSON.stringify(piece)}`,
    (size) => holding(piece.repeat(size * 2 ** 16 / piece.length)),
  ])),
};

export function benchGrowth() {
  const options = { harness: ["claude-code", "codex", "copilot"] };
  const rows = Object.entries(SHAPES).map(([title, make]) => {
    const [small, large] = [1, 4].map((size) => {
      const dir = tree({ ".git/": "", ...make(size) });
      return Math.min(...many(2, () => time(() => lint(dir, options))));
    });
    return [title, large, large / small];
  });
  const worst = (column) =>
    rows.slice(3).sort((a, b) => b[column] - a[column]).slice(0, 3);
  printTable(
    `Lint's growth (linear is 4×): three shapes, and the worst of ${PIECES.length} repeated pieces`,
    ["Input", "ms", "× a quarter of it"],
    [...new Set([...rows.slice(0, 3), ...worst(1), ...worst(2)])].map((
      [title, ms, growth],
    ) => [title, ms.toFixed(0), growth.toFixed(1)]),
  );
}

export function benchTicketGrowth() {
  const [small, large] = [500, 2000].map((count) => {
    const tickets = tree(Object.fromEntries(many(count, (at) => [
      `${at}.md`,
      `---\nhits: 1\ntitle: Release tag ${at} was not pushed\n---\n`,
    ])));
    return Math.min(...many(3, () => time(() => listTickets({ tickets }))));
  });
  printTable(
    "Growth of ticket list (linear is 4×)",
    ["Input", "ms", "× a quarter of it"],
    [["2,000 similar tickets", large.toFixed(0), (large / small).toFixed(1)]],
  );
}
