/** Writes a count with its noun: `1 skill`, `2 skills`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Lists the first ten names, and says how many more there are. */
export function nameList(skills: { name: string }[]): string {
  const names = skills.slice(0, 10).map(({ name }) => name).join(", ");
  return skills.length > 10 ? `${names} and ${skills.length - 10} more` : names;
}
