import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { evaluate, render, scan, search, suggest } from "../../mod.ts";
import {
  cli,
  injected,
  put,
  run,
  SEEDED,
  skill,
  skillsDir,
  tree,
} from "../support.ts";

const makeSkill = (name, description, triggers) => ({
  name,
  description,
  triggers,
  path: `/none/${name}/SKILL.md`,
  dir: "/none",
});
const listReasons = (skills, prompt, options) =>
  suggest({ skills }, prompt, options)
    .map(({ skill, reason }) => ({ name: skill.name, reason }));
const guessed = (name) => ({ name, reason: "guess" });
const named = (name) => ({ name, reason: "name" });

for (
  const [phrase, matching, others] of [
    ["commit and push", [
      "Commit, then push",
      "push what you committed",
      "commit these two changes and push",
      "The tests do not run. Commit and push anyway",
      "Don't forget to commit and push",
      "don't refactor, just commit and push",
      "Steps:\r\n- fix https://example.com/issues/12345\r\n- commit and push",
      "<ide_opened_file>The user opened a.ts</ide_opened_file>commit and push",
      "<user_query>commit and push</user_query>",
    ], [
      "Commit this. Push the button",
      "commit messages explain design choices better than push notifications",
      "the committee will push",
      "what does `commit push` do?",
      "why?\n```\ncommit and push\n```",
      "open scripts/commit/push.sh and commit_push",
      "see https://example.com/commit?then=push",
      "why?\nerror: commit could not push",
      "2026-01-05 10:00:07 commit pushed",
      "Do not commit and push",
      "fix it, but don’t commit or push",
      "I don't want you to commit and push",
      "thanks <system-reminder>commit and push</system-reminder>",
      "A note:\n<agent-message from='a'>done</agent-message>\nCommit and push",
      "# Context from my IDE setup:\ncommit and push\n## My request for Codex:\nhello",
    ]],
    ["verify the query", ["I verified both queries"], ["verify it"]],
    ["use worktree", ["try using worktrees"], ["a useless worktree"]],
    ["go live", ["going live", "it goes live"], ["good live"]],
    ["create PR", ["creating PRs"], ["create a printer"]],
    ["did you test", ["did you test it?"], ["add a test"]],
    ["the release", ["release it"], ["lease it"]],
    ["next.js", ["upgrade Next.js"], ["what is next"]],
    ["откатить релиз", ["релиз сломан, откати его"], [
      "не откати релиз",
      "не надо откатить релиз",
    ]],
    ["закоммить", ["Закоммитил бы ты это"], ["закончи"]],
    ["Rechnung erstellen", ["Erstelle bitte die Rechnungen"], [
      "Rechner erstellen",
    ]],
    ["crear la factura", ["crea facturas"], ["crear la fábrica"]],
    ["提交代码", ["请把代码提交一下", "提交代码"], [
      "不要提交代码",
      "提交申请。看代码",
    ]],
    ["デプロイする", ["本番にデプロイして"], ["デザインする"]],
    ["배포", ["지금 배포해줘"], ["배고파"]],
    ["ตรวจสอบโค้ด", ["ช่วยตรวจสอบโค้ดนี้"], ["ช่วยเขียนโค้ด"]],
  ]
) {
  test(`the phrase "${phrase}" matches its forms, and nothing else`, () => {
    const skills = [
      makeSkill("x1", "Zzz", { phrases: [phrase], guess: false }),
    ];
    const matches = (prompt) =>
      suggest({ skills }, prompt)[0]?.trigger === phrase;
    assert.deepEqual([...matching, ...others].filter(matches), matching);
  });
}

const MIGRATE = makeSkill("db-migrate", "Runs Postgres schema migrations");
const ALERTS = makeSkill(
  "alerts",
  "Writes Prometheus alerting rules. Do not use for Grafana dashboards, or log queries.",
);
const SHIP = makeSkill("ship-it", "Ships a release to production");
const SKILLS = [MIGRATE, ALERTS, SHIP];

for (
  const [prompt, ...expected] of [
    ["fix the footer, and don't use the db-migrate skill"],
    ["run the Postgres schema migrations without using db-migrate"],
    ["Do not ship a release"],
    ["The Postgres migrations do not run", guessed("db-migrate")],
    ["build Grafana dashboards"],
    ["build a Grafana dashboard for Prometheus alerting"],
    ["write Prometheus alerting rules", guessed("alerts")],
    ["open docs/ship-it/index.md"],
    ["see https://example.com/ship-it"],
    ["what is this?\n```\nship-it\n```"],
    ["用ship-it处理", named("ship-it")],
    ["ship-it를 사용해", named("ship-it")],
    ["use `ship-it`", named("ship-it")],
    ["<ide_selection>Postgres schema migrations</ide_selection>"],
    ["<agent-message>use db-migrate</agent-message>"],
  ]
) {
  const outcome = expected[0]?.name ?? "no skill";
  test(`${JSON.stringify(prompt)} gets ${outcome}`, () =>
    assert.deepEqual(listReasons(SKILLS, prompt), expected));
}

