import { type Colour, type Position, type Raster, sum } from "@unchart/table";
import { blend, colourAt, coverage, distance, distanceFromBlend, medianColour } from "./colour.ts";

/** The colours met along a path, one a pixel. Step `i` covers the stretch from `i` to `i + 1`. */
export type Profile = readonly Colour[];

/** A stretch of a profile in one colour. */
export interface Piece {
  from: number;
  to: number;
  colour: Colour;
}

/** A smaller step between neighbouring pixels is noise or shading. */
const STEP = 12;

/** Walks from a place in steps of one pixel. Equal neighbours share one colour, which keeps long walks cheap. */
export function walk(raster: Raster, [x, y]: Position, [dx, dy]: Position, steps: number): Colour[] {
  const { width, height, rgb } = raster;
  const profile: Colour[] = [];
  let colour = colourAt(raster, x, y);
  for (let step = 0, column = Math.floor(x), row = Math.floor(y); step < steps; step++, column += dx, row += dy) {
    const isInside = column >= 0 && column < width && row >= 0 && row < height;
    const at = 3 * (row * width + column);
    if (isInside && (rgb[at] !== colour[0] || rgb[at + 1] !== colour[1] || rgb[at + 2] !== colour[2]))
      colour = [rgb[at]!, rgb[at + 1]!, rgb[at + 2]!];
    profile.push(colour);
  }
  return profile;
}

export function piecesOf(profile: Profile, leastLength: number): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (let to = 1; to <= profile.length; to++) {
    const next = profile[to];
    if (next && next === profile[to - 1]) continue;
    const isSmooth =
      next && distance(next, profile[to - 1]!) < STEP && distance(next, profile[Math.max(from, to - 3)]!) < 1.5 * STEP;
    if (isSmooth) continue;
    if (to - from >= leastLength) pieces.push({ from, to, colour: medianColour(profile.slice(from, to)) });
    from = to;
  }
  return pieces;
}

/** How one fill gives way to the next, to a fraction of a pixel. */
export interface Seam {
  /** Where the first fill stops. */
  start: number;
  /** How much there is of each sliver that was looked for. */
  slivers: number[];
  /** How much there is of any other colour, such as an outline. */
  stroke: number;
  /** That colour, if there is any. */
  ink?: Colour;
}

/**
 * Unmixes the anti-aliased pixels between the end of one piece and the start of another.
 * `slivers` are the colours of fills that may lie between the two, too thin to show as pieces.
 */
export function seamBetween(profile: Profile, before: Piece, after: Piece, slivers: readonly Colour[] = []): Seam {
  const [from, to] = narrow(profile, before, after, slivers);
  const pixels = profile.slice(from, to);
  const fills = [before.colour, ...slivers, after.colour];
  const stray = pixels.map((pixel) => unmix(pixel, fills).misfit);
  const worst = Math.max(0, ...stray);
  const oddest = pixels[stray.indexOf(worst)];
  // The background leaks through a seam and pales a sliver, which is still no outline.
  const isOutline =
    oddest &&
    worst > 2 * STEP &&
    slivers.every(
      (colour) =>
        1.2 * distance(colour, oddest) > Math.min(distance(before.colour, oddest), distance(after.colour, oddest)),
    );
  const palette = isOutline ? [...fills, oddest] : fills;
  const shares = pixels.map((pixel) => unmix(pixel, palette).shares);
  const amount = (index: number): number => sum(shares.map((share) => share[index] ?? 0));
  const stroke = amount(fills.length);
  const seam = { slivers: slivers.map((_, index) => amount(index + 1)), stroke, ink: isOutline ? oddest : undefined };
  if (distance(before.colour, after.colour) >= 2 * STEP || stroke === 0) return { ...seam, start: from + amount(0) };
  // Like fills cannot be told apart, so only the stroke between them says where the seam is.
  const middle = sum(shares.map((share, step) => share[fills.length]! * (step + 0.5))) / stroke;
  return { ...seam, start: from + middle - (stroke + sum(seam.slivers)) / 2 };
}

/** Where the seam's outline, if it has one, has its middle. */
export function middleOf({ start, stroke }: Seam): number {
  return start + stroke / 2;
}

/** Steps over grid lines near the seam, and takes in one more pixel on each side for the faintest blends. */
function narrow(profile: Profile, before: Piece, after: Piece, slivers: readonly Colour[]): [from: number, to: number] {
  let [from, to] = [before.to, after.from];
  const isSliver = (step: number): boolean => slivers.some((colour) => isMostly(profile[step]!, colour, before.colour));
  if (distance(before.colour, after.colour) >= 2 * STEP) {
    for (let step = from; step < to && !isSliver(step); step++)
      if (distance(profile[step]!, before.colour) < STEP) from = step + 1;
    for (let step = to - 1; step >= from && !isSliver(step); step--)
      if (distance(profile[step]!, after.colour) < STEP) to = step;
  }
  return [Math.max(before.from, from - 1), Math.min(after.to, to + 1)];
}

/** Explains a pixel as a blend of two of the colours, or of the first three if only that fits. */
function unmix(pixel: Colour, palette: readonly Colour[]): { shares: number[]; misfit: number } {
  let best = { shares: [1], misfit: Number.POSITIVE_INFINITY };
  for (let second = palette.length - 1; second > 0; second--) {
    for (let first = 0; first < second; first++) {
      const misfit = distanceFromBlend(pixel, palette[first]!, palette[second]!);
      if (misfit >= best.misfit - 2) continue;
      const share = coverage(pixel, palette[first]!, palette[second]!);
      best = {
        shares: palette.map((_, index) => (index === first ? 1 - share : index === second ? share : 0)),
        misfit,
      };
    }
  }
  const [first, sliver, last] = palette;
  if (best.misfit < 4 || !first || !sliver || !last) return best;
  for (let share = 0.04; share < 1; share += 0.04) {
    const [near, far] = [blend(first, sliver, share), blend(last, sliver, share)];
    const misfit = distanceFromBlend(pixel, near, far) + 2;
    const rest = coverage(pixel, near, far);
    if (misfit < best.misfit) best = { shares: [(1 - share) * (1 - rest), share, (1 - share) * rest], misfit };
  }
  return best;
}

/** Whether a pixel is mostly this colour, the rest of it being the ground. */
export function isMostly(pixel: Colour, colour: Colour, ground: Colour): boolean {
  return [1, 0.8, 0.6].some((opacity) => distance(pixel, blend(ground, colour, opacity)) < 3 * STEP);
}
