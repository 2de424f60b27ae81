import type { Position } from "@unchart/table";
import type { Drawing } from "./drawing.ts";
import { weighDisc } from "./markers.ts";
import { distanceToPath, endOf, heightAt, type Path, startOf } from "./path.ts";
import { areAlike, type Line } from "./series.ts";
import { strokeOf, traceAlong } from "./trace.ts";

interface Choice {
  at: Position;
  score: number;
  before?: Choice;
}

const MOST_HEIGHTS = 8;

/**
 * A route may cut across a spike or a loosely dashed corner. Once the stations are known, the line is strung again from
 * station to station, through whichever heights put most of its ink under straight steps.
 * That needs a colour of its own.
 */
export function restring(drawing: Drawing, line: Line, others: Line[], xs: number[], looseInk: number[]): Line {
  if (others.some((other) => areAlike(drawing, line, other))) return line;
  const spare = looseInk.filter((at) => line.pen.share[at]! > 128);
  if (spare.length < 2 * line.strokeWidth ** 2) return line;
  const inside = xs.filter((x) => x > startOf(line.path) - 2 && x < endOf(line.path) + 2);
  let choices: Choice[] = [];
  for (const x of inside) {
    const traced = heightAt(line.path, x);
    choices = [traced, ...heightsNear(drawing, line, spare, x, traced)].map((y, index) => {
      const at: Position = [x, y];
      const own = markerGain(drawing, line, at) - (index > 0 ? 2 + 0.3 * drawing.textHeight : 0);
      const ways = choices.map((before) => ({
        at,
        before,
        score: before.score + own + stepGain(drawing, line, before.at, at),
      }));
      return ways.sort((a, b) => b.score - a.score)[0] ?? { at, score: own };
    });
  }
  const points: Path = [];
  for (let choice = choices.sort((a, b) => b.score - a.score)[0]; choice; choice = choice.before)
    points.unshift(choice.at);
  const path = rerouted(line.path, points);
  return path === line.path ? line : { ...line, ...traceAlong(drawing, line.pen, path, line.score) };
}

/** The middle and the ends of each run of spare ink at an x, the nearest to the traced height first. */
function heightsNear({ width, ink }: Drawing, line: Line, spare: number[], x: number, traced: number): number[] {
  const reach = line.strokeWidth / 2 + 1;
  const heights: number[] = [];
  const isInked = (row: number): boolean =>
    ink.subarray(row * width + Math.floor(x - reach), row * width + Math.ceil(x + reach)).includes(1);
  let [top, bottom] = [0, 0];
  for (const at of spare) {
    const row = Math.floor(at / width);
    if (Math.abs((at % width) + 0.5 - x) > reach || (row >= top && row < bottom)) continue;
    for (top = row; isInked(top - 1); ) top--;
    for (bottom = row + 1; isInked(bottom); ) bottom++;
    const inset = Math.max(line.markers.radius, line.strokeWidth / 2);
    heights.push(...(bottom - top > 2 * inset + 3 ? [top + inset, bottom - inset] : [(top + bottom) / 2]));
  }
  const distinct = [...new Set(heights)].filter((y) => Math.abs(y - traced) > 1.5);
  const byDistance = distinct.sort((a, b) => Math.abs(a - traced) - Math.abs(b - traced));
  return byDistance.filter((_, rank) => rank < MOST_HEIGHTS / 2 || rank >= byDistance.length - MOST_HEIGHTS / 2);
}

function markerGain(drawing: Drawing, { markers: { radius }, pen }: Line, at: Position): number {
  return radius > 0 ? 6 * radius * weighDisc(strokeOf(drawing, pen), at, radius).filled : 0;
}

/** The length of the line's own ink under a step, less the blanks beyond those that its dashes would leave. */
function stepGain({ ink, veil, holes, width }: Drawing, line: Line, from: Position, to: Position): number {
  const steps = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]));
  const duty = line.style.stroke?.duty ?? 1;
  const blankCost = Math.min(2, (0.5 * duty) / (1.01 - duty));
  let gain = 0;
  for (let step = 0.5; step < steps; step++) {
    const at =
      Math.floor(from[1] + ((to[1] - from[1]) * step) / steps) * width +
      Math.floor(from[0] + ((to[0] - from[0]) * step) / steps);
    if (ink[at]) gain += line.pen.share[at]! > 100 ? 0.6 : 0;
    else if (!veil[at] && !holes[at]) gain -= 0.6 * blankCost;
  }
  return gain;
}

/** The path with straight steps to and from each point that it misses. */
function rerouted(path: Path, points: Path): Path {
  const isMoved = points.map((point) => distanceToPath(path, point, 2) > 1.5);
  if (!isMoved.includes(true)) return path;
  const stretches = points.flatMap((_, index) =>
    isMoved[index] ? [[points[index - 1]?.[0] ?? -Infinity, points[index + 1]?.[0] ?? Infinity] as const] : [],
  );
  const isRedone = ([x]: Position): boolean => stretches.some(([from, to]) => x >= from && x <= to);
  return [...path.filter((point) => !isRedone(point)), ...points.filter(isRedone)].sort((a, b) => a[0] - b[0]);
}
