// Usage: kill_at.ts STEP ARGS…
// Runs the command line, and kills itself around its STEP-th change to the disk:
// before it, or half-way through the writing of a file.
import fs from "node:fs";
import process from "node:process";

let left = Number(process.argv[2]);
const host = globalThis.Deno ?? fs;
const WRITES = ["writeTextFileSync", "writeFileSync"];
for (const name of [...WRITES, "renameSync", "removeSync", "unlinkSync"]) {
  const real = host[name];
  host[name] = (...args) => {
    if (--left === 0) {
      if (WRITES.includes(name)) {
        real(args[0], args[1].slice(0, args[1].length / 2));
      }
      process.kill(process.pid, "SIGKILL");
    }
    return real(...args);
  };
}

const { main } = await import("../src/cli/main.ts");
process.exit(await main(process.argv.slice(3)));
