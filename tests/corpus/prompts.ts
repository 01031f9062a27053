// Four sets of skills, each with prompts that need one of them, and ordinary
// messages that need none. docs/contributing.md describes the layout.
import fs from "node:fs";
import { resolve } from "node:path";
import { scan } from "../../mod.ts";
import { rowsOf } from "./corpus.ts";

export function promptSets(corpus, triggers) {
  const root = resolve(triggers);
  const cases = rowsOf(root, "prompts.jsonl").filter(({ shouldTrigger }) =>
    shouldTrigger
  );
  const sets = fs.readdirSync(`${root}/repos`).sort().map((title) => ({
    title,
    dir: `${root}/repos/${title}/skills`,
    prompts: cases.filter(({ repo }) => repo === title),
  }));
  sets.push({ title: "the corpus", dir: corpus.flat, prompts: corpus.prompts });
  const ordinary = rowsOf(root, "ordinary.jsonl").map(({ prompt }) => prompt);
  return sets.map((set) => ({ ...set, catalogue: scan(set.dir), ordinary }));
}

export const share = (items, test) => items.filter(test).length / items.length;
export const mean = (values) =>
  values.reduce((sum, value) => sum + value) / values.length;
export const percent = (value) => `${(100 * value).toFixed(1)}%`;
