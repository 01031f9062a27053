// What a prompt makes due, and why.
import type { Pointer } from "../../catalogue/pointers.ts";
import { shorten } from "../../catalogue/shorten.ts";
import { shortPath } from "../../host/paths.ts";
import { write } from "../../host/process.ts";
import { judgeOptionsIn } from "../../triggers/suggest.ts";
import { phraseFor, reasonFor } from "../../triggers/matching/explain.ts";
import { Matcher, QUICK } from "../../triggers/matching/matcher.ts";
import { toSuggestion } from "../../triggers/matching/suggest.ts";
import {
  isSuggested,
  judge,
  type Judged,
  MOST,
  SHARE,
  thresholdAmong,
} from "../../triggers/matching/verdict.ts";
import { namedFileFinder } from "../../project/checkouts.ts";
import { summaryOf } from "../../skills/skill.ts";
import { TRIGGER_KINDS } from "../../skills/triggers.ts";
import { quote, toJson } from "../../text/escape.ts";
import { note, print, printLine } from "../terminal/output.ts";
import {
  firstAnswer,
  type Options,
  type Scope,
  whyNotRanked,
} from "./scope.ts";

/** How many skills that were not suggested `--explain` shows. */
const NEAR_MISSES = 5;

export function tryPrompt(
  prompt: string,
  scope: Scope,
  options: Options,
): void {
  const { project, skills, hook } = scope;
  const { explain, skill, format } = options;
  const sent = hook && firstAnswer(hook, { moment: "prompt", prompt });
  // The hook knows better what may be guessed at.
  const judging = hook
    ? { placeFiles: namedFileFinder(project) }
    : judgeOptionsIn(project, skills);
  const judged = judge(new Matcher(skills, QUICK), prompt, {
    ...judging,
    ranksAlways: true,
  });
  const all = sent ? asSent(judged, sent.pointers) : judged;
  const threshold = thresholdAmong(skills.length);
  const reasonOf = (match: Judged) => reasonFor(match, all, threshold);
  const chosen = all.filter(isSuggested);
  const misses = all.filter((match) => !isSuggested(match))
    .slice(0, NEAR_MISSES);
  const why = skill &&
    (whyNotRanked(skill, scope) ?? explainSkill(skill, prompt, all, reasonOf));

  if (format === "json") {
    const nearMisses = misses.map((match) => ({
      ...toSuggestion(match),
      reason: reasonOf(match),
    }));
    const suggestions = chosen.map(toSuggestion);
    const details = explain && { threshold, nearMisses };
    write("stdout", toJson({ suggestions, text: sent?.text, ...details, why }));
  } else if (explain || why) {
    if (explain) printScores([...chosen, ...misses], reasonOf, threshold);
    if (why) print(why);
    else if (chosen.length === 0) {
      print(`To make a skill due here, ${adviceOn("NAME", prompt, all[0])}`);
    }
  } else if (chosen.length === 0) {
    note("No skill fits well enough; --explain shows the near misses.");
  } else if (sent) print(sent.text.trimEnd());
  else chosen.forEach(printSuggestion);
}

/** The hook has the last word: it knows what the model has seen, and what the harness loads. */
function asSent(all: Judged[], pointers: Pointer[]): Judged[] {
  return all.map((match) => {
    const isSent = pointers.some(({ skill }) => skill === match.skill);
    if (isSent === isSuggested(match)) return match;
    if (isSent) return { ...match, verdict: match.fired?.reason ?? "fits" };
    return {
      ...match,
      verdict: match.verdict === "fits" ? "unguessed" : "loaded",
    };
  });
}

function printSuggestion({ skill }: Judged, at: number): void {
  print(`${at + 1}. ${skill.name}: ${shorten(summaryOf(skill), 200)}`);
  printLine(`   ${shortPath(skill.path)}`, "dim");
}

function printScores(
  shown: Judged[],
  reasonOf: (match: Judged) => string,
  threshold: number,
): void {
  for (const match of shown) {
    const isIn = isSuggested(match);
    const head = `${match.score.toFixed(2)}  ${match.skill.name}`;
    const state = isIn ? "suggested" : "not suggested";
    const words = match.words.map(({ text }) => text).join(", ");
    print(
      `${head}: ${state}, as ${reasonOf(match)}`,
      isIn ? "good" : undefined,
    );
    print(`      words: ${words || "none"}`, "dim");
    for (const kind of TRIGGER_KINDS) {
      const triggers = match.skill.triggers?.[kind]?.map((one) => quote(one));
      if (triggers?.length) {
        print(`      ${kind}: ${triggers.join(", ")}`, "dim");
      }
    }
  }
  if (shown.length === 0) print("No skill has a telling word of the prompt.");
  print(
    `The best match needs ${threshold.toFixed(2)}, the threshold; the next ${
      MOST - 1
    } need ${100 * SHARE}% of its score.`,
  );
}

function explainSkill(
  name: string,
  prompt: string,
  all: Judged[],
  reasonOf: (match: Judged) => string,
): string {
  const match = all.find(({ skill }) => skill.name === name);
  if (match && isSuggested(match)) {
    return `${name} is suggested, as ${reasonOf(match)}.`;
  }
  const reason = match
    ? reasonOf(match)
    : "its name, description and phrases have too little of the prompt";
  const verdict = `${name} is not suggested, as ${reason}.`;
  return match && ["banned", "loaded", "twin"].includes(match.verdict)
    ? verdict
    : `${verdict}\nTo change that, ${adviceOn(name, prompt, match)}`;
}

function adviceOn(name: string, prompt: string, match?: Judged): string {
  const phrase = phraseFor(prompt, match?.words[0]?.text);
  const call = `write /${name} in the prompt`;
  if (!phrase) return `${call}.`;
  const entry = `${quote(name)}: { "phrases": [${quote(phrase)}] }`;
  return `${call}, or add a phrase to "triggers" in skillcat.json:\n  ${entry}`;
}
