import {
  areaOf,
  type Box,
  type Colour,
  centreOf,
  heightOf,
  listOf,
  median,
  type Position,
  parseNumber,
  quantile,
  type Raster,
  turned,
  widthOf,
} from "@unchart/table";
import { extentOf, type Glyph, glyphsIn } from "./glyphs.ts";
import { type Band, type Ink, inkAround } from "./ink.ts";
import { gapsOf, type Line, letterHeightOf, lineOf } from "./lines.ts";
import { trueToShape } from "./number-shapes.ts";
import { lookAt, readLine } from "./read-line.ts";
import type { Text } from "./spelling.ts";

/** A line of text as its ink shows it. */
export interface InkedLine {
  box: Box;
  /** The box in the text's own frame. */
  extent: Box;
  /** Half-way along the line, and half-way up its capitals. */
  centre: Position;
  /** Of its capitals. */
  height: number;
  colour: Colour;
  read(): Promise<Text>;
  /** The bands of its parts, if it is cut at its `count - 1` widest gaps. */
  cut(count: number): Band[];
  /** A cheap reading, which may be misspelt. */
  glance(): Promise<string>;
  /** The text as a number, read again with digits alone if it is none as it stands. */
  readNumber(): Promise<string | undefined>;
}

const NUMERALS = "0123456789.,-+%$()eEkKMB";

/** Takes off what is no part of a number: a tick mark read as a dash, a stray dot, spaces that group nothing. */
function tidy(text: string): string {
  return (
    text
      .replace(/(?<=\d ?m)[3*"'?]$/, "³")
      .replace(/ ?[-+_·:'.,]+$|^[_·:',]+/g, "")
      .replace(/(?<=[\d.,-]) (?=[.,]|\d{1,2}(?!\d))|(?<=[.,-]) /g, "")
      .replace(/^\(([^()]+)$|^([^()]+)\)$/, "($1$2)")
      .trim()
      // "S1" names a sample, where "S10.5" or "S200" is a misread price.
      .replace(/^S(?=0$|\d[.,]|\d[05]|\d{3}|\d+[kKMB])/, "$")
  );
}

async function readNumber(ink: Ink, line: Line): Promise<string | undefined> {
  const asNumber = (text: string): string | undefined => {
    const number = trueToShape(tidy(text), line);
    return parseNumber(number) === undefined ? undefined : number;
  };
  const first = await readLine(ink, line);
  const isPlainlyNone = first.confidence > 0.9 && /[^\P{L}oOlISB]|^[SB]\d\d?$|\d[-/:]\d/u.test(first.text);
  if (asNumber(first.text) || isPlainlyNone) return asNumber(first.text);
  const { text, confidence } = await readLine(ink, line, { alphabet: NUMERALS });
  return confidence > 0.15 && text.length >= first.text.replaceAll(" ", "").length - 1 ? asNumber(text) : undefined;
}

/** I, II or III. A recogniser cannot count bare strokes. */
function strokesOf({ glyphs, angle, extent }: Line): Text | undefined {
  const isStroke = ({ box, xs }: Glyph): boolean =>
    widthOf(box) < 0.3 * heightOf(box) && heightOf(box) > 0.9 * heightOf(extent) && xs.length > 0.9 * areaOf(box);
  return angle === 0 && glyphs.length <= 3 && glyphs.every(isStroke)
    ? { text: "I".repeat(glyphs.length), confidence: 0.9 }
    : undefined;
}

/** The colour at the heart of the line's strokes. */
function colourOf({ rgb, width }: Raster, { area, contrast, width: stride }: Ink, { glyphs }: Line): Colour {
  const least =
    0.8 *
    quantile(
      glyphs.map(({ peak }) => peak),
      0.75,
    );
  const pixels = glyphs.flatMap(({ xs, ys }) =>
    xs.flatMap((x, i) => (contrast[(ys[i]! - area.top) * stride + x - area.left]! >= least ? ys[i]! * width + x : [])),
  );
  return [0, 1, 2].map((channel) => median(pixels.map((pixel) => rgb[3 * pixel + channel]!))) as Colour;
}

/** Finds the ink of the text in a band. Reading it is most of the cost, so that waits until it is asked for. */
export function lineIn(raster: Raster, band: Band): InkedLine | undefined {
  const ink = inkAround(raster, band);
  const glyphs = glyphsIn(ink, band);
  const line = lineOf(glyphs, band.angle);
  if (glyphs.length === 0 || heightOf(line.extent) < 3) return undefined;
  const height = letterHeightOf(line);
  // A comma's tail or a raised power does not move a label.
  const tall = glyphs.map((glyph) => extentOf(glyph, line.angle)).filter((extent) => heightOf(extent) > 0.85 * height);
  return {
    box: line.box,
    extent: line.extent,
    centre: turned([centreOf(line.extent)[0], median(tall.map((extent) => centreOf(extent)[1]))], -line.angle),
    height,
    colour: colourOf(raster, ink, line),
    read: async () => strokesOf(line) ?? readLine(ink, line),
    cut: (count) => {
      const gaps = gapsOf(line)
        .sort((a, b) => b[1] - b[0] - (a[1] - a[0]))
        .slice(0, count - 1)
        .sort((a, b) => a[0] - b[0]);
      const ends = [line.extent.left, ...gaps.flat(), line.extent.right];
      return listOf(gaps.length + 1, (part) => ({
        ...band,
        extent: { ...band.extent, left: ends[2 * part]!, right: ends[2 * part + 1]! },
      }));
    },
    glance: async () => (await lookAt(ink, line)).words.map(({ text }) => text).join(" "),
    readNumber: () => readNumber(ink, line),
  };
}
