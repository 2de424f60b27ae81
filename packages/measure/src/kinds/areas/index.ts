import { listOf } from "@unchart/table";
import { valueAxesOf, xAxisOf } from "../../axes.ts";
import { distance } from "../../pixels/colour.ts";
import { type Piece, piecesOf } from "../../pixels/profile.ts";
import type { Reading } from "../../read/reading.ts";
import { stepsOf } from "../../read/stations.ts";
import type { Scene } from "../../scene.ts";
import { type Canvas, canvasOf } from "../canvas.ts";
import { baselinesOf, type Ground, groundsOf } from "../ground.ts";
import { columnOf } from "./edges.ts";
import { drawAreas, outlineOf } from "./outline.ts";
import { pilingOf } from "./piling.ts";
import { likelyRenderings } from "./renderings.ts";
import { shadingsOf } from "./shades.ts";
import { tracksOf } from "./tracks.ts";

const SAMPLED_COLUMNS = 48;
const LONG_RUN = 20;
const LEAST_CONTRAST = 14;

export function readAreas(scene: Scene): Reading[] {
  const axis = xAxisOf(scene, false);
  if (!axis || valueAxesOf(scene, false).length === 0) return [];
  const canvas = canvasOf(scene, false);
  const baseline = baselinesOf(scene, canvas)[0]!;
  const ticks = axis.ticks.map(({ pixel }) => pixel);
  const samples = groundsOf(canvas, baseline).map((ground) => ({ ground, columns: sampleFills(ground, ticks) }));
  const isFilled = listOf(SAMPLED_COLUMNS, (n) => samples.some(({ columns }) => columns[n]!.length > 0));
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
  const tracks = tracksOf(scene, outline, piling);
  return [
    {
      horizontal: false,
      stacked: tracks.some(({ marks }) => marks.some(({ from }) => from !== undefined)),
      rows: axis.scale ? "steps" : "marks",
      stations: outline.stations,
      tracks,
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

/** The fills that rise from the baseline in evenly spaced columns, which keep off the grid lines at `ticks`. */
function sampleFills(ground: Ground, ticks: readonly number[]): Piece[][] {
  const { plot, rule, background } = ground.canvas;
  return listOf(SAMPLED_COLUMNS, (n) => {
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
