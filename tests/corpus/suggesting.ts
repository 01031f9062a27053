// Checks that the figures in docs/suggestions.md still hold.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { render, search, suggest } from "../../mod.ts";
import { printTable } from "../bench/measure.ts";
import { injected, read, ROOT, run, tree } from "../support.ts";
import { corpusAt } from "./corpus.ts";
import { mean, percent, promptSets, share } from "./prompts.ts";

const corpus = corpusAt(Deno.args[0]);
const sets = promptSets(corpus, Deno.args[1] ?? `${corpus.root}/../triggers`);

const findPlace = (catalogue, prompt, name) =>
  suggest(catalogue, prompt).findIndex(({ skill }) => skill.name === name);

/** Whether the catalogue shows the skill's whole description, or at least 80 characters of it. */
function isDescribed(catalogue, prompt, name) {
  const line = render(catalogue, { budget: 10_000, prompt }).split("\n").find((
    line,
  ) => line.startsWith(`- ${name}: `));
  return line !== undefined &&
    (!line.includes("…") ||
      line.replaceAll("…", "").length - name.length - 4 >= 80);
}

test("the needed skill is suggested, and ordinary messages are left alone", () => {
  const rows = sets.map(({ title, catalogue, prompts, ordinary }) => {
    const places = prompts.map(({ prompt, skill }) =>
      findPlace(catalogue, prompt, skill)
    );
    return [
      `${title} (${catalogue.skills.length})`,
      share(places, (place) => place >= 0),
      share(places, (place) => place === 0),
      share(ordinary, (prompt) => suggest(catalogue, prompt).length > 0),
      share(
        prompts,
        ({ prompt, skill }) => isDescribed(catalogue, prompt, skill),
      ),
    ];
  });
  const [suggested, first, noise, described] = [1, 2, 3, 4].map((at) =>
    mean(rows.map((row) => row[at]))
  );
  printTable(
    "Suggestions",
    ["Skills", "Suggested", "First", "Ordinary messages", "Described"],
    [...rows, ["Mean", suggested, first, noise, described]].map((
      [title, ...figures],
    ) => [title, ...figures.map(percent)]),
  );
  assert.ok(suggested >= 0.84 && first >= 0.74 && noise <= 0.03);
  assert.ok(rows.at(-1)[4] >= 0.96, "the catalogue's recall on the corpus");
});

test("search has the needed skill among its first five", () => {
  const found = share(
    corpus.prompts,
    ({ prompt, skill }) =>
      search(prompt, corpus.flat, { limit: 5 }).results.some(({ name }) =>
        name === skill
      ),
  );
  console.log(percent(found));
  assert.ok(found >= 0.88);
});

test("a paste does not drown the request", () => {
  const log = Array.from(
    { length: 300 },
    (_, at) =>
      `2026-01-05 10:${at % 60}:07 ${
        at % 7 ? "INFO" : "ERROR"
      } worker[${at}] connection to database timed out, retrying request`,
  ).join("\n");
  const pastes = {
    nothing: "",
    log,
    code: read(ROOT, "src/skills/walk.ts"),
    prose: read(ROOT, "LICENSE"),
  };
  const rows = Object.entries(pastes).map(([title, paste]) => {
    const around = (prompt, at) =>
      at % 2 ? `${prompt}\n${paste}` : `${paste}\n${prompt}`;
    const some = (all) => all.filter((_, at) => at % 3 === 0);
    return [
      title,
      mean(
        sets.map(({ catalogue, prompts }) =>
          share(
            some(prompts),
            ({ prompt, skill }, at) =>
              findPlace(catalogue, around(prompt, at), skill) >= 0,
          )
        ),
      ),
      mean(
        sets.map(({ catalogue, ordinary }) =>
          share(
            some(ordinary),
            (prompt, at) => suggest(catalogue, around(prompt, at)).length > 0,
          )
        ),
      ),
    ];
  });
  printTable(
    "Beside a paste",
    ["Pasted", "Suggested", "Ordinary messages"],
    rows.map(([title, ...rest]) => [title, ...rest.map(percent)]),
  );
  for (const [title, suggested] of rows) {
    assert.ok(suggested >= rows[0][1] - 0.05, title);
  }
});

test("20 turns among 802 skills, three of them tasks, cost at most 14 KB", () => {
  const env = { HOME: tree() };
  const prompts = sets[0].ordinary.slice(0, 20);
  // This measures the cost of pointers, so each task is one that gets some.
  for (const turn of [3, 9, 15]) {
    prompts[turn] = corpus.prompts.slice(turn * 14).find(({ prompt }) =>
      suggest(sets.at(-1).catalogue, prompt).length > 0
    ).prompt;
  }
  const sizes = prompts.map((prompt) =>
    Buffer.byteLength(
      injected(
        run("dist/hooks/codex.js", [corpus.flat, "--on-change", "--suggest"], {
          input: JSON.stringify({ session_id: "one", prompt }),
          env,
        }),
      ),
    )
  );
  const total = sizes.reduce((sum, size) => sum + size);
  console.log(`${total} bytes:`, sizes.join(" "));
  assert.ok(total <= 14_000 && [3, 9, 15].every((turn) => sizes[turn] > 0));
});
