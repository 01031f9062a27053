// Replays the skills' triggers over past conversations.
import { isInside, resolveSteps } from "../../host/paths.ts";
import { type UsedFile, usedFileLocator } from "../../project/checkouts.ts";
import type { Skill } from "../../skills/skill.ts";
import { hasTriggers } from "../../skills/triggers.ts";
import { distinctBy } from "../../text/group_by.ts";
import { filesUsedBy } from "../../text/shell_line.ts";
import { findSkillsDueAfterTool } from "../../triggers/matching/after_tool.ts";
import { findNamedPaths } from "../../triggers/matching/files.ts";
import { findPhrases } from "../../triggers/matching/phrases.ts";
import {
  removeHarnessText,
  splitBans,
} from "../../triggers/matching/prompt.ts";
import { type ConversationEvent, uniqueConversationId } from "../events.ts";

/** A phrase that fires so often that it says little. */
export interface BroadPhrase {
  /** The name of the skill that has it. */
  skill: string;
  /** The phrase as it is declared. */
  phrase: string;
  /** The number of prompts on which it fires. */
  prompts: number;
}

/** This many events are matched at once, so that a file that recurs is matched once. */
const REPLAY_BATCH = 500;

export class TriggerReplay {
  readonly #skills: Skill[];
  readonly #roots: string[];
  /** A matcher reports only a skill's first phrase, so each phrase gets its own copy of the skill. */
  readonly #phrases = new Map<Skill, BroadPhrase & { owner: Skill }>();
  readonly #due = new Map<Skill, Set<string>>();
  #prompts = 0;

  /** `roots` are the project's root in each of its checkouts. */
  constructor(skills: Skill[], roots: string[]) {
    this.#skills = skills.filter((skill) =>
      !skill.hidden && hasTriggers(skill)
    );
    this.#roots = roots;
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
      if (
        batch.length === REPLAY_BATCH ||
        batch[0]?.transcript !== event.transcript
      ) {
        this.#replay(batch.splice(0));
      }
      batch.push(event);
      yield event;
    }
    this.#replay(batch);
  }

  /** Lists the conversations in which a trigger of the skill would have fired. */
  listDueConversations(skill: Skill): string[] {
    return [...this.#due.get(skill) ?? []];
  }

  /** Lists the phrases that fire on more than a tenth of the prompts, and on more than one. */
  listBroadPhrases(): BroadPhrase[] {
    return [...this.#phrases.values()]
      .filter(({ prompts }) => prompts > Math.max(1, this.#prompts / 10))
      .map(({ skill, phrase, prompts }) => ({ skill, phrase, prompts }))
      .sort((a, b) => b.prompts - a.prompts);
  }

  /** All the events must come from one transcript. */
  #replay(events: ConversationEvent[]): void {
    if (events.length === 0) return;
    const [first] = events;
    const isInProject = (path: string) =>
      this.#roots.some((root) => isInside(path, root));
    const isHere = isInProject(first.folder);
    // In another project, only the skills from outside this one could have fired.
    const applies = (skill: Skill) => isHere || !isInProject(skill.path);
    const markDue = (skill: Skill) => {
      const conversations = this.#due.get(skill) ?? new Set();
      this.#due.set(skill, conversations.add(uniqueConversationId(first)));
    };

    const withPhrases = [...this.#phrases.keys()].filter(applies);
    for (const event of events) {
      if (event.kind !== "prompt" || !event.text) continue;
      this.#prompts++;
      const { wanted } = splitBans(removeHarnessText(event.text));
      for (const { skill } of findPhrases(wanted, withPhrases)) {
        const count = this.#phrases.get(skill)!;
        count.prompts++;
        markDue(count.owner);
      }
    }
    const used = distinctBy(
      events.flatMap(listUsedFiles),
      ({ kind, path }) => kind + path,
    );
    const files = usedFileLocator(isHere ? this.#roots : [first.folder])(used);
    const commands = events.flatMap((event) =>
      event.kind === "command" ? event.command : []
    );
    const due = findSkillsDueAfterTool(this.#skills.filter(applies), {
      files,
      commands,
    });
    for (const { skill } of due) markDue(skill);
  }
}

/** As in the hook, a file that a prompt names counts as one that is read. */
function listUsedFiles(event: ConversationEvent): UsedFile[] {
  const locate = (...steps: string[]) => resolveSteps(steps, event.folder);
  switch (event.kind) {
    case "read":
    case "edit":
      return [{ kind: event.kind, path: locate(event.path) }];
    case "prompt":
      return findNamedPaths(splitBans(removeHarnessText(event.text)).wanted)
        .map((path) => ({ kind: "read", path: locate(path) }));
    case "command":
      return filesUsedBy(event.command).map(({ kind, folders, path }) => ({
        kind,
        path: locate(event.cwd!, ...folders, path),
      }));
    default:
      return [];
  }
}
