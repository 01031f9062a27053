// The one place that decides whether a match is good enough to act on.
import { bareName, type Skill, summaryOf } from "../../skills/skill.ts";
import { exclusionsIn } from "../../text/exclusion.ts";
import { matchFiles, pathsNamedIn } from "./files.ts";
import type { Match, Matcher } from "./matcher.ts";
import { type Naming, namingIn } from "./naming.ts";
import { phrasesIn, phraseTest } from "./phrases.ts";
import { typedLinesIn } from "./requests.ts";
import { splitBans, typedIn } from "./typed.ts";
import { namesIn } from "./words.ts";

/** The score that the best match needs among a few skills. Chosen by `deno task tune`. */
const THRESHOLD = 1.1;
/** The share of the best match's score that another needs. */
export const SHARE = 0.5;
export const MOST = 3;
/** For an edit to a skill: how far the best match must be ahead of the next. */
const LEAD = 1.5;

/** More skills bring more chance matches, so the score needed rises from 100 skills to 800. */
export function thresholdAmong(skills: number): number {
  const doublings = Math.min(3, Math.max(0, Math.log2(skills / 100)));
  return Math.round(100 * THRESHOLD + 10 * doublings) / 100;
}

/** Why a match is suggested, in the order in which they get the places. */
const SUGGESTED = ["named", "phrase", "file", "fits"] as const;

/** Why a match is suggested, or why it is not. */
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

export interface Judged extends Match {
  verdict: Verdict;
  /** The skill's trigger that the prompt has. */
  fired?: Fired;
}

/** A phrase that a prompt has, or a glob with the file that it names. */
interface Fired {
  reason: "phrase" | "file";
  trigger: string;
  file?: string;
}

export interface JudgeOptions {
  /** Whether a skill may be suggested by its words alone. Default: any may. */
  mayGuess?(skill: Skill): boolean;
  /** Gives the paths that a prompt names from the project's root. Default: as they are written. */
  placeFiles?(paths: string[]): string[];
}

export function isSuggested({ verdict }: Judged): boolean {
  return SUGGESTED.some((kind) => kind === verdict);
}

/** Every match with its verdict, best first. With nothing to guess at, nothing is ranked. */
export function judge(
  matcher: Matcher,
  prompt: string,
  options: JudgeOptions & { ranksAlways?: boolean } = {},
): Judged[] {
  const { mayGuess, placeFiles, ranksAlways } = options;
  const { skills } = matcher;
  const { wanted, banned } = splitBans(typedIn(prompt));
  const isGuessed = (skill: Skill) =>
    skill.triggers?.guess !== false && (mayGuess?.(skill) ?? true);
  const named = namingIn(typedLinesIn(wanted).join("\n"), skills);
  const forbidden = banned ? namingIn(banned, skills) : undefined;
  const isBanned = (skill: Skill) =>
    forbidden?.get(skill) === "asked" && named.get(skill) !== "asked";
  const fired = triggersIn(wanted, skills, placeFiles);
  for (const skill of forbidden?.keys() ?? []) {
    if (!isBanned(skill)) continue;
    named.delete(skill);
    fired.delete(skill);
  }

  const matches = ranksAlways || skills.some(isGuessed)
    ? matcher.rank(wanted)
    : [];
  const threshold = thresholdAmong(skills.length);
  return verdicts(matches, named, threshold, fired, ({ skill, score }) => {
    if (isBanned(skill)) return "banned";
    if (!isGuessed(skill)) return "unguessed";
    const isNear = score >= SHARE * threshold;
    return isNear && isRuledOut(skill, wanted) ? "excluded" : undefined;
  });
}

function triggersIn(
  request: string,
  skills: Skill[],
  placeFiles = (paths: string[]) => paths,
): Map<Skill, Fired> {
  const fired = new Map<Skill, Fired>();
  for (const { skill, phrase } of phrasesIn(request, skills)) {
    fired.set(skill, { reason: "phrase", trigger: phrase });
  }
  const waiting = skills.filter((skill) =>
    skill.triggers?.files && !fired.has(skill)
  );
  const paths = waiting.length > 0 ? pathsNamedIn(request) : [];
  const files = paths.length > 0 ? placeFiles(paths) : [];
  for (const skill of waiting) {
    const { glob, file } = matchFiles(skill, files) ?? {};
    if (glob) fired.set(skill, { reason: "file", trigger: glob, file });
  }
  return fired;
}

