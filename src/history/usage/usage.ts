// Reports which skills agents used, and which they never did.
import { renderTextEntry } from "../../catalogue/layout.ts";
import type { HarnessName } from "../../harnesses/harness.ts";
import { HOUSEKEEPING } from "../../harnesses/housekeeping.ts";
import { isInside } from "../../host/paths.ts";
import { isAbsent } from "../../host/read.ts";
import { listCheckoutRoots } from "../../project/checkouts.ts";
import { openHarnessFiles } from "../../project/harness_files.ts";
import { withNativeSkills } from "../../project/harness_view.ts";
import { type Owner, ownerFinder } from "../../project/owner.ts";
import {
  findSkills,
  hasNamedDirs,
  openProject,
} from "../../project/project.ts";
import type { Diagnostic } from "../../skills/diagnostic.ts";
import {
  getBareName,
  getFullDescription,
  type Skill,
} from "../../skills/skill.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { compare } from "../../text/compare.ts";
import { distinctBy } from "../../text/group_by.ts";
import { byteLength } from "../../text/size.ts";
import {
  type ConversationEvent,
  readEvents,
  uniqueConversationId,
} from "../events.ts";
import {
  createHistoryScope,
  type HistoryOptions,
  type HistoryScope,
} from "../scope.ts";
import { belongsToPlugin, createSkillFinder } from "../skill_finder.ts";
import {
  findInstallations,
  findInstalledTwice,
  type InstalledTwice,
} from "./installed.ts";
import { type BroadPhrase, TriggerReplay } from "./replay.ts";
import {
  groupUnused,
  type UnusedGroup,
  type UsageCandidate,
} from "./unused.ts";

/** Which conversations to count. */
export type UsageOptions = HistoryOptions;

/** How one skill was used. */
export interface SkillUsage {
  /** The skill's name. */
  name: string;
  /** The path of its `SKILL.md`. */
  path: string;
  /** How many conversations opened it. */
  uses: number;
  /** When it was last opened, in ISO 8601, or null if it never was. */
  lastUsed: string | null;
  /** For how many prompts it was suggested. */
  suggested: number;
  /** After how many of those it was opened. */
  followed: number;
  /** In how many conversations it was suggested, and never opened. */
  ignored: number;
  /** In how many conversations the model opened it with no suggestion. */
  unprompted: number;
  /** In how many conversations one of its triggers would have fired. */
  due: number;
  /** How many of those never opened it. */
  missed: number;
  /** `uses` in each of the last eight weeks, the oldest first. */
  weeks: number[];
  /** The size of its line in a catalogue, or 0 when it is hidden. */
  bytes: number;
  /** Whose it is. */
  owner: Owner;
  /**
   * For a skill with no `uses`, how many conversations elsewhere opened it. For a
   * project's own skill, only those in folders that no longer exist count.
   */
  usesElsewhere?: number;
}

/** The result of {@linkcode usage}. */
export interface Usage {
  /** How many conversations were read. */
  conversations: number;
  /** How many prompts they hold. */
  prompts: number;
  /** The times of the first and the last event, in ISO 8601, or null with no conversation. */
  period: { from: string; to: string } | null;
  /** The most used first. */
  skills: SkillUsage[];
  /** The phrases that fire on more than a tenth of the prompts. It is absent when there are none. */
  broadPhrases?: BroadPhrase[];
  /** The skills that no conversation opened, here or elsewhere. It is empty with no conversation. */
  unused: UnusedGroup[];
  /** The skills that have more than one copy. */
  installedTwice: InstalledTwice[];
  /** Whether all the history that could affect `unused` was read and understood. */
  isComplete: boolean;
  /** The harnesses whose conversations were read, and after what time each deletes them. */
  harnesses: { name: HarnessName; retention: string | null }[];
  /** The folders that held conversations and no longer exist. They may have been worktrees. */
  goneFolders: string[];
  /** Problems in the skills, and history that was not read or not understood. */
  diagnostics: Diagnostic[];
}

