const CONFIDENCE = 0.95;
const BISECTIONS = 50;

/** The `index`th trusted cell of a chart. */
export interface Lot {
  key: string;
  index: number;
}

/**
 * Draws cells without replacement, each as likely as any other, whatever the size of its chart. They come in random
 * order, so that the first few are a random sample too. `randomBelow(n)` gives a whole number from 0 to n - 1.
 */
export function drawLots(
  counts: readonly (readonly [key: string, trusted: number])[],
  size: number,
  randomBelow: (limit: number) => number,
): { population: number; lots: Lot[] } {
  let population = 0;
  const ends = counts.map(([, trusted]) => (population += trusted));
  // A shuffle of all cells, stopped early, that notes only the places which it has disturbed.
  const swapped = new Map<number, number>();
  const lots = Array.from({ length: Math.min(size, population) }, (_, turn) => {
    const place = turn + randomBelow(population - turn);
    const number = swapped.get(place) ?? place;
    swapped.set(place, swapped.get(turn) ?? turn);
    const chart = ends.findIndex((end) => end > number);
    return { key: counts[chart]![0], index: number - (ends[chart - 1] ?? 0) };
  });
  return { population, lots };
}

/** The chance of at most `wrong` in `judged`, at this rate. */
function chanceOfAtMost(wrong: number, judged: number, rate: number): number {
  let [total, logTerm] = [0, judged * Math.log1p(-rate)];
  for (let count = 0; count <= wrong; count++) {
    total += Math.exp(logTerm);
    logTerm += Math.log(((judged - count) / (count + 1)) * (rate / (1 - rate)));
  }
  return total;
}

function rateAt(wrong: number, judged: number, chance: number): number {
  let [low, high] = [0, 1];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (chanceOfAtMost(wrong, judged, middle) > chance) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

/** The Clopper–Pearson interval. It holds for the few errors that are usual, where the normal one is too narrow. */
export function errorInterval(wrong: number, judged: number): { low: number; high: number } {
  const tail = (1 - CONFIDENCE) / 2;
  return {
    low: wrong === 0 ? 0 : rateAt(wrong - 1, judged, 1 - tail),
    high: wrong === judged ? 1 : rateAt(wrong, judged, tail),
  };
}