/** Whether the request has one of the things that the description says the skill is not for. */
function isRuledOut(skill: Skill, request: string): boolean {
  return exclusionsIn(summaryOf(skill)).some(([, clause]) =>
    // What follows a dash or a bracket says what to use instead.
    clause.replace(/\([^)]*\)|(?: [—–-]+ |\buse ).*/g, "")
      .split(/,| or | или |[，、或]/)
      .filter((item) => /\S \S|[^ -~]/.test(item.trim()))
      .some(phraseTest(request))
  );
}

/** `objection` says why a match may not be a guess, whatever its score. */
export function verdicts(
  matches: Match[],
  named: Map<Skill, Naming>,
  threshold: number = THRESHOLD,
  triggered: Map<Skill, Fired> = new Map(),
  objection?: (match: Match) => Verdict | undefined,
): Judged[] {
  const top = matches[0]?.score ?? 0;
  const all = matches.map((match): Judged => ({
    ...match,
    verdict: objection?.(match) ?? (isThin(match) ? "thin" : "fits"),
  }));
  const guesses = all.filter(({ verdict }) => verdict === "fits");
  const best = matches.find((match) => !isThin(match))?.score ?? 0;
  for (const match of guesses) {
    if (guesses[0].score < threshold) match.verdict = "weak";
    else if (match.score < SHARE * best) match.verdict = "behind";
  }

  const judged = all.filter(({ skill }) =>
    !named.has(skill) && !triggered.has(skill)
  );
  for (
    const skill of [...new Set([...named.keys(), ...triggered.keys()])]
      .reverse()
  ) {
    const match = matches.find((match) => match.skill === skill);
    const { score = 0, words = [] } = match ?? {};
    const fired = triggered.get(skill);
    const isAsked = named.get(skill) === "asked";
    // A name or a trigger lifts a skill to the threshold, and above all others when asked for.
    const lifted = isAsked
      ? Math.max(top, threshold) + score
      : Math.max(score, threshold);
    const verdict = isAsked || !fired ? "named" : fired.reason;
    judged.unshift({ skill, words, score: lifted, verdict, fired });
  }
  judged.sort((a, b) => b.score - a.score);

  const placed: Skill[] = [];
  for (const kind of SUGGESTED) {
    for (const match of judged.filter(({ verdict }) => verdict === kind)) {
      if (placed.some((skill) => areTwins(skill, match.skill))) {
        match.verdict = "twin";
      } else if (placed.length === MOST) match.verdict = "crowded";
      else placed.push(match.skill);
    }
  }
  return judged;
}

/** One skill that is installed twice, such as by itself and in a plugin. */
function areTwins(a: Skill, b: Skill): boolean {
  return bareName(a) === bareName(b) && a.description === b.description;
}

/** A single everyday word matches by chance too often to count. */
function isThin({ words }: Match): boolean {
  return words.length < 2 && words[0].kind !== "special";
}

/** The stricter level, for editing a skill: one suggestion, well ahead of the rest. */
export function clearWinner([best, next]: Judged[]): Skill | undefined {
  const isClear = best && isSuggested(best) &&
    best.score >= LEAD * (next?.score ?? 0);
  return isClear ? best.skill : undefined;
}

/** A ticket is about skills, so even an everyday name in it is meant as a name. */
export function judgeTicket(matcher: Matcher, text: string): Judged[] {
  const isSpelled = namesIn(text);
  const named = namingIn(text, matcher.skills);
  for (const skill of matcher.skills) {
    if (!named.has(skill) && isSpelled(skill.name)) {
      named.set(skill, "mentioned");
    }
  }
  return verdicts(matcher.rank(text), named);
}
