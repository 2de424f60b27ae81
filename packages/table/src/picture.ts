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

/** A word of a PDF's text layer. */
export interface LayerWord extends Word {
  colour: Colour;
  /** Half-way along the run, and half-way up its capitals. */
  centre: Position;
  /** Of its capitals. */
  height: number;
  /** The run cut at its spaces, if it has any. */
  parts?: LayerWord[];
}

/** One subpath of a vector drawing. */
export interface VectorPath {
  /** The points on the path; a curve's control points are left out. */
  vertices: Position[];
  /** Present if any stretch is curved: points all along the path, the vertices among them. */
  curve?: Position[];
  closed: boolean;
  /** As it looks on white. A pattern or a shading has some colour here, but not the one that it shows. */
  fill?: Colour;
  stroke?: { colour: Colour; width: number; dash: number[] };
  /** Counts the drawing's objects, each of which may have several subpaths. */
  object: number;
  /** Nothing of the path shows outside this box. */
  clip?: Box;
}

/** A picture placed on a page. A scan is one that covers it. */
export interface PlacedPicture {
  box: Box;
  /** Its own pixels per unit of the page. */
  scale: number;
}

/** A page of any format, in its own units: points in a PDF, else pixels. */
export interface Page {
  width: number;
  height: number;
  /** The text that is drawn from a text layer. */
  words: LayerWord[];
  /** Text that a scanner's OCR laid behind the page: good enough for captions, not for numbers. */
  hiddenWords: LayerWord[];
  pictures: PlacedPicture[];
  /** In the order of drawing. */
  paths(): VectorPath[];
  /** `toPixels` may move, scale evenly and turn. */
  draw(toPixels: Transform, width: number, height: number): Promise<Raster>;
}

/** A font that does not say which characters it draws leaves its text to OCR. */
export function isGarbled({ text }: Word): boolean {
  return /[\p{Cc}\p{Co}\ufffd]/u.test(text);
}

export type Colour = [red: number, green: number, blue: number];

/** An affine map, as in SVG: x′ = a·x + c·y + e and y′ = b·x + d·y + f. */
export type Transform = [a: number, b: number, c: number, d: number, e: number, f: number];

export function applyTransform([a, b, c, d, e, f]: Transform, [x, y]: Position): Position {
  return [a * x + c * y + e, b * x + d * y + f];
}
