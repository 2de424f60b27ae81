import { areaOf, type Box, grow, listOf, widthOf } from "@unchart/table";
import type { Choice } from "./judge.ts";
import { orient, orientBox } from "./marks/canvas.ts";
import { colourAt, distance } from "./pixels/colour.ts";
import { contrastOf, inkOf, ruleWidth } from "./pixels/ink.ts";
import { blobsOf, countIn } from "./pixels/mask.ts";
import type { Scene } from "./scene.ts";

const STROKE_CONTRAST = 90;

/** Names the kind of chart, when it is one that a reader could mistake for its own. */
export function unsupportedKind(scene: Scene, { reading }: Choice): string | undefined {
  const { tracks, unsupported } = reading;
  if (unsupported) return unsupported;
  if (tracks[0]!.kind === "line" || tracks[0]!.kind === "point")
    return !scene.legend.some(({ shape }) => shape === "line") && isBoxPlot(scene) ? "box plots" : undefined;
  const isTiled =
    tracks.filter(({ name }) => !name).length > 3 &&
    countIn(inkOf(scene), scene.raster, scene.plot) > 0.9 * areaOf(scene.plot);
  return isTiled ? "heat maps" : undefined;
}

function isBoxPlot(scene: Scene): boolean {
  const strokes = contrastOf(scene.raster, scene.background, grow(scene.plot, -ruleWidth(scene)));
  for (let at = 0; at < strokes.length; at++) strokes[at] = Number(strokes[at]! > STROKE_CONTRAST);
  const blobs = blobsOf(strokes, scene.raster).filter(({ pixels }) => pixels.length > 4 * scene.textHeight);
  return [false, true].some((horizontal) => {
    const boxes = blobs.filter(({ box }) => isWhiskeredBox(scene, orientBox(box, horizontal), horizontal));
    return boxes.length >= Math.max(2, blobs.length / 3);
  });
}

/** Two upright walls of one length, wider apart than a marker, with a stem leaving the middle of either end. */
function isWhiskeredBox(scene: Scene, box: Box, horizontal: boolean): boolean {
  if (widthOf(box) < 1.5 * scene.textHeight) return false;
  const isInk = (x: number, y: number): boolean =>
    [-1, 0, 1].some(
      (dx) => distance(colourAt(scene.raster, ...orient([x + dx, y], horizontal)), scene.background) > STROKE_CONTRAST,
    );
  const rows = listOf(box.bottom - box.top, (step) => box.top + step);
  const walled = rows.filter((y) => isInk(box.left + 1, y) && isInk(box.right - 2, y));
  if (walled.length < Math.max(scene.textHeight / 2, 0.9 * (walled.at(-1)! - walled[0]!) || 0)) return false;
  const middle = (box.left + box.right) / 2;
  const reach = ruleWidth(scene) + 2;
  return [walled[0]! - reach, walled.at(-1)! + reach].every((y) => isInk(middle, y) && !isInk(box.left + 1, y));
}
