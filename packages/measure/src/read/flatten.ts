// Takes a gradient out from behind the marks, so that the readers see one background.
import { type Box, type Colour, grow, listOf, mean, type Raster, wholePixels } from "@unchart/table";
import { colourAt, distance, distanceAt, medianColour } from "../pixels/colour.ts";
import { copyOf } from "../pixels/erase.ts";
import { ruleWidth } from "../pixels/ink.ts";
import type { Scene } from "../scene.ts";
import { orient, orientBox } from "../spans.ts";

const LEAST_RANGE = 30;
const SAME = 12;
const OTHER = 40;

/** The colour of each row of `box` along one of its sides, with the grid lines passed over. */
function shadesAlong(raster: Raster, box: Box, x: number, isAcross: boolean, reach: number): Colour[] {
  const column = listOf(box.bottom - box.top, (i) => colourAt(raster, ...orient([x, box.top + i], isAcross)));
  return column.map((_, i) => medianColour(column.slice(Math.max(0, i - reach), i + reach + 1)));
}

function isGradual(shades: readonly Colour[]): boolean {
  const range = Math.max(...shades.map((shade) => distance(shade, shades[0]!)));
  const steps = shades.slice(4).map((shade, i) => distance(shade, shades[i]!));
  return range > LEAST_RANGE && Math.max(...steps) < Math.min(2 * SAME, range / 4);
}

/** Whether nearly every row shows its shade well inside the plot too, as it would not beside a shaded bar or area. */
function isBehindAll(raster: Raster, box: Box, shades: readonly Colour[], isAcross: boolean): boolean {
  const xs = listOf(60, (i) => box.left + ((i + 0.5) * (box.right - box.left)) / 60);
  const shares = shades.map(
    (shade, i) =>
      xs.filter((x) => distance(colourAt(raster, ...orient([x, box.top + i], isAcross)), shade) < SAME).length / 60,
  );
  return mean(shares) > 0.3 && shares.filter((share) => share > 0.08).length > 0.8 * shares.length;
}

function gradientOf(scene: Scene): { shades: Colour[]; isAcross: boolean } | undefined {
  const { raster } = scene;
  const rule = ruleWidth(scene);
  const inner = wholePixels(raster, grow(scene.plot, -2 * rule));
  for (const isAcross of [false, true]) {
    const box = orientBox(inner, isAcross);
    for (const x of box.bottom - box.top > 10 * rule ? [box.left, box.right - 1] : []) {
      const ends = [box.top, box.bottom - 1].map((y) => colourAt(raster, ...orient([x, y], isAcross)));
      if (distance(ends[0]!, ends[1]!) < SAME) continue;
      const shades = shadesAlong(raster, box, x, isAcross, 2 * rule);
      if (isGradual(shades) && isBehindAll(raster, box, shades, isAcross)) return { shades, isAcross };
    }
  }
  return undefined;
}

/** The scene with a plot that is shaded from one side to the other painted in one colour. */
export function flattened(scene: Scene): Scene {
  const gradient = Object.keys(scene.axes).length > 0 ? gradientOf(scene) : undefined;
  if (!gradient) return scene;
  const { shades, isAcross } = gradient;
  const raster = copyOf(scene.raster);
  const background = mean(shades.flat()) > 110 ? ([255, 255, 255] as Colour) : ([0, 0, 0] as Colour);
  const { left, top, right, bottom } = wholePixels(raster, scene.plot);
  const skipped = 2 * ruleWidth(scene);
  for (let y = top; y < bottom; y++) {
    for (let x = left, at = y * raster.width + left; x < right; x++, at++) {
      const shade = shades[Math.min(Math.max((isAcross ? x - left : y - top) - skipped, 0), shades.length - 1)]!;
      const share = Math.min(1, (OTHER - distanceAt(raster, at, shade)) / (OTHER - 1.5 * SAME));
      for (let channel = 0; share > 0 && channel < 3; channel++)
        raster.rgb[3 * at + channel]! += share * (background[channel]! - raster.rgb[3 * at + channel]!);
    }
  }
  return { ...scene, raster, background };
}
