// From the transcripts that the real harnesses write to a line in a skill.
import assert from "node:assert/strict";
import { put, read } from "../../support.ts";
import { scenario, setUp } from "../conversation.ts";
import { TOOLS } from "../drivers.ts";

const LESSON = "- `git status` has no `--shrot`; use `--short`.";

/** One new conversation that opens the skill, and then runs the commands. */
function work(name, at, model, ...commands) {
  const { run, read, flags, prepare } = TOOLS[name];
  prepare?.(at.HOME);
  const calls = [read(`${at.dir}/deploy/SKILL.md`), ...commands.map(run)];
  model.answers.push(...calls.map((tool) => ({ tool })));
  return at.turn("use the deploy skill", { isNew: true, flags });
}

async function usageOf(at, ...flags) {
  const { conversations, skills, diagnostics } = JSON.parse(
    await at.skillcat("usage", "--format=json", ...flags),
  );
  const { uses, suggested, followed } = skills.find(({ name }) =>
    name === "deploy"
  );
  return { conversations, uses, suggested, followed, diagnostics };
}

const all = (count) => ({
  conversations: count,
  uses: count,
  suggested: count,
  followed: count,
  diagnostics: [],
});

for (const name of Object.keys(TOOLS)) {
  scenario(
    name,
    "its transcript gives the use and the mistake, once after a resume",
    async (at, model) => {
      await at.skillcat("init", name);
      await work(name, at, model, "git status --shrot", "git status --short");
      await at.turn("thanks a lot");
      assert.deepEqual(await usageOf(at), all(1));
      assert.match(
        await at.skillcat("ticket", "collect"),
        /^Opened \S+git-status-has-no-shrot \(1 hit\)/,
      );
    },
  );
}

scenario(
  "claude-code",
  "with Codex, one mistake becomes one line that the next conversation reads",
  async (claude, model) => {
    const codex = setUp("codex", model, claude.project, claude.HOME);
    put(claude.project, { "notes.txt": "" });
    await claude.skillcat("init", "claude-code", "codex");
    await work(
      "claude-code",
      claude,
      model,
      "git status --shrot",
      "git status --short",
    );
    await claude.turn("a fork of it", { flags: ["--fork-session"] });
    await work(
      "codex",
      codex,
      model,
      "git status --shrot notes.txt",
      "git status --short notes.txt",
    );
    assert.deepEqual(await usageOf(claude), { ...all(2), conversations: 3 });
    assert.deepEqual(await usageOf(claude, "--harness=codex"), all(1));

    for (const _run of [1, 2]) await claude.skillcat("ticket", "collect");
    const { tickets } = JSON.parse(
      await claude.skillcat("ticket", "list", "--format=json"),
    );
    assert.deepEqual(tickets.map(({ hits }) => hits), [2]);
    const triggers = { deploy: { commands: ["git status"] } };
    const settings = JSON.parse(read(claude.project, "skillcat.json"));
    put(claude.project, {
      "skillcat.json": JSON.stringify({ ...settings, triggers }),
    });
    const before = read(claude.dir, "deploy/SKILL.md");
    await claude.skillcat("improve");
    assert.equal(
      read(claude.dir, "deploy/SKILL.md"),
      `${before}\n## Pitfalls\n\n${LESSON}\n`,
    );
    assert.ok((await work("claude-code", claude, model)).includes(LESSON));
    assert.ok((await work("codex", codex, model)).includes(LESSON));
  },
);
