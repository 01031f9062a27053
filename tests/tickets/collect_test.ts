import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";
import fc from "fast-check";
import {
  addTicket,
  closeTicket,
  findFailures,
  improve,
  listTickets,
  mergeTickets,
} from "../../mod.ts";
import {
  cli,
  put,
  read,
  SEEDED,
  skillsAt,
  snapshot,
  TOKEN,
  tree,
} from "../support.ts";
import {
  converse,
  fails,
  invokes,
  prompt,
  READ,
  runs,
} from "../transcripts.ts";

function setUp(files = {}) {
  const HOME = process.env.HOME = tree();
  const cwd = tree({
    ".git/": "",
    ...skillsAt(".agents/skills/deploy"),
    ...files,
  });
  return {
    HOME,
    cwd,
    talk: (steps, options, harness = "claude-code") =>
      converse(HOME, harness, cwd, [prompt(), ...steps], options),
    failures: (options) => findFailures([], { cwd, ...options }).failures,
    skillcat: (...args) => cli(args, { cwd, env: { HOME } }),
  };
}

/** What is listed when one conversation has the first step, and another the second. */
function listed(first, second = first) {
  const { talk, failures } = setUp();
  talk([first]);
  talk([second]);
  return failures().map(({ command, error }) => ({ command, error }));
}

const MISTYPED_FLAG = fails(
  "git status --shrot src",
  "error: unknown option `shrot'\nusage: git status [<options>]",
);
const noMatch = (word) => `(eval):1: no matches found: ${word}`;

// A group's command and error, then the failing step of each conversation.
// deno-fmt-ignore
const GROUPS = [
  ["git status", "error: unknown option …", MISTYPED_FLAG, fails("git -C web status --brnach", "error: unknown option `brnach'")],
  ["npm run lint", "npm error Missing script: …", fails("cd web && npm run lint", 'npm error Missing script: "lint"')],
  ["gh api", "gh: Not Found (HTTP …)", runs("gh api a/1 | jq .b", "{}\ngh: Not Found (HTTP 404)"), fails("gh api b/2", "gh: Not Found (HTTP 410)")],
  ["cat", "cat: …: No such file or directory", fails("cat notes", "cat: notes: No such file or directory"), fails("cat a/b.md", "cat: a/b.md: No such file or directory")],
  ["pytest", "ModuleNotFoundError: No module named …", fails("uv run pytest -q", "Traceback (most recent call last):\n  File \"error.py\", line 1\nModuleNotFoundError: No module named 'a'"), fails("A=1 timeout 9 pytest", "ModuleNotFoundError: No module named 'b'")],
  ["ship.py", "ship.py: error: unrecognized arguments: --env", fails("python3 bin/ship.py --env", "usage: ship.py\nship.py: error: unrecognized arguments: --env"), fails("./bin/ship.py --env", "ship.py: error: unrecognized arguments: --env")],
  ["tool sync", "Error: unknown flag: --fast", runs("tool sync --fast 2>&1 | tail -5", "\x1b[31mError:\x1b[0m unknown flag: --fast\r\n"), fails("tool sync --fast && make", "Error: unknown flag: --fast")],
  ["sed", "sed: can't read …: No such file or directory", runs("make; sed -n 1p a.go; echo", "ok\nsed: can't read a.go: No such file or directory")],
  ["сборка", "Нет базы …", fails("сборка", "Шаг 1\nНет базы 17"), fails("сборка", "Нет базы 5")],
  ["lint", "Stopped", fails("lint", "a.go\n\treturn error\nStopped")],
  ["aws sts", "Error: bad key AKIAQZ…", fails("aws sts", `Error: bad key ${"AKIA"}QZRLMXVBNTKWSDFH`)],
  ["shell", "no matches found: …", runs("grep -r a --include=*.go . | head", noMatch("--include=*.go")), fails("ls docs/*.md", noMatch("docs/*.md"))],
  ["shell", "cd: …: No such file or directory", fails("cd web && make", "/usr/bin/bash: line 1: cd: web: No such file or directory"), fails("cd src; go test", "(eval):cd:1: no such file or directory: src")],
  ["shell", "python3: command not found", fails("python3 a.py", "bash: python3: command not found"), runs("python3 -V | cat", "zsh:1: command not found: python3")],
  ["shell", "… not found", fails("echo ===", "zsh:1: == not found"), runs("echo =====; ls", "(eval):1: ==== not found")],
  ["shell", "bad substitution", fails("echo ${a^}", "zsh:1: bad substitution"), fails("make; ls ${b^}", "done\nzsh:1: bad substitution")],
  ["make lint", "make: … No rule to make target …. Stop.", runs("make lint 2>&1 | tail", "make: *** No rule to make target 'lint'.  Stop.")],
  ["mise run check", "mise ERROR no task check found", runs("mise run check | tail", "mise ERROR no task check found")],
  ["pnpm lint", "ERR_PNPM_NO_SCRIPT Missing script: lint", runs("pnpm lint | tail", " ERR_PNPM_NO_SCRIPT  Missing script: lint")],
  ["git push", "error: failed to push some refs to …", fails("git add -A && git push && gh pr create", "To x\nerror: failed to push some refs to 'x'")],
];

