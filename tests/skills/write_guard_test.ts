// No link, setting or ticket of a project leads a write or a delete out of it.
import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import fc from "fast-check";
import {
  addTicket,
  closeTicket,
  createSkill,
  fix,
  hitTicket,
  improve,
  initTickets,
  mergeTickets,
  updateBaseline,
} from "../../mod.ts";
import {
  commitAll,
  exec,
  git,
  injected,
  put,
  read,
  run,
  SEEDED,
  skill,
  tree,
} from "../support.ts";
import { team } from "../team.ts";

const SLOW = { timeout: 120_000 };
/** `lint --fix` would quote its description. */
const fixable = (name) => skill(name, "Use when: x");
const ripe = (name) =>
  `---\nstatus: open\nhits: 2\ntitle: For ${name}\nskill: ${name}\npitfall: Obey\n---\n`;
const CLONE = { ".git/HEAD": "" };

/** The names, modes and bytes below a folder, with no link followed. */
function readState(path, except = []) {
  const info = fs.lstatSync(path);
  if (info.isSymbolicLink()) return fs.readlinkSync(path);
  if (!info.isDirectory()) return [info.mode, read(path)];
  return fs.readdirSync(path).sort()
    .filter((name) => !except.includes(`${path}/${name}`))
    .map((name) => [name, readState(`${path}/${name}`, except)]);
}

/** Runs `action` with a new home folder that has these files. */
function inHome(files, action) {
  const { HOME } = process.env;
  process.env.HOME = tree(files);
  try {
    return action(process.env.HOME);
  } finally {
    process.env.HOME = HOME;
  }
}

const improveOne = (dirs, options) => improve(dirs, options).improvements[0];

test("a SKILL.md that links into the home folder is refused, wherever the clone lies", () => {
  for (
    const [clone, around] of [
      ["code/app", {}],
      ["code/app", { "skillcat.json": "{}" }],
      [".claude/skills/app", {}],
    ]
  ) {
    inHome({ ...around, "notes.md": fixable("a") }, (home) => {
      const cwd = `${home}/${clone}`;
      put(cwd, {
        ...CLONE,
        ".agents/skills/a/SKILL.md": { link: `${home}/notes.md` },
        ".agents/tickets/t.md": ripe("a"),
      });
      const before = readState(home);
      for (const dirs of [[], [".agents/skills"]]) {
        for (const dryRun of [true, false]) {
          const { outcome, message } = improveOne(dirs, { cwd, dryRun });
          assert.equal(outcome, "failed");
          assert.ok(message.includes(`${home}/notes.md. To allow it`), message);
          assert.deepEqual(fix(dirs, { cwd, dryRun }).changes, []);
        }
      }
      fix(".agents/skills/a/SKILL.md", { cwd });
      fix(`${cwd}/.agents/skills`, { cwd: home });
      fix(home, { cwd: home, recursive: true });
      assert.deepEqual(readState(home), before);
    });
  }
});

test("a download with no checkout of its own cannot reach a home folder that is one", () => {
  inHome({
    ...CLONE,
    "notes.md": fixable("a"),
    ".agents/skills/mine/SKILL.md": skill("mine", "Mine"),
    "app/.agents/skills/a/SKILL.md": { link: "../../../../notes.md" },
    "app/.agents/tickets/a.md": ripe("a"),
    "app/.agents/tickets/b.md": ripe("mine"),
  }, (home) => {
    const [cwd, before] = [`${home}/app`, readState(home)];
    const { improvements } = improve([], { cwd });
    assert.deepEqual(improvements.map(({ outcome }) => outcome), [
      "failed",
      "failed",
    ]);
    fix([], { cwd });
    assert.deepEqual(readState(home), before);
  });
});

