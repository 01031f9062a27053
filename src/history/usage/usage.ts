import { textEntry } from "../../catalogue/layout.ts";
import { HARNESSES } from "../../harnesses/all.ts";
import type { HarnessName } from "../../harnesses/harness.ts";
import { HOUSEKEEPING } from "../../harnesses/housekeeping.ts";
import { isInside } from "../../host/paths.ts";
import { isAbsent } from "../../host/read.ts";
import { filesOf } from "../../project/harness_files.ts";
import { type Owner, ownerFinder } from "../../project/owner.ts";
import { withNativeSkills } from "../../project/native_skills.ts";
import { checkoutsOf } from "../../project/checkouts.ts";
import { type HistoryOptions, historyScope } from "../history.ts";
import {
  findSkills,
  hasNamedDirs,
  openProject,
} from "../../project/project.ts";
import type { Diagnostic } from "../../skills/diagnostic.ts";
import { bareName, type Skill, summaryOf } from "../../skills/skill.ts";
import { compare } from "../../text/compare.ts";
import { distinctBy } from "../../text/group_by.ts";
import { byteLength } from "../../text/size.ts";
import { eventsIn, type Scope } from "../events.ts";
import { isOfPlugin, skillFinder } from "../skill_finder.ts";
import { type ConversationUsage, type Counts, countUses } from "./count.ts";
import { type BroadPhrase, Replay } from "./replay.ts";
import {
  installationsIn,
  type InstalledTwice,
  installedTwice,
} from "./installed.ts";
import { type Candidate, groupUnused, type UnusedGroup } from "./unused.ts";

/** Which conversations to count. */
export type UsageOptions = HistoryOptions;

/** How one skill was used. */
export interface SkillUsage {
  /** The skill's name. */
  name: string;
  /** Of `SKILL.md`. */
  path: string;
  /** The conversations that opened it. */
  uses: number;
  /** In ISO 8601; null when it was never opened. */
  lastUsed: string | null;
  /** The prompts for which it was suggested. */
  suggested: number;
  /** Of those, how many were followed by its opening. */
  followed: number;
  /** The conversations in which it was suggested, and never opened. */
  ignored: number;
  /** The conversations in which the model opened it with no suggestion. */
  unprompted: number;
  /** The conversations in which one of its triggers would have fired. */
  due: number;
  /** Of those, the ones that never opened it. */
  missed: number;
  /** `uses` in each of the last eight weeks, the oldest first. */
  weeks: number[];
  /** Of its line in a catalogue; 0 when it is hidden. */
  bytes: number;
  /** Whose it is. */
  owner: Owner;
  /**
   * Only for a skill with no `uses`: the conversations elsewhere that opened it.
   * For a project's skill, those in folders that no longer exist.
   */
  usesElsewhere?: number;
}

/** The result of {@linkcode usage}. */
export interface Usage {
  /** How many conversations were read. */
  conversations: number;
  /** How many prompts they hold. */
  prompts: number;
  /** The first and the last event, in ISO 8601; null with no conversation. */
  period: { from: string; to: string } | null;
  /** The most used first. */
  skills: SkillUsage[];
  /** The phrases that fire on more than a tenth of the prompts; absent with none. */
  broadPhrases?: BroadPhrase[];
  /** The skills that no conversation opened, here or elsewhere; empty with no conversation. */
  unused: UnusedGroup[];
  /** The skills that have more than one copy. */
  installedTwice: InstalledTwice[];
  /** Whether all the history that bears on `unused` was read and understood. */
  isComplete: boolean;
  /** The harnesses whose conversations were read, and after what time each deletes them. */
  harnesses: { name: HarnessName; retention: string | null }[];
  /** The folders that held conversations and no longer exist. They may have been worktrees. */
  goneFolders: string[];
  /** Of the skills, and of the history that was not read or not understood. */
  diagnostics: Diagnostic[];
}

const WEEKS = 8;
const WEEK = 7 * 24 * 3600 * 1000;

/**
 * Counts which skills agents opened, from the transcripts that the harnesses
 * keep. Unless `dirs` are given, the harnesses' own and plugin skills count too.
 *
 * ```ts
 * import { usage } from "skillcat";
 * console.log(usage().skills.filter(({ uses }) => uses === 0).map(({ name }) => name));
 * ```
 */
