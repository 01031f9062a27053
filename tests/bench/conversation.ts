// The hook in a conversation: with a long transcript, and with many tickets.
import { Chat } from "../hook/chat.ts";
import { injected, put } from "../support.ts";
import { printTable } from "./measure.ts";
import { race, runOnce, RUNTIMES } from "./race.ts";
import { written } from "./written.ts";

const PAIRS = 61;

const TOOL_OUTPUT = {
  type: "user",
  message: { content: [{ type: "tool_result", content: "x".repeat(10_000) }] },
};

function payloadOf({ id, path, cwd }, prompt) {
  return JSON.stringify({ session_id: id, transcript_path: path, cwd, prompt });
}

/** Each run is one more prompt, 50 KB of rows later, after `rows` of 10 KB each. */
async function laterPrompt(job, { prompt }, rows = 0) {
  let text = "";
  const chat = new Chat("claude-code", job.cwd, { hook: () => text });
  const first = { ...job, input: payloadOf(chat, prompt), shows: /shortened/ };
  text = injected({ stdout: (await runOnce(job.on[0], first)).stdout });
  chat.say(prompt);
  text = "";
  chat.log(...Array(rows).fill(TOOL_OUTPUT));
  function input() {
    chat.say(prompt);
    chat.log(...Array(5).fill(TOOL_OUTPUT), chat.format.answer);
    return payloadOf(chat, prompt);
  }
  return { ...job, input };
}

/** With what `init` writes, which `written` leaves alone only beside other settings. */
function initialised(set, on) {
  const job = written({ ...set, settings: {} }, on, "init claude-code");
  return { ...job, shows: /^(?![^]*shortened)/ };
}

/** None is ripe, so the hook looks at them on every prompt. */
function withTickets(job) {
  for (let at = 0; at < 200; at++) {
    put(job.cwd, { [`.claude/tickets/${at}.md`]: "---\nhits: 1\n---\n" });
  }
  return job;
}

async function ratios(jobsOn) {
  const cells = [];
  for (const on of Object.keys(RUNTIMES)) {
    const [ours, theirs] = await jobsOn(on);
    const { ratio } = await race(PAIRS, { ours, theirs }, [on]);
    cells.push(`${ratio("ours", "theirs", on).toFixed(2)}×`);
  }
  return cells;
}

export async function benchConversation(set) {
  const rows = [];
  const longAndShort = async (on) => [
    await laterPrompt(initialised(set, on), set, 2000),
    await laterPrompt(initialised(set, on), set),
  ];
  rows.push([
    "A later prompt, after 20 MB ÷ none",
    ...await ratios(longAndShort),
  ]);
  const withAndWithout = async (on) => [
    await laterPrompt(withTickets(initialised(set, on)), set),
    await laterPrompt(initialised(set, on), set),
  ];
  rows.push([
    "A later prompt, with 200 tickets ÷ none",
    ...await ratios(withAndWithout),
  ]);
  printTable(
    `In a conversation, ${set.title}`,
    ["", ...Object.keys(RUNTIMES)],
    rows,
  );
}
