import { type Colour, grow, listOf, mean, median, type Position, quantile } from "@unchart/table";
import { chroma, colourAt, coloursIn, medianColour } from "../../pixels/colour.ts";
import type { LegendEntry, Scene } from "../../scene.ts";
import { findHoles } from "./holes.ts";
import { centreMarker } from "./markers.ts";
import { angleBetween, hueAt, hueSpread, meanHue, unit } from "./pens.ts";
import { isBare, type Section, sectionsAlong, stretchesOf, strokeWidthOf } from "./sections.ts";
import { liftBox, pixelAt, type Sheet } from "./sheet.ts";

/** What tells one series from another. A swatch may show only a part of it. */
export interface Style {
  hue?: Colour;
  /** A second opinion on the hue, for a series whose markers and stroke differ. */
  otherHue?: Colour;
  /** The strength of the stroke's ink. */
  tone?: number;
  stroke?: StrokeStyle;
  /** Null for a line that is known to have no markers. */
  marker?: MarkerStyle | null;
}

interface StrokeStyle {
  /** Width times strength, which blur leaves unchanged. */
  weight: number;
  /** The share of the length that is inked. */
  duty: number;
  /** The lengths of the shorter and the longer dashes, where whole ones can be seen. */
  dashes?: [short: number, long: number];
  length: number;
}

export interface MarkerStyle {
  radius: number;
  /** Tints on a square grid around the centre. */
  patch: Float32Array;
}

const PATCH_REACH = 6;
const PATCH_SIDE = 2 * PATCH_REACH + 1;

export function strokeStyle(sheet: Sheet, sections: Section[], strokeWidth: number): Style {
  const seen = sections.filter((section) => section.state === "blank" || isBare(section, strokeWidth));
  const bare = seen.filter(({ state }) => state === "inked");
  if (bare.length < 3) return {};
  const tone = median(
    bare
      .map(({ peak }) => peak)
      .sort((a, b) => b - a)
      .slice(0, Math.ceil(0.7 * bare.length)),
  );
  const isFaded = ({ state, peak }: Section): boolean => state === "blank" || (state === "inked" && peak < 0.5 * tone);
  const cores = bare.filter((section) => !isFaded(section));
  const dashes = stretchesOf(sections, (section) => !isFaded(section))
    .slice(0, -1)
    .filter((dash) => dash.every((section) => isBare(section, strokeWidth)))
    .map(({ length }) => length + 1);
  const duty = cores.length / seen.length;
  return {
    hue: meanHue(cores.map(({ at }) => hueAt(sheet, pixelAt(sheet, ...at)))),
    tone,
    stroke: {
      weight: median(cores.map(({ width, peak }) => width * peak)),
      duty,
      dashes: dashes.length > 0 && duty < 0.95 ? [quantile(dashes, 0.2), quantile(dashes, 0.8)] : undefined,
      length: seen.length,
    },
  };
}

/** The markers' median picture, in which the strokes that join them cancel out. */
export function markerStyle(sheet: Sheet, centres: Position[], radius: number): MarkerStyle {
  const few = centres.filter((_, index) => index % Math.ceil(centres.length / 7) === 0);
  const patches = few.map((centre) => patchAt(sheet, centre));
  const patch = patches[0]!;
  const values = new Float32Array(patches.length);
  for (let index = 0; patches.length > 1 && index < patch.length; index++) {
    for (let one = 0; one < patches.length; one++) values[one] = patches[one]![index]!;
    if (values.some(Boolean)) patch[index] = values.sort()[values.length >> 1]!;
  }
  return { radius, patch };
}

function patchStep({ textHeight }: Sheet): number {
  return Math.max(1, textHeight / 9);
}

function patchAt(sheet: Sheet, [x, y]: Position): Float32Array {
  const { tint, strength, width } = sheet;
  const patch = new Float32Array(3 * PATCH_SIDE ** 2);
  for (let cell = 0; cell < PATCH_SIDE ** 2; cell++) {
    const across = x - 0.5 + ((cell % PATCH_SIDE) - PATCH_REACH) * patchStep(sheet);
    const down = y - 0.5 + (Math.floor(cell / PATCH_SIDE) - PATCH_REACH) * patchStep(sheet);
    for (let corner = 0; corner < 4; corner++) {
      const [column, row] = [Math.floor(across) + (corner & 1), Math.floor(down) + (corner >> 1)];
      const at = row * width + column;
      if (column < 0 || column >= width || !strength[at]) continue;
      const weight = (1 - Math.abs(across - column)) * (1 - Math.abs(down - row));
      for (let channel = 0; channel < 3; channel++) patch[3 * cell + channel]! += weight * tint[3 * at + channel]!;
    }
  }
  return patch;
}

