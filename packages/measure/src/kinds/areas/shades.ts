import { type Colour, grow, listOf, sum } from "@unchart/table";
import { blend, colourAt, coloursIn, distance, medianColour } from "../../pixels/colour.ts";
import type { Piece } from "../../pixels/profile.ts";
import type { LegendEntry, Scene } from "../../scene.ts";
import { heapByLook } from "../keys.ts";
import { layersOf, lookOfPiece } from "../layers.ts";

/** A colour that the plot can show, and which series have yet to end where it shows: one bit each. */
export interface Shade {
  colour: Colour;
  unended: number;
}

/** How the series' fills make the plot's colours. */
export interface Shading {
  stacked: boolean;
  /** `colour` is the wash's on the bare ground, and `stroke` the strongest in the series' swatch. */
  series: { name?: string; colour: Colour; wash: Wash; stroke?: Colour }[];
  /** The series, first painted first. */
  order: number[];
  /** Whether a fill starts at the edge of the series painted before it, or at the baseline. */
  isChained: boolean;
  shades: Shade[];
  /** How far the plot's colours lie from the shades, on average. */
  misfit: number;
}

interface Patch {
  colour: Colour;
  share: number;
}

const MOST_OVERLAID = 5;
const MOST_OVERLAID_OPACITY = 0.82;
const MOST_STACKED = 24;
const WORST_MISFIT = 45;
const EXACT_MISFIT = 2;
const OPACITIES = listOf(28, (step) => 1 - step / 30);
const COARSE_OPACITIES = [OPACITIES[16], OPACITIES[21]];

/** The colours of a swatch: its commonest, its strongest, and the one behind it. */
function swatchColours({ raster }: Scene, { swatch }: LegendEntry): { fill: Colour; stroke: Colour; behind: Colour } {
  const { left, top, right, bottom } = grow(swatch, 2);
  const behind = medianColour([
    colourAt(raster, left, top),
    colourAt(raster, right, top),
    colourAt(raster, left, bottom),
    colourAt(raster, right, bottom),
    colourAt(raster, right, (top + bottom) / 2),
  ]);
  const inked = coloursIn(raster, swatch).filter((colour) => distance(colour, behind) > 10);
  const support = inked.map((colour) => inked.filter((other) => distance(colour, other) < 4).length);
  const most = Math.max(...support);
  const byContrast = inked
    .filter((_, index) => support[index]! >= most / 4)
    .sort((a, b) => distance(a, behind) - distance(b, behind));
  return { fill: inked[support.indexOf(most)] ?? behind, stroke: byContrast.at(-1) ?? behind, behind };
}

function patchesOf(columns: readonly Piece[][]): Patch[] {
  const pieces = columns.flat().map((piece) => ({ look: lookOfPiece(piece), size: piece.to - piece.from }));
  const heaps = heapByLook(pieces, ({ size }) => size, 8);
  // The root keeps a thin band from being outvoted by a broad one.
  const weights = heaps.map(({ members }) => Math.sqrt(Math.max(0, sum(members.map(({ size }) => size - 3)))));
  return heaps
    .map(({ look }, index) => ({ colour: look.colour, share: weights[index]! / sum(weights) }))
    .filter(({ share }) => share > 0.02);
}

function misfitOf(patches: readonly Patch[], shades: readonly { colour: Colour }[]): number {
  return sum(
    patches.map(
      ({ colour, share }) => share * Math.min(WORST_MISFIT, ...shades.map((shade) => distance(colour, shade.colour))),
    ),
  );
}

/** Which series' fills lie at a place, given whose edges are still above it. Both have one bit a series. */
type Filling = (unended: number, order: readonly number[]) => number[];

const toBaseline: Filling = (unended, order) => order.filter((series) => unended & (1 << series));

const toPreviousEdge: Filling = (unended, order) => {
  const isUnended = (series?: number): boolean => series !== undefined && (unended & (1 << series)) > 0;
  return order.filter((series, place) => isUnended(series) !== isUnended(order[place - 1]));
};

/** An ink as it is laid on. */
export interface Wash {
  ink: Colour;
  opacity: number;
}

const laid = (under: Colour, { ink, opacity }: Wash): Colour => blend(under, ink, opacity);

/** The wash of this opacity that shows as this colour. */
export function washShowing(colour: Colour, opacity: number, background: Colour): Wash {
  return { ink: blend(background, colour, 1 / opacity), opacity };
}

/** Every mix of washes that are laid on in the given order. */
function mixesOf(background: Colour, washes: readonly Wash[], order: readonly number[], filling: Filling): Shade[] {
  return listOf(2 ** washes.length - 1, (index) => ({
    unended: index + 1,
    colour: filling(index + 1, order).reduce((under, series) => laid(under, washes[series]!), background),
  }));
}

