import { type Colour, sum } from "@unchart/table";
import { coverage, distance } from "../../pixels/colour.ts";
import { middleOf, type Piece, type Profile, piecesOf, seamBetween, walk } from "../../pixels/profile.ts";
import { columnOn, type Ground, yAt } from "../ground.ts";
import type { Shade, Shading } from "./shades.ts";

const TOLERANCE = 22;
const FAINTEST_EDGE = 3;
/** A series that the legend lacks is likelier to be a mix of those that it has. */
const COST_OF_A_STRANGER = 4;

export function columnOf(ground: Ground, x: number): Profile {
  return columnOn(ground, x, ground.levels + ground.canvas.rule);
}

interface Step {
  piece: Piece;
  shade: Shade;
  weight: number;
  previous?: Step;
}

/** The heaviest way to give shades to pieces such that series only ever end. Pieces that fit none are lines. */
function shadePieces(pieces: readonly Piece[], shades: readonly Shade[]): Step[] {
  const best: (Step | undefined)[] = shades.map(() => undefined);
  const heaviest = (steps: (Step | undefined)[]): Step | undefined =>
    steps.reduce((a, b) => (b && b.weight > (a?.weight ?? 0) ? b : a), undefined);
  for (const piece of pieces) {
    const before = [...best];
    shades.forEach((shade, index) => {
      const fit = 1 - distance(piece.colour, shade.colour) / TOLERANCE;
      if (fit <= 0) return;
      const previous = heaviest(
        before.filter((step) => step && (step.shade.unended & shade.unended) === shade.unended),
      );
      best[index] = { piece, shade, previous, weight: (previous?.weight ?? 0) + fit * (piece.to - piece.from - 0.9) };
    });
  }
  const path: Step[] = [];
  for (let step = heaviest(best); step; step = step.previous) path.unshift(step);
  return path;
}

/** Parts a piece between even stretches of unlike shades: an edge under other areas is fainter than what parts pieces. */
function splitAtFaintEdges(profile: Profile, piece: Piece, shades: readonly Shade[]): Piece[] {
  if (distance(profile[piece.from + 1] ?? piece.colour, profile[piece.to - 2] ?? piece.colour) < FAINTEST_EDGE)
    return [piece];
  const shadeOf = ({ colour }: Piece): number => {
    const distances = shades.map((shade) => distance(shade.colour, colour));
    return distances.indexOf(Math.min(...distances));
  };
  const parts: Piece[] = [];
  for (let from = piece.from, to = from + 1; to <= piece.to; to++) {
    if (to < piece.to && profile[to] === profile[from]) continue;
    const [even, last] = [{ from, to, colour: profile[from]! }, parts.at(-1)];
    from = to;
    if (even.to - even.from < 3) continue;
    if (last && (distance(last.colour, even.colour) < FAINTEST_EDGE || shadeOf(last) === shadeOf(even))) last.to = to;
    else parts.push(even);
  }
  if (parts.length < 2) return [piece];
  [parts[0]!.from, parts.at(-1)!.to] = [piece.from, piece.to];
  return parts;
}

/** The middle of a series' own outline between two steps, where several edges lie too close to show a fill between them. */
function outlineIn(
  profile: Profile,
  from: number,
  to: number,
  ink: Colour,
  shades: readonly Shade[],
): number | undefined {
  if (shades.some(({ colour }) => distance(colour, ink) < TOLERANCE)) return undefined;
  const isPure = (colour: Colour, step: number): boolean =>
    step >= from && step < to && distance(colour, ink) < 2 * TOLERANCE;
  const [first, last] = [profile.findIndex(isPure), profile.findLastIndex(isPure)];
  if (first < 0) return undefined;
  const fringe = (step: number, outwards: number): number =>
    coverage(profile[step + outwards] ?? ink, profile[step + 2 * outwards] ?? ink, ink);
  return (first - fringe(first, -1) + last + 1 + fringe(last, 1)) / 2;
}

/** The height at which each series ends in one column: 0 for one that is absent, NaN where the column is unreadable. */
export function edgesIn(ground: Ground, x: number, { series, shades }: Shading): number[] {
  const { background, rule, raster } = ground.canvas;
  const profile = columnOf(ground, x);
  const sky: Shade = { colour: background, unended: 0 };
  const palette = [...shades, sky];
  const pieces = piecesOf(profile, 2).flatMap((piece) => splitAtFaintEdges(profile, piece, palette));
  const path = shadePieces(pieces, palette);
  const last = path.at(-1);
  if (last && last.shade !== sky && last.piece.to > ground.levels - 3 * rule) {
    const from = Math.min(profile.length, last.piece.to + rule);
    path.push({ piece: { from, to: from, colour: background }, shade: sky, weight: 0 });
  }
  if (path.at(-1)?.shade !== sky) return series.map(() => Number.NaN);
  const edges = series.map(() => 0);
  path.slice(1).forEach((after, index) => {
    const before = path[index]!;
    const ended = before.shade.unended & ~after.shade.unended;
    if (!ended) return;
    // A fill that fits no shade may lie between the two, and is no part of the seam.
    const next = pieces.find(
      ({ from, to }) => from >= before.piece.to && to - from > 3 * rule && to <= after.piece.from,
    );
    const height = middleOf(seamBetween(profile, before.piece, next ?? after.piece));
    const isShared = (ended & (ended - 1)) !== 0;
    for (const [each, { wash }] of series.entries()) {
      if (ended & (1 << each))
        edges[each] = (isShared && outlineIn(profile, before.piece.to, after.piece.from, wash.ink, shades)) || height;
    }
  });
  // A series too low to show a fill may still show its outline, which can reach below the baseline.
  const foot = walk(raster, [x, yAt(ground, 0.5 - rule)], [0, ground.direction], path[0]!.piece.from + rule + 1);
  for (const [each, { wash }] of series.entries()) {
    if (path[0]!.shade.unended & (1 << each) || foot.length > 4 * rule + 2) continue;
    edges[each] = Math.max(0, (outlineIn(foot, 1, foot.length - 1, wash.ink, shades) ?? 0) - rule);
  }
  return edges;
}

/** What each shading costs: how badly it accounts for these columns. The stack wins unless another is clearly better. */
export function costsOf(shadings: readonly Shading[], columns: readonly Piece[][]): number[] {
  const weightOf = (piece: Piece): number => Math.sqrt(piece.to - piece.from);
  const whole = sum(columns.flat().map(weightOf));
  return shadings.map(({ series, shades, misfit }, index) => {
    const explained = sum(columns.flatMap((pieces) => shadePieces(pieces, shades).map(({ piece }) => weightOf(piece))));
    const strangeness = COST_OF_A_STRANGER * series.filter(({ name }) => !name).length;
    return (1 - explained / whole) * 2 * TOLERANCE + strangeness + (index === 0 ? 0.7 * misfit : misfit + 1);
  });
}
