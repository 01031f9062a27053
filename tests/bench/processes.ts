// Compares the built hook and commands with the floor and with the peers.
import fs from "node:fs";
import { exec, ROOT, tree } from "../support.ts";
import { benchConversation } from "./conversation.ts";
import { printTable } from "./measure.ts";
import { peakOf, race, RUNTIMES } from "./race.ts";
import { generated, GENERATED_PROMPT, sampled } from "./skills.ts";
import { benchToolCall } from "./tool_call.ts";
import { written } from "./written.ts";

const PEERS = `${ROOT}/.cache/peers`;
const PINNED = ["openskills@1.5.0", "skills-ref@0.1.5", "skill-check@1.2.0"];

const HOOK = `${ROOT}/dist/hooks/claude-code.js`;
const skillsOf = (cwd) => `${cwd}/.claude/skills`;

// A job's `shows` is what its output must match, so that no failure is timed.
const hook = (cwd, prompt) => ({
  cwd,
  args: [HOOK],
  input: JSON.stringify({ hook_event_name: "UserPromptSubmit", cwd, prompt }),
  shows: /shortened/,
});
const floor = (cwd) => ({
  cwd,
  args: [`${ROOT}/tests/bench/floor.js`, skillsOf(cwd)],
  shows: /name:/,
});
const cli = (cwd, shows, ...args) => ({
  cwd,
  args: [`${ROOT}/dist/cli.js`, ...args, skillsOf(cwd)],
  shows,
});
const peer = (cwd, shows, name, ...args) => (
  {
    cwd,
    args: [fs.realpathSync(`${PEERS}/node_modules/.bin/${name}`), ...args],
    shows,
  }
);

const ms = (value) => value.toFixed(value < 100 ? 1 : 0);
const times = (a, b) => `${(a / b).toFixed(2)}×`;
const ON_PEERS = { on: ["Node", "Bun"] };

const COMMANDS = [
  "install claude-code --every-turn",
  "install claude-code",
  "init claude-code",
];

async function benchHook(sets) {
  const [own, against] = [[], []];
  const runtimes = Object.keys(RUNTIMES);
  for (const set of sets) {
    const { title, cwd } = set;
    const folders = fs.readdirSync(skillsOf(cwd)).map((name) =>
      `${skillsOf(cwd)}/${name}`
    );
    const t = await race(21, {
      floor: floor(cwd),
      ...Object.fromEntries(
        COMMANDS.flatMap((command) =>
          runtimes.map((on) => [`${command} ${on}`, written(set, on, command)])
        ),
      ),
      openskills: {
        ...peer(cwd, /\d{3,} total/, "openskills", "list"),
        ...ON_PEERS,
      },
      ref: {
        ...peer(
          cwd,
          /<available_skills>/,
          "skills-ref",
          "to-prompt",
          ...folders,
        ),
        ...ON_PEERS,
      },
    });
    const hookOn = (command, on) => t(`${command} ${on}`, on);
    own.push(...COMMANDS.map((command) => [
      title,
      command,
      ...runtimes.map((on) =>
        `${ms(hookOn(command, on))} / ${ms(t("floor", on))} = ${
          times(hookOn(command, on), t("floor", on))
        }`
      ),
    ]));
    const fastest = Math.min(t("openskills", "Node"), t("ref", "Node"));
    against.push([
      title,
      ...["openskills", "ref"].flatMap((name) =>
        ON_PEERS.on.map((on) => ms(t(name, on)))
      ),
      times(fastest, hookOn(COMMANDS[0], "Bun")),
    ]);
  }
  printTable("The hook over the floor, in ms", [
    "Skills",
    "Written by",
    ...runtimes,
  ], own);
  printTable("The peers' catalogues, in ms", [
    "Skills",
    ...["openskills", "skills-ref"].flatMap((name) =>
      ON_PEERS.on.map((on) => `${name}, ${on}`)
    ),
    "Fastest on Node ÷ hook on Bun",
  ], against);
}

