import { type Position, widthOf } from "@unchart/table";
import type { Scene } from "../scene.ts";
import type { Drawn } from "./drawn.ts";
import { isFilled, isInPlot, isSquare, SAME, type Shape } from "./shapes.ts";

/** A fill between two edges, each from left to right. */
export interface Band {
  shape: Shape;
  upper: Position[];
  lower: Position[];
}

function bandOf(shape: Shape): Band {
  const columns: Position[][] = [];
  for (const vertex of shape.vertices.toSorted((a, b) => a[0] - b[0])) {
    const column = columns.at(-1);
    if (column && vertex[0] - column[0]![0] < SAME) column.push(vertex);
    else columns.push([vertex]);
  }
  const edge = (pick: (...heights: number[]) => number): Position[] =>
    columns.map((column) => [column[0]![0], pick(...column.map(([, y]) => y))]);
  const upper = edge(Math.min);
  // A flat floor needs no vertices between its ends.
  const isFloorBare = columns.filter((column) => column.length > 1).length <= 2;
  return { shape, upper, lower: isFloorBare ? upper.map(([x]) => [x, shape.box.bottom]) : edge(Math.max) };
}

export function bandsAmong(shapes: readonly Shape[], scene: Scene): Band[] {
  return shapes
    .filter((shape) => isFilled(shape, scene) && !isSquare(shape) && widthOf(shape.box) > 0.1 * widthOf(scene.plot))
    .map(bandOf);
}

function hasFlatFloor({ lower, shape }: Band): boolean {
  return lower.every(([, y]) => shape.box.bottom - y < SAME);
}

export function standsOnAxis(band: Band, { plot, textHeight }: Scene): boolean {
  const { box } = band.shape;
  return hasFlatFloor(band) && widthOf(box) > 0.7 * widthOf(plot) && plot.bottom - box.bottom < 2 * textHeight;
}

function coincide(a: readonly Position[], b: readonly Position[]): boolean {
  return a.length === b.length && a.every(([, y], index) => Math.abs(y - b[index]![1]) < 4 * SAME);
}

/** The areas of a pile that stands on a flat floor, from the bottom up. Empty unless every band is part of it. */
export function pileOf(bands: readonly Band[], scene: Scene): Drawn[] {
  const pile = bands.filter(hasFlatFloor).slice(0, 1);
  for (const { upper } of pile) {
    const next = bands.find((band) => !pile.includes(band) && coincide(band.lower, upper));
    if (next) pile.push(next);
  }
  if (pile.length < bands.length) return [];
  return pile.map(({ shape, upper, lower }, level) => {
    const isShown = (_: unknown, index: number): boolean => isInPlot(upper[index]!, scene);
    const floors = level > 0 ? lower.filter(isShown).map(([, y]) => y) : undefined;
    return { kind: "area", colour: shape.fill!, points: upper.filter(isShown), floors };
  });
}
