// Finds what a hook has to offer in a harness, and how much it may send.
import { DEFAULT_BUDGET } from "../catalogue/budget.ts";
import { fit, type FitOptions, isEmpty, wanted } from "../catalogue/render.ts";
import type { Plan } from "../catalogue/sheet.ts";
import type { Harness } from "../harnesses/harness.ts";
import { type Depth, QUICK } from "../match/matcher.ts";
import { parseFlags, type Values } from "../settings/flags.ts";
import { HarnessView, twinIn, withoutNative } from "../project/harness_view.ts";
import { flagsFor, RENDER_FLAGS, type Settings } from "../settings/options.ts";
import {
  findSkills,
  type Found,
  hasNamedDirs,
  openProject,
  type Project,
} from "../project/project.ts";
import type { SettingsFault } from "../settings/file.ts";
import { withTriggers } from "../settings/triggers.ts";
import type { Catalogue } from "../skills/scan.ts";
import { bareName, type Skill, summaryOf } from "../skills/skill.ts";
import { byteLength } from "../text/size.ts";

export const HOOK_FLAGS = {
  ...flagsFor("onChange", "suggest", "guess", "skipNative"),
  ...RENDER_FLAGS,
  signalOnly: {
    help: "For a compaction's entry: add nothing unless --on-change is on",
  },
} as const;

export const SIGNAL_ONLY = "--signal-only";

/** What a hook has to give, and how. */
export interface Offer {
  /** The skills for the catalogue in this harness. */
  catalogue: Catalogue;
  /** With the settings, and the budget that holds in this harness. */
  options: FitOptions & Values<typeof HOOK_FLAGS>;
  /** The skills that may be suggested. They are looked for only when needed. */
  candidates(): Skill[];
  /** Undefined unless the harness finds the skill by itself. `isSeen`: its own list surely describes it. */
  nativeOf(skill: Skill): { isSeen: boolean } | undefined;
  /** How their bodies are read for ranking. */
  depth: Depth;
}

/** An offer, with the project that it comes from. */
export interface Injection extends Offer {
  project: Project;
  view: HarnessView;
  /** All that applies in the project, whatever the harness. */
  found: Found;
}

export interface Origin {
  /** Settings that hold where nothing else gives them. */
  defaults?: Settings;
  /** The harness's working directory, or each root of its workspace. */
  folders?: string[];
  start?: string;
  channel?: string;
  onBroken?(fault: SettingsFault): void;
}

/** Finds the skills as a hook's arguments and the project's settings say. */
export function prepare(
  harness: Harness,
  args: string[],
  origin: Origin = {},
): Injection {
  const { values, operands } = parseFlags(args, HOOK_FLAGS);
  const open = (cwd?: string) =>
    openProject(operands, { settings: true, ...values, cwd }, origin);
  const [first, ...others] = origin.folders ?? [];
  const project = open(first);
  const found = others.reduce(
    (all, cwd) => joinRoots(all, findSkills(open(cwd))),
    findSkills(project),
  );
  const view = new HarnessView(harness, project, origin.channel);
  const catalogue = {
    skills: found.skills.filter((skill) => !view.whyOff(skill)),
    diagnostics: [...found.diagnostics, ...view.diagnostics],
  };
  let candidates: Skill[] | undefined;
  let nativeOf: Offer["nativeOf"] | undefined;
  return {
    project,
    view,
    found,
    candidates: () => candidates ??= findCandidates(project, view, found),
    nativeOf: (skill) => (nativeOf ??= nativeFinder(harness, view))(skill),
    depth: QUICK,
    catalogue: project.settings.skipNative
      ? withoutNative(catalogue, view)
      : catalogue,
    options: {
      ...values,
      ...project.settings,
      include: [],
      exclude: [],
      ...budgetFor(harness, project.settings.budget),
    },
  };
}

/** Adds the skills of another root of the workspace, after the first's own. */
function joinRoots(first: Found, next: Found): Found {
  const names = new Set(first.skills.map(({ name }) => name));
  return {
    ...first,
    skills: [
      ...first.skills,
      ...next.skills.filter(({ name }) => !names.has(name)),
    ],
    diagnostics: [...first.diagnostics, ...next.diagnostics],
  };
}

/** What a hook may send: the bytes that were asked for, within the harness's cap. */
export function budgetFor(
  { cap = Infinity, capsLength, pilesUp }: Harness,
  asked?: number,
): Pick<FitOptions, "budget" | "sizeOf"> {
  if (!capsLength || (asked ?? Infinity) <= cap) {
    return {
      budget: Math.min(cap, asked ?? (pilesUp ? DEFAULT_BUDGET : Infinity)),
    };
  }
  const sizeOf = asked
    ? (text: string) =>
      Math.max(text.length, Math.ceil(byteLength(text) * cap / asked))
    : (text: string) => text.length;
  return { budget: cap, sizeOf };
}

/** The catalogue, with room left in its budget for `reserved` bytes if it can spare them. */
export function fitBeside(
  reserved: number,
  catalogue: Catalogue,
  options: FitOptions,
): { text: string; cut?: Plan } {
  if (isEmpty(catalogue)) return { text: "" };
  const { budget = Infinity } = options;
  return fit(catalogue, {
    ...options,
    budget: budget > 2 * reserved ? budget - reserved : budget,
  });
}

/**
 * The skills that may be suggested: those that apply in the project and, unless
 * directories were named, those that the harness finds by itself.
 */
function findCandidates(
  project: Project,
  view: HarnessView,
  found: Found,
): Skill[] {
  const own = found.skills.filter((skill) =>
    !skill.hidden && !view.whyOff(skill)
  );
  if (hasNamedDirs(project)) return own;
  const names = new Set(found.skills.map(({ name }) => name));
  const isWanted = wanted(project.settings);
  const ignores = project.dirs[0]?.ignores;
  const theirs = view.nativesOutside(project.dirs, found).filter(
    ({ skill, off }) => {
      const isNew = !names.has(skill.name);
      names.add(skill.name);
      return isNew && !off && !skill.hidden && isWanted(skill) &&
        !ignores?.(skill.path);
    },
  );
  const others = theirs.map(({ skill }) => skill);
  return withoutCopies(own, withTriggers(others, project.settings));
}

/** A skill that is also installed in a plugin counts once, with the triggers of both. */
function withoutCopies(own: Skill[], others: Skill[]): Skill[] {
  if (others.length === 0) return own;
  const kept = new Map<string, Skill>();
  for (const skill of [...own, ...others]) {
    const key = `${bareName(skill)} ${summaryOf(skill)}`;
    const first = kept.get(key);
    const triggers = { ...skill.triggers, ...first?.triggers };
    kept.set(key, first ? { ...first, triggers } : skill);
  }
  return [...kept.values()];
}

function nativeFinder(
  { native: { listBudget = Infinity } }: Harness,
  view: HarnessView,
): Offer["nativeOf"] {
  const natives = view.natives().filter(({ off }) => !off);
  const length = natives.filter(({ listing }) => listing !== "absent").reduce(
    (sum, { skill }) => sum + `- ${skill.name}: ${summaryOf(skill)}\n`.length,
    0,
  );
  const twinOf = twinIn(natives);
  return (skill) => {
    const twin = twinOf(skill);
    return twin &&
      { isSeen: twin.listing === "described" && length <= listBudget };
  };
}
