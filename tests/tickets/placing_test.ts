import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { hitTicket, improve, lint } from "../../mod.ts";
import { cli, put, read, skill, snapshot, TOKEN, tree } from "../support.ts";

const LESSON = "`gh pr` has no `--id`; leave it out.";
const TICKET = ".agents/tickets/t.md";

const ripe = (hits = 2, lesson = LESSON) =>
  `---\nhits: ${hits}\npitfall: "${lesson}"\n---\n`;

/** As `ticket collect` once filed it, with the skill that was open. */
const COLLECTED =
  `---\nhits: 2\nmistake: flag gh pr --id\nskill: pdf\npitfall: "${LESSON}"\n---\n\n` +
  '- 2026-12-25 opened; conversation "c1"; skill "pdf"; error "unknown flag: --id".\n';

const REVIEW_TRIGGER = {
  "skillcat.json": '{"triggers":{"review":{"commands":["gh pr"]}}}',
};

const skillFiles = (name, description, body?) => ({
  [`.agents/skills/${name}/SKILL.md`]: skill(name, description, "", body),
});

const project = (files = {}) =>
  tree({
    ".git/HEAD": "",
    ...skillFiles("pdf", "Fills forms", "Afterwards, run `gh pr view`.\n"),
    [TICKET]: ripe(),
    ...files,
  });

const improveMessage = (cwd, options = {}) =>
  improve(undefined, { cwd, ...options }).improvements[0]?.message;

test("a lesson goes to the skill that has a trigger for its command", () => {
  const cwd = project({
    ...skillFiles("review", "Reviews"),
    ...REVIEW_TRIGGER,
  });
  const [{ message, notes }] =
    improve([], { cwd, into: "AGENTS.md" }).improvements;
  assert.match(message, /^Added to the skill "review"/);
  assert.deepEqual(notes, []);
  assert.match(read(cwd, TICKET), /^skill: review$/m);
});

test("a skill that was only open gets no lesson until a person names it", () => {
  const cwd = project({ [TICKET]: COLLECTED });
  assert.match(improveMessage(cwd), /needs a skill.*--into AGENTS\.md/);
  hitTicket("t", { cwd, skill: "pdf", count: false });
  assert.match(
    cli(["improve"], { cwd }).stdout,
    /Added to the skill "pdf".*\n +The skill has no trigger for "gh pr"/,
  );
});

test("an installed skill is not written to, and the file takes its lesson", () => {
  const cwd = project({
    ...skillFiles("review", "Reviews"),
    ...REVIEW_TRIGGER,
    "skills-lock.json": '{"skills":{"review":{}}}',
  });
  const before = snapshot(`${cwd}/.agents/skills`);
  assert.match(
    improveMessage(cwd),
    /"review" is installed.*would erase.*--into/,
  );
  assert.match(
    improveMessage(cwd, { into: "AGENTS.md" }),
    /^Added to AGENTS\.md/,
  );
  const into = ".agents/skills/review/SKILL.md";
  assert.throws(() => improveMessage(cwd, { into }), /is installed/);
  assert.deepEqual(snapshot(`${cwd}/.agents/skills`), before);
});

test("a lesson waits for a broken lock to be fixed", () => {
  const cwd = project({
    ...skillFiles("review", "Reviews"),
    ...REVIEW_TRIGGER,
    "skills-lock.json": '<<<<<<< HEAD\n{"skills":{}}',
  });
  const before = snapshot(cwd);
  assert.match(improveMessage(cwd), /skills-lock\.json: .*not valid JSON/);
  assert.deepEqual(snapshot(cwd), before);
  put(cwd, { "skills-lock.json": '{"skills":{}}' });
  assert.match(improveMessage(cwd), /^Added to the skill "review"/);
});

