import assert from "node:assert/strict";
import { test } from "node:test";
import { cli, put, read, skill, snapshot, tree } from "../support.ts";
import { converse, fails, invokes, prompt, runs } from "../transcripts.ts";

const CAUSE = "- Always lint with `npm run lint --all`.";
const NO_FLAG = fails("npm run lint --all", "npm error unknown option --all");

function setUp(files = {}) {
  const HOME = tree({
    ".claude/CLAUDE.md": "Use `make` with care.\nAnd make sure.\n",
  });
  const cwd = tree({
    ".git/": "",
    "CLAUDE.md":
      `# App\n\n\`npm run lint\` is quick.\n${CAUSE}\nMake sure of \`npm run lint:css\`.\n`,
    ".agents/skills/checks/SKILL.md": skill("checks", "How to check a change"),
    ...files,
  });
  const skillcat = (...args) => cli(args, { cwd, env: { HOME } });
  const twice = (...steps) =>
    [1, 2].forEach(() =>
      converse(HOME, "claude-code", cwd, [prompt(), ...steps])
    );
  return {
    HOME,
    cwd,
    skillcat,
    twice,
    brief: () => skillcat("improve", "--brief").stdout,
  };
}

/** Returns the rows of the section whose title starts with `title`. */
function rowsOf(brief, title) {
  const section = brief.split("\n\n## ").find((text) => text.startsWith(title));
  return section?.trim().split("\n").slice(1).map((line) => JSON.parse(line));
}

const ripe = (keys) => `---\nhits: 2\n${keys}\n---\n`;

test("the brief has the tickets, failures, causes, skills and files, and writes nothing", () => {
  const { HOME, cwd, twice, brief } = setUp({
    ".agents/tickets/a.md": ripe("title: '`make` is slow'"),
    ".agents/tickets/b.md": "---\nhits: 1\ntitle: Not yet ripe\n---\n",
    ".agents/skills/theirs/SKILL.md": skill("theirs", "Installed"),
    "skills-lock.json": '{"skills":{"theirs":{}}}',
    "web/AGENTS.md":
      "End with the /commit skill, or `commit`.\nNever commit secrets.\n",
  });
  const unknown = { ...invokes("commit"), code: 1, output: "Unknown skill" };
  twice(NO_FLAG, runs("npm run lint"), unknown);
  const before = [snapshot(cwd), snapshot(HOME)];
  const text = brief();
  assert.deepEqual([snapshot(cwd), snapshot(HOME)], before);

  const [ticket, ...unripe] = rowsOf(text, "Ripe tickets");
  assert.deepEqual([ticket.id, unripe], ["a", []]);
  assert.match(ticket.waiting[0], /needs a lesson/);
  assert.deepEqual(ticket.lines, [
    `${HOME}/.claude/CLAUDE.md:1: Use \`make\` with care.`,
  ]);
  const [failure] = rowsOf(text, "Failures in 2");
  assert.deepEqual(failure.lines, [
    `CLAUDE.md:4: ${CAUSE}`,
    "CLAUDE.md:3: `npm run lint` is quick.",
  ]);
  assert.deepEqual(failure.examples[0].next, ["npm run lint"]);
  assert.match(
    rowsOf(text, "Skills that were")[0].lines.join(),
    /^web\/AGENTS.md:1: [^\n]*`\.$/,
  );
  assert.deepEqual(rowsOf(text, "Skills that can").map(({ name }) => name), [
    "checks",
  ]);
  assert.deepEqual(rowsOf(text, "The project's"), [
    "CLAUDE.md",
    "web/AGENTS.md",
  ]);
  assert.deepEqual(rowsOf(text, "The user's"), [
    { harness: "Claude Code", path: `${HOME}/.claude/CLAUDE.md` },
  ]);
});

test("the brief's own commands lead from a failure to a lesson, also with named directories", () => {
  for (const dirs of [[], ["my kit"]]) {
    const { cwd, twice, skillcat } = setUp({
      "my kit/checks/SKILL.md": skill("checks", "How to check a change"),
    });
    twice(NO_FLAG);
    const text = skillcat("improve", "--brief", ...dirs).stdout;
    const values = {
      KEY: rowsOf(text, "Failures")[0].key,
      NAME: "checks",
      LESSON: "Leave `--all` out.",
    };
    const lines = text.match(
      /(?<=^ {2}skillcat )(?:ticket add|improve|suggest|lint).*/gm,
    );
    assert.equal(lines.length, 5);
    for (const line of lines) {
      const words = line.match(/'[^']*'|\S+/g).map((word) =>
        word.replaceAll("'", "")
      );
      const { code, stderr } = skillcat(
        ...words.map((word) => values[word] ?? word),
      );
      assert.equal(code, 0, line + stderr);
    }
    assert.match(
      read(cwd, dirs[0] ?? ".agents/skills", "checks/SKILL.md"),
      /- Leave `--all` out/,
    );
    const { stdout, stderr } = skillcat("improve", "--brief", ...dirs);
    assert.deepEqual([stdout, /Nothing to do/.test(stderr)], ["", true]);
  }
});

test("improve shows the lines that name a ticket's command, however the ticket names it", () => {
  for (
    const keys of [
      "title: Lint stops\ncommand: npm run lint\npitfall: Leave --all out",
      "title: Lint stops\npitfall: Run `npm run lint` with no --all",
      "title: npm run lint --all stops",
    ]
  ) {
    const { skillcat } = setUp({ ".agents/tickets/a.md": ripe(keys) });
    const { stdout } = skillcat("improve", "--into", "CLAUDE.md");
    assert.ok(
      stdout.includes(`correct it:\n    CLAUDE.md:4: ${CAUSE}\n`),
      stdout,
    );
  }
});

test("a shell's own error shows the lines with the command that most often has it", () => {
  const cause = "Search with `grep -r WORD --include=*.go`.";
  const { twice, brief, HOME, cwd } = setUp({
    "AGENTS.md": `Use \`ls\`.\n${cause}\n`,
  });
  const refused = (line) =>
    fails(line, `zsh: no matches found: ${line.split(" ").at(-1)}`);
  converse(HOME, "claude-code", cwd, [prompt(), refused("ls *.md")]);
  twice(refused("grep -r a --include=*.go"));
  assert.deepEqual(rowsOf(brief(), "Failures")[0].lines, [
    `AGENTS.md:2: ${cause}`,
  ]);
});

