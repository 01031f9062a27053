import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { addTicket, improve, listTickets } from "../../mod.ts";
import { read, run, skill, snapshot, start, tree } from "../support.ts";

const SLOW = { timeout: 120_000 };
const atOnce = async (count, args) => {
  const runs = Array.from(
    { length: count },
    () => start("dist/cli.js", args).done,
  );
  for (const { code, stderr } of await Promise.all(runs)) {
    assert.equal(code, 0, stderr);
  }
};

function setUp(body, lessons) {
  const root = tree({
    "skills/deploy/SKILL.md": skill("deploy", "Ships a release", "", body),
  });
  const tickets = `${root}/tickets`;
  for (const pitfall of [...lessons, ...lessons]) {
    addTicket(`Deploy ${pitfall}`, { tickets, pitfall });
  }
  return { root, dir: `${root}/skills`, tickets };
}

test(
  "50 parallel adds of one title give one file with 50 hits",
  SLOW,
  async () => {
    const tickets = `${tree()}/new`;
    await atOnce(50, ["ticket", "add", "Same thing", "--tickets", tickets]);
    assert.equal(fs.readdirSync(tickets).length, 1);
    assert.equal(listTickets({ tickets }).tickets[0].hits, 50);
  },
);

test("improve runs at once add each line once", SLOW, async () => {
  const lessons = Array.from({ length: 30 }, (_, at) => `lesson ${at + 10}`);
  const { dir } = setUp("## Pitfalls\n", lessons);
  await atOnce(3, ["improve", dir]);
  assert.deepEqual(
    read(dir, "deploy/SKILL.md").match(/lesson \d+/g).sort(),
    lessons,
  );
});

/** Kills the command at each step in turn, until it gets through. */
function killAtEachStep(prepare, check) {
  for (let step = 1;; step++) {
    const state = prepare();
    const { code } = run("tests/kill_at.ts", [String(step), ...state.args]);
    // Only the first dead holder's lock is waited out.
    for (const name of step > 1 ? fs.readdirSync(state.tickets) : []) {
      fs.utimesSync(`${state.tickets}/${name}`, 1, 1);
    }
    check(state);
    if (code === 0) return assert.ok(step > 4);
  }
}

test("a killed add leaves a whole ticket, and the next add works", SLOW, () => {
  killAtEachStep(() => {
    const { tickets } = setUp("", ["one"]);
    return {
      tickets,
      args: ["ticket", "add", "Deploy one", "--tickets", tickets],
    };
  }, ({ tickets }) => {
    const { tickets: [{ hits }], diagnostics } = listTickets({ tickets });
    assert.ok((hits === 2 || hits === 3) && diagnostics.length === 0);
    assert.equal(addTicket("Deploy one", { tickets }).ticket.hits, hits + 1);
    assert.equal(fs.readdirSync(tickets).length, 1);
  });
});

for (
  const [where, body] of [["skill", "## Pitfalls\n"], [
    "reference",
    "a\n".repeat(600),
  ]]
) {
  test(
    `the run after a killed improve puts the line in the ${where} once`,
    SLOW,
    () => {
      const whole = setUp(body, ["one"]);
      const before = read(whole.dir, "deploy/SKILL.md");
      improve(whole.dir);
      killAtEachStep(() => {
        const state = setUp(body, ["one"]);
        return { ...state, args: ["improve", state.dir] };
      }, ({ dir, tickets }) => {
        const now = read(dir, "deploy/SKILL.md");
        assert.ok(now === before || now === read(whole.dir, "deploy/SKILL.md"));
        improve(dir);
        assert.deepEqual(snapshot(dir), snapshot(whole.dir));
        assert.equal(listTickets({ tickets }).tickets[0].status, "done");
      });
    },
  );
}
