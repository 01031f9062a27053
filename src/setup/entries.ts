// Puts a hook into a harness's settings file, whatever its shape, or takes it out.
import { type Harness, signalEvent } from "../harnesses/harness.ts";
import { SIGNAL_ONLY } from "../hook/read_call.ts";
import { isWindows } from "../host/runtime.ts";
import { toJson } from "../text/escape.ts";
import { sameLineEnds } from "../text/lines.ts";
import {
  committedFields,
  type Hook,
  personalFields,
  shellLessLine,
} from "./command_line.ts";
import { type Items, withEntries } from "./json_settings.ts";
import { loaderModule } from "./loader.ts";
import { recognise } from "./recognise.ts";
import { setupsInText } from "./setups.ts";
import { withYamlEntry } from "./yaml_settings.ts";

/** The settings with `hook` as our only one of its kind. Throws when they are broken. */
export function withHook(
  harness: Harness,
  text = "",
  hook: Hook,
  windows: boolean = isWindows,
): string {
  const { name, events, guest, settings } = harness;
  const setup = setupsInText(harness, "", text)
    .find(({ kind }) => kind === hook.kind);
  if (settings.shape === "module") {
    if (text.trim() && !setup) throw new Error("skillcat did not write it");
    return sameLineEnds(loaderModule(name, hook), text);
  }
  const isOurs = (command: string) => {
    const found = recognise(name, command);
    return found?.kind === hook.kind && found.isOurs;
  };
  if (settings.shape === "yaml" && hook.kind === "personal") {
    const line = shellLessLine(harness, hook, windows);
    return withYamlEntry(text, events.prompt!, line, isOurs);
  }

  const items = itemsFor(
    harness,
    (more) =>
      hook.kind === "committed"
        ? committedFields(harness, more, hook.runtime)
        : personalFields(
          harness,
          { ...hook, args: [...hook.args, ...more] },
          windows,
        ),
  );
  if (hook.kind === "committed" && guest) {
    for (const event of Object.values(guest.events)) {
      items[event] = items[events.prompt!];
    }
  }
  // Where the user's own entry already runs this hook, ours would be a second.
  for (const { event, isOurs } of setup?.entries ?? []) {
    if (!isOurs) delete items[event];
  }
  const start = text.trim() ? text : toJson(settings.blank ?? {});
  return withEntries(start, items, isOurs);
}

/** The settings with no entry of ours; undefined if nothing else is left. */
export function withoutHooks(
  harness: Harness,
  text: string | undefined,
): string | undefined {
  const { name, events, settings: { shape, blank } } = harness;
  const hasOurs = setupsInText(harness, "", text).some(({ isOurs }) => isOurs);
  if (!text || !hasOurs) return text;
  if (shape === "module") return undefined;
  const isOurs = (command: string) => Boolean(recognise(name, command)?.isOurs);
  const rest = shape === "yaml"
    ? withYamlEntry(text, events.prompt!, undefined, isOurs)
    : withEntries(text, {}, isOurs);
  const isBlank = [JSON.stringify(blank), "{}", ""].includes(
    rest.replace(/\s/g, ""),
  );
  return isBlank ? undefined : rest;
}

/** An item for each event. `fieldsFor` gives the command, with more arguments. */
export function itemsFor(
  harness: Harness,
  fieldsFor: (more: string[]) => object,
): Items {
  const { events, compactionSignal, keepsStart, settings } = harness;
  const itemOf = (...more: string[]) => {
    const entry = {
      type: "command",
      ...fieldsFor(more),
      timeout: settings.timeout ?? 10,
    };
    return settings.shape === "groups" ? { hooks: [entry] } : entry;
  };
  const item = itemOf();
  const items: Items = { [events.prompt ?? events.start!]: item };
  if (events.subagent) items[events.subagent] = item;
  if (events.stop) items[events.stop] = item;
  // The entries do not depend on the options, which the settings may change later.
  const signal = signalEvent(harness);
  if (signal && compactionSignal === "compaction") items[signal] = item;
  else if (signal && keepsStart) items[signal] = itemOf(SIGNAL_ONLY);
  else if (signal) {
    items[signal] = { matcher: "compact", ...itemOf(SIGNAL_ONLY) };
  }
  for (const event of [events.tool, harness.failureEvent]) {
    if (event) items[event] = { matcher: harness.toolMatcher, ...item };
  }
  return items;
}
