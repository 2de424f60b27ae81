import { listOf, median, quantile } from "@unchart/table";
import { distance, medianColour } from "../../pixels/colour.ts";
import { type Look, lookDistance, usualLook } from "../../pixels/look.ts";
import { piecesOf } from "../../pixels/profile.ts";
import { colourOn } from "../ground.ts";
import { type Key, matchKeys, SAME_SERIES } from "../keys.ts";
import { lookOfPiece } from "../layers.ts";
import { type Bar, barOf, coreOf, endOf, rimOf } from "./bar.ts";
import { outlineEnd, withOwnEnds } from "./ends.ts";
import type { Grouping } from "./groups.ts";
import { middleOfLane, widthOfLane } from "./lanes.ts";
import { type BarSeries, type Segment, usualStroke } from "./segment.ts";
import { skylineOf } from "./skyline.ts";

const LEAST_HEIGHT = 0.25;

function isPlain({ colour, grain }: Look, { ground }: Bar): boolean {
  return grain === 0 && distance(colour, ground.canvas.background) > SAME_SERIES;
}

/** True for a bar that is shaded only from side to side, which ends as a plain one does. */
function isEvenAlong(bar: Bar): boolean {
  const [piece] = piecesOf(bar.profile, Math.max(0.8 * bar.height, 4 * bar.ground.canvas.rule));
  return piece !== undefined && isPlain(lookOfPiece(piece), bar);
}

/** Measures bars of one series. `fill` stands in for the look of those too short to show one. */
function measure(bars: readonly Bar[], fill: Look): { heights: number[]; stroke: number } {
  const seams = bars.map((bar) =>
    bar.bodies.length > 0 && (isPlain(bar.look, bar) || isEvenAlong(bar)) ? endOf(bar, fill.colour) : undefined,
  );
  const rims = bars.map(rimOf);
  const clear = seams.filter((seam) => seam !== undefined);
  const stroke = usualStroke(
    clear.length > bars.length / 2
      ? clear
      : rims.filter((_, index) => bars[index]!.bodies.length > 0 || !isPlain(fill, bars[index]!)),
  );
  const heights = bars.map((bar, index) => {
    const seam = seams[index] ?? (isPlain(fill, bar) && stroke < 0.5 ? endOf(bar, fill.colour) : undefined);
    return seam ? seam.start + stroke / 2 : rims[index]!.height - stroke / 2;
  });
  return { heights, stroke };
}

interface Seat {
  station: number;
  middle: number;
  bar?: Bar;
}

type StubFinder = (middle: number, fill: Look) => Bar | undefined;

/** Finds, in empty seats, bars that their neighbours crowd, or that only just differ from the bare axis line. */
function stubFinder(bars: readonly Bar[], seats: readonly number[]): StubFinder {
  const width = median(bars.map(widthOfLane));
  const sides = [...new Set(bars.map(({ ground }) => ground))].map((ground) => {
    const { plot, rule } = ground.canvas;
    const columns = listOf(plot.right - plot.left, (step) => plot.left + step);
    const clear = columns.filter((x) => bars.every(({ left, right }) => x < left - 1 || x > right));
    const between = clear.filter((x) => seats.every((middle) => Math.abs(x + 0.5 - middle) > width / 2 + 1));
    const vacant = between.length > 2 * rule ? between : clear;
    const bare = listOf(rule + 1, (level) => medianColour(vacant.map((x) => colourOn(ground, x, level))));
    return { ground, bare };
  });
  return (middle, fill) =>
    sides.flatMap(({ ground, bare }) => {
      const lane = { ground, left: middle - width / 2, right: middle + width / 2, height: bare.length };
      if (lane.left < ground.canvas.plot.left || lane.right > ground.canvas.plot.right) return [];
      const { left, right } = coreOf(lane);
      const standing = outlineEnd(lane) ?? quantile(skylineOf(ground).subarray(left, right + 1), 0.3);
      if (standing > bare.length) return [barOf({ ...lane, height: Math.round(standing) })];
      const { profile } = barOf(lane);
      const contrast = distance(fill.colour, ground.canvas.background);
      const least = Math.max(0.75 * SAME_SERIES, Math.min(1.5 * SAME_SERIES, 0.4 * contrast));
      const height = bare.findLastIndex((colour, level) => distance(colour, profile[level]!) > least) + 1;
      return height > 0 ? [{ ...barOf({ ...lane, height }), bodies: [] }] : [];
    })[0];
}

function segmentsOf(seats: readonly Seat[], fill: Look, stubAt: StubFinder): Segment[] {
  const found = seats.flatMap(({ station, middle, bar = stubAt(middle, fill) }) => (bar ? [{ bar, station }] : []));
  const bars = withOwnEnds(found.map(({ bar }) => bar));
  const { heights, stroke } = measure(bars, fill);
  return heights.map((height, index) => ({
    bar: bars[index]!,
    station: found[index]!.station,
    from: 0,
    to: Math.max(LEAST_HEIGHT, height),
    isOutlined: stroke > 0,
  }));
}

export function groupedSeries({ groups, looks, pitch }: Grouping, keys: readonly Key[]): BarSeries[] {
  const matched = matchKeys(looks, keys, true);
  const seatsOf = (seat: number): Seat[] => {
    const offset = (seat - (looks.length - 1) / 2) * pitch;
    return groups.map(({ middle, seats }) => ({ station: middle, middle: middle + offset, bar: seats[seat] }));
  };
  const all = looks.flatMap((_, seat) => seatsOf(seat));
  const stubAt = stubFinder(
    all.flatMap(({ bar }) => bar ?? []),
    all.map(({ middle }) => middle),
  );
  return looks.map((look, seat) => {
    const seats = seatsOf(seat);
    const key = matched[seat];
    const isMisnamed =
      key &&
      look.grain === 0 &&
      key.look.grain === 0 &&
      isMoreLike(
        look,
        key.look,
        keys.map((each) => each.look),
      );
    const segments = segmentsOf(seats, look, stubAt).map((segment) => {
      const isOdd = segment.bar.bodies.length > 0 && (isMisnamed || isMoreLike(segment.bar.look, look, looks));
      return isOdd ? { ...segment, doubt: "series-confused" as const } : segment;
    });
    return { name: key?.name, colour: look.colour, segments };
  });
}

/** Whether a look is clearly nearer to one of the others than to its own. */
function isMoreLike(look: Look, own: Look, others: readonly Look[]): boolean {
  return others.some((other) => lookDistance(other, look) + SAME_SERIES < lookDistance(own, look));
}

/** One bar a station, whatever their colours. `vacant` are stations where no bar stood out. */
export function loneSeries(bars: readonly Bar[], vacant: readonly number[], keys: readonly Key[]): BarSeries {
  const look = usualLook(bars.map((bar) => bar.look));
  const seats = [
    ...bars.map((bar) => ({ station: middleOfLane(bar), middle: middleOfLane(bar), bar })),
    ...vacant.map((middle) => ({ station: middle, middle })),
  ];
  return {
    name: matchKeys([look], keys, true)[0]?.name,
    colour: look.colour,
    segments: segmentsOf(seats, look, stubFinder(bars, vacant)),
  };
}
