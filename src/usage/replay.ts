// Replays the skills' triggers over past conversations.
import { absolute, basename, isInside, relative } from "../host/paths.ts";
import { dueAfter } from "../match/after_tool.ts";
import { phraseMatcher } from "../match/phrases.ts";
import type { Skill } from "../skills/skill.ts";
import { hasTriggers } from "../skills/triggers.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { filesUsedBy } from "../text/shell_line.ts";
import {
  type ConversationEvent,
  conversationOf,
} from "../transcripts/events.ts";

/** A phrase that fires so often that it says little. */
export interface BroadPhrase {
  /** The name of the skill that has it. */
  skill: string;
  /** As it is declared. */
  phrase: string;
  /** The prompts on which it fires. */
  prompts: number;
}

/** This many events are matched at once, so that a file that recurs is matched once. */
const BATCH = 500;

export class Replay {
  readonly #skills: Skill[];
  readonly #roots: string[];
  /** One copy of a skill for each of its phrases, as a matcher gives only a skill's first. */
  readonly #phrases = new Map<Skill, BroadPhrase & { owner: Skill }>();
  readonly #due = new Map<Skill, Set<string>>();
  #prompts = 0;

  /** `roots` are the project's root in each of its checkouts. */
  constructor(skills: Skill[], roots: string[]) {
    this.#skills = skills.filter((skill) =>
      !skill.hidden && hasTriggers(skill)
    );
    // A worktree may lie inside the main checkout.
    this.#roots = roots.toSorted((a, b) => b.length - a.length);
    for (const owner of this.#skills) {
      for (const phrase of new Set(owner.triggers!.phrases)) {
        const count = { owner, skill: owner.name, phrase, prompts: 0 };
        this.#phrases.set({ ...owner, triggers: { phrases: [phrase] } }, count);
      }
    }
  }

  /** Passes the events on, and notes what they would have triggered. */
  *watch(events: Iterable<ConversationEvent>): Generator<ConversationEvent> {
    if (this.#skills.length === 0) return yield* events;
    const batch: ConversationEvent[] = [];
    for (const event of events) {
      if (batch.length === BATCH || batch[0]?.transcript !== event.transcript) {
        this.#replay(batch.splice(0));
      }
      batch.push(event);
      yield event;
    }
    this.#replay(batch);
  }

  /** The conversations in which a trigger of the skill would have fired. */
  dueIn(skill: Skill): string[] {
    return [...this.#due.get(skill) ?? []];
  }

  /** Those that fire on more than a tenth of the prompts, and on more than one. */
  broadPhrases(): BroadPhrase[] {
    return [...this.#phrases.values()]
      .filter(({ prompts }) => prompts > Math.max(1, this.#prompts / 10))
      .map(({ skill, phrase, prompts }) => ({ skill, phrase, prompts }))
      .sort((a, b) => b.prompts - a.prompts);
  }

  /** The events are of one transcript. */
  #replay(events: ConversationEvent[]): void {
    if (events.length === 0) return;
    const [first] = events;
    const rootOf = (path: string) =>
      this.#roots.find((root) => isInside(path, root));
    const isHere = rootOf(first.folder) !== undefined;
    // In another project, only the skills from outside this one could have fired.
    const applies = (skill: Skill) => isHere || !rootOf(skill.path);
    const mark = (skill: Skill) => {
      const conversations = this.#due.get(skill) ?? new Set();
      this.#due.set(skill, conversations.add(conversationOf(first)));
    };

    const phrasesOf = phraseMatcher([...this.#phrases.keys()].filter(applies));
    for (const event of events) {
      if (event.kind !== "prompt" || !event.text) continue;
      this.#prompts++;
      for (const { skill } of phrasesOf(event.text)) {
        const count = this.#phrases.get(skill)!;
        count.prompts++;
        mark(count.owner);
      }
    }
    const files = [...new Set(events.flatMap(filesOf))].map((path) =>
      relative(rootOf(path) ?? (isHere ? this.#roots[0] : first.folder), path)
    );
    const commands = events.flatMap((event) =>
      event.kind === "command" ? event.command : []
    );
    const due = dueAfter(this.#skills.filter(applies), { files, commands });
    for (const { skill } of due) mark(skill);
  }
}

/** As in the hook, reading a skill is no work on a Markdown file. */
function filesOf(event: ConversationEvent): string[] {
  const uses = event.kind === "read" || event.kind === "edit"
    ? [{ ...event, folders: [] }]
    : event.kind === "command" && !event.failed
    ? filesUsedBy(event.command).map((use) => ({
      ...use,
      folders: [event.cwd!, ...use.folders],
    }))
    : [];
  return uses.filter(({ kind, path }) =>
    kind === "edit" || basename(path) !== SKILL_FILE
  )
    .map(({ folders, path }) =>
      [...folders, path].reduce((at, to) => absolute(to, at), event.folder)
    );
}
