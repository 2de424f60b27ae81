export interface Pair<A, B> {
  first: A;
  second: B;
  weight: number;
}

const NOBODY = -1;

/**
 * Gives each row a column of its own so that the weights sum to the most, by shortest augmenting paths.
 * There must be no more rows than columns. Returns each column's row.
 */
function assignRows(weights: readonly Float64Array[], width: number): Int32Array {
  const rowOf = new Int32Array(width).fill(NOBODY);
  const columnOf = new Int32Array(weights.length).fill(NOBODY);
  // Raising a column's price turns later rows away from it; each row holds a column that profits it most.
  const prices = new Float64Array(width);
  for (let newcomer = 0; newcomer < weights.length; newcomer++) {
    const losses = new Float64Array(width).fill(Infinity);
    const takers = new Int32Array(width);
    const isReached = new Uint8Array(width);
    let [row, lossSoFar, column] = [newcomer, 0, NOBODY];
    while (row !== NOBODY) {
      const own = weights[row]!;
      const start = column === NOBODY ? 0 : lossSoFar + own[column]! - prices[column]!;
      lossSoFar = Infinity;
      for (let other = 0; other < width; other++) {
        if (isReached[other]) continue;
        const loss = start - own[other]! + prices[other]!;
        if (loss < losses[other]!) [losses[other], takers[other]] = [loss, row];
        const isFreeTie = losses[other] === lossSoFar && rowOf[other] === NOBODY && rowOf[column] !== NOBODY;
        if (losses[other]! < lossSoFar || isFreeTie) [lossSoFar, column] = [losses[other]!, other];
      }
      isReached[column] = 1;
      row = rowOf[column]!;
    }
    for (let other = 0; other < width; other++) if (isReached[other]) prices[other]! += lossSoFar - losses[other]!;
    while (column !== NOBODY) {
      const taker = takers[column]!;
      rowOf[column] = taker;
      [columnOf[taker], column] = [column, columnOf[taker]!];
    }
  }
  return rowOf;
}

/** The one-to-one pairs whose weights sum to the most. Pairs of no weight are left out. */
export function bestPairs<A, B>(
  firsts: readonly A[],
  seconds: readonly B[],
  weigh: (first: A, second: B) => number,
): Pair<A, B>[] {
  if (firsts.length > seconds.length) {
    const flipped = bestPairs(seconds, firsts, (second, first) => weigh(first, second));
    return flipped.map(({ first, second, weight }) => ({ first: second, second: first, weight }));
  }
  const weights = firsts.map((first) => Float64Array.from(seconds, (second) => weigh(first, second)));
  return [...assignRows(weights, seconds.length)].flatMap((row, column) => {
    const weight = weights[row]?.[column] ?? 0;
    return weight > 0 ? [{ first: firsts[row]!, second: seconds[column]!, weight }] : [];
  });
}
