// Replays published transcripts through the hook's decisions, for the figures in
// docs/suggestions.md. Usage: deno task replay CORPUS CONVERSATIONS TRANSCRIPTS
// TRANSCRIPTS has OWNER+NAME/HARNESS/*.jsonl, one file for each conversation.
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { resolve } from "node:path";
import { HARNESSES } from "../../src/harnesses/all.ts";
import { renderPointing } from "../../src/hook/answer.ts";
import { decide } from "../../src/hook/decide.ts";
import { loadHookContext } from "../../src/hook/load.ts";
import { NOTHING_HELD } from "../../src/hook/recall.ts";
import { readShellUse } from "../../src/hook/tool_use.ts";
import { CallPairer } from "../../src/history/calls.ts";
import { READERS } from "../../src/history/readers/all.ts";
import { createSkillFinder } from "../../src/history/skill_finder.ts";
import { read, tree } from "../support.ts";
import { printTable } from "./measure.ts";

const [corpus, conversations, transcripts] = Deno.args.map((at) => resolve(at));
Deno.env.set("HOME", tree());
for (const name of ["XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"]) {
  Deno.env.delete(name);
}

/** Creates a project with its skills and triggers. The skills are linked from every place where it has kept them. */
function rebuildProject(project) {
  const link = `${conversations}/${project}/skills`;
  return tree({
    ".git/": "",
    ".agents/skills": { link },
    ".claude/skills": { link },
    ".github/skills": { link },
    "skills": { link },
    "skillcat.json": JSON.stringify({
      dirs: [".agents/skills", `${corpus}/repos/obra+superpowers/skills`],
      onChange: true,
      suggest: true,
      triggers: JSON.parse(read(conversations, project, "triggers.json")),
    }),
  });
}

/** Rewrites a transcript as if its conversation had been held in `root`. */
function moveTranscript(root, text) {
  const start = /"cwd": ?"([^"]+)"/.exec(text)?.[1] ?? root;
  if (start[1] !== ":") return text.replaceAll(start, root);
  // Windows writes a path in three ways.
  const path = start.replaceAll("\\\\", "/");
  const inGitBash = `/${path[0].toLowerCase()}${path.slice(2)}`;
  return text.replaceAll("\\\\", "/").replaceAll(path, root)
    .replaceAll(inGitBash, root);
}

/** Yields the events of the main agent, and its compactions. */
function* readEvents(path, reader, root) {
  const [readRow, calls] = [
    reader.createRowParser(path),
    new CallPairer(reader),
  ];
  let cwd = root;
  for (const line of moveTranscript(root, read(path)).trim().split("\n")) {
    try {
      const data = JSON.parse(line);
      const effect = reader.readEffect(data, path);
      if (effect?.changes.some(({ kind }) => kind === "loss")) {
        yield { kind: "compaction" };
      }
      const row = effect && readRow(data);
      cwd = row?.cwd ?? cwd;
      for (const raw of row?.events ?? []) yield* calls.take(raw, cwd);
    } catch {
      yield { kind: "unread" };
    }
  }
}

function toHookCall({ kind, text, command, cwd, path }) {
  if (kind === "prompt") return { moment: "prompt", prompt: text };
  if (kind === "command") {
    return { moment: "tool", use: readShellUse(command, cwd) };
  }
  if (kind !== "read" && kind !== "edit") return undefined;
  const use = { files: [{ kind, path }], commands: [], opened: [] };
  return { moment: "tool", use };
}

function replay(events, harness, context) {
  const findSkill = createSkillFinder(context.candidates());
  const start = () => ({
    ...NOTHING_HELD,
    pointed: [],
    reminded: [],
    opened: [],
  });
  const sum = {
    calls: 0,
    pointers: 0,
    bodies: 0,
    reminders: 0,
    bytes: 0,
    unread: 0,
  };
  let held = start();
  for (const event of events) {
    if (event.kind === "compaction") held = start();
    if (event.kind === "unread") sum.unread++;
    const opened = event.kind === "skill" && findSkill(event);
    if (opened) held.opened.push(opened.name);
    const call = toHookCall(event);
    if (!call) continue;
    const decision = decide({ ...call, sender: "" }, harness, context, held);
    const { pointers, handover, reminder } = decision;
    held.pointed.push(...pointers.map(({ skill }) => skill.name));
    if (handover) held.opened.push(handover.skill.name);
    if (reminder) held.reminded.push(reminder.skill.name);
    sum.calls++;
    sum.pointers += pointers.length;
    sum.bodies += handover ? 1 : 0;
    sum.reminders += reminder ? 1 : 0;
    sum.bytes += Buffer.byteLength(renderPointing(decision, call.moment));
  }
  return sum;
}

function replayProject(project) {
  const root = rebuildProject(project);
  return fs.readdirSync(`${transcripts}/${project}`).flatMap((name) => {
    const context = loadHookContext(HARNESSES[name], {}, { folders: [root] });
    const folder = `${transcripts}/${project}/${name}`;
    return fs.readdirSync(folder).map((file) => {
      const events = readEvents(`${folder}/${file}`, READERS[name], root);
      return replay(events, HARNESSES[name], context);
    });
  });
}

function summarise(title, all) {
  const whole = all.filter(({ unread, calls }) => unread === 0 && calls > 0);
  const mean = (key) =>
    whole.reduce((sum, one) => sum + one[key], 0) / whole.length;
  const bytes = whole.map((one) => one.bytes).sort((a, b) => a - b);
  return [
    title,
    `${whole.length} of ${all.length}`,
    ...["pointers", "bodies", "reminders"].map((key) => mean(key).toFixed(2)),
    mean("bytes").toFixed(0),
    String(bytes[bytes.length >> 1]),
    String(bytes.at(-1)),
  ];
}

const projects = fs.readdirSync(transcripts).sort();
const results = projects.map(replayProject);
printTable(
  "Per conversation, without the catalogue",
  [
    "Project",
    "Read whole",
    "Pointers",
    "Bodies",
    "Firmer pointers",
    "Mean bytes",
    "Median",
    "Most",
  ],
  [
    ...projects.map((project, at) => summarise(project, results[at])),
    summarise("All", results.flat()),
  ],
);
