/** The local date of a moment, by default this one, as `YYYY-MM-DD`. */
export function localDate(moment: string | number = Date.now()): string {
  const date = new Date(moment);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
    .toISOString().slice(0, 10);
}
