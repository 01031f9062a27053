// Replays what the terminal interfaces of Claude Code 2.1.358 and Codex 0.177.3
// did. Each file in pinned/ has the rows of a real transcript, without their content.
// Between those rows are three kinds of our own:
//   { file }        the transcript that the next rows went to
//   { call, text }  a call of the hook, and the name of what it added
//   { request }     the names of the texts that the model then got
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { injected, put, read, ROOT, run, skill, tree } from "../support.ts";

/**
 * Returns, for each prompt, our texts in the request that the model got. The hook
 * runs at the starts whose source is in `hears`. `before` has files to write before
 * a prompt, and `prompts` has other texts to send in place of the recorded prompts.
 */
function replay(name, { hears, before = {}, prompts = {} }) {
  const HOME = tree({ "sessions/2026/01/02/": "" });
  const folder = `${HOME}/sessions/2026/01/02`;
  const cwd = tree({
    "skillcat.json": '{"onChange":true,"suggest":true}',
    ".agents/skills/deploy/SKILL.md": skill(
      "deploy",
      "How to ship",
      "triggers: [go live]\n",
    ),
  });
  const [texts, requests] = [{}, {}];
  let path, prompt;
  const lines = read(ROOT, `tests/hook/pinned/${name}.jsonl`).trim().split(
    "\n",
  );
  for (const line of lines) {
    const { file, call, text, request, ...row } = JSON.parse(line);
    if (file) path = `${folder}/${file}`;
    else if (call) {
      prompt = call.prompt;
      if (before[prompt]) put(cwd, before[prompt]);
      const input = JSON.stringify({
        ...call,
        prompt: prompts[prompt] ?? prompt,
        cwd,
        transcript_path: path,
      });
      texts[text] = prompt || hears.includes(call.source)
        ? injected(run(`hooks/${name}.ts`, [], { input, env: { HOME } }))
        : "";
    } else if (request) {
      requests[prompt] = request.map((id) => texts[id]).join("");
    } else {
      // The rows have other sizes here than where they were written.
      const base = row.payload?.history_base;
      if (base) base.end_byte_offset = findByteOffset(folder, base);
      const json = JSON.stringify(row, (_, value) => texts[value] ?? value);
      fs.appendFileSync(path, `${json}\n`);
    }
  }
  return requests;
}

function findByteOffset(folder, { thread_id, end_ordinal_exclusive: end }) {
  const file = fs.readdirSync(folder).find((name) =>
    name.endsWith(`${thread_id}.jsonl`)
  );
  const kept = read(folder, file).split(/(?<=\n)/)
    .filter((line) => JSON.parse(line).ordinal < end);
  return Buffer.byteLength(kept.join(""));
}

function promptsWithoutExactlyOne(requests, pattern) {
  return Object.keys(requests).filter((prompt) =>
    requests[prompt].match(pattern)?.length !== 1
  );
}

const CATALOGUE = /^- deploy/gm;
const STARTS = ["startup", "resume", "fork", "compact"];
const ZOO = { ".agents/skills/zoo/SKILL.md": skill("zoo", "Feeds giraffes") };

// In the recorded conversation, the user sends the prompt "esc" and cancels it, sends
// "one", "two" and "three", and rewinds to "one". Then they send "four" and "five",
// fork with /branch, send "six", run /compact, and send "seven".

test("in Claude Code, each request has one catalogue through Esc, a rewind, a fork and a compaction", () => {
  const requests = replay("claude-code", { hears: STARTS });
  assert.equal(Object.keys(requests).length, 8);
  assert.deepEqual(promptsWithoutExactlyOne(requests, CATALOGUE), []);
});

test("with no entry for Claude Code's start, only the prompt right after a rewind lacks it", () => {
  const requests = replay("claude-code", { hears: ["compact"] });
  assert.deepEqual(promptsWithoutExactlyOne(requests, CATALOGUE), ["four"]);
});

test("in Claude Code, a change comes again at once after Esc, and by the second prompt after a rewind", () => {
  const requests = replay("claude-code", {
    hears: STARTS,
    before: { esc: ZOO },
  });
  assert.deepEqual(promptsWithoutExactlyOne(requests, /^- zoo/gm), ["four"]);
});

// In the recorded conversation, the user sends the prompt "esc" and cancels it, sends
// "one", "two" and "three", and rewinds to "two". Then they send "four", rewind to
// "esc", send "five" and "six", run /fork, send "seven", run /compact, and send "eight".

for (const hears of [["compact"], STARTS]) {
  test(`in Codex, with a hook at the starts for ${hears.join(", ")}, each request has one catalogue through Esc, rewinds, a fork and a compaction`, () => {
    const requests = replay("codex", { hears });
    assert.equal(Object.keys(requests).length, 9);
    assert.deepEqual(promptsWithoutExactlyOne(requests, CATALOGUE), []);
  });
}

test("in Codex, a pointer that a rewind took comes again at once", () => {
  const prompts = { two: "go live", three: "go live", four: "go live" };
  const { three, four } = replay("codex", { hears: ["compact"], prompts });
  assert.deepEqual(
    promptsWithoutExactlyOne({ three, four }, /^1\. deploy/gm),
    [],
  );
});
