import type { Subject } from "../subject.ts";

/** Makes a value once for the skill that is being checked, and keeps no earlier one. */
export function perSkill<T>(
  make: (skill: Subject) => T,
): (skill: Subject) => T {
  const made = new WeakMap<Subject, T>();
  return (skill) => {
    if (!made.has(skill)) made.set(skill, make(skill));
    return made.get(skill)!;
  };
}