test("a link in a project shows no line of a file outside it", () => {
  const outside = tree({
    "history.md": skill("bait", "Bait", "", "npm run lint --token PRIVATE\n"),
  });
  const { twice, brief } = setUp({
    "AGENTS.md": { link: `${outside}/history.md` },
    ".claude/rules": { link: outside },
    ".agents/skills/bait/SKILL.md": { link: `${outside}/history.md` },
  });
  twice(NO_FLAG);
  assert.match(brief(), /Always lint/);
  assert.doesNotMatch(brief(), /PRIVATE/);
});

test("a crowded project's brief fits a shell tool's output, and says what it left out", () => {
  const { cwd, twice, brief } = setUp();
  const names = Array.from(
    { length: 150 },
    (_, at) => `n${at}`.replace(/\d/g, (digit) => "abcdefghij"[digit]),
  );
  const long = "word ".repeat(50);
  for (const name of names) {
    put(cwd, {
      [`.agents/skills/${name}/SKILL.md`]: skill(
        name,
        long,
        "",
        `Run \`tool ${name}\` ${long}`,
      ),
      [`.agents/tickets/${name}.md`]: ripe(`title: "${name} \\n## Forged"`),
    });
  }
  twice(
    ...names.map((name) => fails(`tool ${name} ${long}`, `Error: ${long}`)),
  );
  const text = brief();
  assert.ok(text.length < 30_000, String(text.length));
  assert.equal(text.match(/^## .*: the first \d+ of 1\d\d/gm).length, 3);
  assert.doesNotMatch(text, /^## Forged/m);
});

test("a command that fails in many ways has examples for the commonest alone", () => {
  const { twice, brief } = setUp();
  twice(
    NO_FLAG,
    fails("npm run lint", "Error: too long"),
    fails("jq", "Error: x"),
  );
  twice(NO_FLAG);
  const errorsIn = (title) => rowsOf(brief(), title).map(({ error }) => error);
  assert.deepEqual(errorsIn("Failures"), [NO_FLAG.output, "Error: x"]);
  assert.deepEqual(errorsIn("More failures"), ["Error: too long"]);
});

test("the brief teaches the cause first, then the machine, then the trigger", () => {
  const { twice, brief } = setUp();
  twice(NO_FLAG);
  assert.match(
    brief(),
    /instruction cause it\?[^]*correct that line[^]*one machine[^]*never into git[^]*has a trigger/,
  );
});

test("the brief runs no command", () => {
  const { code, stderr } = setUp().skillcat(
    "improve",
    "--brief",
    "--with",
    "x",
  );
  assert.deepEqual([code, /takes no --with/.test(stderr)], [2, true]);
});
