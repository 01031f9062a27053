// Step 5: makes the text, notes it in the memory, and wraps it for the harness.
import { renderPointers } from "../catalogue/pointers.ts";
import type { Call, Harness, Payload } from "../harnesses/harness.ts";
import { escapeUnit } from "../text/escape.ts";
import type { Decision } from "./decide.ts";
import { isList, type Item, markOf, withoutRepeats } from "./items.ts";
import type { Offer } from "./load.ts";
import type { HookCall } from "./read_call.ts";
import type { Conversation } from "./recall.ts";
import { warnOfMemory } from "./warn.ts";

const NO_SKILLS = {
  en: "The catalogue of skills is now empty. Disregard the earlier one.\n",
  ru: "Каталог скиллов теперь пуст. Прежний каталог больше не действует.\n",
};

/** The text to add: the catalogue's lines, then the pointers. */
export function answer(
  { list, pointers, opened }: Decision,
  { moment, sender, conversation: id }: HookCall,
  { options: { lang = "en" } }: Offer,
  conversation?: Conversation,
): string {
  const lines = list?.kind === "empty" ? NO_SKILLS[lang] : list?.lines ?? "";
  const pointing = renderPointers(pointers, lang);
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
  const items: Item[] = [
    ...sentList ? [sentList] : [],
    ...pointers.map(({ skill }): Item => ({
      kind: "pointer",
      name: skill.name,
    })),
    ...opened.map(({ name }): Item => ({ kind: "opened", name })),
  ];
  try {
    file.write({
      ...memory,
      sent: hasRecord
        ? []
        : withoutRepeats([...memory.sent, ...items], (item) => item),
      recent: withoutRepeats([...memory.recent, ...items], (item) => item),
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

export function inEnvelope(
  text: string,
  { envelope, events, failureEvent, writeReply }: Harness,
  call: Call,
  payload: Payload,
): string {
  if (envelope === "none") return text;
  const hookEventName = call.hasFailed ? failureEvent : events[call.moment!];
  const value = envelope === "hookSpecificOutput"
    ? { hookEventName, additionalContext: text }
    : text;
  const json = JSON.stringify(
    writeReply?.(payload, text) ?? { [envelope]: value },
  );
  // In ASCII, because some harnesses decode each chunk of the pipe apart.
  return `${json.replace(/[^\0-~]/g, escapeUnit)}\n`;
}

/** The envelope of the in-process plugins. Another set-up may have added the same text. */
export function appendParagraph(text = "", more: string): string {
  return text.includes(more) ? text : [text, more].filter(Boolean).join("\n\n");
}
