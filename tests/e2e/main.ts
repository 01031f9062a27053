// Installs the harnesses, then runs scenarios/ with loopback as the only
// network and no other process in sight. Usage: deno task e2e [HARNESS…]
import fs from "node:fs";
import { dirname } from "node:path";
import { HARNESSES } from "../../src/harnesses/all.ts";
import { exec, OUTER_ENV, ROOT } from "../support.ts";
import { CACHE, DRIVERS } from "./drivers.ts";

const SCENARIOS = `${ROOT}/tests/e2e/scenarios`;

/** Qwen Code and pi need Node 22.19. */
function node22() {
  const [major, minor] = exec("node", ["-v"]).slice(1).split(".").map(Number);
  if (major * 100 + minor >= 2219) {
    return exec("node", ["-p", "process.execPath"]).trim();
  }
  const prefix = `${CACHE}/node22`;
  if (!fs.existsSync(`${prefix}/bin/node`)) {
    console.log("Node is older than 22.19; getting it with micromamba");
    const from = ["--override-channels", "-c", "conda-forge", "nodejs=22.22"];
    exec("micromamba", ["create", "-qy", "-p", prefix, ...from]);
  }
  return `${prefix}/bin/node`;
}

// `install` takes no runtime from a package cache, so these are copies.
fs.mkdirSync(`${CACHE}/bin`, { recursive: true });
fs.copyFileSync(Deno.execPath(), `${CACHE}/bin/deno`);
fs.copyFileSync(
  exec("bun", ["-p", "process.execPath"]).trim(),
  `${CACHE}/bin/bun`,
);
const PATH = `${CACHE}/bin:${dirname(node22())}:/usr/bin:/bin:/usr/sbin:/sbin`;

const packages = Object.entries(DRIVERS)
  .map(([name, driver]) => `${driver.npm}@${HARNESSES[name].tested}`);
console.log(`Installing ${packages.join(" ")}`);
exec("npm", ["install", "--ignore-scripts", "--prefix", CACHE, ...packages], {
  env: { ...OUTER_ENV, PATH },
});

const { code } = await new Deno.Command("unshare", {
  args: [
    ...["--net", "--map-root-user"],
    // A harness can then signal only the test's processes, and none outlives it.
    ...["--pid", "--mount-proc", "--kill-child"],
    // The shell stays, because the first process must collect the orphans.
    ...["sh", "-c", 'ip link set lo up && "$@"; exit $?'],
    ...["sh", "deno", "test", "-A", "--no-check", "--cached-only"],
    ...fs.readdirSync(SCENARIOS).map((name) => `${SCENARIOS}/${name}`),
    ...["--", ...Deno.args],
  ],
  env: { ...OUTER_ENV, PATH },
}).spawn().status;
Deno.exitCode = code;