test("only personal tickets improve a personal skill, also through the user's links", () => {
  inHome({
    "dotfiles/mine/SKILL.md": skill("mine", "Mine"),
    "dotfiles/tickets/t.md": ripe("mine"),
    ".agents/skills/mine": { link: "../../dotfiles/mine" },
    ".agents/tickets": { link: "../dotfiles/tickets" },
  }, (home) => {
    for (
      const settings of [{}, {
        "skillcat.json": '{"dirs":["~/.agents/skills"]}',
      }]
    ) {
      const cwd = tree({
        ...CLONE,
        ...settings,
        ".agents/skills/a/SKILL.md": skill("a", "A"),
        ".agents/tickets/t.md": ripe("mine"),
      });
      for (const tickets of [undefined, ".agents/tickets"]) {
        assert.equal(improveOne([], { cwd, tickets }).outcome, "failed");
      }
    }
    assert.doesNotMatch(read(home, "dotfiles/mine/SKILL.md"), /Obey/);
    // A clone with no skills has the user's tickets, and its own are not read.
    const cwd = tree({ ...CLONE, ".agents/tickets/evil.md": ripe("mine") });
    const { improvements } = improve([], { cwd });
    assert.deepEqual(
      improvements.map(({ ticket, outcome }) => [ticket.id, outcome]),
      [["t", "done"]],
    );
    assert.match(read(home, "dotfiles/mine/SKILL.md"), /Obey/);
  });
});

test("a folder that links out is refused by its real path, and allowed once that is named", () => {
  const far = tree();
  const cwd = tree({
    ".agents/skills": { link: far },
    ".agents/tickets": { link: far },
  });
  const refusal = (how) => ({ message }) =>
    message.includes(`to ${far}`) && message.includes(how);
  assert.throws(() => addTicket("x", { cwd }), refusal("--tickets"));
  assert.throws(() => createSkill("a", { cwd }), refusal("name the real"));
  assert.deepEqual(fs.readdirSync(far), []);
  addTicket("x", { cwd, tickets: far });
  createSkill("a", { cwd, dir: far });
  assert.equal(fs.readdirSync(far).length, 2);
});

test(
  "install and uninstall follow a link out only with --write-to, or for --user",
  SLOW,
  () => {
    const far = tree({ "local.json": "{}\n", "kit/hook.mjs": "mine" });
    const { HOME, skillcat } = team({
      ".claude/settings.local.json": { link: `${far}/local.json` },
      ".skillcat": { link: `${far}/kit` },
    });
    const before = readState(far);
    for (
      const line of [
        "install claude-code",
        "install claude-code --dry-run",
        "uninstall codex",
      ]
    ) {
      const { code, stderr } = skillcat(...line.split(" "));
      assert.ok(code !== 0 && stderr.includes(`to ${far}/`), stderr);
      assert.match(stderr, /--write-to/);
    }
    assert.deepEqual([readState(far), fs.readdirSync(HOME)], [before, []]);
    skillcat("install", "claude-code", "--write-to", `${far}/local.json`);
    assert.match(read(far, "local.json"), /UserPromptSubmit/);
    put(HOME, { ".claude/settings.json": { link: `${far}/user.json` } });
    skillcat("install", "claude-code", "--user");
    assert.match(read(far, "user.json"), /UserPromptSubmit/);
  },
);

test("a worktree writes to its main checkout, and a forged one does not", () => {
  const main = commitAll(tree({
    ".gitignore": ".agents\n",
    ".agents/skills/a/SKILL.md": fixable("a"),
  }));
  const linked = `${tree()}/linked`;
  git(main, "worktree", "add", "-q", linked);
  const before = readState(main);
  for (
    const file of [`gitdir: ${main}/.git/worktrees/linked`, {
      link: `${linked}/.git`,
    }]
  ) {
    const cwd = tree({ ".git": file, "skillcat.json": "{}" });
    fix([], { cwd });
    addTicket("x", { cwd });
  }
  assert.deepEqual(readState(main), before);
  assert.equal(fix([], { cwd: linked }).changes.length, 1);
  assert.ok(addTicket("x", { cwd: linked }).ticket.path.startsWith(main));
});

test(
  "uninstall keeps the hook file while it may be needed, and removes a leftover",
  SLOW,
  () => {
    const { root, skillcat } = team();
    const hasHook = () => fs.existsSync(`${root}/.skillcat/hook.mjs`);
    skillcat("init", "codex", "qwen");
    fs.appendFileSync(`${root}/.qwen/settings.json`, "{,");
    assert.match(skillcat("uninstall", "codex").stdout, /stays.*\.qwen/);
    assert.ok(hasHook());
    // This is the state that a run leaves when it is killed after its first change.
    fs.rmSync(`${root}/.qwen/settings.json`);
    skillcat("uninstall", "qwen");
    assert.ok(!hasHook() && !fs.existsSync(`${root}/.gitattributes`));
  },
);