for (const [command, error, first, second] of GROUPS) {
  test(`two conversations are grouped as "${error}" from ${command}`, () => {
    assert.deepEqual(listed(first, second), [{ command, error }]);
  });
}

const absent = (name) => fails(name, `bash: ${name}: command not found`);

// deno-fmt-ignore
const NO_GROUP = {
  "another subcommand": [fails("tool push", "Error: denied"), fails("tool pull", "Error: denied")],
  "another task": [fails("mise run lint", "Error: denied"), fails("mise run test", "Error: denied")],
  "another error": [fails("make", "Error: denied"), fails("make", "Error: no rule")],
  "another missing program": [absent("jq"), absent("rg")],
  "a search that finds nothing": [fails("grep -r needle src", "")],
  "an error's text in a file": [runs("cat log | tail -n 5", "error: unknown option -n")],
  "a shell's error in a log": [runs("cat log | head", noMatch("*.go"))],
  "a match that says error": [runs("make | grep flag", "a.go:3: unknown flag: -r")],
  "an empty field of older Gemini CLI's": [runs("make && make test", "ok\nError: (none)\nSignal: (none)")],
  "a command that says error, and works": [runs("tool -v", "error: unknown flag: -v")],
  "an error in the middle of what a pipe shows": [runs("make | cat", `${"ok\n".repeat(10)}error: x\n${"ok\n".repeat(10)}`)],
};

for (const [what, [first, second]] of Object.entries(NO_GROUP)) {
  test(`${what} makes no group`, () => {
    assert.deepEqual(listed(first, second), []);
  });
}

test("a call that the person refused is no failure, and their words are not read", () => {
  const { HOME, talk, failures } = setUp();
  const refused = fails("git push", "The user said no:\nerror: PRIVATE words");
  for (const path of [talk([refused]), talk([refused])]) {
    put(HOME, {
      [path.slice(HOME.length)]: read(path).replace("Exit code 1\\n", ""),
    });
  }
  assert.deepEqual(failures(), []);
});

test("paths, numbers and quoted values never change a key", () => {
  const word = fc.stringMatching(/^[a-z]{1,8}$/);
  const step = fc.tuple(word, word, fc.nat()).map(([folder, name, count]) =>
    fails(
      `tool sync ${folder}/${name}`,
      `Error: cannot copy '${name} ${folder}' to /${folder}/${name}.txt after ${count} tries`,
    )
  );
  fc.assert(
    fc.property(step, step, (first, second) => {
      assert.deepEqual(listed(first, second), [
        {
          command: "tool sync",
          error: "Error: cannot copy … to … after … tries",
        },
      ]);
    }),
    { ...SEEDED, numRuns: 30 },
  );
});

test("every harness's conversation counts once, with its repeats and forks", () => {
  const { talk, failures, cwd, skillcat } = setUp();
  for (const harness of READ) {
    talk([MISTYPED_FLAG, MISTYPED_FLAG], { id: harness }, harness);
    talk([MISTYPED_FLAG, MISTYPED_FLAG], {
      id: `${harness}-fork`,
      from: harness,
    }, harness);
  }
  talk([absent("jq")]);
  talk([absent("jq"), absent("rg"), absent("rg")]);
  const before = snapshot(cwd);
  assert.deepEqual(
    failures().map(({ command, conversations }) => [command, conversations]),
    [["git status", 6], ["shell", 2]],
  );
  const json = JSON.parse(
    skillcat("ticket", "collect", "--format=json").stdout,
  );
  assert.deepEqual(json.failures, failures());
  assert.match(
    skillcat("ticket", "collect").stdout,
    /^\w{10} {2}git status: 6 conversations[^]*2 recurring failures/,
  );
  assert.deepEqual(snapshot(cwd), before);
});