export function swatchStyle(scene: Scene, like: Sheet, entry: LegendEntry): Style {
  const box = grow(entry.swatch, 2);
  const rim = [box.top, box.bottom - 1].flatMap((top) => coloursIn(scene.raster, { ...box, top, bottom: top + 1 }));
  const ground = medianColour([...rim, colourAt(scene.raster, box.left, box.top)]);
  const tint = entry.colour.map((value, channel) => value - scene.background[channel]!) as Colour;
  const plain: Style = { hue: unit(tint), tone: Math.hypot(...tint) };
  const sheet = liftBox(scene, like, box, ground);
  const inked = sheet.pixels.filter((at) => sheet.ink[at]);
  if (inked.length < 3) return plain;
  const xs = inked.map((at) => at % sheet.width);
  const [left, right] = [Math.min(...xs), Math.max(...xs) + 1];
  const ys = inked.map((at) => Math.floor(at / sheet.width) + 0.5);
  const [top, bottom] = [Math.min(...ys) - 0.5, Math.max(...ys) + 0.5];
  if (right - left < 1.5 * (bottom - top)) {
    const centre: Position = [mean(xs) + 0.5, mean(ys)];
    const marker = markerStyle(sheet, [centre], (bottom - top) / 2);
    if (entry.shape !== "patch") return { ...plain, marker };
    // A filled square may stand for any marker of its colour. An open one has no colour but that of its rim.
    return plain.tone! < 30 ? { hue: meanHue(inked.map((at) => hueAt(sheet, at))), marker } : plain;
  }
  if (entry.shape === "patch") return plain;
  const stroke = { sheet, holes: findHoles(sheet), share: new Uint8Array(sheet.ink.length).fill(255) };
  const sections = sectionsAlong(stroke, [
    [left + 0.5, median(ys)],
    [right, median(ys)],
  ]);
  const strokeWidth = strokeWidthOf(sections);
  const heights = listOf(sheet.width, (x) => {
    const column = ys.filter((_, index) => xs[index] === x);
    return column.length > 0 ? Math.max(...column) - Math.min(...column) + 1 : 0;
  });
  const thinnest = quantile(heights.filter(Boolean), 0.2);
  const bulge = stretchesOf(
    heights.map((_, x) => x),
    (x) => heights[x]! > 1.2 * thinnest + 1,
  ).sort((a, b) => b.length - a.length)[0];
  const radius = (bottom - top) / 2;
  const marker =
    bulge && bulge.length >= 2
      ? markerStyle(sheet, [centreMarker(stroke, [mean(bulge) + 0.5, median(ys)], radius).centre], radius)
      : null;
  return { ...plain, otherHue: vividHue(sheet, inked), ...strokeStyle(sheet, sections, strokeWidth), marker };
}

/** The hue of the most colourful ink, which the dark edges of markers do not dull. */
function vividHue(sheet: Sheet, inked: number[]): Colour {
  const vividness = (at: number): number => chroma([...sheet.tint.subarray(3 * at, 3 * at + 3)] as Colour);
  const vivid = inked.toSorted((a, b) => vividness(b) - vividness(a)).slice(0, Math.ceil(inked.length / 6));
  return meanHue(vivid.map((at) => hueAt(sheet, at)));
}

/** About 1 for each plain difference between two styles, and 0 where they agree on all that both show. */
export function difference(sheet: Sheet, a: Style, b: Style): number {
  const apart = (ours?: Colour, theirs?: Colour): number =>
    ours && theirs ? Math.min(4, Math.max(0, angleBetween(ours, theirs) / hueSpread(sheet) - 0.4)) : 4;
  const crossed = Math.min(apart(a.otherHue, b.hue), apart(a.hue, b.otherHue), apart(a.otherHue, b.otherHue));
  let total = a.hue && b.hue ? Math.min(apart(a.hue, b.hue), crossed + 1) : 0;
  if (a.tone && b.tone) total += 1.5 * Math.min(1, ratioOf(a.tone, b.tone));
  if (a.stroke && b.stroke) {
    const sure = Math.min(1, Math.min(a.stroke.length, b.stroke.length) / (1.2 * sheet.textHeight));
    total += Math.min(1, ratioOf(a.stroke.weight, b.stroke.weight));
    total += sure * Math.min(1.5, 4 * Math.abs(a.stroke.duty - b.stroke.duty));
    const [ours, theirs] = [a.stroke.dashes, b.stroke.dashes];
    if (ours && theirs) total += sure * Math.min(1, 0.6 * (ratioOf(ours[0], theirs[0]) + ratioOf(ours[1], theirs[1])));
    else if (ours || theirs) total += sure * 0.5;
  }
  if (a.marker && b.marker) total += markerDifference(sheet, a.marker, b.marker);
  else if (a.marker !== undefined && b.marker !== undefined && a.marker !== b.marker) total += 1;
  return total;
}

function ratioOf(a: number, b: number): number {
  return Math.abs(Math.log(a / b));
}

export function markerDifference(sheet: Sheet, a: MarkerStyle, b: MarkerStyle): number {
  const [near, far] = [Math.min(a.radius, b.radius), Math.max(a.radius, b.radius)].map(
    (size) => size / patchStep(sheet),
  );
  let [apart, energy] = [0, 0];
  for (let cell = 0; cell < PATCH_SIDE ** 2; cell++) {
    const [dx, dy] = [(cell % PATCH_SIDE) - PATCH_REACH, Math.floor(cell / PATCH_SIDE) - PATCH_REACH];
    const isOnSwatchLine = Math.abs(dy) <= 1 && Math.abs(dx) > 0.6 * near!;
    if (isOnSwatchLine || dx * dx + dy * dy > (1.3 * far! + 0.5) ** 2) continue;
    for (let at = 3 * cell; at < 3 * cell + 3; at++) {
      apart += (a.patch[at]! - b.patch[at]!) ** 2;
      energy += a.patch[at]! ** 2 + b.patch[at]! ** 2;
    }
  }
  return Math.min(2, 3 * Math.sqrt(apart / (energy || 1)));
}
