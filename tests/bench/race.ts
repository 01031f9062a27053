// Times whole processes, taking turns so that the machine's load hits all alike.
import assert from "node:assert/strict";
import { exec, tree } from "../support.ts";
import { median } from "./measure.ts";

const pathOf = (name) => exec(name, ["-p", "process.execPath"]).trim();
export const RUNTIMES = {
  Bun: [pathOf("bun")],
  Deno: [Deno.execPath(), "run", "-A", "--no-config"],
  Node: [pathOf("node")],
};
const env = {
  HOME: tree(),
  DO_NOT_TRACK: "1",
  DISABLE_TELEMETRY: "1",
  CI: "1",
};

export async function runOnce(runtime, job) {
  const [program, ...usual] = RUNTIMES[runtime];
  const { cwd, args, shows, env: own, flags = usual } = job;
  const input = typeof job.input === "function" ? job.input() : job.input;
  const start = performance.now();
  const child = new Deno.Command(program, {
    args: [...flags, ...args],
    cwd,
    env: { ...env, ...own },
    clearEnv: true,
    stdin: input ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  if (input) await new Response(input).body.pipeTo(child.stdin);
  const { stdout, stderr } = await child.output();
  const ms = performance.now() - start;
  const output = new TextDecoder().decode(stdout) +
    new TextDecoder().decode(stderr);
  assert.ok(shows.test(output), output.slice(0, 1000));
  return { ms, output, stdout: new TextDecoder().decode(stdout) };
}

/**
 * Median milliseconds of each job on each runtime, after one warm-up round. Its
 * `ratio` of two jobs is the median over rounds, which the machine's load moves least.
 */
export async function race(rounds, jobs, runtimes = ["Bun", "Deno", "Node"]) {
  const times = {};
  for (let round = 0; round <= rounds; round++) {
    const order = Object.entries(jobs);
    for (const [name, job] of round % 2 ? order.reverse() : order) {
      for (const runtime of job.on ?? runtimes) {
        const { ms } = await runOnce(runtime, job);
        if (round > 0) (times[`${name} ${runtime}`] ??= []).push(ms);
      }
    }
  }
  const of = (name, runtime) => times[`${name} ${runtime}`];
  return Object.assign((name, runtime) => median(of(name, runtime)), {
    ratio: (a, b, runtime) =>
      median(of(a, runtime).map((ms, round) => ms / of(b, runtime)[round])),
  });
}

/** Runs a job once, and adds its peak memory in MB. Linux only: getrusage would count this process. */
export async function peakOf(runtime, { args: [script, ...args], ...job }) {
  const probe = tree({
    "peak.mjs": `const { readFileSync } = process.getBuiltinModule("node:fs");
const tell = () => console.error(readFileSync("/proc/self/status", "utf8"));
if (globalThis.Deno) addEventListener("unload", tell);
else process.on("exit", tell);
await import(${JSON.stringify(script)});`,
  });
  const { ms, output } = await runOnce(runtime, {
    ...job,
    args: [`${probe}/peak.mjs`, ...args],
  });
  return {
    ms,
    peak: Math.round(output.match(/VmHWM:\s*(\d+)/)[1] * 1024 / 1e6),
  };
}
