import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { addTicket, hitTicket, improve, lint, listTickets } from "../../mod.ts";
import { cli, read, SEEDED, skill, snapshot, tree } from "../support.ts";

const DEPLOY = "How to ship a release: tags, builds and rollback";
const head = skill("deploy", `"${DEPLOY}"`, "", "");

function setUp(content = `${head}# Deploy\n\n## Pitfalls\n\n- Old one\n`) {
  const cwd = tree({
    "skills/deploy/SKILL.md": content,
    "skills/pdf/SKILL.md": skill(
      "pdf",
      "Fills forms. Use when a PDF is attached",
    ),
  });
  const [dir, tickets] = [`${cwd}/skills`, `${cwd}/tickets`];
  const ripen = (title, options) => {
    addTicket(title, { tickets, ...options });
    return addTicket(title, { tickets }).ticket;
  };
  return { cwd, dir, tickets, ripen, text: () => read(dir, "deploy/SKILL.md") };
}

test("a lesson is added once its problem recurs, and only once", () => {
  const { cwd, dir, tickets, text } = setUp();
  const skillcat = (...args) => cli(args, { cwd, env: { SKILLS_DIR: dir } });
  const add = () =>
    skillcat(
      "ticket",
      "add",
      "Release tag was not pushed",
      "--pitfall",
      "--follow-tags is needed",
    );
  const [before, old] = [snapshot(dir), text()];
  add();
  assert.deepEqual(snapshot(dir), before);
  assert.match(skillcat("improve").stdout, /^Nothing to do/);
  assert.deepEqual(snapshot(dir), before);

  add();
  const pending = snapshot(cwd);
  assert.match(
    skillcat("improve", "--dry-run").stdout,
    /^\+- --follow-tags is needed$/m,
  );
  assert.deepEqual(snapshot(cwd), pending);
  assert.equal(skillcat("improve").code, 0);
  assert.deepEqual(snapshot(dir), {
    ...before,
    "deploy/SKILL.md": `${old}- --follow-tags is needed\n`,
  });
  const [ticket] = listTickets({ tickets }).tickets;
  assert.equal(ticket.status, "done");
  assert.match(
    read(ticket.path),
    /\n- \d{4}-\d\d-\d\d done, added to the skill "deploy".*\n$/,
  );

  const done = snapshot(cwd);
  assert.match(skillcat("improve").stdout, /^Nothing to do/);
  assert.deepEqual(snapshot(cwd), done);
});

// Each body has the added text between « and ».
for (
  const [kind, body] of [
    [
      "pitfall",
      "## Common pitfalls\n* a\n  more\n\n  ```\n- x\n  ```\n«* NEW\n»\nText\n## Next\n",
    ],
    [
      "procedure",
      "## Steps\n\n1) a\n2) b\n   - c\n«3) NEW\n»\n## Pitfalls\n- d\n",
    ],
    ["pitfall", "## Gotchas\n\nText.\n«\n- NEW\n»\n---\n\n## Next\n"],
    ["pitfall", "Pitfalls\n--------\n«- NEW\n»\nNext\n----\n"],
    ["pitfall", "## Procedure\n- a\n\n## Pitfalls\n«- NEW\n»"],
    ["pitfall", "## ⚠️ Подводные камни\n\n- один«\n- NEW»"],
    ["procedure", "### Порядок работы\n\n1. один\n«2. NEW\n»"],
    ["pitfall", "```md\n## Pitfalls\n```\n«\n## Pitfalls\n\n- NEW\n»"],
    ["procedure", "# Deploy workflow\n\nText«\n\n## Procedure\n\n- NEW»"],
    [
      "pitfall",
      "Сначала собери сборку и проверь её на стенде.\n«\n## Подводные камни\n\n- NEW\n»",
    ],
  ]
) {
  test(`a ${kind} finds its place in ${JSON.stringify(body.slice(0, 30))}`, () => {
    for (const end of ["\n", "\r\n"]) {
      const file = `\ufeff${head}${body}`.replaceAll("\n", end);
      const { dir, ripen, text } = setUp(file.replace(/«[^]*»/, ""));
      ripen("Anything", { skill: "deploy", [kind]: "NEW" });
      improve(dir);
      assert.equal(text(), file.replace(/[«»]/g, ""));
    }
  });
}