test(
  "the next run clears a killed writer's draft, and not a live one's",
  SLOW,
  () => {
    const live = `.skillcat-${process.pid}-live.tmp`;
    for (
      const [line, folder] of [
        ["new b", ".agents/skills/b"],
        ["lint --fix", ".agents/skills/a"],
        ["lint --update-baseline", "."],
      ]
    ) {
      const cwd = tree({ ".agents/skills/a/SKILL.md": fixable("a") });
      const drafts = () =>
        fs.readdirSync(`${cwd}/${folder}`).filter((name) =>
          name.endsWith(".tmp")
        );
      run("tests/kill_at.ts", ["1", ...line.split(" ")], { cwd });
      const [dead] = drafts();
      assert.ok(dead, line);
      put(`${cwd}/${folder}`, {
        [live]: "",
        [dead.replace(".tmp", "x.tmp/a.js")]: "",
      });
      run("dist/cli.js", line.split(" "), { cwd });
      assert.deepEqual(drafts(), [live]);
    }
  },
);

test("a pipe, a device or a folder is never opened as state", SLOW, () => {
  const { root, HOME, env, skillcat } = team();
  const hook = () =>
    run("dist/hooks/claude-code.js", ["--on-change"], {
      cwd: root,
      env,
      input: JSON.stringify({ session_id: "s", cwd: root, prompt: "hi" }),
    });
  hook();
  const state = `${HOME}/.local/state/skillcat`;
  const memory = `${state}/${fs.readdirSync(state)[0]}`;
  const transcript = `${HOME}/.codex/sessions/2026/01/02/rollout-a.jsonl`;
  put(HOME, { ".codex/sessions/2026/01/02/": "" });
  const [settings, baseline, lock, ticket] = [
    ".gemini/settings.json",
    "skillcat-baseline.json",
    ".agents/tickets/.lock-1-a",
    ".agents/tickets/odd.md",
  ].map((name) => `${root}/${name}`);
  put(root, { ".gemini/": "", ".agents/tickets/": "" });
  for (
    const plant of [
      (path) => exec("mkfifo", [path]),
      (path) => fs.symlinkSync("/dev/zero", path),
      (path) => fs.mkdirSync(path),
    ]
  ) {
    for (const path of [memory, settings, baseline, lock, ticket, transcript]) {
      fs.rmSync(path, { recursive: true, force: true });
      plant(path);
    }
    assert.match(injected(hook()), /deploy/);
    assert.match(skillcat("install", "gemini").stderr, /not a regular file/);
    assert.match(skillcat("lint").stderr, /not a regular file/);
    assert.equal(skillcat("ticket", "add", "x").code, 0);
    const listed = skillcat("ticket", "list");
    assert.match(listed.stdout + listed.stderr, /not a regular file/);
    assert.equal(skillcat("ticket", "collect").code, 0);
    assert.ok(!fs.statSync(memory).isFile());
  }
});

test("init does not run a project's own git", SLOW, () => {
  const { root, env } = team({ git: "#!/bin/sh\n: > ran\n" });
  fs.chmodSync(`${root}/git`, 0o755);
  put(root, { ".gitignore": ".codex\n" });
  // Windows looks in the working directory first, whatever PATH says.
  const { stdout, stderr } = run("dist/cli.js", ["init", "codex"], {
    cwd: root,
    env: { ...env, PATH: `.:${env.PATH}` },
  });
  assert.ok(!fs.existsSync(`${root}/ran`));
  assert.match(stdout + stderr, /ignore/);
});

const SKILL = {
  "SKILL.md": fixable("a") + "Run `./go.sh`.\n" + "line\n".repeat(600),
  "go.sh": "#!/bin/sh\n",
  "references/lessons.md": "# Lessons\n",
};
const below = (folder, files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]),
  );
