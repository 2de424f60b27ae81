import { encloses, grow, heightOf, type Position, widthOf } from "@unchart/table";
import { valueAxesOf, xAxisOf } from "../axes.ts";
import type { Choice } from "../judge.ts";
import { orientBox } from "../marks/canvas.ts";
import type { Mark, Track } from "../reading.ts";
import type { Scene } from "../scene.ts";
import type { Drawn } from "./drawn.ts";
import { fitOf } from "./fit.ts";
import { namesOf } from "./names.ts";
import { stationsOf } from "./rows.ts";
import { LEAST_ERROR } from "./scales.ts";
import { seriesAmong } from "./series.ts";
import { groupBy, isFilled, isRectangle, isSample, SAME, type Shape } from "./shapes.ts";

/** A table of more points than this is of no use to anyone, and the pixels give a summary. */
const MOST_POINTS = 50_000;

/** An arrow, a guide, a trend line or a lone highlighted point. */
function isAnnotation({ kind, points }: Drawn, longest: number): boolean {
  if (kind === "point") return points.length <= 2 && longest > 3 * points.length;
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
  const series = found.filter((drawn, index) => isNamed[index] || !isAnnotation(drawn, longest));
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
