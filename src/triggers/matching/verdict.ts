// The one place that decides whether a match is good enough to act on.
import {
  getBareName,
  getFullDescription,
  type Skill,
} from "../../skills/skill.ts";
import { findExclusions } from "../../text/exclusion.ts";
import { findNamedPaths, matchFiles } from "./files.ts";
import type { Match, Matcher } from "./matcher.ts";
import { findNamedSkills, type Naming } from "./naming.ts";
import { createPhraseTest, findPhrases } from "./phrases.ts";
import { findTypedLines, removeHarnessText, splitBans } from "./prompt.ts";
import { createNameTest } from "./words.ts";

/** The score that the best match needs among a few skills. Chosen by `deno task tune`. */
const BASE_THRESHOLD = 1.1;
/** The share of the best match's score that another match needs. */
export const MIN_SHARE_OF_BEST = 0.5;
/** The most skills that are suggested at once. */
export const MAX_SUGGESTIONS = 3;
/** Before a skill is edited, it must score this many times as much as the next. */
const CLEAR_LEAD = 1.5;

/** More skills bring more chance matches, so the threshold rises between 100 and 800 skills. */
export function getScoreThreshold(skillCount: number): number {
  const doublings = Math.min(3, Math.max(0, Math.log2(skillCount / 100)));
  return Math.round(100 * BASE_THRESHOLD + 10 * doublings) / 100;
}

/** The verdicts that lead to a suggestion. When there are too many, the earlier ones win. */
const SUGGESTED = ["named", "phrase", "file", "fits"] as const;

/** Why a match is suggested, or why it is not. explain.ts says what each means. */
export type Verdict =
  | typeof SUGGESTED[number]
  | "weak"
  | "thin"
  | "behind"
  | "crowded"
  | "banned"
  | "excluded"
  | "unguessed"
  | "loaded"
  | "twin";

export interface JudgedMatch extends Match {
  verdict: Verdict;
  fired?: FiredTrigger;
}

/** A phrase that the prompt has, or a glob that matches a file that it names. */
interface FiredTrigger {
  reason: "phrase" | "file";
  trigger: string;
  file?: string;
}

export interface JudgeOptions {
  /** Whether a skill may be suggested by its words alone. By default, any may. */
  mayGuess?(skill: Skill): boolean;
  /** Makes the paths that a prompt names relative to the project's root. */
  placeFiles?(paths: string[]): string[];
  /** Rank the skills even when none of them may be guessed at. */
  ranksAlways?: boolean;
}

export function isSuggested({ verdict }: JudgedMatch): boolean {
  return SUGGESTED.some((kind) => kind === verdict);
}

/** Returns every match for a prompt with its verdict, best first. */
export function judgePrompt(
  matcher: Matcher,
  prompt: string,
  { mayGuess = () => true, placeFiles, ranksAlways }: JudgeOptions = {},
): JudgedMatch[] {
  const { skills } = matcher;
  const { wanted, banned } = splitBans(removeHarnessText(prompt));
  const named = findNamedSkills(findTypedLines(wanted).join("\n"), skills);
  const fired = findFiredTriggers(wanted, skills, placeFiles);
  const forbidden = new Set<Skill>();
  for (const [skill, naming] of banned ? findNamedSkills(banned, skills) : []) {
    if (naming !== "asked" || named.get(skill) === "asked") continue;
    forbidden.add(skill);
    named.delete(skill);
    fired.delete(skill);
  }

  const isGuessable = (skill: Skill) =>
    skill.triggers?.guess !== false && mayGuess(skill);
  const needsRanking = ranksAlways || skills.some(isGuessable);
  const matches = needsRanking ? matcher.rank(wanted) : [];
  const threshold = getScoreThreshold(skills.length);
  const findObjection = ({ skill, score }: Match) => {
    if (forbidden.has(skill)) return "banned";
    if (!isGuessable(skill)) return "unguessed";
    const isNear = score >= MIN_SHARE_OF_BEST * threshold;
    if (isNear && isRuledOut(skill, wanted)) return "excluded";
  };
  return judgeMatches(matches, named, threshold, fired, findObjection);
}

function findFiredTriggers(
  request: string,
  skills: Skill[],
  placeFiles = (paths: string[]) => paths,
): Map<Skill, FiredTrigger> {
  const fired = new Map<Skill, FiredTrigger>();
  for (const { skill, phrase } of findPhrases(request, skills)) {
    fired.set(skill, { reason: "phrase", trigger: phrase });
  }
  const withGlobs = skills.filter((skill) =>
    skill.triggers?.files && !fired.has(skill)
  );
  const paths = withGlobs.length > 0 ? findNamedPaths(request) : [];
  if (paths.length === 0) return fired;
  const files = placeFiles(paths);
  for (const skill of withGlobs) {
    const { glob, file } = matchFiles(skill, files) ?? {};
    if (glob) fired.set(skill, { reason: "file", trigger: glob, file });
  }
  return fired;
}

/** Text in brackets, or after a dash or "use", says what to use instead. */
const ALTERNATIVE = /\([^)]*\)|(?: [—–-]+ |\buse ).*/g;
const ITEM_SEPARATOR = /,| or | или |[，、或]/;

