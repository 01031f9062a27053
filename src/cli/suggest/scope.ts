// The skills that `suggest` may name, and the hook that it may ask.
import type { Pointer } from "../../catalogue/pointers.ts";
import { visibleSkills } from "../../catalogue/render.ts";
import { HARNESSES } from "../../harnesses/all.ts";
import type { Harness, HarnessName } from "../../harnesses/harness.ts";
import { renderPointing } from "../../hook/answer.ts";
import { decide } from "../../hook/decide.ts";
import { type HookContext, load } from "../../hook/load.ts";
import type { Facts } from "../../hook/pointing.ts";
import { NOTHING_HELD } from "../../hook/recall.ts";
import { withNativeSkills } from "../../project/native_skills.ts";
import {
  findSkills,
  openProject,
  type Project,
  type ScanOptions,
} from "../../project/project.ts";
import { withPublished } from "../../project/published.ts";
import { noSuchSkillMessage } from "../../skills/no_such_skill.ts";
import type { SkillSet } from "../../skills/scan.ts";
import type { Skill } from "../../skills/skill.ts";
import { hasTriggers } from "../../skills/triggers.ts";
import { printableLine } from "../../text/escape.ts";

export interface Options extends ScanOptions {
  file?: string;
  command?: string;
  explain?: boolean;
  skill?: string;
  harness?: HarnessName;
  format?: "text" | "json";
}

export interface Scope {
  project: Project;
  found: SkillSet;
  /** Those that may be suggested. */
  skills: Skill[];
  /** With `--harness`. */
  hook?: { harness: Harness; offer: HookContext };
}

export function openScope(
  dirs: string[],
  { harness: name, format: _, ...values }: Options,
): Scope {
  if (name) {
    const harness = HARNESSES[name];
    const offer = load(harness, { ...values, dirs, suggest: true });
    const { project, found } = offer;
    return {
      project,
      found,
      skills: offer.candidates(),
      hook: { harness, offer },
    };
  }
  const project = withPublished(openProject(dirs, values));
  const found = findSkills(project);
  // A plugin's skill can be tried too, once it has triggers.
  const own = new Set(found.skills);
  const all = withNativeSkills(found.skills, project, Object.values(HARNESSES))
    .filter((skill) => own.has(skill) || hasTriggers(skill));
  return { project, found, skills: visibleSkills(all) };
}

/** What the hook adds to the first such call of a conversation. */
export function firstAnswer(
  { harness, offer }: NonNullable<Scope["hook"]>,
  call: Omit<Facts["call"], "sender">,
): { pointers: Pointer[]; text: string } {
  if (!harness.events[call.moment]) return { pointers: [], text: "" };
  const decision = decide(
    { ...call, sender: "" },
    harness,
    offer,
    NOTHING_HELD,
  );
  const text = renderPointing(decision, call.moment, offer.options.lang);
  return { pointers: decision.pointers, text };
}

/** Why a skill is not even ranked; undefined when it is. Throws when there is none. */
export function whyNotRanked(
  name: string,
  { skills, found, hook }: Scope,
): string | undefined {
  const offer = hook?.offer;
  const isIt = (skill: Skill) => skill.name === name;
  if (skills.some(isIt)) return undefined;
  const never = `${name} is never suggested`;
  if (found.excluded.some(isIt)) {
    return `${never}: "include" or "exclude" leaves it out. Change that setting or flag.`;
  }
  const skill = found.skills.find(isIt);
  if (skill?.hidden) {
    return `${never}: it is hidden. Remove its disable-model-invocation.`;
  }
  const off = skill
    ? offer?.view.whyOff(skill)
    : offer?.view.natives().find((native) => isIt(native.skill))?.off;
  if (off) {
    return `${never} in this harness: it is off, by ${printableLine(off)}.`;
  }
  throw new Error(noSuchSkillMessage(name, skills));
}
