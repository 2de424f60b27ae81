import { areaOf, type Box, type Colour, encloses, grow, holds, intersectionOf, type Raster, sum } from "@unchart/table";
import { legendBoxOf } from "./legend-box.ts";
import { colourAt, distance } from "./pixels/colour.ts";
import { copyOf, eraseMasked, paint } from "./pixels/erase.ts";
import { ruleWidth } from "./pixels/ink.ts";
import { dilate, emptyMask, fillBox, wholePixels } from "./pixels/mask.ts";
import type { Scene } from "./scene.ts";

/** A translucent panel shows a colour beneath it as `tint + clearness * colour`. */
interface Veil {
  tint: Colour;
  clearness: number;
}

const CLEARNESSES = Array.from({ length: 11 }, (_, step) => 0.1 + step / 20);
const EXACT = 3.5;
const MOST_COLOURS = 10;

const veiled = ({ tint, clearness }: Veil, colour: Colour): Colour =>
  tint.map((part, index) => part + clearness * colour[index]!) as Colour;
const unveiled = ({ tint, clearness }: Veil, colour: Colour): Colour =>
  colour.map((part, index) => (part - tint[index]!) / clearness) as Colour;

/** The scene with the marks restored that show through a translucent legend. */
export function unveil(scene: Scene): Scene {
  const { raster, legend, textHeight } = scene;
  const found = legendBoxOf(scene);
  if (!found || areaOf(intersectionOf(found, scene.plot)) < areaOf(found) / 2) return scene;
  const text = wholePixels(raster, grow(found, 1));
  const swatches = legend.map(({ swatch }) => grow(swatch, 3));
  const inside = commonColours(raster, text, swatches);
  const around = commonColours(raster, intersectionOf(grow(text, 6 * textHeight), scene.plot), [
    grow(text, textHeight),
  ]);
  const beneath = [
    scene.background,
    ...around.filter(({ count }) => count > around[0]!.count / 20).map(({ colour }) => colour),
    ...legend.map(({ colour }) => colour),
  ];
  const veil = fitVeil(inside, beneath);
  if (!veil) return scene;
  const panel = growPanel(raster, text, 5 * textHeight, veil, beneath);
  const covered = [...scene.covered.filter((box) => !encloses(grow(text, 2), box)), ...swatches];
  return { ...scene, raster: lift(raster, veil, panel, swatches, ruleWidth(scene)), covered, unveiled: text };
}

function commonColours(raster: Raster, box: Box, skipped: readonly Box[]): { colour: Colour; count: number }[] {
  const counts = new Map<number, number>();
  const { left, top, right, bottom } = wholePixels(raster, box);
  for (let y = top; y < bottom; y += 2) {
    for (let x = left; x < right; x++) {
      const [red, green, blue] = colourAt(raster, x, y);
      const key = (red << 16) | (green << 8) | blue;
      if (!skipped.some((each) => holds(each, [x, y]))) counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  const common = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_COLOURS);
  return common.map(([key, count]) => ({ colour: [key >> 16, (key >> 8) & 255, key & 255], count }));
}

/** The veil that turns the most of the plot's colours into the panel's. It takes two unlike colours to prove one. */
function fitVeil(inside: readonly { colour: Colour; count: number }[], beneath: readonly Colour[]): Veil | undefined {
  const commonest = inside[0]?.colour;
  let best: { veil?: Veil; score: number } = { score: 0 };
  for (const clearness of commonest ? CLEARNESSES : []) {
    for (const under of beneath) {
      const veil = { clearness, tint: commonest!.map((part, index) => part - clearness * under[index]!) as Colour };
      if (veil.tint.some((part) => part < -EXACT || part > 255 * (1 - clearness) + EXACT)) continue;
      const matched = inside.filter(({ colour }) =>
        beneath.some((other) => distance(veiled(veil, other), colour) < EXACT),
      );
      // Grey shades are also what the rims of black letters look like.
      const proofs = matched.filter(
        ({ colour, count }) =>
          distance(colour, commonest!) > 4 * EXACT &&
          count > 8 &&
          (count > inside[0]!.count / 12 || Math.max(...colour) - Math.min(...colour) > 2 * EXACT),
      );
      const score = proofs.length > 0 ? sum(matched.map(({ count }) => Math.sqrt(count))) : 0;
      if (score > best.score) best = { veil, score };
    }
  }
  return best.veil;
}

/** Moves each side of the legend's text outwards until it meets the panel's border or marks that are not veiled. */
function growPanel(raster: Raster, text: Box, reach: number, veil: Veil, beneath: readonly Colour[]): Box {
  const isNear = (pixel: Colour, colours: readonly Colour[], within: number): boolean =>
    colours.some((colour) => distance(colour, pixel) < within);
  const shown = beneath.map((colour) => veiled(veil, colour));
  const isBare = (pixel: Colour): boolean =>
    (isNear(pixel, beneath, EXACT) && !isNear(pixel, shown, EXACT)) || unveiled(veil, pixel).some((part) => part < -60);
  const panel = { ...text };
  for (const [side, step] of [
    ["left", -1],
    ["right", 1],
    ["top", -1],
    ["bottom", 1],
  ] as const) {
    const isUpright = side === "left" || side === "right";
    const [from, to] = isUpright ? [text.top, text.bottom] : [text.left, text.right];
    for (; Math.abs(panel[side] - text[side]) < reach; panel[side] += step) {
      const edge = panel[side] + step / 2;
      const line = Array.from({ length: to - from }, (_, along) =>
        isUpright ? colourAt(raster, edge, from + along) : colourAt(raster, from + along, edge),
      );
      const shareOf = (test: (pixel: Colour) => boolean): number => line.filter(test).length / line.length;
      if (shareOf(isBare) > 0.15 || shareOf((pixel) => isNear(pixel, shown, 4 * EXACT)) < 0.4) break;
    }
  }
  return wholePixels(raster, panel);
}

/** Undoes the veil, then paints out the panel's border and whatever was written on it. */
function lift(raster: Raster, veil: Veil, panel: Box, swatches: readonly Box[], border: number): Raster {
  const lifted = copyOf(raster);
  const written = emptyMask(raster);
  for (let y = panel.top; y < panel.bottom; y++) {
    for (let x = panel.left; x < panel.right; x++) {
      if (swatches.some((swatch) => holds(swatch, [x + 0.5, y + 0.5]))) continue;
      const colour = unveiled(veil, colourAt(raster, x, y));
      paint(lifted, x, y, colour);
      if (colour.some((part) => part < -12 || part > 267)) written[y * raster.width + x] = 1;
    }
  }
  const hidden = emptyMask(raster);
  fillBox(hidden, raster, grow(panel, border + 1));
  fillBox(hidden, raster, grow(panel, -1), 0);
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
