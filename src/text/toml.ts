import { parse } from "@std/toml/parse";

/** TOML allows `[a]` after `[a.b]`, and the parser does not, so `[a]` moves up. */
export function readToml(text: string): unknown {
  const tables: string[] = [];
  for (const table of `${text}\n`.split(/^(?=\[)/m)) {
    const name = /^\[([^[\]\n]+)\]/.exec(table)?.[1];
    const inner = name
      ? tables.findIndex((other) =>
        other.startsWith(`${name}.`, other[1] === "[" ? 2 : 1) &&
        other[0] === "["
      )
      : -1;
    tables.splice(inner < 0 ? tables.length : inner, 0, table);
  }
  return parse(tables.join(""));
}
