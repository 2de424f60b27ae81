import { listOf, type Position, type Raster } from "@unchart/table";

const MOST_SKEW = 8;
const MOST_EDGES = 12_000;
/** About what one rule across the picture gives. Fewer, such as those of some dots, line up by chance. */
const FEWEST_EDGES = 400;
/** Above a scan's grain, and below a pale grid line. */
const FAINTEST = 16;

/**
 * A sample of the places where the picture changes most sharply down its columns, or along its rows. They are found to
 * a fraction of a pixel, since whole pixels would favour no skew at all.
 */
function edgesOf({ width, height, rgb }: Raster, upright: boolean): Position[] {
  const [count, length, along, across] = upright ? [width, height, width, 1] : [height, width, 1, width];
  const edges: Position[] = [];
  for (let i = 0; i < length; i += Math.ceil(length / 200)) {
    const greenAt = (line: number): number => rgb[3 * (line * across + i * along) + 1]!;
    const stepAt = (line: number): number => Math.abs(greenAt(line + 1) - greenAt(line - 1));
    for (let line = 3; line < count - 3; line++) {
      const step = stepAt(line);
      if (step <= FAINTEST) continue;
      const [before, after] = [stepAt(line - 1), stepAt(line + 1)];
      if (step > before && step >= after) edges.push([i, line + (after - before) / (2 * (2 * step - before - after))]);
    }
  }
  return edges.filter((_, i) => i % Math.ceil(edges.length / MOST_EDGES) === 0);
}

/** How well the edges fall into few lines when seen at this slope. */
function sharpness(edges: readonly Position[], slope: number, size: number): number {
  const bins = new Float32Array(3 * size);
  for (const edge of edges) {
    const place = size + edge[1] - slope * edge[0];
    // Spread over three bins, a line counts the same wherever it falls between them.
    const bin = Math.round(place);
    const off = place - bin;
    bins[bin - 1]! += (0.5 - off) ** 2 / 2;
    bins[bin]! += 0.75 - off ** 2;
    bins[bin + 1]! += (0.5 + off) ** 2 / 2;
  }
  let total = 0;
  for (let i = 1; i < bins.length; i++) total += (bins[i]! + bins[i - 1]!) ** 2;
  return total;
}

/** Degrees by which a scan is turned clockwise, or 0. Level and upright edges must agree, so a sloping line cannot sway it. */
export function skewOf(raster: Raster): number {
  const [level, upright] = [edgesOf(raster, false), edgesOf(raster, true)];
  if (level.length + upright.length < FEWEST_EDGES) return 0;
  const size = Math.max(raster.width, raster.height);
  const merit = (degrees: number): number => {
    const slope = Math.tan((degrees * Math.PI) / 180);
    return sharpness(level, slope, size) * sharpness(upright, -slope, size);
  };
  const bestOf = (centre: number, step: number, count: number): number =>
    listOf(2 * count + 1, (i) => centre + (i - count) * step)
      .map((degrees) => [degrees, merit(degrees)] as const)
      .reduce((best, one) => (one[1] > best[1] ? one : best))[0];
  if (merit(0) > 3 * Math.max(merit(-0.6), merit(0.6))) return 0;
  const rough = bestOf(0, 0.25, 4 * MOST_SKEW);
  const skew = bestOf(rough, 0.025, 8);
  return Math.abs(skew) >= 0.1 && merit(skew) > 1.15 * merit(0) ? skew : 0;
}
