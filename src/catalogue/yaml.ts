import { extract } from "@std/front-matter/yaml";
import { reasonOf } from "../host/runtime.ts";
import { quote } from "./text.ts";

export interface Parsed {
  value?: unknown;
  /** Set when the text is not valid YAML. */
  error?: string;
}

/** Parses the inside of a front matter block of bounded size. */
export function parseYaml(block: string): Parsed {
  // The pattern in `extract` takes seconds on a long run of white space. It
  // also drops the first line's indent, which the comment line protects.
  const tame = `#\n${block.replace(/\r\n?/g, "\n")}\n`.replace(
    /\s{100,}/g,
    (run) =>
      run.includes("\n") ? `\n${run.split("\n").pop()}`.slice(0, 99) : " ",
  );
  try {
    const { attrs, body } = extract(`---\n${tame}---`);
    return body ? { error: "a fence inside the block" } : { value: attrs };
  } catch (error) {
    // The parser's message is "Cannot do this: the cause at line…", or shorter.
    return {
      error: reasonOf(error).replace(/ at line \d+[^]*/, "").split(": ").at(-1),
    };
  }
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null &&
    Object.getPrototypeOf(value) === Object.prototype;
}

const NOT_PLAIN =
  // deno-lint-ignore no-control-regex
  /^[^A-Za-z\xc0-\ud7ff]|^(?:true|false|null)$|: |:$| #|[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]/i;

/** Whether YAML reads `text`, unquoted on one line, as that same text. */
export function isPlain(text: string): boolean {
  return text !== "" && !NOT_PLAIN.test(text) && text === text.trim();
}

/** `text` as a YAML value on one line, quoted only where it must be. */
export function yamlText(text: string): string {
  const isOldBoolean = /^(?:y|n|yes|no|on|off)$/i.test(text);
  return isPlain(text) && !isOldBoolean ? text : quote(text);
}
