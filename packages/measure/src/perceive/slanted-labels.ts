// Slanted tick labels often stand too close for the network to part. They share one angle, which their ink shows well.

import { boxOfExtent } from "@unchart/ocr";
import {
  type Box,
  centreOf,
  clustersOf,
  distanceBetween,
  gapX,
  gapY,
  grow,
  heightOf,
  holds,
  leastBy,
  listOf,
  mean,
  median,
  type Position,
  padded,
  quantile,
  type Raster,
  runsBy,
  sum,
  turned,
  unionOf,
  wholePixels,
} from "@unchart/table";
import { coloursIn, distance, distanceAt, medianColour } from "../pixels/colour.ts";
import type { Span } from "../spans.ts";
import type { SeenLine } from "./bands.ts";
import type { Plot } from "./elements.ts";

const ANGLES = [...listOf(27, (step) => 15 + 2.5 * step), 90];
const LEAST_LABELS = 2;

function boxOf({ extent, angle }: SeenLine): Box {
  return boxOfExtent(extent, angle);
}

/** The inked pixels of a row of labels, down to the first blank row of pixels under it. */
function inkOf(raster: Raster, row: Box, height: number, others: readonly Box[]): Position[] {
  const colours = coloursIn(raster, row);
  const ground = medianColour(colours);
  const least =
    0.45 *
    quantile(
      colours.map((colour) => distance(colour, ground)),
      0.99,
    );
  const { left, top, right, bottom } = wholePixels(raster, {
    ...padded(row, 4 * height, 0),
    bottom: row.bottom + 6 * height,
  });
  const ink: Position[] = [];
  const isInk = (x: number, y: number): boolean => y >= 0 && distanceAt(raster, y * raster.width + x, ground) > least;
  // A tick mark hangs into the row from above it.
  const isHanging = listOf(right - left, (step) => [1, 2, 3].every((up) => isInk(left + step, top - up)));
  for (let y = top; y < bottom; y++) {
    const taken = others.filter((box) => y >= box.top && y < box.bottom);
    const own: Position[] = [];
    for (let x = left; x < right; x++) {
      isHanging[x - left] &&= isInk(x, y) && y < top + 0.6 * height;
      if (isInk(x, y) && !isHanging[x - left] && !taken.some((box) => holds(box, [x, y]))) own.push([x + 0.5, y + 0.5]);
    }
    if (own.length === 0 && y > row.bottom) break;
    // An axis line, or the edge of a frame.
    if (own.length < 0.7 * (right - left)) ink.push(...own);
  }
  return ink;
}

/** How much ink lies at each whole distance across text at this angle, from `origin` on. */
function profileOf(ink: readonly Position[], angle: number): { origin: number; counts: number[] } {
  const [cos, sin] = turned([1, 0], angle);
  const places = ink.map(([x, y]) => x * sin + y * cos);
  const origin = Math.floor(quantile(places, 0)) - 1;
  const counts = listOf(quantile(places, 1) - origin + 3, () => 0);
  for (const place of places) {
    const at = place - origin - 0.5;
    counts[Math.floor(at)]! += 1 - (at % 1);
    counts[Math.floor(at) + 1]! += at % 1;
  }
  return { origin, counts };
}

/** How sharply the ink falls into strips as tall as the text. */
function sharpnessAt(ink: readonly Position[], angle: number, height: number): number {
  const { counts } = profileOf(ink, angle);
  const reach = Math.ceil(height / 3);
  return (
    sum(counts.map((count, at) => (count - (counts[at + reach] ?? 0)) ** 2)) / sum(counts.map((count) => count ** 2))
  );
}

/** Parts a strip that is too thick for one line at its thinnest place, until none is. */
function parted([from, to]: Span, counts: readonly number[], height: number): Span[] {
  const cuts =
    to - from < 1.75 * height
      ? []
      : listOf(to - from - 1.5 * height, (step) => Math.round(from + 0.75 * height + step));
  const cut = leastBy(cuts, (at) => counts[at]!);
  return cut === undefined
    ? [[from, to]]
    : [...parted([from, cut], counts, height), ...parted([cut, to], counts, height)];
}