/** Each job does one stage more than the one before, so the differences add up. */
async function benchStages(sets) {
  const idle = tree({ "empty.js": "" });
  const columns = [];
  let stages;
  for (const { title, cwd, prompt } of sets) {
    const silent = { shows: /^$/ };
    stages = {
      "Starting the runtime": { cwd, args: [`${idle}/empty.js`], ...silent },
      "Loading the hook, reading its input": {
        ...hook(idle, prompt),
        ...silent,
      },
      "Scanning": {
        ...hook(cwd, prompt),
        args: [HOOK, "--exclude=*"],
        ...silent,
      },
      "Fitting the budget": { ...hook(cwd, ""), shows: /To find a skill/ },
      "Ranking by the prompt": hook(cwd, prompt),
    };
    const t = await race(21, stages, ["Bun", "Deno"]);
    for (const on of ["Bun", "Deno"]) {
      const totals = Object.keys(stages).map((stage) => t(stage, on));
      columns.push([
        `${title}, ${on}`,
        ...totals.map((total, at) => ms(total - (totals[at - 1] ?? 0))),
      ]);
    }
  }
  printTable(
    "Where the hook's time goes, in ms",
    ["Stage", ...columns.map(([title]) => title)],
    Object.keys(stages).map((
      stage,
      at,
    ) => [stage, ...columns.map((column) => column[at + 1])]),
  );
}

async function benchLint(sets) {
  const rows = [];
  for (const { title, cwd } of sets) {
    const check = [
      "check",
      skillsOf(cwd),
      "--no-security-scan",
      "--no-installs",
    ];
    const t = await race(21, {
      ours: cli(cwd, /Checked 1000 skills/, "lint"),
      theirs: {
        ...peer(cwd, /Skills scanned.*10\d\d/, "skill-check", ...check),
        ...ON_PEERS,
      },
    });
    rows.push([
      title,
      ...Object.keys(RUNTIMES).map((on) => ms(t("ours", on))),
      ...ON_PEERS.on.map((on) =>
        `${ms(t("theirs", on))} (${t.ratio("theirs", "ours", on).toFixed(2)}×)`
      ),
    ]);
  }
  printTable("Lint, in ms", [
    "Skills",
    ...Object.keys(RUNTIMES),
    ...ON_PEERS.on.map((on) => `skill-check, ${on}`),
  ], rows);
}

async function benchGrowth(thousand) {
  const many = generated(10_000);
  const pairs = {
    "Hook, 10,000 skills ÷ 1,000": [many, thousand].map((cwd) =>
      hook(cwd, GENERATED_PROMPT)
    ),
    "search, 10,000 ÷ 1,000": [many, thousand].map((cwd) =>
      cli(cwd, /SKILL.md/, "search", GENERATED_PROMPT)
    ),
    "lint, 10,000 ÷ 1,000": [many, thousand].map((cwd) =>
      cli(cwd, /Checked/, "lint")
    ),
    "Hook, 100 bodies of 1 MB ÷ 5 KB": [1e6, 5000].map((size) =>
      hook(generated(100, size), GENERATED_PROMPT)
    ),
    "Hook, prompt of 1 MB ÷ 30 words": [
      GENERATED_PROMPT.repeat(1e6 / GENERATED_PROMPT.length),
      GENERATED_PROMPT,
    ].map((prompt) => hook(thousand, prompt)),
  };
  const rows = [];
  for (const [title, [large, small]] of Object.entries(pairs)) {
    const t = await race(title.startsWith("Hook") ? 15 : 3, { large, small });
    rows.push([
      title,
      ...Object.keys(RUNTIMES).map((on) =>
        times(t("large", on), t("small", on))
      ),
    ]);
  }

  const peaks = [];
  for (const runtime of Object.keys(RUNTIMES)) {
    peaks.push(
      `${(await peakOf(runtime, hook(many, GENERATED_PROMPT))).peak} MB`,
    );
  }
  printTable("Growth, on generated skills", ["", ...Object.keys(RUNTIMES)], [
    ...rows,
    ["Hook's peak memory, 10,000 skills", ...peaks],
  ]);
}

export async function benchProcesses(corpus) {
  exec("npm", ["install", "--ignore-scripts", "--prefix", PEERS, ...PINNED]);
  const sets = [100, 1000].flatMap((count) => [
    {
      count,
      title: `${count} generated`,
      cwd: generated(count),
      prompt: GENERATED_PROMPT,
    },
    ...corpus
      ? [{
        count,
        title: `${count} real`,
        cwd: sampled(corpus, count),
        prompt: corpus.prompts.at(-1).prompt,
      }]
      : [],
  ]);
  const large = sets.filter(({ count }) => count === 1000);
  const best = sets.filter(({ title }) => !corpus || title.endsWith("real"));
  await benchHook(best);
  await benchConversation(best[0]);
  await benchToolCall(best);
  await benchStages(
    [100, 1000].map((size) => sets.findLast(({ count }) => count === size)),
  );
  await benchLint(large);
  await benchGrowth(large[0].cwd);
}
