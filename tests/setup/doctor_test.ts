import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import {
  commitAll,
  git,
  listedIn,
  put,
  read,
  ROOT,
  run,
  skill,
  skillsAt,
  tree,
} from "../support.ts";
import { pathWithCopy, team } from "../team.ts";

const TIDY = skill("tidy", "How to tidy");

function project(skills = {}) {
  const [cwd, HOME] = [tree(), tree()];
  put(`${cwd}/.agents/skills`, { "tidy/SKILL.md": TIDY, ...skills });
  const skillcat = (...args) =>
    run("dist/cli.js", args, { cwd, env: { HOME } });
  return { cwd, HOME, skillcat };
}

test("a healthy set-up exits 0 and shows where it looked", () => {
  const { cwd, skillcat } = project({ "README.md": TIDY, "notes.md": "Text" });
  const { code, stdout } = skillcat("doctor");
  assert.equal(code, 0);
  assert.match(stdout, /ok +\.agents\/skills: 1 skill\n/);
  assert.match(stdout, /Not there: \.claude\/skills, /);
  assert.ok(stdout.includes(`the project's root is ${cwd}\n`));
  assert.match(stdout, /Hooks\n.*No hook is installed.*\n\nNothing to fix/);
});

test("a named directory with no skills needs fixing", () => {
  assert.equal(project().skillcat("doctor", tree()).code, 1);
});

for (
  const [path, remedy] of [
    ["a/skill.md", /Rename it to SKILL.md/],
    ["a/SKILL.MD", /Rename it to SKILL.md/],
    ["a/SKILL.md.txt", /Rename it to SKILL.md/],
    ["loose.md", /Rename it to loose\/SKILL.md/],
    ["data/explain/SKILL.md", /too deep[^]*--recursive/],
    ["twin/SKILL.md", /shadowed by .*tidy\/SKILL.md/],
  ]
) {
  test(`${path} is named, with its remedy`, () => {
    const { code, stdout } = project({ [path]: TIDY }).skillcat("doctor");
    assert.equal(code, 1);
    assert.ok(stdout.includes(`FIX .agents/skills/${path}`));
    assert.match(stdout, remedy);
  });
}

test("what is hidden, overridden, excluded or cut is reported, and needs no fixing", () => {
  const { HOME, skillcat } = project({
    "manual/SKILL.md": skill("manual", "x", "disable-model-invocation: true\n"),
    "wordy/SKILL.md": skill("wordy", "word ".repeat(200)),
  });
  put(HOME, { ".agents/skills/tidy/SKILL.md": TIDY });
  skillcat("install", "pi", "--exclude=t*");
  const { code, stdout } = skillcat("doctor", "--budget=700");
  assert.equal(code, 0);
  assert.match(
    stdout,
    /shadowed[^]*Hidden by .*: manual[^]*Shortened \(1\): wordy/,
  );
  assert.match(stdout, /Not listed by this hook \(1\): tidy/);
});

test("of a personal and a project skill of one name, it says which Claude Code runs", () => {
  const { HOME, skillcat } = project();
  put(HOME, { ".claude/skills/tidy/SKILL.md": TIDY });
  const { stdout } = skillcat("doctor");
  assert.match(
    stdout,
    /\.claude\/skills\/tidy.*: Claude Code runs this personal/,
  );
  assert.doesNotMatch(stdout, /shadowed/);
});

test("broken settings and a second, different installation need fixing", () => {
  const { cwd, skillcat } = project();
  skillcat("install", "pi");
  skillcat("install", "pi", "--user", "--lang=ru");
  put(cwd, { ".qwen/settings.json": "{\n\n,}" });
  const { code, stdout } = skillcat("doctor");
  assert.equal(code, 1);
  assert.match(
    stdout,
    /FIX qwen: .*line 3[^]*FIX pi: .* send different catalogues/,
  );
});

test("no command from the settings is run", () => {
  const { cwd, skillcat } = project();
  const command = "touch ran; bun /skillcat/hooks/codex-1.mjs";
  put(cwd, {
    ".codex/hooks.json": JSON.stringify({ hooks: { X: [{ command }] } }),
  });
  assert.match(skillcat("doctor").stdout, /FIX codex/);
  assert.ok(!fs.existsSync(`${cwd}/ran`));
});

