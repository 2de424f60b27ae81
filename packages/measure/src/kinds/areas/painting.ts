import { type Colour, sum } from "@unchart/table";
import { distance } from "../../pixels/colour.ts";
import { gapsOf } from "../../spans.ts";
import type { Canvas } from "../canvas.ts";
import { type Baseline, type Ground, heightAt } from "../ground.ts";
import { type Brush, type Coat, missOf } from "./brush.ts";
import { costOf, type Draft, type Prior, refined } from "./refine.ts";
import { type Shading, washShowing } from "./shades.ts";
import { reachOn, type Sketch } from "./slices.ts";

export interface Painting {
  brush: Brush;
  /** How far a pixel near an edge lies from its painted colour, on average. */
  miss: number;
  /** True if no edge lies under that of a series painted before it, as in a stack. */
  isNested: boolean;
}

const WHITE: Colour = [255, 255, 255];
/** It takes this much better a painting to move an edge far, or to find a series where none was seen. */
const COST_OF_A_LEAP = 12;
/** A mean miss that only rounding and grid lines account for. */
const EXACT = 0.6;
/** For each column: the cost of a floor that is a pixel from where tick marks put it. */
const FLOOR_COST = 80;
/** A usual line's width, as a share of the thickest rule's. */
const LINE = 0.8;

/** In a stack, an edge pushes those above it up and those below it down. */
function withEdge(edges: readonly number[], series: number, height: number, isStacked: boolean): number[] {
  if (!isStacked) return edges.with(series, height);
  return edges.map((edge, other) =>
    other === series ? height : other < series ? Math.min(edge, height) : Math.max(edge, height),
  );
}

export interface Search {
  isStacked: boolean;
  /** The series whose edges are looked for within `reach` of every anchor, and not just where they are. */
  leaping: readonly number[];
  reach: number;
}

export interface Settled {
  edges: number[];
  miss: number;
}

/** Moves the edges of the `loose` series to where they paint the slice best. */
export function settleEdges(
  brush: Brush,
  { slice, edges }: Sketch,
  loose: readonly number[],
  { isStacked, reach, leaping }: Search,
): Settled {
  let best = { edges, miss: missOf(brush, edges, slice.probes) };
  const attempt = (series: number, height: number, margin = 0): boolean => {
    const moved = withEdge(best.edges, series, Math.max(brush.floor, height), isStacked);
    const miss = missOf(brush, moved, slice.probes);
    const isBetter = miss < best.miss - margin;
    if (isBetter) best = { edges: moved, miss };
    return isBetter;
  };
  for (const series of leaping) {
    const start = best.edges[series]!;
    for (const anchor of slice.anchors) {
      const margin = Math.abs(anchor - start) <= reach ? 0 : COST_OF_A_LEAP;
      for (let height = Math.max(brush.floor, anchor - reach); height < anchor + reach; height += reach / 7)
        attempt(series, height, Math.abs(best.edges[series]! - height) <= reach ? 0 : margin);
    }
    if (!brush.isChained) attempt(series, Number.NaN);
  }
  for (const step of [0.6, 0.2, 0.06]) {
    for (const series of loose.filter((each) => !Number.isNaN(best.edges[each]))) {
      const direction = attempt(series, best.edges[series]! + step) ? 1 : -1;
      for (let count = 0; count < 4 && attempt(series, best.edges[series]! + direction * step); count++);
    }
  }
  return best;
}

function recoated(brush: Brush, change: (coat: Coat, series: number) => Partial<Coat>): Brush {
  return { ...brush, coats: brush.coats.map((coat, series) => ({ ...coat, ...change(coat, series) })) };
}

/** Brushes to start from. A fill's colour does not tell its opacity, nor so the strength of its ink. */
function firstBrushes({ series, order, isChained }: Shading, { background, rule }: Canvas, floor: number): Brush[] {
  const coats = series.map(({ wash }) => ({ ...wash, line: 0 }));
  const plain: Brush = { coats, order, isChained, hasLinesOnTop: true, rim: 0, floor };
  const atOpacities = [0.3, 0.5, 0.75, 1].map((opacity) =>
    recoated(plain, (_, index) => washShowing(series[index]!.colour, opacity, background)),
  );
  const inSwatchInks = recoated(plain, (coat, index) => {
    const { stroke: ink = coat.ink, colour } = series[index]!;
    const opacity = distance(colour, background) / (distance(ink, background) || 1);
    return { ink, opacity: opacity < 0.9 ? opacity : 0.5 };
  });
  return [plain, ...atOpacities, inSwatchInks].flatMap((brush) => [
    brush,
    recoated(brush, () => ({ line: LINE * rule })),
  ]);
}

/** The manners of painting that no small change leads to. */
function mannersOf(rule: number, floor: number): ((brush: Brush) => Brush | undefined)[] {
  const isLined = ({ coats }: Brush): boolean => coats.some(({ line }) => line > 0);
  return [
    (brush) =>
      brush.coats.every(({ line }) => line > 0.5)
        ? undefined
        : recoated(brush, ({ line }) => ({ line: line > 0.5 ? line : LINE * rule })),
    (brush) => (isLined(brush) ? { ...brush, hasLinesOnTop: !brush.hasLinesOnTop } : undefined),
    (brush) => ({ ...brush, rim: rule / 2, floor }),
    (brush) =>
      brush.isChained ? { ...recoated(brush, () => ({ line: 0 })), rim: rule / 2, rimInk: WHITE, floor } : undefined,
  ];
}

/** The brush that best paints these slices under a shading, found together with their edges. */
export function paintingOf(ground: Ground, shading: Shading, first: readonly Sketch[], baseline: Baseline): Painting {
  const { background, rule } = ground.canvas;
  const floor = heightAt(ground, baseline.y);
  const isFloorSeen = first[0]!.slice.probes.some(({ level }) => level < -1);
  const floorCost = first.length * (isFloorSeen ? FLOOR_COST / (baseline.isTicked ? 1 : 8) : 100 * FLOOR_COST);
  const prior: Prior = { background, hues: shading.series.map(({ wash }) => wash.ink), floor, floorCost };
  const all = shading.series.map((_, series) => series);
  const search = { isStacked: shading.stacked, reach: reachOn(ground), leaping: all };
  const fitted = (brush: Brush, sketches: readonly Sketch[]): Draft & { cost: number } =>
    refined(
      {
        brush,
        sketches: sketches.map((sketch) => ({ ...sketch, edges: settleEdges(brush, sketch, all, search).edges })),
      },
      prior,
    );
  const weight = sum(first.flatMap(({ slice }) => slice.probes.map(({ stretch }) => 1 / stretch)));
  const starts = firstBrushes(shading, ground.canvas, floor).map((brush) => ({
    brush,
    cost: costOf({ brush, sketches: [...first] }, prior),
  }));
  let best = fitted(starts.sort((a, b) => a.cost - b.cost)[0]!.brush, first);
  for (const manner of [...mannersOf(rule, floor), (same: Brush) => same]) {
    const brush = best.cost > EXACT * weight && manner(best.brush);
    const other = brush && fitted(brush, best.sketches);
    if (other && other.cost < 0.93 * best.cost) best = other;
  }
  const { brush, sketches, cost } = best;
  return {
    brush,
    miss: cost / weight,
    isNested: sketches.every(({ edges }) =>
      gapsOf(brush.order.map((series) => edges[series]!)).every((gap) => gap > -1),
    ),
  };
}
