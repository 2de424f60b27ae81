import { encloses, gapBetween, grow, heightOf, holds, widthOf } from "@unchart/table";
import { ruleWidth } from "../../pixels/ink.ts";
import { type Blob, blobsOf, fillBox } from "../../pixels/mask.ts";
import type { Scene } from "../../scene.ts";
import { type Sheet, veilPixel } from "./sheet.ts";

/** Takes letters and tick marks off the sheet. A stroke that runs through a word's box stays. */
export function removeClutter(scene: Scene, sheet: Sheet): void {
  mendAcrossRules(sheet, ruleWidth(scene) + 1);
  const words = scene.words.filter(({ text }) => /[\p{L}\p{N}*]/u.test(text)).map(({ box }) => grow(box, 2));
  for (const blob of blobsOf(sheet.ink, sheet)) {
    const isText = words.some((word) => encloses(word, blob.box));
    const isFurniture = isTickMark(scene, blob) || isFrame(sheet, blob) || gapBetween(scene.plot, blob.box) >= 0;
    if (isText || isFurniture) erase(sheet, blob);
  }
  for (const word of words) fillBox(sheet.veil, sheet, word);
}

/** Takes a blob off the sheet, soft edge included. */
function erase(sheet: Sheet, { pixels }: Blob): void {
  for (const at of pixels) {
    sheet.furniture[at] = 1;
    veilPixel(sheet, at);
    for (const step of [-1, 1, -sheet.width, sheet.width]) if (!sheet.ink[at + step]) sheet.strength[at + step] = 0;
  }
}

/** Gives back the stripe that a rule of the same colour cuts out of a marker or a stroke. */
function mendAcrossRules(sheet: Sheet, widest: number): void {
  const { ink, veil, strength, tint } = sheet;
  for (const stride of [sheet.width, 1]) {
    for (const at of sheet.pixels.filter((pixel) => ink[pixel] && veil[pixel + stride])) {
      let steps = 1;
      while (steps <= widest && veil[at + steps * stride] && !ink[at + steps * stride]) steps++;
      const end = at + steps * stride;
      if (!ink[end]) continue;
      for (let between = at + stride; between < end; between += stride) {
        ink[between] = 1;
        strength[between] = strength[at]!;
        tint.copyWithin(3 * between, 3 * at, 3 * at + 3);
        sheet.pixels.push(between);
      }
    }
  }
}

function isTickMark(scene: Scene, { box }: Blob): boolean {
  const { plot, textHeight } = scene;
  const thin = ruleWidth(scene) + 1;
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  const meets = (from: number, to: number, edge: number): boolean => from - thin <= edge && to + thin >= edge;
  const onLevelAxis = meets(box.top, box.bottom, plot.top) || meets(box.top, box.bottom, plot.bottom);
  const onUprightAxis = meets(box.left, box.right, plot.left) || meets(box.left, box.right, plot.right);
  return (
    (onLevelAxis && width <= thin && height <= 1.3 * textHeight) ||
    (onUprightAxis && height <= thin && width <= 1.3 * textHeight)
  );
}

/** The outline of a legend or a note. */
function isFrame({ width, textHeight }: Sheet, { box, pixels }: Blob): boolean {
  if (widthOf(box) < 3 * textHeight || heightOf(box) < 1.5 * textHeight) return false;
  const inside = grow(box, -Math.max(3, textHeight / 3));
  const inner = pixels.filter((at) => holds(inside, [at % width, Math.floor(at / width)]));
  const columnsIn = (part: number[]): number => new Set(part.map((at) => at % width)).size;
  const sides = [pixels.filter((at) => at / width < inside.top), pixels.filter((at) => at / width >= inside.bottom)];
  return inner.length < 0.05 * pixels.length && sides.every((side) => columnsIn(side) > 0.6 * widthOf(box));
}
