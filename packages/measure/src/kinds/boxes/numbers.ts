// The heights that one box shows: its quartiles, its median, the ends of its whiskers and its outliers.
import { type Box, centreOf, leastBy, listOf, mean, runsBy, sum, widthOf } from "@unchart/table";
import { colourAt, distance, medianColour } from "../../pixels/colour.ts";
import type { Canvas } from "../canvas.ts";
import { coverAt, EDGE } from "./outlines.ts";

export interface Whisker {
  end: number;
  outliers: number[];
}

/** A line across a box, or the edge between two fills. */
interface Crossing {
  y: number;
  thickness: number;
  strength: number;
}

function crossingsOf({ raster, rule }: Canvas, box: Box): Crossing[] {
  // Points and stems crowd the middle, and a notch takes the sides.
  const xs = [0.27, 0.31, 0.36, 0.41, 0.59, 0.64, 0.69, 0.73].map((share) => box.left + share * widthOf(box));
  const from = box.top - 2;
  const colours = listOf(box.bottom + 3 - from, (step) =>
    medianColour(xs.map((x) => colourAt(raster, x, from + step))),
  );
  const changes = colours
    .slice(1)
    .map((colour, step) => ({ y: from + step + 1, change: distance(colour, colours[step]!) }));
  const runs = runsBy(
    changes.filter(({ change }) => change > 0.6 * EDGE),
    ({ y }) => y,
    1,
  );
  const edges = runs.map((run) => ({
    y: sum(run.map(({ y, change }) => y * change)) / sum(run.map(({ change }) => change)),
    strength: sum(run.map(({ change }) => change)),
    width: run.length,
  }));
  const crossings: Crossing[] = [];
  for (let index = 0; index < edges.length; index++) {
    const [edge, next] = [edges[index]!, edges[index + 1]];
    // A thick line has an edge on each side, with its darker ink between them.
    const toneAt = (y: number): number =>
      sum(colours[Math.min(colours.length - 1, Math.max(0, Math.floor(y - from)))]!);
    const isLine =
      next &&
      next.y - edge.y < 1.6 * rule + 1 &&
      toneAt((edge.y + next.y) / 2) < Math.min(toneAt(edge.y - 1.5), toneAt(next.y + 1.5)) - EDGE;
    crossings.push(
      isLine
        ? { y: (edge.y + next.y) / 2, thickness: next.y - edge.y + 1, strength: edge.strength + next.strength }
        : { y: edge.y, thickness: edge.width - 1, strength: edge.strength },
    );
    if (isLine) index++;
  }
  return crossings;
}

/** A median that no line shows lies on a quartile, whose line is then the thicker. */
export function quartilesOf(
  canvas: Canvas,
  box: Box,
): { top: number; median: number; bottom: number; isMedianSeen: boolean; hasRival: boolean } {
  const crossings = crossingsOf(canvas, box);
  const [first = { y: box.top, thickness: 0, strength: 0 }, last = first] = [crossings[0], crossings.at(-1)];
  const inner = leastBy(crossings.slice(1, -1), ({ strength, thickness }) => -strength * (1 + 0.1 * thickness));
  // A mean, a row of points or a guide may cross the box too.
  const hasRival = crossings.slice(1, -1).some((other) => other !== inner && other.strength > 0.6 * inner!.strength);
  const isEven = Math.abs(first.thickness - last.thickness) < 0.8;
  const median = inner?.y ?? (isEven ? (first.y + last.y) / 2 : first.thickness > last.thickness ? first.y : last.y);
  return { top: first.y, bottom: last.y, median, isMedianSeen: inner !== undefined, hasRival };
}

/** The whisker that leaves a box upwards, with `way` -1, or downwards. It may be dashed, and ends at its cap if it has one. */
export function whiskerOf(
  { raster, plot, rule, background }: Canvas,
  box: Box,
  way: -1 | 1,
  textHeight: number,
): Whisker | undefined {
  const [x] = centreOf(box);
  const start = way < 0 ? box.top - 1 : box.bottom;
  const aside = Math.max(rule + 1, 0.2 * widthOf(box));
  const isInk = (y: number): boolean =>
    [-1, 0, 1].some((dx) => distance(colourAt(raster, x + dx, y), background) > 1.5 * EDGE);
  const isRule = (y: number): boolean =>
    [-1, 1].every(
      (side) => coverAt(raster, [x + side * 0.75 * widthOf(box) - 2, x + side * 0.75 * widthOf(box) + 2], y, 1) > 0.9,
    );
  const inked = listOf(way < 0 ? start - plot.top + 2 : plot.bottom - start + 2, (step) => step).filter((step) =>
    isInk(start + way * step),
  );
  const isStem = (step: number): boolean =>
    [-1, 1].some((side) => distance(colourAt(raster, x + side * aside, start + way * step), background) < 1.5 * EDGE);
  const pieces = runsBy(inked, (step) => step, 1).filter((piece) =>
    piece.some((step) => isStem(step) || !isRule(start + way * step)),
  );
  const widthAt = (step: number): number =>
    Math.min(
      ...[-1, 1].map(
        (side) =>
          listOf(widthOf(box) / 2 + 2, (dx) => dx + 1).findIndex(
            (dx) => distance(colourAt(raster, x + side * dx, start + way * step), background) < EDGE,
          ) >>> 0,
      ),
    );
  const [first] = pieces;
  if (!first || first[0]! > 0.6 * textHeight) return undefined;
  const stem = Math.min(
    ...pieces
      .flat()
      .slice(0, 3 * textHeight)
      .map(widthAt),
  );
  // A bar that goes on is no stem.
  if (stem > 0.45 * widthOf(box)) return undefined;
  const isWide = (step: number): boolean => widthAt(step) > Math.max(stem + 1, 0.09 * widthOf(box));
  const [reach] = runsBy(pieces.flat(), (step) => step, 0.75 * textHeight) as [number[]];
  const swellings = runsBy(
    reach.filter(
      (step) => step > 0 && isWide(step) && !(isRule(start + way * step) && reach.includes(step + rule + 1)),
    ),
    (step) => step,
    1,
  );
  const isCap = (steps: readonly number[]): boolean =>
    steps.length <= rule + 2 &&
    Math.max(...steps.map(widthAt)) >= Math.max(steps.length, 0.12 * widthOf(box), 0.3 * textHeight);
  const cap = swellings.find(isCap);
  const solid = first.length > 1.5 * textHeight ? first : reach;
  const lastDot = swellings.findLast((steps) => steps.at(-1)! >= solid.at(-1)! - 1 && steps[0]! <= solid.at(-1)!);
  const length = cap
    ? mean(cap) + 0.5
    : (lastDot && first.length > 1.5 * textHeight ? mean(lastDot) : solid.at(-1)!) + 1;
  if (length < 1.5) return undefined;
  const beyond = pieces.filter(
    (piece) => piece[0]! > length + 1 && piece.some(isWide) && piece.every((step) => widthAt(step) < textHeight),
  );
  const dots = runsBy(beyond.flat(), (step) => step, 1).filter(
    (steps) => steps.length >= 2 && steps.length < 1.5 * textHeight,
  );
  const yOf = (step: number): number => start + (way < 0 ? 1 - step : step);
  // A ring crosses the stem's column twice.
  const rings = runsBy(
    dots,
    (steps) => mean(steps),
    dots.some((steps) => steps.length > rule + 1) ? 0 : 0.9 * textHeight,
  );
  return { end: yOf(length), outliers: rings.map((parts) => yOf(mean(parts.flat()) + 0.5)) };
}
