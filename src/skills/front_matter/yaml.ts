import { extract } from "@std/front-matter/yaml";
import { errorReason } from "../../host/runtime.ts";

export interface Parsed {
  value?: unknown;
  /** Set when the text is not valid YAML. */
  error?: string;
}

/** The parser builds and discards an error for each line that lacks its indent. */
const MAX_LINES = 500;

/** Parses the inside of a front matter block of bounded size. */
export function parseYaml(block: string): Parsed {
  // The pattern in `extract` takes seconds on a long run of white space. It
  // also drops the first line's indent, which the comment line protects.
  // A tab as indentation is read as it was meant; lint reports it.
  const tame = `#\n${
    block.replace(/\r\n?/g, "\n").replace(/^\t+/gm, (tabs) =>
      "  ".repeat(tabs.length))
  }\n`.replace(
    /\s{100,}/g,
    (run) =>
      run.includes("\n") ? `\n${run.split("\n").pop()}`.slice(0, 99) : " ",
  );
  if (tame.split("\n").filter((line) => line.trim()).length > MAX_LINES + 1) {
    return { error: `it is over the limit of ${MAX_LINES} lines` };
  }
  try {
    const { attrs, body } = extract(`---\n${tame}---`);
    return body ? { error: "a fence inside the block" } : { value: attrs };
  } catch (error) {
    // The parser's message is "Cannot do this: the cause at line…", or shorter.
    return {
      error: errorReason(error).replace(/ at line \d+[^]*/, "").split(": ").at(
        -1,
      ),
    };
  }
}
