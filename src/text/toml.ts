import { parse } from "@std/toml/parse";

/** Parses TOML. The format allows `[a]` after `[a.b]` but the parser does not, so `[a]` is moved up first. */
export function readToml(text: string): unknown {
  const tables: string[] = [];
  for (const table of `${text}\n`.split(/^(?=\[)/m)) {
    const name = /^\[([^[\]\n]+)\]/.exec(table)?.[1];
    const isSubtable = (other: string) =>
      other.startsWith(`[${name}.`) || other.startsWith(`[[${name}.`);
    const inner = name ? tables.findIndex(isSubtable) : -1;
    tables.splice(inner < 0 ? tables.length : inner, 0, table);
  }
  return parse(tables.join(""));
}
