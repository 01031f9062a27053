// No value in a command or in its output reaches a ticket or a skill.
import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";
import fc from "fast-check";
import { collectTickets, improve, listTickets } from "../../mod.ts";
import {
  cli,
  read,
  SEEDED,
  skillsAt,
  snapshot,
  TOKEN,
  tree,
} from "../support.ts";
import { converse, fails, invokes, prompt, runs } from "../transcripts.ts";

const FLAG = "error: unknown option '--hots'";
const USAGE = "usage: tool [options]";
const absent = (name) => `bash: ${name}: command not found`;

// Each: the failed command, its output, the mended command, and the lesson if there is one. PW is the secret.
// deno-fmt-ignore
const SHAPES = [
  ["mysql --hots db", FLAG, "mysql --host db -pPW", "`mysql` has no `--hots`; use `--host -p…`."],
  ["curl --hots x", FLAG, "curl -ubob:PW x", "`curl` has no `--hots`; use `-u…`."],
  ["tool -pPW x", "unknown option '-pPW'", "tool --password PW x"],
  ["tool -pPW x", "flag provided but not defined: -pPW", "tool x"],
  ["tool --passwordPW x", "unknown option --passwordPW", "PASS=PW tool x"],
  ["tool --pinPW x", "unknown option --pinPW", "tool --pin PW x"],
  ["tool --password -PW", "unknown option '-PW'", "tool --password=-PW"],
  ["tool --pin --PW", "unknown option '--PW'", "tool --pin=--PW"],
  ["tool --token --PW x", "unknown option '--PW'", "tool x"],
  ["tool --hots x", FLAG, "tool --password --PW x"],
  ["tool --hots x", `${FLAG} in --password PW`, "tool --host x", "`tool` has no `--hots`; use `--host`."],
  ["tool --hots=PW", "unknown option --hots=PW", "tool --host=PW", "`tool` has no `--hots`; use `--host`."],
  ["sudo -u PW tool --hots", FLAG, "sudo -u PW tool --host"],
  ["env A=PW tool --hots", FLAG, "env A=PW tool --host", "`tool` has no `--hots`; use `--host`."],
  ["echo PW | tool --hots", FLAG, "echo PW | tool --host", "`tool` has no `--hots`; use `--host`."],
  ["make A=PW --hots", FLAG, "make A=PW --host"],
  ["/home/PW/bin/tool --hots", FLAG, "/home/PW/bin/tool --host", "`tool` has no `--hots`; use `--host`."],
  ["../../PW/tool --hots", FLAG, "../../PW/tool --host"],
  ["~PW/tool --hots", FLAG, "~PW/tool --host", "`tool` has no `--hots`; use `--host`."],
  ["npx https://bob:PW@h/x --hots", FLAG, "npx https://bob:PW@h/x --host"],
  ["npx bob:PW@h --hots", FLAG, "npx bob:PW@h --host"],
  ["ssh h", absent("ssh"), "sshpass -p PW ssh h", "`ssh` is not found; use `sshpass -p … ssh`."],
  ["psql -l", absent("psql"), "docker exec -e DB_PASS=PW db psql -l", "`psql` is not found; use `docker exec -e … psql`."],
  ["mytool go", absent("mytool"), "docker compose exec PW mytool go", "`mytool` is not found; use `docker compose exec … mytool`."],
  ["psql", absent("psql"), "vault PW psql"],
  ["psql -l", absent("psql"), "vault PW psql -l", "`psql` is not found; use `vault … psql`."],
  ["redis-cli --hots x AUTH PW", FLAG, "redis-cli --host x AUTH PW", "`redis-cli` has no `--hots`; use `--host`."],
  ["redis-cli", "usage: redis-cli [cmd]", "redis-cli AUTH PW", "Call `redis-cli` as `redis-cli …`."],
  ["redis-cli PW", "ERR unknown command 'PW'", "redis-cli AUTH PW"],
  ["redis-cli auht PW", "ERR unknown command 'auht', with args 'PW'", "redis-cli auth PW", "There is no `redis-cli auht`; use `redis-cli auth`."],
  ["PW", absent("PW"), "redis-cli AUTH PW"],
  ["tool --hots", FLAG, "tool --host -H 'Authorization: Bearer PW'", "`tool` has no `--hots`; use `--host -H`."],
  ["A='x PW' tool --hots", FLAG, "A='x PW' tool --host", "`tool` has no `--hots`; use `--host`."],
  ["tool --hots '!`PW`' @PW '${PW}'", FLAG, "tool --host '!`PW`' @PW '${PW}'", "`tool` has no `--hots`; use `--host`."],
  ["PW", absent("PW"), "tool login PW"],
  ["PW", absent("PW"), "printf PW | tool"],
  ["PW ssh h", absent("PW"), "sshpass -p PW ssh h"],
  ["PW db", absent("PW"), "docker exec c mysql -p PW db"],
  ["PASS= PW tool x", absent("PW"), "PASS=PW tool x"],
  ["tool PW", "unknown command 'PW'", "tool login PW"],
  ["tool PW x", "unknown command 'PW'", "tool login x"],
  ["tool logn x", "unknown command 'logn'", "tool PW x"],
  ["git PW x", "git: 'PW' is not a git command", "git push x"],
  ["make ship PW", "No rule to make target 'PW'", "make ship A=PW"],
  ["git comit", "git: 'comit' is not a PW command", "git commit", "There is no `git comit`; use `git commit`."],
  ["deno task tset", 'tset: Task "PW" not found', "deno task test", "There is no `deno task tset`; use `deno task test`."],
  ["npm test", "ENOENT /home/PW/package.json", "cd web && npm test", "Run `npm test` in `web`."],
  ...["'PW<<x'", "$'x\\' PW'", "`echo PW x`", "${B:-x PW y}"].map((value) =>
    [`A=${value} npm test`, "ENOENT package.json", `cd web && A=${value} npm test`, "Run `npm test` in `web`."]),
  ["A=PW", "No such file or directory", "cd web && A=PW"],
  ["tool", `${USAGE} PW`, "tool -pPW --key=PW PW", "Call `tool` as `tool -p… --key=… …`."],
  ["tool", USAGE, "tool -p -PW postgres://bob:PW@h", "Call `tool` as `tool -p …`."],
  ["tool --key=PW*", "zsh: no matches found: --key=PW*", "tool --key=x"],
  ["echo =PW=", "zsh: PW= not found", "echo x"],
  ["cd PW && make", "bash: cd: PW: No such file or directory", "ls"],
  ["echo ${PW^}", "bash: ${PW^}: bad substitution", "ls"],
  ["tool PW --hots", FLAG, "tool other"],
  ["tool -xPW", "tool: invalid option -- x", "tool"],
  ["PW a", absent("PW"), "make"],
  ["tool", USAGE, "tool -- -PW", "Call `tool` as `tool -- …`."],
];

