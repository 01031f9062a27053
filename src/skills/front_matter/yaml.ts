// Calls the YAML parser, in a way that keeps it fast on any input.
import { extract } from "@std/front-matter/yaml";
import { errorReason } from "../../host/runtime.ts";

export interface ParsedYaml {
  value?: unknown;
  /** Set when the text is not valid YAML. */
  error?: string;
}

/** The parser is slow on many lines, as it builds an error for each that lacks its indent. */
const MAX_YAML_LINES = 500;

/** Parses the inside of a front matter block of bounded size. */
export function parseYaml(block: string): ParsedYaml {
  const text = prepareForParser(block);
  const lines = text.split("\n").filter((line) => line.trim());
  if (lines.length > MAX_YAML_LINES + 1) {
    return { error: `it is over the limit of ${MAX_YAML_LINES} lines` };
  }
  try {
    const { attrs, body } = extract(`---\n${text}---`);
    return body ? { error: "a fence inside the block" } : { value: attrs };
  } catch (error) {
    // The parser's message is "Cannot do this: the cause at line…", or shorter.
    const message = errorReason(error).replace(/ at line \d+[^]*/, "");
    return { error: message.split(": ").at(-1) };
  }
}

function prepareForParser(block: string): string {
  // A tab as indentation is read as it was meant. Lint reports it.
  const spaced = block.replace(/\r\n?/g, "\n")
    .replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length));
  // `extract` takes seconds on a long run of white space.
  const shortenRun = (run: string) =>
    run.includes("\n") ? `\n${run.split("\n").pop()}`.slice(0, 99) : " ";
  // It also drops the first line's indent, so a comment line goes first.
  return `#\n${spaced}\n`.replace(/\s{100,}/g, shortenRun);
}
