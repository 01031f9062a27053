import { visible } from "../catalogue/render.ts";
import { shorten } from "../catalogue/shorten.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { HARNESS_NAMES } from "../harnesses/harness.ts";
import {
  candidates,
  HOOK_FLAGS,
  type Injection,
  prepare,
} from "../hook/injection.ts";
import { shortPath } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { lackingWords, reasonFor } from "../match/explain.ts";
import { Matcher, QUICK } from "../match/matcher.ts";
import { toSuggestion } from "../match/suggest.ts";
import {
  isSuggested,
  judge,
  type Judged,
  MOST,
  SHARE,
  THRESHOLD,
} from "../match/verdict.ts";
import { toArgs } from "../project/flags.ts";
import { SCAN_FLAGS } from "../project/options.ts";
import { findSkills, type Found, openProject } from "../project/project.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote, toJson } from "../text/escape.ts";
import { command, TEXT_OR_JSON } from "./command.ts";
import { note, noteDiagnostics, print } from "./terminal/output.ts";

/** How many skills that were not suggested `--explain` shows. */
const NEAR_MISSES = 5;

export default command({
  operands: "PROMPT [DIR…]",
  summary: "Show what a hook would suggest for a prompt",
  example: 'suggest "roll back the release" --explain',
  flags: {
    explain: { help: "Show the scores, the words and the near misses" },
    skill: { value: "NAME", help: "Say why this skill is not suggested" },
    harness: {
      value: HARNESS_NAMES,
      help: "With this harness's own skills and switches",
    },
    ...TEXT_OR_JSON,
    ...SCAN_FLAGS,
  },
  run([prompt, ...dirs], { explain, skill, harness, format, ...values }) {
    const injection = harness &&
      prepare(HARNESSES[harness], [
        ...toArgs(values, HOOK_FLAGS),
        "--",
        ...dirs,
      ]);
    const project = injection?.project ?? openProject(dirs, values);
    const found = injection?.found ?? findSkills(project);
    const skills = injection ? candidates(injection) : visible(found.skills);
    const all = judge(new Matcher(skills, QUICK), prompt);
    const chosen = all.filter(isSuggested);
    const misses = all.filter((match) => !isSuggested(match)).slice(
      0,
      NEAR_MISSES,
    );
    const why = skill &&
      (whyUnknown(skill, skills, found, injection) ??
        whyNot(skills.find(({ name }) => name === skill)!, prompt, all));

    if (format === "json") {
      const nearMisses = misses.map((match) => ({
        ...toSuggestion(match),
        reason: reasonFor(match, all),
      }));
      write(
        "stdout",
        toJson({
          suggestions: chosen.map(toSuggestion),
          ...explain && { threshold: THRESHOLD, nearMisses },
          why,
        }),
      );
    } else {
      if (explain) printScores([...chosen, ...misses], all);
      else if (!why) chosen.forEach(printSuggestion);
      if (why) print(why);
      else if (chosen.length === 0 && !explain) {
        note("No skill fits well enough; --explain shows the near misses.");
      }
    }
    return noteDiagnostics(found.diagnostics, project.dirs);
  },
});

function printSuggestion({ skill }: Judged, at: number): void {
  print(`${at + 1}. ${skill.name}: ${shorten(summaryOf(skill), 200)}`);
  print(`   ${shortPath(skill.path)}`, "dim");
}

function printScores(shown: Judged[], all: Judged[]): void {
  for (const match of shown) {
    const isIn = isSuggested(match);
    print(
      `${match.score.toFixed(2)}  ${match.skill.name}: ${
        isIn ? "suggested" : "not suggested"
      }, as ${reasonFor(match, all)}`,
      isIn ? "good" : undefined,
    );
    print(
      `      words: ${
        match.words.map(({ text }) => text).join(", ") || "none"
      }`,
      "dim",
    );
  }
  if (shown.length === 0) print("No skill has a telling word of the prompt.");
  print(
    `The best match needs ${THRESHOLD.toFixed(2)}, the threshold; the next ${
      MOST - 1
    } need ${100 * SHARE}% of its score.`,
  );
}

/** Why a skill is not even ranked; undefined when it is. Throws when there is none. */
function whyUnknown(
  name: string,
  skills: Skill[],
  found: Found,
  injection?: Injection,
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
    ? injection?.view.whyOff(skill)
    : injection?.view.natives().find((native) => isIt(native.skill))?.off;
  if (off) return `${never} in this harness: it is off, by ${off}.`;
  throw new Error(
    `No skill is named ${quote(name)}${
      didYouMean(
        name,
        skills.map(({ name }) => name),
      )
    }`,
  );
}

function whyNot(skill: Skill, prompt: string, all: Judged[]): string {
  const match = all.find((match) => match.skill === skill);
  if (match && isSuggested(match)) {
    return `${skill.name} is suggested, as ${reasonFor(match, all)}.`;
  }
  const lacking = lackingWords(skill, prompt).slice(0, 8);
  const reason = match
    ? reasonFor(match, all)
    : "its name and description have too little of the prompt for its body to be read";
  const advice = lacking.length > 0
    ? `add the words that belong in its description (it lacks: ${
      lacking.join(", ")
    }), or `
    : "";
  return `${skill.name} is not suggested, as ${reason}.\nTo change that, ${advice}write /${skill.name} in the prompt.`;
}
