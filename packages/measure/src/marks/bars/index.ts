import { median } from "@unchart/table";
import { valueAxesOf, xAxisOf } from "../../axes.ts";
import { inkOf } from "../../pixels/ink.ts";
import { lookDistance } from "../../pixels/look.ts";
import { emptyMask, wholePixels } from "../../pixels/mask.ts";
import type { Mark, Reading, Track } from "../../reading.ts";
import type { Scene } from "../../scene.ts";
import { gapsOf, stationsAt } from "../../stations.ts";
import { type Canvas, canvasOf, orient, orientBox } from "../canvas.ts";
import { type Baseline, baselinesOf, EDGE_ERROR, groundsOf, yAt } from "../ground.ts";
import { type Key, keysOf, nearestLook, OTHER_SERIES } from "../keys.ts";
import { lookOfPiece } from "../layers.ts";
import { withStrayNames } from "../stray-names.ts";
import { type Bar, barOf, boxOf } from "./bar.ts";
import { groupBars } from "./groups.ts";
import { findLanes, middleOfLane, widthOfLane } from "./lanes.ts";
import { hasBevel, isArea, withoutSpaces } from "./lookalikes.ts";
import { groupedSeries, loneSeries } from "./plain.ts";
import type { BarSeries, Segment } from "./segment.ts";
import { stackedSeries } from "./stacked.ts";
import { whiskerOf } from "./whiskers.ts";

const MOST_BARS = 600;

type Whiskers = Map<Segment, [number, number] | undefined>;

export function readBars(scene: Scene): Reading[] {
  // Years are seldom the values, so a scale of other numbers has the better claim.
  const claimOf = (horizontal: boolean): number =>
    Math.max(0, ...valueAxesOf(scene, horizontal).map(({ dateUnit }) => (dateUnit ? 1 : 2)));
  return [false, true]
    .filter(
      (horizontal) =>
        claimOf(horizontal) >= claimOf(!horizontal) || (claimOf(!horizontal) === 1 && !xAxisOf(scene, !horizontal)),
    )
    .flatMap((horizontal) => {
      const canvas = canvasOf(scene, horizontal);
      return baselinesOf(scene, canvas).flatMap((baseline) => readFrom(scene, canvas, baseline));
    });
}

function readFrom(scene: Scene, canvas: Canvas, baseline: Baseline): Reading[] {
  const lanes = findLanes(groundsOf(canvas, baseline));
  if (lanes.length === 0 || lanes.length > MOST_BARS) return [];

  const axis = xAxisOf(scene, canvas.horizontal);
  const ticks = axis?.ticks.map(({ pixel }) => pixel) ?? [];
  if (isArea(lanes, ticks)) return [];
  const bars = withoutSpaces(lanes.map(barOf), ticks);
  if (bars.length <= lanes.length / 3) return [];
  const keys = keysFor(bars, keysOf(scene));

  const piled = pileShare(bars, keys);
  const isPiled = piled > 1 / 3;
  const grouping =
    piled > 0.6 || (isPiled && bars.length < 1.4 * ticks.length) ? undefined : groupBars(bars, ticks, keys);
  const series = grouping
    ? groupedSeries(grouping, keys)
    : isPiled || keys.length > 1
      ? stackedSeries(bars, keys)
      : [loneSeries(bars, vacantTicks(bars, ticks), keys)];
  const segments = series.flatMap((each) => each.segments);
  const places = stationPlaces(segments);
  const found = new Map(segments.map((segment) => [segment, whiskerOf(segment)]));
  const whiskers: Whiskers = [...found.values()].filter(Boolean).length >= segments.length / 3 ? found : new Map();
  const trackOf = ({ name, colour, segments }: BarSeries): Track => ({
    kind: "bar",
    name,
    colour,
    marks: segments
      .map((segment) => markOf(segment, places, whiskers.get(segment)))
      .sort((a, b) => a.station! - b.station!),
  });
  return [
    {
      horizontal: canvas.horizontal,
      stacked: segments.some(({ from }) => from > 0),
      rows: "marks",
      stations: stationsAt(axis, places),
      tracks: withStrayNames(scene, series.map(trackOf)),
      unsupported: bars.filter(hasBevel).length > bars.length / 2 ? "bars in 3D" : undefined,
      zero: baseline.isZero ? baseline.y : undefined,
      drawn: drawBars(scene, segments, whiskers),
    },
  ];
}

