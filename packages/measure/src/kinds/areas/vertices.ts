import { mean, median } from "@unchart/table";

export interface Vertex {
  height: number;
  /** How far the evidence on its two sides disagrees, in pixels. */
  spread: number;
}

interface Stretch {
  start: number;
  end: number;
  /** The size of its slope. */
  steepness: number;
  spread: number;
}

type Column = [x: number, height: number];

/** An edge that slopes through the baseline leaves empty columns on one side, which are no part of its line. */
function clearOfBaseline(columns: Column[]): Column[] {
  const filled = columns.filter(([, height]) => height > 0);
  if (filled.length < 2) return columns;
  const [first, last] = [filled[0]!, filled.at(-1)!];
  const [high, low] = first[1] > last[1] ? [first, last] : [last, first];
  const slope = (high[1] - low[1]) / (last[0] - first[0]);
  const isCrossing = (high === columns[0] || high === columns.at(-1)) && low[1] < 4 * slope + 4;
  return isCrossing && slope > 0.2 ? filled : columns;
}

/** The straight line through most of an edge's columns between two stations. */
function stretchOf(edge: ArrayLike<number>, from: number, to: number): Stretch | undefined {
  const rim = Math.min(2, (to - from) / 6);
  const columns: Column[] = [];
  for (let x = Math.ceil(from + rim - 0.5); x + 0.5 <= to - rim; x++)
    if (edge[x]! >= 0) columns.push([x + 0.5, edge[x]!]);
  const points = clearOfBaseline(columns);
  if (points.length < 2) return undefined;
  const slope = median(
    points.flatMap(([x, height], index) => points.slice(index + 1).map(([u, v]) => (v - height) / (u - x))),
  );
  const starts = points.map(([x, height]) => height - slope * (x - from));
  const start = median(starts);
  const spread = median(starts.map((each) => Math.abs(each - start))) / Math.hypot(1, slope);
  return { start, end: start + slope * (to - from), steepness: Math.abs(slope), spread };
}

/** An edge's height at each station, where the straight stretches on either side meet. `edge` has a height for each x. */
export function verticesOf(edge: ArrayLike<number>, stations: readonly number[]): (Vertex | undefined)[] {
  const stretches = stations.slice(1).map((to, index) => stretchOf(edge, stations[index]!, to));
  return stations.map((_, index) => {
    const [left, right] = [stretches[index - 1], stretches[index]];
    const sides = [left && { ...left, height: left.end }, right && { ...right, height: right.start }].filter(
      (side) => side !== undefined,
    );
    // An area may start or stop with an upright edge, which leaves nothing on one side.
    const present = sides.filter(({ start, end }) => start > 0 || end > 0);
    if (present.length === 0) return sides.length > 0 ? { height: 0, spread: 0 } : undefined;
    const weights = present.map(({ steepness, spread }) => 1 / (0.1 + (steepness / 2) ** 2 + spread ** 2));
    const height = mean(present.map((side, n) => side.height * weights[n]!)) / mean(weights);
    const slopes = present.map(({ steepness }) => steepness);
    const gap = Math.abs(present[0]!.height - present.at(-1)!.height) / Math.hypot(1, Math.max(...slopes) / 2);
    return {
      height,
      spread: Math.hypot(gap / 2, Math.min(...slopes) / 3, Math.min(...present.map(({ spread }) => spread))),
    };
  });
}