const HOOK = ".skillcat/hook.mjs";
const fixesIn = (stdout) => stdout.match(/(?<=^ {2}FIX ).*/gm) ?? [];
const many = (dir, count) =>
  Array.from({ length: count }, (_, at) => `${dir}/skill-${at}`);

test("what is wrong comes first, and --verbose adds the defaults", () => {
  const { root, skillcat } = team();
  skillcat("init", "claude-code", "pi");
  put(root, {
    ".agents/skills/a/skill.md": TIDY,
    "skillcat.json": JSON.stringify({
      lang: "en",
      onChange: true,
      triggers: { deploy: { phrases: ["ship it"] }, "kit:b": { guess: false } },
    }),
  });
  const { stdout } = skillcat("doctor");
  assert.match(stdout, /^To fix\n {2}FIX \.agents\/skills\/a\/skill.md/);
  assert.match(
    stdout,
    /skillcat.json\n +onChange: true\n +triggers: for 2 skills\n\n/,
  );
  assert.deepEqual(stdout.match(/.*\b(?:gemini|hermes)\b.*/g), [
    "  -   No hook in codex, copilot, gemini, qwen, opencode, cursor, hermes",
  ]);
  const verbose = skillcat("doctor", "--verbose").stdout;
  assert.match(verbose, /recursive: false \(default\)[^]*"ship it"/);
  assert.deepEqual(fixesIn(verbose), fixesIn(stdout));
});

test("many notes of one kind are collapsed, but every fault is shown", () => {
  const { cwd, skillcat } = project();
  put(cwd, skillsAt(...many(".agents/skills", 5)));
  for (const dir of many(".claude/skills", 5)) {
    put(cwd, { [`${dir}/SKILL.md`]: skill(dir.split("/").at(-1), "Is newer") });
  }
  for (const dir of many(".agents/skills/bad", 5)) {
    put(cwd, { [`${dir.replace("bad/", "bad-")}/SKILL.md`]: "Text" });
  }
  const { stdout } = skillcat("doctor");
  assert.equal(stdout.match(/differs from \.agents/g).length, 1);
  assert.match(stdout, /4 more like this/);
  assert.equal(fixesIn(stdout).length, 5);
  const verbose = skillcat("doctor", "--verbose").stdout;
  assert.equal(verbose.match(/differs from/g).length, 5);
});

test("a skill counts once, though each harness's hook lists its own copy", () => {
  const { root, skillcat } = team();
  fs.cpSync(`${root}/.agents`, `${root}/.claude`, { recursive: true });
  skillcat("init", "--no-tickets", "claude-code", "codex");
  assert.match(skillcat("doctor").stdout, / 1 skill in the catalogue/);
});

test("another release's set-up is one fault, and one init fixes it", () => {
  const { skillcat } = team({
    ...JSON.parse(read(ROOT, "tests/stored/init-0.2.3.json")),
    [HOOK]: "// @bun skillcat 0.2.3\n",
  });
  const { stdout } = skillcat("doctor");
  assert.equal(fixesIn(stdout).length, 1);
  assert.match(stdout, /FIX .* version 0.2.3, older.*\n +Run "skillcat init"/);
  skillcat("init");
  assert.equal(skillcat("doctor").code, 0);
});

test("a budget that holds no catalogue is a fault, and not a crash", () => {
  const { code, stdout } = project().skillcat("doctor", "--budget=20");
  assert.equal(code, 1);
  assert.match(stdout, /FIX The budget of 20 bytes is too small/);
});

