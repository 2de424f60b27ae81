import { type Box, listOf, median, type Raster } from "@unchart/table";
import { isNudgedAt } from "../pixels/snapping.ts";
import type { Side, Span } from "../spans.ts";
import { isUpright, spanOf } from "../spans.ts";
import { difference } from "./rules.ts";

/** A band of the picture that runs along an axis, in which tick marks or grid lines may cross it. */
export interface Band {
  /** True when the axis is upright, so that its marks are level. */
  upright: boolean;
  along: Span;
  across: Span;
}

const MOST_PROBES = 120;

/** Where exactly a thin line crosses a probe, if one does within a pixel of `at`. */
function ridgeAt(rgb: Uint8Array, at: number, step: number, reach: number, faintest: number): number | undefined {
  const [before, after] = [at - reach * step, at + reach * step];
  const height = Math.min(difference(rgb, at, before), difference(rgb, at, after));
  if (height < faintest || difference(rgb, before, after) > 0.5 * height) return undefined;
  let [weight, moment] = [0, 0];
  for (let i = 1 - reach; i < reach; i++) {
    const share = difference(rgb, at + i * step, i < 0 ? before : after);
    if (share > 1.3 * height) return undefined;
    if (share < 0.15 * height) continue;
    weight += share;
    moment += share * i;
  }
  return moment / weight;
}

/** The places, to a fraction of a pixel, of the thin lines that cross at least `share` of the band. */
export function linesAcross(
  raster: Raster,
  { upright, along, across }: Band,
  share: number,
  faintest: number,
): number[] {
  const { width, height, rgb } = raster;
  const [length, breadth, step, stride] = upright ? [height, width, width, 1] : [width, height, 1, width];
  const reach = 3 + Math.floor(Math.sqrt(width * height) / 1100);
  const [first, last] = [Math.max(0, Math.round(across[0])), Math.min(breadth, Math.round(across[1]))];
  const hop = Math.max(1, Math.ceil((last - first) / MOST_PROBES));
  const found: { place: number; count: number }[] = [];
  for (let i = Math.max(reach, Math.floor(along[0])); i < Math.min(length - reach, along[1]); i++) {
    const offsets: number[] = [];
    for (let probe = first; probe < last; probe += hop) {
      const offset = ridgeAt(rgb, i * step + probe * stride, step, reach, faintest);
      if (offset !== undefined) offsets.push(offset);
    }
    if (offsets.length < Math.max(1, (share * (last - first)) / hop)) continue;
    const line = { place: i + 0.5 + median(offsets), count: offsets.length };
    const previous = found.at(-1);
    if (!previous || line.place - previous.place > 2) found.push(line);
    else if (line.count > previous.count) found[found.length - 1] = line;
  }
  return found.map(({ place }) => place);
}

export interface Marks {
  outer: number[];
  /** The outer marks that are long, which tells major ticks from minor ones. */
  major: number[];
  inner: number[];
  grid: number[];
}

/** The tick marks on either side of the plot's edge, and the grid lines. The labels start `room` outside the edge. */
export function marksOf(raster: Raster, plot: Box, side: Side, letterHeight: number, room: number): Marks {
  const upright = isUpright(side);
  const [from, to] = spanOf(plot, upright);
  const along: Span = [from - letterHeight, to + letterHeight];
  const outward = side === "left" || side === "top" ? -1 : 1;
  const clearance = 1 + Math.floor(letterHeight / 14);
  const beside = (direction: number, depths: Span): number[] => {
    if (direction === outward && depths[1] > room - 0.5) return [];
    const ends = depths.map((depth) => plot[side] + direction * depth);
    return linesAcross(raster, { upright, along, across: [Math.min(...ends), Math.max(...ends)] }, 1, 14);
  };
  const grid = linesAcross(raster, { upright, along, across: spanOf(plot, !upright) }, 0.14, 5);
  const near: Span = [clearance, clearance + 2];
  return {
    outer: beside(outward, near),
    major: beside(outward, [clearance + 3, clearance + 4]),
    inner: beside(-outward, near),
    grid,
  };
}

/** Whether most of the tick marks or grid lines at these places were nudged off their values. */
export function areNudged(raster: Raster, plot: Box, side: Side, places: readonly number[]): boolean {
  const upright = isUpright(side);
  const [from, to] = spanOf(plot, !upright);
  const probes = [
    ...[-3, -2, 2, 3].map((depth) => plot[side] + depth),
    ...listOf(9, (n) => from + ((n + 0.1) * (to - from)) / 8.2),
  ];
  const isNudged = (place: number): boolean =>
    probes.some((probe) => isNudgedAt(raster, upright ? [probe, place] : [place, probe], upright ? [0, 1] : [1, 0]));
  return places.filter(isNudged).length > Math.max(1, 0.55 * places.length);
}

export function nearestTo(places: readonly number[], place: number): number {
  return places.reduce((best, one) => (Math.abs(one - place) < Math.abs(best - place) ? one : best), Infinity);
}

export interface Snapped {
  /** For each label, its mark, if it has one. */
  places: (number | undefined)[];
  /** How far the marks lie from their labels. */
  shift: number;
  marks: number[];
}

/** Pairs labels with marks, if most have one at much the same distance. */
export function snap(labels: readonly number[], marks: number[], reach: number, slack: number): Snapped | undefined {
  const shifts = labels.map((label) => nearestTo(marks, label) - label);
  const shift = median(shifts.filter((one) => Math.abs(one) <= reach));
  const places = labels.map((label, i) => (Math.abs(shifts[i]! - shift) <= slack ? label + shifts[i]! : undefined));
  const count = places.filter((place) => place !== undefined).length;
  return count >= Math.max(2, 0.5 * labels.length) ? { places, shift, marks } : undefined;
}
