import { encloses, grow, heightOf, type Position, widthOf } from "@unchart/table";
import { valueAxesOf, xAxisOf } from "../axes.ts";
import type { Choice } from "../judge.ts";
import { orientBox } from "../marks/canvas.ts";
import { distance } from "../pixels/colour.ts";
import { inkOf } from "../pixels/ink.ts";
import { emptyMask, fillBox, fillDisc, strokePath } from "../pixels/mask.ts";
import type { Mark, Reading, Track } from "../reading.ts";
import type { Scene } from "../scene.ts";
import type { Drawn } from "./drawn.ts";
import { namesOf } from "./names.ts";
import { stationsOf } from "./rows.ts";
import { LEAST_ERROR } from "./scales.ts";
import { seriesAmong } from "./series.ts";
import { groupBy, isFilled, isRectangle, isSample, isSmall, isSquare, SAME, type Shape } from "./shapes.ts";

/** A table of more points than this is of no use to anyone, and the pixels give a summary. */
const MOST_POINTS = 50_000;
/** As a distance from the background's colour. */
const PALE = 130;

/** An arrow, a guide, a trend line or a lone highlighted point. */
function isAnnotation({ kind, points }: Drawn, longest: number): boolean {
  if (kind === "scatter") return points.length <= 2 && longest > 3 * points.length;
  const [[x, y], [endX, endY]] = [points[0]!, points.at(-1)!];
  const length = Math.hypot(endX - x, endY - y);
  const isStraight = points.every(
    ([px, py]) => Math.abs((px - x) * (endY - y) - (py - y) * (endX - x)) < 2 * SAME * length,
  );
  return kind === "line" && (isStraight || (points.length <= 3 && longest > 6));
}

/** The ends of the upright stroke through a point, if there is one that is no grid line. */
function errorBarFinder(shapes: readonly Shape[], { plot }: Scene): (point: Position) => Mark["errorBar"] {
  const uprights = shapes.filter(
    ({ box, stroke }) => stroke && widthOf(box) < SAME && heightOf(box) < 0.9 * heightOf(plot),
  );
  return ([x, y]) => {
    const bar = uprights.find(({ box }) => Math.abs(box.left - x) < 2 * SAME && box.top < y - 1 && box.bottom > y + 1);
    return bar && [bar.box.top, bar.box.bottom];
  };
}

/** The share of the ink that is these series, or the rules and shading around them. */
function fitOf(
  series: readonly Drawn[],
  shapes: readonly Shape[],
  scene: Scene,
): Pick<Choice, "fit"> & Pick<Reading, "drawn"> {
  const { raster, textHeight, plot } = scene;
  const drawn = emptyMask(raster);
  for (const { kind, points, marker } of series) {
    if (kind !== "scatter") strokePath(drawn, raster, points, 0.7 * textHeight);
    if (marker) for (const point of points) fillDisc(drawn, raster, point, 1.3 * textHeight);
  }
  for (const shape of shapes) {
    const spansPlot = heightOf(shape.box) > 0.97 * heightOf(plot) || widthOf(shape.box) > 0.97 * widthOf(plot);
    const isGround = heightOf(shape.box) > 0.97 * heightOf(plot) && widthOf(shape.box) > 0.97 * widthOf(plot);
    const isShading = isSquare(shape) ? spansPlot && !isGround : !isSmall(shape, scene) && shape.vertices.length > 4;
    // Flattening transparency cuts shading into scraps of any shape, but they stay pale.
    const isPale = shape.fill && isFilled(shape, scene) && distance(shape.fill, scene.background) < PALE;
    if (isPale || (isFilled(shape, scene) && isShading)) fillBox(drawn, raster, grow(shape.box, 1));
    if (!shape.fill && shape.vertices.length <= 3) strokePath(drawn, raster, shape.vertices, 0.4 * textHeight);
  }
  const ink = inkOf(scene);
  let [total, explained] = [0, 0];
  for (let at = 0; at < ink.length; at++) {
    total += ink[at]!;
    explained += ink[at]! & drawn[at]!;
  }
  return { drawn, fit: total === 0 ? 1 : explained / total };
}

/** Rectangles of one thickness on one base, and of several lengths. */
function hasBars(shapes: readonly Shape[], scene: Scene): boolean {
  const plot = grow(scene.plot, scene.textHeight);
  const boxes = shapes
    .filter((shape) => isRectangle(shape) && (shape.stroke || isFilled(shape, scene)) && encloses(plot, shape.box))
    .map(({ box }) => box);
  return [false, true].some((horizontal) => {
    const thick = boxes.map((box) => orientBox(box, horizontal)).filter((box) => widthOf(box) > 2 && heightOf(box) > 2);
    const sets = groupBy(
      thick,
      (box) => `${Math.round(widthOf(box))} ${Math.round(horizontal ? box.top : box.bottom)}`,
    );
    return sets.some(
      (bars) =>
        groupBy(bars, ({ left }) => left.toFixed()).length >= 3 &&
        groupBy(bars, (bar) => heightOf(bar).toFixed()).length >= 3,
    );
  });
}

/** Reads lines, areas and scatter from their paths alone. Nothing for a chart of another kind. */
export function readPaths(scene: Scene, all: readonly Shape[]): Choice | undefined {
  const axis = xAxisOf(scene, false);
  const shapes = all.filter((shape) => !scene.legend.some(({ swatch }) => isSample(shape, swatch, scene)));
  if (!axis || valueAxesOf(scene, false).length === 0 || hasBars(shapes, scene)) return undefined;
  const found = seriesAmong(shapes, scene);
  const longest = found.reduce((most, { points }) => Math.max(most, points.length), 0);
  const isNamed = scene.legend.length > 0 ? namesOf(found, all, scene) : [];
  const meant = found.filter((drawn, index) => isNamed[index] || !isAnnotation(drawn, longest));
  const series = meant.length > 0 ? meant : found;
  if (series.length === 0 || series.reduce((count, { points }) => count + points.length, 0) > MOST_POINTS)
    return undefined;
  const stations = stationsOf(series, axis);
  if (stations.length === 0 && !axis.scale) return undefined;

  const names = namesOf(series, all, scene);
  const errorBarAt = errorBarFinder(shapes, scene);
  const tracks = series.map(({ kind, colour, points, floors }, index): Track => {
    const marks = points.map((at, point): Mark => {
      const station = stations.length > 0 ? stations.findLastIndex(({ pixel }) => pixel <= at[0]) : undefined;
      return { at, from: floors?.[point], station, error: LEAST_ERROR, exact: true, errorBar: errorBarAt(at) };
    });
    return {
      kind,
      colour,
      name: names[index],
      marks: stations.length > 0 ? marks.sort((a, b) => a.at[0] - b.at[0]) : marks,
    };
  });
  const { drawn, fit } = fitOf(found, shapes, scene);
  const stacked = series.some(({ floors }) => floors);
  return {
    reading: { horizontal: false, stacked, rows: stations.length > 0 ? "marks" : "free", stations, tracks, drawn },
    fit,
  };
}
