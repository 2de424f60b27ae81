import { sum } from "@unchart/table";
import { distance } from "../../pixels/colour.ts";
import { middleOf, type Piece, type Profile, piecesOf, seamBetween } from "../../pixels/profile.ts";
import { columnOn, type Ground } from "../ground.ts";
import type { Shade, Shading } from "./shades.ts";

const TOLERANCE = 22;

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

/** The height at which each series ends in one column: 0 for one that is absent, NaN where the column is unreadable. */
export function edgesIn(ground: Ground, x: number, { series, shades }: Shading): number[] {
  const { background, rule } = ground.canvas;
  const profile = columnOf(ground, x);
  const sky: Shade = { colour: background, unended: 0 };
  const path = shadePieces(piecesOf(profile, 2), [...shades, sky]);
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
    const height = middleOf(seamBetween(profile, before.piece, after.piece));
    for (let each = 0; each < edges.length; each++) if (ended & (1 << each)) edges[each] = height;
  });
  return edges;
}

/** The shading under which these columns make the most sense. The first wins unless another is clearly better. */
export function likeliestShading(shadings: readonly Shading[], columns: readonly Piece[][]): Shading {
  const weightOf = (piece: Piece): number => Math.sqrt(piece.to - piece.from);
  const whole = sum(columns.flat().map(weightOf));
  const costs = shadings.map(({ shades, misfit }, index) => {
    const explained = sum(columns.flatMap((pieces) => shadePieces(pieces, shades).map(({ piece }) => weightOf(piece))));
    return (1 - explained / whole) * 2 * TOLERANCE + misfit * (index === 0 ? 0.7 : 1) + (index === 0 ? 0 : 1);
  });
  return shadings[costs.indexOf(Math.min(...costs))]!;
}
