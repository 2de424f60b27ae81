import type { Box, Raster, Transform, VectorPath, Word } from "@unchart/table";

/** A picture placed on a page. A scan is one that covers it. */
export interface Inset {
  box: Box;
  /** Its own pixels per unit of the page. */
  scale: number;
}

/** What finding figures needs of a page, whatever its format. Positions are in the page's own units. */
export interface Page {
  width: number;
  height: number;
  /** The text that is drawn from a text layer. */
  words: Word[];
  /** Text that a scanner's OCR laid behind the page: good enough for captions, not for numbers. */
  hiddenWords: Word[];
  insets: Inset[];
  paths(): VectorPath[];
  /** `toPixels` may move, scale evenly and turn. */
  draw(toPixels: Transform, width: number, height: number): Promise<Raster>;
}

/** A font that does not say which characters it draws leaves its text to OCR. */
export function isGarbled({ text }: Word): boolean {
  return /[\p{Cc}\p{Co}\ufffd]/u.test(text);
}