/** Whether the request has one of the things that the description says the skill is not for. */
function isRuledOut(skill: Skill, request: string): boolean {
  return findExclusions(getFullDescription(skill)).some(([, clause]) =>
    clause.replace(ALTERNATIVE, "").split(ITEM_SEPARATOR)
      // A single English word is too broad to rule anything out.
      .filter((item) => /\S \S|[^ -~]/.test(item.trim()))
      .some(createPhraseTest(request))
  );
}

/**
 * Gives a verdict to each match and to each skill that is named or triggered, best
 * first. `findObjection` says why a match may not be a guess, whatever its score.
 */
export function judgeMatches(
  matches: Match[],
  named: Map<Skill, Naming>,
  threshold: number = BASE_THRESHOLD,
  triggered: Map<Skill, FiredTrigger> = new Map(),
  findObjection?: (match: Match) => Verdict | undefined,
): JudgedMatch[] {
  const certain = new Set([...named.keys(), ...triggered.keys()]);
  const raised = [...certain].map((skill): JudgedMatch => {
    const match = matches.find((match) => match.skill === skill);
    const { score = 0, words = [] } = match ?? {};
    const fired = triggered.get(skill);
    // A skill that is asked for goes above all others. Any other name or trigger
    // raises its skill to the threshold.
    if (named.get(skill) === "asked") {
      const top = Math.max(matches[0]?.score ?? 0, threshold);
      return { skill, words, score: top + score, verdict: "named", fired };
    }
    const verdict = fired?.reason ?? "named";
    return { skill, words, score: Math.max(score, threshold), verdict, fired };
  });
  const guesses = judgeGuesses(matches, threshold, findObjection)
    .filter(({ skill }) => !certain.has(skill));
  const judged = [...raised, ...guesses].sort((a, b) => b.score - a.score);

  const chosen: Skill[] = [];
  for (const kind of SUGGESTED) {
    for (const match of judged.filter(({ verdict }) => verdict === kind)) {
      if (chosen.some((skill) => isInstalledTwice(skill, match.skill))) {
        match.verdict = "twin";
      } else if (chosen.length === MAX_SUGGESTIONS) match.verdict = "crowded";
      else chosen.push(match.skill);
    }
  }
  return judged;
}

/** Judges matches by their words alone. */
function judgeGuesses(
  matches: Match[],
  threshold: number,
  findObjection?: (match: Match) => Verdict | undefined,
): JudgedMatch[] {
  const judged = matches.map((match): JudgedMatch => ({
    ...match,
    verdict: findObjection?.(match) ?? (isThin(match) ? "thin" : "fits"),
  }));
  const fitting = judged.filter(({ verdict }) => verdict === "fits");
  const best = matches.find((match) => !isThin(match))?.score ?? 0;
  for (const match of fitting) {
    if (fitting[0].score < threshold) match.verdict = "weak";
    else if (match.score < MIN_SHARE_OF_BEST * best) match.verdict = "behind";
  }
  return judged;
}

/** Whether two skills are the same one, installed by itself and in a plugin, for example. */
function isInstalledTwice(a: Skill, b: Skill): boolean {
  return getBareName(a) === getBareName(b) && a.description === b.description;
}

/** Whether a match has only one everyday word, which happens by chance too often to count. */
function isThin({ words }: Match): boolean {
  return words.length < 2 && words[0].kind !== "special";
}

/** Returns the best suggestion if it is far enough ahead of the rest to be edited. */
export function findClearWinner(
  [best, next]: JudgedMatch[],
): Skill | undefined {
  const isClear = best && isSuggested(best) &&
    best.score >= CLEAR_LEAD * (next?.score ?? 0);
  return isClear ? best.skill : undefined;
}

/** A ticket is about skills, so a skill's name counts there even if it is an everyday word. */
export function judgeTicket(matcher: Matcher, text: string): JudgedMatch[] {
  const hasName = createNameTest(text);
  const named = findNamedSkills(text, matcher.skills);
  for (const skill of matcher.skills) {
    if (!named.has(skill) && hasName(skill.name)) named.set(skill, "mentioned");
  }
  return judgeMatches(matcher.rank(text), named);
}

/** A skill that is due. */
export interface Suggestion {
  /** The skill, as the catalogue has it. */
  skill: Skill;
  /** The scale is the same for any number of skills. About 1 is a fair match, 2 a strong one. */
  score: number;
  /** The words of the prompt that the skill has, the most important first, or else the file that matched. */
  words: string[];
  /** The prompt names it, one of its triggers matched, or it only shares words with the prompt. */
  reason: "name" | "phrase" | "file" | "command" | "guess";
  /** The phrase, glob or command that matched. */
  trigger?: string;
}

/** Returns at most three suggestions, best first. */
export function suggestSkills(
  matcher: Matcher,
  prompt: string,
  options?: JudgeOptions,
): Suggestion[] {
  return judgePrompt(matcher, prompt, options).filter(isSuggested).map(
    toSuggestion,
  );
}

export function toSuggestion(match: JudgedMatch): Suggestion {
  const { skill, verdict, fired } = match;
  const score = Math.round(match.score * 1000) / 1000;
  const words = match.words.map(({ text }) => text);
  if (fired && verdict === fired.reason) {
    const { reason, trigger, file } = fired;
    return { skill, score, words: file ? [file] : words, reason, trigger };
  }
  const reason = verdict === "named" ? "name" : "guess";
  return { skill, score, words, reason };
}