test("the examples are the latest two, each with up to three commands of its turn", () => {
  const { talk, failures } = setUp();
  const day = (day) => ({ start: Date.UTC(2026, 0, day) });
  talk([MISTYPED_FLAG, runs("a"), prompt(), runs("b")], day(3));
  talk([MISTYPED_FLAG, runs("old")], day(1));
  talk(
    [
      MISTYPED_FLAG,
      ...["c\nd", "e".repeat(999), "f", "g"].map((it) => runs(it)),
    ],
    day(2),
  );
  const example = {
    command: MISTYPED_FLAG.value,
    error: "error: unknown option `shrot'",
  };
  assert.deepEqual(failures()[0].examples, [
    { ...example, next: ["a"] },
    { ...example, next: ["c ↵ d", `${"e".repeat(119)}…`, "f"] },
  ]);
});

test("nothing that is printed has a secret, a prompt or a terminal's escape", () => {
  const { talk, skillcat } = setUp();
  const keyLine = "q7Zr2LmX9vB4nT6kW1sD8fH3jP5cY0aGuE4Rq7Zr2LmX9vB4";
  const pem = `-----BEGIN ${"PRIVATE"} KEY-----\n${`${keyLine}\n`.repeat(3)}`;
  const steps = [
    fails(
      `tool ${"-v ".repeat(58)}${TOKEN}`,
      `Error: bad ${TOKEN} \x1b]0;x\x07`,
    ),
    runs(`tool --token=${TOKEN}`),
    runs(`cat <<E\n${pem}E`),
  ];
  talk(steps);
  talk(steps);
  for (
    const args of [
      "ticket collect",
      "ticket collect --format=json",
      "improve --brief",
    ]
  ) {
    const { stdout } = skillcat(...args.split(" "));
    assert.match(stdout, /--token=ghp_q7…/);
    for (const leak of ["q7Zr2", "PRIVATE words", "\x1b"]) {
      assert.ok(!stdout.includes(leak), `${args}: ${leak}`);
    }
  }
});

