import { listOf, median, pixelOf, type Scale, valueAt } from "@unchart/table";
import type { Axis, Tick } from "../scene.ts";
import { gapsOf } from "../spans.ts";
import { countAt, periodAt, type TimeUnit, yearsAt } from "../time/calendar.ts";
import { datesAt } from "../time/dating.ts";
import type { Reading } from "./reading.ts";

type Station = Reading["stations"][number];

export function nearestIndex(places: readonly number[], x: number): number {
  return places.reduce((best, place, index) => (Math.abs(place - x) < Math.abs(places[best]! - x) ? index : best), 0);
}

/** What the axis's scale says at a pixel, as the roundest number within `reach` pixels. Empty with no scale. */
export function labelFromScale({ scale, calendar }: Axis, pixel: number, reach: number): string {
  if (!scale) return "";
  const value = valueAt(scale, pixel);
  if (calendar) return datesAt([pixel], scale, calendar, reach)[0]!.label;
  const slack = Math.abs(valueAt(scale, pixel + reach) - value);
  if (Math.abs(value) <= slack) return "0";
  const roundings = listOf(12, (index) => Number(value.toPrecision(index + 1)));
  return String(roundings.find((rounded) => Math.abs(rounded - value) <= slack) ?? value);
}

function nearestTick({ ticks }: Axis, pixel: number): Tick | undefined {
  const away = (tick: Tick): number => Math.abs(tick.pixel - pixel);
  return ticks.reduce<Tick | undefined>((best, tick) => (best && away(best) <= away(tick) ? best : tick), undefined);
}

/** Turned labels may all stand a little to one side of their rows. */
function isOneTickEach(ticks: readonly Tick[], pixels: readonly number[], pitch: number, slack: number): boolean {
  if (ticks.length !== pixels.length) return false;
  const shifts = ticks.map(({ pixel }, index) => pixel - pixels[index]!);
  const usual = median(shifts);
  return Math.abs(usual) < 0.8 * pitch && shifts.every((shift) => Math.abs(shift - usual) < slack);
}

/** How far to move all labels alike, by under a row, so that the most of them meet one of these sorted places. */
export function shiftOnto(labels: readonly number[], places: readonly number[], pitch: number): number {
  if (!Number.isFinite(pitch) || labels.length === 0 || places.length === 0) return 0;
  // Any further, and labels that stand at their rows could be moved on to the next.
  const shifts = listOf(13, (i) => ((-1) ** i * Math.ceil(i / 2) * pitch) / 10);
  // Labels that stand midway between rows could go either way, and only the two ends tell which.
  const overhangAt = (shift: number): number =>
    [0, -1].filter((end) => Math.abs(labels.at(end)! + shift - places.at(end)!) > 0.6 * pitch).length;
  const merits = shifts.map(
    (shift) =>
      labels.filter((label) => places.some((place) => Math.abs(label + shift - place) < pitch / 4)).length -
      0.4 * overhangAt(shift),
  );
  return shifts[merits.indexOf(Math.max(...merits))]!;
}

function centred(axis: Axis, pixels: readonly number[], pitch: number): Axis {
  const shift = shiftOnto(
    axis.ticks.map(({ pixel }) => pixel),
    pixels,
    pitch,
  );
  return { ...axis, ticks: axis.ticks.map((tick) => ({ ...tick, pixel: tick.pixel + shift })) };
}