const WEEKS_SHOWN = 8;
const WEEK_MS = 7 * 24 * 3600 * 1000;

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
  const scope = createHistoryScope(project, options);
  const { skills: own, shadowed, copies, diagnostics } = findSkills(project);
  const checkouts = listCheckoutRoots(project);
  const isDistinct = (skill: Skill) =>
    !own.some((source) => isInstalledFrom(source, skill));
  const skills = withNativeSkills(own, project, scope.harnesses)
    .filter(isDistinct);

  const skipped = new Set<string>();
  const onSkipped = (folder: string) => skipped.add(folder);
  const unread: Diagnostic[] = [];
  const replay = new TriggerReplay(skills, checkouts);
  const events = replay.watch(readEvents({ ...scope, onSkipped }, unread));
  const counts = countUses(events, createSkillFinder(skills));
  const conversations = counts.conversations.size;
  const goneFolders = [...skipped].filter(isAbsent).sort(compare);

  const brokenLocks = new Set<Diagnostic>();
  const findOwner = ownerFinder(project, (lock) => brokenLocks.add(lock));
  const rows = skills.map((skill) => {
    const owner = findOwner(skill);
    const isLocal = owner === "installed"
      ? checkouts.some((root) => isInside(skill.path, root))
      : owner !== "personal";
    const due = replay.listDueConversations(skill);
    const summary = summariseUses(skill, owner, counts, due);
    const isUnused = conversations > 0 && summary.uses === 0;
    return { skill, owner, isLocal, isUnused, bytes: summary.bytes, summary };
  });
  const elsewhere = skipped.size > 0
    ? countElsewhere(rows, scope, goneFolders, unread)
    : undefined;
  const usedHarnesses = scope.harnesses.filter(({ name }) =>
    counts.harnesses.has(name) || elsewhere?.harnesses.has(name)
  );
  const installations = findInstallations(project, usedHarnesses);
  const installed = installations.map(({ skill }) => skill);
  const listed = new Set([...own, ...installed].map(({ name }) => name));
  for (const row of rows) {
    // If only a harness with no transcripts lists a skill, nothing is known of its use.
    row.isUnused &&= listed.has(row.skill.name);
    if (!row.isUnused) continue;
    const uses = [...elsewhere?.bySkill.get(row.skill)?.values() ?? []];
    const opened = uses.filter(({ openings }) => openings.length > 0);
    row.summary.usesElsewhere = opened.length;
    row.isUnused = opened.length === 0;
  }

  const natives = hasNamedDirs(project) ? [] : installed.filter(isDistinct);
  const everyCopy = [...own, ...shadowed, ...copies, ...natives];
  const iso = (time: number) => new Date(time).toISOString();
  const { prompts, from, to } = counts;
  const report: Usage = {
    conversations,
    prompts,
    period: conversations > 0 ? { from: iso(from), to: iso(to) } : null,
    skills: rows.map(({ summary }) => summary)
      .sort((a, b) => b.uses - a.uses || compare(a.name, b.name)),
    broadPhrases: replay.listBroadPhrases(),
    unused: groupUnused(rows, installations, project.root),
    installedTwice: findInstalledTwice(everyCopy),
    isComplete: unread.length === 0,
    harnesses: usedHarnesses.map((harness) => {
      const { readRetention } = HOUSEKEEPING[harness.name];
      const retention =
        readRetention?.(openHarnessFiles(harness, project, [])) ?? null;
      return { name: harness.name, retention };
    }),
    goneFolders,
    diagnostics: [
      ...diagnostics,
      ...brokenLocks,
      ...distinctBy(unread, ({ path }) => path),
    ],
  };
  if (report.broadPhrases!.length === 0) delete report.broadPhrases;
  return report;
}

/** Whether `skill` is the installed form of `source`, a skill of the project's own plugin. */
function isInstalledFrom(source: Skill, skill: Skill): boolean {
  return source.name !== skill.name && source.name === getBareName(skill) &&
    belongsToPlugin(source, skill.name.split(":")[0]);
}

/** How one conversation used one skill. */
interface ConversationUsage {
  suggested: number;
  /** Whether it has been suggested since it was last opened. */
  isPending: boolean;
  openings: {
    time: number;
    turn: number;
    followsSuggestion: boolean;
    isTyped: boolean;
    /** Whether its file was read, and not opened by name. */
    isRead: boolean;
  }[];
}

interface UseCounts {
  conversations: Set<string>;
  prompts: number;
  /** The harnesses that held a conversation. */
  harnesses: Set<HarnessName>;
  /** The times of the first and the last event. */
  from: number;
  to: number;
  /** By skill, then by conversation. */
  bySkill: Map<Skill, Map<string, ConversationUsage>>;
}

