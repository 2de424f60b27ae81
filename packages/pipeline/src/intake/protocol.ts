import type { Measurement, Origin } from "@unchart/table";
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

export interface DecodedFigure extends Pick<Origin, "box" | "whole" | "caption"> {
  image: Image;
  forModel: Image | undefined;
  width: number;
  height: number;
}

/** What a child process can be asked. */
export interface Operations {
  open(file: DocumentFile): Promise<{ format: string; pages: number }>;
  figures(request: { file: DocumentFile; page: number }): Promise<DecodedFigure[]>;
  /** Of the figures that this process was last asked for. */
  measure(index: number): Promise<Measurement>;
}

export interface Request {
  operation: keyof Operations;
  argument: unknown;
}

export type Response = { value: unknown } | { failure: Failure };
