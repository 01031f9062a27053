// From the transcripts that the real harnesses write to a line in a skill.
import assert from "node:assert/strict";
import { put, read } from "../../support.ts";
import { scenario, setUp } from "../conversation.ts";
import { SKILL_TOOLS, TERMINALS, TOOLS } from "../drivers.ts";

const LESSON = "`git status` has no `--shrot`; use `--short`.";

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

const failuresOf = async (at) =>
  JSON.parse(await at.skillcat("ticket", "collect", "--format=json"));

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
    "its transcripts give each use and failure once, and a skill that is missing",
    async (at, model) => {
      await at.skillcat("init", name);
      await work(name, at, model, "git status --shrot", "git status --short");
      await at.turn("thanks a lot");
      assert.deepEqual(await usageOf(at), all(1));
      assert.deepEqual((await failuresOf(at)).failures, []);

      const ask = SKILL_TOOLS[name];
      if (ask) model.answers.push({ tool: ask("no-such-one") });
      await work(name, at, model, "git status --brnach 2>&1 | head -3", "pwd");
      const { failures, missingSkills } = await failuresOf(at);
      assert.deepEqual(
        failures.map(({ command, error, conversations, examples }) => [
          command,
          error,
          conversations,
          examples.map(({ next }) => next),
        ]),
        [["git status", "error: unknown option …", 2, [["pwd"], [
          "git status --short",
        ]]]],
      );
      assert.deepEqual(
        missingSkills,
        ask ? [{ name: "no-such-one", conversations: 1 }] : [],
      );
    },
  );
}

for (const [name, argumentsFor] of Object.entries(TERMINALS)) {
  scenario(
    name,
    "the person sees that a ticket is ripe, and the model does not",
    async (at, model) => {
      await at.skillcat("init", name);
      put(at.project, { ".agents/tickets/slow.md": "---\nhits: 2\n---\n" });
      const notice = /skillcat: 1 ticket is ripe/;
      const hasAsked = () =>
        model.requests.some((text) =>
          text.includes("first words") && text.includes("- deploy")
        );
      const screen = await at.watch(
        argumentsFor("first words", at),
        (screen) => notice.test(screen) && hasAsked(),
      );
      assert.match(screen, notice);
      assert.ok(hasAsked());
      const asked = model.requests.join();
      const resumed = await at.turn("second words", { isNew: false });
      assert.match(resumed, /first words/);
      assert.doesNotMatch(asked + resumed, /ticket is ripe|improve --brief/);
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

    const { failures: [{ key, conversations }] } = await failuresOf(claude);
    assert.equal(conversations, 2);
    assert.ok((await claude.skillcat("improve", "--brief")).includes(key));
    await claude.skillcat(
      ...["ticket", "add", "A mistyped flag", "--failure", key],
      ...["--pitfall", LESSON],
    );
    const triggers = { deploy: { commands: ["git status"] } };
    const settings = JSON.parse(read(claude.project, "skillcat.json"));
    put(claude.project, {
      "skillcat.json": JSON.stringify({ ...settings, triggers }),
    });
    const before = read(claude.dir, "deploy/SKILL.md");
    await claude.skillcat("improve");
    assert.equal(
      read(claude.dir, "deploy/SKILL.md"),
      `${before}\n## Pitfalls\n\n- ${LESSON}\n`,
    );
    assert.ok((await work("claude-code", claude, model)).includes(LESSON));
    assert.ok((await work("codex", codex, model)).includes(LESSON));
  },
);
