// Checks the triggers that a command has drafted.
import {
  listProblem,
  TRIGGER_KINDS,
  type TriggerKind,
  triggerProblem,
  type Triggers,
} from "../skills/triggers.ts";
import type { Skill } from "../skills/skill.ts";
import { quote } from "../text/escape.ts";
import { globMatcher } from "../text/glob.ts";
import { readJsonc } from "../text/jsonc.ts";
import { isMapping } from "../text/mapping.ts";
import { oneLine } from "../text/one_line.ts";

/** What became of one skill that had no triggers. */
export interface Draft {
  /** The skill's name. */
  name: string;
  /** Its new entry in the settings; absent when it got none. */
  triggers?: Triggers;
  /** Why it got no entry, or what was left out of it. */
  problems: string[];
}

/** A draft for each skill. The answer's entries for other names are not taken. */
export function draftsIn(output: string, skills: Skill[]): Draft[] {
  const answer = objectIn(output);
  const isWrapped = !skills.some(({ name }) => name === "triggers");
  const entries = isWrapped && isMapping(answer?.triggers)
    ? answer.triggers
    : answer;
  return skills.map(({ name }) => {
    if (entries && Object.hasOwn(entries, name)) {
      return draftOf(name, entries[name]);
    }
    const problem = entries
      ? "The answer has no entry for it"
      : `The answer is not a JSON object: ${
        quote(output.trim().slice(0, 200))
      }`;
    return { name, problems: [problem] };
  });
}

/** A model may put its JSON in a fence, or between sentences. */
function objectIn(output: string): Record<string, unknown> | undefined {
  const fenced = output.split(/^\s?```\w*/m)[1];
  for (const text of [fenced ?? "", output]) {
    try {
      const json = text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
      if (json) return readJsonc(json) as Record<string, unknown>;
    } catch {
      // The caller quotes the answer, which says more than the parser's message.
    }
  }
}

function draftOf(name: string, entry: unknown): Draft {
  if (!isMapping(entry)) {
    return { name, problems: ["Its entry in the answer is not an object"] };
  }
  const triggers: Triggers = {};
  const problems: string[] = [];
  for (const [key, items] of Object.entries(entry)) {
    const kind = TRIGGER_KINDS.find((kind) => kind === key);
    if (!kind || !Array.isArray(items)) {
      problems.push(`Left out ${quote(key)}: it is not a list of triggers`);
      continue;
    }
    const accept = (problem?: string) => {
      if (problem) problems.push(`Left out of "${kind}": ${problem}`);
      return !problem;
    };
    const usable = items.filter((item) =>
      accept(triggerProblem(kind, item) ?? uselessness(kind, item))
    );
    const kept = [...new Set<string>(usable.map(oneLine))];
    if (kept.length > 0 && accept(listProblem(kind, kept))) {
      triggers[kind] = kept;
    }
  }
  const isSpoilt = problems.length > 0 && Object.keys(triggers).length === 0;
  return { name, ...!isSpoilt && { triggers }, problems };
}

/** Names a valid trigger that would fire always or never. */
function uselessness(kind: TriggerKind, trigger: string): string | undefined {
  if (kind !== "files") return undefined;
  if (/^(?:[/~]|\.\.\/)/.test(trigger)) {
    return `${quote(trigger)}, which does not start at the project's root`;
  }
  if (["any.name", "any/other.file"].some(globMatcher([trigger]))) {
    return `${quote(trigger)}, which matches files of every kind`;
  }
}
