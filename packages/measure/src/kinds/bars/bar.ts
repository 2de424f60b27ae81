import { type Box, type Colour, listOf } from "@unchart/table";
import { distance, medianColour } from "../../pixels/colour.ts";
import { type Look, lookOf } from "../../pixels/look.ts";
import { type Piece, type Profile, piecesOf, type Seam, seamBetween } from "../../pixels/profile.ts";
import { colourOn, columnOn, yAt } from "../ground.ts";
import { type Lane, widthOfLane } from "./lanes.ts";
import { stretchesOf } from "./stretches.ts";

/** A lane, looked at from the baseline to a little past its end. */
export interface Bar extends Lane {
  profile: Profile;
  look: Look;
  /** The fills that it is made of, from the baseline outwards. Empty when it is too short to show one. */
  bodies: Piece[];
  /** How far an outline in its own colours reaches past its edges. */
  spill?: number;
}

const MOST_COLUMNS = 11;
const SAME_FILL = 20;

/** The part of a lane between two heights, on the canvas. */
export function boxOf({ ground, left, right }: Lane, from: number, to: number): Box {
  const [a, b] = [yAt(ground, from), yAt(ground, to)];
  return { left, right, top: Math.min(a, b), bottom: Math.max(a, b) };
}

/** The lane without its outline. */
export function coreOf(lane: Lane): Lane {
  const rim = Math.min(widthOfLane(lane) / 4, lane.ground.canvas.rule + 1);
  return { ...lane, left: lane.left + rim, right: lane.right - rim };
}

/** Of a very narrow bar, perhaps only one column is not blended with what stands beside it. */
function purestColumnOf(lane: Lane): Lane {
  const { ground, left, right, height } = lane;
  const columns = listOf(Math.ceil(right) - Math.floor(left), (step) => Math.floor(left) + step);
  const contrasts = columns.map((x) =>
    distance(colourOn(ground, x, Math.max(0, height - 3)), ground.canvas.background),
  );
  const x = columns[contrasts.indexOf(Math.max(...contrasts))]!;
  return { ...lane, left: x, right: x + 1 };
}

export function barOf(lane: Lane): Bar {
  const { ground, height } = lane;
  const { rule, raster } = ground.canvas;
  const core = widthOfLane(lane) < 4 ? purestColumnOf(lane) : coreOf(lane);
  const count = Math.max(1, Math.min(MOST_COLUMNS, Math.round(widthOfLane(core))));
  const columns = listOf(
    count,
    (n) => core.left + ((n + 0.1 + 0.8 * ((n * 0.618 + 0.5) % 1)) * widthOfLane(core)) / count,
  );
  const walks = columns.map((x) => columnOn(ground, x, Math.ceil(height) + 2 * rule + 4));
  const rowAt = (level: number): Colour[] => walks.map((colours) => colours[level]!);
  const profile: Colour[] = [];
  for (const level of walks[0]!.keys()) {
    const isAsBefore = walks.every((colours) => colours[level] === colours[level - 1]);
    profile.push(isAsBefore ? profile[level - 1]! : medianColour(rowAt(level)));
  }
  const rim = Math.min(rule, height / 3);
  const look = lookOf(raster, boxOf(core, rim, height - rim));
  const patternOf = (from: number, to: number): Colour => lookOf(raster, boxOf(core, from, to)).colour;
  const even = profile.slice(0, Math.ceil(height));
  for (const { from, to, kind } of stretchesOf(walks, even, ground.canvas)) {
    if (kind === "pattern") even.fill(patternOf(from, to), from, to);
    else for (let level = from; level < to; level++) even[level] = profile[level] = walks[0]![level]!;
  }
  return { ...lane, profile, look, bodies: bodiesOf(even, profile, rule) };
}

/** Joins the pieces of one fill that lines cut up, and leaves the lines out. */
function bodiesOf(profile: Profile, raw: Profile, rule: number): Piece[] {
  const isPattern = ({ from, to }: Piece): boolean => profile[(from + to) >> 1] !== raw[(from + to) >> 1];
  const bodies: Piece[] = [];
  for (const piece of piecesOf(profile, rule + 1)) {
    const last = bodies.at(-1);
    const isShading = last && distance(profile[last.to - 2]!, profile[piece.from + 1]!) < SAME_FILL;
    // Unlike patterns may have one average, so an outline between them counts.
    const isFenced =
      last &&
      isPattern(last) &&
      isPattern(piece) &&
      profile.slice(last.to, piece.from).some((colour) => distance(colour, piece.colour) > 6 * SAME_FILL);
    if (!last || isFenced || (distance(last.colour, piece.colour) >= SAME_FILL && !isShading)) bodies.push(piece);
    else
      bodies[bodies.length - 1] = {
        ...(last.to - last.from > piece.to - piece.from ? last : piece),
        from: last.from,
        to: piece.to,
      };
  }
  return bodies;
}

/** What lies beyond the bar's end. */
function skyOf({ profile, height, ground }: Bar): Piece {
  const from = Math.min(profile.length - 1, Math.ceil(height) + 2);
  const seen = medianColour(profile.slice(from));
  const { background } = ground.canvas;
  return { from, to: from + 1, colour: distance(seen, background) < 2 * SAME_FILL ? seen : background };
}

/** The seam at the bar's far end. `fill` is the colour of a bar too short to show its own. */
export function endOf(bar: Bar, fill: Colour, slivers: readonly Colour[] = []): Seam {
  const { profile, height, bodies, ground } = bar;
  const last = bodies.at(-1);
  const reach = Math.max(0, Math.floor(height) - 2 * ground.canvas.rule - 2);
  const to = Math.max(reach, Math.min(last?.to ?? 0, Math.floor(height) - 1));
  // Shading makes the colour near the end differ from the body's.
  const colour =
    last && last.to === to ? medianColour(profile.slice(Math.max(last.from, to - 5), to)) : (last?.colour ?? fill);
  return seamBetween(profile, { from: Math.max(0, to - 1), to, colour }, skyOf(bar), slivers);
}

/** The height of the outer edge of whatever ends the bar: the way to measure one with a pattern or a blank inside. */
export function rimOf(bar: Bar): { height: number; stroke: number } {
  const { profile, ground } = bar;
  const sky = skyOf(bar);
  const from = Math.max(0, Math.floor(bar.height) - ground.canvas.rule - 1);
  const contrasts = profile.slice(from, sky.from).map((colour) => distance(colour, sky.colour));
  const strongest = Math.max(1, ...contrasts);
  const peak = contrasts.findLastIndex((contrast) => contrast > 0.8 * strongest);
  const amount = (steps: number[]): number => steps.reduce((total, contrast) => total + contrast / strongest, 0);
  return { height: from + peak + amount(contrasts.slice(Math.max(0, peak))), stroke: amount(contrasts) };
}

/** False when the last fill is blank or patterned, so that only its outline shows where it ends. */
export function endsPlainly({ bodies, profile, ground }: Bar): boolean {
  const last = bodies.at(-1);
  if (!last || distance(last.colour, ground.canvas.background) < SAME_FILL) return false;
  return distance(medianColour(profile.slice(last.from, last.to)), last.colour) < SAME_FILL;
}
