// Answers "why is my catalogue, or my skill, not there?". Runs nothing of the project's.
import { DEFAULT_BUDGET } from "../catalogue/budget.ts";
import { type RenderOptions, visibleSkills } from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { dirname } from "../host/paths.ts";
import { errorMessage } from "../host/runtime.ts";
import { discover } from "../lint/targets.ts";
import { HarnessView } from "../project/harness_view.ts";
import {
  findSkills,
  hasNamedDirs,
  openProject,
  personalDirectories,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import { ticketsIn } from "../project/writing.ts";
import type { SettingsFault } from "../project/settings/file.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { SkillSet } from "../skills/scan.ts";
import type { Skill } from "../skills/skill.ts";
import { distinctBy, groupBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import { readFolder } from "../tickets/folder.ts";
import { ripeNotice } from "../tickets/ripe.ts";
import {
  bad,
  type Check,
  describeCuts,
  fold,
  fromDiagnostic,
  listUnder,
  note,
} from "./check.ts";
import { checkHooks } from "./doctor_hooks.ts";
import {
  checkHollowFolders,
  checkStrays,
  describeDirectories,
  findUnfetched,
  leadsInto,
  type Reading,
} from "./doctor_places.ts";
import { checkSettings } from "./doctor_settings.ts";

type Options = ScanOptions & RenderOptions & { verbose?: boolean };

export function checkUp(
  given: string[],
  { verbose = false, ...flags }: Options,
): Record<
  "Settings" | "Directories" | "Skills" | "Hooks" | "Tickets",
  Check[]
> {
  const broken: SettingsFault[] = [];
  const project = openProject(given, flags, {
    onBroken: (fault) => broken.push(fault),
  });
  const found = findSkills(project);
  const hooks = checkHooks(project, visibleSkills(found.skills), verbose);
  // A hook that was given directories sees skills that the project's commands do not.
  const views = [{ project, found }, ...given.length > 0 ? [] : hooks.offers];
  const reading = { ...join(views), project, verbose };
  return {
    Settings: checkSettings(project, broken, verbose),
    Directories: describeDirectories(reading),
    Skills: [
      ...checkSkills(reading),
      ...checkLeftOut(reading, found.excluded),
      ...checkBudget(found, { ...flags, ...project.settings }, verbose),
    ],
    Hooks: hooks.checks,
    Tickets: checkTickets(project, verbose),
  };
}

/** Tickets keep no skill from the model, so nothing here counts as a fault. */
function checkTickets(project: Project, verbose: boolean): Check[] {
  try {
    const { files, diagnostics } = readFolder(ticketsIn(project));
    const ripe = files.filter(({ ticket }) => ticket.ripe)
      .map(({ ticket }) => ({ name: ticket.id }));
    const notice = ripeNotice(files);
    const broken = diagnostics.map((one) =>
      fromDiagnostic({ ...one, severity: "warning" })
    );
    return [
      ...notice ? [note(notice, ...listUnder("Ripe", ripe, verbose))] : [],
      ...fold(broken, verbose),
    ];
  } catch (error) {
    return [note(`Cannot read the tickets: ${errorMessage(error)}`)];
  }
}

function join(
  views: { project: Project; found: SkillSet }[],
): Omit<Reading, "project" | "verbose"> {
  const all = views.map(({ project: { dirs, settings }, found }) => ({
    dirs,
    found,
    ...discover(dirs, settings.recursive),
  }));
  const gather = <T extends { path: string }>(
    pick: (view: typeof all[0]) => T[],
  ) => distinctBy(all.flatMap(pick), ({ path }) => path);
  const diagnostics = all.flatMap((
    { found, misses },
  ) => [...found.diagnostics, ...misses]);
  return {
    dirs: gather(({ dirs }) => dirs),
    folders: gather(({ walked }) => walked.skills),
    others: gather(({ walked }) => walked.others),
    // Each harness may list its own copy of a skill.
    skills: distinctBy(gather(({ found }) => found.skills), ({ name }) => name),
    known: gather(({ found: { skills, shadowed, copies, excluded } }) =>
      skills.concat(shadowed, copies, excluded)
    ),
    diagnostics: distinctBy(diagnostics, ({ rule, path }) => rule + path),
  };
}

function checkSkills(reading: Reading): Check[] {
  const { project, diagnostics, skills, known, verbose } = reading;
  const unfetched = findUnfetched(reading);
  // A link into an empty submodule is fixed with it.
  const apart = diagnostics.filter(({ path }) => !leadsInto(path, unfetched))
    .map((one) => sayWhichRuns(one, project));
  const checks = [
    ...groupBy(apart, ({ rule, severity }) => rule + severity)
      .flatMap((same) => fold(same.map(fromDiagnostic), verbose)),
    ...checkHollowFolders(reading, unfetched),
    ...hasNamedDirs(project) ? [] : checkStrays(reading),
  ];
  const { length } = visibleSkills(skills);
  if (length > 0) {
    const text = `${plural(length, "skill")} in the catalogue`;
    return [{ mark: "good", text }, ...checks];
  }
  // The fault is counted once: here, unless its cause needs fixing.
  const text = "No skill is in the catalogue, so a hook adds nothing";
  const advice = known.length > 0
    ? "Each one is hidden or left out, as is said below."
    : 'Start one with "skillcat new NAME".';
  const isExplained = checks.some(({ mark }) => mark === "bad");
  return [isExplained ? note(text) : bad(text, advice), ...checks];
}

/** The catalogue prefers a project's skill to a personal one, but some harnesses do not. */
function sayWhichRuns(diagnostic: Diagnostic, project: Project): Diagnostic {
  const { rule, path, related = "" } = diagnostic;
  const [loser, winner] = [path, related].map((file) => dirname(dirname(file)));
  const harness = rule === "duplicate-name" &&
    !personalDirectories(project).includes(winner) &&
    Object.values(HARNESSES).find((harness) =>
      harness.native.personalFirst &&
      new HarnessView(harness, project).personalDirectories().includes(loser)
    );
  if (!harness) return diagnostic;
  const message =
    `${harness.title} runs this personal skill in place of the project's ${related}, which the catalogue lists`;
  return { ...diagnostic, message };
}

/** The skills that someone has hidden, excluded or switched off. */
function checkLeftOut(
  { project, skills, verbose }: Reading,
  excluded: Skill[],
): Check[] {
  const hidden = skills.filter(({ hidden }) => hidden);
  const lists = [
    ...listUnder("Hidden by disable-model-invocation", hidden, verbose),
    ...listUnder('Left out by "include" or "exclude"', excluded, verbose),
  ];
  const switches = Object.values(HARNESSES).flatMap((harness) => {
    const view = new HarnessView(harness, project);
    const off = visibleSkills(skills).filter(view.whyOff).map((skill) =>
      note(`${skill.name} is off in ${harness.title}: ${view.whyOff(skill)}`)
    );
    return [...fold(off, verbose), ...view.diagnostics.map(fromDiagnostic)];
  });
  return [...lists.map((text) => note(text)), ...switches];
}

function checkBudget(
  found: SkillSet,
  options: RenderOptions,
  verbose: boolean,
): Check[] {
  try {
    const { budget = DEFAULT_BUDGET } = options;
    const [text, ...details] = describeCuts(
      found,
      { ...options, budget },
      verbose,
    );
    return text ? [note(text, ...details)] : [];
  } catch (error) {
    return [bad(errorMessage(error), 'Raise "budget".')];
  }
}
