import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { parse } from "yaml";
import {
  addTicket,
  closeTicket,
  hitTicket,
  lint,
  listTickets,
} from "../../mod.ts";
import {
  cli,
  put,
  read,
  ROOT,
  rules,
  SEEDED,
  snapshot,
  tree,
} from "../support.ts";

const frontOf = (path) => parse(read(path).split(/^---\r?$/m)[1]);

test("the same title again is a hit, whatever its case, spacing or punctuation", () => {
  const tickets = tree();
  for (
    const titles of [
      ["Tag wasn't pushed", "tag  WASN’T pushed!", "`Tag` wasnt pushed."],
      ["Отчёт не собрался", "отчет — не собрался"],
      ["标签没有推送", "标签，没有推送。"],
      ["C++ build fails"],
      ["C build fails"],
      ["???"],
      ["!!!"],
    ]
  ) {
    titles.forEach((title, at) => {
      const { ticket, outcome } = addTicket(title, { tickets });
      assert.deepEqual([ticket.title, ticket.hits, outcome], [
        titles[0],
        at + 1,
        at ? "raised" : "opened",
      ]);
    });
  }
});

test("any title gives a safe file name and comes back as typed", () => {
  const examples = [
    "../../x",
    'a: "b" #c',
    "two\nlines\n---\n",
    " Отчёт ",
    "007",
    "-rf",
  ].map((t) => [t]);
  const title = fc.string({
    unit: "binary",
    minLength: 1,
    maxLength: 100,
    size: "max",
  })
    .filter((text) => /\p{L}/u.test(text));
  fc.assert(
    fc.property(title, (title) => {
      const tickets = tree();
      const { path } = addTicket(title, { tickets }).ticket;
      const [name, ...others] = fs.readdirSync(tickets);
      assert.match(name, /^\d{4}-\d\d-\d\d-[\p{L}\p{M}\p{N}-]+\.md$/u);
      assert.deepEqual(others, []);
      assert.equal(listTickets({ tickets }).tickets[0].title, title);
      assert.deepEqual(frontOf(path), { status: "open", hits: 1, title });
    }),
    { ...SEEDED, examples },
  );
});

test("a hit keeps the old evidence and the new, and a conversation counts once", () => {
  const tickets = tree();
  const add = (options) => addTicket("Tag lost", { tickets, ...options });
  add({ pitfall: "First: idea", conversation: "c1", skill: "git" });
  const before = snapshot(tickets);
  assert.equal(add({ conversation: "c1" }).outcome, "already-counted");
  assert.deepEqual(snapshot(tickets), before);
  assert.equal(
    add({ conversation: "c1", pitfall: "Better idea" }).ticket.hits,
    1,
  );
  const { ticket } = add({ procedure: "Push the tags", conversation: "c" });
  assert.deepEqual(frontOf(ticket.path), {
    status: "open",
    hits: 2,
    conversations: ["c1", "c"],
    title: "Tag lost",
    skill: "git",
    procedure: "Push the tags",
  });
  assert.match(
    read(ticket.path),
    /First: idea[^]*Better idea[^]*hit 2.*Push the tags/,
  );
});

const FOREIGN = `\ufeff---
kind: tool # theirs
status: open   # open | done | wontfix
hits:  3  # times seen
target: { tool: grep }
weight: 0.50
pitfall: Quote the #tag
---
Notes by hand.`.replaceAll("\n", "\r\n");

test("another tool's ticket is read, and keeps all that is not ours", () => {
  const tickets = tree({ "2026-01-02-grep-is-slow.md": FOREIGN });
  const [ticket] = listTickets({ tickets }).tickets;
  assert.deepEqual(
    [ticket.id, ticket.title, ticket.hits, ticket.ripe, ticket.lesson.text],
    ["2026-01-02-grep-is-slow", "grep is slow", 3, true, "Quote the #tag"],
  );
  addTicket("Grep is slow", { tickets });
  closeTicket("grep-is-slow", { tickets, reason: "Fixed\n# upstream" });
  const kept = FOREIGN.replace("hits:  3", "hits: 4").replace(
    "status: open",
    "status: closed",
  );
  assert.equal(
    read(ticket.path).replace(/- \d{4}-\d\d-\d\d/g, "- DATE").replace(
      / \(\w+\)/,
      "",
    ),
    `${kept}\r\n\r\n- DATE hit 4.\r\n- DATE closed: Fixed # upstream\r\n`,
  );
});

