import {
  areaOf,
  type Box,
  type Colour,
  encloses,
  grow,
  holds,
  intersectionOf,
  listOf,
  type Raster,
  sum,
  wholePixels,
} from "@unchart/table";
import { blend, chroma, colourAt, coloursIn, distance, distanceFromBlend, medianColour } from "../pixels/colour.ts";
import { copyOf, eraseMasked, paint } from "../pixels/erase.ts";
import { contrastOf, ruleWidth } from "../pixels/ink.ts";
import { countIn, dilate, emptyMask, fillBox } from "../pixels/mask.ts";
import type { Scene } from "../scene.ts";
import { legendBoxOf } from "./legend-box.ts";
import { type Pair, pairsAcross, panelAround } from "./legend-panel.ts";

/** A panel of this colour lets a share of what is beneath it show through. */
interface Veil {
  colour: Colour;
  clearness: number;
  /** How far inside the panel's box it was seen, clear of the frame. */
  inset: number;
}

const CLEARNESSES = listOf(14, (step) => step / 20);
/** Ink that is any stronger inside a panel may lie on it, and not under it. */
const MOST_CLEARNESS = 0.45;
const EXACT = 4;
const OTHER_COLOUR = 30;

/** The scene with the marks restored that show through the legend's panel. An opaque panel is covered. */
export function unveil(scene: Scene): Scene {
  const { raster, legend, textHeight, background } = scene;
  const found = legendBoxOf(scene);
  if (!found || areaOf(intersectionOf(found, scene.plot)) < areaOf(found) / 2) return scene;
  const panel = panelAround(raster, wholePixels(raster, grow(found, 1)), Math.round(2.2 * textHeight));
  if (!panel) return scene;
  // A thick frame may reach some way into the panel.
  const [atBorder] = [...new Set([1, ruleWidth(scene)])]
    .flatMap((inset) => {
      const pairs = pairsAcross(raster, panel, ruleWidth(scene), inset);
      const changed = pairs.filter(({ inside, outside }) => distance(inside, outside) > OTHER_COLOUR);
      const fit = fitVeil(changed, [background, [255, 255, 255], medianColour(pairs.map(({ inside }) => inside))]);
      return fit ? [{ ...fit, inset }] : [];
    })
    .sort((a, b) => b.merit / b.inset ** 0.2 - a.merit / a.inset ** 0.2);
  const veil = atBorder?.clearness ? atBorder : (veilOverKeyedInk(scene, panel) ?? atBorder);
  if (!veil || hasBareMarks(scene, panel, veil)) return scene;
  if (veil.clearness === 0) {
    return { ...scene, covered: [...scene.covered, grow(panel, ruleWidth(scene))], unveiled: panel };
  }
  const swatches = legend.map(({ swatch }) => grow(swatch, 3));
  const covered = [...scene.covered.filter((box) => !encloses(grow(panel, ruleWidth(scene) + 2), box)), ...swatches];
  const lifted = lift(raster, veil, wholePixels(raster, panel), swatches, ruleWidth(scene));
  return { ...scene, raster: lifted, covered, unveiled: panel };
}

/** A sloping line does not meet itself across the border. It shows inside, as a pale copy of its legend entry's colour. */
function veilOverKeyedInk({ raster, legend, covered, textHeight }: Scene, panel: Box): Veil | undefined {
  const inks = legend.map(({ colour }) => colour).filter((colour) => chroma(colour) > 2 * OTHER_COLOUR);
  const ground = medianColour(coloursIn(raster, panel));
  const tinted = contrastOf(raster, ground, grow(panel, -textHeight / 4), OTHER_COLOUR / 2);
  for (const box of covered) fillBox(tinted, raster, grow(box, 2), 0);
  const pairs: Pair[] = [];
  const { left, top, right, bottom } = wholePixels(raster, panel);
  for (let y = top; y < bottom; y += 2) {
    for (let x = left; x < right; x += 2) {
      const inside = tinted[y * raster.width + x] ? colourAt(raster, x, y) : undefined;
      const outside = inside && inks.find((ink) => distanceFromBlend(inside, ground, ink) < EXACT);
      if (outside) pairs.push({ inside, outside });
    }
  }
  const fit = pairs.length > textHeight ? fitVeil(pairs, [ground]) : undefined;
  return fit?.clearness && fit.clearness < MOST_CLEARNESS ? { ...fit, inset: 1 } : undefined;
}

/** Whether a box holds ink, apart from its text, that is too strong to lie under the veil. It is then no panel. */
function hasBareMarks(scene: Scene, panel: Box, { colour, clearness }: Veil): boolean {
  const { raster, covered, textHeight } = scene;
  const inside = grow(panel, -ruleWidth(scene) - 1);
  const ink = contrastOf(raster, colour, inside, Math.max(2 * OTHER_COLOUR, Math.min(250, 442 * clearness)));
  for (const box of covered) fillBox(ink, raster, grow(box, 2), 0);
  return countIn(ink, raster, inside) > 255 * 6 * textHeight;
}

/** The veil that best explains how marks change at the panel's border. Its `colours` come the likeliest first. */
function fitVeil(
  pairs: readonly Pair[],
  colours: readonly Colour[],
): (Omit<Veil, "inset"> & { merit: number }) | undefined {
  const matchOf = ({ colour, clearness }: Omit<Veil, "inset">, { inside, outside }: Pair): number =>
    Math.max(0, 1 - (distance(blend(colour, outside, clearness), inside) / EXACT) ** 2);
  const fits = colours.flatMap((colour, rank) =>
    CLEARNESSES.map((clearness) => {
      const matches = sum(pairs.map((pair) => matchOf({ colour, clearness }, pair)));
      // A mark that merely ends at the border looks as if the panel were opaque, and so does a panel over a single fill.
      return { colour, clearness, matches, merit: (matches * (clearness > 0 ? 1 : 0.3)) / (1 + rank / 4) };
    }),
  );
  return fits.filter(({ matches }) => matches > Math.max(3, pairs.length / 5)).sort((a, b) => b.merit - a.merit)[0];
}

/** Undoes the veil, then paints out the panel's border and whatever was written on it. */
function lift(raster: Raster, veil: Veil, panel: Box, swatches: readonly Box[], border: number): Raster {
  const lifted = copyOf(raster);
  const written = emptyMask(raster);
  for (let y = panel.top; y < panel.bottom; y++) {
    for (let x = panel.left; x < panel.right; x++) {
      if (swatches.some((swatch) => holds(swatch, [x + 0.5, y + 0.5]))) continue;
      const colour = blend(veil.colour, colourAt(raster, x, y), 1 / veil.clearness);
      paint(lifted, x, y, colour);
      if (colour.some((part) => part < -12 || part > 267)) written[y * raster.width + x] = 1;
    }
  }
  const hidden = emptyMask(raster);
  fillBox(hidden, raster, grow(panel, border + 1));
  fillBox(hidden, raster, grow(panel, -Math.ceil(veil.inset / 2)), 0);
  dilate(written, raster, 1).forEach((flag, at) => {
    hidden[at]! |= flag;
  });
  for (const swatch of swatches) fillBox(hidden, raster, swatch);
  eraseMasked(lifted, hidden, grow(panel, border + 2));
  for (const swatch of swatches) {
    const { left, top, right, bottom } = wholePixels(raster, swatch);
    for (let y = top; y < bottom; y++)
      lifted.rgb.set(
        raster.rgb.subarray(3 * (y * raster.width + left), 3 * (y * raster.width + right)),
        3 * (y * raster.width + left),
      );
  }
  return lifted;
}
