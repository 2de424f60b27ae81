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

/** The straight line through most of an edge's columns between two stations. */
function stretchOf(edge: ArrayLike<number>, from: number, to: number): Stretch | undefined {
  const rim = Math.min(2, (to - from) / 6);
  const points: [x: number, height: number][] = [];

  for (let x = Math.ceil(from + rim - 0.5); x + 0.5 <= to - rim; x++)
    if (edge[x]! >= 0) points.push([x + 0.5, edge[x]!]);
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
