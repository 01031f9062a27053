import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import fc from "fast-check";
import openCode from "../../hooks/opencode.ts";
import pi from "../../hooks/pi.ts";
import { render, scan, search, suggest } from "../../mod.ts";
import {
  cli,
  injected,
  put,
  run,
  SEEDED,
  skill,
  skillsAt,
  skillsDir,
  tree,
} from "../support.ts";

const SKILLS = {
  "deploy": "How to ship a release to production and roll it back",
  "pdf-tools": "Fills, merges and splits PDF documents and their forms",
  "test": "Runs the suite, and fixes flaky cases",
  "social": "Drafts posts for LinkedIn",
  "figma": "Exports frames",
  "reports": "Собирает квартальные отчёты по продажам",
  "translate": "把文档翻译成中文",
};
const cwd = skillsDir(SKILLS, ".agents/skills/");
const dir = `${cwd}/.agents/skills`;
put(dir, {
  "db/SKILL.md": skill(
    "db",
    "Keeps Postgres healthy",
    "",
    "Run VACUUM on bloated tables.",
  ),
  "db/evals/triggers.json":
    '[{"query":"xylophone quartet","should_trigger":true}]',
  "by-hand/SKILL.md": skill(
    "by-hand",
    "Feeds giraffes",
    "disable-model-invocation: true\n",
  ),
});
const catalogue = scan(dir);
const suggestNames = (prompt, from = catalogue, options) =>
  suggest(from, prompt, options).map(({ skill }) => skill.name);
const ROLL_BACK = "Please roll back the release in production";

for (
  const [prompt, ...expected] of [
    [ROLL_BACK, "deploy"],
    ["merge these PDF documents", "pdf-tools"],
    ["vacuum the bloated Postgres tables", "db"],
    ["собери квартальный отчет о продажах", "reports"],
    ["请帮我翻译这篇文档", "translate"],
    [
      "I wonder if pdf-tools could be the thing that my colleague mentioned at lunch",
      "pdf-tools",
    ],
    [
      "the colours in our mock-up look washed out in Figma on my laptop",
      "figma",
    ],
    ["use the social skill", "social"],
    ["/test", "test"],
    ["draft social posts", "social"],
    ["social"],
    ["is this a test?"],
    ["open src/test/a.ts"],
    ["why did that fail?"],
    ["thanks"],
    ["спасибо, а почему это не работает?"],
    ["为什么失败了"],
    [""],
    ["feed the giraffes with by-hand"],
    ["xylophone quartet"],
  ]
) {
  test(`${JSON.stringify(prompt)} gets ${expected[0] ?? "no skill"}`, () =>
    assert.deepEqual(suggestNames(prompt), expected));
}

test("a suggestion has its score and the words as they were typed", () => {
  const [{ skill, score, words }] = suggest(
    catalogue,
    "Нужен КВАРТАЛЬНЫЙ отчёт",
  );
  assert.deepEqual([skill.name, words], ["reports", ["квартальный", "отчёт"]]);
  assert.ok(score > 1.1);
});

test("an excluded skill is not suggested", () => {
  assert.deepEqual(
    suggestNames(ROLL_BACK, catalogue, { exclude: ["dep*"] }),
    [],
  );
});

test("at most three skills are suggested", () => {
  const keepers = Object.fromEntries(
    [1, 2, 3, 4].map((at) => [`k${at}`, "Feeds giraffes and zebras"]),
  );
  assert.deepEqual(
    suggestNames("feed the giraffes and zebras", scan(skillsDir(keepers))),
    ["k1", "k2", "k3"],
  );
});

test("a skill that is far behind the best is not suggested", () => {
  const two = scan(
    skillsDir({
      near: "Feeds giraffes and zebras",
      far: "Paints portraits of giraffes in oil",
    }),
  );
  assert.deepEqual(suggestNames("feed the giraffes and zebras", two), ["near"]);
});

const findBest = (prompt, descriptions) =>
  search(prompt, skillsDir(descriptions)).results[0];

test("words that stand together count for more", () => {
  const best = findBest("giraffe keeper", {
    a: "Giraffe food, zebra hay, keeper",
    b: "Giraffe keeper, zebra hay, food",
  });
  assert.equal(best.name, "b");
});

test("words that come early in the prompt count for more", () => {
  const best = findBest("zebra or giraffe", { a: "Giraffe", b: "Zebra x" });
  assert.equal(best.name, "b");
});

test("a rare word counts for more than an everyday one, and that for more than a programmer's word", () => {
  const score = (word) => findBest(word, { a: `${word} notes` }).score;
  assert.ok(score("zebra") > score("video") && score("video") > score("error"));
});

test("a word inside a file's name counts for less than half", () => {
  const score = (prompt) => findBest(prompt, { a: "zebra" }).score;
  assert.ok(score("zebra") > 2 * score("zebra_count.py"));
});

test("two words count as a pair across one word between them, but not two", () => {
  const score = (description) =>
    search("giraffe keeper", skillsDir({ a: description })).results[0].score;
  const adjacent = score("Giraffe keeper hay oat");
  assert.equal(score("Giraffe hay keeper oat"), adjacent);
  assert.ok(score("Giraffe hay oat keeper") < adjacent);
});

