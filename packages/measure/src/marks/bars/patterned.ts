import { quantile, sum } from "@unchart/table";
import { type Look, lookDistance, lookOf, usualLook } from "../../pixels/look.ts";
import { type Key, matchKeys } from "../keys.ts";
import { type Bar, boxOf, coreOf, rimOf } from "./bar.ts";
import { middleOfLane } from "./lanes.ts";
import type { BarSeries } from "./segment.ts";
import { misfitOf, textureOf, usualTexture, type Weave, weavesOf } from "./texture.ts";

/** A dark line across a bar: the outline between two segments, or a stripe of a pattern. */
interface Fence {
  height: number;
  /** What it costs to end a segment here. A faint line is less likely to be an outline. */
  cost: number;
}

interface Stack {
  bar: Bar;
  weaves: Weave[];
  /** From the baseline to the bar's end. */
  fences: Fence[];
}

type Misfit = (weaves: Weave[], layer: number) => number;

const MOST_FENCES = 40;
const COST_OF_FAINTNESS = 60;
const COST_OF_ABSENCE = 50;
/** Levels beside a fence that blur spoils. */
const RIM = 1.5;
const COST_OF_A_RIM = 3;

/**
 * Stacks whose segments are outlined and told apart by patterns, which may well share one average colour. Each bar is first
 * cut by itself into one piece for each key; the textures that most pieces of one place have then cut every bar again.
 */
export function patternedSeries(bars: readonly Bar[], keys: readonly Key[]): BarSeries[] | undefined {
  const stacks = bars.map(stackOf);
  const alone = stacks.map((stack) => cut(stack, keys.length, (weaves) => misfitOf(weaves, textureOf(weaves))));
  const samples = keys.map((_, layer) =>
    stacks.flatMap((stack, index) => {
      const [from, to] = alone[index]!.slice(layer);
      const weaves = weavesBetween(stack, from!, to!);
      return weaves.length > 2 * RIM
        ? [
            {
              texture: textureOf(weaves),
              look: lookOf(stack.bar.ground.canvas.raster, boxOf(coreOf(stack.bar), from! + RIM, to! - RIM)),
            },
          ]
        : [];
    }),
  );
  if (samples.some(({ length }) => length < bars.length / 2)) return undefined;
  const textures = samples.map((own) => usualTexture(own.map(({ texture }) => texture)));
  const looks = samples.map((own) => usualLook(own.map(({ look }) => look)));
  const cuts = stacks.map((stack) => cut(stack, keys.length, (weaves, layer) => misfitOf(weaves, textures[layer]!)));
  const order = inStackOrder(keys, looks);
  return order.map(({ name }, layer) => ({
    name,
    colour: looks[layer]!.colour,
    segments: bars.flatMap((bar, index) => {
      const [from, to] = cuts[index]!.slice(layer) as [number, number];
      const isAgreed = cuts[index]!.every((height, n) => Math.abs(height - alone[index]![n]!) < 1);
      const doubt = isAgreed ? undefined : "the bar's patterns are hard to tell apart";
      return to > from ? [{ bar, from, to, station: middleOfLane(bar), doubt }] : [];
    }),
  }));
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

function stackOf(bar: Bar): Stack {
  const weaves = weavesOf(bar);
  const dark = weaves.map(({ darkness }) => darkness);
  const half = Math.min(1, bar.ground.canvas.rule / 4);
  const end = rimOf(bar).height - half;
  const floorAt = (level: number, step: number): number =>
    Math.min(...[1, 2, 3].map((n) => dark[level + n * step] ?? 1));
  const fences = dark.flatMap((own, level): Fence[] => {
    const [below, above] = [own - floorAt(level, -1), own - floorAt(level, 1)];
    const around = [dark[level - 1] ?? 1, dark[level + 1] ?? 1] as const;
    const cost =
      COST_OF_FAINTNESS *
      (1 - Math.min(1, own + 0.5 * Math.max(0, Math.max(...around) - own + Math.max(below, above))));
    if (Math.min(below, above) > 0.1) {
      if (own < around[0] || own <= around[1]) return [];
      const [low, high] = [Math.max(0, around[0] - own + below) / below, Math.max(0, around[1] - own + above) / above];
      return [{ height: level + 0.5 + (high - low) / 2, cost }];
    }
    // A dark fill hides its outline, which lies just within its edge.
    const side = below > above ? 0 : 1;
    const step = Math.max(below, above);
    const cover = 1 - (own - around[side]) / step;
    if (step < 0.2 || cover > 0.8 || around[side ? 0 : 1] > own + 0.2 * step) return [];
    return [{ height: side ? level + 1 + cover - half : level - cover + half, cost }];
  });
  const inner = fences.filter(({ height }) => height > RIM && height < end - RIM);
  const dearest = quantile(
    inner.map(({ cost }) => cost),
    Math.min(1, MOST_FENCES / inner.length),
  );
  const kept = inner.filter(({ cost }) => cost <= dearest);
  return { bar, weaves, fences: [{ height: 0, cost: 0 }, ...kept, { height: end, cost: 0 }] };
}

function weavesBetween({ weaves }: Stack, from: number, to: number): Weave[] {
  return weaves.slice(Math.round(from + RIM), Math.max(0, Math.round(to - RIM - 1)));
}

/** The heights, from 0 to the end, that part a stack into `count` layers at least cost. An absent layer has no size. */
function cut(stack: Stack, count: number, misfit: Misfit): number[] {
  const { fences } = stack;
  let ways = fences.map((_, index) => ({ cost: index === 0 ? 0 : Infinity, heights: [0] }));
  for (let layer = 0; layer < count; layer++) {
    const before = ways;
    ways = fences.map(({ height, cost }, to) => {
      const costs = before.slice(0, to + 1).map((way, from) => {
        if (from === to || way.cost === Infinity) return way.cost + COST_OF_ABSENCE;
        const weaves = weavesBetween(stack, fences[from]!.height, height);
        const span = height - fences[from]!.height;
        return (
          way.cost + cost + (weaves.length > 0 ? misfit(weaves, layer) : 0) + COST_OF_A_RIM * (span - weaves.length)
        );
      });
      const least = Math.min(...costs);
      return { cost: least, heights: [...before[costs.indexOf(least)]!.heights, height] };
    });
  }
  return ways.at(-1)!.heights;
}
