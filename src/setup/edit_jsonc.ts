// Reads, compares and edits JSON with comments, and keeps the rest of its text as it is.
import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  type ParseOptions,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { compare } from "../text/compare.ts";
import { isMapping } from "../text/data.ts";

/** Throws, naming the line of the first error. A BOM is allowed. */
export function parseStrictly(text: string, options?: ParseOptions): unknown {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\ufeff/, " "), errors, options);
  if (errors.length === 0) return getNodeValue(root!);
  const cause = printParseErrorCode(errors[0].error)
    .replace(/\B[A-Z]/g, " $&").toLowerCase();
  throw errorWithLine(text, errors[0].offset, cause);
}

function errorWithLine(text: string, offset: number, cause: string): Error {
  const line = text.slice(0, offset).split("\n").length;
  return new Error(`line ${line}: ${cause}`);
}

/** Throws if a value on the path has the wrong type, or if a key on it appears twice. */
function findJsonNode(text: string, path: JSONPath): Node | undefined {
  let node = parseTree(text);
  for (const [at, key] of path.entries()) {
    if (!node) return undefined;
    const type = typeof key === "string" ? "object" : "array";
    if (node.type !== type) {
      const what = at > 0 ? `"${path[at - 1]}"` : "the settings";
      throw errorWithLine(text, node.offset, `${what} must be an ${type}`);
    }
    const [, duplicate] = node.children!.filter(({ type, children }) =>
      type === "property" && children![0].value === key
    );
    if (duplicate) {
      throw errorWithLine(text, duplicate.offset, `"${key}" appears twice`);
    }
    node = findNodeAtLocation(node, [key]);
  }
  return node;
}

/** Sets the value at a path. An index of -1 adds it to the end of a list. */
export function withValue(
  text: string,
  path: JSONPath,
  value: unknown,
): string {
  findJsonNode(text, path); // This throws if the value cannot be set.
  // The first indented line shows how the file is indented.
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = unit.includes("\t")
    ? { insertSpaces: false }
    : { insertSpaces: true, tabSize: unit.length };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

const JSONC_GAP = /\s|\/\/[^\n]*\n|\/\*[^]*?\*\//;
const LEADING_COMMA = new RegExp(`^((?:${JSONC_GAP.source})*),`);

/**
 * Removes the value at a path, and the lists and objects that this leaves empty.
 * The library's `modify` would drop the comments beside it, and break a one-line list.
 */
export function withoutValue(text: string, path: JSONPath): string {
  const value = findJsonNode(text, path)!;
  const node = value.parent!.type === "property" ? value.parent! : value;
  const parent = node.parent!;
  const previous = parent.children![parent.children!.indexOf(node) - 1];
  const start = previous
    ? previous.offset + previous.length
    : parent.offset + 1;
  let gap = text.slice(start, node.offset);
  let rest = text.slice(node.offset + node.length);
  const isOnlyChild = gap.trim() === "" && /^\s*[\]}]/.test(rest);
  if (isOnlyChild && path.length > 1) {
    return withoutValue(text, path.slice(0, -1));
  }
  if (previous) gap = gap.replace(LEADING_COMMA, "$1");
  else rest = rest.replace(LEADING_COMMA, "$1");
  // A comment must keep its line end, or it would swallow what follows.
  const needsEnd = gap.includes("//") && !/^\s*\n/.test(rest);
  return text.slice(0, start) + (needsEnd ? gap : gap.trimEnd()) + rest;
}

/** Whether two values are equal, whatever the order of their keys. */
export function isSameJson(a: unknown, b: unknown): boolean {
  const sortKeys = (_: string, value: unknown) => {
    if (!isMapping(value)) return value;
    return Object.fromEntries(
      Object.entries(value).sort(([x], [y]) => compare(x, y)),
    );
  };
  return JSON.stringify(a, sortKeys) === JSON.stringify(b, sortKeys);
}