test("a filed failure has a hit for each conversation, and is no longer listed", () => {
  const { talk, failures, skillcat, cwd } = setUp();
  for (const _ of [1, 2, 3]) talk([MISTYPED_FLAG]);
  const [{ key }] = failures();
  const add = (title) =>
    skillcat("ticket", "add", title, "--failure", key).stdout;
  assert.match(add("A mistyped flag"), /^Opened .*\(3 hits, ripe/);
  assert.deepEqual(failures(), []);
  assert.match(add("Other words"), /already counted.*\(3 hits/);
  talk([MISTYPED_FLAG]);
  assert.deepEqual(failures(), []);
  assert.match(add("A mistyped flag"), /^Raised .*\(4 hits/);
  assert.equal(listTickets({ cwd }).tickets.length, 1);
});

test("two failures under one title count a shared conversation once, and stay filed after a merge", () => {
  const { talk, failures, cwd } = setUp();
  talk([MISTYPED_FLAG, absent("jq")]);
  talk([MISTYPED_FLAG]);
  talk([absent("jq")]);
  const [, { ticket }] = failures().map(({ key }) =>
    addTicket("One cause", { cwd, failure: key })
  );
  assert.equal(ticket.hits, 3);
  mergeTickets(ticket.id, addTicket("Older", { cwd }).ticket.id, { cwd });
  assert.deepEqual(failures(), []);
});

test("a failure is listed again only for a conversation that began after its lesson", () => {
  const { talk, failures, cwd } = setUp();
  talk([MISTYPED_FLAG]);
  talk([MISTYPED_FLAG]);
  const [{ key }] = failures();
  const file = (more) => addTicket("A flag", { cwd, failure: key, ...more });
  const { id } = file({ skill: "deploy", pitfall: "Use `--short`." }).ticket;
  improve([], { cwd });
  talk([MISTYPED_FLAG], { start: Date.now() - 900 });
  assert.deepEqual(failures(), []);
  assert.equal(file().ticket.status, "done");

  talk([MISTYPED_FLAG], { start: Date.now() + 1000 });
  assert.deepEqual(
    failures().map(({ conversations, ticket }) => [conversations, ticket]),
    [[1, id]],
  );
  const { outcome, ticket } = file();
  assert.deepEqual([outcome, ticket.hits], ["reopened", 3]);
  assert.match(improve([], { cwd }).improvements[0].message, /did not help/);
  closeTicket(id, { cwd });
  talk([MISTYPED_FLAG], { start: Date.now() + 2000 });
  assert.deepEqual(failures(), []);
});

test("a ticket keeps a failure's command only if the project already names it", () => {
  for (const instructions of ["Run `unlock swordfish` first.", "Be kind."]) {
    const { talk, failures, cwd } = setUp({ "AGENTS.md": instructions });
    const step = fails("unlock swordfish -p hunter2", "Error: wrong letmein");
    talk([step, runs("unlock opensesame")]);
    talk([step]);
    const { ticket } = addTicket("Locked", { cwd, failure: failures()[0].key });
    const isNamed = instructions.includes("unlock");
    assert.equal(ticket.command, isNamed ? "unlock swordfish" : undefined);
    assert.equal(read(ticket.path).includes("swordfish"), isNamed);
    assert.doesNotMatch(read(ticket.path), /hunter2|letmein|opensesame/);
  }
});

test("a key from all projects can be filed, and an unknown one writes nothing", () => {
  const { HOME, cwd, failures, skillcat } = setUp();
  for (const folder of [cwd, tree()]) {
    converse(HOME, "codex", folder, [prompt(), MISTYPED_FLAG]);
  }
  assert.deepEqual(failures(), []);
  const before = snapshot(cwd);
  const { code, stderr } = skillcat("ticket", "add", "x", "--failure", "nope");
  assert.deepEqual([code, snapshot(cwd)], [1, before]);
  assert.match(stderr, /No failure has the key "nope"/);
  const [{ key }] = failures({ allProjects: true });
  assert.equal(addTicket("x", { cwd, failure: key }).ticket.hits, 2);
});

test("a failure of more conversations than a ticket lists is counted once", () => {
  const { talk, failures, cwd } = setUp();
  for (let count = 0; count < 205; count++) talk([MISTYPED_FLAG]);
  const failure = failures()[0].key;
  const hits = [1, 2].map(() => addTicket("x", { cwd, failure }).ticket.hits);
  assert.deepEqual(hits, [200, 200]);
});

test("a stored ticket still knows its failures by their keys", () => {
  const stored = read(
    import.meta.dirname,
    "../stored/failure-ticket-0.3.4.txt",
  );
  const { talk, failures, cwd } = setUp({ ".agents/tickets/a.md": stored });
  for (const _ of [1, 2]) {
    talk([MISTYPED_FLAG, fails("ls *.x", noMatch("*.x"))]);
  }
  assert.equal(failures({ tickets: tree() }).length, 2);
  assert.deepEqual(failures(), []);
  const [{ hits, command }] = listTickets({ cwd }).tickets;
  assert.deepEqual([hits, command], [2, "git status"]);
});

test("a ticket that an earlier collect filed opens, and takes a failure by its title", () => {
  const stored = read(
    import.meta.dirname,
    "../stored/collected-ticket-0.2.txt",
  );
  const { talk, failures, cwd } = setUp({ ".agents/tickets/old.md": stored });
  const step = fails("bin/ship --hots", "error: unknown option '--hots'");
  for (const id of ["c1", "c2"]) talk([step], { id });
  const failure = failures()[0].key;
  const { ticket } = addTicket("bin/ship has no --hots", { cwd, failure });
  assert.deepEqual([ticket.id, ticket.hits], ["old", 2]);
  assert.match(
    read(ticket.path),
    /^mistake: flag bin\/ship --hots\n[^]*^calls:/m,
  );
});

test("a skill that was asked for is listed only if it does not exist", () => {
  const { talk, cwd, skillcat } = setUp();
  const asks = (name, output = `Unknown skill: ${name}`) => (
    { ...invokes(name), code: 1, output }
  );
  talk([asks("commit"), asks("commit"), asks("deploy"), invokes("bundled")]);
  talk([asks("commit"), asks("plan"), asks("review", "The user said no")]);
  assert.deepEqual(findFailures([], { cwd }).missingSkills, [
    { name: "commit", conversations: 2 },
    { name: "plan", conversations: 1 },
  ]);
  assert.match(
    skillcat("ticket", "collect").stdout,
    /commit, in 2 conversations/,
  );
});
