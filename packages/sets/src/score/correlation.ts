import { sum } from "@unchart/table";

/** Ranks about their middle. Equal values share the mean of theirs. */
function centredRanks(values: readonly number[]): number[] {
  const ends = new Map<number, [first: number, last: number]>();
  values
    .toSorted((a, b) => a - b)
    .forEach((value, rank) => {
      ends.set(value, [ends.get(value)?.[0] ?? rank, rank]);
    });
  return values.map((value) => (sum(ends.get(value)!) - values.length + 1) / 2);
}

/** Spearman's rank correlation; null where either side never varies. */
export function spearman(first: readonly number[], second: readonly number[]): number | null {
  const [a, b] = [centredRanks(first), centredRanks(second)];
  const dot = (x: readonly number[], y: readonly number[]): number => sum(x.map((value, index) => value * y[index]!));
  const spread = Math.sqrt(dot(a, a) * dot(b, b));
  return spread === 0 ? null : dot(a, b) / spread;
}