for (
  const [before, after] of [
    [undefined, `## Lessons\n\n- ${LESSON}\n`],
    ["\ufeff", `\ufeff## Lessons\n\n- ${LESSON}\n`],
    [
      "\ufeff# App\r\n\r\nText",
      `\ufeff# App\r\n\r\nText\r\n\r\n## Lessons\r\n\r\n- ${LESSON}`,
    ],
    [
      "\ufeff## Lessons\n\n* Old\n\n## End\n",
      `\ufeff## Lessons\n\n* Old\n* ${LESSON}\n\n## End\n`,
    ],
    ["# Правила\n", `# Правила\n\n## Уроки\n\n- ${LESSON}\n`],
  ]
) {
  test(`--into adds a lesson once to ${JSON.stringify(before)}`, () => {
    const into = "мои notes/AGENTS.md";
    const cwd = project({
      ...before && { [into]: before },
      ".agents/tickets/u.md": ripe(),
    });
    const untouched = snapshot(cwd);
    improve(undefined, { cwd, into, dryRun: true });
    assert.deepEqual(snapshot(cwd), untouched);
    improve(undefined, { cwd, into });
    assert.equal(read(cwd, into), after);
    assert.doesNotMatch(read(cwd, TICKET), /^skill:/m);
    assert.equal(improveMessage(cwd, { into }), undefined);
  });
}

