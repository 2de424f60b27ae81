import {
  applyTransform,
  type Box,
  type Colour,
  type PlotLook,
  type Position,
  type Role,
  type Transform,
  transformBox,
  turnAngle,
  type VectorPath,
  zoomOf,
} from "@unchart/table";

export interface Plot {
  /** Between the axes, or round a pie. Its sides may be a few pixels off. */
  box: Box;
  /** From 0 to 1: how surely it is a plot. */
  score: number;
  look: PlotLook;
}

/** One line of text. */
export interface Text {
  /** Empty for prose that was not worth reading. */
  text: string;
  /** The text as a number, tidied, where it can be read as one. */
  number?: string;
  /** From 0 to 1. A text layer has 1. */
  confidence: number;
  /** True when it may well be misspelt. */
  isUnsure?: boolean;
  box: Box;
  /** Degrees by which the text is turned anticlockwise. */
  angle: number;
  /** Half-way along the line, and half-way up its capitals. */
  centre: Position;
  length: number;
  /** Of its capitals. */
  height: number;
  colour: Colour;
  /** The likeliest of `roles`. */
  role: Role;
  roles: Record<Role, number>;
  /** The lines of one wrapped label share a number. */
  block: number;
}

/** What is on a part of a page, and not yet what it means. Positions are in the pixels of one raster. */
export interface Elements {
  plots: Plot[];
  texts: Text[];
  /** Roughly where a legend's samples of ink are. */
  swatches: Box[];
  /** Empty for a picture. */
  paths: VectorPath[];
}

export function moveText(text: Text, transform: Transform): Text {
  const zoom = zoomOf(transform);
  return {
    ...text,
    box: transformBox(transform, text.box),
    angle: turnAngle(transform, text.angle),
    centre: applyTransform(transform, text.centre),
    length: zoom * text.length,
    height: zoom * text.height,
  };
}

export function movePath(path: VectorPath, transform: Transform): VectorPath {
  const { vertices, curve, stroke, clip } = path;
  const move = (point: Position): Position => applyTransform(transform, point);
  const zoom = zoomOf(transform);
  return {
    ...path,
    vertices: vertices.map(move),
    curve: curve?.map(move),
    stroke: stroke && { ...stroke, width: zoom * stroke.width, dash: stroke.dash.map((length) => zoom * length) },
    clip: clip && transformBox(transform, clip),
  };
}
