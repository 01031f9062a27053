// How often the skill that a prompt needs survives the budget, or is found.
import { render, scan, search } from "../../mod.ts";
import { printTable } from "./measure.ts";

const BUDGET = 10_000;
const size = (text) => new TextEncoder().encode(text).length;
const words = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Textbook BM25 on the whole words of names and descriptions. */
function plainBm25(skills) {
  const texts = skills.map((s) => words(`${s.name} ${s.description}`));
  const average = texts.flat().length / texts.length;
  return (prompt) => {
    const scores = new Map(skills.map((skill) => [skill, 0]));
    for (const word of new Set(words(prompt))) {
      const counts = texts.map((text) => text.filter((w) => w === word).length);
      const holders = counts.filter(Boolean).length;
      const idf = Math.log(
        1 + (texts.length - holders + 0.5) / (holders + 0.5),
      );
      counts.forEach((count, at) => {
        const norm = 1.2 * (0.25 + 0.75 * texts[at].length / average);
        const score = idf * count * 2.2 / (count + norm);
        scores.set(skills[at], scores.get(skills[at]) + score);
      });
    }
    return skills.toSorted((a, b) => scores.get(b) - scores.get(a));
  };
}

/** Lines in the given order until the budget ends; all but a few cut to 90. */
function cutInOrder(skills, whole) {
  let text = "";
  for (const [at, { name, description }] of skills.entries()) {
    const line = `- ${name}: ${
      description.slice(0, at < whole ? Infinity : 90)
    }\n`;
    if (size(text + line) > BUDGET) break;
    text += line;
  }
  return text;
}

function hasLine(text, { name, description }) {
  const line = text.split("\n").find((line) => line.startsWith(`- ${name}: `));
  const kept = line?.slice(name.length + 4).replace(/ \(\S+SKILL\.md\)$/, "");
  return kept === description ||
    [...kept?.replaceAll("…", "") ?? ""].length >= 80;
}

export function benchRecall({ flat, prompts }) {
  const catalogue = scan(flat);
  const shown = catalogue.skills.filter(({ hidden }) => !hidden);
  const bm25 = plainBm25(shown);
  const outcomes = prompts.map(({ skill: name, lang, prompt }) => {
    const skill = catalogue.skills.find((skill) => skill.name === name);
    const isAmong = (skills) => skills.some((found) => found.name === name);
    const ranked = bm25(prompt);
    return {
      lang,
      hits: [
        hasLine(cutInOrder(shown, Infinity), skill),
        hasLine(cutInOrder(ranked, 5), skill),
        hasLine(render(catalogue, { budget: BUDGET, prompt }), skill),
        isAmong(ranked.slice(0, 5)),
        isAmong(search(prompt, flat, { limit: 5 }).results),
      ],
    };
  });
  const groups = [...new Set(prompts.map(({ lang }) => lang))].sort()
    .map((lang) => [lang, outcomes.filter((row) => row.lang === lang)]);
  printTable(
    "The needed skill is described in 10,000 bytes, or is in the top 5",
    [
      "Prompts",
      "Budget: alphabetical",
      "Budget: BM25",
      "Budget: skillcat",
      "Top 5: BM25",
      "Top 5: skillcat",
    ],
    [...groups, ["all", outcomes]].map(([title, rows]) => [
      `${title} (${rows.length})`,
      ...rows[0].hits.map((_, at) => {
        const share = rows.filter(({ hits }) => hits[at]).length / rows.length;
        return `${(100 * share).toFixed(1)}%`;
      }),
    ]),
  );
}