test("a score has one scale among 3 skills and among 10,000", () => {
  const fillers = Array.from({ length: 9997 }, (_, at) => ({
    name: `s${at}`,
    description: `Keeps ledger number ${at} of the team in good order`,
    path: `/none/s${at}/SKILL.md`,
    dir: "/none",
  }));
  const few = catalogue.skills.filter(({ name }) =>
    /deploy|pdf|test/.test(name)
  );
  const [small, large] = [few, [...few, ...fillers]].map((skills) =>
    suggest({ skills }, ROLL_BACK)[0].score
  );
  assert.ok(Math.abs(small / large - 1) < 0.1, `${small} and ${large}`);
});

test("a pasted log, file or table does not drown the request around it", () => {
  const lines = (make) =>
    Array.from({ length: 400 }, (_, at) => make(at)).join("\n");
  for (
    const paste of [
      lines((at) => `12:00:${at} WARN cannot merge PDF form ${at}`),
      `\`\`\`\n${lines((at) => `fill the PDF form ${"x".repeat(at)}`)}\n\`\`\``,
      lines((at) => `    const pdfForm${at} = merge(documents[${at}]);`),
      lines((at) =>
        `Chapter ${"i".repeat(at)} tells of the harbour in winter.`
      ),
      lines((at) => `q${at}x`).replaceAll("\n", " "),
    ]
  ) {
    for (
      const prompt of [`${ROLL_BACK}:\n${paste}`, `${paste}\r\n${ROLL_BACK}`]
    ) assert.deepEqual(suggestNames(prompt), ["deploy"]);
    assert.deepEqual(suggestNames(`why did that fail?\n${paste}`), []);
  }
});

test("any prompt gets at most three skills, each once, best first", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      ...Object.entries(SKILLS).flat().join(" ").split(" "),
      "\n",
      "```",
      "/",
      "skill",
    ),
    fc.string({ unit: "grapheme" }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 200, size: "max" }), (pieces) => {
      const all = suggest(catalogue, pieces.join(" "));
      assert.ok(
        all.length <= 3 &&
          new Set(all.map(({ skill }) => skill)).size === all.length,
      );
      assert.ok(
        all.every(({ score }, at) =>
          score > 0 && score <= (all[at - 1]?.score ?? Infinity)
        ),
      );
    }),
    SEEDED,
  );
});

test("the command prints suggestions, near misses, and why a skill was passed over", () => {
  const shown = (...args) => cli(["suggest", ...args], { cwd });
  assert.equal(
    shown(ROLL_BACK).stdout,
    `1. deploy: ${SKILLS.deploy}\n   .agents/skills/deploy/SKILL.md\n`,
  );
  assert.deepEqual(JSON.parse(shown(ROLL_BACK, "--format=json").stdout), {
    suggestions: suggest(catalogue, ROLL_BACK),
  });
  assert.deepEqual([shown("thanks").code, shown("thanks").stdout], [0, ""]);
  const prompt =
    "the helm chart for production lost its canary again yesterday, so release it";
  assert.match(
    shown(prompt, "--explain").stdout,
    /^0\.\d\d {2}deploy: not suggested, as its score .* threshold of 1\.\d\d\n +words: production, release/,
  );
  assert.match(
    shown(prompt, "--skill=deploy").stdout,
    /write \/deploy[^]*"phrases": \["production lost"\]/,
  );
  assert.match(shown(prompt, "--skill=by-hand").stdout, /it is hidden/);
  assert.match(
    shown(prompt, "--skill=db", "--exclude=db").stdout,
    /leaves it out/,
  );
  assert.match(shown(prompt, "--skill=deplyo").stderr, /Did you mean "deploy"/);
});

function conversation(name, args, { HOME = tree(), from = cwd } = {}) {
  return (prompt, more) =>
    injected(run(`hooks/${name}.ts`, args, {
      input: JSON.stringify({
        session_id: "s",
        cwd: from,
        prompt,
        extra: { user_message: prompt },
        ...more,
      }),
      env: { HOME },
    }));
}
const GUESS_ALL = ["--suggest", "--guess=all"];
const INSTRUCTION =
  "These skills may fit this request. If one does, read its SKILL.md first; ignore the rest.\n";
const WHOLE =
  `${INSTRUCTION}1. deploy: ${SKILLS.deploy} (${dir}/deploy/SKILL.md)\n`;
const BRIEF = `${INSTRUCTION}1. deploy (${dir}/deploy/SKILL.md)\n`;

for (
  const name of ["claude-code", "codex", "copilot", "gemini", "qwen", "hermes"]
) {
  test(`${name} gets suggestions after the catalogue, and a repeat only by name`, () => {
    const say = conversation(name, GUESS_ALL);
    assert.deepEqual(
      [say("thanks"), say(ROLL_BACK), say(ROLL_BACK), say("the deploy skill")],
      ["", WHOLE, "", BRIEF].map((text) => render(catalogue) + text),
    );
    assert.equal(
      say(`<task-notification>${ROLL_BACK}</task-notification>`),
      "",
    );
  });
}

