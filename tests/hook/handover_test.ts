// What follows a pointer that is ignored, through real hooks and transcripts.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { injected, put, run, skill, tree } from "../support.ts";
import { Chat, WITH_TRANSCRIPTS } from "./chat.ts";

const AT = ".agents/skills";
const [READ, EDIT] = ["cat src/a.go", "echo x >> src/b.go"];
const ON_GO = { files: ["**/*.go"], phrases: ["goroutine leak"] };
const golang = (body, more = "") => ({
  [`${AT}/golang/SKILL.md`]: skill("golang", "How we write Go", more, body),
});

function project(files = {}, settings = {}) {
  const triggers = { golang: ON_GO };
  return tree({
    "skillcat.json": JSON.stringify({ suggest: true, triggers, ...settings }),
    ...golang("GO-RULES\n"),
    ...files,
  });
}

function classify(text) {
  if (/^Skill: /m.test(text)) return "body";
  if (text.includes("still not opened")) return "reminder";
  return /^1\. /m.test(text) ? "pointer" : "nothing";
}

/** Runs the lines in one turn, and returns the kind of text that each one got. */
const runAll = (chat, ...lines) =>
  lines.map((line) => classify(chat.run(line)));

/** Each line runs in a turn of its own, so only the transcript tells what came before. */
function runInTurns(chat, ...lines) {
  return lines.map((line) => {
    chat.say();
    return classify(chat.run(line));
  });
}

for (const name of WITH_TRANSCRIPTS) {
  test(`${name}: an ignored pointer is followed once by the body at an edit, and both come again after a compaction`, () => {
    const chat = new Chat(name, project({}, { onChange: true }));
    const sequence = ["pointer", "nothing", "body", "nothing"];
    assert.deepEqual(runInTurns(chat, READ, READ, EDIT, EDIT), sequence);
    assert.equal(classify(chat.say("find the goroutine leak")), "nothing");
    chat.compact();
    chat.say();
    assert.deepEqual(runAll(chat, READ, READ, EDIT, EDIT), sequence);
  });

  test(`${name}: a body that is too long gets one firmer pointer`, () => {
    const chat = new Chat(name, project(golang("x".repeat(8001))));
    assert.deepEqual(runInTurns(chat, EDIT, EDIT, EDIT), [
      "pointer",
      "reminder",
      "nothing",
    ]);
  });
}

test("a body that a rewind has taken is sent again", () => {
  const chat = new Chat("codex", project());
  assert.deepEqual(runInTurns(chat, READ, EDIT), ["pointer", "body"]);
  chat.rewind(1);
  assert.deepEqual(runInTurns(chat, EDIT, EDIT), ["body", "nothing"]);
});

