import type { Piece } from "../../pixels/profile.ts";
import type { Baseline, Ground } from "../ground.ts";
import { costsOf } from "./edges.ts";
import type { Painting } from "./painting.ts";
import { samplePainting } from "./repaint.ts";
import type { Shading } from "./shades.ts";

/** A way in which the areas may have been drawn. It has a painting if the picture is clean enough to bear one out. */
export interface Rendering {
  shading: Shading;
  painting?: Painting;
}

const NEAR_TIE = 2;
const FAR_TIE = 8;
const MOST_PAINTED_SERIES = 6;
/** How far a pixel near an edge may lie from its painted colour, on average: for a brush to be used, and to be final. */
const MOST_MISS = 7;
const LEAST_MISS = 1.5;

/** The renderings under which the sampled fills make sense, the best first. */
export function likelyRenderings(
  shadings: readonly Shading[],
  fills: readonly Piece[][],
  [ground, otherSide]: readonly Ground[],
  stations: readonly number[],
  baseline: Baseline,
): Rendering[] {
  const costs = costsOf(shadings, fills);
  const ranked = shadings.map((shading, index) => ({ shading, cost: costs[index]! })).sort((a, b) => a.cost - b.cost);
  const tied = ranked.filter(({ cost }) => cost < ranked[0]!.cost + NEAR_TIE);
  if (otherSide || stations.length < 2) return tied;
  const painted: Required<Rendering>[] = [];
  for (const { shading, cost } of ranked) {
    const least = Math.min(...painted.map(({ painting }) => painting.miss));
    const isOutdone = least < LEAST_MISS || cost > ranked[0]!.cost + (least < MOST_MISS ? FAR_TIE / 2 : FAR_TIE);
    if (isOutdone || shading.series.length > MOST_PAINTED_SERIES) break;
    const painting = samplePainting(ground!, shading, stations, baseline);
    const isStackAgain = shading.isChained && painting?.isNested && painted.some((other) => other.shading.stacked);
    if (painting && !isStackAgain) painted.push({ shading, painting });
  }
  const least = Math.min(...painted.map(({ painting }) => painting.miss));
  const best = painted.filter(({ painting }) => painting.miss < Math.min(MOST_MISS, 1.15 * least + 0.25));
  return [...best, ...tied.filter(({ shading }) => best.every((other) => other.shading !== shading))];
}
