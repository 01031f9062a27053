// Adds a stream of events up, by skill and by conversation.
import type { skillFinder } from "../project/history.ts";
import type { Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { conversationOf, type Occurrence } from "../transcripts/events.ts";

/** What passed between one skill and one conversation. */
export interface Meeting {
  suggested: number;
  /** It has been suggested since it was last opened. */
  isPending: boolean;
  openings: {
    time: number;
    turn: number;
    follows: boolean;
    isTyped: boolean;
    isRead: boolean;
  }[];
}

export interface Counted {
  conversations: number;
  prompts: number;
  from: number;
  to: number;
  /** By skill, then by conversation. */
  meetings: Map<Skill, Map<string, Meeting>>;
}

export function countUses(
  events: Iterable<Occurrence>,
  find: ReturnType<typeof skillFinder>,
): Counted {
  const counted: Counted = {
    conversations: 0,
    prompts: 0,
    from: Infinity,
    to: 0,
    meetings: new Map(),
  };
  const conversations = new Set<string>();
  for (const event of events) {
    const key = conversationOf(event);
    conversations.add(key);
    counted.from = Math.min(counted.from, event.time);
    counted.to = Math.max(counted.to, event.time);
    if (event.kind === "prompt") counted.prompts++;
    const skill = skillOf(event, find);
    if (!skill) continue;
    const all = counted.meetings.get(skill) ?? new Map<string, Meeting>();
    const meeting = all.get(key) ??
      { suggested: 0, isPending: false, openings: [] };
    counted.meetings.set(skill, all.set(key, meeting));
    meet(meeting, event, counted.prompts);
  }
  return { ...counted, conversations: conversations.size };
}

function skillOf(
  event: Occurrence,
  find: ReturnType<typeof skillFinder>,
): Skill | undefined {
  if (event.kind === "suggestion") return find({ name: event.name });
  if (event.kind === "skill") return find(event);
  return event.kind === "edit" && event.path.endsWith(SKILL_FILE)
    ? find({ path: event.path })
    : undefined;
}

function meet(meeting: Meeting, event: Occurrence, turn: number): void {
  if (event.kind === "suggestion") {
    meeting.suggested++;
    meeting.isPending = true;
  } else if (event.kind === "skill") {
    const { time, isTyped = false, name } = event;
    meeting.openings.push({
      time,
      turn,
      follows: meeting.isPending,
      isTyped,
      isRead: !name,
    });
    meeting.isPending = false;
  } else {
    // An agent reads a file in order to edit it, and that is no use of the skill.
    meeting.openings = meeting.openings.filter((opening) =>
      opening.turn !== turn || !opening.isRead
    );
  }
}