test("a damaged hook file is one fault with a remedy, and is never run", () => {
  const { root, skillcat } = team();
  skillcat("init", "claude-code", "gemini", "pi");
  const code = read(root, HOOK);
  const trap = `process.getBuiltinModule("node:fs").writeFileSync(${
    JSON.stringify(`${root}/ran`)
  }, "");\n`;
  const older = code.replace(/skillcat \d+\.\d+\.\d+/, "skillcat 0.2.3");
  for (
    const [text, problem] of [
      [code.slice(0, 20_000), /is cut short/],
      [older.slice(0, 20_000), /is cut short/],
      ["", /is cut short/],
      [`${code.split("\n")[0]}\n`, /differs/],
      [code + trap, /differs/],
      [trap, /differs/],
    ]
  ) {
    put(root, { [HOOK]: text });
    const { code, stdout } = skillcat("doctor");
    assert.equal(code, 1);
    assert.equal(fixesIn(stdout).length, 1, stdout);
    assert.match(fixesIn(stdout)[0], problem);
    assert.match(stdout, /FIX \.skillcat\/hook\.mjs .*\n.*"skillcat init/);
    assert.doesNotMatch(stdout, /ok .*committed/);
  }
  assert.ok(!fs.existsSync(`${root}/ran`));
  skillcat("init");
  assert.equal(skillcat("doctor").code, 0);
  put(root, { [HOOK]: code.replaceAll("\n", "\r\n") });
  assert.equal(skillcat("doctor").code, 0);
});

test("an entry that differs from what init writes is only a note", () => {
  const { root, skillcat } = team();
  skillcat("init", "gemini");
  const file = ".gemini/settings.json";
  const text = read(root, file);
  for (
    const edit of [["10000", "20000"], ['"command": "', '"command": "true; ']]
  ) {
    put(root, { [file]: text.replace(...edit) });
    assert.equal(skillcat("init", "--check").code, 1);
    assert.match(
      skillcat("doctor").stdout,
      /- +gemini.*\n.*init --check" fails/,
    );
  }
  skillcat("init");
  assert.equal(skillcat("doctor").code, 0);
});

test("an altered loader is a fault, and init fixes it", () => {
  const { root, skillcat } = team();
  skillcat("init", "pi");
  const [loader] = skillcat("doctor").stdout.match(/(?<=pi: committed in ).*/);
  const code = read(root, loader);
  for (const text of [code.slice(0, -40), `${code}console.log(1);\n`]) {
    put(root, { [loader]: text });
    assert.match(
      skillcat("doctor").stdout,
      /FIX pi.*\n.*not the loader.*"skillcat init"/,
    );
  }
  skillcat("init");
  assert.equal(skillcat("doctor").code, 0);
});

for (const runtime of ["node", "bun"]) {
  test(`a damaged personal copy for ${runtime} is named, and install fixes it`, () => {
    const { root, HOME } = team();
    const PATH = pathWithCopy(runtime);
    const skillcat = (...args) =>
      run("dist/cli.js", args, { cwd: root, env: { HOME, PATH } });
    const install = () => skillcat("install", "gemini", `--runtime=${runtime}`);
    install();
    const dir = `${HOME}/.local/share/skillcat/hooks`;
    const name = fs.readdirSync(dir).find((name) => name.endsWith(".mjs"));
    const code = read(dir, name);
    assert.equal(skillcat("doctor").code, 0);
    for (
      const text of [
        code.slice(0, 20_000),
        "",
        code.replace("return", "retrun"),
      ]
    ) {
      put(dir, { [name]: text });
      assert.match(
        skillcat("doctor").stdout,
        /FIX gemini.*\n +Its script (is cut short|differs)[^]*"skillcat install gemini"/,
      );
    }
    install();
    assert.equal(skillcat("doctor").code, 0);
  });
}

test("a folder with no SKILL.md is named, unless something else explains it", () => {
  const { skillcat } = project({
    "empty/": "",
    "notes/a.txt": "",
    ".cache/a": "",
    "group/deep/SKILL.md": skill("deep", "Goes deep"),
  });
  for (const flags of [[], ["--recursive"]]) {
    assert.match(
      skillcat("doctor", ...flags).stdout,
      /no SKILL.md.*\(2\): \.agents\/skills\/empty, \.agents\/skills\/notes\n/,
    );
  }
});

for (
  const [title, at, inside, links] of [
    ["a skill", ".agents/skills/kit", "SKILL.md"],
    ["a skills directory", ".claude/skills", "kit/SKILL.md"],
    ["the folder above one", ".claude", "skills/kit/SKILL.md"],
    ["a link's target", "vendor/kit", "SKILL.md", {
      ".agents/skills/kit": { link: "../../vendor/kit" },
    }],
    ["the folder above a link's target", "vendor/all", "kit/SKILL.md", {
      ".agents/skills/kit": { link: "../../vendor/all/kit" },
    }],
  ]
) {
  test(`an empty submodule that is ${title} is named, and the remedy works`, () => {
    const kit = commitAll(tree({ [inside]: skill("kit", "Has tools") }));
    const origin = commitAll(
      tree({ ...skillsAt(".agents/skills/a"), ...links }),
    );
    for (const path of [at, "lib/other"]) {
      git(origin, "submodule", "add", kit, path);
    }
    const cwd = tree();
    git(cwd, "clone", commitAll(origin), ".");
    const doctor = () => run("dist/cli.js", ["doctor"], { cwd });
    const { stdout } = doctor();
    assert.deepEqual(
      fixesIn(stdout).map((line) => line.split(" is a sub")[0]),
      [at],
    );
    git(cwd, ...stdout.match(/Run: git (.*)/)[1].split(" "));
    assert.match(
      doctor().stdout,
      /2 skills in the catalogue[^]*Nothing to fix/,
    );
  });
}

const [AGENTS, CLAUDE] = [".agents/skills", ".claude/skills"];

for (
  const [real, links, expected] of [
    [AGENTS, { [CLAUDE]: `../${AGENTS}` }, `${CLAUDE}: a link to ${AGENTS}`],
    [CLAUDE, { [AGENTS]: `../${CLAUDE}` }, `${AGENTS}: a link to ${CLAUDE}`],
    [AGENTS, { ".claude": ".agents" }, `${CLAUDE}: a link to ${AGENTS}`],
    [
      "skills",
      { [AGENTS]: "../skills", [CLAUDE]: "../skills" },
      `${CLAUDE}: a link to skills, 1 skill`,
    ],
    [
      AGENTS,
      { [`${CLAUDE}/a`]: `../../${AGENTS}/a` },
      `${CLAUDE}: 1 skill`,
    ],
  ]
) {
  test(`links from ${Object.keys(links).join(" and ")} hide no skill`, () => {
    const cwd = tree(skillsAt(`${real}/a`));
    for (const [path, link] of Object.entries(links)) {
      put(cwd, { [path]: { link } });
    }
    const { code, stdout } = run("dist/cli.js", ["doctor"], { cwd });
    assert.equal(code, 0);
    assert.ok(stdout.includes(expected), stdout);
    assert.doesNotMatch(stdout, /0 skills/);
  });
}

test("unread directories are one fault, whose remedy can be pasted and keeps the defaults", () => {
  const { cwd, skillcat } = project();
  put(
    cwd,
    skillsAt(
      ..."abcdef".split("").map((name) => `plugins/${name}/skills/${name}`),
      "tests/fixtures/odd",
    ),
  );
  const { stdout } = skillcat("doctor");
  assert.deepEqual(fixesIn(stdout), [
    'No hook reads 6 skills in "plugins/*/skills"',
  ]);
  assert.match(stdout, /fixtures: 1 skill in "tests\/fixtures"/);
  put(cwd, { "skillcat.json": `{ ${stdout.match(/"dirs": .*/)[0]} }` });
  assert.match(
    skillcat("doctor").stdout,
    /plugins\/\*\/skills: 6 skills in 6 directories[^]*7 skills in the catalogue[^]*Nothing to fix/,
  );
});

test("translations are no fault, and init does not let them shadow the originals", () => {
  const { skillcat } = team(
    skillsAt(
      ...many("skills", 6),
      ...many("docs/ja/skills", 6),
      ...many("docs/tr/skills", 5),
    ),
  );
  const { stdout } = skillcat("doctor");
  assert.deepEqual(fixesIn(stdout), ['No hook reads 6 skills in "skills"']);
  assert.match(stdout, /translations: 11 skills in "docs\/\*\/skills"/);
  skillcat("init", "--no-tickets", "pi");
  const catalogue = skillcat("render").stdout;
  assert.equal(listedIn(catalogue).length, 7);
  assert.doesNotMatch(catalogue, /docs\//);
});
