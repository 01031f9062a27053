// Adds our hook to the text of a harness's settings file, or removes it, whatever the file's format.
import {
  type Document,
  isMap,
  isScalar,
  isSeq,
  parseDocument,
  Scalar,
  visit,
} from "yaml";
import { findCompactionEvent, type Harness } from "../harnesses/harness.ts";
import { SIGNAL_ONLY } from "../hook/read_call.ts";
import { isWindows } from "../host/runtime.ts";
import { getList } from "../text/data.ts";
import { toJson } from "../text/escape.ts";
import { distinctBy } from "../text/group_by.ts";
import { LINE_END, matchLineEnds } from "../text/lines.ts";
import {
  buildCommittedFields,
  buildLineWithShell,
  buildPersonalFields,
  type Hook,
} from "./command_line.ts";
import {
  isSameJson,
  parseStrictly,
  withoutValue,
  withValue,
} from "./edit_jsonc.ts";
import { buildLoader } from "./loader.ts";
import { recogniseCommand } from "./recognise.ts";
import {
  listHookEntries,
  listItemEntries,
  parseSetups,
  readEntryCommand,
} from "./setups.ts";

/** Our item in each event's list. An item is an entry, or a group of entries. */
type EventItems = Record<string, object>;

/** Returns the settings with `hook` in place of our others of its kind. Throws when they are broken. */
export function withHook(
  harness: Harness,
  text = "",
  hook: Hook,
  windows: boolean = isWindows,
): string {
  const { name, events, guest, settings } = harness;
  const setup = parseSetups(harness, text).find(({ kind }) =>
    kind === hook.kind
  );
  if (settings.shape === "module") {
    if (text.trim() && !setup) throw new Error("skillcat did not write it");
    return matchLineEnds(buildLoader(name, hook), text);
  }
  const isOurs = (command: string) => {
    const found = recogniseCommand(name, command);
    return found?.kind === hook.kind && found.isOurs;
  };
  if (settings.shape === "yaml" && hook.kind === "personal") {
    const line = buildLineWithShell(harness, hook, windows);
    return withYamlEntry(text, events.prompt!, line, isOurs);
  }

  const items = buildEventItems(harness, (extraArgs) => {
    if (hook.kind === "committed") {
      return buildCommittedFields(harness, hook.runtime, extraArgs);
    }
    const args = [...hook.args, ...extraArgs];
    return buildPersonalFields(harness, { ...hook, args }, windows);
  });
  if (hook.kind === "committed" && guest) {
    for (const event of Object.values(guest.events)) {
      items[event] = items[events.prompt!];
    }
  }
  // Where the user's own entry already runs this hook, ours would run it twice.
  for (const { event, isOurs } of setup?.entries ?? []) {
    if (!isOurs) delete items[event];
  }
  const json = text.trim() ? text : toJson(settings.blank ?? {});
  return withJsonEntries(json, items, isOurs);
}

/** Returns the settings without our entries, or undefined if nothing else is left. */
export function withoutHooks(
  harness: Harness,
  text: string | undefined,
): string | undefined {
  const { name, events, settings: { shape, blank } } = harness;
  if (!text || !parseSetups(harness, text).some(({ isOurs }) => isOurs)) {
    return text;
  }
  if (shape === "module") return undefined;
  const isOurs = (command: string) =>
    Boolean(recogniseCommand(name, command)?.isOurs);
  const rest = shape === "yaml"
    ? withYamlEntry(text, events.prompt!, undefined, isOurs)
    : withJsonEntries(text, {}, isOurs);
  const blanks = [JSON.stringify(blank), "{}", ""];
  return blanks.includes(rest.replace(/\s/g, "")) ? undefined : rest;
}

/**
 * Builds an item for each event that the hook answers. `buildFields` gives an entry's
 * command. The items do not depend on the options, because those may change later.
 */
