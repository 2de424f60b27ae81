import { listOf, median } from "@unchart/table";
import { emptyMask } from "../../pixels/mask.ts";
import type { Reading } from "../../read/reading.ts";
import { gapsOf } from "../../spans.ts";
import { type Baseline, type Ground, heightAt, yAt } from "../ground.ts";
import { edgesIn } from "./edges.ts";
import type { Rendering } from "./renderings.ts";
import { repaintEdges } from "./repaint.ts";
import type { Shading } from "./shades.ts";
import { type Vertex, verticesOf } from "./vertices.ts";

const COLUMNS_A_STEP = 8;

/** The vertices of each series on one side of the baseline. */
export interface Side {
  ground: Ground;
  vertices: (Vertex | undefined)[][];
}

/** The areas' edges under one shading. */
export interface Outline extends Rendering {
  stations: Reading["stations"];
  sides: Side[];
}

export function outlineOf(
  grounds: readonly Ground[],
  { shading, painting }: Rendering,
  steps: Reading["stations"],
  baseline: Baseline,
): Outline | undefined {
  const { raster, rule } = grounds[0]!.canvas;
  const pitch = median(gapsOf(steps.map(({ pixel }) => pixel)));
  const stride = Math.max(1, Math.round(pitch / COLUMNS_A_STEP));
  const edges = grounds.map((ground) => traceEdges(ground, shading, stride));
  const reached = (x: number): boolean => edges.some((side) => side.some((edge) => edge[x]! > 0));
  const columns = listOf(raster.width, (x) => x);
  const [first, last] = [columns.findIndex(reached), columns.findLastIndex(reached) + 1];
  const slack = Math.min(rule + stride, pitch / 2);
  const stations = steps.filter(({ pixel }) => pixel > first - slack && pixel < last + slack);
  if (stations.length < 2) return undefined;
  const pixels = stations.map(({ pixel }) => pixel);
  if (painting) repaintEdges(grounds[0]!, shading, painting.brush, pixels, edges[0]!);
  const sides = grounds.map((ground, side) => {
    const floor = painting?.brush.floor ?? heightAt(ground, baseline.y);
    const aboveFloor = (height: number): number => height && Math.max(0, height - floor);
    return {
      ground: { ...ground, origin: yAt(ground, floor) },
      vertices: edges[side]!.map((edge) => verticesOf(edge.map(aboveFloor), pixels)),
    };
  });
  return { shading, painting, stations, sides };
}

/** For each series, its edge's height at each x that is traced, else NaN. */
function traceEdges(ground: Ground, shading: Shading, stride: number): Float32Array[] {
  const { plot, raster } = ground.canvas;
  const edges = shading.series.map(() => new Float32Array(raster.width).fill(Number.NaN));
  for (let x = plot.left; x < plot.right; x += stride) {
    for (const [series, height] of edgesIn(ground, x, shading).entries()) edges[series]![x] = height;
  }
  return edges;
}

export function drawAreas(outline: Outline): Uint8Array {
  const { sides } = outline;
  const stations = outline.stations.map(({ pixel }) => pixel);
  const { raster } = sides[0]!.ground.canvas;
  const drawn = emptyMask(raster);
  for (const { ground, vertices } of sides) {
    const heights = stations.map((_, station) =>
      Math.max(0, ...vertices.map((series) => series[station]?.height ?? 0)),
    );
    stations.slice(1).forEach((to, index) => {
      const from = stations[index]!;
      for (let x = Math.round(from); x < Math.round(to); x++) {
        const y = yAt(
          ground,
          heights[index]! + ((heights[index + 1]! - heights[index]!) * (x + 0.5 - from)) / (to - from),
        );
        const [top, bottom] = [
          Math.max(0, Math.round(Math.min(y, ground.origin))),
          Math.min(raster.height, Math.max(y, ground.origin)),
        ];
        for (let row = top; row < bottom; row++) drawn[row * raster.width + x] = 1;
      }
    });
  }
  return drawn;
}
