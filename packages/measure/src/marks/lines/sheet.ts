import { type Box, type Colour, grow } from "@unchart/table";
import { blend, colourAt, distance, distanceAt, distanceFromBlend } from "../../pixels/colour.ts";
import { emptyMask, fillBox, type Size, wholePixels } from "../../pixels/mask.ts";
import type { Scene } from "../../scene.ts";
import { type Fill, findFills } from "./fills.ts";
import { findRules, type Rule } from "./rules.ts";

/** The strokes and markers of a plot, lifted off whatever lies behind them. Arrays have an entry per pixel. */
export interface Sheet extends Size {
  area: Box;
  textHeight: number;
  /** True when compression or a scanner has left speckle around the ink and smeared its colour. */
  noisy: boolean;
  /** Three numbers a pixel: its colour less the backdrop's. */
  tint: Int16Array;
  /** The size of the tint. */
  strength: Uint16Array;
  /** 1 in the body of a stroke, without its soft edge. */
  ink: Uint8Array;
  /** 1 where a stroke could pass unseen: under text, an axis or an error bar. */
  veil: Uint8Array;
  /** 1 on what is plainly no data: rules, frames, and shading that spans the plot. */
  furniture: Uint8Array;
  /** The pixels that have a tint. */
  pixels: number[];
}

/** A rule or a fill with less contrast than this cannot hide a stroke. */
const FAINT = 110;

export function liftSheet(scene: Scene): Sheet {
  const { raster, background, textHeight } = scene;
  const area = wholePixels(raster, grow(scene.plot, 0.6 * textHeight));
  const contrast = contrastIn(scene, area);
  const sheet = blankSheet(raster, area, textHeight, isNoisy(contrast, raster, area));
  const floor = floorOf(sheet);
  const rows = findRules(scene, contrast, area, false);
  const columns = findRules(scene, contrast, area, true);
  const fills = findFills(scene, contrast, area);
  const covered = emptyMask(raster);
  const wordBoxes = new Set(scene.words.map(({ box }) => JSON.stringify(box)));
  for (const box of scene.covered) if (!wordBoxes.has(JSON.stringify(box))) fillBox(covered, raster, grow(box, 1));
  for (let y = area.top; y < area.bottom; y++) {
    const fillsInRow = fills.filter(({ box }) => y >= box.top && y < box.bottom);
    for (let x = area.left, at = y * raster.width + x; x < area.right; x++, at++) {
      if (covered[at]) sheet.veil[at] = 1;
      if (covered[at] || contrast[at]! < floor) continue;
      const colour = colourAt(raster, x, y);
      const rule = rows[y] || columns[x] ? strongerOf(rows[y], columns[x]) : undefined;
      if (rule && isRuleInk(colour, background, rule, floor)) {
        sheet.furniture[at] = 1;
        if (rule.contrast > FAINT) sheet.veil[at] = 1;
        continue;
      }
      const ground = fillsInRow.length > 0 ? groundAmong(scene, fillsInRow, x, y, floor) : background;
      if (ground)
        addTint(
          sheet,
          at,
          colour,
          rule?.solid && rule.contrast < FAINT && ground === background ? rule.colour : ground,
        );
    }
  }
  markInk(sheet);
  for (const { box, colour } of fills) {
    if (distance(colour, background) < FAINT && spans(box, scene.plot)) fillBox(sheet.furniture, raster, box);
  }
  for (const at of sheet.pixels) sheet.furniture[at] = 0;
  return sheet;
}

/** A sheet of one small box on a plain ground, such as a legend's swatch, tinted as it would be in the plot. */
export function liftBox({ raster, background }: Scene, like: Sheet, box: Box, ground: Colour): Sheet {
  const { left, top, right, bottom } = wholePixels(raster, box);
  const size = { width: right - left, height: bottom - top };
  const sheet = blankSheet(
    size,
    { left: 0, top: 0, right: size.width, bottom: size.height },
    like.textHeight,
    like.noisy,
  );
  for (let y = top, at = 0; y < bottom; y++) {
    for (let x = left; x < right; x++, at++) addTint(sheet, at, colourAt(raster, x, y), ground);
  }
  markInk(sheet);
  const cover = sheet.pixels.map((at) => sheet.strength[at]! / strongestAround(sheet, at));
  sheet.pixels.forEach((at, index) => {
    const tint = sheet.tint.subarray(3 * at, 3 * at + 3);
    tint.set(ground.map((value, channel) => tint[channel]! + cover[index]! * (value - background[channel]!)));
    sheet.strength[at] = Math.hypot(...tint);
  });
  return sheet;
}