export function buildEventItems(
  harness: Harness,
  buildFields: (extraArgs: string[]) => object,
): EventItems {
  const { events, compactionSignal, keepsStart, settings } = harness;
  const buildItem = (...extraArgs: string[]) => {
    const timeout = settings.timeout ?? 10;
    const entry = { type: "command", ...buildFields(extraArgs), timeout };
    return settings.shape === "groups" ? { hooks: [entry] } : entry;
  };
  const item = buildItem();
  const items: EventItems = { [events.prompt ?? events.start!]: item };
  if (events.subagent) items[events.subagent] = item;
  if (events.stop) items[events.stop] = item;
  const signal = findCompactionEvent(harness);
  if (signal) {
    if (compactionSignal === "compaction") items[signal] = item;
    else if (keepsStart) items[signal] = buildItem(SIGNAL_ONLY);
    else items[signal] = { matcher: "compact", ...buildItem(SIGNAL_ONLY) };
  }
  for (const event of [events.tool, harness.failureEvent]) {
    if (event) {
      items[event] = {
        matcher: Object.keys(harness.tools!).join("|"),
        ...item,
      };
    }
  }
  return items;
}

/** Each edit parses the whole file again, so a cloned project could otherwise make us hang. */
const MAX_OWN_ENTRIES = 50;

/**
 * Makes `wanted` our only items. One that exists is changed in place, because
 * Codex ties the user's approval of each entry to its position.
 */
function withJsonEntries(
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
    const item = getList(data, "hooks", event)[itemIndex] as object;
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

/** Makes `command` our only entry for an event. Without a command, it removes our entries. */
function withYamlEntry(
  text: string,
  event: string,
  command: string | undefined,
  isOurs: (command: string) => boolean,
): string {
  const source = text.split(LINE_END).join("\n");
  // With this schema each value is text, and so is written back as it was.
  const document = parseDocument(source, { schema: "failsafe" });
  if (document.errors.length > 0) throw document.errors[0];
  const comments = collectYamlComments(document);
  const hooks = getOrCreateNode(document, ["hooks"], {});
  const list = isMap(hooks) && getOrCreateNode(document, ["hooks", event], []);
  if (!isMap(hooks) || !isSeq(list)) {
    throw new Error(`"hooks.${event}" must be a list, and not an alias of one`);
  }
  const readCommand = (item: unknown) =>
    isMap(item) ? `${item.get("command")}` : "";
  const ours = list.items.map(readCommand).filter(isOurs);
  if (ours.join() === (command ?? "")) return text;

  list.items = list.items.filter((item) => !isOurs(readCommand(item)));
  if (command) {
    const quoted = Object.assign(new Scalar(command), { type: "QUOTE_DOUBLE" });
    list.add(document.createNode({ command: quoted, timeout: "10" }));
  }
  if (list.items.length === 0) hooks.delete(event);
  if (hooks.items.length === 0) document.delete("hooks");
  // The comments of what was removed go to the end.
  const kept = collectYamlComments(document);
  const lost = comments.filter((comment) => !kept.includes(comment));
  document.comment = lost.concat(document.comment ?? []).join("\n");
  const result = document.toString({
    lineWidth: 0,
    flowCollectionPadding: false,
  });
  // The library writes an empty document as `{}`.
  return matchLineEnds(result.replace(/\n?^\{\}\n/m, ""), text);
}

/** Returns the node at a path. If it is missing or null, `empty` is put there first. */
function getOrCreateNode(
  document: Document,
  path: string[],
  empty: object,
): unknown {
  const node = document.getIn(path, true) ?? new Scalar("");
  if (!isScalar(node) || !/^(?:|~|null)$/i.test(`${node.value}`)) return node;
  const created = document.createNode(empty);
  created.commentBefore = node.commentBefore ?? node.comment;
  document.setIn(path, created);
  return created;
}

function collectYamlComments(document: Document): string[] {
  const comments: (string | null | undefined)[] = [];
  visit(document, {
    Node: (_, node) => void comments.push(node.commentBefore, node.comment),
  });
  return comments.filter((comment) => typeof comment === "string");
}
