// Step 3: finds what the conversation really holds. Text that was sent may never
// arrive, because a prompt can be cancelled, blocked or rewound. So it counts only
// while the harness's transcript shows it. Without a transcript, it counts until
// an event reports a compaction or a new start.
import type { Harness } from "../harnesses/harness.ts";
import { READERS } from "../history/readers/all.ts";
import type { TranscriptReader } from "../history/readers/reader.ts";
import { absolute } from "../host/paths.ts";
import { digest } from "../text/digest.ts";
import { distinctBy } from "../text/group_by.ts";
import {
  type HeldItem,
  isList,
  isNeverInTranscript,
  type SentList,
  type SkillItem,
} from "./items.ts";
import type { HookContext } from "./load.ts";
import { hasMemory, type Memory, MemoryFile } from "./memory.ts";
import type { HookCall } from "./read_call.ts";
import { digestToolUse, findSkillsDueAfterUse } from "./tool_use.ts";
import { dropUnanswered, followTranscript } from "./transcript.ts";
import { warnAboutMemory } from "./warn.ts";

/** What a conversation holds. Skills are given by name. */
export interface Held {
  /** The catalogues of all set-ups, the oldest first. */
  lists: SentList[];
  pointed: string[];
  pointedThisTurn: string[];
  /** The skills that have had their second pointer. */
  reminded: string[];
  /** Each is a name, or the path of the skill's folder. */
  opened: string[];
  /** We would learn that a catalogue is lost. If not, it must be sent on every turn. */
  canDetectLoss: boolean;
  /** The hook has been called for something other than a tool. */
  hasBegun: boolean;
  /** Another set-up has added to this tool call, and the model has not seen that yet. */
  isCallAnswered: boolean;
}

export const NOTHING_HELD: Held = {
  lists: [],
  pointed: [],
  pointedThisTurn: [],
  reminded: [],
  opened: [],
  canDetectLoss: false,
  hasBegun: false,
  isCallAnswered: false,
};

/** A conversation's memory. The caller unlocks `file` once it has answered. */
export interface Conversation {
  file: MemoryFile;
  memory: Memory;
  /** A transcript will show what arrives. */
  hasTranscript: boolean;
}

/** Returns no `conversation` when nothing needs to be remembered, or nothing can be. */
export function recall(
  call: HookCall,
  harness: Harness,
  context: HookContext,
): { held: Held; conversation?: Conversation } {
  if (!call.conversation) return { held: NOTHING_HELD };
  const isSubagent = call.moment === "subagent" || Boolean(call.agent);
  const agent = isSubagent ? call.agent ?? "subagent" : "";
  const key = [harness.title, call.conversation, agent];
  if (!needsMemory(call, context, key)) return { held: NOTHING_HELD };

  // A subagent is given its parent's transcript, or none.
  const reader = call.transcript && !isSubagent && READERS[harness.name];
  const hasTranscript = Boolean(reader);
  const canDetectLoss = !isSubagent &&
    (hasTranscript || harness.compactionSignal !== undefined);
  let file: MemoryFile | undefined;
  try {
    file = new MemoryFile(key, [harness.title, context.project.root]);
    file.lock();
    let memory = file.read();
    // If the new memory then cannot be written, having none is safer than the old one.
    if (startsAfresh(call)) file.remove();
    if (reader) memory = applyNewRows(memory, call, reader, file);
    if (call.moment !== "tool") memory = applyEvent(memory, call);
    return {
      held: summariseMemory(memory, call, canDetectLoss),
      conversation: { file, memory, hasTranscript },
    };
  } catch (error) {
    warnAboutMemory(error);
    file?.abandon();
    return { held: NOTHING_HELD };
  }
}

/** Whether the harness reports a lost catalogue at all, by an event or in its transcript. */
export function canReportLoss({ name, compactionSignal }: Harness): boolean {
  return Boolean(compactionSignal || READERS[name]);
}

