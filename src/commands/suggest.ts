import { type Pointer, renderPointers } from "../catalogue/pointers.ts";
import { visible } from "../catalogue/render.ts";
import { shorten } from "../catalogue/shorten.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { type Harness, HARNESS_NAMES } from "../harnesses/harness.ts";
import { decide } from "../hook/decide.ts";
import { load, type Offer } from "../hook/load.ts";
import { NOTHING_HELD } from "../hook/recall.ts";
import { shortPath } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { guessTest } from "../library/suggest.ts";
import { phraseFor, reasonFor } from "../match/explain.ts";
import { Matcher, QUICK } from "../match/matcher.ts";
import { toSuggestion } from "../match/suggest.ts";
import {
  isSuggested,
  judge,
  type Judged,
  MOST,
  SHARE,
  thresholdAmong,
} from "../match/verdict.ts";
import { flagsFor, SCAN_FLAGS } from "../settings/options.ts";
import { findSkills, type Found, openProject } from "../project/project.ts";
import { withPublished } from "../project/published.ts";
import { noSuchSkillMessage } from "../skills/no_such_skill.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { TRIGGER_KINDS } from "../skills/triggers.ts";
import { printableLine, quote, toJson } from "../text/escape.ts";
import { command, TEXT_OR_JSON } from "./command.ts";
import { note, noteDiagnostics, print, printLine } from "./terminal/output.ts";

/** How many skills that were not suggested `--explain` shows. */
const NEAR_MISSES = 5;

export default command({
  operands: "PROMPT [DIR…]",
  summary: "Show what a hook would suggest for a prompt",
  example: 'suggest "roll back the release" --explain',
  flags: {
    explain: { help: "Show the scores, the triggers and the near misses" },
    skill: { value: "NAME", help: "Say why this skill is not suggested" },
    harness: {
      value: HARNESS_NAMES,
      help: "What this harness's hook would send on a first prompt",
    },
    ...flagsFor("guess"),
    ...TEXT_OR_JSON,
    ...SCAN_FLAGS,
  },
  run([prompt, ...dirs], { explain, skill, harness, format, ...values }) {
    const offer = harness &&
      load(HARNESSES[harness], { ...values, dirs, suggest: true });
    const project = offer?.project ??
      withPublished(openProject(dirs, values));
    const found = offer?.found ?? findSkills(project);
    const skills = offer ? offer.candidates() : visible(found.skills);
    const pointers = offer && pointersOn(prompt, HARNESSES[harness], offer);
    const sent = pointers && renderPointers(pointers, offer.options.lang);
    const judged = judge(new Matcher(skills, QUICK), prompt, {
      mayGuess: offer ? undefined : guessTest(skills, values.guess),
      ranksAlways: true,
    });
    const all = pointers ? asSent(judged, pointers) : judged;
    const threshold = thresholdAmong(skills.length);
    const reasonOf = (match: Judged) => reasonFor(match, all, threshold);
    const chosen = all.filter(isSuggested);
    const misses = all.filter((match) => !isSuggested(match))
      .slice(0, NEAR_MISSES);
    const why = skill &&
      (whyNotRanked(skill, skills, found, offer) ??
        explainSkill(skill, prompt, all, reasonOf));

    if (format === "json") {
      const nearMisses = misses.map((match) => ({
        ...toSuggestion(match),
        reason: reasonOf(match),
      }));
      const suggestions = chosen.map(toSuggestion);
      const details = explain && { threshold, nearMisses };
      write("stdout", toJson({ suggestions, text: sent, ...details, why }));
    } else if (explain || why) {
      if (explain) printScores([...chosen, ...misses], reasonOf, threshold);
      if (why) print(why);
      else if (chosen.length === 0) {
        print(`To make a skill due here, ${adviceOn("NAME", prompt, all[0])}`);
      }
    } else if (chosen.length === 0) {
      note("No skill fits well enough; --explain shows the near misses.");
    } else if (sent) print(sent.trimEnd());
    else chosen.forEach(printSuggestion);
    return noteDiagnostics(found.diagnostics, project.dirs);
  },
});

/** The pointers that the hook adds to a conversation's first prompt. */
function pointersOn(prompt: string, harness: Harness, offer: Offer): Pointer[] {
  if (!harness.events.prompt) return [];
  const call = { moment: "prompt", prompt, sender: "" } as const;
  return decide(call, harness, offer, NOTHING_HELD).pointers;
}

/** The hook has the last word: it knows what the model has seen, and what the harness loads. */
function asSent(all: Judged[], pointers: Pointer[]): Judged[] {
  return all.map((match) => {
    const isSent = pointers.some(({ skill }) => skill === match.skill);
    if (isSent === isSuggested(match)) return match;
    if (isSent) return { ...match, verdict: match.phrase ? "phrase" : "fits" };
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

/** Why a skill is not even ranked; undefined when it is. Throws when there is none. */
function whyNotRanked(
  name: string,
  skills: Skill[],
  found: Found,
  offer?: Offer,
): string | undefined {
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
