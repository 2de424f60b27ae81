import { areaOf, type Box, encloses, grow, heightOf, type Raster, sum, type Word, widthOf } from "@unchart/table";
import { inkOf, type Plane, paperToneOf, profileOf, tonesOf } from "./ink.ts";
import { type Label, labelOf, labelsOf } from "./labels.ts";
import { longestRunOf, maskOf, type Piece, piecesOf, pixelIn } from "./pieces.ts";

/** In pixels of a sheet: about 30 points on A4. */
export const LARGEST_GLYPH = 64;
const SMALLEST_GLYPH = 5;

/** A stretch of one tone, bounded by ink: the paper, a table's cell, a bar. */
export interface Patch {
  box: Box;
  /** The share of the box that it covers. */
  fullness: number;
  /** False when it has the paper's tone. */
  filled: boolean;
}

/** A rendered page, taken apart. */
export interface Sheet {
  raster: Raster;
  labels: Label[];
  /** What is too large to be text: frames, rules, curves, photos. */
  graphics: Box[];
  /** What is small but no text: dashes, markers, the swatches of a legend. */
  keys: Box[];
  patches: Patch[];
  /** The ink of all but text. */
  drawing: Plane;
  /** All ink but that of the text layer. */
  ink: Plane;
}

function isSolid({ box }: Piece, { width, values }: Plane): boolean {
  if (Math.min(widthOf(box), heightOf(box)) < 7 || heightOf(box) > 2 * widthOf(box)) return false;
  const middle = values[((box.top + box.bottom) >> 1) * width + ((box.left + box.right) >> 1)]!;
  let alike = 0;
  for (let y = box.top + 1; y < box.bottom - 1; y++) {
    for (let x = box.left + 1; x < box.right - 1; x++) if (Math.abs(values[y * width + x]! - middle) < 16) alike++;
  }
  return alike > 0.8 * areaOf(grow(box, -1));
}

function kindOf(piece: Piece, tones: Plane): "graphic" | "key" | "glyph" {
  const [width, height] = [widthOf(piece.box), heightOf(piece.box)];
  if (height > LARGEST_GLYPH) return "graphic";
  // Letters that touch make a piece as long as their word, but one that every row crosses many times.
  const crossings = piece.runs.length / 2;
  const isWord = height >= SMALLEST_GLYPH && crossings > 0.6 * width && piece.area > 0.25 * width * height;
  if (width > LARGEST_GLYPH) return isWord ? "glyph" : "graphic";
  const isStroke = !isWord && width > 3 * height && longestRunOf(piece) > Math.max(12, 0.35 * width);
  return isStroke || isSolid(piece, tones) ? "key" : "glyph";
}

/** Text that is clipped away or painted over is still in the text layer. */
function isShown({ box }: Word, ink: Plane): boolean {
  const columns = profileOf(ink, box, "across");
  const rows = profileOf(ink, box, "down");
  const inked = (profile: number[]): number => profile.filter(Boolean).length / profile.length;
  return inked(columns) > 0.4 && inked(rows) > 0.4 && sum(rows) > 0.02 * areaOf(box);
}

function outside(words: readonly Word[], pieces: readonly Piece[]): Piece[] {
  const boxes = words.map(({ box }) => grow(box, 2.5));
  return pieces.filter(({ box }) => !boxes.some((word) => encloses(word, box)));
}

function patchesOf(ink: Plane, tones: Plane): Patch[] {
  const paper = paperToneOf(tones);
  return piecesOf(ink, 0)
    .filter(({ area }) => area >= 12)
    .map((piece) => ({
      box: piece.box,
      fullness: piece.area / areaOf(piece.box),
      filled: Math.abs(tones.values[pixelIn(piece)]! - paper) > 16,
    }));
}

/** `words` are the text layer, in the raster's pixels. */
export function sheetOf(raster: Raster, words: readonly Word[]): Sheet {
  const tones = tonesOf(raster);
  const ink = inkOf(tones);
  const shown = words.filter((word) => isShown(word, ink));
  const pieces = outside(shown, piecesOf(ink, 1));
  const kinds = { graphic: [] as Piece[], key: [] as Piece[], glyph: [] as Piece[] };
  for (const piece of pieces) kinds[kindOf(piece, tones)].push(piece);
  const runs = labelsOf(kinds.glyph.filter(({ area }) => area > 1));
  const isDashedRule = ({ box, size }: Label): boolean =>
    size < SMALLEST_GLYPH && Math.max(widthOf(box), heightOf(box)) > LARGEST_GLYPH;
  const thin = kinds.glyph.filter(({ box }) => Math.min(widthOf(box), heightOf(box)) <= 3);
  return {
    raster,
    labels: [...shown.map(labelOf), ...runs.filter(({ size }) => size >= SMALLEST_GLYPH)],
    graphics: [...kinds.graphic, ...runs.filter(isDashedRule)].map(({ box }) => box),
    keys: kinds.key.map(({ box }) => box),
    patches: patchesOf(ink, tones),
    drawing: maskOf(ink, [...kinds.graphic, ...kinds.key, ...thin]),
    ink: maskOf(ink, pieces),
  };
}

/** The panel, table cell or page that the box lies on. */
export function groundOf(box: Box, { patches, raster }: Sheet): Box {
  const grounds = patches
    .map((patch) => patch.box)
    .filter((ground) => encloses(grow(ground, 2), box) && areaOf(ground) > areaOf(box));
  const page = { left: 0, top: 0, right: raster.width, bottom: raster.height };
  const smallest = grounds.reduce((best, ground) => (areaOf(ground) < areaOf(best) ? ground : best), page);
  return encloses(grow(smallest, 3), page) ? page : smallest;
}
