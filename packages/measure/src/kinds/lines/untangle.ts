import type { Drawing } from "./drawing.ts";
import { endOf, heightAt, type Path, startOf } from "./path.ts";
import { pinner, pinRivals } from "./pin.ts";
import { areAlike, describeLine, type Key, type Line } from "./series.ts";
import { difference, markerStyle, type Style, strokeStyle } from "./style.ts";
import { traceAlong } from "./trace.ts";

type Stretch = [from: number, to: number];

/** A stretch of two lines between places where they meet. */
interface Piece {
  stretch: Stretch;
  /** How much better the lines would match their styles with the piece swapped. */
  gain: number;
  /** How much more they would bend at its start if they changed places there. */
  kink: number;
}

/** Two lines, and the pieces that are better swapped or that could be either way. */
interface Verdict {
  a: Line;
  b: Line;
  swaps: Stretch[];
  contested: Stretch[];
}

/** By how much the evidence must favour a swap for it to be made, and favour no swap to settle the matter. */
const WORTH_A_SWAP = 0.35;
const SETTLED = 1;
/** What a needless bend of one radian weighs against a difference of style. */
const KINK = 1.5;

/**
 * Where two lines of one colour meet, either may have gone on as the other. Dashes, markers and straightness
 * decide.
 */
export function untangle(drawing: Drawing, found: Line[], keys: Key[], xs: number[]): Line[] {
  const pin = pinner(drawing, keys, xs);
  const lines = pinRivals(drawing, found, keys, pin);
  const pairs = lines.flatMap((a, first) =>
    lines.flatMap((b, second) => (second > first && areAlike(drawing, a, b) ? [[first, second] as const] : [])),
  );
  const verdicts: Verdict[] = [];
  const verdictOn = ([first, second]: readonly [number, number]): Verdict => {
    const [a, b] = [lines[first]!, lines[second]!];
    const known = verdicts.find((verdict) => verdict.a === a && verdict.b === b);
    return known ?? verdicts[verdicts.push(judgePair(drawing, a, b, xs)) - 1]!;
  };
  // One swap can open the way for another among three lines.
  for (const pair of [...pairs, ...pairs]) {
    const { a, b, swaps } = verdictOn(pair);
    if (swaps.length === 0) continue;
    const others = lines.filter((line) => line !== a && line !== b);
    lines[pair[0]] = pin(redrawn(drawing, a, spliced(a.path, b.path, swaps), [b, ...others]));
    lines[pair[1]] = pin(redrawn(drawing, b, spliced(b.path, a.path, swaps), [a, ...others]));
  }
  for (const { a, b, contested } of pairs.map(verdictOn)) for (const line of [a, b]) line.contested.push(...contested);
  return lines;
}

function judgePair(drawing: Drawing, a: Line, b: Line, xs: number[]): Verdict {
  const pieces = stretchesBetweenMeetings(a, b).map((stretch) => {
    const isAtStation = xs.some((x) => Math.abs(x - stretch[0]) < drawing.textHeight);
    const kink = isAtStation ? 0 : kinkAt(a.path, b.path, stretch[0], drawing.textHeight);
    return { stretch, gain: gainOfSwap(drawing, a, b, stretch), kink };
  });
  const gains = gainsInContext(pieces);
  const where = (test: (gain: number) => boolean): Stretch[] =>
    pieces.filter((_, index) => test(gains[index]!)).map(({ stretch }) => stretch);
  // Lines with no names that never meet cannot be mixed up.
  const isPlain = pieces.length === 1 && !a.key && !b.key;
  return {
    a,
    b,
    swaps: where((gain) => gain > WORTH_A_SWAP),
    contested: isPlain ? [] : where((gain) => gain > -SETTLED),
  };
}

/** For each piece, what the best plan that swaps it gains over the best plan that does not. */
function gainsInContext(pieces: Piece[]): number[] {
  const carried = (lead: number, kink: number): number => Math.max(lead, -kink) - Math.max(0, lead - kink);
  const [before, after] = [pieces.map(() => 0), pieces.map(() => 0)];
  for (let index = 1, last = pieces.length - 1; index <= last; index++) {
    before[index] = carried(before[index - 1]! + pieces[index - 1]!.gain, pieces[index]!.kink);
    const next = last - index + 1;
    after[next - 1] = carried(after[next]! + pieces[next]!.gain, pieces[next]!.kink);
  }
  return pieces.map(({ gain }, index) => before[index]! + gain + after[index]!);
}

function kinkAt(a: Path, b: Path, x: number, reach: number): number {
  if (!Number.isFinite(x)) return 0;
  const heading = (path: Path, side: number): number =>
    Math.atan2(side * (heightAt(path, x + 1.5 * side * reach) - heightAt(path, x + 0.3 * side * reach)), 1.2 * reach);
  const bend = (from: Path, to: Path): number => Math.abs(heading(to, 1) - heading(from, -1));
  return KINK * Math.max(-1.5, Math.min(1.5, bend(a, b) + bend(b, a) - bend(a, a) - bend(b, b)));
}

/** The stretches of x between the places where two lines touch or cross. */
function stretchesBetweenMeetings(a: Line, b: Line): Stretch[] {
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
