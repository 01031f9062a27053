// The figures for real conversations in docs/suggestions.md, as a gate. Each
// prompt goes, in order, through the hook that `init` sets up for Claude Code.
import assert from "node:assert/strict";
import fs from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { HARNESSES } from "../../src/harnesses/all.ts";
import { decide } from "../../src/hook/decide.ts";
import { loadHookContext } from "../../src/hook/load.ts";
import { NOTHING_HELD } from "../../src/hook/recall.ts";
import { printTable } from "../bench/measure.ts";
import { read, tree } from "../support.ts";
import { corpusAt, rowsOf } from "./corpus.ts";
import { percent, share } from "./prompts.ts";

const corpus = corpusAt(Deno.args[0]);
const root = resolve(Deno.args[2] ?? `${corpus.root}/../conversations`);
const projects = fs.readdirSync(root).sort();
const harness = HARNESSES["claude-code"];
Deno.env.set("HOME", tree());
for (const name of ["XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR"]) {
  Deno.env.delete(name);
}

/** Returns each turn, with the skills pointed at on it (`now`) and in its conversation so far (`soFar`). */
function replay(turns, dirs, settings) {
  const cwd = tree({
    ".git/": "",
    "skillcat.json": JSON.stringify({
      onChange: true,
      suggest: true,
      ...settings,
    }),
  });
  const context = loadHookContext(harness, { dirs }, { folders: [cwd] });
  const sender = "init";
  const empty = { ...NOTHING_HELD, canDetectLoss: true };
  const { list } = decide({ moment: "start", sender }, harness, context, empty);
  const start = { ...empty, lists: [{ ...list, sender }] };
  const pointedByConversation = new Map();
  return turns.map((turn) => {
    const pointed = pointedByConversation.get(turn.conversation) ?? [];
    const { pointers } = decide(
      { moment: "prompt", prompt: turn.prompt, sender },
      harness,
      context,
      { ...start, pointed },
    );
    const now = pointers.map(({ skill }) => skill.name);
    const soFar = [...pointed, ...now];
    pointedByConversation.set(turn.conversation, soFar);
    return { ...turn, now, soFar };
  });
}

function computeFigures(turns) {
  const withNeeds = turns.filter(({ needs }) => needs.length > 0);
  const fits = turns.map(({ now, needs, fine }) =>
    now.map((name) => needs.includes(name) || fine.includes(name))
  );
  return [
    ...["soFar", "now"].map((when) =>
      share(
        withNeeds,
        (turn) => turn.needs.some((name) => turn[when].includes(name)),
      )
    ),
    share(fits, (all) => all.includes(false)),
    share(fits.flat(), Boolean),
  ];
}

/** Prints each project's figures, and returns those of all turns together. */
function measure(title, getSettings) {
  const replays = projects.map((project) =>
    replay(
      rowsOf(root, project, "turns.jsonl"),
      [`${root}/${project}/skills`, `${corpus.repos}/obra+superpowers/skills`],
      getSettings(project),
    )
  );
  const rows = [...replays, replays.flat()].map(computeFigures);
  printTable(
    title,
    ["Project", "Needed skill, by then", "On that turn", "Distracted", "Fit"],
    rows.map((figures, at) => [
      projects[at] ?? "All",
      ...figures.map((figure) =>
        Number.isNaN(figure) ? "none" : percent(figure)
      ),
    ]),
  );
  return rows.at(-1);
}

test("with triggers, the needed skill is pointed at and few turns are distracted", () => {
  const [needed, , distracted, fit] = measure("With triggers", (project) => ({
    triggers: JSON.parse(read(root, project, "triggers.json")),
  }));
  assert.ok(needed >= 0.35 && distracted <= 0.03 && fit >= 0.8);
});

test("without triggers, hardly a turn is distracted, unless every skill is guessed at", () => {
  const [, , distracted] = measure("Without triggers", () => ({}));
  const [, , guessing] = measure("Guessing at all", () => ({ guess: "all" }));
  assert.ok(distracted <= 0.02 && guessing > distracted);
});

test("among 802 skills, few real turns get a guess, and the authors' prompts get their skill", () => {
  const turns = projects.flatMap((project) =>
    rowsOf(root, project, "turns.jsonl")
  );
  const pointed = share(
    replay(turns, [corpus.flat]),
    ({ now }) => now.length > 0,
  );
  const found = share(
    replay(
      corpus.prompts.map((row, conversation) => ({ ...row, conversation })),
      [corpus.flat],
    ),
    ({ now, skill }) => now.includes(skill),
  );
  console.log(
    `Real turns with a pointer: ${
      percent(pointed)
    }; prompts with their skill: ${percent(found)}`,
  );
  assert.ok(pointed <= 0.1 && found >= 0.76);
});