function countUses(
  events: Iterable<ConversationEvent>,
  findSkill: (
    event: ConversationEvent & { name?: string; path?: string },
  ) => Skill | undefined,
): UseCounts {
  const conversations = new Set<string>();
  const harnesses = new Set<HarnessName>();
  const bySkill: UseCounts["bySkill"] = new Map();
  let [prompts, from, to] = [0, Infinity, 0];
  for (const event of events) {
    const id = uniqueConversationId(event);
    conversations.add(id);
    harnesses.add(event.harness);
    from = Math.min(from, event.time);
    to = Math.max(to, event.time);
    if (event.kind === "prompt") prompts++;
    const isAboutSkill = event.kind === "suggestion" ||
      event.kind === "skill" ||
      (event.kind === "edit" && event.path.endsWith(SKILL_FILE));
    const skill = isAboutSkill && findSkill(event);
    if (!skill) continue;
    const all = bySkill.get(skill) ?? new Map<string, ConversationUsage>();
    const use = all.get(id) ?? { suggested: 0, isPending: false, openings: [] };
    bySkill.set(skill, all.set(id, use));
    addToUsage(use, event, prompts);
  }
  return { conversations, harnesses, prompts, from, to, bySkill };
}

function addToUsage(
  use: ConversationUsage,
  event: ConversationEvent,
  turn: number,
): void {
  if (event.kind === "suggestion") {
    use.suggested++;
    use.isPending = true;
  } else if (event.kind === "skill") {
    const { time, isTyped = false, name } = event;
    const followsSuggestion = use.isPending;
    use.openings.push({
      time,
      turn,
      followsSuggestion,
      isTyped,
      isRead: !name,
    });
    use.isPending = false;
  } else {
    // An agent reads a file in order to edit it, which does not count as a use.
    use.openings = use.openings.filter((one) =>
      one.turn !== turn || !one.isRead
    );
  }
}

/**
 * Other projects share the personal skills, and a folder that is gone may have
 * been a worktree. Their conversations are read only when that could matter.
 */
function countElsewhere(
  rows: UsageCandidate[],
  scope: HistoryScope,
  goneFolders: string[],
  unread: Diagnostic[],
): UseCounts | undefined {
  const matters = ({ isUnused, isLocal }: UsageCandidate) =>
    isUnused && (!isLocal || goneFolders.length > 0);
  if (!rows.some(matters)) return undefined;
  const shared = rows.filter(({ isLocal }) => !isLocal);
  const findAny = createSkillFinder(rows.map(({ skill }) => skill));
  const findShared = createSkillFinder(shared.map(({ skill }) => skill));
  const events = readEvents({ ...scope, isInverted: true }, unread);
  return countUses(events, (event) => {
    const isGone = goneFolders.some((folder) => isInside(event.folder, folder));
    return isGone ? findAny(event) : findShared(event);
  });
}

/** `due` lists the conversations in which a trigger of the skill would have fired. */
function summariseUses(
  skill: Skill,
  owner: Owner,
  { bySkill }: UseCounts,
  due: string[],
): SkillUsage {
  const byConversation = bySkill.get(skill);
  const uses = [...byConversation?.values() ?? []];
  const opened = uses.filter(({ openings }) => openings.length > 0);
  const ignored = uses.filter((use) => use.suggested > 0 && !use.openings[0]);
  const unprompted = opened
    .filter(({ openings: [first] }) =>
      !first.followsSuggestion && !first.isTyped
    );
  const followed = uses.flatMap(({ openings }) => openings)
    .filter(({ followsSuggestion }) => followsSuggestion);
  const missed = due.filter((id) => !byConversation?.get(id)?.openings.length);
  const times = opened.map(({ openings }) => openings.at(-1)!.time)
    .sort((a, b) => a - b);
  const weeks = Array<number>(WEEKS_SHOWN).fill(0);
  for (const time of times) {
    const weeksAgo = Math.max(0, Math.floor((Date.now() - time) / WEEK_MS));
    if (weeksAgo < WEEKS_SHOWN) weeks[WEEKS_SHOWN - 1 - weeksAgo]++;
  }
  return {
    name: skill.name,
    path: skill.path,
    uses: opened.length,
    lastUsed: times.length > 0 ? new Date(times.at(-1)!).toISOString() : null,
    suggested: uses.reduce((sum, { suggested }) => sum + suggested, 0),
    followed: followed.length,
    ignored: ignored.length,
    unprompted: unprompted.length,
    due: due.length,
    missed: missed.length,
    weeks,
    bytes: skill.hidden
      ? 0
      : byteLength(renderTextEntry(skill, getFullDescription(skill))),
    owner,
  };
}
