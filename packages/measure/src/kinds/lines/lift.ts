import { type Box, type Colour, grow, wholePixels } from "@unchart/table";
import { blend, colourAt, distance, distanceAt, distanceFromBlend } from "../../pixels/colour.ts";
import { contrastOf } from "../../pixels/ink.ts";
import { fillBox, type Size } from "../../pixels/mask.ts";
import type { Scene } from "../../scene.ts";
import { type Fill, findFills } from "./fills.ts";
import { findRules, type Rule } from "./rules.ts";
import { addTint, blankSheet, floorOf, markInk, type Sheet } from "./sheet.ts";

/** A rule or a fill with less contrast than this cannot hide a stroke. */
const FAINT = 110;

/** Parts the plot's strokes and markers from its rules, fills and legends. */
export function liftSheet(scene: Scene): Sheet {
  const { raster, background, textHeight } = scene;
  const area = wholePixels(raster, grow(scene.plot, 0.6 * textHeight));
  const contrast = contrastOf(raster, background, area);
  const sheet = blankSheet(raster, area, textHeight, isNoisy(contrast, raster, area));
  const floor = floorOf(sheet);
  const rows = findRules(scene, contrast, area, false);
  const columns = findRules(scene, contrast, area, true);
  const fills = findFills(scene, contrast, area);
  const wordBoxes = new Set(scene.words.map(({ box }) => JSON.stringify(box)));
  for (const box of scene.covered) if (!wordBoxes.has(JSON.stringify(box))) fillBox(sheet.veil, raster, grow(box, 1));
  for (let y = area.top; y < area.bottom; y++) {
    const fillsInRow = fills.filter(({ box }) => y >= box.top && y < box.bottom);
    for (let x = area.left, at = y * raster.width + x; x < area.right; x++, at++) {
      if (contrast[at]! >= floor && !sheet.veil[at])
        liftPixel(scene, sheet, at, strongerOf(rows[y], columns[x]), fillsInRow);
    }
  }
  markInk(sheet);
  if (scene.unveiled) veilBlanks(sheet, wholePixels(raster, scene.unveiled));
  for (const { box, colour } of fills) {
    if (distance(colour, background) < FAINT && spans(box, scene.plot)) fillBox(sheet.furniture, raster, box);
  }
  for (const at of sheet.pixels) sheet.furniture[at] = 0;
  return sheet;
}

/** A stroke that was lifted out from under a legend has gaps where the legend's text lay. */
function veilBlanks({ ink, veil, width }: Sheet, { left, top, right, bottom }: Box): void {
  for (let y = top; y < bottom; y++)
    for (let at = y * width + left; at < y * width + right; at++) veil[at]! |= 1 - ink[at]!;
}

function liftPixel(scene: Scene, sheet: Sheet, at: number, rule: Rule | undefined, fills: Fill[]): void {
  const { raster, background } = scene;
  const floor = floorOf(sheet);
  const x = at % raster.width;
  const y = (at - x) / raster.width;
  const isUnderBar =
    rule && rule.contrast > FAINT && fills.some((fill) => isOver(fill, x) && distance(fill.colour, background) > FAINT);
  if (
    rule &&
    (isUnderBar ||
      distanceAt(raster, at, rule.colour) < floor ||
      isRuleInk(colourAt(raster, x, y), background, rule, floor))
  ) {
    sheet.furniture[at] = 1;
    if (rule.contrast > FAINT) sheet.veil[at] = 1;
    return;
  }
  for (const fill of fills) if (isOver(fill, x) && distanceAt(raster, at, fill.colour) < floor) return;
  const ground = groundAmong(scene, fills, x, y, floor);
  const isOnRule = rule?.solid && rule.contrast < FAINT && ground === background;
  if (ground) addTint(sheet, at, colourAt(raster, x, y), isOnRule ? rule.colour : ground);
}

function isOver({ box }: Fill, x: number): boolean {
  return x >= box.left && x < box.right;
}

function spans(box: Box, plot: Box): boolean {
  return (box.top <= plot.top && box.bottom >= plot.bottom) || (box.left <= plot.left && box.right >= plot.right);
}

/** In a clean picture the backdrop a few pixels above a stroke is perfectly even. */
function isNoisy(contrast: Uint8Array, { width }: Size, area: Box): boolean {
  let [edges, rough] = [0, 0];
  for (let y = area.top + 6; y < area.bottom; y++) {
    for (let at = y * width + area.left + 1, end = y * width + area.right; at < end; at += 3) {
      if (contrast[at]! < 80 || contrast[at - width]! >= 80) continue;
      // A level rule rings too little to tell.
      if (contrast[at - 6]! >= 80 && contrast[at + 6]! >= 80) continue;
      const [near, far] = [contrast[at - 4 * width]!, contrast[at - 5 * width - 1]!];
      if (near > 40 || far > 40) continue;
      edges++;
      if (near !== far) rough++;
    }
  }
  return rough > 0.25 * edges;
}

function strongerOf(a: Rule | undefined, b: Rule | undefined): Rule | undefined {
  if (!a || !b) return a ?? b;
  const stronger = a.contrast > b.contrast ? a : b;
  return { ...stronger, contrast: a.contrast + b.contrast };
}

function isRuleInk(colour: Colour, background: Colour, rule: Rule, floor: number): boolean {
  const darkest = blend(background, rule.colour, (1.2 * rule.contrast) / (distance(rule.colour, background) || 1));
  return distanceFromBlend(colour, background, darkest) < 1.3 * floor + 0.05 * rule.contrast;
}

/** What lies behind this pixel, or nothing when the pixel is itself part of a fill. */
function groundAmong(scene: Scene, fills: Fill[], x: number, y: number, floor: number): Colour | undefined {
  const { raster, background, textHeight } = scene;
  const colour = colourAt(raster, x, y);
  const reach = Math.ceil(textHeight / 2);
  let ground = background;
  for (const fill of fills) {
    if (!isOver(fill, x)) continue;
    if (distanceFromBlend(colour, background, fill.colour) < 1.5 * floor) return undefined;
    const isFill = (dx: number, dy: number): boolean =>
      distance(colourAt(raster, x + dx * reach, y + dy * reach), fill.colour) < 1.5 * floor;
    if ((isFill(0, -1) && isFill(0, 1)) || (isFill(-1, 0) && isFill(1, 0))) ground = fill.colour;
  }
  // Over a strong fill, a pixel nearer to the fill than to the page is the soft edge of a stroke.
  if (distance(ground, background) < FAINT) return ground;
  return distance(colour, ground) > FAINT * 1.2 ? background : undefined;
}
