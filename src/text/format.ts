// Formats counts, names and dates for messages.

/** Writes a count with its noun: `1 skill`, `2 skills`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Lists the first ten names, and says how many more there are. */
export function formatNameList(skills: { name: string }[]): string {
  const names = skills.slice(0, 10).map(({ name }) => name).join(", ");
  return skills.length > 10 ? `${names} and ${skills.length - 10} more` : names;
}

/** Formats a time, by default the current one, as a local date: `YYYY-MM-DD`. */
export function localDate(time: string | number = Date.now()): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
    .toISOString().slice(0, 10);
}
