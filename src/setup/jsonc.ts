// Edits JSON with comments.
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

/** Throws with the line of the first error. A BOM is no error. */
export function readStrictly(text: string, options?: ParseOptions): unknown {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\ufeff/, " "), errors, options);
  if (errors.length === 0) return getNodeValue(root!);
  const cause = printParseErrorCode(errors[0].error)
    .replace(/\B[A-Z]/g, " $&").toLowerCase();
  throw errorAt(text, errors[0].offset, cause);
}

function errorAt(text: string, offset: number, cause: string): Error {
  return new Error(
    `line ${text.slice(0, offset).split("\n").length}: ${cause}`,
  );
}

/** Throws where the text has another shape than the path needs, or leaves it in doubt. */
function nodeAt(text: string, path: JSONPath): Node | undefined {
  let node = parseTree(text);
  for (const [at, key] of path.entries()) {
    if (!node) return undefined;
    const type = typeof key === "string" ? "object" : "array";
    if (node.type !== type) {
      const what = at > 0 ? `"${path[at - 1]}"` : "the settings";
      throw errorAt(text, node.offset, `${what} must be an ${type}`);
    }
    const [, twin] = node.children!.filter(({ type, children }) =>
      type === "property" && children![0].value === key
    );
    if (twin) throw errorAt(text, twin.offset, `"${key}" is there twice`);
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
  nodeAt(text, path);
  // One level of indentation, as the first indented line shows it.
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = unit.includes("\t")
    ? { insertSpaces: false }
    : { insertSpaces: true, tabSize: unit.length };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

const COMMA = /^((?:\s|\/\/[^\n]*\n|\/\*[^]*?\*\/)*),/;

/**
 * Removes the value at a path, and the lists and objects that this leaves empty.
 * `modify` would drop the comments beside it, and breaks a list on one line.
 */
export function withoutValue(text: string, path: JSONPath): string {
  const value = nodeAt(text, path)!;
  const node = value.parent!.type === "property" ? value.parent! : value;
  const parent = node.parent!;
  const previous = parent.children![parent.children!.indexOf(node) - 1];
  const start = previous
    ? previous.offset + previous.length
    : parent.offset + 1;
  let gap = text.slice(start, node.offset);
  let rest = text.slice(node.offset + node.length);
  const isAlone = gap.trim() === "" && /^\s*[\]}]/.test(rest);
  if (isAlone && path.length > 1) return withoutValue(text, path.slice(0, -1));
  if (previous) gap = gap.replace(COMMA, "$1");
  else rest = rest.replace(COMMA, "$1");
  // A comment must keep its line end, or it would swallow what follows.
  const needsEnd = gap.includes("//") && !/^\s*\n/.test(rest);
  return text.slice(0, start) + (needsEnd ? gap : gap.trimEnd()) + rest;
}
