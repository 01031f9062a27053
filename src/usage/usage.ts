import { textEntry } from "../catalogue/layout.ts";
import { wanted } from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { HarnessView } from "../project/harness_view.ts";
import {
  type HistoryOptions,
  historyScope,
  skillFinder,
} from "../project/history.ts";
import { findSkills, openProject, type Project } from "../project/project.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { compare } from "../text/compare.ts";
import { distinctBy } from "../text/group_by.ts";
import { byteLength } from "../text/size.ts";
import { eventsIn } from "../transcripts/events.ts";
import { READERS } from "../transcripts/files.ts";
import { countUses, type Meeting } from "./count.ts";

/** Which conversations to count. */
export type UsageOptions = HistoryOptions;

/** How one skill was used. */
export interface SkillUsage {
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
  /** `uses` in each of the last eight weeks, the oldest first. */
  weeks: number[];
  /** Of its line in a catalogue; 0 when it is hidden. */
  bytes: number;
}

/** The result of {@linkcode usage}. */
export interface Usage {
  conversations: number;
  prompts: number;
  /** The first and the last event, in ISO 8601; null with no conversation. */
  period: { from: string; to: string } | null;
  /** The most used first. */
  skills: SkillUsage[];
  /** Of the skills, and one for each transcript that was not understood. */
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
  const scope = historyScope(project, options, Object.keys(READERS));
  const { skills: own, diagnostics } = findSkills(project);
  const skills = [
    ...own,
    ...nativeSkills(project, scope.homes.map(([name]) => HARNESSES[name]), own),
  ];
  const counted = countUses(eventsIn(scope, diagnostics), skillFinder(skills));
  const { conversations, prompts, from, to } = counted;
  const iso = (time: number) => new Date(time).toISOString();
  return {
    conversations,
    prompts,
    period: conversations > 0 ? { from: iso(from), to: iso(to) } : null,
    skills: skills.map((skill) =>
      summarise(skill, [...counted.meetings.get(skill)?.values() ?? []])
    )
      .sort((a, b) => b.uses - a.uses || compare(a.name, b.name)),
    diagnostics,
  };
}

function nativeSkills(
  project: Project,
  harnesses: Harness[],
  own: Skill[],
): Skill[] {
  if (project.dirs.some(({ origin }) => origin === "named")) return [];
  const isWanted = wanted(project.settings);
  const all = harnesses.flatMap((harness) =>
    new HarnessView(harness, project).natives()
  )
    .filter(({ skill, off }) =>
      !off && isWanted(skill) && !project.dirs[0]?.ignores?.(skill.path)
    ).map(({ skill }) => skill);
  return distinctBy([...own, ...all], ({ name }) => name)
    .slice(own.length);
}

function summarise(skill: Skill, meetings: Meeting[]): SkillUsage {
  const sum = (of: (meeting: Meeting) => number | boolean) =>
    meetings.reduce((sum, meeting) => sum + Number(of(meeting)), 0);
  const times = meetings.flatMap(({ openings }) => openings.at(-1)?.time ?? [])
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
    weeks: Array.from(
      { length: WEEKS },
      (_, at) => weeksAgo.filter((ago) => ago === WEEKS - 1 - at).length,
    ),
    bytes: skill.hidden ? 0 : byteLength(textEntry(skill, summaryOf(skill))),
  };
}
