import type { Box, GivenAxes, Measurement, Origin, Result, TextLine } from "@unchart/table";
import type { Failure } from "../failure.ts";

export interface DocumentFile {
  path: string;
  hash: string;
  password: string | undefined;
}

export interface Image {
  bytes: Uint8Array;
  mediaType: string;
}

export interface SizedImage extends Image {
  width: number;
  height: number;
}

export interface TextRequest {
  file: DocumentFile;
  page: number;
  /** The caller's own lines on this page. */
  given: TextLine[] | undefined;
  pictured: boolean;
}

export interface PageText {
  box: Box;
  /** In reading order. */
  lines: TextLine[];
  byOcr: boolean;
  picture: SizedImage | undefined;
}

export interface DecodedFigure extends Pick<Origin, "box" | "whole" | "caption" | "panel" | "sourceNote"> {
  image: Image;
  forModel: Image | undefined;
  width: number;
  height: number;
}

export interface PagePicture {
  /** How many the document has. */
  pages: number;
  box: Box;
  image: Image;
}

/** What a child process can be asked. */
export interface Operations {
  open(file: DocumentFile): Promise<{ format: string; pages: number }>;
  figures(request: { file: DocumentFile; page: number }): Promise<DecodedFigure[]>;
  /** A figure from a box on a page, or from all of it. */
  cut(request: { file: DocumentFile; page: number; box?: Box }): Promise<DecodedFigure>;
  /** Of the figures that this process last found or cut. */
  measure(request: { index: number; axes?: GivenAxes }): Promise<Measurement>;
  page(request: { file: DocumentFile; page: number }): Promise<PagePicture>;
  overlay(request: { picture: Uint8Array; result: Result }): Promise<Uint8Array>;
  text(request: TextRequest): Promise<PageText>;
}

export interface Request {
  operation: keyof Operations;
  argument: unknown;
}

export type Response = { value: unknown } | { failure: Failure };
