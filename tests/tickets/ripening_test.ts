// When a ticket ripens, and how one problem in several wordings becomes one ticket.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addTicket,
  createSkill,
  hitTicket,
  improve,
  initTickets,
  lint,
  listTickets,
  mergeTickets,
  render,
  scan,
} from "../../mod.ts";
import { cli, put, read, skill, skillsAt, snapshot, tree } from "../support.ts";

function setUp() {
  const cwd = tree({ ".git/": "", ...skillsAt(".agents/skills/deploy") });
  return {
    cwd,
    add: (title, options) => addTicket(title, { cwd, ...options }),
    skillcat: (...args) => cli(args, { cwd }),
  };
}

test("a ticket with one hit is not ripe, and improve skips it", () => {
  const { add, cwd } = setUp();
  const { ticket } = add("Lost tag", { skill: "deploy", pitfall: "Push tags" });
  assert.equal(ticket.hits, 1);
  assert.equal(ticket.ripe, false);
  assert.deepEqual(improve([], { cwd }).improvements, []);
});

test("a ticket ripens at its second hit, and improve adds its lesson", () => {
  const { add, cwd } = setUp();
  add("Lost tag", { skill: "deploy", pitfall: "Push tags" });
  const { ticket } = add("Lost tag");
  assert.equal(ticket.hits, 2);
  assert.equal(ticket.ripe, true);
  improve([], { cwd });
  assert.match(read(cwd, ".agents/skills/deploy/SKILL.md"), /^- Push tags$/m);
});

test("titles that differ in a number's or a name's signs are separate tickets", () => {
  for (
    const pair of [
      ["Breaks on Node 1.10", "Breaks on Node 11.0"],
      ["C# build fails", "C build fails"],
      ["C++ build fails", "C build fails"],
      ["exits with -1", "exits with 1"],
      ["lines 1 10", "lines 110"],
    ]
  ) {
    const { add } = setUp();
    assert.deepEqual(
      [...pair, `${pair[0].toUpperCase()}!`].map((title) => add(title).outcome),
      ["opened", "opened", "raised"],
    );
  }
});

for (
  const wordings of [
    [
      "Release tag was not pushed",
      "Forgot to push the tag after releasing",
      "git push did not send the tags",
      "Tag missing on the remote after a release",
    ],
    [
      "Тег релиза не отправлен",
      "Забыл отправить теги после релиза",
      "git push не отправляет теги",
      "После релиза на сервере нет тега",
    ],
  ]
) {
  test(`"${wordings[0]}" is offered for its other wordings, grouped, and ripened by merging`, () => {
    const { add, skillcat, cwd } = setUp();
    const { id } =
      add(wordings[0], { skill: "deploy", pitfall: "Use --follow-tags" })
        .ticket;
    for (
      const title of [
        "The linter is slow",
        "Тесты падают без базы",
        "Release notes have a typo in the heading",
      ]
    ) assert.deepEqual(add(title).similar, []);
    for (const title of wordings.slice(1)) {
      assert.ok(add(title).similar.some((other) => other.id === id), title);
    }
    const merges = (text) => text.match(/(?<=^ {2}skillcat )ticket merge .*/gm);
    const commands = merges(skillcat("ticket", "list").stdout);
    assert.equal(commands.length, 3);
    assert.deepEqual(merges(skillcat("improve").stdout), commands);
    for (const command of commands) {
      skillcat(...command.replaceAll("'", "").split(" "));
    }
    const { improvements: [{ outcome, ticket }], duplicates } = improve([], {
      cwd,
    });
    assert.equal(outcome, "done");
    assert.equal(ticket.hits, 4);
    assert.equal(duplicates, undefined);
  });
}

test("another title with the same skill and lesson is offered", () => {
  const { add } = setUp();
  const evidence = { skill: "deploy", pitfall: "Use --follow-tags" };
  const { ticket } = add("Nothing on the remote", evidence);
  assert.deepEqual(add("CI built an old version", evidence).similar, [ticket]);
});

