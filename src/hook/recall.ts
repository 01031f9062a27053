// Step 3: finds what the conversation really holds. Sending is not arriving: a
// prompt can be cancelled, blocked or rewound. So text counts only while the
// harness's transcript shows it or, with no transcript, until an event takes it.
import type { Harness } from "../harnesses/harness.ts";
import { absolute } from "../host/paths.ts";
import { digest } from "../text/digest.ts";
import { distinctBy } from "../text/group_by.ts";
import { READERS } from "../history/readers.ts";
import {
  isList,
  isUnrecorded,
  type Item,
  type SentList,
  type SkillItem,
} from "./items.ts";
import type { HookContext } from "./load.ts";
import { hasMemory, type Memory, MemoryFile } from "./memory.ts";
import type { HookCall } from "./read_call.ts";
import { followRecord, withoutUnanswered } from "./record.ts";
import { dueAfterUse, keyOf } from "./tool_use.ts";
import { warnOfMemory } from "./warn.ts";

export interface Held {
  /** The catalogues of all set-ups, the oldest first. */
  lists: SentList[];
  /** The names of the skills that have been pointed at; those of this turn again. */
  pointed: string[];
  justPointed: string[];
  /** Those that have had their second pointer. */
  reminded: string[];
  /** The skills that have been opened, each by its name or its folder's path. */
  opened: string[];
  /** Whether we would learn of a catalogue's loss. Otherwise none may be held back. */
  noticesLoss: boolean;
  /** Whether the hook has been called for anything but a tool. */
  hasBegun: boolean;
  /** Whether another set-up has added to this tool call, so that the model has yet to see that. */
  isCallAnswered: boolean;
}

export const NOTHING_HELD: Held = {
  lists: [],
  pointed: [],
  justPointed: [],
  reminded: [],
  opened: [],
  noticesLoss: false,
  hasBegun: false,
  isCallAnswered: false,
};

/** A conversation's memory, which is locked until the call has been answered. */
export interface Conversation {
  file: MemoryFile;
  memory: Memory;
  /** Whether a transcript will show what arrives. */
  hasRecord: boolean;
}

/** `conversation` is absent where nothing is to be, or can be, remembered. */
export function recall(
  call: HookCall,
  harness: Harness,
  offer: HookContext,
): { held: Held; conversation?: Conversation } {
  const isSubagent = call.moment === "subagent" || Boolean(call.agent);
  const agent = isSubagent ? call.agent ?? "subagent" : "";
  const key = [harness.title, call.conversation ?? "", agent];
  if (!call.conversation || !needsMemory(call, offer, key)) {
    return { held: NOTHING_HELD };
  }
  // A subagent is given its parent's transcript, or none.
  const reader = call.transcript && !isSubagent && READERS[harness.name];
  const hasRecord = Boolean(reader);
  const hasEvent = harness.compactionSignal !== undefined;
  let file: MemoryFile | undefined;
  try {
    file = new MemoryFile(key, [harness.title, offer.project.root]);
    file.lock();
    const stored = file.read();
    // If the new memory then cannot be written, none is better than the old.
    if (startsAfresh(call)) file.remove();
    const current = reader ? afterNewRows(stored, call, harness, file) : stored;
    const memory = afterEvent(current, call);
    const noticesLoss = !isSubagent && (hasRecord || hasEvent);
    return {
      held: { ...describe(memory, call), noticesLoss },
      conversation: { file, memory, hasRecord },
    };
  } catch (error) {
    warnOfMemory(error);
    file?.abandon();
    return { held: NOTHING_HELD };
  }
}

/** Whether the harness tells of a loss at all, by an event or in its transcript. */
export function tellsOfLoss({ name, compactionSignal }: Harness): boolean {
  return Boolean(compactionSignal || READERS[name]);
}

/** Whether the conversation has lost, or never had, what was sent before. */
function startsAfresh({ moment, source }: HookCall): boolean {
  return moment === "compaction" || (moment === "start" && !resumes(source));
}

function resumes(source?: string): boolean {
  return source === "resume" || source === "fork";
}

function needsMemory(
  call: HookCall,
  offer: HookContext,
  key: string[],
): boolean {
  const { onChange, suggest } = offer.options;
  if (call.moment !== "tool") {
    // A loss must be noted even if, just now, no setting asks for a memory.
    return Boolean(onChange || suggest || call.isManaged) ||
      (startsAfresh(call) && hasMemory(key));
  }
  if ((onChange || suggest) && hasMemory(key)) return true;
  if (!suggest || !call.use) return false;
  return call.use.opened.length > 0 ||
    dueAfterUse(offer.candidates(), call.use, offer.project).length > 0;
}

function afterNewRows(
  memory: Memory,
  { transcript, folders }: HookCall,
  harness: Harness,
  file: MemoryFile,
): Memory {
  const lists = [...itemsIn(memory).filter(isList), ...file.readLists()];
  const { branch, hasLost } = followRecord({
    reader: READERS[harness.name]!,
    path: transcript!,
    cwd: absolute(folders[0]),
    known: distinctBy(lists, ({ sender, mark }) => sender + mark.digest),
  }, memory.branch) ?? {};
  if (hasLost) return { ...memory, branch, sent: [], recent: [] };
  return { ...memory, branch, sent: memory.sent.filter(isUnrecorded) };
}

/** The memory once a prompt, a start or a compaction has happened. */
function afterEvent(memory: Memory, call: HookCall): Memory {
  const { moment, source, sender } = call;
  if (moment === "tool") return memory;
  const { branch, event: last } = memory;
  const key = digest(JSON.stringify([moment, source, call.prompt]));
  // Each set-up hears an event once, so hearing it again makes it a new one.
  if (last?.key === key && !last.senders.includes(sender)) {
    const event = { ...last, senders: [...last.senders, sender] };
    return { ...memory, event };
  }

  const event = { key, moment, source, senders: [sender] };
  // A compaction may be told after the resume that it came before. The transcript
  // has the true order, and is read again for the prompt that must follow.
  if (branch && source === "compact" && resumes(last?.source)) {
    return { ...memory, event };
  }
  if (startsAfresh(call)) {
    const emptied = branch && { ...branch, entries: [] };
    return { branch: emptied, sent: [], recent: [], event };
  }
  // A start's text reaches the transcript only with the first prompt.
  const followsStart = moment === "prompt" && last?.moment === "start";
  return {
    branch: branch && withoutUnanswered(branch),
    sent: memory.sent,
    recent: followsStart ? memory.recent : [],
    event,
  };
}

function describe(
  memory: Memory,
  { use, sender }: HookCall,
): Omit<Held, "noticesLoss"> {
  const all = itemsIn(memory);
  const others = memory.answered?.filter((one) => one.sender !== sender) ?? [];
  return {
    lists: all.filter(isList),
    pointed: [...namesOf("pointer", all), ...namesOf("announced", all)],
    justPointed: namesOf("pointer", memory.recent),
    reminded: namesOf("reminder", all),
    opened: namesOf("opened", all),
    hasBegun: memory.event !== undefined,
    isCallAnswered: others.some(({ key }) => use && key === keyOf(use)),
  };
}

function itemsIn({ branch, sent, recent }: Memory): Item[] {
  return [...branch?.entries.map(({ item }) => item) ?? [], ...sent, ...recent];
}

function namesOf(kind: SkillItem["kind"], items: Item[]): string[] {
  return items.flatMap((item) => item.kind === kind ? item.name : []);
}
