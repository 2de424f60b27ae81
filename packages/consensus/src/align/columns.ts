import { type Grid, largest, type Matching, matchCheapest, type Pairing, UNMATCHED } from "../grid.ts";
import { likeness } from "./labels.ts";

/** Below this share of a series' size, differences are reading noise. */
export const NOISE = 0.01;
const NEAR = 0.12;
// Values overrule a matching name only when they fit another series this many times better.
const NAME_ADVANTAGE = 4;
const MOST_COLUMNS_COMPARED = 64;

/** From 0 to 1: how far a series of the other grid lies from one of the reference. */
export type Distance = (from: number, to: number) => number;

/** The mean gap between two series on their matched rows, as a share of their size. */
export function seriesDistance(
  reference: readonly number[],
  values: readonly number[],
  rows: Matching,
  factor: number,
): number {
  const size = Math.max(largest(reference), largest(values) * Math.abs(factor)) || 1;
  let total = 0;
  let count = 0;
  for (let row = 0; row < rows.length; row++) {
    const gap = Math.abs(values[row]! * factor - (reference[rows[row]!] ?? Number.NaN));
    if (Number.isNaN(gap)) continue;
    total += Math.min(1, gap / size);
    count++;
  }
  return count === 0 ? 1 : total / count;
}

/** Pairs series by name and by values together, so that a misread or swapped name does not split a series. */
export function matchColumns(reference: Grid, other: Grid, distance: Distance): Matching {
  const isWide = reference.columns.length > MOST_COLUMNS_COMPARED;
  const sameCount = reference.columns.length === other.columns.length;
  const pairs = other.columns.flatMap((name, from) =>
    reference.columns.flatMap((referenceName, to): Pairing[] => {
      if (isWide && Math.abs(from - to) > 2 && name.key !== referenceName.key) return [];
      const alike = likeness(name, referenceName);
      const apart = distance(from, to);
      if (alike === 0 && apart > NEAR && !(sameCount && other.columns.length === 1)) return [];
      const cost = (apart + NOISE) / NAME_ADVANTAGE ** (alike ** 2);
      return [{ from, to, cost: cost + Math.abs(from - to) * 1e-6 }];
    }),
  );
  return matchCheapest(new Array(other.columns.length).fill(UNMATCHED), pairs);
}
