import { median, quantile } from "@unchart/table";
import { chroma, distance } from "../../pixels/colour.ts";
import { lookDistance } from "../../pixels/look.ts";
import { nearestIndex } from "../../read/stations.ts";
import { gapsOf } from "../../spans.ts";
import { type Key, matchKeys, nearestLook, OTHER_SERIES, SAME_SERIES } from "../keys.ts";
import { lookOfPiece } from "../layers.ts";
import type { Bar } from "./bar.ts";
import { type Grouping, groupBars } from "./groups.ts";
import { middleOfLane, widthOfLane } from "./lanes.ts";
import { patternedSeries } from "./patterned.ts";
import { groupedSeries, loneSeries } from "./plain.ts";
import type { BarSeries, Segment } from "./segment.ts";
import { stackedSeries } from "./stacked.ts";

/** Above this share of bars with several fills, they may be stacks. */
const PILED = 1 / 3;

/** Sorts the bars into series: side by side, on top of each other, or just one. `ticks` are the labelled places. */
export function seriesOf(bars: readonly Bar[], ticks: readonly number[], legend: Key[]): BarSeries[] {
  const keys = keysFor(bars, legend);
  const piled = pileShare(bars, keys);
  const isSurelyPiled = piled > 0.6 || (piled > PILED && bars.length < 1.4 * ticks.length);
  const grouping = isSurelyPiled ? undefined : groupBars(bars, ticks, keys);
  if (grouping) return groupedSeries(withVacantGroups(grouping, ticks), keys);
  const stack = stackOf(bars, keys, piled);
  if (stack) return inGroups(stack, ticks);
  return [loneSeries(bars, vacantTicks(bars.map(middleOfLane), median(bars.map(widthOfLane)), ticks), keys)];
}

function withVacantGroups(grouping: Grouping, ticks: readonly number[]): Grouping {
  const { groups, pitch, looks } = grouping;
  const vacant = vacantTicks(
    groups.map(({ middle }) => middle),
    pitch * looks.length,
    ticks,
  );
  return { ...grouping, groups: [...groups, ...vacant.map((middle) => ({ middle, seats: [] }))] };
}

/** With no legend to promise several series, it takes two substantial layers to make a stack. */
function stackOf(bars: readonly Bar[], keys: readonly Key[], piled: number): BarSeries[] | undefined {
  if (needsTexture(keys))
    return (
      patternedSeries(bars, keys) ?? (bars.length === keys.length ? oneBarEach(bars, keys) : stackedSeries(bars, keys))
    );
  if (keys.length > 1) return (piled === 0 && byColour(bars, keys)) || stackedSeries(bars, keys);
  const stack = piled > PILED ? stackedSeries(bars, keys) : [];
  return stack.filter(isSubstantial).length > 1 ? stack : undefined;
}

/** True when some keys are patterned and colour does not tell them all apart: two are grey, or alike on average. */
function needsTexture(keys: readonly Key[]): boolean {
  const colours = keys.map(({ look }) => look.colour);
  const hasTwins = colours.some((colour, n) =>
    colours.slice(0, n).some((other) => distance(colour, other) < 2 * SAME_SERIES),
  );
  const greys = colours.filter((colour) => chroma(colour) < SAME_SERIES);
  return keys.some(({ look }) => look.grain > 0) && (hasTwins || greys.length > 1);
}

/** Bars of one fill each, in several of the legend's colours. Taken for stacks, their outlines would pass for thin layers. */
function byColour(bars: readonly Bar[], keys: readonly Key[]): BarSeries[] | undefined {
  const looks = keys.map(({ look }) => look);
  const owners = bars.map(({ look }) => nearestLook(looks, look));
  if (bars.some(({ bodies }) => bodies.length === 0) || new Set(owners).size < keys.length) return undefined;
  return keys.map(({ name }, key) => ({
    ...loneSeries(
      bars.filter((_, i) => owners[i] === key),
      [],
      [],
    ),
    name,
  }));
}

function oneBarEach(bars: readonly Bar[], keys: readonly Key[]): BarSeries[] {
  const matched = matchKeys(
    bars.map(({ look }) => look),
    keys,
    true,
  );
  return bars.map((bar, index) => ({ ...loneSeries([bar], [], []), name: matched[index]?.name }));
}

/** Stacks that stand side by side at one label share its row, if each has series of its own. */
function inGroups(series: BarSeries[], ticks: readonly number[]): BarSeries[] {
  const tickOf = ({ station }: Segment): number => ticks[nearestIndex(ticks, station)]!;
  const solid = series.map(({ segments }) =>
    segments.filter(({ bar, from, to }) => to - from > bar.ground.canvas.rule),
  );
  const stacks = new Set(solid.flat().map(({ station }) => Math.round(station)));
  const rows = new Set(solid.flat().map(tickOf));
  const isOnceARow = solid.every((segments) => new Set(segments.map(tickOf)).size === segments.length);
  if (rows.size < 2 || stacks.size < 1.5 * rows.size || !isOnceARow) return series;
  return series.map((each, index) => ({
    ...each,
    segments: solid[index]!.map((segment) => ({ ...segment, station: tickOf(segment) })),
  }));
}

/** False for a layer that is only a label, an error bar or noise in a few bars, and a sliver in the others. */
function isSubstantial({ segments }: BarSeries): boolean {
  return median(segments.map(({ bar, from, to }) => (to - from) / bar.ground.canvas.rule)) > 1;
}

/** Leaves out last layers that are the bars' shadow or a blurred outline: nameless, and equally thin on every bar. */
export function withoutShadow(series: readonly BarSeries[]): BarSeries[] {
  const last = series.at(-1);
  if (!last || series.length < 2 || last.name || last.segments.length < Math.max(3, 0.8 * series[0]!.segments.length))
    return [...series];
  const { segments, colour } = last;
  const { bar } = segments[0]!;
  const sizes = segments.map(({ from, to }) => to - from);
  const thickest = chroma(colour) > SAME_SERIES ? 2.5 * bar.ground.canvas.rule : Infinity;
  const isShadow =
    segments.every(({ from }) => from > 0) &&
    quantile(sizes, 0.8) < Math.min(thickest, widthOfLane(bar) / 3) &&
    quantile(sizes, 0.8) - quantile(sizes, 0.2) < 1.5;
  return isShadow ? withoutShadow(series.slice(0, -1)) : [...series];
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

/** Labelled places that have room for a bar or a group of this width, but show none. */
function vacantTicks(middles: readonly number[], width: number, ticks: readonly number[]): number[] {
  const room = Math.max(width, 0.6 * median(gapsOf(ticks)) || 0);
  return ticks.filter((tick) => middles.every((middle) => Math.abs(middle - tick) > room));
}