function bandsOf(ink: readonly Position[], angle: number, height: number): Box[] {
  const { origin, counts } = profileOf(ink, angle);
  const inked = [...counts.keys()].filter((at) => counts[at]! > 0.08 * height);
  const strips = runsBy(inked, (at) => at, 1.5).flatMap((run) => parted([run[0]!, run.at(-1)! + 1], counts, height));
  const along = ink.map((point) => turned(point, angle));
  return strips.flatMap(([from, to]) => {
    const own = along.filter(([, y]) => y >= origin + from && y < origin + to);
    return runsBy(own, ([x]) => x, 1.1 * height).flatMap((run) => {
      const across = run.map(([, y]) => y);
      const middle = mean(across) - 0.05 * height;
      const isText = quantile(across, 0.97) - quantile(across, 0.03) > 0.5 * height && run.length > 0.1 * height ** 2;
      return isText
        ? { left: run[0]![0] - 0.5, right: run.at(-1)![0] + 0.5, top: middle - height / 2, bottom: middle + height / 2 }
        : [];
    });
  });
}

/** The lines with a row of slanted labels, and any scraps among them, found afresh. */
function withRow(
  raster: Raster,
  lines: readonly SeenLine[],
  row: readonly SeenLine[],
  plots: readonly Plot[],
): readonly SeenLine[] {
  const height = median(row.map(({ extent }) => heightOf(extent)));
  const seenBox = unionOf(row.map(boxOf));
  const above = plots.flatMap(({ box }) =>
    gapX(box, seenBox) < 0 && Math.abs(seenBox.top - box.bottom) < 4 * height ? box : [],
  );
  const whole = {
    ...unionOf([seenBox, ...above]),
    bottom: seenBox.bottom,
    top: quantile(
      row.map((line) => boxOf(line).top),
      0.2,
    ),
  };
  const isScrap = (line: SeenLine): boolean => line.roles["x-tick"] > 0.3 && holds(whole, centreOf(boxOf(line)));
  const others = lines.filter((line) => !row.includes(line) && !isScrap(line));
  const ink = inkOf(
    raster,
    whole,
    height,
    others.map((line) => grow(boxOf(line), 0.35 * heightOf(line.extent))),
  );
  if (ink.length < LEAST_LABELS * height) return lines;
  const angles = row.map(({ angle }) => angle);
  const seen = median(angles);
  // Labels that touch leave the network unsure of their angle.
  const leeway = 15 + 2 * (quantile(angles, 0.8) - quantile(angles, 0.2));
  const sample = ink.filter((_, index) => index % Math.ceil(ink.length / 6000) === 0);
  const angle = leastBy(
    ANGLES.map((size) => size * Math.sign(seen)).filter((each) => Math.abs(each - seen) <= Math.min(30, leeway)),
    (each) => -sharpnessAt(sample, each, height) * (each % 15 === 0 ? 1.05 : 1),
  );
  if (angle === undefined) return lines;
  const { role, roles } = leastBy(row, (line) => -line.roles["x-tick"])!;
  const labels = bandsOf(ink, angle, height).map((extent): SeenLine => {
    const { block } = leastBy(row, (line) =>
      distanceBetween(centreOf(boxOf(line)), centreOf(boxOfExtent(extent, angle))),
    )!;
    return { extent, angle, role, roles, block };
  });
  return [...others, ...labels.filter((label) => gapY(boxOf(label), whole) < 0)];
}

export function withSlantedLabels(
  raster: Raster,
  lines: readonly SeenLine[],
  plots: readonly Plot[],
): readonly SeenLine[] {
  const areAbreast = (a: SeenLine, b: SeenLine): boolean =>
    gapY(boxOf(a), boxOf(b)) < 0 && gapX(boxOf(a), boxOf(b)) < 40 * heightOf(a.extent);
  const slanted = lines.filter(({ angle, roles }) => angle % 90 !== 0 && roles["x-tick"] > 0.05);
  return clustersOf(slanted, areAbreast)
    .filter((row) => row.length >= LEAST_LABELS && mean(row.map(({ roles }) => roles["x-tick"])) > 0.5)
    .reduce((all, row) => withRow(raster, all, row, plots), lines);
}