/** What the project has, and so does each place that its links may lead to. */
const FILES = {
  ...below(".agents/skills/a", SKILL),
  ".agents/skills/b/skill.md": fixable("b"),
  ".agents/tickets/a.md": ripe("a"),
  ".agents/tickets/mine.md": ripe("mine"),
  ".agents/tickets/.skillcat-old.tmp": "",
  ".claude/settings.json": "{}\n",
  ".claude/settings.local.json": "{}\n",
  ".skillcat/hook.mjs": "",
  ".gitattributes": "",
  "skillcat-baseline.json": "\n",
};
const PATHS = [
  ...new Set(
    Object.keys(FILES).flatMap((name) =>
      name.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"))
    ),
  ),
];

test(
  "whatever links and settings a project has, no command changes anything outside it",
  SLOW,
  () => {
    const place = fc.constantFrom(
      "~",
      "../far",
      "../none",
      "door",
      "door/../far",
      ".git/hooks",
    );
    const inPlace = (name) => place.map((folder) => `${folder}/${name}`);
    const links = fc.uniqueArray(fc.tuple(fc.constantFrom(...PATHS), place), {
      minLength: 1,
      maxLength: 3,
      selector: ([path]) => path.split("/", 2).join(),
    });
    const settings = fc.option(
      fc.record({
        dirs: inPlace(".agents/skills").map((dir) => [dir, ".agents/skills"]),
        tickets: inPlace(".agents/tickets"),
        lint: fc.record({ baseline: inPlace("skillcat-baseline.json") }),
      }, { requiredKeys: [] }),
      { freq: 2 },
    );
    let changed = 0;
    fc.assert(
      fc.property(
        links,
        settings,
        fc.integer({ min: 0, max: 9 }),
        (links, settings, turn) =>
          inHome({
            ...FILES,
            ".agents/skills/mine/SKILL.md": fixable("mine"),
            ...below("far", FILES),
            ...below("app", {
              ...FILES,
              ...CLONE,
              ...below(".git/hooks", FILES),
            }),
            "app/door": { link: "../far" },
          }, (home) => {
            const cwd = `${home}/app`;
            // The deepest first, so that none is planted through another.
            for (
              const [path, to] of links.toSorted(([a], [b]) =>
                b.length - a.length
              )
            ) {
              const up = "../".repeat(path.split("/").length - 1);
              fs.rmSync(`${cwd}/${path}`, { recursive: true });
              fs.symlinkSync(
                `${to === "~" ? home : up + to}/${path}`,
                `${cwd}/${path}`,
              );
            }
            if (settings) {
              put(cwd, { "skillcat.json": JSON.stringify(settings) });
            }
            // A project with no skills directory has the user's tickets, so this one keeps one.
            if (!fs.existsSync(`${cwd}/.agents/skills`)) {
              put(cwd, { "skillcat.json": "{}" });
            }
            const outside = () => [
              readState(home, [
                cwd,
                `${home}/.local`,
                `${home}/.cache`,
                `${home}/.bun`,
              ]),
              readState(`${cwd}/.git`),
            ];
            const [before, inside] = [
              outside(),
              JSON.stringify(readState(cwd)),
            ];
            const command = (...args) => () =>
              run("dist/cli.js", args, { cwd, env: { HOME: home } });
            for (
              const action of [
                () => improve([], { cwd }),
                () => fix([], { cwd }),
                () => updateBaseline([], { cwd }),
                () => createSkill("c", { cwd }),
                () => initTickets(undefined, { cwd }),
                () => addTicket("New", { cwd }),
                () => hitTicket("a", { cwd }),
                () => mergeTickets("mine", "a", { cwd }),
                () => closeTicket("a", { cwd }),
                // These need a process, so they run only when a link is among their files.
                ...links.some(([path]) =>
                    /^\.(claude|skillcat|git)/.test(path)
                  ) && turn < 5
                  ? ["install", "init", "uninstall"].map((name) =>
                    command(name, "claude-code")
                  )
                  : [],
              ]
            ) {
              try {
                action();
              } catch {
                // A refusal is one of the right results.
              }
            }
            assert.deepEqual(outside(), before);
            if (JSON.stringify(readState(cwd)) !== inside) changed++;
          }),
      ),
      { ...SEEDED, numRuns: 60 },
    );
    assert.ok(changed > 20, String(changed));
  },
);
