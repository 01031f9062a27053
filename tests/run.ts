// Runs each test file on Deno and on Bun. Usage: run.ts [PART OF A PATH…]
// Each file gets a process of its own, because `deno test --parallel` shares
// one environment between files, and tests set HOME.
import fs from "node:fs";
import { relative } from "node:path";

const RUNNERS = {
  deno: ["test", "-A", "--no-check"],
  bun: ["test", "--timeout", "120000"],
};

const jobs = fs.readdirSync(import.meta.dirname, { recursive: true }).sort()
  .filter((file) => file.endsWith("_test.ts"))
  .map((file) => `./${relative(".", `${import.meta.dirname}/${file}`)}`)
  .filter((file) =>
    Deno.args.length === 0 || Deno.args.some((part) => file.includes(part))
  )
  .flatMap((file) => Object.keys(RUNNERS).map((runtime) => [runtime, file]));

const failed = [];

async function runFile(runtime, file) {
  const start = performance.now();
  const { success, stdout, stderr } = await new Deno.Command(runtime, {
    args: [...RUNNERS[runtime], file],
    env: { NO_COLOR: "1" },
    stdin: "null",
  }).output();
  const output = await new Blob([stdout, stderr]).text();
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  const passed = output.match(/^(?:\w+ \|)? (\d+) pass/m)?.[1] ?? 0;
  const verdict = success ? "ok" : "FAILED";
  console.log(`${verdict} ${runtime} ${file}: ${passed} passed, ${seconds} s`);
  if (!success) failed.push(`${runtime} ${file}`);
  const hasSkipped = /SKIPPED|\| \d+ ignored|^ \d+ skip$/m.test(output);
  if (!success || hasSkipped) console.log(output);
}

// One more than the cores, since some tests wait for a lock or a pipe.
const queue = jobs.values();
await Promise.all(
  Array.from({ length: navigator.hardwareConcurrency + 1 }, async () => {
    for (const job of queue) await runFile(...job);
  }),
);

console.log(`\n${jobs.length - failed.length} of ${jobs.length} runs passed`);
for (const name of failed) console.log(`FAILED ${name}`);
if (failed.length > 0 || jobs.length === 0) Deno.exitCode = 1;
