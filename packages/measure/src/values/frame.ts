import type { Frame, Scale } from "@unchart/table";
import { wholePixels } from "@unchart/table";
import { valueAxesOf, xAxisOf } from "../axes.ts";
import { distance } from "../pixels/colour.ts";
import { ruleWidth } from "../pixels/ink.ts";
import { middleOf, piecesOf, seamBetween, walk } from "../pixels/profile.ts";
import type { Reading } from "../read/reading.ts";
import { stepsOf } from "../read/stations.ts";
import type { Scene } from "../scene.ts";
import { orient, orientBox } from "../spans.ts";
import { placeOf, rulersOf } from "./cells.ts";

const LEAST_CONTRAST = 24;

/** The calibrated axes, with the reading's stations or else the x axis's own. None without a value scale. */
export function frameOf(scene: Scene, reading?: Reading, printedScale?: Scale): Frame | undefined {
  const horizontal = reading?.horizontal ?? valueAxesOf(scene, false).length === 0;
  const valueScales = printedScale
    ? [printedScale]
    : rulersOf(scene, reading ?? { horizontal }).map(({ scale }) => scale);
  if (valueScales.length === 0 || reading?.tracks[0]?.kind === "slice") return undefined;
  const xAxis = xAxisOf(scene, horizontal);
  const { left, right } = orientBox(scene.plot, horizontal);
  const own = xAxis && stepsOf(xAxis.calendar ? xAxis : { ...xAxis, scale: undefined }, left - 1, right + 1);
  const marks = reading?.tracks.flatMap((track) => track.marks) ?? [];
  const stations = (reading?.stations ?? own ?? []).map(({ label, pixel }, slot) => {
    const read = marks.filter(({ station }) => station === slot).map((mark) => placeOf(mark, horizontal));
    const unread = crossingsAt(scene, horizontal, pixel).filter((place) =>
      read.every((other) => Math.abs(other - place) > 2),
    );
    return { x: label, slot, pixel, candidates: [...read, ...unread].sort((a, b) => a - b) };
  });
  return { plot: scene.plot, horizontal, xScale: xAxis?.scale, valueScales, stations, toFigure: scene.toFigure };
}

/** Where a walk along the value axis crosses an edge or a stroke that is no grid line. */
function crossingsAt(scene: Scene, horizontal: boolean, pixel: number): number[] {
  const { top, bottom } = orientBox(wholePixels(scene.raster, scene.plot), horizontal);
  const profile = walk(scene.raster, orient([pixel, top], horizontal), orient([0, 1], horizontal), bottom - top);
  const grid = valueAxesOf(scene, horizontal).flatMap(({ ticks }) => ticks.map((tick) => tick.pixel));
  const pieces = piecesOf(profile, 2 * ruleWidth(scene) + 2);
  return pieces.slice(1).flatMap((after, index) => {
    const before = pieces[index]!;
    const seam = seamBetween(profile, before, after);
    const place = top + middleOf(seam);
    const isStroke = seam.stroke > 0 && grid.every((row) => Math.abs(row - place) > 1);
    return isStroke || distance(before.colour, after.colour) > LEAST_CONTRAST ? [place] : [];
  });
}
