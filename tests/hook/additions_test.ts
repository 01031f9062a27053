// What a call adds, by the moment, the harness, the settings and the memory.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HARNESSES } from "../../src/harnesses/all.ts";
import { additions } from "../../src/hook/additions.ts";
import { HEADS_ONLY } from "../../src/match/matcher.ts";

// These files do not exist, so the function cannot have read them.
const skills = Object.entries({
  deploy: "How to ship a release to production and roll it back",
  migrate: "How to change the schema of the database",
}).map(([name, description]) => ({
  name,
  description,
  dir: "/skills",
  path: `/skills/${name}/SKILL.md`,
  hidden: false,
  pinned: false,
  ...name === "deploy"
    ? { triggers: { commands: ["git push"], phrases: ["go live"] } }
    : { triggers: { files: ["db/**"] }, paths: ["db/**"] },
}));

/** `native` says how the harness's own list shows the skills, if it finds them. */
const offer = ({ native, ...options }) => ({
  catalogue: { skills: options.skipNative ? [] : skills, diagnostics: [] },
  options,
  candidates: () => skills,
  nativeOf: () => native && { isSeen: native === "described" },
  depth: HEADS_ONLY,
});

const tool = (use) => ({
  moment: "tool",
  use: { files: [], commands: [], opened: [], ...use },
});

const CALLS = {
  edit: tool({ files: ["db/a.sql"] }),
  cat: tool({ files: ["db/a.sql"], commands: ["cat db/a.sql"] }),
  other: tool({ files: ["src/a.ts"], commands: ["ls"] }),
  push: tool({ commands: ["git push"] }),
  open: tool({ opened: ["/skills/deploy"] }),
  call: tool({ opened: ["plugin:deploy"] }),
  goLive: { moment: "prompt", prompt: "now go live" },
  name: { moment: "prompt", prompt: "use the deploy skill" },
  slash: { moment: "prompt", prompt: "/deploy v2" },
  dollar: { moment: "prompt", prompt: "please $deploy v2" },
  hello: { moment: "prompt", prompt: "hello" },
  rollBack: { moment: "prompt", prompt: "roll back the release in production" },
  start: { moment: "start" },
  resume: { moment: "start", isResumed: true },
  compaction: { moment: "compaction" },
  subagent: { moment: "subagent", isSubagent: true },
};
CALLS.subagentRollBack = { ...CALLS.rollBack, isSubagent: true };

const ONCE = { onChange: true };
const SUGGEST = { suggest: true };
const BOTH = { ...ONCE, ...SUGGEST };
const NATIVE = { ...BOTH, native: "described" };
const UNSEEN = { ...BOTH, guess: "unseen" };
const UNLISTED = { ...UNSEEN, skipNative: true };

/** Each row is a conversation: its calls, and what each adds. */
const TABLE = [
  ["claude-code", {}, "hello hello", "list list"],
  ["claude-code", SUGGEST, "rollBack", "list+deploy"],
  ["claude-code", ONCE, "hello hello", "list -"],
  ["claude-code", ONCE, "start hello resume", "list - -"],
  ["claude-code", ONCE, "hello start hello", "list list -"],
  ["claude-code", ONCE, "hello compaction hello", "list - list"],
  ["claude-code", BOTH, "hello rollBack", "list deploy"],
  ["claude-code", BOTH, "hello subagent hello", "list list -"],
  ["claude-code", { signalOnly: true }, "start", "-"],
  ["claude-code", { ...ONCE, signalOnly: true }, "start hello", "list -"],
  ["qwen", ONCE, "start hello hello", "- list -"],
  ["codex", BOTH, "subagent subagentRollBack", "list deploy"],
  ["hermes", ONCE, "hello hello", "list list"],
  ["pi", SUGGEST, "start hello rollBack", "list - deploy"],
  ["codex", BOTH, "other edit edit push push", "- migrate - deploy -"],
  ["codex", ONCE, "edit push", "- -"],
  ["codex", BOTH, "hello edit hello", "list migrate -"],
  ["pi", SUGGEST, "edit compaction edit edit", "migrate - migrate -"],
  ["pi", SUGGEST, "rollBack rollBack goLive push name", "deploy - - - deploy"],
  ["pi", SUGGEST, "open push goLive name", "- - - deploy"],
  ["claude-code", BOTH, "call push", "- -"],
  ["claude-code", NATIVE, "edit cat", "- -"],
  ["claude-code", NATIVE, "cat", "migrate"],
  ["claude-code", BOTH, "edit", "migrate"],
  ["copilot", NATIVE, "edit", "migrate"],
  ["claude-code", NATIVE, "slash push dollar", "list - deploy"],
  ["codex", NATIVE, "dollar push slash", "list - deploy"],
  ["claude-code", BOTH, "slash", "list+deploy"],
  ["codex", UNSEEN, "rollBack rollBack goLive", "list - deploy"],
  ["pi", UNSEEN, "rollBack name", "- deploy"],
  ["codex", { ...BOTH, guess: "none" }, "rollBack push", "list deploy"],
  ["codex", { ...UNLISTED, native: "named" }, "rollBack", "deploy"],
  ["qwen", { ...UNLISTED, native: "described" }, "rollBack", "-"],
];

function summary(text) {
  const pointed = text.match(/(?<=^\d\. )\w+/gm) ?? [];
  return [...text.includes("- migrate:") ? ["list"] : [], ...pointed].join(
    "+",
  ) || "-";
}

for (const [name, options, calls, expected] of TABLE) {
  test(`${name} with ${JSON.stringify(options)}: ${calls}`, () => {
    let memory = Object.freeze({});
    const added = calls.split(" ").map((key) => {
      const call = CALLS[key];
      const own = call.isSubagent ? undefined : memory;
      const result = additions(call, HARNESSES[name], offer(options), own);
      if (own) memory = Object.freeze(result.memory);
      return summary(result.text);
    });
    assert.equal(added.join(" "), expected);
  });
}

test("where nothing can be remembered, the catalogue is sent each time", () => {
  const { text } = additions(
    CALLS.hello,
    HARNESSES["claude-code"],
    offer(ONCE),
  );
  assert.equal(summary(text), "list");
});

test("where no skill may be guessed at, no body is read", () => {
  const readsWith = (options) => {
    let reads = 0;
    const depth = { skills: 16, read: () => String(reads++) };
    additions(
      CALLS.rollBack,
      HARNESSES.codex,
      { ...offer(options), depth },
      {},
    );
    return reads;
  };
  assert.deepEqual([BOTH, UNSEEN].map(readsWith), [2, 0]);
});
