// Edits JSON with comments by splicing text, so that every other byte stays.
// The edits of jsonc-parser itself reformat the lines around them.
import {
  type Node,
  type ParseError,
  type ParseOptions,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { indentUnit } from "../text/json_layout.ts";
import { lineEnd } from "../text/lines.ts";

/** Throws with the line of the first error. A BOM is no error. */
export function parseJsonc(text: string, options: ParseOptions = {}): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\ufeff/, " "), errors, options);
  if (errors.length === 0) return root!;
  const cause = printParseErrorCode(errors[0].error)
    .replace(/\B[A-Z]/g, " $&").toLowerCase();
  throw new Error(`line ${lineAt(text, errors[0].offset)}: ${cause}`);
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** The value of an object's key. Of two, the last counts, as in `JSON.parse`. */
export function member(
  object: Node | undefined,
  key: string,
): Node | undefined {
  if (object?.type !== "object") return undefined;
  const pairs = object.children!.map(({ children = [] }) => children);
  return pairs.findLast(([name]) => name.value === key)?.[1];
}

/** Adds a value at the end of an array or, with a key, of an object. */
export function append(
  text: string,
  parent: Node,
  value: unknown,
  key?: string,
): string {
  const last = parent.children!.at(-1);
  const close = parent.offset + parent.length - 1;
  const end = text.slice(0, close).trimEnd().length;
  const outer = indentAt(text, parent.offset);
  const indent = last && lineAt(text, last.offset) > lineAt(text, parent.offset)
    ? indentAt(text, last.offset)
    : outer + indentUnit(text);
  const item = `${lineEnd(text)}${indent}${key ? `"${key}": ` : ""}${
    spell(text, value, indent)
  }`;
  const comma = last ? last.offset + last.length : end;
  const gap = text.slice(end, close) || (last ? "" : lineEnd(text) + outer);
  return text.slice(0, comma) + (last ? "," : "") +
    withoutComma(text.slice(comma, end)) +
    item + gap + text.slice(close);
}

export function replace(text: string, node: Node, value: unknown): string {
  return text.slice(0, node.offset) +
    spell(text, value, indentAt(text, node.offset)) +
    text.slice(node.offset + node.length);
}

/** Removes an item of an array, or a value with its key. Undoes `append`. */
export function without(text: string, value: Node): string {
  const node = value.parent!.type === "property" ? value.parent! : value;
  const siblings = node.parent!.children!;
  const previous = siblings[siblings.indexOf(node) - 1];
  const start = previous
    ? previous.offset + previous.length
    : node.parent!.offset + 1;
  let gap = text.slice(start, node.offset);
  let after = text.slice(node.offset + node.length);
  if (previous) gap = withoutComma(gap);
  else if (siblings.length > 1) after = withoutComma(after);
  else if (gap.trim() === "") after = after.replace(/^\s+(?=[\]}])/, "");
  // A comment must keep its line end, or it would swallow what follows.
  const needsEnd = gap.includes("//") && !/^\s*\n/.test(after);
  return text.slice(0, start) + (needsEnd ? gap : gap.trimEnd()) + after;
}

function withoutComma(gap: string): string {
  return gap.replace(/^((?:\s|\/\/[^\n]*\n|\/\*[^]*?\*\/)*),/, "$1");
}

function spell(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text))
    .replaceAll("\n", lineEnd(text) + indent);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))![0];
}

/** Sets a key of the top object, where it stands if it is there. */
export function withMember(text: string, key: string, value: unknown): string {
  const root = parseJsonc(text, { allowTrailingComma: true });
  const node = member(root, key);
  return node ? replace(text, node, value) : append(text, root, value, key);
}
