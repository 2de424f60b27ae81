import {
  applyTransform,
  type Box,
  type Colour,
  chain,
  type Position,
  type Transform,
  transformBox,
} from "@unchart/table";
import { type Pdfium, results } from "./pdfium.ts";

const [OUTLINED, INVISIBLE] = [1, 3];
/** What PDFium gives for a hyphen that ends a line. */
const LINE_END_HYPHEN = 2;

export interface Character {
  text: string;
  /** Around the ink. */
  box: Box;
  /** Where the character starts, on its baseline. */
  origin: Position;
  /** In radians, anticlockwise. */
  angle: number;
  /** The font's size. */
  em: number;
  colour: Colour;
  hidden: boolean;
  /** Stroked and not filled. */
  isOutlined: boolean;
  /** What comes before it: a space in the file, or one that PDFium infers from the layout. */
  after?: "space" | "gap";
}

function textOf(code: number): string {
  if (code === LINE_END_HYPHEN) return "-";
  return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : "\ufffd";
}

function characterAt(pdfium: Pdfium, layer: number, index: number, upright: Transform): Omit<Character, "text"> {
  const { api, scratch } = pdfium;
  api.FPDFText_GetCharBox(layer, index, scratch, scratch + 8, scratch + 16, scratch + 24);
  const [left = 0, right = 0, top = 0, bottom = 0] = results(pdfium, "HEAPF64", 4);
  api.FPDFText_GetCharOrigin(layer, index, scratch, scratch + 8);
  const origin = applyTransform(upright, results(pdfium, "HEAPF64", 2) as Position);
  api.FPDFText_GetMatrix(layer, index, scratch);
  const [a, b, c, d] = chain(results(pdfium, "HEAPF32", 6) as Transform, upright);
  const size = api.FPDFText_GetFontSize(layer, index);
  const mode = api.FPDFTextObj_GetTextRenderMode(api.FPDFText_GetTextObject(layer, index));
  const getColour = mode === OUTLINED ? api.FPDFText_GetStrokeColor : api.FPDFText_GetFillColor;
  getColour(layer, index, scratch, scratch + 4, scratch + 8, scratch + 12);
  return {
    colour: results(pdfium, "HEAPU32", 3) as Colour,
    box: transformBox(upright, { left, top, right, bottom }),
    origin,
    angle: Math.atan2(-b * size, a * size),
    // Bitmap fonts state sizes that have nothing to do with their ink.
    em: Math.max(Math.abs(size) * Math.hypot(c, d), 0.7 * Math.max(right - left, bottom - top)),
    hidden: mode === INVISIBLE,
    isOutlined: mode === OUTLINED,
  };
}

/** The text layer in its own order, in points on the upright page. */
export function charactersOn(pdfium: Pdfium, page: number, upright: Transform): Character[] {
  const { api } = pdfium;
  const layer = api.FPDFText_LoadPage(page);
  const characters: Character[] = [];
  let after: Character["after"];
  const count = api.FPDFText_CountChars(layer);
  for (let index = 0; index < count; index++) {
    const text = textOf(api.FPDFText_GetUnicode(layer, index));
    if (/\s/.test(text)) {
      after = api.FPDFText_IsGenerated(layer, index) ? (after ?? "gap") : "space";
    } else {
      const isUnknown = api.FPDFText_HasUnicodeMapError(layer, index) === 1 && !/[!-~]/.test(text);
      characters.push({ ...characterAt(pdfium, layer, index, upright), text: isUnknown ? "\ufffd" : text, after });
      after = undefined;
    }
  }
  api.FPDFText_ClosePage(layer);
  return characters;
}