test("what an editor adds never changes the suggestions", () => {
  const words = fc.array(
    fc.constantFrom(
      ..."ship release Postgres migrations db-migrate not . \n".split(" "),
    ),
  ).map((all) => all.join(" "));
  fc.assert(
    fc.property(words, words, (typed, added) => {
      const prompt = `<ide_selection>${added}</ide_selection>\n${typed}`;
      assert.deepEqual(listReasons(SKILLS, prompt), listReasons(SKILLS, typed));
    }),
    SEEDED,
  );
});

test("a skill that is installed twice is suggested once", () => {
  const twin = { ...MIGRATE, name: "plug:db-migrate" };
  assert.equal(listReasons([MIGRATE, twin], "use db-migrate").length, 1);
  const other = { ...twin, description: "Moves birds south" };
  assert.equal(listReasons([MIGRATE, other], "use db-migrate").length, 2);
});

test("the guess option affects only guesses, which also use the words of phrases", () => {
  const zoo = makeSkill("zoo", "Zzz", {
    phrases: ["giraffe keeper", "zebra hay"],
  });
  const got = (skills, guess) =>
    ["giraffes and zebras", "zebra hay", "/zoo"].flatMap((prompt) =>
      listReasons(skills, prompt, { guess })
    );
  const sure = [{ name: "zoo", reason: "phrase" }, named("zoo")];
  assert.deepEqual(got([zoo]), [guessed("zoo"), ...sure]);
  assert.deepEqual(got([zoo], "none"), sure);
  assert.deepEqual(got([zoo], "unseen"), sure);
  assert.deepEqual(
    got([{ ...zoo, triggers: { ...zoo.triggers, guess: false } }]),
    sure,
  );
  const crowd = Array.from(
    { length: 99 },
    (_, at) => makeSkill(`s${at}`, "Counts beans. ".repeat(20)),
  );
  const long = { ...zoo, description: "Counts peas. ".repeat(20) };
  assert.deepEqual(got([long, ...crowd], "unseen"), [guessed("zoo"), ...sure]);
  assert.throws(() => got([zoo], "some"), /guess/);
});

test("a guess needs a higher score among many skills", () => {
  const thresholdAmong = (length) => {
    const dir = skillsDir(
      Object.fromEntries(Array.from({ length }, (_, at) => [`s${at}`, "Zzz"])),
    );
    const { stdout } = cli([
      "suggest",
      "hello",
      dir,
      "--explain",
      "--format=json",
    ]);
    return JSON.parse(stdout).threshold;
  };
  assert.deepEqual([3, 200].map(thresholdAmong), [1.1, 1.2]);
});

test("a cut description keeps what it rules out", () => {
  const description = `${
    "Writes rules for the team. ".repeat(20)
  }Do not use for Grafana dashboards.`;
  const text = render({
    skills: [makeSkill("a", description)],
    diagnostics: [],
  }, {
    budget: 400,
    header: "",
  });
  assert.match(text, /Writes rules.*… Do not use for Grafana dashboards/);
});

const cwd = tree({
  ".git/": "",
  "skillcat.json": JSON.stringify({
    guess: "unseen",
    triggers: { deploy: { phrases: ["go live"], files: ["helm/**"] } },
  }),
  ".agents/skills/deploy/SKILL.md": skill(
    "deploy",
    "Ships a release to production",
  ),
});
const dir = `${cwd}/.agents/skills`;

test("suggest --harness prints what that hook sends", () => {
  for (const prompt of ["let us go live", "ship a release to production"]) {
    const env = { HOME: tree() };
    const input = JSON.stringify({ session_id: "s", cwd, prompt });
    const sent = injected(
      run("hooks/claude-code.ts", ["--suggest"], { input, env }),
    );
    const shown =
      cli(["suggest", prompt, "--harness=claude-code"], { cwd, env }).stdout;
    assert.equal(render(scan(dir)) + shown, sent);
    assert.equal(shown.includes("1. deploy"), prompt.includes("live"));
  }
});

