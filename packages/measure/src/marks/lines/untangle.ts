import type { Drawing } from "./drawing.ts";
import { endOf, heightAt, type Path, startOf } from "./path.ts";
import { pinner, pinRivals } from "./pin.ts";
import { areAlike, describeLine, type Key, type Line } from "./series.ts";
import { difference, markerStyle, type Style, strokeStyle } from "./style.ts";
import { traceAlong } from "./trace.ts";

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
  const pin = pinner(drawing, keys, xs);
  const lines = pinRivals(drawing, found, keys, pin);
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
    result[first] = pin(redrawn(drawing, a, spliced(a.path, b.path, swaps), [b, ...others]));
    result[second] = pin(redrawn(drawing, b, spliced(b.path, a.path, swaps), [a, ...others]));
  }
  for (const { a, b, pieces } of pairs.map(weigh)) {
    if (pieces.length === 1 && !a.key && !b.key) continue;
    const contested = pieces.filter(({ gain }) => gain > -SETTLED).map(({ stretch }) => stretch);
    a.contested.push(...contested);
    b.contested.push(...contested);
  }
  return result;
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
