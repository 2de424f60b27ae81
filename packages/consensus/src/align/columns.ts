import { type Grid, type Label, largest, type Matching, matchCheapest, type Pairing, UNMATCHED } from "../grid.ts";
import { likeness } from "./labels.ts";

/** Below this share of a series' size, differences are reading noise. */
export const NOISE = 0.01;
const NEAR = 0.12;
// Values overrule a matching name only when they fit another series this many times better.
const NAME_ADVANTAGE = 4;
const MOST_COLUMNS_COMPARED = 64;
// More than any gap costs, so that a fitted curve is paired only with what no series of points takes.
const FIT_COST = 2;

/** From 0 to 1: how far a series of the other grid lies from one of the reference. */
export type Distance = (from: number, to: number) => number;

/** For any matching of their rows: the mean gap between two series, as a share of their size. */
export function seriesDistances(reference: Grid, other: Grid, factor: number): (rows: Matching) => Distance {
  const [ownSizes, sizes] = [other.values.map(largest), reference.values.map(largest)];
  return (rows) => (from, to) => {
    const own = other.values[from]!;
    const known = reference.values[to]!;
    const size = Math.max(sizes[to]!, ownSizes[from]! * Math.abs(factor)) || 1;
    let total = 0;
    let count = 0;
    for (let row = 0; row < rows.length; row++) {
      if (rows[row] === UNMATCHED) continue;
      const gap = Math.abs(own[row]! * factor - known[rows[row]!]!);
      if (Number.isNaN(gap)) continue;
      total += Math.min(gap, size);
      count++;
    }
    return count === 0 ? 1 : total / size / count;
  };
}

/** A box's quartile is not its median, however near. A model that gives a box one number gives the median. */
function holdSameStatistic(a: Label, b: Label): boolean {
  const statisticOf = ({ about }: Label): string =>
    !about || about.statistic === "median" ? "value" : about.statistic;
  return statisticOf(a) === statisticOf(b);
}

/**
 * Pairs series by name and by values together, so that a misread or swapped name does not split a series.
 * The names are compared once, for any number of ways to compare the values.
 */
export function columnMatcher(reference: Grid, other: Grid): (distance: Distance) => Matching {
  const isWide = reference.columns.length > MOST_COLUMNS_COMPARED;
  const isLone = reference.columns.length === 1 && other.columns.length === 1;
  const candidates: { from: number; to: number; advantage: number; handicap: number }[] = [];
  other.columns.forEach((name, from) => {
    reference.columns.forEach((referenceName, to) => {
      if (isWide && Math.abs(from - to) > 2 && name.key !== referenceName.key) return;
      if (!holdSameStatistic(name, referenceName)) return;
      const alike = likeness(name, referenceName);
      const handicap = (name.about?.mark === "fit") === (referenceName.about?.mark === "fit") ? 0 : FIT_COST;
      candidates.push({ from, to, advantage: alike === 0 ? 1 : NAME_ADVANTAGE ** (alike * alike), handicap });
    });
  });
  return (distance) => {
    const pairs: Pairing[] = [];
    for (const { from, to, advantage, handicap } of candidates) {
      const apart = distance(from, to);
      if (advantage > 1 || apart <= NEAR || isLone)
        pairs.push({ from, to, cost: (apart + NOISE) / advantage + handicap + Math.abs(from - to) * 1e-6 });
    }
    return matchCheapest(
      other.columns.map(() => UNMATCHED),
      pairs,
    );
  };
}
