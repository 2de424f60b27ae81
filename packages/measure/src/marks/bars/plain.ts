import { median } from "@unchart/table";
import { distance } from "../../pixels/colour.ts";
import { type Look, lookDistance, usualLook } from "../../pixels/look.ts";
import { type Key, matchKeys, SAME_SERIES } from "../keys.ts";
import { type Bar, barOf, endOf, rimOf } from "./bar.ts";
import type { Grouping } from "./groups.ts";
import { middleOfLane, widthOfLane } from "./lanes.ts";
import { type BarSeries, type Segment, usualStroke } from "./segment.ts";

/** Less ink than this at the baseline is no bar. */
const LEAST_HEIGHT = 0.25;

function isPlain({ colour, grain }: Look, { ground }: Bar): boolean {
  return grain === 0 && distance(colour, ground.canvas.background) > SAME_SERIES;
}

/** Measures bars of one series. `fill` stands in for the look of those too short to show one. */
function measure(bars: readonly Bar[], fill: Look): number[] {
  const looks = bars.map((bar) => (bar.bodies.length > 0 ? bar.look : fill));
  const seams = bars.map((bar, index) =>
    isPlain(looks[index]!, bar) && bar.bodies.length > 0 ? endOf(bar, fill.colour) : undefined,
  );
  const rims = bars.map(rimOf);
  const clear = seams.filter((seam) => seam !== undefined);
  const stroke = usualStroke(
    clear.length > bars.length / 2
      ? clear
      : rims.filter((_, index) => bars[index]!.bodies.length > 0 || !isPlain(fill, bars[index]!)),
  );
  return bars.map((bar, index) => {
    const seam = seams[index] ?? (isPlain(fill, bar) && stroke < 0.5 ? endOf(bar, fill.colour) : undefined);
    return seam ? seam.start + stroke / 2 : rims[index]!.height - stroke / 2;
  });
}

/** Looks in an empty seat for a bar too short to have stood out from the baseline. */
function stubAt(middle: number, bars: readonly Bar[]): Bar[] {
  const width = median(bars.map(widthOfLane));
  const grounds = [...new Set(bars.map(({ ground }) => ground))];
  return grounds.map((ground) =>
    barOf({ ground, left: middle - width / 2, right: middle + width / 2, height: ground.canvas.rule }),
  );
}

interface Seat {
  station: number;
  middle: number;
  bar?: Bar;
}

function segmentsOf(seats: readonly Seat[], fill: Look, all: readonly Bar[]): Segment[] {
  const found = seats.flatMap(({ bar, middle, station }) =>
    (bar ? [bar] : stubAt(middle, all)).map((each) => ({
      bar: each.height > each.ground.canvas.rule ? each : { ...each, bodies: [] },
      station,
      isStub: !bar,
    })),
  );
  const heights = measure(
    found.map(({ bar }) => bar),
    fill,
  );
  const segments = found.flatMap(({ bar, station, isStub }, index): Segment[] => {
    const to = heights[index]!;
    if (isStub && to < LEAST_HEIGHT + lineHeight(bar)) return [];
    return [{ bar, station, from: 0, to }];
  });
  return segments.filter(({ station, to }) => !segments.some((other) => other.station === station && other.to > to));
}

/** How far the axis line rises above the baseline, where no bar stands. */
function lineHeight(bar: Bar): number {
  const { left, right } = bar.ground.canvas.plot;
  const heights = [left + 2 * bar.ground.canvas.rule, right - 2 * bar.ground.canvas.rule].map((x) => {
    const beside = barOf({ ...bar, left: x, right: x + 1 });
    return beside.profile.slice(0, 3).some((colour, level) => distance(colour, bar.profile[level]!) > SAME_SERIES)
      ? 0
      : bar.height + 2;
  });
  return Math.max(...heights);
}

export function groupedSeries({ groups, looks, pitch }: Grouping, keys: readonly Key[]): BarSeries[] {
  const matched = matchKeys(looks, keys, true);
  const all = groups.flatMap(({ seats }) => seats.filter((bar) => bar !== undefined));
  const isOneLookEach = looks.every((look, seat) =>
    looks.slice(0, seat).every((other) => lookDistance(look, other) > SAME_SERIES / 2),
  );
  return looks.map((look, seat) => {
    const offset = (seat - (looks.length - 1) / 2) * pitch;
    const seats = groups.map(({ middle, seats }) => ({ station: middle, middle: middle + offset, bar: seats[seat] }));
    const segments = segmentsOf(seats, look, all).map((segment) => {
      const isOdd =
        isOneLookEach &&
        segment.bar.bodies.length > 0 &&
        looks.some(
          (other) => lookDistance(other, segment.bar.look) + SAME_SERIES < lookDistance(look, segment.bar.look),
        );
      return isOdd ? { ...segment, doubt: "the bar looks like another series" } : segment;
    });
    return { name: matched[seat]?.name, colour: look.colour, segments };
  });
}

/** One bar a station, whatever their colours. `vacant` are stations where no bar stood out. */
export function loneSeries(bars: readonly Bar[], vacant: readonly number[], keys: readonly Key[]): BarSeries {
  const look = usualLook(bars.map((bar) => bar.look));
  const seats = [
    ...bars.map((bar) => ({ station: middleOfLane(bar), middle: middleOfLane(bar), bar })),
    ...vacant.map((middle) => ({ station: middle, middle })),
  ];
  return { name: matchKeys([look], keys, true)[0]?.name, colour: look.colour, segments: segmentsOf(seats, look, bars) };
}
