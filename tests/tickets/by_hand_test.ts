// Tickets that an agent wrote with its file tools.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import {
  addTicket,
  closeTicket,
  hitTicket,
  improve,
  listTickets,
} from "../../mod.ts";
import {
  put,
  read,
  ROOT,
  SEEDED,
  skillsAt,
  snapshot,
  tree,
} from "../support.ts";

const KEYS =
  "title: Tag: lost\nstatus: open\nhits: 2\npitfall: `git push` needs --tags\n";
const CLEAN = `---\n${KEYS}---\nA note.\n`;

const MISTAKES = {
  "no mistake": CLEAN,
  "no fences": `${KEYS}\nA note.\n`,
  "no closing fence": `---\n${KEYS}\nA note.\n`,
  "no opening fence": `${KEYS}---\nA note.\n`,
  "a heading above the keys": `# A note.\n\n---\n${KEYS}---\n`,
  "the code block of the example":
    `\`\`\`markdown\n---\n${KEYS}---\n\`\`\`\nA note.`,
  "the indent of the example": CLEAN.replace(/^/gm, "   "),
  "a BOM, CRLF and no fences": `\ufeff${KEYS}\nA note.`.replaceAll(
    "\n",
    "\r\n",
  ),
  "capitals": CLEAN.replace("status: open", "Status: Open"),
  "new for open": CLEAN.replace("open", "new"),
  "no status": CLEAN.replace("status: open\n", ""),
  "quoted hits with no space": CLEAN.replace("hits: 2", 'hits:"2"'),
  "a remark on the hits": CLEAN.replace(
    "hits: 2",
    "hits: 2 (again on the 3rd)",
  ),
  "lesson for pitfall": CLEAN.replace("pitfall", "lesson"),
  "an empty skill": CLEAN.replace("hits", "skill:\nhits"),
};

for (const [mistake, text] of Object.entries(MISTAKES)) {
  test(`a ticket with ${mistake} is read, and keeps its text when it is raised`, () => {
    const tickets = tree({ "a.md": text });
    const summary = () => {
      const { tickets: [one], diagnostics } = listTickets({ tickets });
      assert.deepEqual(diagnostics, []);
      return [one.title, one.hits, one.ripe, one.skill, one.lesson];
    };
    const lesson = { kind: "pitfall", text: "`git push` needs --tags" };
    assert.deepEqual(summary(), ["Tag: lost", 2, true, undefined, lesson]);
    hitTicket("a", { tickets });
    assert.deepEqual(summary(), ["Tag: lost", 3, true, undefined, lesson]);
    assert.match(read(tickets, "a.md"), /A note\./);
  });
}

test("a plain note, an unclear count and another extension are reported as broken", () => {
  const tickets = tree({
    "a.md": "# Notes\n\nStatus: fine\n",
    "b.md": CLEAN.replace("hits: 2", "hits: 1 + 1"),
    "c.txt": CLEAN,
    "shot.png": "",
  });
  const { tickets: read, diagnostics } = listTickets({ tickets });
  assert.deepEqual(read, []);
  assert.match(
    diagnostics.map(({ message }) => message).join(),
    /^[^,]*front matter,.*"1 \+ 1", not a whole number,.*does not end in \.md$/,
  );
});

const written = (title, more = "") =>
  `---\nstatus: open\nhits: 1\ntitle: "${title}"\n${more}---\n`;

function project(tickets) {
  const cwd = tree({ ".git/": "", ...skillsAt(".agents/skills/deploy") });
  put(`${cwd}/.agents/tickets`, tickets);
  const states = () =>
    listTickets({ cwd }).tickets.map(({ id, status, hits }) => ({
      id,
      status,
      hits,
    }));
  return { cwd, states };
}

test("the skill's own example, written twice, becomes a lesson", () => {
  const text = read(ROOT, ".agents/skills/filing-tickets/SKILL.md");
  const example = /```markdown\n([^]*?) *```/.exec(text)[1].replace(
    /^ +/gm,
    "",
  );
  const { cwd, states } = project({ "a.md": example, "b.md": example });
  const before = snapshot(cwd);
  assert.deepEqual(states(), [{ id: "a", status: "open", hits: 2 }, {
    id: "b",
    status: "merged",
    hits: 1,
  }]);
  improve([], { cwd, dryRun: true });
  assert.deepEqual(snapshot(cwd), before);

  assert.equal(improve([], { cwd }).improvements.length, 1);
  assert.match(
    read(cwd, ".agents/skills/deploy/SKILL.md"),
    /- Run `make release`/,
  );
  assert.match(
    read(cwd, ".agents/tickets/b.md"),
    /^status: merged$[^]*^into: a$/m,
  );
  assert.deepEqual(states(), [{ id: "a", status: "done", hits: 2 }, {
    id: "b",
    status: "merged",
    hits: 1,
  }]);
  assert.deepEqual(improve([], { cwd }).improvements, []);
});

