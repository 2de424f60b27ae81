import type { Page } from "@unchart/table";
import type { WholePage } from "./whole-page.ts";

export interface EncodedImage {
  bytes: Uint8Array;
  mediaType: "image/png" | "image/jpeg";
}

/** A page, while it is open. */
export interface OpenPage {
  /** Loads the page's text too. */
  page(): Page;
  /** False when what the page draws cannot make a chart, which spares most pages from being rendered. */
  mayHoldChart(): boolean;
  /** Throws a `DocumentError` if a large picture on the page is drawn as nothing because its data is broken. */
  checkPictures(): void;
  /** Present when the document is one picture: that picture as a file that every viewer shows alike. */
  encode?(): Promise<EncodedImage>;
}

export interface Document {
  format: string;
  pages: number;
  /** Pages count from 1. One that cannot be drawn fails with a `DocumentError`. */
  withPage<T>(number: number, use: (open: OpenPage) => Promise<T>): Promise<T>;
  /** The page as a whole, for reading its text. */
  wholePage(number: number): Promise<WholePage>;
  close(): void;
}

export interface OpenOptions {
  password?: string;
}
