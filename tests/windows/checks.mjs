// Every command and a hook, on Windows. Results go to log.txt beside this file.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";

const KIT = import.meta.dirname;
const [APP, HOME] = ["C:\\my app", "C:\\Users\\Имя Фамилия"];
const SKILLS = `${APP}\\.agents\\skills`;
const PROMPT = "roll back the release in production";
const env = { SystemRoot: "C:\\windows", USERPROFILE: HOME };
env.PATH = `${KIT};C:\\windows\\system32`;
env.TEMP = HOME;
env.LOCALAPPDATA = `${HOME}\\AppData\\Local`;
env.ComSpec = "C:\\windows\\system32\\cmd.exe";

const log = (line) => fs.appendFileSync(join(KIT, "log.txt"), `${line}\n`);
const read = (path) => fs.readFileSync(join(APP, path), "utf8");

function put(path, text, root = APP) {
  fs.mkdirSync(dirname(join(root, path)), { recursive: true });
  fs.writeFileSync(join(root, path), text.replaceAll("\n", "\r\n"));
}

function node(args, options) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: APP,
    env,
    encoding: "utf8",
    ...options,
  });
  return `${stdout}${stderr}exit ${status}`;
}

const skillcat = (args, options) =>
  node([join(KIT, "dist/cli.js"), ...args], options);

function check(title, action) {
  try {
    action();
    log(`ok      ${title}`);
  } catch (error) {
    log(`FAILED  ${title}\n${error.actual ?? error.stack}`);
  }
}

/** `line` is split at spaces, and then `+` stands for one. */
function prints(line, pattern, options) {
  const args = line.split(" ").map((word) => word.replaceAll("+", " "));
  check(line, () => assert.match(skillcat(args, options), pattern));
}

