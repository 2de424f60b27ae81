import { type Colour, median, type Raster } from "@unchart/table";
import { findGround, type Ground } from "./ground.ts";

/** A picture taken apart into what is drawn and what it is drawn on. */
export interface Ink {
  raster: Raster;
  ground: Ground;
  /** How far each pixel stands out from its ground, from 0 to 255. */
  contrast: Uint8Array;
  /** `DARK` or `LIGHT` where a pixel is clearly part of a stroke, `RULE` on long straight lines and edges, else 0. */
  strokes: Uint8Array;
}

export const DARK = 1;
export const LIGHT = 2;
export const RULE = 3;

const FAINTEST = 34;
const SHARE_OF_PEAK = 0.42;
const SHORTEST_SIDE = 14;

/** Brightness counts in full and hue in part, since JPEG smears hue. Negative when the pixel is the darker. */
export function contrastWith(rgb: Uint8Array, pixel: number, ground: Colour): number {
  const red = rgb[3 * pixel]! - ground[0];
  const green = rgb[3 * pixel + 1]! - ground[1];
  const blue = rgb[3 * pixel + 2]! - ground[2];
  const light = (77 * red + 150 * green + 29 * blue) >> 8;
  const size = Math.max(Math.abs(light), (5 * Math.max(Math.abs(red), Math.abs(green), Math.abs(blue))) >> 3);
  return light < 0 ? -size : size;
}

/** Keeps what is strong for its surroundings, so that faint text counts and a faint line behind dark text does not. */
function dropFringes(strokes: Uint8Array, contrast: Uint8Array, width: number): void {
  const height = strokes.length / width;
  for (let at = 0; at < strokes.length; at++) {
    if (strokes[at] === 0 || contrast[at]! >= SHARE_OF_PEAK * 255) continue;
    const [x, y] = [at % width, Math.floor(at / width)];
    let peak = 0;
    for (let row = Math.max(y - 2, 0); row <= Math.min(y + 2, height - 1); row++) {
      for (let column = Math.max(x - 2, 0); column <= Math.min(x + 2, width - 1); column++) {
        peak = Math.max(peak, contrast[row * width + column]!);
      }
    }
    if (contrast[at]! < SHARE_OF_PEAK * peak) strokes[at] = 0;
  }
}

/** The pixels of every level or upright run of at least `shortest` stroke pixels. */
function runsOf(strokes: Uint8Array, width: number, shortest: number, upright: boolean): number[][] {
  const step = upright ? width : 1;
  const runs: number[][] = [];
  for (let at = 0; at < strokes.length; at++) {
    if (strokes[at] === 0) continue;
    const isStart = upright ? at < width || strokes[at - width] === 0 : at % width === 0 || strokes[at - 1] === 0;
    if (!isStart) continue;
    const limit = upright ? strokes.length : at - (at % width) + width;
    let end = at;
    while (end < limit && strokes[end] !== 0) end += step;
    if (end - at < shortest * step) continue;
    const run: number[] = [];
    for (let on = at; on < end; on += step) run.push(on);
    runs.push(run);
  }
  return runs;
}

/** The pixels of thin lines, less the stronger ink that lies on them. Dropping fringes breaks such a line beside dark ink. */
function thinLinesOf(strokes: Uint8Array, contrast: Uint8Array, width: number, shortest: number): number[] {
  return [false, true].flatMap((upright) =>
    runsOf(strokes, width, shortest, upright).flatMap((run) => {
      const aside = upright ? 2 : 2 * width;
      const bare = run.filter((at) => !strokes[at - aside] && !strokes[at + aside]);
      if (bare.length < 0.35 * run.length) return [];
      const usual = median(bare.map((at) => contrast[at]!));
      return run.filter((at) => contrast[at]! <= 1.5 * usual);
    }),
  );
}

/** Marks long runs as rules, and the short sides of a frame, which run from one rule to another. */
function markRules(strokes: Uint8Array, width: number, shortest: number): void {
  for (const run of runsOf(strokes, width, shortest, false)) for (const at of run) strokes[at] = RULE;
  for (const run of runsOf(strokes, width, SHORTEST_SIDE, true)) {
    const isSide = strokes[run[0]!] === RULE && strokes[run.at(-1)!] === RULE;
    if (isSide || run.length >= shortest) for (const at of run) strokes[at] = RULE;
  }
}

function areUnlike({ owner, colours }: Ground, at: number, next: number): boolean {
  if (owner[at] === undefined || owner[next] === undefined || owner[at] === owner[next]) return false;
  const [one, other] = [colours[owner[at]!]!, colours[owner[next]!]!];
  return one.some((channel, index) => Math.abs(channel - other[index]!) > 2 * FAINTEST);
}

/** Marks what shows of an axis or a grid line between two bars. */
function markLinks(strokes: Uint8Array, ground: Ground, width: number): void {
  for (const [step, aside] of [
    [1, width],
    [width, 1],
  ] as const) {
    for (const run of runsOf(strokes, width, SHORTEST_SIDE, step > 1)) {
      const middle = run[run.length >> 1]!;
      const endsAtBar = (end: number): boolean =>
        [-2, 2].some((shift) => areUnlike(ground, middle + shift * aside, end + shift * aside));
      const isThin = run.filter((at) => !strokes[at - 2 * aside] && !strokes[at + 2 * aside]).length > 0.6 * run.length;
      if (isThin && endsAtBar(run[0]! - 2 * step) && endsAtBar(run.at(-1)! + 2 * step))
        for (const at of run) strokes[at] = RULE;
    }
  }
}

/** Where two grounds meet, the blend of their colours or an outline would pass for a stroke. */
function markSeams(strokes: Uint8Array, ground: Ground, width: number): void {
  const meets = (at: number, next: number): boolean => areUnlike(ground, at, next);
  for (let at = 0; at < strokes.length; at++) {
    if (strokes[at] === 0) continue;
    if (meets(at, at - 1) || meets(at, at + 1) || meets(at, at - width) || meets(at, at + width)) strokes[at] = RULE;
  }
}

export function findInk(raster: Raster): Ink {
  const { width, height, rgb } = raster;
  const ground = findGround(raster);
  const { colours, owner } = ground;
  const contrast = new Uint8Array(width * height);
  const strokes = new Uint8Array(width * height);
  for (let at = 0; at < contrast.length; at++) {
    const colour = colours[owner[at]!]!;
    if (rgb[3 * at] === colour[0] && rgb[3 * at + 1] === colour[1] && rgb[3 * at + 2] === colour[2]) continue;
    const signed = contrastWith(rgb, at, colour);
    contrast[at] = Math.abs(signed);
    if (contrast[at]! >= FAINTEST) strokes[at] = signed < 0 ? DARK : LIGHT;
  }
  const shortestRule = Math.max(36, Math.sqrt(width * height) / 12);
  const thinLines = thinLinesOf(strokes, contrast, width, shortestRule);
  dropFringes(strokes, contrast, width);
  markRules(strokes, width, shortestRule);
  for (const at of thinLines) if (strokes[at] !== 0) strokes[at] = RULE;
  markLinks(strokes, ground, width);
  markSeams(strokes, ground, width);
  return { raster, ground, contrast, strokes };
}

export function groundAt({ raster, ground }: Ink, x: number, y: number): Colour {
  const column = Math.min(Math.max(Math.floor(x), 0), raster.width - 1);
  const row = Math.min(Math.max(Math.floor(y), 0), raster.height - 1);
  return ground.colours[ground.owner[row * raster.width + column]!]!;
}