test("a merge adds hits, counts a shared conversation once, and keeps both histories", () => {
  const { add, cwd } = setUp();
  const [a, b] = ["Lost tag", "Old build"].map((title) => {
    add(title, { conversation: "shared" });
    return add(title, {
      conversation: `only ${title}`,
      ...title === "Old build" && { pitfall: "Push tags" },
    }).ticket;
  });
  const [text, before] = [read(b.path), snapshot(cwd)];
  assert.throws(() => mergeTickets(a.id, a.id, { cwd }), /into itself/);
  assert.deepEqual(snapshot(cwd), before);
  const merged = mergeTickets("old-build", "lost-tag", { cwd });
  assert.equal(merged.hits, 3);
  assert.deepEqual(merged.wordings, ["Old build"]);
  assert.equal(merged.lesson.text, "Push tags");
  assert.match(
    read(a.path),
    /hit 2; conversation "only Lost tag"[^]*hit 2; conversation "only Old build"/,
  );
  assert.throws(() => mergeTickets(a.id, b.id, { cwd }), /into itself/);

  // As after a run that was killed between its two writes.
  put("/", { [b.path]: text });
  assert.equal(mergeTickets(b.id, a.id, { cwd }).hits, 3);
  assert.equal(
    add("old build", { conversation: "only Old build" }).outcome,
    "already-counted",
  );
  assert.deepEqual(
    [add("old build"), hitTicket(b.id, { cwd })].map((
      { ticket },
    ) => [ticket.id, ticket.hits]),
    [[a.id, 4], [a.id, 5]],
  );
});

test("a hit records its wording, and a lesson needs no hit", () => {
  const { add, skillcat, cwd } = setUp();
  add("Lost tag");
  skillcat("ticket", "hit", "lost-tag", 'CI built "v1" #2, again');
  assert.equal(add('ci built "v1" #2 again').ticket.hits, 3);
  const [, ...args] = /skillcat (ticket) (hit) (\S+) (\S+) …/.exec(
    skillcat("improve").stdout,
  );
  assert.match(
    skillcat(...args, "--skill=deploy", "--pitfall=Push tags").stdout,
    /^Noted for .* \(3 hits/,
  );
  assert.equal(improve([], { cwd }).improvements[0].outcome, "done");
  hitTicket("lost-tag", { cwd, count: false, pitfall: "Push tags first" });
  assert.deepEqual(
    improve([], { cwd }).improvements.map((
      { outcome, ticket },
    ) => [outcome, ticket.hits]),
    [["done", 3]],
  );
});

test("the conversations that have counted are in a field, whatever the history says", () => {
  const { add } = setUp();
  const { path } = add("Lost tag", { conversation: "x".repeat(99) }).ticket;
  put("/", {
    [path]: read(path).replace(
      /^- .*/m,
      '- 2026-01-01 opened; conversation "b".',
    ),
  });
  assert.deepEqual(
    ["x".repeat(99), "b"].map((conversation) =>
      add("Lost tag", { conversation }).outcome
    ),
    ["already-counted", "raised"],
  );
  assert.equal(listTickets({ tickets: `${path}/..` }).tickets[0].hits, 2);
});

test("filing-tickets keeps its description among 95 skills over budget, in both languages", () => {
  for (
    const [lang, start, heading] of [["en", "How to", "## Pitfalls"], [
      "ru",
      "Как",
      "## Подводные камни",
    ]]
  ) {
    const cwd = tree({ "skillcat.json": JSON.stringify({ lang }) });
    for (
      const path of [
        initTickets(undefined, { cwd }).path,
        createSkill("deploy", { cwd }),
      ]
    ) {
      assert.ok(
        read(path).includes(`description: ${start}`) &&
          read(path).includes(heading),
      );
    }
    assert.deepEqual(lint([], { cwd, strict: true }).diagnostics, []);
    for (let at = 0; at < 95; at++) {
      put(cwd, {
        [`.agents/skills/s${at}/SKILL.md`]: skill(
          `s${at}`,
          "Keeps the ledger. ".repeat(20),
        ),
      });
    }
    const catalogue = scan([], { cwd });
    assert.ok(
      render(catalogue, { budget: 5000, prompt: "ledger" }).includes(
        `- filing-tickets: ${catalogue.skills[1].description}\n`,
      ),
    );
  }
});

test("--lang=ru makes new and ticket init write their skills in Russian", () => {
  const cwd = tree();
  assert.match(
    read(cli(["new", "a", "--lang=ru"], { cwd }).stdout.trim()),
    /## Порядок действий/,
  );
  assert.match(
    read(
      /^Added (.*)/.exec(
        cli(["ticket", "init", "--lang=ru"], { cwd }).stdout,
      )[1],
    ),
    /# Как завести тикет/,
  );
});
