// Step 5: makes the text, notes it in the memory, and wraps it for the harness.
import { renderHandover } from "../catalogue/handover.ts";
import type { Language } from "../catalogue/layout.ts";
import { renderPointers } from "../catalogue/pointers.ts";
import type { Call, Harness, Moment, Payload } from "../harnesses/harness.ts";
import type { Skill } from "../skills/skill.ts";
import { escapeUnit } from "../text/escape.ts";
import type { Decision } from "./decide.ts";
import {
  isList,
  isUnrecorded,
  markOf,
  type SkillItem,
  withoutRepeats,
} from "./items.ts";
import type { HookContext } from "./load.ts";
import type { Pointing } from "./pointing.ts";
import type { HookCall } from "./read_call.ts";
import type { Conversation } from "./recall.ts";
import { keyOf } from "./tool_use.ts";
import { warnOfMemory } from "./warn.ts";

const NO_SKILLS = {
  en: "The catalogue of skills is now empty. Disregard the earlier one.\n",
  ru: "Каталог скиллов теперь пуст. Прежний каталог больше не действует.\n",
};

/** The text to add: the catalogue's lines, then what is said of single skills. */
export function answer(
  decision: Decision,
  { moment, sender, use, conversation: id }: HookCall,
  { options: { lang = "en" } }: HookContext,
  conversation?: Conversation,
): string {
  const { list } = decision;
  const lines = list?.kind === "empty" ? NO_SKILLS[lang] : list?.lines ?? "";
  const pointing = renderPointing(decision, moment, lang);
  // A pointer that cannot be remembered would come again after every tool call.
  const unremembered = moment === "tool" && id ? "" : lines + pointing;
  if (!conversation) return unremembered;

  const { file, memory, hasRecord } = conversation;
  const sentList = list && {
    kind: list.kind,
    version: list.version,
    described: list.described,
    sender,
    mark: markOf(lines),
  };
  const skillItems = itemsOf(decision);
  const items = sentList ? [sentList, ...skillItems] : skillItems;
  const unrecorded = hasRecord ? items.filter(isUnrecorded) : items;
  const answered = [...memory.answered ?? []];
  const hasAdded = skillItems.length > decision.opened.length;
  if (use && hasAdded) answered.push({ key: keyOf(use), sender });
  try {
    file.write({
      ...memory,
      sent: withoutRepeats([...memory.sent, ...unrecorded], (item) => item),
      recent: withoutRepeats([...memory.recent, ...items], (item) => item),
      answered,
    });
    if (hasRecord && sentList?.version) file.addList(sentList);
  } catch (error) {
    warnOfMemory(error);
    return unremembered;
  }
  const isSentByAnother = memory.recent.filter(isList).some((other) =>
    other.sender !== sender && other.mark.digest === sentList?.mark.digest
  );
  return (isSentByAnother ? "" : lines) + pointing;
}

export function renderPointing(
  { pointers, reminder, handover }: Pointing,
  moment: Moment,
  lang?: Language,
): string {
  return [
    renderPointers(pointers, moment === "tool" ? "tool" : "prompt", lang),
    reminder ? renderPointers([reminder], "reminder", lang) : "",
    handover ? renderHandover(handover, lang) : "",
  ].join("");
}

/** A skill whose text is sent counts as opened. */
function itemsOf(
  { pointers, reminder, handover, announced = [], opened }: Pointing,
): SkillItem[] {
  const items: SkillItem[] = [];
  const add = (kind: SkillItem["kind"], { name }: Skill) =>
    items.push({ kind, name });
  for (const { skill } of pointers) add("pointer", skill);
  for (const skill of announced) add("announced", skill);
  for (const skill of opened) add("opened", skill);
  if (reminder) add("reminder", reminder.skill);
  if (handover) add("opened", handover.skill);
  return items;
}

export interface Reply {
  /** For the model. */
  text: string;
  /** For the person alone. */
  notice?: string;
}

/** What a command hook prints; empty with nothing to say. */
export function inEnvelope(
  { text, notice }: Reply,
  harness: Harness,
  call: Call,
  payload: Payload,
): string {
  if (harness.envelope === "none") return text;
  const reply = text ? wrap(text, harness, call, payload) : undefined;
  if (!notice) return reply ? jsonLine(reply) : "";
  if (harness.notice === "systemMessage") {
    return jsonLine({ ...reply, systemMessage: notice });
  }
  const progress = jsonLine({ type: "progress", message: notice });
  return reply ? progress + jsonLine(reply) : progress;
}

function wrap(
  text: string,
  { envelope, events, failureEvent, writeReply }: Harness,
  call: Call,
  payload: Payload,
): object {
  const hookEventName = call.hasFailed ? failureEvent : events[call.moment!];
  const value = envelope === "hookSpecificOutput"
    ? { hookEventName, additionalContext: text }
    : text;
  return writeReply?.(payload, text) ?? { [envelope]: value };
}

/** In ASCII, because some harnesses decode each chunk of the pipe apart. */
function jsonLine(value: object): string {
  return `${JSON.stringify(value).replace(/[^\0-~]/g, escapeUnit)}\n`;
}

/** The envelope of the in-process plugins. Another set-up may have added the same text. */
export function appendParagraph(text = "", more: string): string {
  return text.includes(more) ? text : [text, more].filter(Boolean).join("\n\n");
}
