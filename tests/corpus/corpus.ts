// The corpus of real skills and prompts is not part of the repository.
// docs/contributing.md describes its layout.
import { resolve } from "node:path";
import { read } from "../support.ts";

export function corpusAt(path) {
  const root = resolve(path);
  const rows = (file) =>
    read(root, file).trim().split("\n").map((row) => JSON.parse(row));
  return {
    root,
    repos: `${root}/repos`,
    flat: `${root}/flat`,
    expected: rows("expected.jsonl"),
    prompts: rows("prompts.jsonl"),
  };
}
