import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { draftTriggers } from "../../mod.ts";
import { readJsonc } from "../../src/text/jsonc.ts";
import {
  cli,
  names,
  put,
  read,
  SEEDED,
  shellWord,
  skill,
  skillsAt,
  snapshot,
  tree,
} from "../support.ts";

const skills = (...all) =>
  skillsAt(...all.map((name) => `.agents/skills/${name}`));
const saying = (answer) =>
  `printf %s ${
    shellWord(typeof answer === "string" ? answer : JSON.stringify(answer))
  }`;
const entriesIn = (...path) => readJsonc(read(...path)).triggers;
const SHIP = { phrases: ["ship it", "выкати"], commands: ["git push"] };

test("the brief has the project's skills that lack triggers, the languages and the file", () => {
  const cwd = tree({
    ...skills("deploy", "settled"),
    ".agents/skills/own/SKILL.md": skill("own", "Has some", "paths: a/**\n"),
    ".agents/skills/shy/SKILL.md": skill(
      "shy",
      "Hidden",
      "disable-model-invocation: true\n",
    ),
    "skillcat.json": '{ "lang": "ru", "triggers": { "settled": {} } }',
  });
  const before = snapshot(cwd);
  const HOME = tree(skills("personal"));
  const { code, stdout } = cli(["triggers"], { cwd, env: { HOME } });
  assert.equal(code, 0);
  assert.deepEqual(stdout.match(/(?<="name": ")\w+/g), ["deploy"]);
  assert.match(stdout, /Russian, English/);
  assert.ok(stdout.includes(`${cwd}/skillcat.json`));
  assert.deepEqual(snapshot(cwd), before);

  const answer = saying({ personal: SHIP, deploy: SHIP });
  cli(["triggers", "--user", "--with", answer], { cwd, env: { HOME } });
  assert.deepEqual(entriesIn(HOME, ".config/skillcat/skillcat.json"), {
    personal: SHIP,
  });
  assert.deepEqual(snapshot(cwd), before);
});

test("an answer is added with every other byte kept, and a dry run only shows it", () => {
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const start = '// Ours }\n{\n\t"triggers": {\n\t\t"old": { "guess": false }';
  const end = '\n\t},\n\t"header": "triggers" /* { */\n}\n';
  const cwd = tree({
    ...skills("deploy", "old"),
    "skillcat.json": saved(`${start} // Why${end}`),
  });
  const before = snapshot(cwd);
  const json = JSON.stringify({ deploy: SHIP, old: SHIP, stranger: SHIP });
  const args = [
    "triggers",
    "--with",
    saying(`Here {it} is:\n\`\`\`json\n${json}\n\`\`\`\n`),
  ];
  assert.match(
    cli([...args, "--dry-run"], { cwd }).stdout,
    /^\+.*"ship it"[^]*Would add 1 of 1/m,
  );
  assert.deepEqual(snapshot(cwd), before);
  assert.equal(cli(args, { cwd }).code, 0);
  const added =
    `"deploy": {\n\t\t\t"phrases": ["ship it", "выкати"],\n\t\t\t"commands": ["git push"]\n\t\t}`;
  assert.deepEqual(snapshot(cwd), {
    ...before,
    "skillcat.json": saved(`${start}, // Why\n\t\t${added}${end}`),
  });
  assert.match(cli(args, { cwd }).stderr, /Nothing to do/);
});

test("any settings keep their values and their text", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n", ' // "}\n', "/* ,{ */");
  const tokens = fc.constantFrom(
    "",
    "{ }",
    '{ "dirs" : [ ".agents/skills" ] , }',
    '{ "triggers" : { } , "lint" : { "strict" : true } }',
    '{ "header" : "\\"//}" , "triggers" : { "triggers" : { "files" : [ "{a}" ] } , } }',
  );
  const cwd = tree(skills("deploy"));
  fc.assert(
    fc.property(tokens, fc.array(gap, { minLength: 24 }), (form, gaps) => {
      const before = form.split(" ").map((token, at) => token + gaps[at]).join(
        "",
      );
      put(cwd, { "skillcat.json": before });
      const { change } = draftTriggers([], {
        cwd,
        dryRun: true,
        with: saying({ deploy: SHIP }),
      });
      const old = readJsonc(before);
      assert.deepEqual(readJsonc(change.after), {
        ...old,
        triggers: { ...old.triggers, deploy: SHIP },
      });
      const comments = (text) => text.match(/ \/\/ "\}|\/\* ,\{ \*\//g);
      assert.deepEqual(comments(change.after), comments(before));
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

test("what cannot work is left out of an answer, and named", () => {
  const cwd = tree(skills("a", "b", "c", "d", "e"));
  const answer = saying({
    triggers: {
      a: { files: ["**/*", "/etc/*", "[z-a]", "*.go"], phrases: [7], run: [] },
      b: { phrases: "ship it" },
      c: {},
      d: null,
    },
  });
  const { drafts } = draftTriggers([], { cwd, with: answer });
  assert.deepEqual(drafts.map(({ problems }) => problems.length), [
    5,
    1,
    0,
    1,
    1,
  ]);
  assert.deepEqual(entriesIn(cwd, "skillcat.json"), {
    a: { files: ["*.go"] },
    c: {},
  });
  const { code, stderr } = cli(["triggers", "--with", saying("No.")], {
    cwd,
  });
  assert.equal(code, 1);
  assert.match(stderr, /^b: The answer is not a JSON object: "No\."/m);
});

test("finished batches survive a failure, and the next run takes the rest", () => {
  const all = Array.from({ length: 25 }, (_, at) => `s${at + 10}`);
  const cwd = tree(skills(...all));
  const answer = saying(Object.fromEntries(all.map((name) => [name, SHIP])));
  const failing =
    `if grep -q '"s20"'; then echo spent >&2; exit 3; fi; ${answer}`;
  const { code, stdout, stderr } = cli(["triggers", "--with", failing], {
    cwd,
  });
  assert.equal(code, 1);
  assert.match(
    stderr,
    /10 of 25 skills done\nThe command failed: it exited 3: spent/,
  );
  assert.match(stdout, /Added 10 of 25/);
  assert.deepEqual(
    names(draftTriggers([], { cwd, with: answer })),
    all.slice(10),
  );
  assert.deepEqual(Object.keys(entriesIn(cwd, "skillcat.json")), all);
});

test("an edit that is made while the command runs is kept", () => {
  const cwd = tree(skills("a", "b"));
  const edit = `${saying({ triggers: { a: {} } })} > ${
    shellWord(cwd)
  }/skillcat.json`;
  draftTriggers([], { cwd, with: `${edit}; ${saying({ a: SHIP, b: SHIP })}` });
  assert.deepEqual(entriesIn(cwd, "skillcat.json"), { a: {}, b: SHIP });
});

test("the settings are not written through a link out of the project, nor past their limit", () => {
  const outside = tree({ "other.json": "{}" });
  const linked = tree({
    ...skills("a"),
    "skillcat.json": { link: `${outside}/other.json` },
  });
  const command = saying({ a: SHIP });
  assert.throws(
    () =>
      draftTriggers([], {
        cwd: linked,
        with: `touch ${shellWord(outside)}/ran; ${command}`,
      }),
    /a link leads it out/,
  );
  assert.deepEqual(fs.readdirSync(outside), ["other.json"]);

  const full = `{}//${"x".repeat(65_500)}`;
  const cwd = tree({ ...skills("a"), "skillcat.json": full });
  assert.match(draftTriggers([], { cwd, with: command }).failure, /64 KiB/);
  assert.equal(read(cwd, "skillcat.json"), full);
});
