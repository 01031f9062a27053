// Usage: deno task tune CORPUS TRIGGERS
// Chooses the ranking's weights and threshold on three sets of skills, and
// measures them on the fourth, in turn. Then chooses them on all four.
import {
  BEST_BODIES,
  Matcher,
  scoreSkills,
} from "../../src/triggers/matching/matcher.ts";
import { findNamedSkills } from "../../src/triggers/matching/naming.ts";
import { parseQuery } from "../../src/triggers/matching/query.ts";
import { findRequests } from "../../src/triggers/matching/prompt.ts";
import {
  getScoreThreshold,
  isSuggested,
  judgeMatches,
} from "../../src/triggers/matching/verdict.ts";
import { corpusAt } from "../corpus/corpus.ts";
import { mean, percent, promptSets, share } from "../corpus/prompts.ts";
import { printTable } from "./measure.ts";

/** The share of ordinary messages that may get a suggestion. */
const NOISE = 0.024;

/** The search starts from the middle of each range. */
const RANGES = {
  fragment: [0.1, 0.2, 0.3, 0.45, 0.6],
  work: [0.1, 0.2, 0.3, 0.45, 0.6],
  everyday: [0.5, 0.6, 0.7, 0.85, 1],
  fading: [0, 0.02, 0.04, 0.07, 0.1],
  headSaturation: [0.6, 1, 1.5, 2.5, 4],
  bodySaturation: [0.5, 1, 2, 3, 5],
  headLength: [0, 0.25, 0.5, 0.75, 1],
  name: [0.3, 0.6, 1, 1.5, 2],
  body: [0.3, 0.4, 0.6, 0.8, 1.1],
  headPair: [0.1, 0.2, 0.3, 0.45, 0.7],
  bodyPair: [0.1, 0.2, 0.3, 0.45, 0.7],
};

// What each skill has of each prompt does not depend on the weights, except for
// the choice of the bodies to read, which is made once.
const sets = promptSets(corpusAt(Deno.args[0]), Deno.args[1]).map((set) => {
  const matcher = new Matcher(
    set.catalogue.skills.filter(({ hidden }) => !hidden),
    BEST_BODIES,
  );
  const prepareCase = (prompt, skill) => ({
    skill,
    rise: getScoreThreshold(matcher.skills.length) - getScoreThreshold(0),
    named: findNamedSkills(prompt, matcher.skills),
    counts: findRequests(prompt).map((text) => matcher.count(parseQuery(text))),
  });
  return {
    title: set.title,
    prompts: set.prompts.map(({ prompt, skill }) => prepareCase(prompt, skill)),
    ordinary: set.ordinary.map((prompt) => prepareCase(prompt)),
  };
});

function rankCase({ skill, rise, named, counts }, weights) {
  const matches = counts
    .flatMap((request) => scoreSkills(request, weights).slice(0, 6))
    .sort((a, b) => b.score - a.score)
    .filter(({ skill }, at, all) =>
      all.findIndex((other) => other.skill === skill) === at
    );
  const suggested = (threshold) =>
    judgeMatches(matches, named, threshold + rise).filter(isSuggested);
  const level = named.size > 0
    ? Infinity
    : (suggested(-rise)[0]?.score ?? 0) - rise;
  return {
    level,
    place: (threshold) =>
      suggested(threshold).findIndex((match) => match.skill.name === skill),
  };
}

/**
 * Measures how often the needed skill is suggested, how often it is first, and how
 * often an ordinary message gets a suggestion. The default threshold gives `NOISE`.
 */
function measure(sets, weights, given) {
  const levels = sets.flatMap(({ ordinary }) =>
    ordinary.map((one) => rankCase(one, weights).level)
  ).sort((a, b) => b - a);
  const threshold = given ?? levels[Math.floor(levels.length * NOISE)] + 1e-6;
  const places = sets.map(({ prompts }) =>
    prompts.map((one) => rankCase(one, weights).place(threshold))
  );
  return {
    threshold,
    figures: [
      mean(places.map((all) => share(all, (place) => place >= 0))),
      mean(places.map((all) => share(all, (place) => place === 0))),
      share(levels, (level) => level >= threshold),
    ],
  };
}

function chooseWeights(sets) {
  const merit = (weights) => mean(measure(sets, weights).figures.slice(0, 2));
  let weights = Object.fromEntries(
    Object.entries(RANGES).map(([name, range]) => [name, range[2]]),
  );
  let best = merit(weights);
  const round = Object.entries(RANGES);
  for (const [name, range] of [...round, ...round]) {
    for (const value of range.filter((value) => value !== weights[name])) {
      const tried = { ...weights, [name]: value };
      const result = merit(tried);
      // A gain of a prompt or two is chance.
      if (result > best + 0.0015) [weights, best] = [tried, result];
    }
  }
  return { weights, ...measure(sets, weights) };
}

const all = chooseWeights(sets);
console.log("Chosen on all four:", all);
const rows = sets.map((set) => {
  const { weights, threshold } = chooseWeights(
    sets.filter((other) => other !== set),
  );
  return [set.title, ...measure([set], weights, threshold).figures];
});
rows.push(["Mean", ...[1, 2, 3].map((at) => mean(rows.map((row) => row[at])))]);
printTable(
  "Each set, with the weights chosen on the other three",
  ["Left out", "Suggested", "First", "Ordinary messages"],
  rows.map(([title, ...figures]) => [title, ...figures.map(percent)]),
);
