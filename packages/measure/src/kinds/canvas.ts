import { type Box, type Colour, gapBetween, grow, type Raster, unionOf, wholePixels } from "@unchart/table";
import { distance } from "../pixels/colour.ts";
import { copyOf, erase } from "../pixels/erase.ts";
import { ruleWidth } from "../pixels/ink.ts";
import { coloursAlong, outwards } from "../pixels/sides.ts";
import type { Scene } from "../scene.ts";
import { orientBox } from "../spans.ts";
import { peelLines } from "./peeling.ts";

/** The scene's fills with the text painted out, mirrored if need be so that values always run along y. */
export interface Canvas {
  raster: Raster;
  horizontal: boolean;
  plot: Box;
  background: Colour;
  /** The thickest that an outline or a grid line is drawn. */
  rule: number;
  /** Where the legend lies, whose frame is no outline of a mark. */
  legend?: Box;
}

const fillsByScene = new WeakMap<Scene, Raster>();

/** The picture without its text, its legends and the lines over its bars. Do not change it. */
export function fillsOf(scene: Scene): Raster {
  let raster = fillsByScene.get(scene);
  if (!raster) {
    raster = copyOf(scene.raster);
    for (const box of scene.covered.filter((each) => gapBetween(each, scene.plot) < 2 * ruleWidth(scene)))
      erase(raster, grow(box, 1));
    peelLines(raster, scene);
    fillsByScene.set(scene, raster);
  }
  return raster;
}

function mirrored({ width, height, rgb }: Raster): Raster {
  const turned = new Uint8Array(rgb.length);
  for (let y = 0, from = 0; y < height; y++) {
    for (let x = 0, to = 3 * y; x < width; x++, from += 3, to += 3 * height) {
      turned[to] = rgb[from]!;
      turned[to + 1] = rgb[from + 1]!;
      turned[to + 2] = rgb[from + 2]!;
    }
  }
  return { width: height, height: width, rgb: turned };
}

/** Moves a side of the plot's box that cuts through a bar out to the background beyond it. */
function widened(scene: Scene, raster: Raster, plot: Box): Box {
  const wide = { ...plot };
  for (const side of ["left", "right"] as const) {
    const isInked = (depth: number): boolean => {
      const line = coloursAlong(raster, plot, side, depth);
      return line.filter((colour) => distance(colour, scene.background) > 40).length > line.length / 10;
    };
    let depth = -2;
    while (depth < 3 * scene.textHeight && isInked(depth)) depth++;
    if (depth > ruleWidth(scene) + 1 && depth < 3 * scene.textHeight) wide[side] += outwards(side) * (depth + 2);
  }
  return wholePixels(raster, wide);
}

export function canvasOf(scene: Scene, horizontal: boolean): Canvas {
  const fills = fillsOf(scene);
  const raster = horizontal ? mirrored(fills) : fills;
  return {
    raster,
    horizontal,
    plot: widened(scene, raster, orientBox(wholePixels(fills, scene.plot), horizontal)),
    background: scene.background,
    rule: ruleWidth(scene),
    legend:
      scene.legend.length > 0 ? orientBox(unionOf(scene.legend.map(({ swatch }) => swatch)), horizontal) : undefined,
  };
}
