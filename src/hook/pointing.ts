// The part of step 4 that decides about single skills. A skill that is due gets a
// pointer. If the agent works on without opening it, the agent gets the skill's
// text once, and after that nothing more.
import {
  type Handover,
  readBody,
  renderHandover,
} from "../catalogue/handover.ts";
import {
  buildPointers,
  type Pointer,
  renderPointers,
} from "../catalogue/pointers.ts";
import type { Harness } from "../harnesses/harness.ts";
import { isInPackage } from "../history/skill_finder.ts";
import {
  basename,
  child,
  dirname,
  relative,
  SEPARATOR,
} from "../host/paths.ts";
import { isFile, realPath } from "../host/read.ts";
import { promptFileLocator } from "../project/checkouts.ts";
import { areCopiesEqual } from "../project/copies.ts";
import { getBareName, type Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { byteLength } from "../text/size.ts";
import { createTriggerGlobTest } from "../triggers/matching/files.ts";
import { BEST_BODIES, Matcher } from "../triggers/matching/matcher.ts";
import {
  MAX_SUGGESTIONS,
  suggestSkills,
} from "../triggers/matching/verdict.ts";
import type { HookContext } from "./load.ts";
import type { HookCall } from "./read_call.ts";
import type { Held } from "./recall.ts";
import { findSkillsDueAfterUse, type ToolUse } from "./tool_use.ts";

/** What the first three steps have found. */
export interface DecisionFacts {
  call: Pick<
    HookCall,
    "moment" | "prompt" | "source" | "agent" | "use" | "hasFailed" | "sender"
  >;
  harness: Harness;
  context: HookContext;
  held: Held;
}

export interface Pointing {
  pointers: Pointer[];
  /** The text of a skill whose pointer was ignored. */
  handover?: Handover;
  /** A firmer pointer, for when that text cannot be sent. */
  reminder?: Pointer;
  /** The skills that the harness points at by itself in this call. */
  announced?: Skill[];
  /** The skills that the user or the agent opens in this call. */
  opened: Skill[];
}

export const NO_POINTERS: Pointing = { pointers: [], opened: [] };

/** Captures the end of a path, after its last shell variable or `$(command)`. */
const AFTER_VARIABLE = /\$[^\\/]*([\\/][^$]*)$/;

/** `described` names the skills that the catalogue says enough about. Without it, that is all of them. */
export function pointAtPrompt(
  facts: DecisionFacts,
  described?: string[],
): Pointing {
  const { call: { prompt = "" }, harness, context, held } = facts;
  const { options: { guess, lang = "en" }, catalogue, view } = context;
  const seen = new Set(described ?? catalogue.skills.map(({ name }) => name));
  const isUnseen = (skill: Skill) =>
    !seen.has(skill.name) && !view.describes(skill);

  const skills = context.candidates();
  const typed = harness.typedSkill && prompt.matchAll(harness.typedSkill);
  const typedNames = Array.from(typed ?? [], ([, name]) => name);
  // The harness opens a skill that the user has typed only if it finds that itself.
  const opened = findOpened(typedNames, skills, [])
    .filter((skill) => view.findNative(skill));
  const due = suggestSkills(new Matcher(skills, BEST_BODIES), prompt, {
    mayGuess: (skill) =>
      guess === "all" || (guess === "unseen" && isUnseen(skill)),
    placeFiles: promptFileLocator(context.project),
  });
  if (due.length === 0) return { pointers: [], opened };

  const known = [...held.pointed, ...findOpenedEarlier(facts)];
  const fresh = due.filter(({ skill, reason }) => {
    // A prompt that names a skill gets its pointer again, once in each turn.
    const skipped = reason === "name" ? held.pointedThisTurn : known;
    return !opened.includes(skill) && !skipped.includes(skill.name);
  });
  return { pointers: buildPointers(fresh, "prompt", lang, known), opened };
}

/** Without `mayHandOver`, a skill's text waits for a later call. */
export function pointAfterTool(
  facts: DecisionFacts,
  { mayHandOver }: { mayHandOver: boolean },
): Pointing {
  const { call: { use }, context, held } = facts;
  const { suggest, lang = "en" } = context.options;
  if (!suggest || !use) return NO_POINTERS;
  const skills = context.candidates();
  const opened = findOpened(use.opened, skills, context.found.copies);
  const due = findSkillsDueAfterUse(skills, use, context.project);
  if (due.length === 0) return { pointers: [], opened };

  const openedEarlier = findOpenedEarlier(facts);
  const fresh = [];
  const announced = [];
  const ignored = [];
  for (const suggestion of due) {
    const { skill } = suggestion;
    if (opened.includes(skill) || openedEarlier.includes(skill.name)) continue;
    if (held.pointed.includes(skill.name)) {
      if (!held.reminded.includes(skill.name)) ignored.push(skill);
    } else if (isAnnounced(skill, use, facts)) announced.push(skill);
    else fresh.push(suggestion);
  }
  const pointers = buildPointers(fresh.slice(0, MAX_SUGGESTIONS), "tool", lang);
  const pointing = { pointers, announced, opened };
  if (!mayHandOver || held.isCallAnswered) return pointing;
  return { ...pointing, ...followUp(ignored, use, pointers, facts) };
}

/**
 * Whether the harness tells the model about the skill by itself, because of its
 * `paths`. It does so only for its file tools, and reliably only for a glob that
 * matches from the root.
 */
function isAnnounced(
  skill: Skill,
  { files, commands }: ToolUse,
  { call, harness, context }: DecisionFacts,
): boolean {
  if (!harness.native.honoursPaths || !skill.paths) return false;
  if (commands.length > 0 || call.hasFailed) return false;
  const paths = files.map(({ path }) => relative(context.project.root, path));
  return skill.paths.some((glob) => paths.some(createTriggerGlobTest(glob))) &&
    context.view.findNative(skill) !== undefined;
}

/**
 * Follows up on the first ignored pointer that an edit or a command makes due again.
 * Gives the skill's whole text if it fits beside the pointers, or else a reminder.
 */
function followUp(
  ignored: Skill[],
  { files, commands }: ToolUse,
  pointers: Pointer[],
  { harness: { cap = Infinity, capCountsUtf16 }, context }: DecisionFacts,
): Pick<Pointing, "handover" | "reminder"> {
  const { options: { lang = "en" }, project } = context;
  const edits = files.filter(({ kind }) => kind === "edit");
  const [due] = findSkillsDueAfterUse(
    ignored,
    { files: edits, commands },
    project,
  );
  if (!due) return {};
  const body = readBody(due.skill);
  if (body !== undefined) {
    const handover = { ...due, body };
    const text = renderPointers(pointers, "tool", lang) +
      renderHandover(handover, lang);
    const size = capCountsUtf16 ? text.length : byteLength(text);
    if (size <= cap) return { handover };
  }
  const [reminder] = buildPointers([due], "reminder", lang, [due.skill.name]);
  return { reminder };
}

function findOpenedEarlier({ context, held }: DecisionFacts): string[] {
  return findOpened(held.opened, context.candidates(), context.found.copies)
    .map(({ name }) => name);
}

/** Each of `opened` is a skill's name, or the path of the folder whose `SKILL.md` was read. */
function findOpened(
  opened: string[],
  skills: Skill[],
  copies: Skill[],
): Skill[] {
  return [...new Set(opened)].flatMap((given) => {
    const exact = skills.find(({ name, path }) =>
      name === given || dirname(path) === given
    );
    if (exact) return exact;
    if (given.includes(SEPARATOR)) {
      return findByFile(child(given, SKILL_FILE), skills, copies) ?? [];
    }
    const name = getBareName({ name: given });
    return skills.find((skill) => isKnownAs(skill, name)) ?? [];
  });
}

/** A harness may call a skill by its folder's name, and with or without its plugin's prefix. */
function isKnownAs(skill: Skill, name: string): boolean {
  return getBareName(skill) === name || basename(dirname(skill.path)) === name;
}

/** Finds the skill that a file is a link to or a copy of. Having the same name is not enough. */
function findByFile(
  path: string,
  skills: Skill[],
  copies: Skill[],
): Skill | undefined {
  const knownEnd = AFTER_VARIABLE.exec(path)?.[1];
  if (knownEnd) return skills.find((skill) => skill.path.endsWith(knownEnd));
  if (!isFile(path)) return undefined;
  const real = realPath(path);
  const folderNames = [path, real].map((one) => basename(dirname(one)));
  return skills.find((skill) => {
    if (!folderNames.some((name) => isKnownAs(skill, name))) return false;
    const own = [skill, ...copies.filter(({ name }) => name === skill.name)];
    return own.some((copy) => realPath(copy.path) === real) ||
      (!isInPackage(path) && areCopiesEqual(skill, { path }));
  });
}
