import { type Box, centreOf, encloses, gapX, gapY, heightOf, holds, padded, turned, widthOf } from "@unchart/table";
import { type Band, type Ink, RULE, STROKE } from "./ink.ts";

/** A connected piece of ink: a letter, a part of one, or a few that touch. */
export interface Glyph {
  box: Box;
  xs: number[];
  ys: number[];
  /** The greatest contrast among its pixels. */
  peak: number;
}

/** The glyph's box in the frame of text turned by `angle`. */
export function extentOf({ box, xs, ys }: Glyph, angle: number): Box {
  if (angle === 0) return box;
  if (angle === 90) return { left: -box.bottom, top: box.left, right: -box.top, bottom: box.right };
  const [cos, sin] = turned([1, 0], angle);
  const extent = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (let i = 0; i < xs.length; i++) {
    const along = (xs[i]! + 0.5) * cos - (ys[i]! + 0.5) * sin;
    const across = (xs[i]! + 0.5) * sin + (ys[i]! + 0.5) * cos;
    extent.left = Math.min(extent.left, along - 0.5);
    extent.right = Math.max(extent.right, along + 0.5);
    extent.top = Math.min(extent.top, across - 0.5);
    extent.bottom = Math.max(extent.bottom, across + 0.5);
  }
  return extent;
}

function glyphOf({ area, width, contrast }: Ink, pixels: readonly number[]): Glyph {
  const [xs, ys] = [
    pixels.map((at) => area.left + (at % width)),
    pixels.map((at) => area.top + Math.floor(at / width)),
  ];
  const box = { left: Infinity, top: Infinity, right: 0, bottom: 0 };
  let peak = 0;
  for (let i = 0; i < xs.length; i++) {
    box.left = Math.min(box.left, xs[i]!);
    box.right = Math.max(box.right, xs[i]! + 1);
    box.top = Math.min(box.top, ys[i]!);
    box.bottom = Math.max(box.bottom, ys[i]! + 1);
    peak = Math.max(peak, contrast[pixels[i]!]!);
  }
  return { box, xs, ys, peak };
}

/** Collects and clears the piece of ink at `start`. It steps over a thin rule, which may cross a letter. */
function takePiece(strokes: Uint8Array, width: number, start: number): number[] {
  const pixels = [start];
  strokes[start] = 0;
  for (const at of pixels) {
    const x = at % width;
    for (let dy = -width; dy <= width; dy += width) {
      for (let dx = x < 2 ? 0 : -1; dx <= (x < width - 2 ? 1 : 0); dx++) {
        const next = strokes[at + dy + dx] === RULE ? at + 2 * (dy + dx) : at + dy + dx;
        if (strokes[next] !== STROKE) continue;
        strokes[next] = 0;
        pixels.push(next);
      }
    }
  }
  return pixels;
}

/** The pieces of ink that make up the band's text. Where a letter touches something else, that is cut off. */
export function glyphsIn(ink: Ink, { extent, angle }: Band): Glyph[] {
  const { area, width } = ink;
  const size = heightOf(extent);
  const room = padded(extent, 0.75 * size + 1, 0.6 * size + 1);
  const tight = { ...padded(extent, 0.05 * size + 0.5, 0.1 * size + 0.5), bottom: extent.bottom + 0.22 * size + 0.5 };
  const isWithin = (at: number): boolean =>
    holds(tight, turned([area.left + (at % width) + 0.5, area.top + Math.floor(at / width) + 0.5], angle));
  const strokes = ink.strokes.slice();
  const glyphs: Glyph[] = [];
  for (let at = strokes.indexOf(STROKE); at >= 0; at = strokes.indexOf(STROKE, at)) {
    const pixels = takePiece(strokes, width, at);
    const glyph = glyphOf(ink, pixels);
    const own = extentOf(glyph, angle);
    if (encloses(room, own)) {
      const isDot = Math.max(widthOf(own), heightOf(own)) < 0.55 * size && centreOf(own)[1] > extent.top - 0.35 * size;
      const isAlong = gapX(own, tight) < -0.4 * widthOf(own);
      const isAcross = gapY(own, extent) < (isDot && own.top < extent.top ? 0.3 * size : -0.25 * heightOf(own));
      if (isAlong && isAcross && (pixels.length > 2 || glyph.peak >= 60)) glyphs.push(glyph);
    } else {
      const kept = pixels.filter(isWithin);
      const part = glyphOf(ink, kept);
      const cut = kept.length > 0 ? extentOf(part, angle) : undefined;
      if (cut && gapY(cut, extent) < -0.45 * size && gapX(cut, extent) < -0.25 * size) glyphs.push(part);
    }
  }
  return glyphs;
}
