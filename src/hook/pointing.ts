// The part of step 4 that is about single skills. One that is due gets a pointer.
// If the agent works on without opening it, it gets the skill's text; then nothing.
import {
  type Handover,
  readBody,
  renderHandover,
} from "../catalogue/handover.ts";
import {
  fitPointers,
  type Pointer,
  renderPointers,
} from "../catalogue/pointers.ts";
import type { Harness } from "../harnesses/harness.ts";
import { relative } from "../host/paths.ts";
import { globTest } from "../triggers/matching/files.ts";
import { Matcher, QUICK } from "../triggers/matching/matcher.ts";
import {
  type Suggestion,
  suggestionsFor,
} from "../triggers/matching/suggest.ts";
import { MOST } from "../triggers/matching/verdict.ts";
import { namedFileFinder } from "../project/checkouts.ts";
import type { Skill } from "../skills/skill.ts";
import { byteLength } from "../text/size.ts";
import type { HookContext } from "./load.ts";
import { findOpened } from "./opened.ts";
import type { HookCall } from "./read_call.ts";
import type { Held } from "./recall.ts";
import { dueAfterUse, type ToolUse } from "./tool_use.ts";

/** What the first three steps have found. */
export interface Facts {
  call: Pick<
    HookCall,
    "moment" | "prompt" | "source" | "agent" | "use" | "hasFailed" | "sender"
  >;
  harness: Harness;
  offer: HookContext;
  held: Held;
}

export interface Pointing {
  pointers: Pointer[];
  /** The text of a skill whose pointer was ignored. */
  handover?: Handover;
  /** A firmer pointer, where that text cannot be sent. */
  reminder?: Pointer;
  /** The skills that the harness points at by itself in this call. */
  announced?: Skill[];
  /** The skills that the agent gets in this call by other means. */
  opened: Skill[];
}

export const NOTHING: Pointing = { pointers: [], opened: [] };

/** `described` names the skills that the catalogue says enough about, unless that is all. */
export function pointAtPrompt(
  { call: { prompt = "" }, harness: { typedSkill }, offer, held }: Facts,
  described?: string[],
): Pointing {
  const { options: { guess, lang }, catalogue, view } = offer;
  const seen = new Set(described ?? catalogue.skills.map(({ name }) => name));
  const mayGuess = (skill: Skill) =>
    guess === "all" ||
    (guess === "unseen" && !seen.has(skill.name) && !view.describes(skill));

  const skills = offer.candidates();
  const typed = typedSkill ? [...prompt.matchAll(typedSkill)] : [];
  const opened = findOpened(typed.map(([, name]) => name), skills)
    .filter((skill) => view.twinOf(skill));
  const due = suggestionsFor(new Matcher(skills, QUICK), prompt, {
    mayGuess,
    placeFiles: namedFileFinder(offer.project),
  });
  if (due.length === 0) return { pointers: [], opened };

  const had = [...held.pointed, ...openedBefore(offer, held)];
  // Only a prompt that names a skill repeats its pointer.
  const fresh = due.filter(({ skill, reason }) =>
    !opened.includes(skill) &&
    !(reason === "name" ? held.justPointed : had).includes(skill.name)
  );
  return { pointers: fitPointers(fresh, "prompt", lang, had), opened };
}

/** Without `hasRoom`, a skill's text waits for the next call. */
export function pointAfterTool(
  facts: Facts,
  { hasRoom }: { hasRoom: boolean },
): Pointing {
  const { call: { use }, offer, held } = facts;
  if (!offer.options.suggest || !use) return NOTHING;
  const skills = offer.candidates();
  const opened = findOpened(use.opened, skills, offer.found.copies);
  const due = dueAfterUse(skills, use, offer.project);
  if (due.length === 0) return { pointers: [], opened };

  const known = openedBefore(offer, held);
  const unopened = due.filter(({ skill }) =>
    !opened.includes(skill) && !known.includes(skill.name)
  );
  const fresh = unopened.filter(({ skill }) =>
    !held.pointed.includes(skill.name)
  );
  const ignored = unopened.map(({ skill }) => skill).filter(({ name }) =>
    held.pointed.includes(name) && !held.reminded.includes(name)
  );
  const announced = fresh.map(({ skill }) => skill)
    .filter((skill) => isAnnounced(skill, use, facts));
  const ours = fresh.filter(({ skill }) => !announced.includes(skill));
  const pointers = fitPointers(ours.slice(0, MOST), "tool", offer.options.lang);

  const edits = use.files.filter(({ kind }) => kind === "edit");
  const [overdue] = hasRoom && !held.isCallAnswered
    ? dueAfterUse(ignored, { ...use, files: edits }, offer.project)
    : [];
  const insistence = overdue ? insist(overdue, pointers, facts) : {};
  return { pointers, announced, opened, ...insistence };
}

function openedBefore(offer: HookContext, held: Held): string[] {
  return findOpened(held.opened, offer.candidates(), offer.found.copies)
    .map(({ name }) => name);
}

/**
 * Whether the harness tells the model of the skill by itself, for its `paths`. It
 * does so for its file tools alone, and is sure to only for a glob from the root.
 */
function isAnnounced(
  skill: Skill,
  { files, commands }: ToolUse,
  { call, harness, offer }: Facts,
): boolean {
  const isActedOn = harness.native.honoursPaths && commands.length === 0 &&
    !call.hasFailed;
  if (!isActedOn || !skill.paths) return false;
  const paths = files.map(({ path }) => relative(offer.project.root, path));
  return skill.paths.some((glob) => paths.some(globTest(glob))) &&
    offer.view.twinOf(skill) !== undefined;
}

/** The skill's whole text if it fits beside the pointers, or else a firmer pointer. */
function insist(
  due: Suggestion,
  pointers: Pointer[],
  { harness: { cap = Infinity, capsLength }, offer }: Facts,
): Pick<Pointing, "handover" | "reminder"> {
  const { lang } = offer.options;
  const body = readBody(due.skill);
  if (body !== undefined) {
    const handover = { ...due, body };
    const text = renderPointers(pointers, "tool", lang) +
      renderHandover(handover, lang);
    const size = capsLength ? text.length : byteLength(text);
    if (size <= cap) return { handover };
  }
  const [reminder] = fitPointers([due], "reminder", lang, [due.skill.name]);
  return { reminder };
}
