// Finds a box plot's boxes by their edges: two walls of one length, closed at both ends.
import {
  areaOf,
  type Box,
  groupBy,
  heightOf,
  leastBy,
  listOf,
  median,
  type Raster,
  runsBy,
  shareIn,
  widthOf,
} from "@unchart/table";
import { colourAt, distance } from "../../pixels/colour.ts";
import type { Span } from "../../spans.ts";
import type { Canvas } from "../canvas.ts";

/** The least change of colour that is an edge. */
export const EDGE = 26;
const MOST_LANES = 150;

function changeDown(raster: Raster, x: number, y: number): number {
  const { width, height, rgb } = raster;
  if (y < 1 || y >= height - 1 || x < 0 || x >= width) return 0;
  const at = 3 * (Math.floor(y) * width + Math.floor(x));
  const above = at - 3 * width;
  const change = (to: number): number =>
    (rgb[above]! - rgb[to]!) ** 2 + (rgb[above + 1]! - rgb[to + 1]!) ** 2 + (rgb[above + 2]! - rgb[to + 2]!) ** 2;
  return Math.sqrt(Math.max(change(at), change(at + 3 * width)));
}

/** The stretches of x that level edges cover, each of which could be a box's. */
function lanesOf({ raster, plot }: Canvas, narrowest: number): Span[] {
  const spans: Span[] = [];
  for (let y = plot.top; y <= plot.bottom; y++) {
    const xs = listOf(widthOf(plot), (step) => plot.left + step).filter((x) => changeDown(raster, x, y) > EDGE);
    for (const run of runsBy(xs, (x) => x, 1 + narrowest / 2))
      if (run.length >= narrowest && run.length < 0.85 * widthOf(plot)) spans.push([run[0]!, run.at(-1)! + 1]);
  }
  // A box has at least two edges of its width, and each shows in two rows or more.
  const lanes = groupBy(spans, (span) => span.map((end) => Math.round(end / 3)).join())
    .filter(({ length }) => length >= 3)
    .sort((a, b) => b.length - a.length);
  return lanes.slice(0, MOST_LANES).map(([span]) => span!);
}

/** The share of a lane that an edge crosses at about this height. */
export function coverAt(raster: Raster, [left, right]: Span, y: number, slack = 0): number {
  const xs = listOf(12, (step) => left + ((step + 0.5) * (right - left)) / 12);
  return (
    Math.max(
      ...listOf(2 * slack + 1, (step) => xs.filter((x) => changeDown(raster, x, y - slack + step) > EDGE).length),
    ) / xs.length
  );
}

function boxesIn({ raster, plot, rule }: Canvas, lane: Span): Box[] {
  const [left, right] = lane;
  const isWall = (x: number, y: number): boolean =>
    [-1, 0, 1].some((dx) => distance(colourAt(raster, x + dx - 1, y), colourAt(raster, x + dx + 1, y)) > EDGE);
  const rows = listOf(heightOf(plot) + 2, (step) => plot.top + step).filter(
    (y) => isWall(left, y) && isWall(right - 1, y),
  );
  const runs = runsBy(rows, (y) => y, 2).filter(({ length }) => length > rule + 1);
  // A notch draws the walls in between two stretches.
  const isNotch = (from: number, to: number): boolean =>
    listOf(5, (step) => from + ((step + 0.5) * (to - from)) / 5).every((y) =>
      listOf((right - left) / 3, (dx) => dx).some((dx) => isWall(left + dx, y) && isWall(right - 1 - dx, y)),
    );
  const spans = runs.flatMap((run, index): Span[] => {
    const next = runs[index + 1];
    return [
      [run[0]!, run.at(-1)! + 1],
      ...(next && isNotch(run.at(-1)!, next[0]!) ? [[run[0]!, next.at(-1)! + 1] as Span] : []),
    ];
  });
  return spans
    .filter((span) => span.every((y) => coverAt(raster, lane, y, 2) > 0.7))
    .map(([top, bottom]) => ({ left, right, top, bottom }));
}

/** From left to right. `hasStem` tells a box from a frame or a gap of another width. */
export function boxOutlines(canvas: Canvas, textHeight: number, hasStem: (box: Box) => boolean): Box[] {
  const found = lanesOf(canvas, Math.max(4, 0.45 * textHeight)).flatMap((lane) => boxesIn(canvas, lane));
  const stemmed = found.filter(hasStem);
  const usual = median(stemmed.filter((box) => heightOf(box) > 0.7 * textHeight).map(widthOf));
  const isUsual = (box: Box): boolean => Math.abs(widthOf(box) - usual) < 0.15 * usual + 1.5;
  const merit = (box: Box): number => areaOf(box) * (stemmed.includes(box) ? 4 : 1) * (isUsual(box) ? 4 : 1);
  const candidates = new Set(
    found.filter(
      (box) =>
        isUsual(box) || (stemmed.includes(box) && widthOf(box) > 0.5 * usual && heightOf(box) > 0.7 * textHeight),
    ),
  );
  const boxes: Box[] = [];
  while (candidates.size > 0) {
    const best = leastBy(candidates, (box) => -merit(box))!;
    boxes.push(best);
    for (const box of candidates)
      if (shareIn({ ...box, top: best.top, bottom: best.bottom }, best) > 0.3) candidates.delete(box);
  }
  return boxes.sort((a, b) => a.left - b.left);
}
