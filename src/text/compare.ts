// Orders texts in the same way on every machine, whatever its locale.

const HIGH_CODE_UNIT = /[\ud800-\uffff]/;

/** Orders by code point, which `<` does not do above U+D7FF. */
export function compare(a: string, b: string): number {
  if (!HIGH_CODE_UNIT.test(a)) {
    if (a < b) return -1;
    return a > b ? 1 : 0;
  }
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

/** Orders by the numbers in two versions: 1.9 comes before 1.10. */
export function compareVersions(a: string, b: string): number {
  const pad = (text: string) =>
    text.replace(/\d+/g, (digits) => digits.padStart(12, "0"));
  return compare(pad(a), pad(b));
}
