// The setting `triggers`: checks it, and lays it over the skills' own.
import type { Skill } from "../../skills/skill.ts";
import {
  listProblem,
  TRIGGER_KINDS,
  triggerProblem,
  type Triggers,
} from "../../skills/triggers.ts";
import { didYouMean } from "../../text/did_you_mean.ts";
import { quote } from "../../text/escape.ts";
import { isMapping } from "../../text/mapping.ts";
import { refuse, UsageError } from "./validate.ts";

const KEYS = [...TRIGGER_KINDS, "guess"];

/** Checks one skill's entry. Throws a {@linkcode UsageError} that calls it `name`. */
export function checkTriggers(name: string, entry: unknown): void {
  if (!isMapping(entry)) {
    refuse(name, 'an object, such as { "phrases": ["cut a release"] }', entry);
  }
  for (const [key, value] of Object.entries(entry)) {
    const place = `${quote(key)} of ${name}`;
    const kind = TRIGGER_KINDS.find((kind) => kind === key);
    if (kind) {
      if (!Array.isArray(value)) refuse(place, "a list", value);
      const problem = value.map((item) =>
        triggerProblem(kind, item, false)
      ).find(Boolean) ??
        listProblem(kind, value);
      if (problem) throw new UsageError(`${place} cannot have ${problem}`);
    } else if (key !== "guess") {
      const advice = didYouMean(key, KEYS) ||
        `. The keys are ${KEYS.join(", ")}`;
      throw new UsageError(`Unknown key ${place}${advice}`);
    } else if (typeof value !== "boolean") {
      refuse(place, "true or false", value);
    }
  }
}

/** The skills with their entries in the settings, which replace their own triggers key by key. */
export function withTriggers(
  skills: Skill[],
  { triggers }: { triggers?: Record<string, Triggers> },
): Skill[] {
  if (!triggers) return skills;
  return skills.map((skill) =>
    Object.hasOwn(triggers, skill.name)
      ? { ...skill, triggers: { ...skill.triggers, ...triggers[skill.name] } }
      : skill
  );
}