export function pixelAt({ width }: Size, x: number, y: number): number {
  return Math.floor(y) * width + Math.floor(x);
}

export function strongestAround({ strength, width }: Sheet, at: number): number {
  const beside = Math.max(strength[at - 1] ?? 0, strength[at + 1] ?? 0);
  return Math.max(strength[at]!, beside, strength[at - width] ?? 0, strength[at + width] ?? 0);
}

/** Takes a pixel out of the ink, leaving a veil in its place. */
export function veilPixel(sheet: Sheet, at: number): void {
  sheet.ink[at] = 0;
  sheet.strength[at] = 0;
  sheet.veil[at] = 1;
}

function blankSheet({ width, height }: Size, area: Box, textHeight: number, noisy: boolean): Sheet {
  const count = width * height;
  const [ink, veil] = [new Uint8Array(count), new Uint8Array(count)];
  const [tint, strength] = [new Int16Array(3 * count), new Uint16Array(count)];
  return {
    width,
    height,
    area,
    textHeight,
    noisy,
    tint,
    strength,
    ink,
    veil,
    furniture: new Uint8Array(count),
    pixels: [],
  };
}

function spans(box: Box, plot: Box): boolean {
  return (box.top <= plot.top && box.bottom >= plot.bottom) || (box.left <= plot.left && box.right >= plot.right);
}

function floorOf({ noisy }: Sheet): number {
  return noisy ? 22 : 12;
}

function contrastIn({ raster, background }: Scene, { left, top, right, bottom }: Box): Uint8Array {
  const { rgb, width } = raster;
  const [red, green, blue] = background;
  const contrast = emptyMask(raster);
  for (let y = top; y < bottom; y++) {
    for (let at = y * width + left, end = y * width + right; at < end; at++) {
      if (rgb[3 * at] === red && rgb[3 * at + 1] === green && rgb[3 * at + 2] === blue) continue;
      contrast[at] = Math.min(255, distanceAt(raster, at, background));
    }
  }
  return contrast;
}

/** In a clean picture the backdrop a few pixels above a stroke is perfectly even. */
function isNoisy(contrast: Uint8Array, { width }: Size, area: Box): boolean {
  let [edges, rough] = [0, 0];
  for (let y = area.top + 6; y < area.bottom; y++) {
    for (let at = y * width + area.left + 1, end = y * width + area.right; at < end; at += 3) {
      if (contrast[at]! < 80 || contrast[at - width]! >= 80) continue;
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
    if (x < fill.box.left || x >= fill.box.right) continue;
    if (distanceFromBlend(colour, background, fill.colour) < 1.5 * floor) return undefined;
    const isFill = (dx: number, dy: number): boolean =>
      distance(colourAt(raster, x + dx * reach, y + dy * reach), fill.colour) < 1.5 * floor;
    if ((isFill(0, -1) && isFill(0, 1)) || (isFill(-1, 0) && isFill(1, 0))) ground = fill.colour;
  }
  // Over a strong fill, a pixel nearer to the fill than to the page is the soft edge of a stroke.
  if (distance(ground, background) < FAINT) return ground;
  return distance(colour, ground) > FAINT * 1.2 ? background : undefined;
}

function addTint(sheet: Sheet, at: number, colour: Colour, ground: Colour): void {
  const strength = distance(colour, ground);
  if (strength < floorOf(sheet)) return;
  for (let channel = 0; channel < 3; channel++) sheet.tint[3 * at + channel] = colour[channel]! - ground[channel]!;
  sheet.strength[at] = strength;
  sheet.pixels.push(at);
}

function markInk(sheet: Sheet): void {
  const { strength, width, noisy } = sheet;
  const least = 2 * floorOf(sheet);
  const near = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  // Compression rings for a few pixels around a strong edge.
  const far = noisy ? near.flatMap((step) => [2 * step, 3 * step]) : [];
  for (const at of sheet.pixels) {
    const own = strength[at]!;
    if (own < least || near.some((step) => 0.35 * strength[at + step]! > own)) continue;
    if (!far.some((step) => 0.22 * strength[at + step]! > own)) sheet.ink[at] = 1;
  }
}