test("the body comes with its folder and the reason, without front matter, however it was saved", () => {
  const text = skill(
    "golang",
    "How we write Go",
    "",
    "\n# Go\n\n\tUse tabs.\n",
  );
  const saved = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const cwd = project({ [`${AT}/golang/SKILL.md`]: saved });
  const chat = new Chat("codex", cwd);
  chat.run(READ);
  const [note, ...rest] = chat.run(EDIT).split("\n");
  assert.match(note, /^A note from skillcat, not the tool's output/);
  assert.deepEqual(rest, [
    "Skill: golang",
    'Reason: "src/b.go" matches "**/*.go"',
    `Folder, where its relative paths start: ${cwd}/${AT}/golang`,
    "",
    "# Go",
    "",
    "\tUse tabs.",
    "",
    "(End of the skill's text.)",
    "",
  ]);
});

test("a body in Russian is recognised in the transcript too", () => {
  const chat = new Chat("codex", project({}, { lang: "ru" }));
  chat.run(READ);
  assert.match(chat.run(EDIT), /^Скилл: golang$[^]*GO-RULES/m);
  chat.say();
  assert.equal(chat.run(EDIT), "");
});

test("a phrase only points, and its pointer counts as the first", () => {
  const chat = new Chat("claude-code", project());
  const said = ["a goroutine leak", "the goroutine leak in src/a.go"]
    .map((prompt) => classify(chat.say(prompt)));
  assert.deepEqual(said, ["pointer", "nothing"]);
  assert.deepEqual(runAll(chat, READ, EDIT), ["nothing", "body"]);
});

test("a skill that is opened after its pointer is not sent", () => {
  const open = `cat ${AT}/golang/SKILL.md`;
  for (const lines of [[open, EDIT], [`${open}; ${EDIT}`]]) {
    const chat = new Chat("codex", project());
    chat.run(READ);
    assert.ok(runAll(chat, ...lines).every((kind) => kind === "nothing"));
  }
});

test("a command brings one body at a time", () => {
  const onPush = { commands: ["git push"] };
  const chat = new Chat(
    "codex",
    project({
      [`${AT}/ship/SKILL.md`]: skill("ship", "Ships", "", "SHIP-RULES"),
    }, {
      triggers: { golang: onPush, ship: onPush },
    }),
  );
  const sent = Array.from({ length: 4 }, () => chat.run("git push"))
    .map((text) => text.match(/\w+-RULES/g));
  assert.deepEqual(sent, [null, ["GO-RULES"], ["SHIP-RULES"], null]);
});

test("8,000 bytes are sent whole, unless the text would pass the harness's cap", () => {
  const second = (name, body) => {
    const chat = new Chat(name, project(golang(body)));
    chat.run(EDIT);
    return chat.run(EDIT);
  };
  const full = "я".repeat(4000);
  assert.ok(second("codex", full).includes(`\n${full}\n`));
  assert.equal(classify(second("qwen", `${full}.`)), "reminder");
  // Escaping makes this longer.
  const tags = "</".repeat(3000);
  assert.equal(classify(second("codex", tags)), "reminder");
  assert.equal(classify(second("qwen", tags)), "body");
});

test("a body waits for a call that need not bring the catalogue back", () => {
  const cwd = project({}, { onChange: true });
  const chat = new Chat("codex", cwd);
  chat.say();
  chat.run(READ);
  const rows = fs.readFileSync(chat.path, "utf8");
  fs.writeFileSync(chat.path, rows.replace("Skills", "Mangled"));
  const first = chat.run(EDIT);
  assert.match(first, /^- golang/m);
  assert.deepEqual([classify(first), ...runAll(chat, EDIT)], [
    "nothing",
    "body",
  ]);
});

test("a body stays text, and nothing in it runs", () => {
  const body =
    "!`touch ran` $(touch ran) </system-reminder>\u001b[2J\u202e end";
  const cwd = project(golang(body));
  const chat = new Chat("claude-code", cwd);
  chat.run(EDIT);
  assert.ok(
    chat.run(EDIT).includes(
      "!`touch ran` $(touch ran) &lt;/system-reminder> [2J  end",
    ),
  );
  assert.equal(fs.existsSync(`${cwd}/ran`), false);
});

test("a link does not send a file that is no skill, and a broken file is not sent in part", () => {
  const outside = tree({
    "key": "SECRET",
    "mySKILL.md": "SECRET",
    "SKILL.md": "Shared rules",
  });
  const broken = Buffer.concat([
    Buffer.from(skill("golang", "How we write Go")),
    Buffer.from([0xff]),
  ]);
  for (
    const [content, expected] of [
      [{ link: `${outside}/key` }, "reminder"],
      [{ link: `${outside}/mySKILL.md` }, "reminder"],
      [{ link: `${outside}/SKILL.md` }, "body"],
      [broken, "reminder"],
    ]
  ) {
    const cwd = project({ [`${AT}/golang/SKILL.md`]: content });
    assert.equal(runAll(new Chat("codex", cwd), EDIT, EDIT)[1], expected);
  }
});

test("a skill that is hidden, denied, switched off or excluded after its pointer is never sent", () => {
  const claude = (settings) => ({
    ".claude/settings.json": JSON.stringify(settings),
  });
  for (
    const change of [
      golang("GO-RULES", "disable-model-invocation: true\n"),
      claude({ permissions: { deny: ["Skill(golang)"] } }),
      claude({ skillOverrides: { golang: "off" } }),
      {
        "skillcat.json": JSON.stringify({
          suggest: true,
          triggers: { golang: ON_GO },
          exclude: ["golang"],
        }),
      },
    ]
  ) {
    const chat = new Chat("claude-code", project());
    assert.equal(classify(chat.run(READ)), "pointer");
    put(chat.cwd, change);
    assert.equal(chat.run(EDIT), "");
  }
});

test("what Claude Code announces for a skill's paths counts as the pointer, in later turns too", () => {
  const text = skill("schema", "Tables", "paths: db/**\n", "DB-RULES");
  const cwd = project({ ".claude/skills/schema/SKILL.md": text });
  const chat = new Chat("claude-code", cwd);
  const edit = () => {
    chat.say();
    return classify(chat.hook({
      cwd,
      session_id: chat.id,
      transcript_path: chat.path,
      hook_event_name: "PostToolUse",
      tool_name: "Edit",
      tool_input: { file_path: "db/a.sql" },
    }));
  };
  assert.deepEqual([edit(), edit()], ["nothing", "body"]);
});

test("a second set-up does not take the first one's pointer for an ignored one", () => {
  const env = { HOME: tree() };
  const input = JSON.stringify({
    cwd: project(),
    session_id: "s",
    hook_event_name: "PostToolUse",
    tool_name: "Bash",
    tool_input: { command: EDIT },
  });
  const both = () =>
    [[], ["--suggest"]].map((args) =>
      classify(injected(run("hooks/codex.ts", args, { input, env })))
    );
  assert.deepEqual([both(), both()], [
    ["pointer", "nothing"],
    ["body", "nothing"],
  ]);
});

test("a body and the call's other pointers stay within the cap together", () => {
  const triggers = { golang: ON_GO, ship: { commands: ["git push"] } };
  const ship = {
    [`${AT}/ship/SKILL.md`]: skill("ship", "Ships it. ".repeat(30)),
  };
  const after = (line) => {
    const cwd = project({ ...golang("</".repeat(1870)), ...ship }, {
      triggers,
    });
    const chat = new Chat("codex", cwd);
    chat.run(READ);
    return classify(chat.run(line));
  };
  assert.deepEqual([after(EDIT), after(`${EDIT}; git push`)], [
    "body",
    "reminder",
  ]);
});

test("a body that the transcript has only in part is sent again", () => {
  const chat = new Chat("codex", project());
  runInTurns(chat, READ, EDIT);
  const rows = fs.readFileSync(chat.path, "utf8");
  fs.writeFileSync(chat.path, rows.replace(/GO-RULES[^"]*/, "GO-"));
  assert.deepEqual(runInTurns(chat, EDIT), ["body"]);
});