/** The share of bars that have several fills, or another bar opposite them across the baseline. */
function pileShare(bars: readonly Bar[], keys: readonly Key[]): number {
  const looks = keys.map(({ look }) => look);
  const hasSeveralFills = ({ bodies }: Bar): boolean =>
    keys.length > 1
      ? new Set(bodies.filter(({ from, to }) => to - from > 4).map((body) => nearestLook(looks, lookOfPiece(body))))
          .size > 1
      : bodies.length > 1;
  const isOpposed = (bar: Bar, other?: Bar): boolean =>
    other !== undefined && Math.abs(middleOfLane(other) - middleOfLane(bar)) < widthOfLane(bar) / 2;
  return (
    bars.filter(
      (bar, index) => hasSeveralFills(bar) || isOpposed(bar, bars[index - 1]) || isOpposed(bar, bars[index + 1]),
    ).length / bars.length
  );
}

/** A legend that shows none of the bars' fills is about something else. */
function keysFor(bars: readonly Bar[], keys: Key[]): Key[] {
  const looks = bars.flatMap(({ look, bodies }) => [look, ...bodies.map(lookOfPiece)]);
  return keys.some((key) => looks.some((look) => lookDistance(look, key.look) < OTHER_SERIES)) ? keys : [];
}

/** Labelled places that have room for a bar but show none. */
function vacantTicks(bars: readonly Bar[], ticks: readonly number[]): number[] {
  const room = Math.max(median(bars.map(widthOfLane)), 0.6 * median(gapsOf(ticks)) || 0);
  return ticks.filter((tick) => bars.every((bar) => Math.abs(middleOfLane(bar) - tick) > room));
}

/** Segments above and below the baseline at one x share a station. */
function stationPlaces(segments: readonly Segment[]): number[] {
  const reach = median(segments.map(({ bar }) => widthOfLane(bar))) / 2;
  const places: number[] = [];
  for (const { station } of segments.toSorted((a, b) => a.station - b.station)) {
    if (!(station - places.at(-1)! < reach)) places.push(station);
  }
  return places;
}

function markOf(segment: Segment, places: readonly number[], whisker?: [number, number]): Mark {
  const { bar, from, to, station, doubt } = segment;
  const { ground } = bar;

  return {
    at: orient([middleOfLane(bar), yAt(ground, to)], ground.canvas.horizontal),
    from: from > 0 ? yAt(ground, from) : undefined,
    error: from > 0 ? EDGE_ERROR * Math.SQRT2 : EDGE_ERROR,
    station: places.findLastIndex((place) => place <= station),
    errorBar: whisker && [yAt(ground, whisker[0]), yAt(ground, whisker[1])],
    body: orientBox(boxOf(bar, from, to), ground.canvas.horizontal),
    doubt,
  };
}

/** A bar may be blank or patterned, so it claims just the ink that lies in its box and its error bar's. */
function drawBars(scene: Scene, segments: readonly Segment[], whiskers: Whiskers): Uint8Array {
  const { raster } = scene;
  const ink = inkOf(scene);
  const drawn = emptyMask(raster);
  for (const segment of segments) {
    const { bar, from, to } = segment;
    const box = orientBox(boxOf(bar, from, whiskers.get(segment)?.[1] ?? to), bar.ground.canvas.horizontal);
    const { left, top, right, bottom } = wholePixels(raster, box);
    for (let y = top; y < bottom; y++) {
      for (let at = y * raster.width + left; at < y * raster.width + right; at++) drawn[at] = ink[at]!;
    }
  }
  return drawn;
}
