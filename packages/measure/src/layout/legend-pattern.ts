import { type Glyph, gapX, letterHeightOf } from "@unchart/ocr";
import { type Colour, centreOf, quantile, widthOf } from "@unchart/table";
import { chroma, distance } from "../pixels/colour.ts";
import { middleOf, type Span } from "./lattice.ts";
import type { Entry } from "./legend-entries.ts";
import { colourOfText, type Page, peakOf } from "./page.ts";
import { isOfSize, isTwin, type Strip, type Swatch, stripOf } from "./swatch.ts";

/** How one legend sets its entries, which lets one entry that was found show the rest. */
export interface Pattern {
  page: Page;
  glyphs: readonly Glyph[];
  model: Entry;
  height: number;
  ink: Colour;
  /** Where a swatch lies, from the start of its name. */
  window: Span;
}

/** A swatch, and where its name starts. */
export interface Slot extends Swatch {
  strip: Strip;
  start: number;
}

function startOf({ lines }: Entry): number {
  return lines[0]!.box.left;
}

export function isInRow(a: Slot, b: Slot): boolean {
  return Math.abs(a.strip.middle - b.strip.middle) < 0.8 * a.strip.height;
}

export function slotOf({ raster }: Page, { lines, ...swatch }: Entry): Slot {
  return { ...swatch, strip: stripOf(raster, lines[0]!), start: lines[0]!.box.left };
}

/** All that lies between a swatch's usual start and its name. */
export function windowAt({ window: [from] }: Pattern, start: number): Span {
  return [start + from - 2, start - 1];
}

/** The entries whose swatches stand as far from their names as this one's does. */
function setLike(entry: Entry, group: readonly Entry[]): Entry[] {
  const offsetOf = (one: Entry): number => centreOf(one.swatch)[0] - startOf(one);
  const slack = 0.4 * letterHeightOf(entry.lines[0]!) + 1;
  return group.filter(
    (other) => other.isDrawn === entry.isDrawn && Math.abs(offsetOf(other) - offsetOf(entry)) <= slack,
  );
}

/** The entries that could stand for a group, the best first: with a plain, broad swatch, and set as many others are. */
export function modelsOf({ letterHeight }: Page, group: readonly Entry[]): Entry[] {
  const merit = (entry: Entry): number => {
    const [{ swatch, shape, isDrawn }, name] = [entry, entry.lines[0]!.box];
    const breadth = shape === "line" ? Math.min(2, widthOf(swatch) / (1.5 * letterHeight)) : Number(shape === "patch");
    const isApart = gapX(swatch, name) > Math.max(1, 0.1 * letterHeight);
    const support = setLike(entry, group).filter(({ lines }) => widthOf(lines[0]!.box) > 0.5 * letterHeight).length;
    return support + 2 * Number(isDrawn) + breadth + Number(isApart) + Math.min(2, widthOf(name) / (3 * letterHeight));
  };
  const ranked = [...group].sort((a, b) => merit(b) - merit(a));
  return ranked.filter((entry, i) => i === 0 || (entry.isDrawn && setLike(entry, ranked.slice(0, i)).length === 0));
}

export function patternOf(page: Page, glyphs: readonly Glyph[], group: readonly Entry[], model: Entry): Pattern {
  const alike = setLike(model, group);
  const edges = (edge: "left" | "right"): number[] => alike.map((entry) => entry.swatch[edge] - startOf(entry));
  const height = quantile(
    alike.map(({ lines }) => stripOf(page.raster, lines[0]!).height),
    0.7,
  );
  const window: Span = [quantile(edges("left"), 0.2), quantile(edges("right"), 0.8)];
  const faintest = 0.35 * peakOf(model.lines[0]!);
  return {
    page,
    glyphs: glyphs.filter(({ peak }) => peak >= faintest),
    model,
    height,
    ink: colourOfText(model.lines),
    window,
  };
}

/** Whether a swatch stands as clear of its name as the model's, which the first letter of a word does not. */
function isClear({ height, window }: Pattern, { swatch, start }: Slot): boolean {
  return start - swatch.right >= Math.max(1, -window[1] - 0.15 * height - 1);
}

/** Whether a swatch is rather the first letter of a title, which is flush with the swatches under it. */
export function isInitial(pattern: Pattern, slot: Slot): boolean {
  const isLetterLike = slot.shape !== "line" && distance(slot.colour, pattern.ink) < 70 && !isTwin(slot, pattern.model);
  return isLetterLike && (!isClear(pattern, slot) || slot.start - slot.swatch.right < 2);
}

/** Whether what lies before a place in a row is a swatch of this legend, and no part of the name before. */
export function isSwatchOf(pattern: Pattern, slot: Slot, blank: number): boolean {
  const { model, height, ink, window } = pattern;
  const { swatch, shape, colour, isDrawn, start } = slot;
  const [width, usual, gap] = [widthOf(swatch), window[1] - window[0], start - swatch.right];
  if (!isClear(pattern, slot)) return false;
  if (shape === "line")
    return (
      isDrawn && model.shape !== "marker" && blank >= 0.2 * height && width >= 0.55 * usual && usual >= 1.4 * height
    );
  if (Math.abs(centreOf(swatch)[0] - start - middleOf(window)) > 0.3 * height + 0.5) return false;
  const isColoured = distance(colour, ink) > 70 && chroma(colour) > 25;
  const isAlike = isOfSize(slot, model) || (model.shape === "line" && shape === "patch" && width > 1.5 * height);
  if (isAlike && isDrawn && (isColoured || shape === "patch" || gap >= 0.3 * height))
    return blank >= (isColoured ? 0.3 : 0.55) * height;
  // Blur rounds a small swatch off, but leaves its size, and more room before it than a space has.
  if (isAlike) return blank >= 0.65 * height && blank > 1.5 * gap && gap >= Math.max(2, 0.2 * height);
  return isDrawn && model.shape !== "patch" && blank >= (isColoured ? 0.4 : 1.1) * height;
}