test("tickets of one title have the newest lesson, and any id reaches them", () => {
  const both = {
    "a.md": written("Tag lost", "pitfall: First\n"),
    "b.md": written("tag LOST!", "procedure: Second\nskill: deploy\n"),
  };
  const raised = project(both);
  const { ticket } = hitTicket("b", { cwd: raised.cwd });
  assert.deepEqual(
    [ticket.id, ticket.hits, ticket.skill, ticket.lesson.text],
    ["a", 3, "deploy", "Second"],
  );
  assert.match(read(ticket.path), /First/);
  const closed = project(both);
  closeTicket("b", { cwd: closed.cwd });
  assert.deepEqual(closed.states(), [{ id: "a", status: "closed", hits: 2 }, {
    id: "b",
    status: "merged",
    hits: 1,
  }]);
});

test("a repeat of a done ticket reopens it, unless it is older than the lesson", () => {
  const done = written("Tag lost", 'pitfall: Old\nlearned: "2026-03-03"\n')
    .replace("open", "done");
  const later = project({
    "z.md": done,
    "2026-03-03-b.md": written("Tag lost"),
  });
  assert.match(
    improve([], { cwd: later.cwd }).improvements[0].message,
    /did not help/,
  );
  const earlier = project({
    "z.md": done,
    "2026-03-02-b.md": written("Tag lost"),
  });
  assert.deepEqual(earlier.states(), [{ id: "z", status: "done", hits: 2 }, {
    id: "2026-03-02-b",
    status: "merged",
    hits: 1,
  }]);
});

test("an open ticket is not merged into a closed one with its title", () => {
  const closed = written("Tag lost").replace("open", "closed");
  const { states } = project({ "a.md": closed, "b.md": written("Tag lost") });
  assert.deepEqual(states(), [{ id: "a", status: "closed", hits: 1 }, {
    id: "b",
    status: "open",
    hits: 1,
  }]);
});

test("a done ticket that is reopened by its status alone needs a new lesson", () => {
  const { cwd } = project({});
  for (const _ of [1, 2]) {
    addTicket("Tag lost", { cwd, skill: "deploy", pitfall: "Push" });
  }
  const [{ ticket: { path } }] = improve([], { cwd }).improvements;
  put("/", { [path]: read(path).replace("status: done", "status: open") });
  assert.match(improve([], { cwd }).improvements[0].message, /did not help/);
  put("/", {
    [path]: read(path).replace("pitfall: Push", "pitfall: Push tags"),
  });
  assert.match(improve([], { cwd }).improvements[0].message, /^Added/);
});

test("however tickets of one title are written and raised, each hit counts once", () => {
  const steps = fc.array(fc.constantFrom("write", "add"), {
    minLength: 1,
    maxLength: 30,
    size: "max",
  });
  fc.assert(
    fc.property(steps, (steps) => {
      const tickets = tree();
      steps.forEach((step, at) => {
        const name = `${String(at).padStart(2, "0")}.md`;
        if (step === "write") put(tickets, { [name]: written("Tag lost") });
        else addTicket("Tag lost", { tickets });
      });
      const open = listTickets({ tickets }).tickets.filter(({ status }) =>
        status === "open"
      );
      assert.deepEqual(open.map(({ hits }) => hits), [steps.length]);
    }),
    { ...SEEDED, numRuns: 25 },
  );
});

test("a write that was killed before it marked the repeat does not count it again", () => {
  const { cwd, states } = project({
    "a.md": written("x"),
    "b.md": written("x"),
  });
  hitTicket("a", { cwd });
  put(cwd, { ".agents/tickets/b.md": written("x") });
  assert.deepEqual(states(), [{ id: "a", status: "open", hits: 3 }, {
    id: "b",
    status: "merged",
    hits: 1,
  }]);
});