export function usage(
  dirs?: string | string[],
  options: UsageOptions = {},
): Usage {
  const project = openProject(dirs, options);
  const scope = historyScope(project, options);
  const { skills: own, shadowed, copies, diagnostics } = findSkills(project);
  const checkouts = checkoutsOf(project);
  const harnesses = scope.homes.map(([name]) => HARNESSES[name]);
  const isNew = (skill: Skill) =>
    !own.some((source) => isInstalledFrom(source, skill));
  const skills = withNativeSkills(own, project, harnesses).filter(isNew);

  const skipped = new Set<string>();
  const unread: Diagnostic[] = [];
  const replay = new Replay(skills, checkouts);
  const events = eventsIn({
    ...scope,
    onSkipped: (folder) => skipped.add(folder),
  }, unread);
  const counts = countUses(replay.watch(events), skillFinder(skills));
  const { conversations, prompts, from, to } = counts;
  const goneFolders = [...skipped].filter(isAbsent).sort(compare);

  const brokenLocks = new Set<Diagnostic>();
  const ownerOf = ownerFinder(project, (lock) => brokenLocks.add(lock));
  const rows = skills.map((skill) => {
    const owner = ownerOf(skill);
    const isLocal = owner === "installed"
      ? checkouts.some((root) => isInside(skill.path, root))
      : owner !== "personal";
    const counted = counts.bySkill.get(skill) ?? new Map();
    const summary = summarise(skill, owner, counted, replay.dueIn(skill));
    const isUnused = conversations > 0 && summary.uses === 0;
    return { skill, owner, isLocal, isUnused, bytes: summary.bytes, summary };
  });
  const elsewhere = skipped.size > 0
    ? countElsewhere(rows, scope, goneFolders, unread)
    : undefined;
  const used = harnesses.filter(({ name }) =>
    counts.harnesses.has(name) || elsewhere?.harnesses.has(name)
  );
  const installations = installationsIn(project, used);
  const listed = new Set(
    [...own, ...installations.map(({ skill }) => skill)].map(({ name }) =>
      name
    ),
  );
  for (const row of rows.filter(({ isUnused }) => isUnused)) {
    // Only a harness with no transcript lists it, so nothing is known of its use.
    row.isUnused = listed.has(row.skill.name);
    if (!row.isUnused) continue;
    const all = elsewhere?.bySkill.get(row.skill)?.values() ?? [];
    row.summary.usesElsewhere = [...all].filter(({ openings }) =>
      openings.length > 0
    ).length;
    row.isUnused = row.summary.usesElsewhere === 0;
  }

  const isNamed = hasNamedDirs(project);
  const natives = isNamed ? [] : installations.map(({ skill }) => skill);
  const broadPhrases = replay.broadPhrases();
  const iso = (time: number) => new Date(time).toISOString();
  return {
    conversations,
    prompts,
    period: conversations > 0 ? { from: iso(from), to: iso(to) } : null,
    skills: rows.map(({ summary }) => summary)
      .sort((a, b) => b.uses - a.uses || compare(a.name, b.name)),
    ...broadPhrases.length > 0 && { broadPhrases },
    unused: groupUnused(rows, installations, project.root),
    installedTwice: installedTwice([
      ...own,
      ...shadowed,
      ...copies,
      ...natives.filter(isNew),
    ]),
    isComplete: unread.length === 0,
    harnesses: used.map((harness) => ({
      name: harness.name,
      retention: HOUSEKEEPING[harness.name].readRetention?.(
        filesOf(harness, project, []),
      ) ?? null,
    })),
    goneFolders,
    diagnostics: [
      ...diagnostics,
      ...brokenLocks,
      ...distinctBy(unread, ({ path }) => path),
    ],
  };
}

/** Whether `skill` is what a harness made of `source`, a skill of the project's own plugin. */
function isInstalledFrom(source: Skill, skill: Skill): boolean {
  return source.name !== skill.name && source.name === bareName(skill) &&
    isOfPlugin(source, skill.name.split(":")[0]);
}

/**
 * Other projects share the personal skills, and a folder that has gone may have
 * been a worktree. Their conversations are read only when that could matter.
 */
function countElsewhere(
  rows: Candidate[],
  scope: Scope,
  goneFolders: string[],
  unread: Diagnostic[],
): Counts | undefined {
  const matters = ({ isUnused, isLocal }: Candidate) =>
    isUnused && (!isLocal || goneFolders.length > 0);
  if (!rows.some(matters)) return undefined;
  const shared = new Set(rows.flatMap((row) => row.isLocal ? [] : row.skill));
  const findAny = skillFinder(rows.map(({ skill }) => skill));
  const findShared = skillFinder([...shared]);
  return countUses(
    eventsIn({ ...scope, isInverted: true }, unread),
    (event) =>
      (goneFolders.some((folder) => isInside(event.folder, folder))
        ? findAny
        : findShared)(event),
  );
}

function summarise(
  skill: Skill,
  owner: Owner,
  byConversation: Map<string, ConversationUsage>,
  dueIn: string[],
): SkillUsage {
  const usages = [...byConversation.values()];
  const sum = (of: (use: ConversationUsage) => number | boolean) =>
    usages.reduce((sum, use) => sum + Number(of(use)), 0);
  const times = usages.flatMap(({ openings }) => openings.at(-1)?.time ?? [])
    .sort((a, b) => a - b);
  const weeksAgo = times.map((time) =>
    Math.max(0, Math.floor((Date.now() - time) / WEEK))
  );
  return {
    name: skill.name,
    path: skill.path,
    uses: times.length,
    lastUsed: times.length > 0 ? new Date(times.at(-1)!).toISOString() : null,
    suggested: sum(({ suggested }) => suggested),
    followed: sum(({ openings }) =>
      openings.filter(({ follows }) => follows).length
    ),
    ignored: sum(({ suggested, openings }) =>
      suggested > 0 && openings.length === 0
    ),
    unprompted: sum(({ openings: [first] }) =>
      first !== undefined && !first.follows && !first.isTyped
    ),
    due: dueIn.length,
    missed:
      dueIn.filter((key) => !byConversation.get(key)?.openings.length).length,
    weeks: Array.from(
      { length: WEEKS },
      (_, at) => weeksAgo.filter((ago) => ago === WEEKS - 1 - at).length,
    ),
    bytes: skill.hidden ? 0 : byteLength(textEntry(skill, summaryOf(skill))),
    owner,
  };
}
