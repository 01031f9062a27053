// A tool call that matches no trigger, against a prompt, in the same set-up.
import { scan } from "../../mod.ts";
import { printTable } from "./measure.ts";
import { race, runOnce, RUNTIMES } from "./race.ts";
import { written } from "./written.ts";

const COMMANDS = ["install claude-code", "init claude-code"];

/** Twenty skills get a glob and a command each. */
function withTriggers(set) {
  const skills = scan(`${set.cwd}/.claude/skills`).skills.slice(0, 20);
  const triggers = Object.fromEntries(skills.map(({ name }, at) => [name, {
    files: [`**/*.kind${at}`],
    commands: [`tool${at} run`],
  }]));
  return { ...set, settings: { triggers } };
}

function afterCommand(job, command, shows) {
  const input = JSON.stringify({
    session_id: "s",
    cwd: job.cwd,
    hook_event_name: "PostToolUse",
    tool_name: "Bash",
    tool_input: { command },
  });
  return { ...job, input, shows };
}

export async function benchToolCall(sets) {
  const rows = [];
  for (const set of sets.map(withTriggers)) {
    for (const command of COMMANDS) {
      const cells = [];
      for (const on of Object.keys(RUNTIMES)) {
        const prompt = {
          ...written(set, on, command),
          shows: /^$|additionalContext/,
        };
        // A hook that is silent whatever happens must not pass for a fast one.
        await runOnce(on, afterCommand(prompt, "tool0 run", /SKILL.md/));
        const tool = afterCommand(prompt, "cat src/a.ts && npm test", /^$/);
        const t = await race(21, { prompt, tool });
        cells.push(`${t.ratio("tool", "prompt", on).toFixed(2)}×`);
      }
      rows.push([set.title, command, ...cells]);
    }
  }
  printTable(
    "A tool call that matches nothing ÷ a prompt",
    ["Skills", "Written by", ...Object.keys(RUNTIMES)],
    rows,
  );
}
