// Whether a set-up needs an entry for the event after a tool call. That entry
// starts a process for every such call, so it is written only where it can add something.
import { visible } from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import type { Offer } from "../hook/load.ts";
import { child, isInside } from "../host/paths.ts";
import { directories } from "../project/directories.ts";
import { HarnessView, twinIn } from "../project/harness_view.ts";
import type { Place } from "../project/place.ts";
import { findSkills } from "../project/project.ts";
import { SETTINGS_FILE } from "../settings/file.ts";
import { merge } from "../settings/merge.ts";
import type { Settings } from "../settings/options.ts";
import { withTriggers } from "../settings/triggers.ts";
import type { Skill } from "../skills/skill.ts";
import { readJsonc } from "../text/jsonc.ts";
import type { Setup } from "./setups.ts";

export function hasToolEntry(
  { events }: Harness,
  { entries }: Setup,
): boolean {
  return entries.some(({ event }) => event === events.tool);
}

/** An in-process plugin needs no entry: it listens to tool calls by itself. */
export function takesToolEntry({ events, envelope }: Harness): boolean {
  return Boolean(events.tool) && envelope !== "plugin";
}

/** For a personal hook, which goes by all that it finds on this machine. */
export function needsToolEntry(harness: Harness, offer: Offer): boolean {
  return takesToolEntry(harness) &&
    (restoresAfterTools(harness, offer.options) ||
      pointsAfterTools(harness, offer));
}

export function pointsAfterTools(
  harness: Harness,
  { options, candidates, view }: Offer,
): boolean {
  return Boolean(options.suggest) &&
    hasWorkAfterTools(harness, view, candidates());
}

/** Whether only a tool call can bring the catalogue back after a compaction in mid-turn. */
function restoresAfterTools(
  { compactionSignal, forgetsStart }: Harness,
  { onChange }: Settings,
): boolean {
  return Boolean(onChange && (compactionSignal !== "start" || forgetsStart));
}

/**
 * For a committed hook, given the text of the project's settings. Only the
 * project's own files count, so that `init` writes the same for everyone.
 */
export function teamNeedsToolEntry(
  harness: Harness,
  place: Place,
  settingsText: string,
): boolean {
  const { root } = place;
  const resolved = merge([[
    { kind: "project", name: child(root, SETTINGS_FILE), base: root },
    readJsonc(settingsText) as Settings,
  ]]);
  const { settings } = resolved;
  if (!takesToolEntry(harness)) return false;
  if (restoresAfterTools(harness, settings)) return true;
  if (!settings.suggest) return false;
  const dirs = directories(place, resolved).filter(({ origin }) =>
    origin !== "personal"
  );
  const found = findSkills({ ...place, ...resolved, dirs });
  const view = new HarnessView(harness, place);
  const natives = [
    ...view.nativesOutside(dirs, found),
    ...view.nativesInPlugins(),
  ].map(({ skill }) => skill)
    .filter(({ path }) => isInside(path, root));
  const skills = [...found.skills, ...withTriggers(natives, settings)];
  // The settings may also give triggers to a skill that each user has, as from a plugin.
  const known = [...skills, ...found.excluded].map(({ name }) => name);
  const others = Object.entries(settings.triggers ?? {}).filter(([name]) =>
    !known.includes(name)
  );
  return hasWorkAfterTools(harness, view, visible(skills)) ||
    others.some(([, { files, commands }]) => files?.length || commands?.length);
}

/** Whether a skill has a command, or a glob that the harness does not act on itself. */
function hasWorkAfterTools(
  { native }: Harness,
  view: HarnessView,
  skills: Skill[],
): boolean {
  const twinOf = twinIn(native.honoursPaths ? view.natives() : []);
  return skills.some((skill) => {
    const { files = [], commands = [] } = skill.triggers ?? {};
    const theirs = twinOf(skill)?.skill.paths ?? [];
    return commands.length > 0 || files.some((glob) => !theirs.includes(glob));
  });
}
