/** Drops the digits that lie far below the error. */
export function roundTo(value: number, error: number): number {
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(error)) + 2;
  return Number(value.toPrecision(Number.isNaN(digits) ? 6 : Math.min(12, Math.max(2, digits))));
}
