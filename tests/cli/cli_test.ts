import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import {
  createSkill,
  improve,
  lint,
  readSkill,
  render,
  scan,
  search,
} from "../../mod.ts";
import {
  cli,
  exec,
  invocation,
  IS_DENO,
  onTerminal,
  read,
  ROOT,
  shellWord,
  skill,
  skillsDir,
  snapshot,
  tree,
} from "../support.ts";

const dir = tree({
  "deploy/SKILL.md": skill("deploy", "How to ship a build. ".repeat(9)),
  "deploy/references/cloud/aws.md": "",
  "deploy/scripts/check.sh": "",
  "twin/SKILL.md": skill("deploy", "The loser"),
  "manual/SKILL.md": skill("manual", "x", "disable-model-invocation: true\n"),
  "翻译/SKILL.md": skill("翻译", "把文档翻译成中文。".repeat(9)),
  "broken/SKILL.md": "---\nname: broken\n",
});
const catalogueBytes = new TextEncoder().encode(render(scan(dir))).length;

test("render prints what the library renders, and exits 0 beside broken skills", () => {
  const args = ["--lang", "ru", "--exclude", "dep*", "--exclude=翻*"];
  const { code, stdout, stderr } = cli(["render", dir, ...args]);
  assert.equal(
    stdout,
    render(scan(dir), { lang: "ru", exclude: ["dep*", "翻*"] }),
  );
  assert.equal(code, 0);
  assert.match(stderr, /broken\/SKILL.md:1: error: .*closing fence/);
});

test("a flag's value may start with a dash, and a directory may look like a number", () => {
  const cwd = skillsDir({ a: "x" }, "007/");
  assert.equal(
    cli(["render", "007", "--header", "--- Skills"], { cwd }).stdout,
    "--- Skills\n- a: x\n",
  );
});

test("list shows source, cost, what is hidden or shadowed, and a total", () => {
  const { code, stdout } = cli(["list", "."], { cwd: dir });
  assert.equal(code, 0);
  assert.match(stdout, /^NAME +BYTES +~TOKENS +SOURCE +DESCRIPTION\n/);
  assert.match(stdout, /^deploy +199 +50 +\. +How to ship/m);
  assert.match(stdout, /^manual .*\(hidden\)/m);
  assert.match(stdout, /^deploy .*\(shadowed\) The loser/m);
  assert.match(stdout, /3 skills, 1 hidden, 1 shadowed/);
  assert.ok(stdout.includes(`${catalogueBytes} bytes`));
  assert.ok(!stdout.includes("\x1b"));
});

test("list prints what scan returns as JSON, with the costs", () => {
  const { costs, ...catalogue } = JSON.parse(
    cli(["list", dir, "--format", "json"]).stdout,
  );
  assert.deepEqual(catalogue, scan(dir));
  assert.equal(costs.bytes, catalogueBytes);
  assert.deepEqual(costs.skills[1], { name: "deploy", bytes: 199, tokens: 50 });
});

test("on a terminal, list has colour unless NO_COLOR is set", () => {
  assert.ok(onTerminal(["list", dir], 60).includes("\x1b[1mNAME"));
  const plain = onTerminal(["list", dir], 60, { env: { NO_COLOR: "1" } });
  assert.ok(!plain.includes("\x1b"));
});

test("on a terminal, list fits the width, counting Chinese characters twice", () => {
  const plain = onTerminal(["list", dir], 60, { env: { NO_COLOR: "1" } });
  const widths = plain.split("\n\n")[0].split("\n")
    .map((row) => row.replace(/[\u3000-\u9fff]/g, "xx").length);
  assert.equal(Math.max(...widths), 60);
});

test("with no skills, list says on stderr where it looked", () => {
  const cwd = tree();
  const { code, stdout, stderr } = cli(["list"], { cwd });
  assert.deepEqual([code, stdout], [0, ""]);
  assert.ok(stderr.includes(`${cwd}/.agents/skills`));
});

