import type { Box, Raster, VectorPath, Word } from "@unchart/table";
import type { WholePage } from "./whole-page.ts";

export interface EncodedImage {
  bytes: Uint8Array;
  mediaType: "image/png" | "image/jpeg";
}

/** One chart, or one panel of a chart. */
export interface Figure {
  /** On the upright page, from its top left corner: points for a PDF, else pixels. */
  box: Box;
  /** True when the figure is a lone picture, taken as it came. */
  wholeImage: boolean;
  caption?: string;
  raster: Raster;
  /** The text layer, in the pixels of `raster`. Text that it lacks has to be read from the pixels. */
  words?: Word[];
  /** What was drawn, in order, in the pixels of `raster`. Absent for pictures and scans. */
  paths?: VectorPath[];
  /** The pixels of `raster` as a file, to store and to show to a model. */
  encode(): Promise<EncodedImage>;
}

export interface Document {
  format: string;
  pages: number;
  /** In reading order; pages count from 1. A page that cannot be drawn fails with a `DocumentError`. */
  figuresOn(page: number): Promise<Figure[]>;
  /** What lies in a box on the page, taken as one figure. */
  figureIn(page: number, box: Box): Promise<Figure>;
  /** The page as a whole, for reading its text. */
  wholePage(page: number): Promise<WholePage>;
  close(): void;
}

export interface OpenOptions {
  password?: string;
}
