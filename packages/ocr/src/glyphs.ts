import { type Box, type Colour, heightOf, type Position, widthOf } from "@unchart/table";
import { gapX, gapY } from "./boxes.ts";
import { groundAt, type Ink, RULE } from "./ink.ts";

/** A connected piece of ink small enough to be a letter, or a few letters that touch. */
export interface Glyph {
  box: Box;
  xs: number[];
  ys: number[];
  /** The colour at the heart of its strokes. */
  colour: Colour;
  ground: Colour;
  /** The greatest contrast among its pixels. */
  peak: number;
  /** `DARK` or `LIGHT`. */
  tone: number;
  /** The side of the largest square that fits inside it. */
  thickness: number;
  touchesRule: boolean;
}

/** From the picture into the frame of text turned by `angle`, where x runs along the line and y down across it. */
export function turned([x, y]: Position, angle: number): Position {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  return [x * cos - y * sin, x * sin + y * cos];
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

function thicknessOf(xs: number[], ys: number[], box: Box): number {
  const stride = widthOf(box) + 1;
  const squares = new Uint16Array(stride * (heightOf(box) + 1));
  for (let i = 0; i < xs.length; i++) squares[(ys[i]! - box.top + 1) * stride + xs[i]! - box.left + 1] = 1;
  let largest = 1;
  for (let at = stride + 1; at < squares.length; at++) {
    if (squares[at] === 0) continue;
    squares[at] = 1 + Math.min(squares[at - 1]!, squares[at - stride]!, squares[at - stride - 1]!);
    largest = Math.max(largest, squares[at]!);
  }
  return largest;
}

/** Makes a glyph of these pixels. */
export function glyphOf(ink: Ink, xs: number[], ys: number[], touchesRule: boolean): Glyph {
  const { width, rgb } = ink.raster;
  const box = { left: Infinity, top: Infinity, right: 0, bottom: 0 };
  let peak = 0;
  for (let i = 0; i < xs.length; i++) {
    box.left = Math.min(box.left, xs[i]!);
    box.right = Math.max(box.right, xs[i]! + 1);
    box.top = Math.min(box.top, ys[i]!);
    box.bottom = Math.max(box.bottom, ys[i]! + 1);
    peak = Math.max(peak, ink.contrast[ys[i]! * width + xs[i]!]!);
  }
  const total: Colour = [0, 0, 0];
  let count = 0;
  for (let i = 0; i < xs.length; i++) {
    const at = ys[i]! * width + xs[i]!;
    if (ink.contrast[at]! < 0.8 * peak) continue;
    for (let channel = 0; channel < 3; channel++) total[channel]! += rgb[3 * at + channel]!;
    count++;
  }
  const colour = total.map((channel) => Math.round(channel / count)) as Colour;
  const [ground, tone] = [groundAt(ink, xs[0]!, ys[0]!), ink.strokes[ys[0]! * width + xs[0]!]!];
  return { box, xs, ys, colour, ground, peak, tone, thickness: thicknessOf(xs, ys, box), touchesRule };
}

/** Collects and clears the piece of ink at `start`. It steps over a thin rule, which may cross a letter. */
function takePiece(strokes: Uint8Array, width: number, start: number): [number[], number[], boolean] {
  const height = strokes.length / width;
  const tone = strokes[start];
  const [xs, ys] = [[start % width], [Math.floor(start / width)]];
  let touchesRule = false;
  const take = (x: number, y: number): number => {
    const found = x < 0 || y < 0 || x >= width || y >= height ? 0 : strokes[y * width + x]!;
    if (found !== tone) return found;
    strokes[y * width + x] = 0;
    xs.push(x);
    ys.push(y);
    return found;
  };
  strokes[start] = 0;
  for (let i = 0; i < xs.length; i++) {
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) {
        if (take(xs[i]! + dx, ys[i]! + dy) !== RULE) continue;
        touchesRule = true;
        take(xs[i]! + 2 * dx, ys[i]! + 2 * dy);
      }
    }
  }
  return [xs, ys, touchesRule];
}

/** A tick mark, or what is left of a frame once its long sides are gone. */
function isStub({ box, thickness, touchesRule }: Glyph): boolean {
  const [short, long] = [Math.min(widthOf(box), heightOf(box)), Math.max(widthOf(box), heightOf(box))];
  return touchesRule && (short <= thickness + 1 || (short <= 3 && long >= 2 * short && widthOf(box) > short));
}

/** An outline of the opposite tone, drawn round letters to lift them off a bar. */
function isHalo(glyph: Glyph, others: readonly Glyph[]): boolean {
  const inside = others.filter(
    ({ box, tone }) =>
      tone !== glyph.tone && gapX(box, glyph.box) <= -widthOf(box) && gapY(box, glyph.box) <= -heightOf(box),
  );
  return inside.some(({ box, peak }) => heightOf(box) >= 0.5 * heightOf(glyph.box) && peak > 0.4 * glyph.peak);
}

// A picture with more pieces than this is a photograph or a texture; its smallest pieces go first.
const MOST_GLYPHS = 4000;

export function findGlyphs(ink: Ink): Glyph[] {
  const { width, height } = ink.raster;
  const strokes = ink.strokes.slice();
  const largest = Math.max(40, Math.sqrt(width * height) / 7);
  const glyphs: Glyph[] = [];
  for (let at = 0; at < strokes.length; at++) {
    if (strokes[at] === 0 || strokes[at] === RULE) continue;
    const [xs, ys, touchesRule] = takePiece(strokes, width, at);
    if (xs.length > largest ** 2 || (xs.length <= 2 && ink.contrast[at]! < 60)) continue;
    const glyph = glyphOf(ink, xs, ys, touchesRule);
    const sides = [widthOf(glyph.box), heightOf(glyph.box)];
    if (Math.min(...sides) <= largest && Math.max(...sides) <= 3 * largest && !isStub(glyph)) glyphs.push(glyph);
  }
  const kept = glyphs.sort((a, b) => b.xs.length - a.xs.length).slice(0, MOST_GLYPHS);
  const byTone = [0, 1, 2].map((tone) => kept.filter((glyph) => glyph.tone !== tone && heightOf(glyph.box) >= 5));
  return kept.filter((glyph) => !isHalo(glyph, byTone[glyph.tone]!));
}
