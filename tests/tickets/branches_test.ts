import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addTicket,
  hitTicket,
  improve,
  listTickets,
  mergeTickets,
} from "../../mod.ts";
import {
  cli,
  commitAll,
  git,
  put,
  read,
  ROOT,
  skill,
  snapshot,
  tree,
} from "../support.ts";

const TITLE = "Tag was not pushed";
const hitsIn = (cwd) => listTickets({ cwd }).tickets.map(({ hits }) => hits);

/** Files the ticket on two branches, and merges them. */
function mergeBranches(before, conversation?) {
  const cwd = tree({ ".agents/skills/a/SKILL.md": skill("a", "Tags") });
  for (let at = 0; at < before; at++) addTicket(TITLE, { cwd });
  commitAll(cwd);
  git(cwd, "tag", "base");
  const [{ path }] = ["one", "two"].map((branch) => {
    git(cwd, "checkout", "-qb", branch, "base");
    const { ticket } = addTicket(TITLE, { cwd, conversation });
    git(cwd, "add", "-A");
    git(cwd, "commit", "-qm", branch);
    return ticket;
  });
  const merge = () => git(cwd, "merge", "-q", "--no-edit", "one");
  if (conversation) merge();
  else assert.throws(merge);
  return { cwd, path };
}

for (const before of [0, 1, 3]) {
  test(`two branches add to ${before} hits, and both count`, () => {
    const { cwd, path } = mergeBranches(before);
    put("/", { [path]: read(path).replace(/^[<=>]{7}.*\n/gm, "") });
    assert.deepEqual(hitsIn(cwd), [before + 2]);
    addTicket(TITLE, { cwd });
    assert.deepEqual(hitsIn(cwd), [before + 3]);
  });
}

test("one conversation on two branches is one hit", () => {
  assert.deepEqual(hitsIn(mergeBranches(1, "c1").cwd), [2]);
});

test("a stored ticket counts the hits of both its branches", () => {
  const tickets = tree({
    "a.md": read(ROOT, "tests/stored/branched-ticket-0.3.txt"),
  });
  assert.equal(listTickets({ tickets }).tickets[0].hits, 3);
});

test("every command reports a ticket with conflict markers, and leaves it", () => {
  const { cwd } = mergeBranches(1);
  addTicket("Other", { cwd });
  const before = snapshot(`${cwd}/.agents`);
  for (
    const args of [
      ["ticket", "list"],
      ["ticket", "add", TITLE],
      ["ticket", "hit", "tag-was-not-pushed"],
      ["ticket", "close", "tag-was-not-pushed"],
      ["ticket", "merge", "other", "tag-was-not-pushed"],
      ["improve", "--into", ".agents/notes.md"],
    ]
  ) assert.match(cli(args, { cwd }).stderr, /merge conflict[^]*both sides/);
  assert.deepEqual(snapshot(`${cwd}/.agents`), before);
});

test("a hit is refused when the ticket that it was merged into has a conflict", () => {
  const cwd = tree({
    ".agents/tickets/a.md": "---\nstatus: merged\ninto: b\n---\n",
    ".agents/tickets/b.md":
      "---\nhits: 2\n---\n<<<<<<< x\n=======\n>>>>>>> y\n",
    ".agents/tickets/c.md": "---\nhits: 2\n---\n```\n<<<<<<< quoted\n```\n",
  });
  assert.throws(() => hitTicket("a", { cwd }), /merge conflict/);
  assert.equal(hitTicket("c", { cwd }).ticket.hits, 3);
});

test("a lesson merged into a done ticket is applied, or said not to be", () => {
  const ticket = (status, hits, lesson) =>
    `---\nstatus: ${status}\nhits: ${hits}\nskill: a\n${lesson}\n---\n`;
  const cwd = tree({
    ".agents/skills/a/SKILL.md": skill("a", "Tags"),
    ".agents/tickets/done.md": ticket("done", 2, "pitfall: Old."),
    ".agents/tickets/ripe.md": ticket("open", 2, "procedure: New."),
    ".agents/tickets/young.md": ticket("open", 1, "pitfall: Young."),
    ".agents/tickets/bare.md": ticket("open", 2, "title: Bare"),
  });
  const merge = (id) => cli(["ticket", "merge", id, "done"], { cwd }).stdout;
  assert.match(merge("young"), /will not be applied[^]*--pitfall Young/);
  assert.match(merge("bare"), /No lesson will be applied/);
  assert.ok(mergeTickets("ripe", "done", { cwd }).ripe);
  improve(undefined, { cwd });
  assert.match(read(cwd, ".agents/skills/a/SKILL.md"), /- New\.\n$/);
});

test("a pair of duplicates is found among many other tickets", () => {
  const titles = [
    ...Array.from({ length: 120 }, (_, at) => `Build ${at + 100} is slow`),
    "Webhook signature rejected",
    "The webhook rejects our signatures",
  ];
  const tickets = tree(Object.fromEntries(
    titles.map((
      title,
      at,
    ) => [`x${at + 100}.md`, `---\nhits: 1\n---\n# ${title}\n`]),
  ));
  const { duplicates } = listTickets({ tickets });
  assert.deepEqual(
    duplicates.at(-1).map(({ title }) => title),
    titles.slice(-2),
  );
});
