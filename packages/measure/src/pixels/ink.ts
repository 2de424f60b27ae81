import { type Box, type Colour, grow, heightOf, type Raster, wholePixels, widthOf } from "@unchart/table";
import type { Scene } from "../scene.ts";
import type { Side } from "../spans.ts";
import { distance, distanceAt, medianColour } from "./colour.ts";
import { emptyMask, fillBox } from "./mask.ts";
import { coloursAlong, outwards, SIDES } from "./sides.ts";

/** A thin stroke needs this much contrast to count as ink, and a broad fill this little. */
const STROKE_CONTRAST = 60;
const FILL_CONTRAST = 20;

const NEAR_RULE = 1;
const ON_RULE = 2;

const inkByScene = new WeakMap<Scene, Uint8Array>();

/** A mask of what marks must explain: the plot's ink less text, legends, axes and grid lines. Do not change it. */
export function inkOf(scene: Scene): Uint8Array {
  const ink = inkByScene.get(scene) ?? findInk(scene);
  inkByScene.set(scene, ink);
  return ink;
}

/** The thickest that an axis or a grid line is drawn. */
export function ruleWidth({ textHeight }: Scene): number {
  return Math.max(2, Math.round(textHeight / 4));
}

/** For each pixel in the box, its distance from a colour, up to 255. What is under `least` counts as 0. */
export function contrastOf(raster: Raster, colour: Colour, box: Box, least = 0): Uint8Array {
  const { width, rgb } = raster;
  const { left, top, right, bottom } = wholePixels(raster, box);
  const contrast = emptyMask(raster);
  let [known, knownContrast] = [-1, 0];
  for (let y = top; y < bottom; y++) {
    for (let at = y * width + left, end = y * width + right; at < end; at++) {
      const packed = (rgb[3 * at]! << 16) | (rgb[3 * at + 1]! << 8) | rgb[3 * at + 2]!;
      if (packed !== known) knownContrast = Math.min(255, distanceAt(raster, at, colour)) | 0;
      known = packed;
      if (knownContrast >= least) contrast[at] = knownContrast;
    }
  }
  return contrast;
}

function isBroad(contrast: Uint8Array, at: number, offset: number): boolean {
  return (
    (at >= offset && contrast[at - offset]! >= FILL_CONTRAST) ||
    (at + offset < contrast.length && contrast[at + offset]! >= FILL_CONTRAST)
  );
}

/** The plot less any strips of the page that its box takes in round a tinted ground. */
function withoutPage({ raster, plot, background }: Scene): Box {
  const box = wholePixels(raster, plot);
  for (const side of SIDES) {
    const page = medianColour(coloursAlong(raster, box, side, 2));
    if (distance(page, background) < FILL_CONTRAST) continue;
    const isPage = (depth: number): boolean => {
      const line = coloursAlong(raster, box, side, depth);
      return line.filter((colour) => distance(colour, page) < FILL_CONTRAST).length > 0.8 * line.length;
    };
    let depth = 0;
    while (depth < Math.min(widthOf(box), heightOf(box)) / 10 && isPage(-depth - 1)) depth++;
    box[side] -= outwards(side) * depth;
  }
  return box;
}

function findInk(scene: Scene): Uint8Array {
  const { raster } = scene;
  const { width } = raster;
  const { left, top, right, bottom } = withoutPage(scene);
  const contrast = contrastOf(raster, scene.background, { left, top, right, bottom });
  const reach = ruleWidth(scene);
  const [falling, rising] = [reach * (width + 1), reach * (width - 1)];
  const ruledRows = ruled(scene, ["left", "right"], [top, bottom], raster.height);
  const ruledColumns = ruled(scene, ["top", "bottom"], [left, right], width);
  const ink = emptyMask(raster);
  for (let y = top; y < bottom; y++) {
    for (let x = left, at = y * width + left; x < right; x++, at++) {
      const own = contrast[at]!;
      if (own < FILL_CONTRAST) continue;
      const nearness = Math.max(ruledRows[y]!, ruledColumns[x]!);
      const isStroke = own >= STROKE_CONTRAST && nearness < ON_RULE;
      // Blur and compression broaden a rule, so a fill must be broader still there.
      const times = nearness > 0 ? 3 : 1;
      if (isStroke || (isBroad(contrast, at, times * falling) && isBroad(contrast, at, times * rising))) ink[at] = 1;
    }
  }
  for (const box of scene.covered) fillBox(ink, raster, grow(box, 1), 0);
  return ink;
}

/** Flags the rows or columns where an axis or a grid line may run, and those near them. */
function ruled(scene: Scene, sides: Side[], edges: number[], length: number): Uint8Array {
  const ticks = sides.flatMap((side) => {
    const axis = scene.axes[side];
    return axis ? [...axis.tickMarks, ...axis.ticks.map(({ pixel }) => pixel)] : [];
  });
  const flags = new Uint8Array(length);
  const rule = ruleWidth(scene);
  const flag = (pixels: number[], reach: number, nearness: number): void => {
    for (const pixel of pixels)
      flags.fill(nearness, Math.max(0, Math.round(pixel - reach)), Math.max(0, Math.round(pixel + reach)));
  };
  flag([...ticks, ...edges], 2 * rule, NEAR_RULE);
  flag(ticks, rule / 2 + 0.5, ON_RULE);
  flag(edges, rule, ON_RULE);
  return flags;
}
