export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Milliseconds that a call takes. */
export function time(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

/** Prints a Markdown table, ready for the docs. */
export function printTable(title, head, rows) {
  const all = [head, head.map(() => "---"), ...rows];
  console.log(`\n## ${title}\n`);
  for (const row of all) console.log(`| ${row.join(" | ")} |`);
}