const skill = (name, description, body = "Steps.\n") =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}`;

put(".git/HEAD", "");
put("src/a.txt", "");
put(
  ".agents/skills/deploy/SKILL.md",
  skill(
    "deploy",
    "How to ship a release to production and roll it back",
    "See [AWS](references/aws.md#keys), and run `sh scripts/go.sh`.\n",
  ),
);
put(".agents/skills/deploy/references/aws.md", "# Keys\n");
put(".agents/skills/deploy/scripts/go.sh", "");
put(
  ".agents/skills/deploy/evals/triggers.json",
  JSON.stringify([{ query: PROMPT, should_trigger: true }], null, 2),
);
put("packages/web ui/skills/css/SKILL.md", skill("css", "Use when: styling"));
put("packages/old/skills/gone/SKILL.md", skill("gone", "Is ignored here"));
put(".claude/skills/notes/SKILL.md", skill("notes", "Keeps my notes"), HOME);

prints("render", /C:\\my app\\.agents\\skills[^]*- deploy: How[^]*- notes/);
prints("render c:/my+app/.agents/skills", /- deploy/);
prints("list", /deploy[^]*exit 0/, { cwd: `${APP}\\src` });
prints("show deploy", /references\\aws\.md|references\/aws\.md/);
prints("search production", /deploy/);
prints(`suggest ${PROMPT.replaceAll(" ", "+")}`, /^1\. deploy/);
prints("eval", /100\.0%[^]*exit 0/);
prints("lint .agents\\skills", /no (?:findings|problems)|0 errors, 0 warn/);
prints(
  `new отчёт --description ${"Как+собрать+отчёт+".repeat(9)}`,
  /отчёт\\SKILL\.md\nexit 0/,
);

put(
  "skillcat.json",
  JSON.stringify(
    {
      dirs: [".agents/skills", "packages/*/skills"],
      ignore: ["packages/old/**"],
    },
    null,
    2,
  ),
);
prints("list", /^(?![^]*gone)[^]*css/);
prints("lint --format github", /file=packages\/web ui\/skills\/css\/SKILL/);
prints("lint --format sarif", /"packages\/web%20ui\/skills\/css\/SKILL\.md"/);
prints("lint --update-baseline", /hides 1 known[^]*exit 0/);
check(
  "the baseline has slashes",
  () =>
    assert.match(read("skillcat-baseline.json"), /"packages\/web ui\/skills/),
);
prints("lint --fix", /Fixed[^]*exit 0/);
check(
  "a fix keeps CRLF",
  () =>
    assert.match(read("packages/web ui/skills/css/SKILL.md"), /styling"\r\n/),
);
put("house rules.mjs", "export default [];");
prints("lint --plugin house+rules.mjs", /exit 0/);
prints(
  "render .agents\\skills --budget 400",
  /findstr -s -i -m WORD "C:\\my app\\.agents\\skills\\SKILL\.md"/,
);

prints("ticket init", /filing-tickets[^]*exit 0/);
prints("ticket add Tag:+lost --skill deploy --pitfall Push+tags", /exit 0/);
prints("ticket add Other+thing", /exit 0/);
prints("ticket add CON", /exit 0/);
prints("ticket hit tag-lost", /2 hits/);
prints("ticket merge other-thing tag-lost", /exit 0/);
prints("ticket list", /tag-lost[^]*CON/);
prints("improve", /exit 0/);
check(
  "a lesson keeps CRLF",
  () => assert.match(read(".agents/skills/deploy/SKILL.md"), /Push tags.*\r\n/),
);
prints("ticket add Third", /exit 0/);
prints("ticket close third --reason Done", /exit 0/);

const row = (type, content, uuid) =>
  JSON.stringify({
    type,
    message: { content },
    uuid,
    timestamp: new Date().toISOString(),
    cwd: "c:\\my app",
    sessionId: "s",
  });
const call = (id, name, input) =>
  row("assistant", [{ type: "tool_use", id, name, input }], id);
put(
  ".claude/projects/c--my-app/s.jsonl",
  [
    row("user", PROMPT, "0"),
    call("1", "Read", { file_path: `${SKILLS}\\deploy\\SKILL.md` }),
    "",
  ].join("\n"),
  HOME,
);
prints("usage", /^deploy +1 /m);
prints("ticket collect", /exit 0/);

const input = JSON.stringify({ session_id: "s", cwd: APP, prompt: PROMPT });
prints("hook claude-code --suggest", /- deploy[^]*1\. deploy/, { input });
prints("install claude-code", /exit 0/);
check("the installed hook sends the catalogue once", () => {
  const dir = join(HOME, ".local/share/skillcat/hooks");
  const script = join(dir, fs.readdirSync(dir)[0]);
  assert.ok(read(".claude/settings.local.json").includes("Program Files"));
  assert.match(node([script, "--on-change"], { input }), /- deploy/);
  assert.equal(node([script, "--on-change"], { input }), "exit 0");
});
prints("doctor", /Claude Code|claude-code/);
prints("uninstall claude-code", /exit 0/);
prints("init claude-code codex copilot", /hook\.mjs[^]*exit 0/);
check("the committed hook runs from a subfolder", () =>
  assert.match(
    node([`${APP}\\.skillcat\\hook.mjs`, "codex"], {
      cwd: `${APP}\\src`,
      input: JSON.stringify({ cwd: `${APP}\\src`, prompt: PROMPT }),
    }),
    /- deploy/,
  ));
prints("doctor", /committed[^]*exit 0/);

/** As Qwen Code starts a hook. */
function inCmd(line, options) {
  const { status, stdout } = spawnSync(env.ComSpec, ["/d", "/s", "/c", line], {
    cwd: APP,
    env,
    encoding: "utf8",
    input,
    ...options,
  });
  return `${stdout}exit ${status}`;
}

// A suggestion shows that the hook has read its input.
put("skillcat.json", '{ "suggest": true, "guess": "all" }');
// Settings that were there and empty give the line a comment at its end.
put(".qwen/settings.json", "{}");
prints("init qwen --runtime any", /Windows[^]*--runtime node/);
prints("init qwen --runtime node", /^(?![^]*Windows)[^]*exit 0/);
const { hooks } = JSON.parse(read(".qwen/settings.json"));
const [{ command }] = hooks.UserPromptSubmit[0].hooks;
check(
  `cmd runs ${command}`,
  () => assert.match(inCmd(command), /^\{.*- deploy.*1\. deploy.*\}\nexit 0$/),
);
check("cmd blocks nothing without Node, or without the hook file", () => {
  const bare = { ...env, PATH: "C:\\windows\\system32" };
  assert.equal(inCmd(command, { env: bare }), "exit 0");
  assert.equal(inCmd(command, { cwd: HOME }), "exit 0");
});

prints("hook cursor", /C:\\\\my app\\\\\.agents[^]*- deploy/, {
  cwd: HOME,
  input: `\ufeff${JSON.stringify({ workspace_roots: ["/c:/my app"] })}\r\n`,
});
prints("install hermes --user", /AppData\\Local\\hermes\\config\.yaml/);
prints("doctor", /hermes: installed in/);
prints("uninstall hermes --user", /^Removed[^]*exit 0/);
prints("uninstall claude-code codex copilot qwen", /hook\.mjs[^]*exit 0/);
check("no empty folder stays", () =>
  assert.deepEqual(
    fs.readdirSync(APP).filter((name) => name.startsWith(".")).sort(),
    [".agents", ".git", ".qwen"],
  ));
fs.chmodSync(join(APP, "skillcat-baseline.json"), 0o444);
prints("lint --update-baseline", /baseline\.json: it is read-only/);
log("done");