/** Has each mistake made twice, then collects and improves. */
function learn(shapes, secret = "") {
  const HOME = process.env.HOME = tree();
  const cwd = tree({ ".git/": "", ...skillsAt(".agents/skills/deploy") });
  const steps = shapes.flatMap((shape) => {
    const [bad, output, good] = shape.map((it) => it.replaceAll("PW", secret));
    return [prompt(), invokes("deploy"), fails(bad, output), runs(good)];
  });
  converse(HOME, "claude-code", cwd, steps);
  converse(HOME, "codex", cwd, steps);
  const collected = collectTickets([], { cwd });
  const written = JSON.stringify([
    collected,
    improve([], { cwd }),
    snapshot(cwd),
  ]);
  const lessons = collected.filed.flatMap(({ ticket }) =>
    ticket.lesson?.text ?? []
  );
  return { lessons, written: written.toLowerCase(), cwd, HOME };
}

for (const shape of SHAPES) {
  test(`${shape[0]}, then ${shape[2]}: ${shape[3] ?? "no lesson"}`, () => {
    for (const secret of ["swordfish", "Tr0ub4dor", TOKEN]) {
      const { lessons, written } = learn([shape], secret);
      assert.deepEqual(lessons, shape.slice(3), secret);
      assert.ok(!written.includes(secret.toLowerCase()), secret);
    }
  });
}

test("a random secret in any value's place is in no file and no result", () => {
  // No word of a ticket starts with "zq", so a match is always a leak.
  const secret = fc.stringMatching(
    /^zq(?:[a-z]{9,16}|[a-zA-Z0-9]{9,40}|[a-z0-9]{9}[-_.:@/+][a-z0-9]{4})$/,
  );
  const shapes = fc.shuffledSubarray(SHAPES, { minLength: 8, maxLength: 8 });
  fc.assert(
    fc.property(secret, shapes, (secret, shapes) => {
      const { written } = learn(shapes, secret);
      assert.ok(!written.includes(secret.slice(0, 9).toLowerCase()));
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

test("the command prints no secret", () => {
  const { cwd, HOME } = learn(SHAPES, "swordfish");
  const { stdout, stderr } = cli(
    ["ticket", "collect", "--dry-run", "--tickets", tree()],
    { cwd, env: { HOME } },
  );
  assert.match(stdout, /use `sshpass -p … ssh`/);
  assert.doesNotMatch(stdout + stderr, /swordfish/);
});

test("a ticket that 0.2.3 collected opens, and takes the new hits", () => {
  const HOME = process.env.HOME = tree();
  const cwd = tree({
    ".git/": "",
    ".agents/tickets/old.md": read(
      import.meta.dirname,
      "..",
      "stored/collected-ticket-0.2.txt",
    ),
  });
  converse(HOME, "claude-code", cwd, [
    fails("./bin/ship --hots a", FLAG),
    runs("./bin/ship --host a"),
  ], { id: "later" });
  collectTickets([], { cwd });
  collectTickets([], { cwd });
  assert.deepEqual(
    listTickets({ cwd }).tickets.map(({ id, hits }) => [id, hits]),
    [["old", 2]],
  );
});

test("a harmless mistake has the key that stored tickets know it by", () => {
  // deno-fmt-ignore
  const cases = [
    ["flag go test -count", "go test -count=1", "flag provided but not defined: -count", "go test"],
    ["flag npx jest --testPathPattern", "npx jest -i --testPathPattern a", "Unrecognized option testPathPattern", "npx jest -i a"],
    ["flag npx @biomejs/biome --apply", "npx @biomejs/biome --apply", "unknown flag --apply", "npx @biomejs/biome --write"],
    ["flag tool --json", "tool --json", "unknown flag --json", "tool --format json"],
    ["flag grep -P", "grep -P a", "grep: invalid option -- P", "grep -E a"],
    ["subcommand npm run e2e:smoke", "npm run e2e:smoke", 'Missing script: "e2e:smoke"', "npm run smoke"],
    ["subcommand tool stauts", "tool stauts", "unknown command stauts", "tool status"],
    ["program rg", "rg a src", absent("rg"), "grep -r a src"],
    ["program mytool", "mytool", absent("mytool"), "uv run mytool"],
    ["program ship", "ship", absent("ship"), "./bin/ship"],
  ];
  const { written } = learn(cases.map(([, ...shape]) => shape));
  for (const [key] of cases) {
    assert.ok(written.includes(`mistake: ${key.toLowerCase()}\\n`), key);
  }
});
