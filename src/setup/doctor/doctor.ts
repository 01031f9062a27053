// Finds out why the catalogue, or a skill, does not reach the model. It runs none of the project's code.
import { DEFAULT_BUDGET } from "../../catalogue/budget.ts";
import { type RenderOptions, visibleSkills } from "../../catalogue/render.ts";
import { shortPath } from "../../host/paths.ts";
import { errorMessage } from "../../host/runtime.ts";
import { RULES } from "../../lint/rules/all.ts";
import {
  findSkills,
  openProject,
  type Project,
  type ScanOptions,
} from "../../project/project.ts";
import {
  SETTINGS_FILE,
  type SettingsFault,
} from "../../project/settings/file.ts";
import { getSetting, SETTING_NAMES } from "../../project/settings/options.ts";
import { chooseTicketsPath } from "../../project/writing.ts";
import { expandDirectoryGlob } from "../../skills/path_globs.ts";
import type { SkillSet } from "../../skills/scan.ts";
import { didYouMean, findClosestName } from "../../text/did_you_mean.ts";
import { quote } from "../../text/escape.ts";
import { plural } from "../../text/format.ts";
import { readTicketsFolder } from "../../tickets/folder.ts";
import { formatRipeNotice } from "../../tickets/ripe_notice.ts";
import {
  badCheck,
  type Check,
  collapseNotes,
  describeCuts,
  diagnosticToCheck,
  goodCheck,
  listWithLabel,
  noteCheck,
} from "./check.ts";
import { checkHooks } from "./hooks.ts";
import {
  checkDirectories,
  checkLeftOut,
  checkSkills,
  mergeScans,
} from "./skills.ts";

/** Returns the checks under the title of each section. `dirs` are the directories that the user named. */
export function runDoctor(
  dirs: string[],
  { verbose = false, ...flags }: ScanOptions & RenderOptions & {
    verbose?: boolean;
  },
): Record<string, Check[]> {
  const faults: SettingsFault[] = [];
  const project = openProject(dirs, flags, {
    onBroken: (fault) => faults.push(fault),
  });
  const found = findSkills(project);
  const hooks = checkHooks(project, visibleSkills(found.skills), verbose);
  // A hook that was given its own directories sees skills that the commands do not.
  const hookScans = dirs.length > 0 ? [] : hooks.contexts;
  const scan = mergeScans([{ project, found }, ...hookScans], verbose);
  return {
    Settings: checkSettings(project, faults, verbose),
    Directories: checkDirectories(scan),
    Skills: [
      ...checkSkills(scan),
      ...checkLeftOut(scan, found.excluded),
      ...checkBudget(found, { ...flags, ...project.settings }, verbose),
    ],
    Hooks: hooks.checks,
    Tickets: checkTickets(project, verbose),
  };
}

function checkSettings(
  project: Project,
  faults: SettingsFault[],
  verbose: boolean,
): Check[] {
  const { settings, sources, root, file } = project;
  const checks = faults.map(({ message, scope }) =>
    badCheck(
      message,
      `Commands stop on this, and hooks go on without the ${scope}.`,
    )
  );

  const isUsed = Object.values(sources).some(({ kind }) => kind === "project");
  let text = file || `No ${SETTINGS_FILE}; the project's root is ${root}`;
  if (file && !isUsed) text += ": no setting is taken from it";
  const toCheck = isUsed ? goodCheck : noteCheck;
  checks.push(toCheck(text, ...describeSettings(project, verbose)));

  const ids = RULES.map(({ id }) => id);
  for (const id of Object.keys(settings.severities ?? {})) {
    if (ids.includes(id) || !findClosestName(id, ids)) continue;
    const path = shortPath(sources.severities!.name);
    checks.push(
      badCheck(`${path}: Unknown rule ${quote(id)}${didYouMean(id, ids)}`),
    );
  }
  for (const glob of sources.dirs?.kind === "project" ? settings.dirs! : []) {
    if (expandDirectoryGlob(glob, root).length > 0) continue;
    checks.push(noteCheck(`${quote(glob)} in "dirs" matches no folder`));
  }
  return checks;
}

/**
 * Lists the settings that differ from their defaults, and names the source of any that
 * is not from the project's file. With `verbose`, it lists all settings and sources.
 */
function describeSettings(
  { settings, sources }: Project,
  verbose: boolean,
): string[] {
  return SETTING_NAMES.flatMap((name) => {
    const { key, default: usual } = getSetting(name);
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

function checkBudget(
  found: SkillSet,
  options: RenderOptions,
  verbose: boolean,
): Check[] {
  const budget = options.budget ?? DEFAULT_BUDGET;
  try {
    const [text, ...details] = describeCuts(
      found,
      { ...options, budget },
      verbose,
    );
    return text ? [noteCheck(text, ...details)] : [];
  } catch (error) {
    return [badCheck(errorMessage(error), 'Raise "budget".')];
  }
}

/** Tickets never keep a skill from the model, so these checks are only notes. */
function checkTickets(project: Project, verbose: boolean): Check[] {
  try {
    const { files, diagnostics } = readTicketsFolder(
      chooseTicketsPath(project),
    );
    const broken = diagnostics.map((diagnostic) =>
      diagnosticToCheck({ ...diagnostic, severity: "warning" })
    );
    const checks = collapseNotes(broken, verbose);
    const notice = formatRipeNotice(files);
    if (!notice) return checks;
    const ripe = files.filter(({ ticket }) => ticket.ripe)
      .map(({ ticket }) => ({ name: ticket.id }));
    return [
      noteCheck(notice, ...listWithLabel("Ripe", ripe, verbose)),
      ...checks,
    ];
  } catch (error) {
    return [noteCheck(`Cannot read the tickets: ${errorMessage(error)}`)];
  }
}
