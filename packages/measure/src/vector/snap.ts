import type { Position } from "@unchart/table";
import { orient, orientBox } from "../marks/canvas.ts";
import type { Mark, Reading } from "../reading.ts";
import type { Scene } from "../scene.ts";
import { markersAmong } from "./markers.ts";
import { LEAST_ERROR } from "./scales.ts";
import { apart, groupBy, isRectangle, isSmall, type Shape } from "./shapes.ts";

/** In pixels: how far the eye may be from the path, with an outline's width to allow for. */
const REACH = 2.5;

function nearest<T>(items: readonly T[], away: (item: T) => number, reach: number): T | undefined {
  let best: { item?: T; away: number } = { away: reach };
  for (const item of items) if (away(item) < best.away) best = { item, away: away(item) };
  return best.item;
}

function onRectangle(mark: Mark, rectangles: readonly Shape[], horizontal: boolean): Mark {
  const [x, end] = orient(mark.at, horizontal);
  const spans = rectangles.flatMap(({ box }): [end: number, start: number][] => {
    const { left, top, right, bottom } = orientBox(box, horizontal);
    return x > left && x < right
      ? [
          [top, bottom],
          [bottom, top],
        ]
      : [];
  });
  const away = ([to, from]: [number, number]): number =>
    Math.max(Math.abs(to - end), Math.abs(from - (mark.from ?? from)));
  const span = nearest(spans, away, REACH);
  if (!span) return mark;
  return {
    ...mark,
    at: orient([x, span[0]], horizontal),
    from: mark.from === undefined ? undefined : span[1],
    error: LEAST_ERROR,
    exact: true,
  };
}

/** Only a point that is alone within reach is surely the one that the pixels showed. */
function onPoint(mark: Mark, columns: ReadonlyMap<number, Position[]>): Mark {
  const pointAt = (place: Position): Position | undefined => {
    const points = [-1, 0, 1].flatMap((step) => columns.get(Math.round(place[0]) + step) ?? []);
    const near = points.filter((point) => apart(point, place) < REACH && Math.abs(point[0] - place[0]) < REACH / 2);
    return near.every((point) => apart(point, near[0]!) < 0.2) ? near[0] : undefined;
  };
  const at = pointAt(mark.at);
  const floor = mark.from === undefined ? undefined : pointAt([mark.at[0], mark.from]);
  if (!at || (mark.from !== undefined && !floor)) return mark;
  return { ...mark, at, from: floor?.[1], error: LEAST_ERROR, exact: true };
}

/** Moves the marks that were read from pixels onto the paths that drew them. */
export function snapToPaths(reading: Reading, shapes: readonly Shape[], scene: Scene): Reading {
  const rectangles = shapes.filter(isRectangle);
  const curves = shapes.filter((shape) => !isSmall(shape, scene) && !isRectangle(shape) && shape.vertices.length > 2);
  const points = [...curves.flatMap(({ vertices }) => vertices), ...markersAmong(shapes, scene).map(({ at }) => at)];
  const columnOf = ([x]: Position): number => Math.round(x);
  const columns = new Map(groupBy(points, columnOf).map((column) => [columnOf(column[0]!), column]));
  const tracks = reading.tracks.map((track) => {
    if (track.kind === "slice") return track;
    const snap = (mark: Mark): Mark =>
      track.kind === "bar" ? onRectangle(mark, rectangles, reading.horizontal) : onPoint(mark, columns);
    const marks = track.marks.map(snap);
    // Where few marks find a path, those few have found one by chance.
    return marks.filter(({ exact }) => exact).length >= 0.7 * marks.length ? { ...track, marks } : track;
  });
  return { ...reading, tracks };
}
