/** A place in an image. Pixel (0, 0) covers the square from [0, 0] to [1, 1], so its centre is [0.5, 0.5]. */
export type Position = [x: number, y: number];

/** `right` and `bottom` lie just outside the box, so its width is `right - left`. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Upright sRGB pixels, three bytes each, row by row. */
export interface Raster {
  width: number;
  height: number;
  rgb: Uint8Array;
}

/** A run of text on one line: a tick label, a legend entry, a title. */
export interface Word {
  text: string;
  box: Box;
  /** Degrees by which the text is turned anticlockwise. */
  angle: number;
  /** From 0 to 1. Text from a PDF's own text layer has 1. */
  confidence: number;
}

/** One subpath of a vector drawing, in the pixels of the raster that was rendered from it. */
export interface VectorPath {
  /** The points on the path; a curve's control points are left out. */
  vertices: Position[];
  closed: boolean;
  curved: boolean;
  fill?: Colour;
  stroke?: Colour;
  /** The stroke's width and dashes, as a text that is the same for all paths drawn alike. */
  pen?: string;
}

export type Colour = [red: number, green: number, blue: number];

/** An affine map, as in SVG: x′ = a·x + c·y + e and y′ = b·x + d·y + f. */
export type Transform = [a: number, b: number, c: number, d: number, e: number, f: number];

export function applyTransform([a, b, c, d, e, f]: Transform, [x, y]: Position): Position {
  return [a * x + c * y + e, b * x + d * y + f];
}