/** Whether the conversation has lost, or never had, what was sent before. */
function startsAfresh({ moment, source }: HookCall): boolean {
  return moment === "compaction" ||
    (moment === "start" && !isResumeOrFork(source));
}

function isResumeOrFork(source?: string): boolean {
  return source === "resume" || source === "fork";
}

function needsMemory(
  call: HookCall,
  context: HookContext,
  key: string[],
): boolean {
  const { onChange, suggest } = context.options;
  if (call.moment !== "tool") {
    if (onChange || suggest || call.isManaged) return true;
    // An existing memory must learn of a loss, even if no setting needs it just now.
    return startsAfresh(call) && hasMemory(key);
  }
  if ((onChange || suggest) && hasMemory(key)) return true;
  // A tool call starts a memory only if it opens a skill or makes one due.
  if (!suggest || !call.use) return false;
  return call.use.opened.length > 0 ||
    findSkillsDueAfterUse(context.candidates(), call.use, context.project)
        .length > 0;
}

function applyNewRows(
  memory: Memory,
  { transcript, folders }: HookCall,
  reader: TranscriptReader,
  file: MemoryFile,
): Memory {
  const own = listHeldItems(memory).filter(isList);
  const lists = [...own, ...file.readProjectLists()];
  const { branch, hasLost } = followTranscript({
    reader,
    path: transcript!,
    cwd: absolute(folders[0]),
    known: distinctBy(lists, ({ sender, mark }) => sender + mark.digest),
  }, memory.branch);
  if (hasLost) return { ...memory, branch, sent: [], recent: [] };
  return { ...memory, branch, sent: memory.sent.filter(isNeverInTranscript) };
}

/** Returns the memory as it is after a prompt, a start or a compaction. */
function applyEvent(memory: Memory, call: HookCall): Memory {
  const { moment, source, sender } = call;
  const { branch, event: last } = memory;
  const key = digest(JSON.stringify([moment, source, call.prompt]));
  // Each set-up is called once for an event, so a second call means a new event.
  if (last?.key === key && !last.senders.includes(sender)) {
    const event = { ...last, senders: [...last.senders, sender] };
    return { ...memory, event };
  }

  const event = { key, moment, source, senders: [sender] };
  // A harness may report a compaction only after the resume that followed it. The
  // transcript has the true order, and is read again at the next prompt.
  if (branch && source === "compact" && isResumeOrFork(last?.source)) {
    return { ...memory, event };
  }
  if (startsAfresh(call)) {
    const emptied = branch && { ...branch, entries: [] };
    return { branch: emptied, sent: [], recent: [], event };
  }
  // A start's text reaches the transcript only with the first prompt.
  const followsStart = moment === "prompt" && last?.moment === "start";
  return {
    branch: branch && { ...branch, entries: dropUnanswered(branch.entries) },
    sent: memory.sent,
    recent: followsStart ? memory.recent : [],
    event,
  };
}

function summariseMemory(
  memory: Memory,
  { use, sender }: HookCall,
  canDetectLoss: boolean,
): Held {
  const all = listHeldItems(memory);
  const names = (kind: SkillItem["kind"], items = all) =>
    items.flatMap((item) => item.kind === kind ? item.name : []);
  const others = memory.answered?.filter((one) => one.sender !== sender) ?? [];
  return {
    lists: all.filter(isList),
    pointed: [...names("pointer"), ...names("announced")],
    pointedThisTurn: names("pointer", memory.recent),
    reminded: names("reminder"),
    opened: names("opened"),
    canDetectLoss,
    hasBegun: memory.event !== undefined,
    isCallAnswered: others.some(({ key }) => use && key === digestToolUse(use)),
  };
}

function listHeldItems({ branch, sent, recent }: Memory): HeldItem[] {
  const inTranscript = branch?.entries.map(({ item }) => item) ?? [];
  return [...inTranscript, ...sent, ...recent];
}
