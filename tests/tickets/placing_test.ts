import assert from "node:assert/strict";
import { test } from "node:test";
import { hitTicket, improve } from "../../mod.ts";
import { cli, put, read, skill, snapshot, tree } from "../support.ts";

const LESSON = "`gh pr` has no `--id`; leave it out.";
const TICKET = ".agents/tickets/t.md";

/** As 0.2.3 collected it, with the skill that was open. */
const collected = (hits = 2, lesson = LESSON) =>
  `---\nhits: ${hits}\nmistake: flag gh pr --id\nskill: pdf\npitfall: "${lesson}"\n---\n\n` +
  '- 2026-12-25 opened; conversation "c1"; skill "pdf"; error "unknown flag: --id".\n';

const other = (name, description, body?) => ({
  [`.agents/skills/${name}/SKILL.md`]: skill(name, description, "", body),
});

const project = (files = {}) =>
  tree({
    ".git/HEAD": "",
    ...other("pdf", "Fills forms", "Afterwards, run `gh pr view`.\n"),
    [TICKET]: collected(),
    ...files,
  });

const messageOf = (cwd, options = {}) =>
  improve(undefined, { cwd, ...options }).improvements[0]?.message;

const SHOWN = "```sh\ngh pr list\ngh pr view\n```\nThen `gh pr merge`.\n";

for (
  const [why, files] of Object.entries({
    "its description": other("review", "Reviews with gh pr"),
    "its code": other("review", "Reviews", SHOWN),
    "its trigger": {
      ...other("review", "Reviews"),
      ...other("rival", "Rivals", SHOWN),
      "skillcat.json": '{"triggers":{"review":{"commands":["gh"]}}}',
    },
  })
) {
  test(`a lesson goes to the skill that is about the command by ${why}`, () => {
    const cwd = project(files);
    assert.match(
      messageOf(cwd, { into: "AGENTS.md" }),
      /^Added to the skill "review"/,
    );
    assert.match(read(cwd, TICKET), /^skill: review$/m);
  });
}

test("a skill that was only open gets no lesson until a person names it", () => {
  const cwd = project({ ...other("a", "A", SHOWN), ...other("b", "B", SHOWN) });
  assert.match(messageOf(cwd), /the closest: a, b.*--into AGENTS\.md/);
  hitTicket("t", { cwd, skill: "pdf", count: false });
  assert.match(messageOf(cwd), /^Added to the skill "pdf"/);
});

test("an installed skill is not written to, and the file takes its lesson", () => {
  const cwd = project({
    ...other("review", "Reviews with gh pr"),
    "skills-lock.json": '{"skills":{"review":{}}}',
  });
  const before = snapshot(`${cwd}/.agents/skills`);
  assert.match(messageOf(cwd), /"review" is installed.*would erase.*--into/);
  assert.match(messageOf(cwd, { into: "AGENTS.md" }), /^Added to AGENTS\.md/);
  const into = ".agents/skills/review/SKILL.md";
  assert.throws(() => messageOf(cwd, { into }), /is installed/);
  assert.deepEqual(snapshot(`${cwd}/.agents/skills`), before);
});

test("a lesson waits for a broken lock to be mended", () => {
  const cwd = project({
    ...other("review", "Reviews with gh pr"),
    "skills-lock.json": '<<<<<<< HEAD\n{"skills":{}}',
  });
  const before = snapshot(cwd);
  assert.match(messageOf(cwd), /skills-lock\.json: .*not valid JSON/);
  assert.deepEqual(snapshot(cwd), before);
  put(cwd, { "skills-lock.json": '{"skills":{}}' });
  assert.match(messageOf(cwd), /^Added to the skill "review"/);
});

for (
  const [before, after] of [
    [undefined, "## Lessons\n\n- @\n"],
    ["\ufeff", "\ufeff## Lessons\n\n- @\n"],
    [
      "\ufeff# App\r\n\r\nText",
      "\ufeff# App\r\n\r\nText\r\n\r\n## Lessons\r\n\r\n- @",
    ],
    [
      "\ufeff## Lessons\n\n* Old\n\n## End\n",
      "\ufeff## Lessons\n\n* Old\n* @\n\n## End\n",
    ],
    ["# Правила\n", "# Правила\n\n## Уроки\n\n- @\n"],
  ]
) {
  test(`into adds a lesson once to ${JSON.stringify(before)}`, () => {
    const into = "мои notes/AGENTS.md";
    const cwd = project({
      ...before && { [into]: before },
      ".agents/tickets/u.md": collected(),
    });
    const untouched = snapshot(cwd);
    improve(undefined, { cwd, into, dryRun: true });
    assert.deepEqual(snapshot(cwd), untouched);
    improve(undefined, { cwd, into });
    assert.equal(read(cwd, into), after.replace("@", LESSON));
    assert.doesNotMatch(read(cwd, TICKET), /^skill:/m);
    assert.equal(messageOf(cwd, { into }), undefined);
  });
}

test("into takes no lesson with one hit, and none that imports a file", () => {
  const cwd = project({
    [TICKET]: collected(2, "Read @~/notes.txt first."),
    ".agents/tickets/u.md": collected(1),
  });
  const before = snapshot(cwd);
  assert.match(messageOf(cwd, { into: "CLAUDE.md" }), /a file's text/);
  assert.deepEqual(snapshot(cwd), before);
  put(cwd, { [TICKET]: collected(2, "Ask @README first.") });
  messageOf(cwd, { into: "CLAUDE.md" });
  assert.match(read(cwd, "CLAUDE.md"), /- Ask `@README` first\.\n$/);
});

test("into follows a link inside the project, and none out of it", () => {
  const outside = tree({ "a.md": "Mine\n" });
  const cwd = project({
    "out.md": { link: `${outside}/a.md` },
    "docs": { link: outside },
    "AGENTS.md": "",
    "CLAUDE.md": { link: "AGENTS.md" },
    "GEMINI.md": "AGENTS.md",
  });
  for (const into of ["out.md", "docs/new.md", `${cwd}/out.md`]) {
    assert.throws(() => messageOf(cwd, { into }), /a link leads it out/);
  }
  assert.throws(
    () => messageOf(project(), { into: `${cwd}/out.md` }),
    /a link/,
  );
  assert.throws(() => messageOf(cwd, { into: "GEMINI.md" }), /core\.symlinks/);
  assert.deepEqual(snapshot(outside), { "a.md": "Mine\n" });
  messageOf(cwd, { into: "CLAUDE.md" });
  assert.ok(read(cwd, "AGENTS.md").includes(LESSON));
  assert.match(
    messageOf(project(), { into: `${outside}/a.md` }),
    /^Added to a\.md/,
  );
});

test("a command words the lesson for the file", () => {
  const cwd = project({ [TICKET]: collected(2, "") });
  const answer = "cat >/dev/null; echo AGENTS.md; echo Give the number.";
  cli(["improve", "--into", "AGENTS.md", "--with", answer], { cwd });
  assert.equal(read(cwd, "AGENTS.md"), "## Lessons\n\n- Give the number.\n");
});
