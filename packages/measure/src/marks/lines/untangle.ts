import { median } from "@unchart/table";
import { assign } from "../../assign.ts";
import { gapsOf } from "../../stations.ts";
import type { Drawing } from "./drawing.ts";
import { pitchOf } from "./lattice.ts";
import { centreMarker } from "./markers.ts";
import { endOf, heightAt, type Path, startOf } from "./path.ts";
import { areAlike, describeLine, type Key, type Line, othersThan, UNLIKE } from "./series.ts";
import { difference, markerStyle, type Style, strokeStyle } from "./style.ts";
import { strokeOf, traceAlong } from "./trace.ts";

type Stretch = [from: number, to: number];

interface Piece {
  stretch: Stretch;
  /** How much better the two lines would match their styles with this piece swapped. */
  gain: number;
}

/** By how much the style of two pieces must favour a swap for it to be made, and favour either way to settle it. */
const WORTH_A_SWAP = 0.35;
const SETTLED = 1;

/** Where two lines of one colour meet, either may have gone on as the other. Their dashes and markers decide. */
export function untangle(drawing: Drawing, found: Line[], keys: Key[], xs: number[]): Line[] {
  const radius = sharedMarkerRadius(keys, xs);
  const isRivalled = (line: Line): boolean => othersThan(line, found).some((other) => areAlike(drawing, line, other));
  const remark = (line: Line): Line => (radius > 0 ? withStationMarkers(drawing, line, xs, radius) : line);
  const lines = found.map((line) => (isRivalled(line) ? remark(line) : line));
  if (radius > 0)
    rekey(
      drawing,
      lines.filter((_, index) => isRivalled(found[index]!)),
      keys.filter((key) => !found.some((line) => line.key === key && !isRivalled(line))),
    );
  const result = [...lines];
  const pairs = lines.flatMap((a, first) =>
    lines.flatMap((b, second) => (second > first && areAlike(drawing, a, b) ? [[first, second] as const] : [])),
  );
  const known = new Map(pairs.map((pair) => [pair, { a: lines[0]!, b: lines[0]!, pieces: [] as Piece[] }]));
  const weigh = (pair: (typeof pairs)[number]): { a: Line; b: Line; pieces: Piece[] } => {
    const [a, b] = [result[pair[0]]!, result[pair[1]]!];
    if (known.get(pair)!.a !== a || known.get(pair)!.b !== b) {
      known.set(pair, {
        a,
        b,
        pieces: piecesOf(a, b).map((stretch) => ({ stretch, gain: gainOfSwap(drawing, a, b, stretch) })),
      });
    }
    return known.get(pair)!;
  };
  // One swap can open the way for another among three lines.
  for (const pair of [...pairs, ...pairs]) {
    const [first, second] = pair;
    const { a, b, pieces } = weigh(pair);
    const swaps = pieces.filter(({ gain }) => gain > WORTH_A_SWAP).map(({ stretch }) => stretch);
    if (swaps.length === 0) continue;
    const others = result.filter((line) => line !== a && line !== b);
    result[first] = remark(redrawn(drawing, a, spliced(a.path, b.path, swaps), [b, ...others]));
    result[second] = remark(redrawn(drawing, b, spliced(b.path, a.path, swaps), [a, ...others]));
  }
  for (const { a, b, pieces } of pairs.map(weigh)) {
    if (pieces.length === 1 && !a.key && !b.key) continue;
    const contested = pieces.filter(({ gain }) => gain > -SETTLED).map(({ stretch }) => stretch);
    a.contested.push(...contested);
    b.contested.push(...contested);
  }
  return result;
}

/** The size of the legend's markers, where every series has them and the stations leave room. Else 0. */
function sharedMarkerRadius(keys: Key[], xs: number[]): number {
  const radii = keys.flatMap(({ style }) => style.marker?.radius ?? []);
  const radius = median(radii);
  return radii.length > 0.7 * keys.length && xs.length > 1 && pitchOf(xs) > 4 * radius ? radius : 0;
}