test("show prints the body and the paths of references and scripts", () => {
  const { stdout } = cli(["show", "deploy", dir]);
  assert.match(stdout, /^# Steps\n\nBODY-TEXT/);
  assert.ok(stdout.includes(`${dir}/deploy/references/cloud/aws.md`));
  assert.ok(stdout.includes(`${dir}/deploy/scripts/check.sh`));
});

test("show escapes what would control the terminal", () => {
  const odd = tree({ "a/SKILL.md": skill("a", "x", "", "\x1b[2Ja\r\nb") });
  assert.match(cli(["show", "a", odd]).stdout, /^\\u001b\[2Ja\nb\n/);
});

test("a file over 5 MiB is listed, but not read whole", () => {
  const big = tree({ "a/SKILL.md": skill("a", "x", "", "x".repeat(6e6)) });
  assert.throws(() => readSkill(scan(big).skills[0]), /limit of 5 MiB/);
});

test("a wrong command, flag, value or skill is named, with the likely fix", () => {
  for (
    const [args, code, message] of [
      [["rendr"], 2, /Did you mean "render"/],
      [["list", "--recusive"], 2, /Did you mean "--recursive"/],
      [["render", "--format", "jsno"], 2, /Did you mean "json"/],
      [["render", "--header"], 2, /--header needs a value/],
      [["show"], 2, /Missing NAME/],
      [["new", "a", "b", "c"], 2, /Unexpected argument "c"/],
      [["show", "deplyo", dir], 1, /Did you mean "deploy"/],
    ]
  ) {
    const result = cli(args);
    assert.deepEqual([result.code, result.stdout], [code, ""]);
    assert.match(result.stderr, message);
  }
});

test("help fits one screen", () => {
  const { code, stdout } = cli(["--help"]);
  const lines = stdout.trimEnd().split("\n");
  assert.equal(code, 0);
  assert.ok(lines.length <= 24 && lines.every(({ length }) => length <= 80));
});

test("each command's help has an example", { timeout: 30_000 }, () => {
  // In the main help, a command's name starts in the ninth column.
  const listed = cli(["--help"]).stdout.match(/(?<=^.{7} )[a-z]+(?= {2})/gm);
  const commands = [
    ...listed.filter((name) => name !== "ticket"),
    ...cli(["ticket", "--help"]).stdout.match(/^ticket [a-z]+/gm),
  ];
  assert.equal(commands.length, 23);
  for (const name of commands) {
    const help = cli([...name.split(" "), "--help"]).stdout;
    assert.ok(help.includes(`Example: skillcat ${name}`), name);
  }
});

test("--version agrees with deno.json and package.json", () => {
  for (const file of ["deno.json", "package.json"]) {
    const { version } = JSON.parse(read(ROOT, file));
    assert.equal(cli(["--version"]).stdout, `${version}\n`);
  }
});

test("a command exits 0 with no error when its reader closes the pipe", () => {
  const many = skillsDir(Object.fromEntries(
    Array.from({ length: 200 }, (_, at) => [`s${at}`, "word ".repeat(200)]),
  ));
  for (const name of ["render", "list"]) {
    const [program, args, options] = invocation("cli.ts", [name, many]);
    const line = [program, ...args].map(shellWord).join(" ");
    const script =
      `exec 3>&1; { ${line} 2>&3; echo $? >&3; } | head -c1 >/dev/null`;
    assert.equal(exec("sh", ["-c", script], options), "0\n");
  }
});

if (IS_DENO) {
  test("listing a directory needs only --allow-read", () => {
    assert.equal(cli(["list", dir], { allow: ["--allow-read"] }).code, 0);
  });

  test("a missing permission is named, with no stack trace", () => {
    for (
      const [args, allow, flag] of [
        [["list", dir], [], "--allow-read"],
        [["usage"], ["--allow-read"], "--allow-env"],
        [["new", "a", tree()], ["--allow-read"], "--allow-write"],
      ]
    ) {
      const { code, stderr } = cli(args, { allow });
      assert.equal(code, 1);
      assert.ok(stderr.includes(flag) && !stderr.includes("    at "), stderr);
    }
  });
}

test("new writes a skill that reads back as typed, and never overwrites", () => {
  const cwd = tree({ ".git/": "", "src/": "" });
  const description = 'Use when: "tagging" #1';
  const args = ["new", "007", "--description", description];
  const { stdout } = cli(args, { cwd: `${cwd}/src` });
  assert.equal(stdout, `${cwd}/.agents/skills/007/SKILL.md\n`);
  const { skills, diagnostics } = scan(`${cwd}/.agents/skills`);
  assert.deepEqual(
    [skills[0].name, skills[0].description, diagnostics],
    ["007", description, []],
  );
  const before = snapshot(cwd);
  assert.equal(cli(["new", "007"], { cwd }).code, 1);
  assert.deepEqual(snapshot(cwd), before);
});

test("new refuses a name that is not allowed", () => {
  const cwd = tree();
  for (const name of ["../x", "a/b", ".", "", "A", "a--b", "a".repeat(65)]) {
    assert.throws(() => createSkill(name, { dir: cwd }), RangeError);
  }
  assert.equal(cli(["new", "../x", cwd]).code, 2);
  assert.deepEqual(fs.readdirSync(cwd), []);
});

test("createSkill refuses a name that another folder's skill has", () => {
  const taken = tree({ "other/SKILL.md": skill("pdf", "x") });
  assert.throws(() => createSkill("pdf", { dir: taken }), /exists at .*other/);
});

test("list escapes the cells of its Markdown table", () => {
  const odd = skillsDir({ a: '"Pipes | <b>tags</b> and [links](x)"' });
  assert.equal(
    cli(["list", odd, "--format=markdown"]).stdout,
    "| Skill | Description |\n| --- | --- |\n| a | Pipes \\| &lt;b>tags&lt;/b> and \\[links\\](x) |\n",
  );
});

test("the library refuses a value that can never work with a RangeError", () => {
  const rule = { id: "mine", severity: "warn", check: () => [] };
  for (
    const [call, message] of [
      [() => render(scan(dir), { lang: "de" }), /lang must be one of en, ru/],
      [
        () => render({ skills: [] }, { format: "yaml" }),
        /format must be one of/,
      ],
      [() => render(scan(dir), { budget: NaN }), /budget must be a number/],
      [() => search("ship", dir, { limit: -1 }), /limit must be a number/],
      [
        () => lint(dir, { severities: { secret: "warn" } }),
        /Did you mean "warning"/,
      ],
      [() => lint(dir, { rules: [rule] }), /"mine" must be one of/],
      [() => improve(dir, { timeout: NaN }), /timeout/],
    ]
  ) {
    assert.throws(
      call,
      (error) => error instanceof RangeError && message.test(error.message),
    );
  }
});

test("createSkill resolves its directory from the cwd option", () => {
  const cwd = tree();
  assert.equal(createSkill("a", { cwd }), `${cwd}/.agents/skills/a/SKILL.md`);
  assert.equal(createSkill("a", { cwd, dir: "kit" }), `${cwd}/kit/a/SKILL.md`);
});
