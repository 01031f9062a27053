// The corpus of real skills and prompts is not part of the repository.
// docs/contributing.md describes its layout.
import { resolve } from "node:path";
import { read } from "../support.ts";

export const rowsOf = (...path) =>
  read(...path).trim().split("\n").map((row) => JSON.parse(row));

export function corpusAt(path) {
  const root = resolve(path);
  return {
    root,
    repos: `${root}/repos`,
    flat: `${root}/flat`,
    expected: rowsOf(root, "expected.jsonl"),
    prompts: rowsOf(root, "prompts.jsonl"),
  };
}
