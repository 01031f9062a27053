// Runs checks.mjs on Node for Windows, under Wine. Needs wine and micromamba.
import fs from "node:fs";
import { exec, OUTER_ENV, read, ROOT, tree } from "../support.ts";

const NODE = `${ROOT}/.cache/windows`;
if (!fs.existsSync(`${NODE}/node.exe`)) {
  exec("micromamba", [
    ..."create -q -y --platform win-64 --no-deps".split(" "),
    ...["--override-channels", "-c", "conda-forge", "-p", NODE, "nodejs=20"],
  ]);
}

const prefix = tree();
const env = {
  PATH: OUTER_ENV.PATH,
  HOME: tree(),
  LANG: "C.UTF-8",
  WINEPREFIX: prefix,
  WINEDEBUG: "-all",
};
// Wine's server would hold a pipe open, and Node there cannot write to one.
const wine = (...args) => exec("wine", args, { env, stdio: "ignore" });
wine("winecfg", "-v", "win10");

const tools = `${prefix}/drive_c/Program Files/kit`;
fs.cpSync(`${ROOT}/dist`, `${tools}/dist`, { recursive: true });
for (const file of ["package.json", "tests/windows/checks.mjs"]) {
  fs.copyFileSync(`${ROOT}/${file}`, `${tools}/${file.split("/").at(-1)}`);
}
fs.copyFileSync(`${NODE}/node.exe`, `${tools}/node.exe`);
wine(`${tools}/node.exe`, "C:\\Program Files\\kit\\checks.mjs");

const log = read(tools, "log.txt");
console.log(log);
exec("wineserver", ["-w"], { env });
Deno.exit(log.includes("FAILED") || !log.endsWith("done\n") ? 1 : 0);