/** The washes that a swatch may stand for: it shows either the ink itself or the ink at the area's opacity. */
function washesOf({ fill, stroke, behind }: ReturnType<typeof swatchColours>): Wash[] {
  const washes = OPACITIES.flatMap((opacity) =>
    [blend(behind, fill, 1 / opacity), fill, stroke].map((ink) => ({ ink, opacity })),
  );
  // A swatch with a line across it shows both, and so the opacity.
  const opacity = distance(fill, behind) / (distance(stroke, behind) || 1);
  return [...washes, { ink: stroke, opacity: opacity < MOST_OVERLAID_OPACITY ? opacity : 0.5 }];
}

/** Picks one of each series' washes: first the same sort for all, then each by itself where that helps. */
function pickWashes(options: readonly Wash[][], misfitWith: (washes: Wash[]) => number): Wash[] {
  let best = { washes: [] as Wash[], misfit: Number.POSITIVE_INFINITY };
  const attempt = (washes: Wash[], margin: number): void => {
    const misfit = misfitWith(washes);
    if (misfit < best.misfit - margin) best = { washes, misfit };
  };
  for (const sort of options[0]?.keys() ?? [])
    attempt(
      options.map((each) => each[sort]!),
      0,
    );
  const pickEach = (): void => {
    for (let round = 0; round < 2 && best.misfit > EXACT_MISFIT; round++) {
      for (const [series, each] of options.entries())
        for (const wash of each) attempt(best.washes.with(series, wash), 0.2);
    }
  };
  pickEach();
  if (best.misfit > 3 * EXACT_MISFIT && options.length <= 3) {
    // Swatches may be of unlike sorts, and then no one change helps by itself.
    const coarse = options.map((each) => each.filter(({ opacity }) => COARSE_OPACITIES.includes(opacity)));
    const combinations = coarse.reduce<Wash[][]>(
      (heads, each) => heads.flatMap((head) => each.map((wash) => [...head, wash])),
      [[]],
    );
    const before = best;
    for (const washes of combinations) attempt(washes, 0.2);
    if (best !== before) pickEach();
  }
  return best.washes;
}

function stackOf(
  series: Shading["series"],
  patches: readonly Patch[],
  columns: readonly Piece[][],
  background: Colour,
): Shading {
  const keys = series.map(({ name = "", colour }) => ({ name, look: { colour, grain: 0 } }));
  const layers = layersOf(columns, keys).slice(0, MOST_STACKED);
  return {
    stacked: true,
    series: layers.map(({ name, look: { colour } }) => {
      const keyed = series.find((each) => each.name === name);
      return { name, colour, wash: washShowing(colour, keyed?.wash.opacity ?? 1, background), stroke: keyed?.stroke };
    }),
    order: layers.map((_, index) => index),
    isChained: true,
    shades: layers.map(({ look }, index) => ({ colour: look.colour, unended: 2 ** layers.length - 2 ** index })),
    misfit: series.length > 0 ? misfitOf(patches, series) : 0,
  };
}

/**
 * The ways in which the legend's inks could make the plot's colours, a stack first. A stack shows only the legend's
 * colours, while translucent areas that overlap show mixes. `columns` holds the fills of some columns of the plot.
 */
export function shadingsOf(scene: Scene, columns: readonly Piece[][]): Shading[] {
  const { legend, background } = scene;
  const patches = patchesOf(columns);
  const swatches = legend.map((entry) => swatchColours(scene, entry));
  const options = swatches.map(washesOf);
  const seriesOf = (washes: Wash[]): Shading["series"] =>
    washes.map((wash, index) => ({
      name: legend[index]!.name,
      colour: laid(background, wash),
      wash,
      stroke: swatches[index]!.stroke,
    }));
  const stack = stackOf(
    seriesOf(pickWashes(options, (washes) => misfitOf(patches, seriesOf(washes)))),
    patches,
    columns,
    background,
  );
  if (legend.length < 2 || legend.length > MOST_OVERLAID) return [stack];
  const forward = legend.map((_, index) => index);
  // Opaque areas that overlap look just like a stack, which is the commoner chart.
  const clear = options.map((washes) => washes.filter(({ opacity }) => opacity < MOST_OVERLAID_OPACITY));
  const overlaid = [toBaseline, toPreviousEdge].flatMap((filling) =>
    [forward, forward.toReversed()].map((order): Shading => {
      const washes = pickWashes(clear, (each) => misfitOf(patches, mixesOf(background, each, order, filling)));
      const shades = mixesOf(background, washes, order, filling);
      return {
        stacked: false,
        series: seriesOf(washes),
        order,
        isChained: filling === toPreviousEdge,
        shades,
        misfit: misfitOf(patches, shades),
      };
    }),
  );
  return [stack, ...overlaid];
}
