// Adds our hook to the text of a harness's settings file, or removes it, whatever the file's format.
import { type Harness, signalEvent } from "../harnesses/harness.ts";
import { SIGNAL_ONLY } from "../hook/read_call.ts";
import { isWindows } from "../host/runtime.ts";
import { toJson } from "../text/escape.ts";
import { sameLineEnds } from "../text/lines.ts";
import {
  buildCommittedFields,
  buildLineWithShell,
  buildPersonalFields,
  type Hook,
} from "./command_line.ts";
import { type EventItems, withJsonEntries } from "./json_settings.ts";
import { buildLoader } from "./loader.ts";
import { recogniseCommand } from "./recognise.ts";
import { parseSetups } from "./setups.ts";
import { withYamlEntry } from "./yaml_settings.ts";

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
    return sameLineEnds(buildLoader(name, hook), text);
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
  const signal = signalEvent(harness);
  if (signal) {
    if (compactionSignal === "compaction") items[signal] = item;
    else if (keepsStart) items[signal] = buildItem(SIGNAL_ONLY);
    else items[signal] = { matcher: "compact", ...buildItem(SIGNAL_ONLY) };
  }
  for (const event of [events.tool, harness.failureEvent]) {
    if (event) items[event] = { matcher: harness.toolMatcher, ...item };
  }
  return items;
}
