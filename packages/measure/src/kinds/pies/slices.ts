import { type Colour, type DoubtCode, listOf, type Raster } from "@unchart/table";
import { colourAt, distance, medianColour } from "../../pixels/colour.ts";
import { middleOf, piecesOf, seamBetween } from "../../pixels/profile.ts";
import { type Disc, placeOn } from "./disc.ts";

/** In turns; `to` may pass 1. */
export interface Slice {
  from: number;
  to: number;
  colour: Colour;
}

const RINGS = [0.55, 0.65, 0.75, 0.85, 0.93];
const LEAST_STEPS = 3;

/** The slices, clockwise from twelve o'clock. */
export function slicesOf(raster: Raster, background: Colour, { centre, radius, hole }: Disc): Slice[] {
  const steps = Math.round(2 * Math.PI * radius);
  const ring = listOf(steps, (step) =>
    medianColour(
      RINGS.map((share) => colourAt(raster, ...placeOn(centre, hole + share * (radius - hole), (step + 0.5) / steps))),
    ),
  );
  // Starting inside the widest slice keeps every seam clear of the profile's ends.
  const widest = piecesOf(ring, LEAST_STEPS).sort((a, b) => b.to - b.from - (a.to - a.from))[0];
  if (!widest) return [];
  const start = Math.floor((widest.from + widest.to) / 2);
  const profile = [...ring.slice(start), ...ring.slice(0, start)];
  const pieces = piecesOf(profile, LEAST_STEPS).filter(
    ({ from, to, colour }) => distance(colour, background) > 20 || to - from > steps / 50,
  );
  const seams = pieces.slice(1).flatMap((after, index) => {
    const before = pieces[index]!;
    const seam = seamBetween(profile, before, after);
    if (distance(before.colour, after.colour) < 20 && seam.stroke < 0.5) return [];
    return [{ from: ((start + middleOf(seam)) / steps) % 1, colour: after.colour }];
  });
  const slices = seams.map((seam, index) => ({
    ...seam,
    to: seam.from + ((seams[(index + 1) % seams.length]!.from - seam.from + 1) % 1),
  }));
  return slices.sort((a, b) => (((a.from + a.to) / 2) % 1) - (((b.from + b.to) / 2) % 1));
}

/** Why angles at the rim may not be the slices' shares: some are pulled out, or another ring lies inside. */
export function doubtOf(
  raster: Raster,
  background: Colour,
  disc: Disc,
  slices: readonly Slice[],
): DoubtCode | undefined {
  const { centre, radius, hole, roundness } = disc;
  const hasGaps = slices.filter(({ colour }) => distance(colour, background) < 20).length > 1;
  if (hasGaps || roundness < 0.9) return "irregular-pie";
  const isNested = ({ from, to, colour }: Slice): boolean =>
    [0.2, 0.3, 0.4].every(
      (share) =>
        distance(colourAt(raster, ...placeOn(centre, hole + share * (radius - hole), (from + to) / 2)), colour) > 60,
    );
  return slices.filter(isNested).length > slices.length / 2 ? "irregular-pie" : undefined;
}