/** Takes whatever a line shows at the stations for its markers, as thin or crowded ones make no clear swelling. */
function withStationMarkers(drawing: Drawing, line: Line, xs: number[], radius: number): Line {
  const centres = xs
    .filter((x) => x > startOf(line.path) - radius && x < endOf(line.path) + radius)
    .map((x) => centreMarker(strokeOf(drawing, line.pen), [x, heightAt(line.path, x)], radius).centre);
  const isSparser =
    line.markers.centres.length >= 3 && median(gapsOf(line.markers.centres.map(([x]) => x))) > 2.5 * pitchOf(xs);
  if (centres.length === 0 || isSparser) return line;
  return {
    ...line,
    markers: { radius, centres },
    style: { ...line.style, marker: markerStyle(drawing, centres, radius) },
  };
}

function rekey(drawing: Drawing, lines: Line[], keys: Key[]): void {
  const costs = lines.map(({ style }) => keys.map((key) => difference(drawing, key.style, style)));
  assign(costs, UNLIKE + 2).forEach((key, line) => {
    lines[line]!.key = keys[key];
  });
}

/** The stretches of x between the places where two lines touch or cross. */
function piecesOf(a: Line, b: Line): Stretch[] {
  const [from, to] = [Math.max(startOf(a.path), startOf(b.path)), Math.min(endOf(a.path), endOf(b.path))];
  const touch = (a.strokeWidth + b.strokeWidth) / 2 + Math.max(1.5, a.markers.radius, b.markers.radius);
  const meetings: number[] = [];
  let closest: { x: number; away: number } | undefined;
  for (let x = from, last = 0; x <= to + 1; x++) {
    const apart = x <= to ? heightAt(a.path, x) - heightAt(b.path, x) : Infinity;
    const isTouching = x <= to && (Math.abs(apart) <= touch || apart * last < 0);
    if (isTouching && Math.abs(apart) < (closest?.away ?? Infinity)) closest = { x, away: Math.abs(apart) };
    if (!isTouching && closest) meetings.push(closest.x);
    if (!isTouching) closest = undefined;
    last = apart;
  }
  const bounds = [-Infinity, ...meetings, Infinity];
  return bounds.slice(1).map((bound, index) => [bounds[index]!, bound]);
}

function gainOfSwap(drawing: Drawing, a: Line, b: Line, piece: Stretch): number {
  const [ofA, ofB] = [styleWithin(drawing, a, b, piece), styleWithin(drawing, b, a, piece)];
  const costs = (own: Style, other: Style): number =>
    difference(drawing, own, a.key?.style ?? a.style) + difference(drawing, other, b.key?.style ?? b.style);
  return costs(ofA, ofB) - costs(ofB, ofA);
}

function styleWithin(drawing: Drawing, line: Line, other: Line, [from, to]: Stretch): Style {
  const isApart = ([x, y]: [number, number], reach: number): boolean =>
    x > from && x < to && Math.abs(heightAt(other.path, x) - y) > reach;
  const sections = line.sections.filter(({ on }) => isApart(on, line.strokeWidth + other.strokeWidth));
  const { radius, centres } = line.markers;
  const within = centres.filter((centre) => isApart(centre, 1.5 * radius));
  const marker = within.length > 0 ? markerStyle(drawing, within, radius) : undefined;
  return { ...strokeStyle(drawing, sections, line.strokeWidth), marker };
}

function spliced(own: Path, other: Path, swaps: Stretch[]): Path {
  const isSwapped = ([x]: [number, number]): boolean => swaps.some(([from, to]) => x > from && x < to);
  const joints: Path = swaps.flat().flatMap((x) => (Number.isFinite(x) ? [[x, heightAt(own, x)]] : []));
  const points = [...own.filter((point) => !isSwapped(point)), ...other.filter(isSwapped), ...joints];
  return points.sort((p, q) => p[0] - q[0]).filter(([x], index, all) => x !== all[index - 1]?.[0]);
}

function redrawn(drawing: Drawing, line: Line, path: Path, others: Line[]): Line {
  if (path.length < 2) return line;
  return { ...describeLine(drawing, traceAlong(drawing, line.pen, path, line.score), others), key: line.key };
}
