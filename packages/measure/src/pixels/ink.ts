import { grow } from "@unchart/table";
import type { Scene, Side } from "../scene.ts";
import { distanceAt } from "./colour.ts";
import { emptyMask, fillBox, wholePixels } from "./mask.ts";

/** A thin stroke needs this much contrast to count as ink, and a broad fill this little. */
const STROKE_CONTRAST = 60;
const FILL_CONTRAST = 20;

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

function findInk(scene: Scene): Uint8Array {
  const { raster } = scene;
  const { width } = raster;
  const { left, top, right, bottom } = wholePixels(raster, scene.plot);
  const contrast = new Uint8Array(width * raster.height);
  for (let y = top; y < bottom; y++) {
    for (let at = y * width + left; at < y * width + right; at++) {
      contrast[at] = Math.min(255, distanceAt(raster, at, scene.background));
    }
  }
  const reach = ruleWidth(scene);
  const isTinted = (at: number): boolean => (contrast[at] ?? 0) >= FILL_CONTRAST;
  const isBroad = (at: number, stride: number): boolean =>
    isTinted(at - reach * stride) || isTinted(at + reach * stride);
  const ruledRows = ruled(scene, ["left", "right"], [top, bottom], raster.height);
  const ruledColumns = ruled(scene, ["top", "bottom"], [left, right], width);
  const ink = emptyMask(raster);
  for (let y = top; y < bottom; y++) {
    for (let x = left, at = y * width + left; x < right; x++, at++) {
      if (contrast[at]! < FILL_CONTRAST) continue;
      const isStroke = contrast[at]! >= STROKE_CONTRAST && !ruledRows[y] && !ruledColumns[x];
      if (isStroke || (isBroad(at, width + 1) && isBroad(at, width - 1))) ink[at] = 1;
    }
  }
  for (const box of scene.covered) fillBox(ink, raster, grow(box, 1), 0);
  return ink;
}

/** Flags the rows or columns where an axis or a grid line may run. */
function ruled(scene: Scene, sides: Side[], edges: number[], length: number): Uint8Array {
  const ticks = sides.flatMap((side) => {
    const axis = scene.axes[side];
    return axis ? [...axis.tickMarks, ...axis.ticks.map(({ pixel }) => pixel)] : [];
  });
  const flags = new Uint8Array(length);
  const flag = (pixel: number, reach: number): void => {
    flags.fill(1, Math.max(0, Math.round(pixel - reach)), Math.max(0, Math.round(pixel + reach)));
  };
  for (const pixel of ticks) flag(pixel, ruleWidth(scene) / 2 + 0.5);
  for (const pixel of edges) flag(pixel, ruleWidth(scene));
  return flags;
}
