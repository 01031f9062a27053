// Puts a hook into a harness's settings file, whatever its shape, or takes it out.
import { type Harness, signalEvent } from "../harnesses/harness.ts";
import { SIGNAL_ONLY } from "../hook/read_call.ts";
import { isWindows } from "../host/runtime.ts";
import { toJson } from "../text/escape.ts";
import { sameLineEnds } from "../text/lines.ts";
import { committedFields, personalLine } from "./command_line.ts";
import { setupsInText } from "./find.ts";
import { type Items, keptIn, withEntries, withKept } from "./json_settings.ts";
import { loaderModule } from "./loader.ts";
import { writtenKind } from "./released_lines.ts";
import type { CommittedRuntime } from "./runtime.ts";
import type { Hook, Setup } from "./setups.ts";
import { withYamlEntry } from "./yaml_settings.ts";

/** A hook that skillcat writes. */
export interface Written extends Hook {
  kind: "personal" | "committed";
  /** It also runs after each call of a file, shell or skill tool. */
  afterTools?: boolean;
  /** What runs a committed hook. The default is `any`. */
  runtime?: CommittedRuntime;
}

/**
 * The settings with `hook` as our only one of its kind. Undefined stands for no
 * file. Throws when the settings are broken.
 */
export function withHook(
  harness: Harness,
  text: string | undefined,
  hook: Written,
  windows: boolean = isWindows,
): string | undefined {
  const setup = setupOfKind(harness, text, hook.kind);
  const isOurs = ownLines(harness, hook.kind);
  if (harness.settings.shape === "module") {
    if (text?.trim() && !setup) throw new Error("skillcat did not write it");
    return sameLineEnds(loaderModule(harness, hook), text);
  }
  if (harness.settings.shape === "yaml") {
    if (windows && hook.args.some((arg) => arg.includes('"'))) {
      throw new Error(
        `on Windows, ${harness.title} cannot pass a double quote to a hook; put that option in your settings`,
      );
    }
    const command = personalLine(hook, windows ? "none-on-windows" : "none");
    return withYamlEntry(text ?? "", harness.events.prompt!, command, isOurs);
  }

  const kept = text?.trim() ? keptIn(text, isOurs) : [];
  const items = itemsFor(harness, hook, (more) => {
    const fields = hook.kind === "committed"
      ? committedFields(harness, more, hook.runtime ?? "any")
      : personalFields(
        harness,
        { ...hook, args: [...hook.args, ...more] },
        windows,
      );
    const [[key, command]] = Object.entries(fields);
    // A comment must not swallow the brace that closes the harness's pipeline.
    const end = kept.length > 0 && harness.settings.windowsShell === "pipeline"
      ? "\n"
      : "";
    return { ...fields, [key]: withKept(command, kept) + end };
  });
  if (hook.kind === "committed" && harness.guest) {
    const { events } = harness.guest;
    for (const event of Object.values(events)) {
      items[event] = items[harness.events.prompt!];
    }
  }
  // Where the user's own entry already runs this hook, ours would be a second.
  for (const { event, command } of setup?.entries ?? []) {
    if (!isOurs(command)) delete items[event];
  }
  return withEntries(
    text?.trim() ? text : blankFile(harness),
    items,
    isOurs,
    kept,
  );
}

/** The settings with no hook of ours of that kind; undefined if nothing else is left. */
export function withoutHook(
  harness: Harness,
  text: string | undefined,
  kind: Written["kind"],
): string | undefined {
  const setup = setupOfKind(harness, text, kind);
  const isOurs = ownLines(harness, kind);
  if (!text || !setup) return text;
  if (harness.settings.shape === "module") return undefined;
  if (!setup.entries.some(({ command }) => isOurs(command))) return text;
  if (harness.settings.shape === "yaml") {
    return withYamlEntry(text, harness.events.prompt!, undefined, isOurs) ||
      undefined;
  }
  const kept = keptIn(text, isOurs);
  const rest = withEntries(text, {}, isOurs, kept);
  const isBlank = [JSON.stringify(harness.settings.blank), "{}"].includes(
    rest.replace(/\s/g, ""),
  );
  return isBlank && !kept.includes("file") ? undefined : rest;
}

function setupOfKind(
  harness: Harness,
  text: string | undefined,
  kind: Written["kind"],
): Setup | undefined {
  return setupsInText(harness, "", text).find((setup) => setup.kind === kind);
}

/** Returns a test of whether we wrote a command, as a hook of that kind. */
function ownLines(
  harness: Harness,
  kind: Written["kind"],
): (command: string) => boolean {
  return (command) => writtenKind(harness, command) === kind;
}

function blankFile({ settings }: Harness): string {
  return toJson(settings.blank ?? {});
}

function personalFields(
  { settings }: Harness,
  hook: Hook,
  windows: boolean,
): Record<string, string> {
  const key = settings.commandKeys?.[Number(windows)] ?? "command";
  const shell = settings.windowsShell === "pipeline"
    ? "pipeline"
    : "powershell";
  return {
    [key]: personalLine(hook, windows ? shell : "posix"),
    ...windows && settings.onWindows,
  };
}

/** An item for each event. `fieldsFor` gives the command, with more arguments. */
export function itemsFor(
  harness: Harness,
  { args, afterTools }: Pick<Written, "args" | "afterTools">,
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
  // The settings may turn --on-change on later, so a compaction is always told.
  const signal = signalEvent(harness);
  const isPlain = args.includes("--on-change") ||
    compactionSignal === "compaction";
  if (signal && isPlain) items[signal] = item;
  else if (signal && keepsStart) items[signal] = itemOf(SIGNAL_ONLY);
  else if (signal) {
    items[signal] = { matcher: "compact", ...itemOf(SIGNAL_ONLY) };
  }
  if (events.tool && afterTools) {
    items[events.tool] = { matcher: harness.toolMatcher, ...item };
  }
  return items;
}
