// Asserts on what each real harness sends to its model. Started by main.ts.
import assert from "node:assert/strict";
import fs from "node:fs";
import { scan } from "../../../mod.ts";
import { renderWithinBudget } from "../../../src/catalogue/render.ts";
import { limitBudgetToCap } from "../../../src/hook/load.ts";
import { HARNESSES } from "../../../src/harnesses/all.ts";
import { put, skill } from "../../support.ts";
import { copies, scenario } from "../conversation.ts";
import { DRIVERS } from "../drivers.ts";

for (const [name, driver] of Object.entries(DRIVERS)) {
  const harness = HARNESSES[name];

  scenario(
    name,
    "each turn has the current catalogue and no body",
    async (at) => {
      await at.install("--every-turn");
      const first = await at.turn("first-prompt");
      assert.equal(copies(first), 1);
      assert.ok(!first.includes("BODY-TEXT"));
      put(at.dir, { "added/SKILL.md": skill("added", "Came between turns") });
      const second = await at.turn("second-prompt");
      assert.ok(second.includes("- added: Came between turns"));
      assert.equal(copies(second), harness.keepsEveryInjection ? 2 : 1);
    },
  );

  scenario(
    name,
    "800 skills arrive untruncated, with the prompt's",
    async (at) => {
      const zoo = "Feeds giraffes, on the schedule that the keepers have set";
      put(at.dir, { "zoo/SKILL.md": skill("zoo", zoo) });
      for (let n = 0; n < 798; n++) {
        const text = `Ведёт журнал ${n} and keeps its ledger in order. `.repeat(
          3,
        );
        put(at.dir, { [`ledger-${n}/SKILL.md`]: skill(`ledger-${n}`, text) });
      }
      await at.install("--user", "--every-turn");
      const prompt = "put the giraffes in the ledger";
      const request = await at.turn(prompt);
      const sent = renderWithinBudget(scan(at.dir), {
        ...limitBudgetToCap(harness),
        prompt,
      })
        .text;
      assert.ok(request.includes(sent.trimEnd()));
      assert.ok(request.includes(`- zoo: ${zoo}`));
    },
  );

  scenario(name, "with the script deleted, the prompt arrives", async (at) => {
    await at.install();
    fs.rmSync(`${at.HOME}/.local/share/skillcat`, { recursive: true });
    assert.equal(copies(await at.turn("first-prompt")), 0);
  });

  scenario(
    name,
    "a suggestion arrives with its prompt, and thanks get none",
    async (at) => {
      put(at.dir, {
        "zoo/SKILL.md": skill("zoo", "Feeds giraffes and zebras"),
      });
      await at.install("--guess=all");
      assert.ok(!(await at.turn("thanks a lot")).includes("may fit"));
      const request = await at.turn("time to feed the giraffes");
      const [before, after] = [
        request.slice(0, request.indexOf("time to feed")),
        request.slice(request.indexOf("time to feed")),
      ];
      assert.ok(!before.includes("may fit"));
      assert.ok(
        after.includes(
          `1. zoo: Feeds giraffes and zebras (${at.dir}/zoo/SKILL.md)`,
        ),
      );
    },
  );

  if (driver.subagent) {
    scenario(name, "a subagent gets the catalogue", async (at, model) => {
      await at.install();
      model.answers.push({ tool: driver.subagent("inner-prompt") });
      if (driver.wait) {
        model.answers.push({ tool: driver.wait }, { tool: driver.wait });
      }
      await at.turn("outer-prompt");
      const inner = model.requests.find((text) =>
        text.includes("inner-prompt") && !text.includes("outer-prompt")
      );
      assert.ok(inner, "the harness started no subagent");
      assert.equal(copies(inner), 1);
    });
  }

  if (harness.keepsEveryInjection) {
    scenario(
      name,
      "install sends one copy in three turns",
      async (at, model) => {
        await at.install();
        await at.turn("first-prompt");
        await at.turn("second-prompt");
        model.answers.push({ tokens: driver.fullContext });
        const third = await at.turn("third-prompt");
        assert.ok(third.includes("first-prompt"));
        assert.equal(copies(third), 1);
        if (!driver.fullContext) return;

        const fourth = await at.turn("fourth-prompt");
        assert.ok(model.requests.length > 1, "the harness did not compact");
        assert.equal(copies(fourth), 1);
      },
    );
  }
}

scenario(
  "claude-code",
  "its notice of a background task gets nothing",
  async (at, model) => {
    await at.install("--every-turn");
    const [background, wait] = [{ command: "true", run_in_background: true }, {
      command: "sleep 1",
    }];
    model.answers.push(
      ...[background, wait].map((input) => ({ tool: { name: "Bash", input } })),
    );
    const request = await at.turn("first-prompt", {
      flags: ["--allowedTools", "Bash"],
    });
    assert.ok(
      request.includes("<task-notification>\n<task-id>"),
      "the harness gave no notice",
    );
    assert.equal(copies(request), 1);
  },
);
