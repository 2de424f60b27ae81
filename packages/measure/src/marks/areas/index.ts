import { median } from "@unchart/table";
import { valueAxesOf, xAxisOf } from "../../axes.ts";
import { distance } from "../../pixels/colour.ts";
import { emptyMask } from "../../pixels/mask.ts";
import { type Piece, piecesOf } from "../../pixels/profile.ts";
import type { Mark, Reading, Track } from "../../reading.ts";
import type { Scene } from "../../scene.ts";
import { gapsOf, stepsOf } from "../../stations.ts";
import { type Canvas, canvasOf } from "../canvas.ts";
import { type Baseline, baselinesOf, EDGE_ERROR, type Ground, groundsOf, heightAt, yAt } from "../ground.ts";
import { withStrayNames } from "../stray-names.ts";
import { columnOf, edgesIn } from "./edges.ts";
import { pilingOf } from "./piling.ts";
import { likelyRenderings, type Rendering } from "./renderings.ts";
import { repaintEdges } from "./repaint.ts";
import { type Shading, shadingsOf } from "./shades.ts";
import { type Vertex, verticesOf } from "./vertices.ts";

const SAMPLED_COLUMNS = 48;
const LONG_RUN = 20;
const COLUMNS_A_STEP = 8;
const LEAST_CONTRAST = 14;
const LEAST_HEIGHT = 0.3;
const MOST_SPREAD = 1.5;
const MOST_MISFIT = 15;
const SEEM_TO_OVERLAP = "the areas seem to overlap, but may be stacked";

/** The vertices of each series on one side of the baseline. */
interface Side {
  ground: Ground;
  vertices: (Vertex | undefined)[][];
}

/** The areas' edges under one shading. */
interface Outline extends Rendering {
  stations: Reading["stations"];
  sides: Side[];
}

export function readAreas(scene: Scene): Reading[] {
  const axis = xAxisOf(scene, false);
  if (!axis || valueAxesOf(scene, false).length === 0) return [];
  const canvas = canvasOf(scene, false);
  const baseline = baselinesOf(scene, canvas)[0]!;
  const ticks = axis.ticks.map(({ pixel }) => pixel);
  const samples = groundsOf(canvas, baseline).map((ground) => ({ ground, columns: sampleFills(ground, ticks) }));
  const isFilled = Array.from({ length: SAMPLED_COLUMNS }, (_, n) =>
    samples.some(({ columns }) => columns[n]!.length > 0),
  );
  if (!isUnbroken(isFilled)) return [];
  const steps = stepsOf(axis, canvas.plot.left - canvas.rule, canvas.plot.right + canvas.rule);
  if (steps.length < 2) return [];
  const fills = samples.flatMap(({ columns }) => columns);
  const grounds = samples.filter(({ columns }) => columns.some(({ length }) => length > 0)).map(({ ground }) => ground);
  const renderings = likelyRenderings(
    shadingsOf(scene, fills),
    fills,
    grounds,
    stepsWithin(steps, canvas, isFilled),
    baseline,
  );
  const first = outlineOf(grounds, renderings[0]!, steps, baseline);
  if (!first) return [];
  const piling = pilingOf(first.sides[0]!.vertices);
  const stack = piling === "stacked" && !first.shading.stacked && renderings.find(({ shading }) => shading.stacked);
  const outline = (stack && outlineOf(grounds, stack, steps, baseline)) || first;
  // Opaque areas that overlap are painted in the legend's order, so the last is in front and shows lowest.
  const isLastLowest = scene.legend.length > 1 && outline.shading.series[0]?.name === scene.legend.at(-1)!.name;
  const mayOverlap = piling !== "stacked" && isLastLowest;
  // Lines with a tint under them are as often apart as stacked, and their heights are at least what the chart shows.
  const areLines = outline.painting?.brush.coats.every(({ line, opacity }) => line > 0.5 && opacity < 0.8);
  const tracks =
    mayOverlap && areLines && outline.shading.stacked
      ? tracksOf({ ...outline, shading: { ...outline.shading, stacked: false } }, (mark, series) =>
          series > 0 ? { ...mark, doubt: SEEM_TO_OVERLAP } : mark,
        )
      : tracksOf(outline, (mark) => withPiling(mark, piling === "overlapping", mayOverlap));
  return [
    {
      horizontal: false,
      stacked: tracks.some(({ marks }) => marks.some(({ from }) => from !== undefined)),
      rows: axis.scale ? "steps" : "marks",
      stations: outline.stations,
      tracks: withStrayNames(scene, tracks),
      zero: baseline.isZero ? outline.sides[0]!.ground.origin : undefined,
      drawn: drawAreas(outline),
    },
  ];
}

