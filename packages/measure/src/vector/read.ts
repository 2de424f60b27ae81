import { heightOf, type Position, widthOf } from "@unchart/table";
import { valueAxesOf, xAxisOf } from "../axes.ts";
import type { Choice } from "../choose.ts";
import { inkOf } from "../pixels/ink.ts";
import { emptyMask, fillBox, fillDisc, strokePath } from "../pixels/mask.ts";
import type { Mark, Reading, Track } from "../reading.ts";
import type { Scene } from "../scene.ts";
import { bandsAmong, pileOf } from "./areas.ts";
import { linesAmong } from "./lines.ts";
import { markersAmong, scattersOf } from "./markers.ts";
import { namesOf } from "./names.ts";
import { stationsOf } from "./rows.ts";
import { LEAST_ERROR } from "./scales.ts";
import type { Drawn } from "./series.ts";
import { isRectangle, isSample, isSmall, isSquare, SAME, type Shape } from "./shapes.ts";

/** A table of more points than this is of no use to anyone, and the pixels give a summary. */
const MOST_POINTS = 50_000;

/** Asks whether a point is one of these, to within half a pixel. */
function among(points: readonly Position[]): (point: Position) => boolean {
  const cell = (x: number, y: number): string => `${Math.round(2 * x)} ${Math.round(2 * y)}`;
  const offsets = [-0.25, 0.25];
  const cells = new Set(points.flatMap(([x, y]) => offsets.flatMap((dx) => offsets.map((dy) => cell(x + dx, y + dy)))));
  return ([x, y]) => cells.has(cell(x, y));
}

function liesOn(drawn: Drawn, isOn: (point: Position) => boolean): boolean {
  return drawn.points.filter(isOn).length >= 0.9 * drawn.points.length;
}

/** Leaves out what only redraws another series: an area's edge, a line's markers or its shadow. */
function seriesAmong(shapes: readonly Shape[], scene: Scene): Drawn[] {
  const lines = linesAmong(shapes, scene);
  const bands = bandsAmong(shapes, scene);
  const pile = pileOf(bands, scene);
  // Beside lines, a fill is shading. Alone, fills that make no pile are for the pixels to sort out.
  if (lines.length === 0 && pile.length < bands.length) return [];
  const areas = pile.length > 1 || lines.length === 0 ? pile : [];
  const isOnArea = among(areas.flatMap(({ points }) => points));
  const series = [...areas, ...lines.filter((line) => !liesOn(line, isOnArea))];
  const tests = series.map(({ points }) => among(points));
  for (const scatter of scattersOf(markersAmong(shapes, scene), scene)) {
    const owners = series.filter((_, index) => tests[index] && liesOn(scatter, tests[index]));
    const owner = owners.find(({ colour }) => `${colour}` === `${scatter.colour}`) ?? owners[0];
    if (owner) owner.marker ??= scatter.marker;
    else series.push(scatter);
  }
  return series;
}

/** An arrow, a guide or a lone highlighted point, unless the chart names it. */
function isAnnotation({ kind, points }: Drawn, longest: number): boolean {
  return points.length <= (kind === "scatter" ? 1 : 3) && longest > 2 * points.length;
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
    if (shape.fill && isShading) fillBox(drawn, raster, shape.box);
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

/** Rectangles of one width that stop short of the plot's top, or of one height that stop short of its side. */
function hasBars(shapes: readonly Shape[], scene: Scene): boolean {
  const isBar = (shape: Shape): boolean =>
    isRectangle(shape) &&
    !isSmall(shape, scene) &&
    Math.min(widthOf(shape.box), heightOf(shape.box)) > 1.5 &&
    heightOf(shape.box) < 0.97 * heightOf(scene.plot) &&
    widthOf(shape.box) < 0.97 * widthOf(scene.plot);
  return shapes.filter(isBar).length >= 3;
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
