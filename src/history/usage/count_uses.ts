// Counts how often each skill was suggested and opened, by conversation.
import type { HarnessName } from "../../harnesses/harness.ts";
import type { Skill } from "../../skills/skill.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { type ConversationEvent, uniqueConversationId } from "../events.ts";

/** How one conversation used one skill. */
export interface ConversationUsage {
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

export interface UseCounts {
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

export function countUses(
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
