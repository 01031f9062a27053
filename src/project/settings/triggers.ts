// Checks the setting `triggers`, and applies it to skills.
import type { Skill } from "../../skills/skill.ts";
import {
  estimateExpandedLength,
  TRIGGER_KINDS,
  triggerListProblem,
  triggerProblem,
  type Triggers,
} from "../../skills/triggers.ts";
import { isMapping } from "../../text/data.ts";
import { didYouMean } from "../../text/did_you_mean.ts";
import { quote } from "../../text/escape.ts";
import { refuseValue, UsageError } from "./validate.ts";

const TRIGGER_ENTRY_KEYS = [...TRIGGER_KINDS, "guess"];

/** Checks one skill's entry. Throws a {@linkcode UsageError} that calls it `name`. */
export function checkTriggers(name: string, entry: unknown): void {
  if (!isMapping(entry)) {
    refuseValue(
      name,
      'an object, such as { "phrases": ["cut a release"] }',
      entry,
    );
  }
  for (const [key, value] of Object.entries(entry)) {
    const place = `${quote(key)} of ${name}`;
    const kind = TRIGGER_KINDS.find((kind) => kind === key);
    if (kind) {
      if (!Array.isArray(value)) refuseValue(place, "a list", value);
      const problems = value.map((item) => triggerProblem(kind, item, false));
      const problem = problems.find(Boolean) ?? triggerListProblem(kind, value);
      if (problem) throw new UsageError(`${place} cannot have ${problem}`);
    } else if (key === "guess") {
      if (typeof value !== "boolean") {
        refuseValue(place, "true or false", value);
      }
    } else {
      const advice = didYouMean(key, TRIGGER_ENTRY_KEYS) ||
        `. The keys are ${TRIGGER_ENTRY_KEYS.join(", ")}`;
      throw new UsageError(`Unknown key ${place}${advice}`);
    }
  }
}

/** Throws when the entries of all skills together are over a limit. */
export function checkTriggerTotals(
  bySkill: Record<string, Triggers> = {},
): void {
  const entries = Object.values(bySkill);
  if (
    estimateExpandedLength(entries.flatMap(({ files }) => files ?? [])) >
      256 * 1024
  ) {
    throw new UsageError(
      '"triggers" cannot have over 256 KiB of globs. A glob counts once for each of its alternatives',
    );
  }
  const triggers = entries.flatMap((entry) =>
    TRIGGER_KINDS.flatMap((kind) => entry[kind] ?? [])
  );
  if (entries.length > 10_000 || triggers.length > 50_000) {
    throw new UsageError(
      '"triggers" cannot have over 10,000 skills or 50,000 triggers',
    );
  }
}

/** Applies the settings' triggers, which replace a skill's own key by key. */
export function withTriggers(
  skills: Skill[],
  { triggers }: { triggers?: Record<string, Triggers> },
): Skill[] {
  if (!triggers) return skills;
  return skills.map((skill) => {
    if (!Object.hasOwn(triggers, skill.name)) return skill;
    return {
      ...skill,
      triggers: { ...skill.triggers, ...triggers[skill.name] },
    };
  });
}
