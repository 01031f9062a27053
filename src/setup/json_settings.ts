// Lists the hook entries in a harness's settings, and edits ours in JSON settings.
import type { HookEntry } from "../harnesses/files.ts";
import { compare } from "../text/compare.ts";
import { distinctBy } from "../text/group_by.ts";
import { isMapping, listAt, textAt, valueAt } from "../text/mapping.ts";
import { shellWord } from "../text/shell.ts";
import { parseStrictly, withoutValue, withValue } from "./edit_jsonc.ts";

/** Our item in each event's list. An item is an entry, or a group of entries. */
export type EventItems = Record<string, object>;

/** Lists every hook entry in parsed settings, whether it is in a group or not. */
export function listHookEntries(data: unknown): Omit<HookEntry, "path">[] {
  const events = valueAt(data, "hooks");
  return Object.keys(isMapping(events) ? events : {}).flatMap((event) =>
    listAt(events, event).flatMap((item, itemIndex) =>
      listItemEntries(item).map((entry, entryIndex) => ({
        event,
        command: readEntryCommand(entry),
        position: [itemIndex, entryIndex],
        timeout: valueAt(entry, "timeout"),
      }))
    )
  );
}

function listItemEntries(item: unknown): unknown[] {
  return valueAt(item, "hooks") ? listAt(item, "hooks") : [item];
}

function readEntryCommand(entry: unknown): string {
  const line = ["command", "bash", "powershell", "exec"]
    .map((key) => textAt(entry, key)).find(Boolean) ?? "";
  const args = listAt(entry, "args").map((arg) => shellWord(String(arg)));
  return [line, ...args].join(" ");
}

/** Each edit parses the whole file again, so a cloned project could otherwise make us hang. */
const MAX_OWN_ENTRIES = 50;

/**
 * Makes `wanted` our only items. One that exists is changed in place, because
 * Codex ties the user's approval of each entry to its position.
 */
export function withJsonEntries(
  text: string,
  wanted: EventItems,
  isOurs: (command: string) => boolean,
): string {
  const data = parseStrictly(text);
  const entries = listHookEntries(data).filter(({ command }) =>
    isOurs(command)
  );
  if (entries.length > MAX_OWN_ENTRIES) {
    throw new Error(
      `over ${MAX_OWN_ENTRIES} of its entries run skillcat's hook`,
    );
  }
  const places = entries.map(({ event, position: [itemIndex, entryIndex] }) => {
    const item = listAt(data, "hooks", event)[itemIndex] as object;
    const members = listItemEntries(item);
    // In a group that also holds entries of the user's, only our entry is ours to change.
    const isShared = !members.map(readEntryCommand).every(isOurs);
    const path = ["hooks", event, itemIndex];
    if (isShared) path.push("hooks", entryIndex);
    const ourPart = isShared ? { ...item, hooks: [members[entryIndex]] } : item;
    return {
      event,
      path,
      isShared,
      isRight: isSameJson(ourPart, wanted[event]),
    };
  });
  const found = distinctBy(places, ({ path }) => path.join());
  // A wanted item is a whole group, so it cannot replace one entry of a shared group.
  const kept = distinctBy(found, ({ event }) => event)
    .filter(({ event }) => Object.hasOwn(wanted, event))
    .filter(({ isShared, isRight }) => isRight || !isShared);
  // Going backwards keeps the paths of the earlier ones valid.
  for (const place of found.toReversed()) {
    const { event, path, isRight } = place;
    if (!kept.includes(place)) text = withoutValue(text, path);
    else if (!isRight) text = withValue(text, path, wanted[event]);
  }
  for (const [event, item] of Object.entries(wanted)) {
    if (kept.some((place) => place.event === event)) continue;
    text = withValue(text, ["hooks", event, -1], item);
  }
  return text;
}

/** Whether two values are equal, whatever the order of their keys. */
export function isSameJson(a: unknown, b: unknown): boolean {
  const sortKeys = (_: string, value: unknown) => {
    if (!isMapping(value)) return value;
    return Object.fromEntries(
      Object.entries(value).sort(([x], [y]) => compare(x, y)),
    );
  };
  return JSON.stringify(a, sortKeys) === JSON.stringify(b, sortKeys);
}
