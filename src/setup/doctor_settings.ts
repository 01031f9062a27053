// What doctor says of the settings.
import { shortPath } from "../host/paths.ts";
import { RULES } from "../lint/rules/all.ts";
import type { Project } from "../project/project.ts";
import { SETTINGS_FILE, type SettingsFault } from "../project/settings/file.ts";
import { SETTING_NAMES, settingOf } from "../project/settings/options.ts";
import { expand } from "../skills/path_globs.ts";
import { didYouMean, nearest } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { plural } from "../text/plural.ts";
import { bad, type Check, note } from "./check.ts";

export function checkSettings(
  project: Project,
  broken: SettingsFault[],
  verbose: boolean,
): Check[] {
  const { settings, sources, root, file } = project;
  const ids = RULES.map(({ id }) => id);
  const slips = Object.keys(settings.severities ?? {})
    .filter((id) => !ids.includes(id) && nearest(id, ids));
  const idle = (sources.dirs?.kind === "project" ? settings.dirs! : [])
    .filter((glob) => expand(glob, root).length === 0);
  const isRead = Object.values(sources).some(({ kind }) => kind === "project");
  return [
    ...broken.map(({ message, spoils }) =>
      bad(
        message,
        `Commands stop on this, and hooks go on without the ${spoils}.`,
      )
    ),
    {
      mark: isRead ? "good" : "note",
      text: file
        ? `${file}${isRead ? "" : ": nothing is taken from it"}`
        : `No ${SETTINGS_FILE}; the project's root is ${root}`,
      details: describeValues(project, verbose),
    },
    ...slips.map((id) => {
      const path = shortPath(sources.severities!.name);
      return bad(`${path}: Unknown rule ${quote(id)}${didYouMean(id, ids)}`);
    }),
    ...idle.map((glob) => note(`${quote(glob)} in "dirs" matches no folder`)),
  ];
}

/** Those that differ from their defaults, or all. A source is named unless it is the project's file. */
function describeValues(
  { settings, sources }: Project,
  verbose: boolean,
): string[] {
  return SETTING_NAMES.flatMap((name) => {
    const { key, default: usual } = settingOf(name);
    const value = settings[name] ?? usual;
    const json = JSON.stringify(value) ?? "none";
    if (!verbose && json === (JSON.stringify(usual) ?? "none")) return [];
    const shown = name === "triggers" && !verbose
      ? `for ${plural(Object.keys(value!).length, "skill")}`
      : json;
    const source = sources[name];
    if (source?.kind === "project" && !verbose) return `${key}: ${shown}`;
    const origin = source ? source.name || "the command line" : "default";
    return `${key}: ${shown} (${origin})`;
  });
}
