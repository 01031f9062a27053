const HIGH = /[\ud800-\uffff]/;

/** Orders by code point, which `<` does not do above U+D7FF. */
export function compare(a: string, b: string): number {
  if (!HIGH.test(a)) return a < b ? -1 : a > b ? 1 : 0;
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}
