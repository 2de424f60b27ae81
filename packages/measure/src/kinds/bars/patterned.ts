import { sum } from "@unchart/table";
import { type Look, lookDistance, lookOf, usualLook } from "../../pixels/look.ts";
import { type Key, matchKeys } from "../keys.ts";
import { type Bar, boxOf, coreOf } from "./bar.ts";
import { type Fence, fencesOf } from "./fences.ts";
import { middleOfLane } from "./lanes.ts";
import type { BarSeries } from "./segment.ts";
import { stackedSeries } from "./stacked.ts";
import { misfitsOf, type Texture, texturesOf, unevennessOf, usualTexture, type Weave, weavesOf } from "./texture.ts";

interface Stack {
  bar: Bar;
  weaves: Weave[];
  fences: Fence[];
  textureOf: (from: number, to: number) => Texture;
}

/** How badly a stretch of levels suits a layer. */
type Misfit = (from: number, to: number) => number;

const COST_OF_FAINTNESS = 60;
const COST_OF_ABSENCE = 50;
/** For each level beside a fence, which blur spoils. */
const COST_OF_A_RIM = 3;
/** What cutting must save, for each level, to show that a bar has several fills. */
const LEAST_GAIN = 0.25;

/**
 * Stacks whose outlined segments are told apart by patterns, which may well share one average colour. Each bar is
 * first cut by itself into a piece for each key. The usual texture at each place then cuts every bar again.
 * Nothing if each bar has just one fill.
 */
export function patternedSeries(bars: readonly Bar[], keys: readonly Key[]): BarSeries[] | undefined {
  const stacks = bars.map(stackOf);
  const alone = stacks.map((stack) =>
    cut(
      stack,
      keys.map(() => ownMisfit(stack)),
    ),
  );
  const gain = sum(stacks.map((stack, index) => gainOf(stack, alone[index]!)));
  if (gain < LEAST_GAIN * sum(bars.map(({ height }) => height))) return undefined;
  const samples = keys.map((_, layer) =>
    stacks.flatMap((stack, index) => sampleOf(stack, alone[index]![layer]!, alone[index]![layer + 1]!) ?? []),
  );
  if (samples.some(({ length }) => length < bars.length / 2)) return stackedSeries(bars, keys);
  const textures = samples.map((own) => usualTexture(own.map(({ texture }) => texture)));
  const looks = samples.map((own) => usualLook(own.map(({ look }) => look)));
  // It was only a swatch that looked patterned.
  if (looks.every(({ grain }) => grain === 0)) return stackedSeries(bars, keys);
  const cuts = stacks.map((stack) =>
    cut(
      stack,
      textures.map((texture) => misfitsOf(stack.weaves, texture)),
    ),
  );
  return inStackOrder(keys, looks).map(({ name }, layer) => ({
    name,
    colour: looks[layer]!.colour,
    segments: bars.flatMap((bar, index) => {
      const [from, to] = cuts[index]!.slice(layer) as [number, number];
      const isAgreed = cuts[index]!.every((height, n) => Math.abs(height - alone[index]![n]!) < 1);
      const doubt = isAgreed ? undefined : "series-confused";
      return to > from ? [{ bar, from, to, station: middleOfLane(bar), doubt }] : [];
    }),
  }));
}

function stackOf(bar: Bar): Stack {
  const weaves = weavesOf(bar);
  return {
    bar,
    weaves,
    fences: fencesOf(
      bar,
      weaves.map(({ darkness }) => darkness),
    ),
    textureOf: texturesOf(weaves),
  };
}

/** The levels between two fences that lie clear of both. */
function levelsBetween({ weaves }: Stack, from: number, to: number): [from: number, to: number] {
  const first = Math.round(from + 1.5);
  return [first, Math.max(first, Math.min(weaves.length, Math.round(to - 2.5)))];
}

function ownMisfit({ textureOf }: Stack): Misfit {
  return (from, to) => (to > from ? (to - from) * unevennessOf(textureOf(from, to)) : 0);
}

/** How much more even the pieces are than the whole bar. */
function gainOf(stack: Stack, heights: readonly number[]): number {
  const misfit = ownMisfit(stack);
  const [foot, end] = levelsBetween(stack, 0, heights.at(-1)!);
  const usual = misfit(foot, end) / (end - foot || 1);
  const pieces = heights.slice(1).map((to, layer) => levelsBetween(stack, heights[layer]!, to));
  return sum(pieces.map(([from, to]) => usual * (to - from) - misfit(from, to)));
}

function sampleOf(stack: Stack, low: number, high: number): { texture: Texture; look: Look } | undefined {
  const { bar } = stack;
  const [from, to] = levelsBetween(stack, low, high);
  if (to - from < 4) return undefined;
  return { texture: stack.textureOf(from, to), look: lookOf(bar.ground.canvas.raster, boxOf(coreOf(bar), from, to)) };
}

/** The heights, from 0 to the end, that part a stack into these layers at least cost. An absent layer has no size. */
function cut(stack: Stack, layers: readonly Misfit[]): number[] {
  const { fences } = stack;
  let ways = fences.map((_, index) => ({ cost: index === 0 ? 0 : Infinity, heights: [0] }));
  for (const misfit of layers) {
    const before = ways;
    ways = fences.map(({ height, faintness }, last) => {
      const costs = before.slice(0, last + 1).map(({ cost }, first) => {
        if (first === last || cost === Infinity) return cost + COST_OF_ABSENCE;
        const [from, to] = levelsBetween(stack, fences[first]!.height, height);
        const rim = height - fences[first]!.height - (to - from);
        return cost + COST_OF_FAINTNESS * faintness + COST_OF_A_RIM * rim + (to > from ? misfit(from, to) : 0);
      });
      const least = Math.min(...costs);
      return { cost: least, heights: [...before[costs.indexOf(least)]!.heights, height] };
    });
  }
  return ways.at(-1)!.heights;
}

/** A small swatch shows a pattern poorly, so the legend's own order or its reverse is kept unless another is far better. */
function inStackOrder(keys: readonly Key[], looks: readonly Look[]): readonly Key[] {
  const orders: [readonly Key[], number][] = [
    [keys, 1],
    [keys.toReversed(), 1.25],
    [matchKeys(looks, keys, true) as Key[], 2.5],
  ];
  const costs = orders.map(
    ([order, weight]) => weight * sum(order.map(({ look }, layer) => lookDistance(look, looks[layer]!))),
  );
  return orders[costs.indexOf(Math.min(...costs))]![0];
}
