import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { cli, put, skill, skillsAt, snapshot, tree } from "../support.ts";

const skills = (...all) =>
  skillsAt(...all.map((name) => `.agents/skills/${name}`));
const listNames = (brief) => brief.match(/(?<="name": ")\w+/g) ?? [];

test("the brief has the skills that lack triggers, the languages and the file, and writes nothing", () => {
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
  assert.deepEqual([code, listNames(stdout)], [0, ["deploy"]]);
  assert.match(stdout, /Russian, English/);
  assert.ok(stdout.includes(`${cwd}/skillcat.json`));

  const own = cli(["triggers", "--user"], { cwd, env: { HOME } }).stdout;
  assert.deepEqual(listNames(own), ["personal"]);
  assert.ok(own.includes(`${HOME}/.config/skillcat/skillcat.json`));
  assert.deepEqual(snapshot(cwd), before);
});

test("each command that the brief gives runs as it is written", () => {
  const cwd = tree(skillsAt("kit/deploy"));
  const brief = cli(["triggers", "kit"], { cwd }).stdout;
  const commands = brief.match(/(?<=^ +skillcat ).*/gm).map((line) =>
    line.match(/"[^"]*"|\S+/g)
  );
  assert.deepEqual(commands.map(([name]) => name), [
    "suggest",
    "suggest",
    "suggest",
    "lint",
  ]);
  for (const args of commands) {
    assert.ok(args.includes("kit"));
    assert.equal(cli(args, { cwd }).code, 0, args.join(" "));
  }
});

test("the brief comes in small parts, and following it reaches every skill once", () => {
  const all = Array.from({ length: 40 }, (_, at) => `s${at + 10}`);
  const about = "Keeps the ledger of one department in order. ".repeat(20);
  const cwd = tree(Object.fromEntries(
    all.map((name) => [`kit/${name}/SKILL.md`, skill(name, about)]),
  ));
  const done = [];
  for (let next = "triggers kit --exclude=s49"; next;) {
    const { stdout } = cli(next.split(" "), { cwd });
    assert.ok(Buffer.byteLength(stdout) < 10_000);
    done.push(...listNames(stdout));
    const triggers = Object.fromEntries(done.map((name) => [name, {}]));
    put(cwd, { "skillcat.json": JSON.stringify({ triggers }) });
    next = /For the next part, run: skillcat (.*)/.exec(stdout)?.[1];
  }
  assert.deepEqual(done, all.slice(0, -1));
  assert.match(
    cli(["triggers", "kit", "--exclude=s49"], { cwd }).stderr,
    /Nothing to do/,
  );
});
