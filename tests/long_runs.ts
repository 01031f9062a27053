// Pieces that regular expressions may trip over, for tests and for the benchmark.
import { skill } from "./support.ts";

export const PIECES = [
  ..."xA9 \t\n`[](<>.*/\\-_#|!$~:=\"'{я整😀",
  ..."](|](a|](#a) |](a.md) |[a]: |../|a.md |a/|a-|# a\n|- a\n|```\n|<a id=|<!--"
    .split("|"),
  ..."curl |BEGIN |sk-|sk-or-|KEY-|key=|\u200b|references/a |scripts/a.sh |skills/a-b/c.md |/a-b "
    .split("|"),
  ..."see a-b. |the `a-b` skill |<<<<<<< a\n|About |a.b: |!`a` |$1 |run "
    .split("|"),
  ..."`b-c`, |`b-c`, `a-b` |assets/a b |```md\n```sh\n|`a` |- `b-c`\n".split(
    "|",
  ),
];

/** A skill and its sibling, with `text` in every place that lint reads. */
export const holding = (text) => ({
  "a/SKILL.md": skill(
    "a",
    `About ${text.slice(0, text.length / 64).replaceAll("\n", "\n  ")}`,
    "",
    `See references/b.md and scripts/c.sh.\n${text}.`,
  ),
  "a/references/b.md": text,
  "a/scripts/c.sh": text,
  "b-c/SKILL.md": skill("b-c", "Keeps the house in order"),
});
