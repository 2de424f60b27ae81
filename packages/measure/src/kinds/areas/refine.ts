import { type Colour, listOf, sum } from "@unchart/table";
import { blend } from "../../pixels/colour.ts";
import { type Brush, missOf, WORST_MISS } from "./brush.ts";
import type { Sketch } from "./slices.ts";

/** A brush, and the edges that it paints some columns with. */
export interface Draft {
  brush: Brush;
  sketches: Sketch[];
}

/** What is known of a brush before the columns are looked at. */
export interface Prior {
  background: Colour;
  /** Each series' ink is its swatch's, but for strength. */
  hues: Colour[];
  floor: number;
  /** What it costs to put the floor a pixel off, beside the pixels' misses. */
  floorCost: number;
}

const ROUNDS = 7;
const TRIAL = 0.05;
/** Misses under this are squared, and larger ones count by their size. */
const SMALL_MISS = 4;
const HUE_COST = 0.25;
/** Dials are in about the same units as heights: a turn of 1 changes a pixel's colour as much as a pixel's shift does. */
const OPACITY_A_TURN = 0.3;
const INK_A_TURN = 100;
const DIALS_A_COAT = 5;

function turned(brush: Brush, turns: ArrayLike<number>): Brush {
  const coats = brush.coats.map(({ ink, opacity, line }, series) => {
    const at = 2 + DIALS_A_COAT * series;
    return {
      line: line && Math.max(0, line + turns[at]!),
      opacity: Math.min(1, Math.max(0.1, opacity + OPACITY_A_TURN * turns[at + 1]!)),
      ink: ink.map((part, channel) =>
        Math.min(260, Math.max(-5, part + INK_A_TURN * turns[at + 2 + channel]!)),
      ) as Colour,
    };
  });
  return { ...brush, coats, floor: brush.floor + turns[0]!, rim: brush.rim && Math.max(0, brush.rim + turns[1]!) };
}

/** The terms whose squares say how far a brush strays from what is known. */
function straysOf({ coats, floor, rim }: Brush, prior: Prior): number[] {
  const offHue = coats.flatMap(({ ink }, series) => {
    const [own, hue] = [ink, prior.hues[series]!].map((colour) => colour.map((part, n) => part - prior.background[n]!));
    const strength = sum(own!.map((part, n) => part * hue![n]!)) / (sum(hue!.map((part) => part ** 2)) || 1);
    return blend(prior.background, prior.hues[series]!, strength).map(
      (part, n) => Math.sqrt(HUE_COST) * (ink[n]! - part),
    );
  });
  // A rim blurs where the fills start.
  return [Math.sqrt(prior.floorCost * (rim > 0 ? 5 : 1)) * (floor - prior.floor), ...offHue];
}

export function costOf({ brush, sketches }: Draft, prior: Prior): number {
  const strays = sum(straysOf(brush, prior).map((term) => term ** 2));
  return strays / 2 + sum(sketches.map(({ slice, edges }) => missOf(brush, edges, slice.probes)));
}

/** Normal equations: a row for each unknown, whose last entry is the right-hand side. */
type Equations = Float64Array[];

/** Adds terms to the equations. `changes` has, for each of `unknowns`, how the terms change with it. */
function addTerms(
  equations: Equations,
  unknowns: number[],
  terms: ArrayLike<number>,
  changes: ArrayLike<number>[],
  weights: ArrayLike<number>,
): void {
  for (let a = 0; a < unknowns.length; a++) {
    const row = equations[unknowns[a]!]!;
    const own = changes[a]!;
    for (let term = 0; term < terms.length; term++) {
      const weighted = weights[term]! * own[term]!;
      if (weighted === 0) continue;
      row[equations.length]! -= weighted * terms[term]!;
      for (let b = 0; b < unknowns.length; b++) row[unknowns[b]!]! += weighted * changes[b]![term]!;
    }
  }
}

/** The unknowns are the brush's dials, and then each sketch's edges. */
function equationsOf({ brush, sketches }: Draft, prior: Prior, dials: number[]): Equations {
  const count = dials.length + sketches.length * brush.coats.length;
  const equations = Array.from({ length: count }, () => new Float64Array(count + 1));
  const trials = dials.map((dial) =>
    turned(
      brush,
      dials.map((other) => (other === dial ? -TRIAL : 0)),
    ),
  );
  sketches.forEach(({ slice: { probes }, edges }, index) => {
    const missesWith = (other: Brush, heights: number[]): Float64Array => {
      const misses = new Float64Array(3 * probes.length);
      missOf(other, heights, probes, misses);
      return misses;
    };
    const terms = missesWith(brush, edges);
    const changes = [
      ...trials.map((other) => missesWith(other, edges)),
      ...edges.map((edge, series) => missesWith(brush, edges.with(series, edge - TRIAL))),
    ];
    for (const change of changes) for (let n = 0; n < terms.length; n++) change[n] = (terms[n]! - change[n]!) / TRIAL;
    const weights = new Float64Array(terms.length);
    probes.forEach(({ stretch }, n) => {
      const miss = Math.hypot(terms[3 * n]!, terms[3 * n + 1]!, terms[3 * n + 2]!);
      weights.fill((miss > WORST_MISS ? 0.3 : 1) / (stretch * Math.max(SMALL_MISS, miss)), 3 * n, 3 * n + 3);
    });
    const unknowns = [...dials, ...edges.map((_, series) => dials.length + index * edges.length + series)];
    addTerms(equations, unknowns, terms, changes, weights);
  });
  const strays = straysOf(brush, prior);
  const changes = trials.map((other) => straysOf(other, prior).map((term, n) => (strays[n]! - term) / TRIAL));
  addTerms(
    equations,
    dials,
    strays,
    changes,
    strays.map(() => 1),
  );
  return equations;
}

/** Gaussian elimination. Damping keeps the equations positive definite, so it needs no pivots. */
function solved(equations: Equations, damping: number): Float64Array {
  const size = equations.length;
  const rows = equations.map((row) => row.slice());
  for (let pivot = 0; pivot < size; pivot++) rows[pivot]![pivot]! += damping;
  for (let pivot = 0; pivot < size; pivot++) {
    const lead = rows[pivot]!;
    for (let other = 0; other < size; other++) {
      const row = rows[other]!;
      const factor = other === pivot ? 0 : row[pivot]! / lead[pivot]!;
      if (factor !== 0) for (let column = pivot; column <= size; column++) row[column]! -= factor * lead[column]!;
    }
  }
  return Float64Array.from(rows, (row, index) => row[size]! / row[index]!);
}

/** Improves the brush and all edges at once, by damped least squares. Lines and rims of no width stay away. */
export function refined(first: Draft, prior: Prior): Draft & { cost: number } {
  const dials = listOf(2 + DIALS_A_COAT * first.brush.coats.length, (dial) => dial);
  let best = { ...first, cost: costOf(first, prior) };
  for (let round = 0; round < ROUNDS; round++) {
    const equations = equationsOf(best, prior, dials);
    const before = best;
    for (const damping of [3, 40, 500]) {
      const step = solved(equations, damping);
      const brush = turned(before.brush, step);
      const sketches = before.sketches.map(({ slice, edges }, index) => ({
        slice,
        edges: edges.map((edge, series) =>
          Math.max(brush.floor, edge + step[dials.length + index * edges.length + series]!),
        ),
      }));
      const cost = costOf({ brush, sketches }, prior);
      if (cost < best.cost) best = { brush, sketches, cost };
    }
    if (best.cost > 0.97 * before.cost) break;
  }
  return best;
}
