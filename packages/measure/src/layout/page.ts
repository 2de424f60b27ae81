import {
  findGlyphs,
  findInk,
  findLines,
  type Glyph,
  gapX,
  gapY,
  type Ink,
  type LegendSight,
  type Line,
  letterHeightOf,
  lineOf,
  type Ocr,
  type ReadOptions,
  sightLegend,
  type Text,
  turned,
  usualHeightOf,
} from "@unchart/ocr";
import {
  areaOf,
  type Colour,
  centreOf,
  encloses,
  grow,
  heightOf,
  holds,
  quantile,
  type Raster,
  sum,
  unionOf,
  type Word,
} from "@unchart/table";
import { distance, medianColour } from "../pixels/colour.ts";

/** A line of text and what it says. */
export interface Label extends Text {
  line: Line;
}

/** A picture whose text has been found but is read only on demand, since reading is most of the cost. */
export interface Page {
  raster: Raster;
  ink: Ink;
  glyphs: Glyph[];
  sight: LegendSight;
  lines: Line[];
  /** The usual height of its letters, going by their shapes. */
  letterHeight: number;
  read(line: Line, options?: ReadOptions): Promise<Label>;
}

/** What a text layer says of this line, if its words cover the line and no more. */
function fromLayer(layer: readonly Word[], line: Line): Text | undefined {
  const slack = 0.6 * heightOf(line.extent);
  const along = ({ box }: Word): number => turned(centreOf(box), line.angle)[0];
  const words = layer
    .filter(
      ({ box, angle }) => Math.abs(angle - line.angle) < 10 && holds(line.extent, turned(centreOf(box), line.angle)),
    )
    .sort((a, b) => along(a) - along(b));
  const covered = unionOf(words.map(({ box }) => box));
  if (!encloses(grow(covered, slack), line.box) || !encloses(grow(line.box, slack), covered)) return undefined;
  return {
    text: words.map(({ text }) => text).join(" "),
    confidence: Math.min(...words.map((word) => word.confidence)),
  };
}

export async function openPage(raster: Raster, ocr: Ocr, layer: readonly Word[], isBlind: boolean): Promise<Page> {
  const ink = findInk(raster);
  const glyphs = findGlyphs(ink);
  const readOneWay = async (line: Line, options?: ReadOptions): Promise<Label> => ({
    ...(fromLayer(layer, line) ?? (await ocr.readLine(ink, line, options))),
    line,
  });
  const read = async (line: Line, options?: ReadOptions): Promise<Label> => {
    const label = await readOneWay(line, options);
    if (line.angle !== 90 || label.confidence > 0.9) return label;
    const downward = await readOneWay(lineOf(line.glyphs, -90), options);
    return downward.confidence > label.confidence + 0.05 ? downward : label;
  };
  const letterHeight = usualHeightOf(glyphs);
  const sight = isBlind ? { swatches: [], texts: [] } : await sightLegend(raster, letterHeight);
  return { raster, ink, glyphs, sight, lines: findLines(ink, glyphs, sight), letterHeight, read };
}

/** Whether a line is worth reading: of a letter's size, and more than a run of dashes or dots. */
export function looksLikeText({ letterHeight }: Page, { glyphs, extent }: Line): boolean {
  const height = heightOf(extent);
  const inked = sum(glyphs.map(({ xs }) => xs.length));
  return height >= Math.max(4, 0.45 * letterHeight) && height <= 4 * letterHeight && inked >= 0.13 * areaOf(extent);
}

export function isLegible({ text, confidence }: Text): boolean {
  return confidence >= 0.6 && /[\p{L}\p{N}]/u.test(text);
}

/** The text of lines that wrap. A hyphen at a line's end joins the next without a space. */
export function joinWrapped(texts: readonly string[]): string {
  return texts.reduce((whole, text) => (/\S-$/.test(whole) ? whole + text : `${whole} ${text}`), "").trim();
}

/** The lines that have none of their glyphs in `taken`. */
export function without(lines: readonly Line[], taken: readonly Line[]): Line[] {
  const glyphs = new Set(taken.flatMap((line) => line.glyphs));
  return lines.filter((line) => !line.glyphs.some((glyph) => glyphs.has(glyph)));
}

/** The text that has a role already, given the lines that have none. */
export function takenLines(page: Page, free: readonly Line[]): Line[] {
  return without(page.lines, free).filter((line) => looksLikeText(page, line));
}

export function joinLines(lines: readonly Line[]): Line {
  return lines.length === 1
    ? lines[0]!
    : lineOf(
        lines.flatMap(({ glyphs }) => glyphs),
        lines[0]!.angle,
      );
}

/** Sorts lines of one angle into the rows of a block of text, and makes one line of each row. */
export function rowsOfText(lines: readonly Line[]): Line[] {
  const rows: Line[][] = [];
  for (const line of [...lines].sort((a, b) => centreOf(a.extent)[1] - centreOf(b.extent)[1])) {
    const row = rows.at(-1);
    if (row?.some((other) => sharesRow(other, line))) row.push(line);
    else rows.push([line]);
  }
  return rows.map(joinLines);
}

export function sharesRow(a: Line, b: Line): boolean {
  return a.angle === b.angle && gapY(a.extent, b.extent) < -0.5 * Math.min(heightOf(a.extent), heightOf(b.extent));
}

export function colourOfText(lines: readonly Line[]): Colour {
  const glyphs = lines.flatMap((line) => line.glyphs).sort((a, b) => b.peak - a.peak);
  return medianColour(glyphs.slice(0, Math.ceil(glyphs.length / 2)).map(({ colour }) => colour));
}

/** Joins the words of one name that a wide space has parted. */
export function joinPhrases(
  lines: readonly Line[],
  widest: number,
  isParted: (a: Line, b: Line) => boolean = () => false,
): Line[] {
  const phrases: Line[] = [];
  for (const line of [...lines].sort((a, b) => a.extent.left - b.extent.left)) {
    const index = phrases.findLastIndex(
      (phrase) =>
        sharesRow(phrase, line) &&
        gapX(phrase.extent, line.extent) < widest * Math.min(letterHeightOf(phrase), 1.4 * letterHeightOf(line)) &&
        distance(colourOfText([phrase]), colourOfText([line])) < 90 &&
        !isParted(phrase, line),
    );
    if (index < 0) phrases.push(line);
    else phrases[index] = joinLines([phrases[index]!, line]);
  }
  return phrases;
}

/** Of a level line: where its letters stand, not counting those that hang below. */
export function baselineOf(line: Line): number {
  const tallest = Math.max(...line.glyphs.map(({ box }) => heightOf(box)));
  return quantile(
    line.glyphs.filter(({ box }) => heightOf(box) > 0.5 * tallest).map(({ box }) => box.bottom),
    0.35,
  );
}

/** Takes off the end of a leader or a swatch that was read as the start of a name. */
export function withoutLeader(text: string): string {
  return text.replace(/^[-—_·.'`]+ ?(?=\p{L})/u, "");
}

/** The greatest contrast in a line's ink. */
export function peakOf({ glyphs }: Line): number {
  return Math.max(...glyphs.map(({ peak }) => peak));
}