test("a repeat reopens a done ticket, and no other", () => {
  const tickets = tree(Object.fromEntries(
    ["done", "closed", "in-progress"].map((status) => [
      `2026-01-02-${status}.md`,
      `---\nstatus: ${status}\nhits: 2\n---\n# Was ${status}\n`,
    ]),
  ));
  const say = (...args) =>
    cli(["ticket", ...args, "--tickets", tickets]).stdout;
  assert.match(
    say("add", "was done"),
    /^Reopened, as its lesson did not help.*3 hits, ripe/,
  );
  assert.match(say("hit", "2026-01-02-closed"), /3 hits, still closed/);
  assert.equal(
    hitTicket("in-progress", { tickets }).ticket.status,
    "in-progress",
  );
  assert.match(
    say("list"),
    /3 +open, ripe +2026-01-02-done +\(its lesson did not help\) Was done/,
  );
});

test("a broken ticket is a diagnostic, and stays untouched", () => {
  const broken = {
    "2026-01-01-a.md": "No front matter",
    "2026-01-01-b.md": "---\nstatus: open\nhits: many\n---\n",
    "2026-01-01-c.md": "---\nstatus: open\nhits: 2\nhits: 3\n---\n",
    "2026-01-01-d.md": "---\nstatus: [open\n---\n",
    "2026-01-01-e.md": "---\nstatus: open\n",
  };
  const tickets = tree({ ...broken, "README.md": "About tickets" });
  assert.deepEqual(
    rules(addTicket("b", { tickets })),
    Array(5).fill("ticket-broken"),
  );
  assert.throws(
    () => hitTicket("2026-01-01-b", { tickets }),
    /"many", not a whole number/,
  );
  assert.throws(() => hitTicket("c", { tickets }), /"hits" is given twice/);
  const { code, stdout, stderr } = cli([
    "ticket",
    "list",
    "--format=json",
    "--tickets",
    tickets,
  ]);
  assert.deepEqual([code, JSON.parse(stdout).tickets.length], [0, 1]);
  assert.match(stderr, /2026-01-01-e.md:1: error/);
  for (const [name, text] of Object.entries(broken)) {
    assert.equal(read(tickets, name), text);
  }
});

test("a similar ticket is pointed out, with the command to use", () => {
  const env = { TICKETS_DIR: tree() };
  const add = (title) => cli(["ticket", "add", title], { env }).stdout;
  add("Release script fails outside the root");
  assert.doesNotMatch(add("The linter is slow on the CI"), /Similar/);
  const [, ...args] = /^ {2}skillcat (ticket) (merge) (\S+) (\S+)$/m.exec(
    add("release scripts failing in a subfolder"),
  );
  assert.match(cli(args, { env }).stdout, /release-script-fails.* \(2 hits/);
  const { tickets } = JSON.parse(
    cli(["ticket", "list", "--format=json"], { env }).stdout,
  );
  assert.deepEqual(tickets.map(({ hits }) => hits), [2, 1, 1]);
});

test("wrong usage is refused, and writes nothing", () => {
  const cwd = tree();
  for (
    const [code, reason, ...args] of [
      [2, /1 to 300/, "add", " "],
      [2, /not both/, "add", "x", "--pitfall=a", "--procedure=b"],
      [2, /over 500/, "add", "x", "--pitfall", "a".repeat(501)],
      [2, /in quotes/, "add", "two", "words"],
      [2, /Did you mean "ticket list"/, "lst"],
      [1, /no tickets/, "hit", "../x"],
    ]
  ) {
    const result = cli(["ticket", ...args], { cwd });
    assert.equal(result.code, code);
    assert.match(result.stderr, reason);
  }
  assert.deepEqual(fs.readdirSync(cwd), []);
});

test("tickets live where asked, or beside the first skills directory", () => {
  const cwd = tree({ ".git/": "", "src/": "" });
  const lands = (folder, args = [], env = {}) => {
    cli(["ticket", "add", "x", ...args], { cwd: `${cwd}/src`, env });
    assert.equal(fs.readdirSync(`${cwd}/${folder}`).length, 1);
  };
  lands(".agents/tickets");
  put(cwd, { ".claude/skills/": "" });
  lands(".claude/tickets");
  lands("kit/tickets", [], { SKILLS_DIR: `${cwd}/kit/skills` });
  lands("env", [], { TICKETS_DIR: `${cwd}/env` });
  lands("src/flag", ["--tickets=flag"], { TICKETS_DIR: `${cwd}/env` });
});

test("init adds the skill on filing tickets, and never overwrites it", () => {
  const cwd = tree();
  const path = ".agents/skills/filing-tickets/SKILL.md";
  assert.equal(cli(["ticket", "init"], { cwd }).code, 0);
  assert.equal(read(cwd, path), read(ROOT, path));
  assert.deepEqual(lint(`${cwd}/${path}`, { strict: true }).diagnostics, []);
  put(cwd, { [path]: "Mine" });
  assert.match(cli(["ticket", "init"], { cwd }).stdout, /^Kept/);
  assert.equal(read(cwd, path), "Mine");
});
