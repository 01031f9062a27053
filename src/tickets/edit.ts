// Changes the keys that we own in a ticket's file, and adds to its history.
import { frontMatterOf } from "../skills/front_matter/entries.ts";
import { findEntry } from "../skills/front_matter/fields.ts";
import { yamlText } from "../skills/front_matter/simple_yaml.ts";
import { localDate } from "../text/date.ts";
import { quote } from "../text/escape.ts";
import { lineEnd, lineStart } from "../text/lines.ts";
import { oneLine } from "../text/one_line.ts";

type Value = string | number | string[] | undefined;

/** Sets keys, or removes those set to undefined. Comments and other keys stay. */
export function withKeys(text: string, values: Record<string, Value>): string {
  return Object.entries(values).reduce(
    (text, [key, value]) => withKey(text, key, value),
    text,
  );
}

function withKey(text: string, key: string, value: Value): string {
  const front = frontMatterOf(text);
  const entry = findEntry(front, key);
  const spelled = Array.isArray(value)
    ? `[${value.map(quote).join(", ")}]`
    : typeof value === "string"
    ? yamlText(value)
    : value;
  const start = lineStart(text, entry?.line ?? front.closes);
  if (!entry) {
    const indent = /^\s*/.exec(front.entries[0]?.lines[0] ?? "")![0];
    const line = value === undefined
      ? ""
      : `${indent}${key}: ${spelled}${lineEnd(text)}`;
    return text.slice(0, start) + line + text.slice(start);
  }
  const [first] = entry.lines;
  // Indented comments below the value are not part of it.
  const length =
    entry.lines.findLastIndex((line) => !/^\s*(?:#|$)/.test(line)) + 1;
  const rest = text.slice(lineStart(text, entry.line + length));
  if (value === undefined) return text.slice(0, start) + rest;
  const comment =
    /^(?:"(?:[^"\\]|\\.)*"|'[^']*'|\[(?:"(?:[^"\\]|\\.)*"|[^"\]])*\]|(?!\[)[^#]*[^#\s]|)(\s+#.*)$/
      .exec(first.slice(first.indexOf(":") + 1).replace(/^\s+(?=["'[])/, ""))
      ?.[1] ?? "";
  const line = `${first.slice(0, entry.column).trimEnd()} ${spelled}${comment}`;
  return text.slice(0, start) + line + lineEnd(text) + rest;
}

/** Adds a dated line at the end of the file. */
export function withHistory(text: string, event: string): string {
  const end = lineEnd(text);
  const ended = /[\r\n]$/.test(text) ? text : text + end;
  const lastLine = ended.trimEnd().split(/[\r\n]/).at(-1)!;
  const gap = /^(?:- | {2}\S)/.test(lastLine) || ended.endsWith(end + end)
    ? ""
    : end;
  return `${ended}${gap}- ${localDate()} ${oneLine(event)}${end}`;
}
