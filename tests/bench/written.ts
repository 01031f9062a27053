import fs from "node:fs";
import { exec, put, read, ROOT, tree } from "../support.ts";
import { RUNTIMES } from "./race.ts";

/** The command that `install` or `init` writes, without the shell around it. */
export function written(set, runtime, command, root = ROOT) {
  const [HOME, bin, name] = [tree(), tree(), runtime.toLowerCase()];
  const cwd = tree({ ".git/": "" });
  exec("cp", ["-Rl", `${set.cwd}/.claude`, cwd]);
  fs.copyFileSync(RUNTIMES[runtime][0], `${bin}/${name}`);
  if (set.settings) put(cwd, { "skillcat.json": JSON.stringify(set.settings) });
  const isInit = command.startsWith("init");
  const env = { HOME, PATH: bin };
  exec(`${bin}/${name}`, [
    ...RUNTIMES[runtime].slice(1),
    `${root}/dist/cli.js`,
    ...command.split(" "),
  ], { cwd, env });
  // Earlier releases add no such skill.
  const filing = `${cwd}/.claude/skills/filing-tickets`;
  fs.rmSync(filing, { recursive: true, force: true });
  if (isInit && !set.settings) put(cwd, { "skillcat.json": "{}" });
  const { hooks } = JSON.parse(
    read(cwd, `.claude/settings${isInit ? "" : ".local"}.json`),
  );
  // A stand-in for the runtime prints the words that the shell would give it.
  fs.renameSync(`${bin}/${name}`, `${bin}/real`);
  fs.writeFileSync(`${bin}/${name}`, `#!/bin/sh\nprintf '%s\\n' "$@"`, {
    mode: 0o755,
  });
  const words = exec("/bin/sh", [
    "-c",
    hooks.UserPromptSubmit[0].hooks[0].command,
  ], { cwd, env });
  fs.rmSync(bin, { recursive: true });
  return {
    cwd,
    flags: [],
    args: words.trim().split("\n"),
    env: { HOME, SKILLCAT_CWD: cwd },
    input: JSON.stringify({ session_id: "s", cwd, prompt: set.prompt }),
    shows: isInit || /--every-turn|--no-on-change/.test(command)
      ? /shortened/
      : /^$|additionalContext/,
    on: [runtime],
  };
}