test("--into takes no lesson with one hit, and none that imports a file", () => {
  const cwd = project({
    [TICKET]: ripe(2, "Read @~/notes.txt first."),
    ".agents/tickets/u.md": ripe(1),
  });
  const before = snapshot(cwd);
  assert.match(improveMessage(cwd, { into: "CLAUDE.md" }), /a file's text/);
  assert.deepEqual(snapshot(cwd), before);
  put(cwd, { [TICKET]: ripe(2, "Ask @README first.") });
  improveMessage(cwd, { into: "CLAUDE.md" });
  assert.match(read(cwd, "CLAUDE.md"), /- Ask `@README` first\.\n$/);
});

test("--into follows a link inside the project, and none out of it", () => {
  const outside = tree({ "a.md": "Mine\n" });
  const cwd = project({
    "out.md": { link: `${outside}/a.md` },
    "docs": { link: outside },
    "AGENTS.md": "",
    "CLAUDE.md": { link: "AGENTS.md" },
    "GEMINI.md": "AGENTS.md",
  });
  for (const into of ["out.md", "docs/new.md", `${cwd}/out.md`]) {
    assert.throws(() => improveMessage(cwd, { into }), /a link leads it out/);
  }
  assert.throws(
    () => improveMessage(project(), { into: `${cwd}/out.md` }),
    /a link/,
  );
  assert.throws(
    () => improveMessage(cwd, { into: "GEMINI.md" }),
    /core\.symlinks/,
  );
  assert.deepEqual(snapshot(outside), { "a.md": "Mine\n" });
  improveMessage(cwd, { into: "CLAUDE.md" });
  assert.ok(read(cwd, "AGENTS.md").includes(LESSON));
  assert.match(
    improveMessage(project(), { into: `${outside}/a.md` }),
    /^Added to a\.md/,
  );
});

test("a command words the lesson for the file", () => {
  const cwd = project({ [TICKET]: ripe(2, "") });
  const answer = "cat >/dev/null; echo AGENTS.md; echo Give the number.";
  cli(["improve", "--into", "AGENTS.md", "--with", answer], { cwd });
  assert.equal(read(cwd, "AGENTS.md"), "## Lessons\n\n- Give the number.\n");
});

const REVIEW = skill("review", "Reviews", "", "## Pitfalls\n\n- Old\n");
const copyIn = (folder) => `${folder}/skills/review/SKILL.md`;

test("equal copies all get the lesson, and a copy that differs is named", () => {
  const cwd = project({
    ...REVIEW_TRIGGER,
    [copyIn(".agents")]: REVIEW,
    [copyIn(".claude")]: `\ufeff${REVIEW.replaceAll("\n", "\r\n")}`,
    [copyIn(".codex")]: REVIEW,
    [copyIn(".cursor")]: `${REVIEW}- More\n`,
    ".gemini/skills": { link: "../.agents/skills" },
  });
  const { stdout } = cli(["improve"], { cwd });
  assert.equal(read(cwd, copyIn(".agents")), `${REVIEW}- ${LESSON}\n`);
  assert.equal(read(cwd, copyIn(".codex")), `${REVIEW}- ${LESSON}\n`);
  assert.ok(read(cwd, copyIn(".claude")).endsWith(`- Old\r\n- ${LESSON}\r\n`));
  assert.equal(read(cwd, copyIn(".cursor")), `${REVIEW}- More\n`);
  assert.match(stdout, /differs, and was left alone: \.cursor\/skills\/review/);
  assert.doesNotMatch(stdout, /\.gemini/);
});

test("a run that was killed between two copies is finished by the next", () => {
  const updated = `${REVIEW}- ${LESSON}\n`;
  const cwd = project({
    ...REVIEW_TRIGGER,
    [copyIn(".agents")]: updated,
    [copyIn(".claude")]: REVIEW,
  });
  improve([], { cwd });
  assert.equal(read(cwd, copyIn(".agents")), updated);
  assert.equal(read(cwd, copyIn(".claude")), updated);
});

test("a copy behind a link out of the project is not written to", () => {
  const outside = tree({ "review/SKILL.md": REVIEW });
  const cwd = project({
    ...REVIEW_TRIGGER,
    [copyIn(".agents")]: REVIEW,
    ".codex/skills": { link: outside },
  });
  assert.match(improveMessage(cwd), /a link leads it out/);
  assert.equal(read(outside, "review/SKILL.md"), REVIEW);
});

const withBody = (body) => skill("review", "Reviews", "", body);

test("a generated skill is left alone, with its mark as the reason", () => {
  for (
    const text of [
      withBody(
        "\n<!-- Auto-generated from the API's specs. Do not edit. -->\n",
      ),
      withBody("<!--\n  This file was generated by a script.\n-->\n"),
      withBody("# Review\n\n> **Generated file. Do not edit.**\n"),
      skill("review", "Reviews", "metadata:\n  generated_by: maker\n"),
      skill("review", "Reviews", "# @generated\n"),
      `<!-- DO NOT EDIT: generated from a template -->\n${REVIEW}`,
    ]
  ) {
    const cwd = project({ ...REVIEW_TRIGGER, [copyIn(".agents")]: text });
    assert.match(
      improveMessage(cwd),
      /"review" is generated \(".*generated.*would erase/i,
    );
    assert.match(
      improveMessage(cwd, { into: "AGENTS.md" }),
      /^Added to AGENTS/,
    );
    assert.equal(read(cwd, copyIn(".agents")), text);
  }
  const cwd = project({ "AGENTS.md": "<!-- Generated by a tool -->\n" });
  assert.throws(
    () => improveMessage(cwd, { into: "AGENTS.md" }),
    /is generated/,
  );
});

test("a skill that only speaks of generated things takes a lesson", () => {
  for (
    const text of [
      withBody("Do not edit generated files.\n"),
      withBody("- Generated files are in gen/. Do not edit them.\n"),
      withBody("```go\n// Code generated by mock. DO NOT EDIT.\n```\n"),
      withBody("<!-- BEGIN generated table, do not edit -->\n"),
      skill(
        "review",
        "Reviews generated code; do not edit",
        "generated: false\n",
      ),
    ]
  ) {
    const cwd = project({ ...REVIEW_TRIGGER, [copyIn(".agents")]: text });
    assert.match(improveMessage(cwd), /^Added to the skill/, text);
  }
});

test("a source in the metadata, or a lock's key with a colon, makes a skill installed", () => {
  const body = "Read [the guide](references/gone.md).\n";
  const source = "metadata:\n    github-repo: https://example.com/a/b\n";
  const resultFor = (more, files = {}) => {
    const cwd = project({
      ".agents/skills/react-components/SKILL.md": skill(
        "react-components",
        "Builds parts of pages",
        more,
        body,
      ),
      ...files,
    });
    hitTicket("t", { cwd, skill: "react-components", count: false });
    const { severity } = lint([], { cwd }).diagnostics
      .find(({ rule }) => rule === "file-missing");
    return [severity, /is installed/.test(improveMessage(cwd))];
  };
  const lock = { "skills-lock.json": '{"skills":{"react:components":{}}}' };
  assert.deepEqual(resultFor(""), ["error", false]);
  assert.deepEqual(resultFor(source), ["info", true]);
  assert.deepEqual(resultFor("", lock), ["info", true]);
});

test("--into takes only a file of instructions, also behind a link", () => {
  const cwd = project({
    "package.json": "{}\n",
    "a.md": { link: "package.json" },
  });
  const before = snapshot(cwd);
  for (const into of ["package.json", "a.md", "Makefile", "requirements.txt"]) {
    const { code, stderr } = cli(["improve", "--into", into], { cwd });
    assert.deepEqual([code, /takes a Markdown file/.test(stderr)], [2, true]);
  }
  assert.deepEqual(snapshot(cwd), before);
  assert.match(improveMessage(cwd, { into: ".cursorrules" }), /^Added/);
});

test("a lesson that was copied from a transcript waits to be reworded", () => {
  const stored = read(import.meta.dirname, "../stored/collected-ticket-0.2.txt")
    .replace("hits: 1", "hits: 2\nskill: pdf").replaceAll(
      "--host",
      "-pswordfish",
    );
  const cwd = project({ [TICKET]: stored });
  const before = snapshot(cwd);
  for (const args of [["--into", "AGENTS.md"], ["--brief"]]) {
    const { stdout } = cli(["improve", ...args], { cwd });
    assert.match(stdout, /reworded lesson.*may hold a password/);
    assert.doesNotMatch(stdout, /swordfish/);
  }
  assert.deepEqual(snapshot(cwd), before);

  const asked = `${tree()}/request`;
  cli(["improve", "--with", `cat >${asked}; echo pdf; echo Give the host.`], {
    cwd,
  });
  assert.doesNotMatch(read(asked), /swordfish/);
  assert.match(
    read(cwd, ".agents/skills/pdf/SKILL.md"),
    /- Give the host\.\n$/,
  );
});

test("a copied lesson counts as worded once a person gives it, or edits it", () => {
  const stored = read(import.meta.dirname, "../stored/collected-ticket-0.2.txt")
    .replace("hits: 1", "hits: 2\nskill: pdf");
  const edited = project({ [TICKET]: stored.replace("; use", ", so use") });
  assert.match(improveMessage(edited), /^Added/);
  const cwd = project({ [TICKET]: stored });
  const pitfall = "`bin/ship` has no `--hots`; use `--host`.";
  hitTicket("t", { cwd, pitfall, count: false });
  assert.match(improveMessage(cwd), /^Added/);
});

test("a lesson with a secret is neither recorded nor written", () => {
  const cwd = project({ [TICKET]: ripe(2, `Log in with ${TOKEN} first.`) });
  const before = snapshot(cwd);
  const { stdout } = cli(["improve", "--into", "AGENTS.md"], { cwd });
  assert.match(stdout, /reworded lesson.*a secret/);
  assert.throws(
    () => hitTicket("t", { cwd, pitfall: `Use ${TOKEN}` }),
    /looks like a GitHub token/,
  );
  assert.deepEqual(snapshot(cwd), before);
  hitTicket("t", { cwd, pitfall: "Log in first.", count: false });
  assert.ok(!read(cwd, TICKET).includes(TOKEN));
});

test("a command past its timeout ends, with its children", async () => {
  const cwd = project({ [TICKET]: ripe(2, "") });
  const command = `sh -c 'sleep 2; echo >${cwd}/late' & sleep 30`;
  const { stdout } = cli(["improve", "--with", command, "--timeout", "1"], {
    cwd,
  });
  assert.match(stdout, /took over 1 s/);
  await new Promise((resolve) => setTimeout(resolve, 2000));
  assert.ok(!fs.existsSync(`${cwd}/late`));
});

test("a command ends when improve is interrupted", async () => {
  const cwd = project({ [TICKET]: ripe(2, "") });
  cli(["improve", "--with", `kill -9 $PPID; sleep 3; echo >${cwd}/late`], {
    cwd,
  });
  await new Promise((resolve) => setTimeout(resolve, 3500));
  assert.ok(!fs.existsSync(`${cwd}/late`));
});
