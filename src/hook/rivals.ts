// A personal installation, a committed set-up and the plugin may all be present.
// Each gives way to those before it in that order, so the text is sent once.
import type { Harness, Moment } from "../harnesses/harness.ts";
import { absolute, resolve } from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { peek } from "../host/read.ts";
import { parseFlags } from "../settings/flags.ts";
import { filesOf } from "../project/harness_files.ts";
import type { Settings } from "../settings/options.ts";
import { locate, type Place } from "../project/place.ts";
import {
  HOOK_FLAGS,
  type Injection,
  type Origin,
  prepare,
} from "./injection.ts";
import { setupInModule } from "./loaders.ts";
import {
  COMMITTED_HOOK,
  settingsPaths,
  type Setup,
  setupsIn,
} from "./setups.ts";

export type Role = "committed" | "plugin";

export const PLUGIN_DEFAULTS: Settings = {
  onChange: true,
  suggest: true,
  guess: "unseen",
};

/** The set-ups that will answer this call in our place. */
function rivalsOf(
  role: Role,
  harness: Harness,
  place: Place,
  moment: Moment,
): Setup[] {
  const files = filesOf(harness, place, []);
  const { root, cwd, start = cwd } = place;
  const paths = settingsPaths(harness, root);
  const isRead = !harness.settings.rootOnly || files.isSame(start, root);
  const own = [
    envIfAllowed(HOME) && paths.user,
    (isRead || harness.settings.projectAnywhere) && paths.project,
    isRead && paths.shared,
  ].filter((path) => typeof path === "string");
  const all = [...new Set(own)].flatMap((path) =>
    harness.settings.shape === "module"
      ? (files.data(path, "skillcat", (text) => setupInModule(path, text)) as
        | Setup
        | undefined) ?? []
      : setupsIn(harness.name, path, files.data(path, "skillcat"))
  );

  const events = [
    harness.events[moment],
    moment === "prompt" && harness.formerEvent,
  ];
  return all.filter(({ kind, script, entries }) => {
    // A module may be too old to answer a tool call. If both do, only one can claim a pointer.
    const answers = (entries.length === 0 && moment !== "tool") ||
      entries.some((entry) =>
        events.includes(entry.event) && !harness.isPassedOver?.(files, entry)
      );
    if (kind === "committed") {
      return answers && role === "plugin" &&
        peek(resolve(root, COMMITTED_HOOK));
    }
    return answers && (kind === "manual" || peek(script));
  });
}

/**
 * Like {@linkcode prepare}, without what the rivals send. Undefined when they
 * send it all, as does any that names no directories.
 */
export function prepareAs(
  role: Role | undefined,
  harness: Harness,
  args: string[],
  moment: Moment,
  origin: Origin,
): Injection | undefined {
  if (!role) return prepare(harness, args, origin);
  const place = locate(absolute(origin.folders?.[0] ?? "."), origin.start);
  const rivals = rivalsOf(role, harness, place, moment);
  if (
    rivals.some(({ args }) =>
      parseFlags(args, HOOK_FLAGS).operands.length === 0
    )
  ) return undefined;
  const defaults = role === "plugin" ? PLUGIN_DEFAULTS : {};
  const injection = prepare(harness, args, { ...origin, defaults });
  const theirs = rivals.map(({ args }) =>
    prepare(harness, args, { ...origin, defaults: {} })
  );
  const sent = new Set(
    theirs.flatMap(({ catalogue }) => catalogue.skills.map(({ name }) => name)),
  );
  injection.catalogue.skills = injection.catalogue.skills.filter(({ name }) =>
    !sent.has(name)
  );
  if (theirs.some(({ options }) => options.suggest)) {
    injection.options.suggest = false;
  }
  // The plugin's entries serve two harnesses, so they cannot carry this flag.
  if (role === "plugin" && moment === "start" && !harness.compactsLate) {
    injection.options.signalOnly = true;
  }
  return injection;
}
