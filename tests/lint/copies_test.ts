// Copies of one skill in several harnesses' directories.
import assert from "node:assert/strict";
import { relative } from "node:path";
import { test } from "node:test";
import { lint, scan } from "../../mod.ts";
import { cli, commitAll, put, rules, skill, TOKEN, tree } from "../support.ts";

const ui = (dir, body, more = "") => ({
  [`${dir}/skills/ui/SKILL.md`]: skill("ui", "Builds screens", more, body),
});
const STEPS = Array.from({ length: 12 }, (_, at) => `Do step ${at}.\n`).join(
  "",
);
const listFindings = (cwd, options) =>
  lint([], { cwd, ...options }).diagnostics.map(({ path, line, message }) =>
    `${relative(cwd, path)}:${line} ${message}`
  );

const SAME = {
  "are equal": { ...ui(".agents", STEPS), ...ui(".claude", STEPS) },
  "were saved by different editors": {
    ...ui(".agents", STEPS),
    ...ui(".claude", `${STEPS.replaceAll("\n", " \r\n")}\n`),
  },
  "differ in the harness's name and folder": {
    ...ui(".agents", "Codex reads AGENTS.md and ~/.codex/skills."),
    ...ui(".claude", "Claude Code reads CLAUDE.md and ~/.claude/skills."),
    ...ui(".github", "GitHub Copilot reads AGENTS.md and ~/.github/skills."),
  },
  "are a source and its stub": {
    ...ui(".agents", STEPS),
    ...ui(".claude", "Read and follow `.agents/skills/ui/SKILL.md`."),
  },
  "are a stub and its source": {
    ...ui(".agents", "# UI\n\nSee [it](../../../.claude/skills/ui/SKILL.md)."),
    ...ui(".claude", STEPS),
  },
  "are a stub of a stub": {
    "docs/ui.md": STEPS,
    ...ui(".agents", "Follow docs/ui.md."),
    ...ui(".claude", "Follow .agents/skills/ui/SKILL.md."),
  },
  "are stubs of one source": {
    "docs/agents/ui.md": STEPS,
    ...ui(".agents", "Follow docs/agents/ui.md."),
    ...ui(".claude", "@docs/agents/ui.md"),
  },
};

for (const [how, files] of Object.entries(SAME)) {
  test(`copies that ${how} are no fault for any command`, () => {
    const cwd = tree(files);
    assert.deepEqual(listFindings(cwd, { strict: true }), []);
    assert.deepEqual(listFindings(cwd, { harness: "copilot" }), []);
    assert.deepEqual(rules(scan([], { cwd })), []);
    assert.equal(cli(["list"], { cwd }).stderr, "");
  });
}

test("copies that differ get one warning, in the odd one, with the first difference", () => {
  const edited = STEPS.replace("step 3", "it twice").replace("step 7", "more");
  const dirs = [".agents", ".claude", ".codex"];
  const withOdd = (odd) =>
    listFindings(
      tree(Object.assign(
        {},
        ...dirs.map((dir) => ui(dir, dir === odd ? edited : STEPS)),
      )),
    );
  assert.deepEqual(withOdd(".agents"), [
    '.agents/skills/ui/SKILL.md:8 This copy differs from .claude/skills/ui/SKILL.md, which has "Do step 3."',
  ]);
  assert.deepEqual(withOdd(".codex"), [
    '.claude/skills/ui/SKILL.md:8 This copy differs from .codex/skills/ui/SKILL.md, which has "Do it twice."',
  ]);
});

test("a long copy that names the other is no stub", () => {
  const cwd = tree({
    ...ui(".agents", STEPS),
    ...ui(".claude", `${STEPS}Keep it like .agents/skills/ui/SKILL.md.`),
  });
  assert.deepEqual(rules(lint([], { cwd })), ["copies-differ"]);
});

test("the other files count too, but not what only one harness or machine has", () => {
  const withFiles = (files) =>
    listFindings(tree({ ...SAME["are equal"], ...files }));
  assert.deepEqual(
    withFiles({
      ".agents/skills/ui/scripts/a.sh": "ls .agents\necho a\n",
      ".claude/skills/ui/scripts/a.sh": "ls .claude\necho b\n",
    }),
    ['.claude/skills/ui/scripts/a.sh:2 This copy differs from .agents/skills/ui/scripts/a.sh, which has "echo a"'],
  );
  assert.match(withFiles({ ".agents/skills/ui/a.sh": "" })[0], /lacks .*a\.sh/);
  assert.match(withFiles({ ".claude/skills/ui/a.sh": "" })[0], /is missing/);
  assert.deepEqual(
    withFiles({
      ".agents/skills/ui/agents/openai.yaml": "",
      ".claude/skills/ui/.DS_Store": "",
      ".claude/skills/ui/run.log": "",
      ".gitignore": "*.log\n.gemini/\n",
      ...ui(".gemini", "An old copy that a script made."),
    }),
    [],
  );
});

test("the difference shows no secret", () => {
  const cwd = tree({ ...ui(".agents", TOKEN), ...ui(".claude", "None") });
  assert.ok(!JSON.stringify(lint([], { cwd })).includes(TOKEN.slice(0, 12)));
});

test("no line is shown of a file that a link leads out to", () => {
  const outside = tree({ key: "PRIVATE" });
  for (const dirs of [[".agents", ".claude"], [".claude", ".agents"]]) {
    const cwd = tree({
      ...SAME["are equal"],
      [`${dirs[0]}/skills/ui/a.txt`]: { link: `${outside}/key` },
      [`${dirs[1]}/skills/ui/a.txt`]: "Other",
    });
    const { stdout } = cli(["lint"], { cwd });
    assert.match(stdout, /link-outside/);
    assert.doesNotMatch(stdout, /PRIVATE/);
  }
});

test("--base reports a change that edits one copy alone, even if they differed before", () => {
  for (const start of [STEPS, `Only here.\n${STEPS}`]) {
    const cwd = commitAll(
      tree({ ...ui(".agents", start), ...ui(".claude", STEPS) }),
    );
    const since = () => rules(lint([], { cwd, base: "HEAD" }));
    assert.deepEqual(since(), []);
    put(cwd, ui(".agents", `${start}New.`));
    assert.deepEqual(since(), ["copies-differ"]);
    put(cwd, ui(".claude", `${STEPS}New.`));
    assert.deepEqual(since(), []);
  }
});

test("an opt-out from duplicate-name is not reported as unused beside an equal copy", () => {
  const more = "metadata:\n  skillcat-ignore: duplicate-name\n";
  const cwd = tree({
    ...ui(".agents", STEPS, more),
    ...ui(".claude", STEPS, more),
  });
  assert.deepEqual(listFindings(cwd), []);
});

test("--harness leaves out a directory that is ignored", () => {
  const cwd = tree({
    ".git/": "",
    ".github/skills/SKILL.md": skill("a", ""),
    ".claude/skills/b/SKILL.md": skill("b", ""),
  });
  const checked = (ignore) =>
    lint([], { cwd, harness: "copilot", ignore }).checked;
  assert.deepEqual([checked([]), checked([".github"])], [2, 1]);
});

test("--harness checks each directory that the harness reads", () => {
  const cwd = tree({
    ".github/skills/a/SKILL.md": skill("a", ""),
    ".claude/skills/b/SKILL.md": skill("b", ""),
  });
  const checked = (paths, harness) => lint(paths, { cwd, harness }).checked;
  assert.deepEqual([
    checked([], "copilot"),
    checked([], "claude-code"),
    checked(".claude/skills", "copilot"),
  ], [2, 1, 1]);
});
