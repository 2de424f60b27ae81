import { sum } from "@unchart/table";
import type { Vertex } from "./vertices.ts";

export type Piling = "stacked" | "overlapping" | undefined;

type Edge = readonly (Vertex | undefined)[];

const LEAST_BENDS = 6;
/** In pixels: what measuring alone adds to a bend. */
const NOISE = 0.5;
const STANDARD_ERRORS = 4;

const bendOf = ([before, here, after]: number[]): number => before! - 2 * here! + after!;
const heightsOf = (edge: Edge): number[] => edge.flatMap((vertex) => vertex?.height ?? []);

/**
 * What the edges' shapes say, where colours may not: in a stack each edge rides on the one below and repeats its bends,
 * while the edges of overlapping areas go their own ways. Nothing if they are too smooth to tell.
 */
export function pilingOf(unsorted: readonly Edge[]): Piling {
  const edges = unsorted.toSorted((a, b) => sum(heightsOf(a)) - sum(heightsOf(b)));
  const tops = heightsOf(edges.at(-1)!);
  // A level top is the whole of which the areas are shares.
  if (Math.max(...tops) - Math.min(...tops) < 2) return "stacked";
  const bends = edges.slice(1).flatMap((upper, below) =>
    upper.flatMap((_, station) => {
      const [low, high] = [edges[below]!, upper].map((edge) =>
        [-1, 0, 1].map((step) => edge[station + step]?.height ?? Number.NaN),
      ) as [number[], number[]];
      const isClear = low.every((height, n) => height > 1 && high[n]! > height + 2);
      return isClear && Math.abs(bendOf(low)) > 2.4 * NOISE ? [{ low: bendOf(low), high: bendOf(high) }] : [];
    }),
  );
  if (bends.length < LEAST_BENDS) return undefined;
  const energy = sum(bends.map(({ low }) => low ** 2));
  const repeated = sum(bends.map(({ low, high }) => low * high)) / energy;
  const scatter = sum(bends.map(({ low, high }) => low ** 2 * ((high - repeated * low) ** 2 + NOISE ** 2)));
  const margin = (STANDARD_ERRORS * Math.sqrt(scatter)) / energy;
  if (Math.abs(repeated) < 0.4 && 1 - repeated > margin) return "overlapping";
  return repeated > Math.max(0.7, margin) ? "stacked" : undefined;
}
