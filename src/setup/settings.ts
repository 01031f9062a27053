// Puts a hook into a harness's settings file, whatever its shape, or takes it out.
import { type Harness, signalEvent } from "../harnesses/harness.ts";
import { SIGNAL_ONLY } from "../hook/injection.ts";
import { COMMITTED_HOOK, type Hook, recognise } from "../hook/setups.ts";
import { isWindows } from "../host/runtime.ts";
import { toJson } from "../text/escape.ts";
import { sameLineEnds } from "../text/lines.ts";
import { shellWord } from "../text/shell.ts";
import { committedFields, personalLine } from "./command_line.ts";
import { setupsInText } from "./find.ts";
import { type Items, keptIn, withEntries, withKept } from "./json_settings.ts";
import { withYamlEntry } from "./yaml_settings.ts";

/** A hook that skillcat writes. */
export type Written = Hook & { kind: "personal" | "committed" };

/**
 * The settings with `hook` as our only one of its kind or, given a kind alone,
 * with none. Undefined stands for no file. Throws when the settings are broken.
 */
export function withHook(
  harness: Harness,
  text: string | undefined,
  hook: Written | Written["kind"],
  windows: boolean = isWindows,
): string | undefined {
  const { shape } = harness.settings;
  const [kind, wanted] = typeof hook === "string" ? [hook] : [hook.kind, hook];
  const isOurs = (command: string) =>
    recognise(harness.name, command)?.kind === kind;
  const isThere = setupsInText(harness, "", text).some((setup) =>
    setup.kind === kind
  );
  if (!wanted && !isThere) return text;
  if (shape === "module") {
    if (text?.trim() && !isThere) throw new Error("skillcat did not write it");
    return wanted && sameLineEnds(loader(harness, wanted), text);
  }
  if (shape === "yaml") {
    const command = wanted &&
      (windows
        ? wordsOf(wanted).map(shellWord).join(" ")
        : personalLine(wordsOf(wanted), "none"));
    return withYamlEntry(text ?? "", harness.events.prompt!, command, isOurs) ||
      undefined;
  }

  const blank = toJson(harness.settings.blank ?? {});
  const kept = text?.trim() ? keptIn(text, isOurs) : [];
  const items = wanted
    ? itemsFor(harness, wanted.args, (more) => {
      const fields = wanted.kind === "committed"
        ? committedFields(harness, more)
        : personalFields(harness, [...wordsOf(wanted), ...more], windows);
      const [[key, command]] = Object.entries(fields);
      return { ...fields, [key]: withKept(command, kept) };
    })
    : {};
  const result = withEntries(text?.trim() ? text : blank, items, isOurs, kept);
  return [blank, "{}\n"].includes(result.replaceAll("\r", "")) &&
      !kept.includes("file")
    ? undefined
    : result;
}

function wordsOf({ runner, script, args }: Hook): string[] {
  return [...runner, script, ...args];
}

function personalFields(
  { settings }: Harness,
  words: string[],
  windows: boolean,
): Record<string, string> {
  const key = settings.commandKeys?.[Number(windows)] ?? "command";
  return {
    [key]: personalLine(words, windows ? "powershell" : "posix"),
    ...windows && settings.onWindows,
  };
}

/** An item for each event. `fieldsFor` gives the command, with more arguments. */
export function itemsFor(
  harness: Harness,
  args: string[],
  fieldsFor: (more: string[]) => object,
): Items {
  const { events, compactionSignal, compactsLate, settings } = harness;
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
  const signal = signalEvent(harness);
  if (!signal) return items;

  // The settings may turn --on-change on later, so a compaction is always told.
  const isPlain = args.includes("--on-change") ||
    compactionSignal === "compaction";
  items[signal] = isPlain
    ? item
    : { matcher: "compact", ...compactsLate ? item : itemOf(SIGNAL_ONLY) };
  return items;
}

/** A static import that fails would stop pi from starting. */
function loader({ name }: Harness, { kind, script, args }: Written): string {
  const isCommitted = kind === "committed";
  const hook = isCommitted
    ? { script: `../../${COMMITTED_HOOK}`, args, role: kind }
    : { script, args };
  const load = isCommitted
    ? `const { plugins } = await import(new URL(hook.script, import.meta.url).href);
    return await plugins.${name}(harness, hook);`
    : `const { pathToFileURL } = await import("node:url");
    const plugin = await import(pathToFileURL(hook.script).href);
    return await plugin.default(harness, hook);`;
  return `// Written by "skillcat ${
    isCommitted ? "init" : "install"
  }"; "skillcat uninstall" removes it.
// prettier-ignore
const hook = ${JSON.stringify(hook)};

export default async function skillcat(harness) {
  try {
    ${load}
  } catch (error) {
    console.error("skillcat: no catalogue: " + error.message);
    return {};
  }
}
`;
}