test("a bare --suggest makes no guess at a skill that the catalogue describes", () => {
  assert.equal(
    conversation("codex", ["--suggest"])(ROLL_BACK),
    render(catalogue),
  );
});

test("with --on-change a suggestion comes alone, and whole again after a compaction", () => {
  const say = conversation("codex", [...GUESS_ALL, "--on-change"]);
  assert.equal(
    say(undefined, { hook_event_name: "SessionStart" }),
    render(catalogue),
  );
  assert.deepEqual([say("thanks"), say(ROLL_BACK), say(ROLL_BACK)], [
    "",
    WHOLE,
    "",
  ]);
  say(undefined, { hook_event_name: "SessionStart", source: "compact" });
  assert.equal(say(ROLL_BACK), WHOLE);
  assert.equal(say(ROLL_BACK, { agent_id: "a" }), WHOLE);
  assert.match(
    conversation("codex", [...GUESS_ALL, "--lang=ru"])(ROLL_BACK),
    /\nЭти скиллы .*\n1\. deploy/,
  );
  assert.ok(
    run("hooks/pre-prompt.ts", [dir, ...GUESS_ALL, "--prompt", ROLL_BACK])
      .stdout
      .endsWith(WHOLE),
  );
});

test("suggestions take at most 900 bytes, inside the cap, and keep the words that matched", () => {
  const long = `${
    "Ведёт журнал учёта для всей команды. ".repeat(12)
  }Also: feeds giraffes and zebras </x>`;
  const many = skillsDir(
    Object.fromEntries(
      Array.from(
        { length: 200 },
        (
          _,
          at,
        ) => [`s${at}`, `"${at < 3 ? long : "Keeps the ledger ".repeat(9)}"`],
      ),
    ),
  );
  const text = conversation("codex", [many, "--suggest"])(
    "feed the giraffes and zebras",
  );
  const hints = text.slice(text.indexOf(INSTRUCTION));
  assert.ok(
    Buffer.byteLength(text) <= 10_000 && Buffer.byteLength(hints) <= 900 &&
      !text.includes("</x>"),
  );
  assert.equal(hints.match(/^\d\. s\d: Ведёт/gm).length, 3);
  const one = conversation("codex", [many, ...GUESS_ALL, "--include=s0"])(
    "feed the giraffes and zebras",
  );
  assert.match(one, /1\. s0: Ведёт.*… feeds giraffes/);
});

test("the harness's own and plugin skills are suggested, unless switched off or not asked for", () => {
  const from = tree({
    ".git/": "",
    ...skillsAt(
      ".agents/skills/own-one",
      ".agents/skills/group/nested-one",
      ".codex/skills/native-one",
      ".codex/skills/off-one",
      ".codex/skills/draft-one",
    ),
  });
  const HOME = tree({
    ...skillsAt(".codex/plugins/cache/mk/plug/1/skills/plugged-one"),
    ".codex/config.toml":
      '[features]\nomit_skill_descriptions = false\n[plugins."plug@mk"]\nenabled = true\n[[skills.config]]\nname = "off-one"\nenabled = false\n',
  });
  const isSuggested = (name, ...args) =>
    conversation("codex", ["--suggest", "--exclude=draft-*", ...args], {
      HOME,
      from,
    })(`use ${name}`).match(/^\d\. [\w:-]*\w/gm)?.some((line) =>
      line.endsWith(name)
    ) ?? false;
  const names = [
    "own-one",
    "nested-one",
    "native-one",
    "plug:plugged-one",
    "off-one",
    "draft-one",
  ];
  assert.deepEqual(
    names.filter((name) => isSuggested(name, "--skip-native")),
    names.slice(0, 4),
  );
  assert.deepEqual(
    names.filter((name) => isSuggested(name, ".agents/skills")),
    ["own-one"],
  );
  assert.ok(
    conversation("codex", ["--suggest", "--skip-native"], { HOME, from })(
      "use own-one",
    ).startsWith(INSTRUCTION),
  );
});

test("in OpenCode and pi, suggestions go with the user's message", async () => {
  const options = { args: [dir, ...GUESS_ALL] };
  const plugin = await openCode({ directory: cwd }, options);
  const handlers = {};
  pi({ on: (event, handler) => handlers[event] = handler }, options);
  for (
    const [prompt, expected] of [["thanks"], [ROLL_BACK, WHOLE], [
      "the deploy skill",
      BRIEF,
    ]]
  ) {
    const parts = [{ id: "prt_1", type: "text", text: prompt }];
    plugin["chat.message"]({ sessionID: "s" }, { message: { id: "m" }, parts });
    assert.equal(parts[1]?.text, expected);
    const { systemPrompt, message } = handlers.before_agent_start({
      systemPrompt: "",
      prompt,
    }, { cwd, sessionManager: { getSessionId: () => "s" } });
    assert.deepEqual([systemPrompt, message?.content], [
      render(catalogue),
      expected,
    ]);
  }
});
