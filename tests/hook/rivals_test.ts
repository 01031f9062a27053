import assert from "node:assert/strict";
import { test } from "node:test";
import { skillsDir } from "../support.ts";
import { commandsIn, fire, ROLL_BACK, team } from "../team.ts";

test("the committed hook leaves suggestions to a personal one that makes them", () => {
  const { root, env, skillcat } = team();
  const committed = (session_id) =>
    fire(commandsIn(`${root}/.claude/settings.json`)[0], root, {
      ...env,
      CLAUDE_PROJECT_DIR: root,
    }, { prompt: ROLL_BACK, session_id });
  const other = skillsDir({ other: "How to do something else" });
  skillcat("init", "claude-code");
  skillcat("install", "claude-code", other, "--no-suggest");
  assert.match(committed("first"), /^- deploy[^]*^1\. deploy/m);
  skillcat("install", "claude-code", other, "--suggest");
  const text = committed("second");
  assert.match(text, /^- deploy/m);
  assert.doesNotMatch(text, /^1\. /m);
});
