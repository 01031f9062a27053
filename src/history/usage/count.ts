// Adds a stream of events up, by skill and by conversation.
import type { HarnessName } from "../../harnesses/harness.ts";
import type { Skill } from "../../skills/skill.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { type ConversationEvent, conversationOf } from "../events.ts";

/** How one conversation used one skill. */
export interface ConversationUsage {
  suggested: number;
  /** It has been suggested since it was last opened. */
  isPending: boolean;
  openings: {
    time: number;
    turn: number;
    /** It follows a suggestion. */
    follows: boolean;
    isTyped: boolean;
    isRead: boolean;
  }[];
}

export interface Counts {
  conversations: number;
  prompts: number;
  /** Those that held a conversation. */
  harnesses: Set<HarnessName>;
  from: number;
  to: number;
  /** By skill, then by conversation. */
  bySkill: Map<Skill, Map<string, ConversationUsage>>;
}

export function countUses(
  events: Iterable<ConversationEvent>,
  find: (
    event: ConversationEvent & { name?: string; path?: string },
  ) => Skill | undefined,
): Counts {
  const conversations = new Set<string>();
  const harnesses = new Set<HarnessName>();
  const bySkill: Counts["bySkill"] = new Map();
  let [prompts, from, to] = [0, Infinity, 0];
  for (const event of events) {
    const key = conversationOf(event);
    conversations.add(key);
    harnesses.add(event.harness);
    from = Math.min(from, event.time);
    to = Math.max(to, event.time);
    if (event.kind === "prompt") prompts++;
    if (
      event.kind === "prompt" || event.kind === "command" ||
      event.kind === "read" || event.kind === "unknown-skill"
    ) continue;
    if (event.kind === "edit" && !event.path.endsWith(SKILL_FILE)) continue;
    const skill = find(event);
    if (!skill) continue;
    const all = bySkill.get(skill) ?? new Map<string, ConversationUsage>();
    const use = all.get(key) ??
      { suggested: 0, isPending: false, openings: [] };
    bySkill.set(skill, all.set(key, use));
    addEvent(use, event, prompts);
  }
  return {
    conversations: conversations.size,
    harnesses,
    prompts,
    from,
    to,
    bySkill,
  };
}

function addEvent(
  use: ConversationUsage,
  event: ConversationEvent,
  turn: number,
): void {
  if (event.kind === "suggestion") {
    use.suggested++;
    use.isPending = true;
  } else if (event.kind === "skill") {
    const { time, isTyped = false, name } = event;
    const follows = use.isPending;
    use.openings.push({ time, turn, follows, isTyped, isRead: !name });
    use.isPending = false;
  } else {
    // An agent reads a file in order to edit it, which does not count as a use.
    use.openings = use.openings.filter((opening) =>
      opening.turn !== turn || !opening.isRead
    );
  }
}
