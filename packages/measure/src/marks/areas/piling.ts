import { sum } from "@unchart/table";
import type { Vertex } from "./vertices.ts";

type Edge = readonly (Vertex | undefined)[];

const LEAST_BENDS = 8;
/** In pixels: what measuring alone adds to a bend. */
const NOISE = 0.5;

/**
 * Opaque areas that overlap show the same colours as a stack. But in a stack each edge rides on the one below and
 * repeats its bends, while the edges of overlapping areas go their own ways. `edges` run from the baseline outwards.
 */
export function goOwnWays(edges: readonly Edge[]): boolean {
  const tops = edges.at(-1)!.flatMap((vertex) => vertex?.height ?? []);
  // Shares of a whole must make up for each other.
  if (Math.max(...tops) - Math.min(...tops) < 2) return false;
  const bends = edges.slice(1).flatMap((upper, below) =>
    upper.flatMap((_, station) => {
      const [low, high] = [edges[below]!, upper].map((edge) =>
        [-1, 0, 1].map((step) => edge[station + step]?.height ?? Number.NaN),
      ) as [number[], number[]];
      const isClear = low.every((height, n) => height > 1 && high[n]! > height + 2);
      return isClear ? [{ low: bendOf(low), high: bendOf(high) }] : [];
    }),
  );
  const energy = sum(bends.map(({ low }) => low ** 2));
  if (bends.length < LEAST_BENDS || energy < bends.length * (3 * NOISE) ** 2) return false;
  const repeated = sum(bends.map(({ low, high }) => low * high)) / energy;
  const scatter = sum(bends.map(({ low, high }) => low ** 2 * ((high - repeated * low) ** 2 + NOISE ** 2)));
  return Math.abs(repeated) < 0.4 && 1 - repeated > (4 * Math.sqrt(scatter)) / energy;
}

const bendOf = ([before, here, after]: number[]): number => before! - 2 * here! + after!;
