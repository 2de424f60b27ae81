import { grow, median, wholePixels } from "@unchart/table";
import { valueAxesOf, xAxisOf } from "../../axes.ts";
import { inkOf } from "../../pixels/ink.ts";
import { emptyMask } from "../../pixels/mask.ts";
import type { Mark, Reading, Track } from "../../read/reading.ts";
import { stationsAt } from "../../read/stations.ts";
import type { Scene } from "../../scene.ts";
import { orient, orientBox } from "../../spans.ts";
import { type Canvas, canvasOf } from "../canvas.ts";
import { type Baseline, baselinesOf, EDGE_ERROR, groundsOf, yAt } from "../ground.ts";
import { keysOf } from "../keys.ts";
import { barOf, boxOf } from "./bar.ts";
import { isHemmedIn } from "./ends.ts";
import { findLanes, middleOfLane, widthOfLane } from "./lanes.ts";
import { hasBevel, isArea, withoutSpaces, withPartsJoined } from "./lookalikes.ts";
import type { BarSeries, Segment } from "./segment.ts";
import { seriesOf, withoutShadow } from "./series.ts";
import { ownOutline, withUnseenOutlines } from "./unseen-outlines.ts";
import { whiskerOf } from "./whiskers.ts";

const MOST_BARS = 600;

type Whiskers = Map<Segment, [number, number] | undefined>;

export function readBars(scene: Scene): Reading[] {
  // Years are seldom the values, so a scale of other numbers has the better claim.
  const claimOf = (horizontal: boolean): number =>
    Math.max(0, ...valueAxesOf(scene, horizontal).map(({ calendar }) => (calendar ? 1 : 2)));
  return [false, true]
    .filter(
      (horizontal) =>
        claimOf(horizontal) >= claimOf(!horizontal) || (claimOf(!horizontal) === 1 && !xAxisOf(scene, !horizontal)),
    )
    .flatMap((horizontal) => {
      const canvas = canvasOf(scene, horizontal);
      return baselinesOf(scene, canvas)
        .flatMap((baseline) => readFrom(scene, canvas, baseline))
        .map(withRowsFromLegend);
    });
}

function readFrom(scene: Scene, canvas: Canvas, baseline: Baseline): Reading[] {
  const seen = findLanes(groundsOf(canvas, baseline));
  if (seen.length === 0 || seen.length > MOST_BARS) return [];
  const axis = xAxisOf(scene, canvas.horizontal);
  const ticks = (axis?.names ?? axis?.ticks ?? []).map(({ pixel }) => pixel);
  const lanes = withPartsJoined(seen, ticks);
  if (isArea(lanes, ticks)) return [];
  const keys = keysOf(scene);
  const bars = withoutSpaces(lanes.map(barOf), ticks, keys);
  if (bars.length <= lanes.length / 3) return [];
  const { spill, zero } = ownOutline(bars, baseline);
  const sorted = seriesOf(
    bars.map((bar) => ({ ...bar, spill })),
    ticks,
    keys,
  );
  const series = withUnseenOutlines(withoutShadow(sorted), spill, baseline.isNudged);
  const segments = series.flatMap((each) => each.segments);
  const places = stationPlaces(segments);
  const found = new Map(segments.map((segment) => [segment, whiskerOf(segment)]));
  const whiskers: Whiskers = [...found.values()].filter(Boolean).length >= segments.length / 3 ? found : new Map();
  const isMostlyWhiskered = [...whiskers.values()].filter(Boolean).length > 0.6 * segments.length;
  for (const segment of segments) {
    if (isMostlyWhiskered && !whiskers.get(segment) && isHemmedIn(segment.bar)) segment.doubt ??= "mark-unclear";
  }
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
      tracks: series.map(trackOf),
      unsupported: bars.filter(hasBevel).length > bars.length / 2 ? "bars in 3D" : undefined,
      zero: baseline.isZero ? zero : undefined,
      drawn: drawBars(scene, segments, whiskers),
    },
  ];
}

/** Series of one bar each are one series, if the axis has no labels or only repeats the legend. */
function withRowsFromLegend(reading: Reading): Reading {
  const { tracks, stations, stacked, horizontal } = reading;
  const isOneBarEach =
    tracks.length > 1 &&
    tracks.every(({ name, marks }) => Boolean(name) === Boolean(tracks[0]!.name) && marks.length === 1);
  const isLabelled =
    stations.length === tracks.length &&
    stations.every(({ label }) => label && tracks.some(({ name }) => name?.includes(label)));
  if (stacked || !isOneBarEach || (!isLabelled && stations.some(({ label }) => label))) return reading;
  const rows = tracks
    .map(({ name, marks: [mark] }) => ({ label: name ?? "", mark: mark!, pixel: orient(mark!.at, horizontal)[0] }))
    .sort((a, b) => a.pixel - b.pixel);
  const marks = rows.map(({ mark }, station) => ({ ...mark, station }));
  return {
    ...reading,
    stations: isLabelled ? stations : rows.map(({ label, pixel }) => ({ label, pixel })),
    tracks: [{ kind: "bar", colour: tracks[0]!.colour, marks }],
  };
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
    // A thick outline reaches past the lane.
    const { left, top, right, bottom } = wholePixels(raster, grow(box, bar.ground.canvas.rule / 2 - 1));
    for (let row = top * raster.width; row < bottom * raster.width; row += raster.width)
      drawn.set(ink.subarray(row + left, row + right), row + left);
  }
  return drawn;
}
