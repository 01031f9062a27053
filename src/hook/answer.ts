// Step 5: makes the text, saves it in the memory, and wraps it for the harness.
import { renderHandover } from "../catalogue/handover.ts";
import type { Language } from "../catalogue/layout.ts";
import { renderPointers } from "../catalogue/pointers.ts";
import type {
  Harness,
  HarnessCall,
  Moment,
  Payload,
} from "../harnesses/harness.ts";
import type { Skill } from "../skills/skill.ts";
import { escapeUnit } from "../text/escape.ts";
import type { Decision } from "./decide.ts";
import {
  dropRepeats,
  isList,
  isNeverInTranscript,
  markText,
  type SentList,
  type SkillItem,
} from "./items.ts";
import type { HookContext } from "./load.ts";
import type { Pointing } from "./pointing.ts";
import type { HookCall } from "./read_call.ts";
import type { Conversation } from "./recall.ts";
import { digestToolUse } from "./tool_use.ts";
import { warnAboutMemory } from "./warn.ts";

export interface Reply {
  /** This goes to the model. */
  text: string;
  /** This is shown only to the person. */
  notice?: string;
}

/** Returns the text to add: the catalogue's lines, and then the pointers or a handover. */
export function answer(
  decision: Decision,
  call: HookCall,
  { options }: HookContext,
  conversation?: Conversation,
): string {
  const lines = decision.list?.lines ?? "";
  const pointing = renderPointing(decision, call.moment, options.lang);
  try {
    if (conversation) {
      const list = remember(decision, call, conversation);
      const isRepeat = list && wasJustSentByAnother(list, conversation);
      return isRepeat ? pointing : lines + pointing;
    }
  } catch (error) {
    warnAboutMemory(error);
  }
  // A pointer that cannot be remembered would come again after every tool call.
  return call.moment === "tool" && call.conversation ? "" : lines + pointing;
}

export function renderPointing(
  { pointers, reminder, handover }: Pointing,
  moment: Moment,
  lang: Language = "en",
): string {
  const occasion = moment === "tool" ? "tool" : "prompt";
  let text = renderPointers(pointers, occasion, lang);
  if (reminder) text += renderPointers([reminder], "reminder", lang);
  if (handover) text += renderHandover(handover, lang);
  return text;
}

/** Saves a decision in the conversation's memory, and returns its list as it was saved. */
function remember(
  decision: Decision,
  { sender, use }: HookCall,
  { file, memory, hasTranscript }: Conversation,
): SentList | undefined {
  let list: SentList | undefined;
  if (decision.list) {
    const { lines, ...rest } = decision.list;
    list = { ...rest, sender, mark: markText(lines) };
  }
  const skillItems = listSkillItems(decision);
  const items = list ? [list, ...skillItems] : skillItems;
  const lasting = hasTranscript ? items.filter(isNeverInTranscript) : items;
  const answered = memory.answered?.slice() ?? [];
  const hasPointed = skillItems.length > decision.opened.length;
  if (use && hasPointed) answered.push({ key: digestToolUse(use), sender });
  file.write({
    ...memory,
    sent: dropRepeats([...memory.sent, ...lasting], (item) => item),
    recent: dropRepeats([...memory.recent, ...items], (item) => item),
    answered,
  });
  if (hasTranscript && list?.version) file.addProjectList(list);
  return list;
}

function listSkillItems(
  { pointers, reminder, handover, announced = [], opened }: Pointing,
): SkillItem[] {
  const items: SkillItem[] = [];
  const add = (kind: SkillItem["kind"], { name }: Skill) =>
    items.push({ kind, name });
  for (const { skill } of pointers) add("pointer", skill);
  for (const skill of announced) add("announced", skill);
  for (const skill of opened) add("opened", skill);
  if (reminder) add("reminder", reminder.skill);
  // A skill whose text is sent counts as opened.
  if (handover) add("opened", handover.skill);
  return items;
}

function wasJustSentByAnother(
  { sender, mark }: SentList,
  { memory }: Conversation,
): boolean {
  return memory.recent.filter(isList).some((other) =>
    other.sender !== sender && other.mark.digest === mark.digest
  );
}

/** Returns what a command hook prints, which is empty when it has nothing to say. */
export function formatReply(
  { text, notice }: Reply,
  harness: Harness,
  call: HarnessCall,
  payload: Payload,
): string {
  if (harness.envelope === "none") return text;
  const reply = text ? wrapInEnvelope(text, harness, call, payload) : undefined;
  if (notice && harness.notice === "systemMessage") {
    return toAsciiJson({ ...reply, systemMessage: notice });
  }
  const line = reply ? toAsciiJson(reply) : "";
  if (!notice) return line;
  return toAsciiJson({ type: "progress", message: notice }) + line;
}

function wrapInEnvelope(
  text: string,
  { envelope, events, failureEvent, writeReply }: Harness,
  call: HarnessCall,
  payload: Payload,
): object {
  const special = writeReply?.(payload, text);
  if (special) return special;
  if (envelope !== "hookSpecificOutput") return { [envelope]: text };
  const hookEventName = call.hasFailed ? failureEvent : events[call.moment!];
  return { hookSpecificOutput: { hookEventName, additionalContext: text } };
}

/** The line is in ASCII, because some harnesses decode each chunk of the pipe separately. */
function toAsciiJson(value: object): string {
  return `${JSON.stringify(value).replace(/[^\0-~]/g, escapeUnit)}\n`;
}

/** Adds an in-process plugin's text, unless another set-up has added the same already. */
export function appendParagraph(text = "", more: string): string {
  return text.includes(more) ? text : [text, more].filter(Boolean).join("\n\n");
}
