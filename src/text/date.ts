/** Formats a time, by default the current one, as a local date: `YYYY-MM-DD`. */
export function localDate(time: string | number = Date.now()): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
    .toISOString().slice(0, 10);
}