/** Where the steps lie between the first and the last of the sampled columns that are filled. */
function stepsWithin(steps: Reading["stations"], { plot }: Canvas, isFilled: readonly boolean[]): number[] {
  const [from, to] = [isFilled.indexOf(true) - 0.5, isFilled.lastIndexOf(true) + 1.5].map(
    (column) => plot.left + (column * (plot.right - plot.left)) / SAMPLED_COLUMNS,
  );
  return steps.map(({ pixel }) => pixel).filter((pixel) => pixel >= from! && pixel <= to!);
}

/** Bars leave gaps between the filled columns, while an area runs on for most of the way or for a long stretch. */
function isUnbroken(isFilled: readonly boolean[]): boolean {
  const span = isFilled.slice(isFilled.indexOf(true), isFilled.lastIndexOf(true) + 1);
  const hasLongRun = span.some((_, n) => n >= LONG_RUN - 1 && span.slice(n + 1 - LONG_RUN, n + 1).every(Boolean));
  return hasLongRun || (span.length >= SAMPLED_COLUMNS / 4 && span.filter(Boolean).length >= 0.9 * span.length);
}

function outlineOf(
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
  const columns = Array.from({ length: raster.width }, (_, x) => x);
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

function tracksOf({ shading, stations, sides }: Outline, doubted: (mark: Mark, series: number) => Mark): Track[] {
  return shading.series.map(({ name, colour }, index) => ({
    name,
    colour,
    kind: "area",
    marks: stations
      .flatMap(({ pixel }, station) => markOf(sides, shading, index, station, pixel) ?? [])
      .map((mark) => doubted(mark, index)),
  }));
}

/** Reads a mark that is coloured like a part of a stack from the baseline, or doubts it, if the areas may overlap. */
function withPiling(mark: Mark, overlaps: boolean, mayOverlap: boolean): Mark {
  if (mark.from === undefined) return mark;
  if (overlaps) return { ...mark, from: undefined, doubt: SEEM_TO_OVERLAP };
  return mayOverlap ? { ...mark, doubt: "the areas seem to be stacked, but may overlap" } : mark;
}

/** The fills that rise from the baseline in evenly spaced columns, which keep off the grid lines at `ticks`. */
function sampleFills(ground: Ground, ticks: readonly number[]): Piece[][] {
  const { plot, rule, background } = ground.canvas;
  return Array.from({ length: SAMPLED_COLUMNS }, (_, n) => {
    const x = plot.left + ((n + 0.5) * (plot.right - plot.left)) / SAMPLED_COLUMNS;
    const tick = ticks.find((each) => Math.abs(each - x) < rule);
    const pieces = piecesOf(
      columnOf(ground, tick === undefined ? x : tick + Math.sign(SAMPLED_COLUMNS / 2 - n - 0.5) * (rule + 1)),
      rule + 2,
    );
    const sky = pieces.findIndex(({ colour }) => distance(colour, background) < LEAST_CONTRAST);
    return sky < 0 ? pieces : pieces.slice(0, sky);
  });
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

function markOf(
  sides: readonly Side[],
  shading: Shading,
  series: number,
  station: number,
  x: number,
): Mark | undefined {
  const bands = sides.map(({ ground, vertices }) => {
    const top = vertices[series]![station];
    const base = shading.stacked ? vertices[series - 1]?.[station] : undefined;
    return { ground, top, base, size: (top?.height ?? 0) - Math.max(0, base?.height ?? 0) };
  });
  const { ground, top, base, size } = bands.reduce((best, band) => (band.size > best.size ? band : best));
  const spread = Math.hypot(top?.spread ?? 0, base?.spread ?? 0);
  if (!top || size < LEAST_HEIGHT) return undefined;
  const from = base && base.height > LEAST_HEIGHT ? yAt(ground, base.height) : undefined;
  return {
    at: [x, yAt(ground, top.height)],
    from,
    station,
    error: Math.hypot(from === undefined ? EDGE_ERROR : EDGE_ERROR * Math.SQRT2, spread),
    doubt:
      shading.misfit > MOST_MISFIT
        ? "the areas' colours do not match the legend"
        : spread > MOST_SPREAD
          ? "the area's edge is unclear"
          : undefined,
  };
}

function drawAreas(outline: Outline): Uint8Array {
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