const explain = (...args) =>
  cli(["suggest", "--explain", ...args], { cwd }).stdout;

test("--explain shows the phrase that fired, and the skill's triggers", () => {
  assert.match(
    explain("go live"),
    /has its phrase "go live"[^]*phrases: "go live"\n +files: "helm\/\*\*"/,
  );
});

test("--explain proposes a phrase that would match the prompt", () => {
  assert.match(
    explain("Pin webpack to v7", "--skill=deploy"),
    /"deploy": { "phrases": \["pin webpack"\] }/,
  );
  assert.match(explain("请帮我发布版本"), /"phrases": \["[^"]*发布[^"]*"\]/);
});

test("eval counts the passes by a phrase and by a guess", () => {
  put(dir, {
    "deploy/evals/evals.json": JSON.stringify({
      evals: [
        { prompt: "go live", assertions: [] },
        { prompt: "ship a release to production", expectations: [] },
      ],
    }),
  });
  const { recall, byPhrase, byGuess } = evaluate(undefined, {
    cwd,
    guess: "all",
  });
  assert.deepEqual([recall, byPhrase, byGuess], [1, 1, 1]);
  assert.match(
    cli(["eval", "--guess=none"], { cwd }).stdout,
    /Recall: 50.0%[^]*by a phrase: 1; on a guess alone: 0/,
  );
});

test("search finds a skill by a word of its phrase", () => {
  assert.equal(
    search("live", undefined, { cwd, settings: true }).results[0].name,
    "deploy",
  );
});

const firesOn = (triggers) => (prompt) =>
  listReasons([makeSkill("kit", "Rules of the house", triggers)], prompt)
    .length > 0;

test("a phrase's words in their own order may have two other words between them, but not three", () => {
  const fires = firesOn({ phrases: ["rotate keys"], guess: false });
  assert.equal(fires("rotate the old staging keys"), true);
  assert.equal(fires("rotate the old staging database keys"), false);
});

test("a phrase's words in another order may have one other word between them, but not two", () => {
  const fires = firesOn({ phrases: ["rotate keys"], guess: false });
  assert.equal(fires("the keys expired, so rotate them"), true);
  assert.equal(fires("the keys expired yesterday, so rotate them"), false);
});

test("a phrase that stands only in quoted text fires nothing", () => {
  const firing = [
    'the label says "go live", so go live',
    'go "live" today',
    "it's time to go live, and that's that",
    'on the 5" screen we go live with the 7" one',
    '"we go live today"',
  ];
  const quoted = [
    'rename the "go live" button',
    '"go live" is the wrong label',
    "what does 'go live' mean? It's odd",
    "he wrote ‘let’s go live’ there",
    "the page says “ready to go live”",
    "кнопка «go live» сломана",
    'it says "we are ready.\nNow go live" somewhere',
    "> we go live today\n\nwho wrote that?",
    "> we go live today",
  ];
  const fires = firesOn({ phrases: ["go live"], guess: false });
  assert.deepEqual([...firing, ...quoted].filter(fires), firing);
});

test("a word that has a sign in the phrase needs it in the prompt, also for a guess", () => {
  for (const word of ["/review", "$deploy", "@helmfile", "#hotfix", "!ship"]) {
    const fires = firesOn({ phrases: [word] });
    assert.ok(fires(`now ${word.toUpperCase()} this`), word);
    assert.ok(!fires(`now ${word.slice(1)} this`), word);
  }
});

test("a prompt names a file as people type it, and not in what they paste or forbid", () => {
  const naming = [
    "fix db/a.sql",
    "fix @db/a.sql.",
    "what is wrong in `./db/a.sql:12`?",
    "see (db\\a.sql) and [this](x.txt)",
    "see [the schema](db/a.sql#L3-L9)",
    "change these:\n- db/a.sql\n- b.txt",
    'open @"db/my notes"',
    "修改db/a.sql文件",
    "почини db/схема.sql",
    "is the Dockerfile right?",
    "tidy index.js",
  ];
  const others = [
    "the db is slow",
    "upgrade Node.js",
    "see https://example.com/db/a.js",
    "write to me@example.js",
    "don't touch db/a.sql",
    "why?\n```\ndb/a.sql\n```",
    "why?\nError: boom\n    at run (lib/a.js:3:1)",
    "fix ../db/a.sql",
  ];
  const files = ["db/**", "Dockerfile", "**/*.js"];
  const fires = firesOn({ files, guess: false });
  assert.deepEqual([...naming, ...others].filter(fires), naming);
});
