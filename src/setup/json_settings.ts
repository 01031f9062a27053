// The hook entries in a harness's settings, and ours among those in JSON.
import type { HookEntry } from "../harnesses/files.ts";
import { compare } from "../text/compare.ts";
import { distinctBy } from "../text/group_by.ts";
import { isMapping, listAt, textAt, valueAt } from "../text/mapping.ts";
import { shellWord } from "../text/shell.ts";
import { readStrictly, withoutValue, withValue } from "./jsonc.ts";

/** What each event's list should hold of ours. */
export type Items = Record<string, object>;

/** Every hook entry in parsed settings, flat or in groups. */
export function entriesIn(data: unknown): Omit<HookEntry, "path">[] {
  const events = valueAt(data, "hooks");
  return Object.keys(isMapping(events) ? events : {}).flatMap((event) =>
    listAt(events, event).flatMap((group, groupAt) =>
      membersOf(group).map((entry, at) => ({
        event,
        command: commandOf(entry),
        position: [groupAt, at],
        timeout: valueAt(entry, "timeout"),
      }))
    )
  );
}

function membersOf(group: unknown): unknown[] {
  return valueAt(group, "hooks") ? listAt(group, "hooks") : [group];
}

function commandOf(entry: unknown): string {
  const line = ["command", "bash", "powershell", "exec"]
    .map((key) => textAt(entry, key)).find(Boolean) ?? "";
  const args = listAt(entry, "args").map((arg) => shellWord(String(arg)));
  return [line, ...args].join(" ");
}

/** Each edit reads the whole file again, and a cloned project is untrusted. */
const MAX_ENTRIES = 50;

/**
 * Makes `wanted` our only entries. One that is there is changed where it
 * stands, because Codex ties the approval of each entry to its position.
 */
export function withEntries(
  text: string,
  wanted: Items,
  isOurs: (command: string) => boolean,
): string {
  const data = readStrictly(text);
  const ours = entriesIn(data).filter(({ command }) => isOurs(command));
  if (ours.length > MAX_ENTRIES) {
    throw new Error(`over ${MAX_ENTRIES} of its entries run skillcat's hook`);
  }
  const all = ours.map(({ event, position: [groupAt, at] }) => {
    const group = listAt(data, "hooks", event)[groupAt] as object;
    const members = membersOf(group);
    const isShared = !members.map(commandOf).every(isOurs);
    const item = isShared ? { ...group, hooks: [members[at]] } : group;
    const path = ["hooks", event, groupAt, ...isShared ? ["hooks", at] : []];
    return { event, path, isShared, isRight: isSame(item, wanted[event]) };
  });
  const found = distinctBy(all, ({ path }) => path.join());
  // An item is a whole group, so it cannot replace one entry of a shared group.
  const kept = distinctBy(found, ({ event }) => event)
    .filter(({ event }) => Object.hasOwn(wanted, event))
    .filter(({ isShared, isRight }) => isRight || !isShared);
  for (const entry of found.toReversed()) {
    const { event, path, isRight } = entry;
    if (!kept.includes(entry)) text = withoutValue(text, path);
    else if (!isRight) text = withValue(text, path, wanted[event]);
  }
  for (const [event, item] of Object.entries(wanted)) {
    if (kept.some((entry) => entry.event === event)) continue;
    text = withValue(text, ["hooks", event, -1], item);
  }
  return text;
}

/** Whether two values mean the same, whatever the order of their keys. */
export function isSame(a: unknown, b: unknown): boolean {
  const byKey = ([a]: [string, unknown], [b]: [string, unknown]) =>
    compare(a, b);
  const sorted = (_: string, value: unknown) =>
    isMapping(value)
      ? Object.fromEntries(Object.entries(value).sort(byKey))
      : value;
  return JSON.stringify(a, sorted) === JSON.stringify(b, sorted);
}