test("any lesson is one list item, and can open no heading or block", () => {
  const piece = fc.constantFrom(
    ..."#>-*`~<\n\r\u2028 a1.",
    "---",
    "```",
    "## ",
    "1. ",
  );
  const lesson = fc.array(piece, { minLength: 1 }).map((all) => all.join(""))
    .filter((text) => text.trim());
  fc.assert(
    fc.property(lesson, (pitfall) => {
      const { dir, ripen, text } = setUp();
      const before = text();
      ripen("x", { skill: "deploy", pitfall });
      improve(dir);
      assert.ok(text().startsWith(before));
      assert.match(
        text().slice(before.length),
        /^- (?![#><]|```|~~~|[-*]+( |\n)|\d+\. ).+\n$/,
      );
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

test("a ticket that lacks something stays open, and the output says what", () => {
  const { cwd, dir, ripen } = setUp();
  ripen("Release tag was not pushed");
  ripen("The coffee is cold when it is attached", { pitfall: "Use a flask" });
  ripen("Typo", { skill: "deplyo", pitfall: "x" });
  const before = snapshot(cwd);
  const { code, stdout } = cli(["improve", dir]);
  assert.equal(code, 0);
  assert.match(
    stdout,
    /needs a lesson \(--pitfall[^]*ticket hit \S+release-tag/,
  );
  assert.match(stdout, /needs a skill \(--skill NAME\): none matches clearly/);
  assert.match(stdout, /no "deplyo". Did you mean "deploy"/);
  assert.deepEqual(snapshot(cwd), before);
});

test("a ticket whose lesson did not help waits for a new one", () => {
  const { dir, tickets, ripen, text } = setUp();
  const { id } = ripen("Tag lost", { skill: "deploy", pitfall: "Push tags" });
  improve(dir);
  hitTicket(id, { tickets });
  assert.match(
    improve(dir).improvements[0].message,
    /new lesson, as the last one did not help/,
  );
  hitTicket(id, { tickets, pitfall: "Check the remote" });
  assert.equal(improve(dir).improvements[0].outcome, "done");
  assert.ok(text().endsWith("- Push tags\n- Check the remote\n"));
});

test("past lint's size, lessons go to a reference that the skill points to", () => {
  const { dir, ripen, text } = setUp(
    `${head}## Pitfalls\n${"- a\n".repeat(497)}`,
  );
  const before = text();
  for (const name of ["one", "two", "three"]) {
    ripen(`${name.length} ${name}`, { skill: "deploy", pitfall: name });
  }
  const planned = improve(dir, { dryRun: true }).improvements.map((
    { changes },
  ) => changes);
  assert.deepEqual(
    improve(dir).improvements.map(({ changes }) => changes),
    planned,
  );
  assert.match(
    text().slice(before.length),
    /^- one\n- .*\(references\/lessons.md\).\n$/,
  );
  assert.equal(
    read(dir, "deploy/references/lessons.md"),
    "# Lessons\n\n## Pitfalls\n\n- two\n- three\n",
  );
  assert.deepEqual(lint(dir).diagnostics, []);
});

test("a skill with no safe place is left alone, and the ticket fails", () => {
  for (const content of [`${head}\`\`\`\nopen`, "---\nname: deploy\n"]) {
    const { cwd, dir, ripen } = setUp(content);
    ripen("x", { skill: "deploy", pitfall: "y" });
    const before = snapshot(cwd);
    assert.equal(cli(["improve", dir]).code, 1);
    assert.deepEqual(snapshot(cwd), before);
  }
});

test("--with gets the ticket and the candidates, and words the lesson", () => {
  for (
    const answer of [
      "deploy\\nprocedure: Push the tags\\n",
      "deploy: procedure: Push the tags",
    ]
  ) {
    const { cwd, dir, tickets, ripen, text } = setUp();
    ripen("Tag lost; $(touch ran)");
    const { code } = cli([
      "improve",
      dir,
      "--with",
      `cat > asked; printf '${answer}'`,
    ], { cwd });
    assert.equal(code, 0);
    assert.ok(
      read(cwd, "asked").includes("$(touch ran)") &&
        read(cwd, "asked").includes(DEPLOY),
    );
    assert.ok(
      text().endsWith("## Procedure\n\n- Push the tags\n") &&
        !snapshot(cwd).ran,
    );
    assert.equal(
      listTickets({ tickets }).tickets[0].lesson.text,
      "Push the tags",
    );
  }
});

test("a command that fails, is late or answers badly changes nothing", () => {
  const { cwd, dir, ripen } = setUp();
  ripen("Tag lost");
  const before = snapshot(cwd);
  for (
    const [command, reason] of [
      ["echo deploy: x; echo oops >&2; exit 3", /exited 3: oops/],
      ["sleep 5; echo deploy: x", /took over 0.3 s/],
      ["true", /not a skill's name and one line/],
      ["printf 'deploy\\nx\\n## y'", /not a skill's name and one line/],
      ["echo ../new: x", /names no skill/],
      [`echo deploy: ${"x".repeat(501)}`, /over 500/],
    ]
  ) {
    const timeout = command.startsWith("sleep") ? 0.3 : 60;
    const [{ outcome, message }] =
      improve(dir, { with: command, timeout }).improvements;
    assert.equal(outcome, "failed");
    assert.match(message, reason);
    assert.deepEqual(snapshot(cwd), before);
  }
});

test("a ticket that names no skill can match one clearly by its body", () => {
  const { dir, ripen } = setUp(
    `${head}Run helm upgrade against the staging cluster.\n`,
  );
  ripen("helm upgrade hangs on staging", { pitfall: "Pass --atomic" });
  assert.equal(improve(dir).improvements[0].ticket.skill, "deploy");
});

test("a skill that is only a little ahead of the next is not chosen", () => {
  const cwd = tree({
    "skills/a/SKILL.md": skill("a", "Feeds giraffes and zebras"),
    "skills/b/SKILL.md": skill("b", "Washes giraffes and zebras every day"),
    "skills/c/SKILL.md": skill("c", "Keeps the ledger in order"),
  });
  const tickets = `${cwd}/tickets`;
  for (const _hit of [1, 2]) {
    addTicket("Giraffes and zebras ran off", {
      tickets,
      pitfall: "Shut the pen",
    });
  }
  const [{ outcome, message }] = improve(`${cwd}/skills`).improvements;
  assert.equal(outcome, "waiting");
  assert.match(message, /the closest: a, b/);
});
