import { gapX, gapY, type Line, letterHeightOf, lineOf, splitLine } from "@unchart/ocr";
import { type Box, centreOf, heightOf, unionOf, widthOf } from "@unchart/table";
import { distance } from "../pixels/colour.ts";
import { clustersOf, mergeSpans } from "./lattice.ts";
import { isMirrored, withFirstLetter, withoutSample } from "./legend-cuts.ts";
import { looksLikeText, type Page } from "./page.ts";
import { spanOf } from "./sides.ts";
import { isTwin, type Swatch, swatchBeside } from "./swatch.ts";

/** A name and the sample of ink beside it, which may be an entry of a legend. */
export interface Entry extends Swatch {
  lines: Line[];
}

const MOST_KEYS = 12;

/** Two letters or more, by their shapes. A swatch that passes for text has one marker at the most. */
function isWord(page: Page, line: Line): boolean {
  const tall = line.glyphs.filter(({ box }) => heightOf(box) > 0.5 * page.letterHeight);
  const spans = mergeSpans(
    tall.map(({ box }) => spanOf(box, false)),
    -1,
  );
  return (
    spans.length >= 2 ||
    tall.some((glyph) => widthOf(glyph.box) > 1.6 * heightOf(glyph.box) && !isMirrored(glyph, 0.75))
  );
}

/** How far it is from a name to the next word in its row. */
function roomBeside(page: Page, name: Line, direction: number): number {
  const rooms = page.lines
    .filter(({ box }) => gapY(box, name.box) < -0.4 * heightOf(name.box) && direction * (box.left - name.box.left) > 0)
    .flatMap((line) => {
      // What is left of the name's own line, if the name was cut from one.
      const glyphs = line.glyphs.filter(({ box }) => gapX(box, name.box) >= 0);
      const part =
        glyphs.length > 0 && gapX(line.box, name.box) < 0
          ? splitLine(lineOf(glyphs, 0), 0.45 * letterHeightOf(name))
          : [line];
      return glyphs.length === 0 ? [] : part.filter((one) => isWord(page, one) && looksLikeText(page, one));
    })
    .map(({ box }) => gapX(box, name.box));
  return Math.min(...rooms);
}

/** The entry that this line would make. */
export function entryOf(page: Page, line: Line, direction: number): Entry | undefined {
  const beside = (name: Line): Entry | undefined => {
    const swatch = swatchBeside(page.raster, name, direction, roomBeside(page, name, direction));
    const fuller = swatch && direction < 0 ? withFirstLetter(page, name, swatch) : undefined;
    if (fuller && name === line) return beside(fuller);
    return swatch && { ...swatch, lines: [name] };
  };
  const whole = beside(line);
  const cut = direction < 0 ? withoutSample(line) : undefined;
  if (!cut || (whole && (whole.shape !== "line" || !cut.isStrung))) return whole;
  return beside(cut.rest) ?? whole;
}

export function boxOfEntry({ swatch, lines }: Entry): Box {
  return unionOf([swatch, ...lines.map(({ box }) => box)]);
}

function isInColumn(a: Entry, b: Entry, height: number): boolean {
  const [one, other] = [a.lines[0]!.box, b.lines[0]!.box];
  const edge = a.swatch.left < one.left ? "left" : "right";
  return (
    (Math.abs(one[edge] - other[edge]) <= 0.35 * height + 1 ||
      (a.isDrawn &&
        b.isDrawn &&
        Math.abs(a.swatch.left - b.swatch.left) + Math.abs(a.swatch.right - b.swatch.right) <= 2)) &&
    gapX(a.swatch, b.swatch) < 0 &&
    gapY(one, other) < 7 * height
  );
}

function isInRow(a: Entry, b: Entry, height: number): boolean {
  const isLevel = Math.abs(centreOf(a.swatch)[1] - centreOf(b.swatch)[1]) <= 0.3 * height + 1;
  return isLevel && gapX(boxOfEntry(a), boxOfEntry(b)) < 25 * height;
}

/** Gathers entries that stand in rows and columns with each other. */
export function groupsOf(entries: readonly Entry[], height: number): Entry[][] {
  const isAligned = (a: Entry, b: Entry): boolean =>
    Math.abs(Math.log(letterHeightOf(a.lines[0]!) / letterHeightOf(b.lines[0]!))) < 0.5 &&
    (isInColumn(a, b, height) || isInRow(a, b, height));
  return clustersOf(entries, isAligned);
}

/** Whether these labels have swatches in several colours, and so are a legend's however like an axis's they stand. */
export function areKeyed(page: Page, cells: readonly Line[][]): boolean {
  if (cells.length > MOST_KEYS) return false;
  const keys = cells
    .flatMap(([line]) => (line!.angle === 0 && entryOf(page, line!, -1)) || [])
    .filter(
      ({ isDrawn, isJoined, swatch, lines }) =>
        isDrawn && !isJoined && gapX(swatch, lines[0]!.box) < 1.5 * page.letterHeight,
    );
  const twins = keys.filter((key) => isTwin(key, keys[0]!) && widthOf(key.swatch) > 0.6 * page.letterHeight);
  const looks = twins.filter(({ colour }, i) =>
    twins.slice(0, i).every((other) => distance(colour, other.colour) > 60),
  );
  return looks.length >= Math.max(2, 0.6 * cells.length);
}