/** Names the rows at these sorted pixels: each takes the tick label that stands at it, else what the scale says. */
export function stationsAt(asFound: Axis | undefined, pixels: readonly number[]): Station[] {
  const pitch = pixels.length > 1 ? median(gapsOf(pixels)) : Number.POSITIVE_INFINITY;
  // On a scale, a row that stands further from its label than the others do has an x of its own.
  const slack = asFound?.scale ? Math.min(0.55 * pitch, 0.12 * pitch + 2 * asFound.error + 1) : 0.55 * pitch;
  const own = [asFound?.names, asFound?.ticks].find(
    (ticks) => ticks && isOneTickEach(ticks, pixels, pitch, ticks === asFound?.names ? 0.55 * pitch : slack),
  );
  if (own) return pixels.map((pixel, index) => ({ label: own[index]!.label, pixel }));
  const axis = asFound && !asFound.scale ? centred(asFound, pixels, pitch) : asFound;
  const offsets = axis?.ticks.map(({ pixel }) => pixel - pixels[nearestIndex(pixels, pixel)]!) ?? [];
  const usual = median(offsets.filter((offset) => Math.abs(offset) < 0.35 * pitch));
  const stations = pixels.map((pixel, index) => {
    if (!axis) return { label: "", pixel };
    const tick = nearestTick(axis, pixel);
    const away = (place?: number): number => Math.abs((tick?.pixel ?? Number.NaN) - (place ?? Number.NaN));
    const isTaken = away(pixels[index - 1]) < away(pixel) || away(pixels[index + 1]) < away(pixel);
    const isAtTick = axis.scale
      ? away(pixel) < 0.35 * pitch && Math.min(away(pixel), away(pixel + usual)) < slack
      : away(pixel) < 0.6 * pitch;
    if (tick && !isTaken && isAtTick) return { label: tick.label, pixel };
    return { label: labelFromScale(axis, pixel, Math.min(1.5, pitch / 6)), pixel };
  });
  if (!axis || stations.every(({ label }) => label)) return stations;
  const suggested = (pixel: number): string => labelFromScale({ ...axis, scale: axis.between }, pixel, 1.5);
  return counted(stations).map(({ label, pixel }) => ({ label: label || suggested(pixel), pixel }));
}

/** Fills in the rows between labels that count them, as weeks do. Where the count starts again, the later label rules. */
function counted(stations: Station[]): Station[] {
  const known = stations.flatMap(({ label }, index) =>
    label ? { index, count: /^\d+$/.test(label) ? Number(label) : Number.NaN } : [],
  );
  const inStep = known.slice(1).filter(({ index, count }, i) => count - known[i]!.count === index - known[i]!.index);
  if (known.length < 4 || inStep.length < 0.7 * known.length) return stations;
  return stations.map((station, index) => {
    const [before, after] = [known.findLast((one) => one.index < index), known.find((one) => one.index > index)];
    const count = [after, before]
      .map((one) => (one ? one.count + index - one.index : Number.NaN))
      .find((one) => one >= 1);
    return station.label || count === undefined ? station : { ...station, label: String(count) };
  });
}

/** A station at each step of the axis's unit between two pixels: each year or round number, else each label. */
export function stepsOf(axis: Axis, from: number, to: number): Station[] {
  const { scale, calendar, ticks } = axis;
  if (!scale || scale.log || scale.knots) {
    return ticks.filter(({ pixel }) => pixel >= from && pixel <= to).map(({ label, pixel }) => ({ label, pixel }));
  }
  const pixels = (calendar && periodsBetween(axis, calendar.unit, from, to)) ?? multiplesBetween(scale, from, to);
  return stationsAt(
    axis,
    pixels.sort((a, b) => a - b),
  );
}

function multiplesBetween(scale: Scale, from: number, to: number): number[] {
  const step = 10 ** Math.ceil(Math.log10(4 * Math.abs(scale.slope)));
  const [first, last] = [valueAt(scale, from) / step, valueAt(scale, to) / step].sort((a, b) => a - b);
  return listOf(Math.floor(last!) - Math.ceil(first!) + 1, (index) =>
    pixelOf(scale, (Math.ceil(first!) + index) * step),
  );
}

/** Where each period stands on a time axis between two pixels, or `undefined` if they are too many to tell apart. */
export function periodsBetween(
  { scale, calendar }: Axis,
  unit: TimeUnit,
  from: number,
  to: number,
  every = 1,
): number[] | undefined {
  const [first, last] = [from, to]
    .map((pixel) => countAt(valueAt(scale!, pixel), unit, calendar!) / every)
    .sort((a, b) => a - b) as [number, number];
  if (last - first > (to - from) / 2) return undefined;
  const placeOf = (count: number): number =>
    pixelOf(scale!, yearsAt(periodAt(count * every, unit).start.getTime(), calendar!.hasEvenMonths));
  const counts = listOf(Math.floor(last) - Math.floor(first) + 1, (index) => Math.floor(first) + index);
  const places = counts.map((count) =>
    calendar!.isFenced ? (placeOf(count) + placeOf(count + 1)) / 2 : placeOf(count),
  );
  return places.filter((place) => place >= from && place <= to).sort((a, b) => a - b);
}
