// A scale that only runs one way through its ticks: a broken, stretched, reciprocal, probability or negative log axis.
import { type Knot, listOf, median, type Scale, valueAt } from "@unchart/table";
import type { Anchor } from "../fit.ts";
import { gapsOf, type Span } from "../spans.ts";

export interface UnevenScale {
  scale: Scale;
  /** In pixels: between the two ticks round each break. */
  breaks: Span[];
}

/** Into how many straight parts a stretch of a curved scale is cut. */
const PARTS = 6;
/** Two stretches whose slopes differ by less than this share are of one scale. */
const SAME_SLOPE = 0.06;

/** How far the values go for each pixel between two knots: by difference, or with `log` by ratio. */
function slopesOf(knots: readonly Knot[], log: boolean): number[] {
  const steps = gapsOf(knots.map(([, value]) => (log ? Math.log(Math.abs(value)) : value)));
  return gapsOf(knots.map(([pixel]) => pixel)).map((gap, index) => steps[index]! / gap);
}

function changesOf(slopes: readonly number[]): number[] {
  return slopes.slice(1).map((slope, index) => Math.abs(Math.log(slope / slopes[index]!)) || 0);
}

/** The value at a pixel on the hyperbola through three knots, which is exact for a reciprocal axis and close for others. */
function onCurve([[x0, y0], [x1, y1], [x2, y2]]: readonly [Knot, Knot, Knot], x: number): number {
  const [before, after] = [(y1 - y0) * (x2 - x1) * (x - x0), (y2 - y1) * (x1 - x0) * (x2 - x)];
  return (before * y2 + after * y0) / (before + after);
}

function curved(knots: readonly Knot[]): Knot[] {
  const stretches = knots.slice(1).flatMap(([end], index) => {
    const curves = [index - 1, index].flatMap((first) =>
      first >= 0 && first + 2 < knots.length ? [knots.slice(first, first + 3) as [Knot, Knot, Knot]] : [],
    );
    const [start] = knots[index]!;
    return listOf(PARTS, (part): Knot => {
      const pixel = start + (part * (end - start)) / PARTS;
      return [pixel, median(curves.map((curve) => onCurve(curve, pixel)))];
    });
  });
  return [...stretches, knots.at(-1)!];
}

/** Where each side's scale runs on to the middle of a stretch, if values are left out there. */
function breakAfter(knots: readonly Knot[], index: number, log: boolean): Knot[] {
  const middle = (knots[index]![0] + knots[index + 1]![0]) / 2;
  const ends = [knots.slice(0, index + 1), knots.slice(index + 1)].map((side, which): Knot => {
    const pixel = middle + (which - 0.5) / 10;
    return [pixel, side.length > 1 ? valueAt({ log, offset: 0, slope: 0, knots: side }, pixel) : Number.NaN];
  });
  const way = Math.sign(knots.at(-1)![1] - knots[0]![1]);
  const skipped = (way * (ends[1]![1] - ends[0]![1])) / Math.abs(knots[index + 1]![1] - knots[index]![1]);
  return skipped > 0.35 ? ends : [];
}

/** Nothing unless the values run one way. `anchors` are in order along the axis. */
export function unevenScale(anchors: readonly Anchor[]): UnevenScale | undefined {
  const knots = anchors.map(({ pixel, value }): Knot => [pixel, value]);
  const plain = slopesOf(knots, false);
  if (knots.length < 4 || !plain.every((slope) => slope * plain[0]! > 0 && Number.isFinite(slope))) return undefined;
  const nonzero = knots.filter(([, value]) => value !== 0);
  const hasOneSign = nonzero.every(([, value]) => value * nonzero[0]![1] > 0);
  const usualChange = median(changesOf(plain));
  const log = hasOneSign && usualChange > 0.5 && median(changesOf(slopesOf(nonzero, true))) < usualChange / 3;
  const changes = changesOf(slopesOf(knots, log));
  const isCurved = !log && changes.filter((change) => change < SAME_SLOPE).length < 0.3 * changes.length;
  const isOdd = (index: number): boolean => changes[index - 1]! > 2 * SAME_SLOPE && changes[index]! > 2 * SAME_SLOPE;
  const breaks = plain.map((_, index) => (!isCurved && isOdd(index) ? breakAfter(knots, index, log) : []));
  const [first, last] = [knots[0]!, knots.at(-1)!];
  const slope = (last[1] - first[1]) / (last[0] - first[0]);
  const rough = log && nonzero[0]![1] > 0 ? median(slopesOf(nonzero, true)) / Math.LN10 : slope;
  const level = rough === slope ? nonzero[0]![1] : Math.log10(nonzero[0]![1]);
  return {
    scale: {
      log,
      slope: rough,
      offset: level - rough * nonzero[0]![0],
      knots: isCurved ? curved(knots) : knots.flatMap((knot, index) => [knot, ...(breaks[index] ?? [])]),
    },
    breaks: breaks.flatMap((ends, index): Span[] =>
      ends.length > 0 ? [[knots[index]![0], knots[index + 1]![0]]] : [],
    ),
  };
}
