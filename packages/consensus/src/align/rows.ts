import { type Grid, largest, type Matching, matchCheapest, matchedCount, type Pairing, UNMATCHED } from "../grid.ts";
import { leftoverPairs } from "./labels.ts";

const SAME_ROW = 0.03;
const SAME_ROW_IN_PLACE = 0.1;

/** Other ways that rows may correspond when their labels mislead: by order from either end, or one row off. */
export function otherRowMatchings(byLabel: Matching, referenceLength: number): Matching[] {
  const within = (index: number): number => (index >= 0 && index < referenceLength ? index : UNMATCHED);
  const { length } = byLabel;
  const labelsFail = matchedCount(byLabel) < Math.min(length, referenceLength) * 0.75;
  const offsets = labelsFail && length !== referenceLength ? [0, referenceLength - length] : [0];
  const byOrder = offsets.flatMap((offset) => [
    byLabel.map((_, row) => within(row + offset)),
    byLabel.map((_, row) => within(length - 1 - row + offset)),
  ]);
  const shifts = labelsFail || length < 5 ? [] : [-1, 1];
  const shifted = shifts.map((shift) => byLabel.map((to) => (to === UNMATCHED ? to : within(to + shift))));
  return [...byOrder.filter((matching) => matching.some((to, row) => to !== byLabel[row])), ...shifted];
}

/** Rows that no label matched join a free row with the same values; less alike will do beside a matched neighbour. */
export function matchLeftoverRows(
  reference: Grid,
  other: Grid,
  rows: Matching,
  columns: Matching,
  factor: number,
): Matching {
  if (!rows.includes(UNMATCHED)) return rows;
  const sizes = reference.values.map((values) => largest(values) || 1);
  const gapBetween = (from: number, to: number): number => {
    const gaps = columns
      .map(
        (column, own) =>
          Math.abs(other.values[own]![from]! * factor - (reference.values[column]?.[to] ?? Number.NaN)) /
          sizes[column]!,
      )
      .filter((gap) => !Number.isNaN(gap));
    return gaps.length === 0 ? Infinity : largest(gaps);
  };
  const pairs = leftoverPairs(rows, reference.rows.length).flatMap(([from, to]): Pairing[] => {
    const isBeside = [-1, 1].some((step) => rows[from + step]! >= 0 && Math.abs(rows[from + step]! - to) === 1);
    // Two years with like values are still two years, unless one is plainly the other misread in its place.
    const areNumbers = other.rows[from]!.value !== undefined && reference.rows[to]!.value !== undefined;
    if (areNumbers && !(from === to && rows.length === reference.rows.length && isBeside)) return [];
    const gap = gapBetween(from, to);
    return gap <= (isBeside && !areNumbers ? SAME_ROW_IN_PLACE : SAME_ROW)
      ? [{ from, to, cost: isBeside ? gap / 3 : gap }]
      : [];
  });
  return matchCheapest([...rows], pairs);
}
