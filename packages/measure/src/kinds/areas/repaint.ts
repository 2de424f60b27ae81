import { listOf } from "@unchart/table";
import type { Baseline, Ground } from "../ground.ts";
import type { Brush } from "./brush.ts";
import { edgesIn } from "./edges.ts";
import { type Painting, paintingOf, type Search, type Settled, settleEdges } from "./painting.ts";
import type { Shading } from "./shades.ts";
import { bareLevels, reachOn, type Sketch, sliceAt } from "./slices.ts";

const SAMPLED_STEPS = 7;
/** A column that is painted worse than this holds something besides the areas. */
const MOST_MISS = 9;
const STEEPEST = 2;

type EdgesAt = (x: number) => number[];

/** Three columns of the step between two stations, with the edges that their fills show. */
function sketchesOf(
  ground: Ground,
  from: number,
  to: number,
  edgesAt: EdgesAt,
  bareAt: ReturnType<typeof bareLevels>,
): Sketch[] {
  const xs = [...new Set([0.25, 0.5, 0.75].map((share) => Math.floor(from + share * (to - from))))];
  const columns = xs.map(edgesAt);
  if (columns.flat().some(Number.isNaN)) return [];
  const slopes = columns[0]!.map((height, series) => {
    const last = columns.at(-1)![series]!;
    return height > 0 && last > 0 ? (last - height) / (xs.at(-1)! - xs[0]! || 1) : 0;
  });
  return xs.map((x, index) => ({ slice: sliceAt(ground, x, columns[index]!, slopes, bareAt), edges: columns[index]! }));
}

/** How a shading paints a few columns of the plot, at best. */
export function samplePainting(
  ground: Ground,
  shading: Shading,
  stations: readonly number[],
  baseline: Baseline,
): Painting | undefined {
  const bareAt = bareLevels(ground, stations[0]!, stations.at(-1)!);
  const steps = listOf(SAMPLED_STEPS, (n) => Math.floor(((n + 0.5) * (stations.length - 1)) / SAMPLED_STEPS));
  const sketches = [...new Set(steps)].flatMap(
    (step) =>
      sketchesOf(ground, stations[step]!, stations[step + 1]!, (x) => edgesIn(ground, x, shading), bareAt)[1] ?? [],
  );
  return sketches.length > 0 ? paintingOf(ground, shading, sketches, baseline) : undefined;
}

/** The series whose edges lie too near to the baseline or to another edge for a fill to show between. */
function crowdedIn(edges: readonly number[], reach: number): number[] {
  return edges.flatMap((edge, series) =>
    edge < reach || edges.some((other, index) => index !== series && Math.abs(other - edge) < reach) ? series : [],
  );
}

/** Settles the columns of one step in turn. A column like the one before starts from that one's answer. */
function settleStep(brush: Brush, sketches: readonly Sketch[], loose: number[], search: Search): Settled[] {
  const settled: Settled[] = [];
  sketches.forEach((sketch, index) => {
    const moves = sketch.edges.map((edge, series) => edge - (sketches[index - 1]?.edges[series] ?? Number.NaN));
    const isSteady = moves.every((move) => Math.abs(move) < search.reach);
    const edges = isSteady ? settled[index - 1]!.edges.map((edge, series) => edge + moves[series]!) : sketch.edges;
    const leaping = isSteady ? [] : crowdedIn(sketch.edges, search.reach);
    settled.push(settleEdges(brush, { ...sketch, edges }, loose, { ...search, leaping }));
  });
  return settled;
}

/**
 * Measures the edges again, by painting their columns with the brush until they look as they do in the picture.
 * `edges` has each series' height at each x, and is changed in place. Steep edges stay as they are.
 */
export function repaintEdges(
  ground: Ground,
  shading: Shading,
  brush: Brush,
  stations: readonly number[],
  edges: Float32Array[],
): void {
  const bareAt = bareLevels(ground, stations[0]!, stations.at(-1)!);
  const search = { isStacked: shading.stacked, reach: reachOn(ground), leaping: [] };
  const edgesAt: EdgesAt = (x) =>
    Number.isNaN(edges[0]![x]) ? edgesIn(ground, x, shading) : edges.map((edge) => edge[x]!);
  stations.slice(1).forEach((to, step) => {
    const from = stations[step]!;
    const sketches = sketchesOf(ground, from, to, edgesAt, bareAt);
    const [first, last] = [sketches[0], sketches.at(-1)];
    if (!first || !last || first === last) return;
    const loose = [...edges.keys()].filter(
      (series) => Math.abs(last.edges[series]! - first.edges[series]!) < STEEPEST * (last.slice.x - first.slice.x),
    );
    const settled = settleStep(brush, sketches, loose, search);
    if (settled.some(({ miss }, index) => miss > MOST_MISS * sketches[index]!.slice.probes.length)) return;
    for (const series of loose) {
      edges[series]!.fill(Number.NaN, Math.ceil(from - 0.5), Math.ceil(to - 0.5));
      sketches.forEach(({ slice }, index) => {
        const height = settled[index]!.edges[series]!;
        edges[series]![slice.x] = height > brush.floor + 0.1 ? height || Number.EPSILON : 0;
      });
    }
  });
}
