// One real harness, in a project and a home of its own, against the mock model.
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { exec, put, ROOT, shellWord, skill, tree } from "../support.ts";
import { DRIVERS } from "./drivers.ts";
import { startModel } from "./mock_model.ts";

const interfaces = new Set(Deno.networkInterfaces().map(({ name }) => name));
assert.deepEqual([...interfaces], ["lo"], "only loopback may be reachable");

// deno-lint-ignore no-control-regex
const ESCAPES = /\x1b\[[\d;?<>=]*[ $]?[A-Za-z]/g;

const DEPLOY = '- deploy: Как выкатить "сборку" — steps, checks, C:\\rollback';
export const copies = (request) => request.split(DEPLOY).length - 1;

/** A project with one skill in `kit`, which no harness lists by itself. */
export function newProject() {
  const project = `${tree()}/it's a [project]`;
  put(project, { "kit/deploy/SKILL.md": skill("deploy", DEPLOY.slice(10)) });
  exec("git", ["init", "-q", project]);
  return project;
}

export function setUp(name, model, project = newProject(), HOME = tree()) {
  const driver = DRIVERS[name];
  const dir = `${project}/kit`;
  put(HOME, driver.home?.(model.url, project) ?? {});
  const env = { PATH: Deno.env.get("PATH"), HOME, ...driver.env(model.url) };

  async function spawn(program, ...args) {
    const { code, stdout, stderr } = await new Deno.Command(program, {
      args,
      cwd: project,
      clearEnv: true,
      env,
      stdin: "null",
      signal: AbortSignal.timeout(180_000),
    }).output();
    const decoder = new TextDecoder();
    assert.equal(code, 0, decoder.decode(stdout) + decoder.decode(stderr));
    return decoder.decode(stdout);
  }

  const skillcat = (...args) => spawn("node", `${ROOT}/dist/cli.js`, ...args);
  let turns = 0;
  return {
    project,
    dir,
    HOME,
    skillcat,
    spawn,
    /** Starts the harness with its pipes open, for the caller to talk to and end. */
    open: (...args) =>
      new Deno.Command(driver.command("")[0], {
        args,
        cwd: project,
        clearEnv: true,
        env,
        stdin: "piped",
        stdout: "piped",
        stderr: "null",
        signal: AbortSignal.timeout(180_000),
      }).spawn(),
    /** Runs the harness in a terminal until `isDone` holds of the text that it has drawn. */
    async watch(args, isDone) {
      const line = [driver.command("")[0], ...args].map(shellWord).join(" ");
      const child = new Deno.Command("script", {
        args: ["-qfc", `stty cols 200 rows 50; exec ${line}`, "/dev/null"],
        cwd: project,
        clearEnv: true,
        env: { ...env, TERM: "xterm-256color" },
        stdin: "piped",
        stdout: "piped",
        stderr: "null",
      }).spawn();
      let drawn = "";
      const reading = child.stdout.pipeThrough(new TextDecoderStream())
        .pipeTo(new WritableStream({ write: (text) => void (drawn += text) }));
      const screen = () => drawn.replace(ESCAPES, " ").replace(/\s+/g, " ");
      for (let waits = 0; waits < 900 && !isDone(screen()); waits++) {
        await delay(100);
      }
      // It may still be writing its transcript.
      await delay(2000);
      child.kill("SIGKILL");
      await Promise.all([child.status, child.stdin.close(), reading]);
      return screen();
    },
    /** Runs one of the harness's own subcommands. */
    harness: (...args) => spawn(driver.command("")[0], ...args),
    install: (...flags) =>
      skillcat(
        "install",
        name,
        dir,
        ...flags,
        ...driver.runtime ? ["--runtime", driver.runtime] : [],
      ),
    /** Returns the last request that carries the prompt. */
    async turn(prompt, { isNew = turns === 0, flags = [], command } = {}) {
      model.requests.length = 0;
      turns++;
      await spawn(...command ?? driver.command(prompt, !isNew), ...flags);
      const request = model.requests.findLast((text) => text.includes(prompt));
      assert.ok(request, `the prompt "${prompt}" did not reach the model`);
      return request;
    },
  };
}

/** A test of one harness, unless the command line names only others. */
export function scenario(name, title, run) {
  Deno.test({
    name: `${name}: ${title}`,
    ignore: Deno.args.length > 0 && !Deno.args.includes(name),
    async fn() {
      const model = startModel();
      try {
        await run(setUp(name, model), model);
      } finally {
        await model.stop();
      }
    },
  });
}
