import type { Position } from "@unchart/table";
import type { Drawing } from "./drawing.ts";
import type { Graph, Link } from "./graph.ts";
import type { Pen } from "./pens.ts";

export interface Route {
  path: Position[];
  /** About the length, in pixels, of the unclaimed ink that the route follows, less its gaps and bends. */
  score: number;
}

/** What a bend of one radian costs, in text heights. */
const BEND = 0.3;
/** What a pixel costs that runs under another line. */
const RIDE = 0.03;

/** Finds routes for one pen, again and again as ink is claimed. */
export function routerFor(drawing: Drawing, graph: Graph, pen: Pen, claimed: Uint8Array, gapWeight = 1): () => Route {
  const gains = new Float32Array(graph.links.length);
  let live = graph.links;
  return () => {
    live = live.filter((link) => {
      const own = ownShare(drawing, link, pen, claimed);
      // Steep ink counts for less, or a zigzag through a thick stroke would pay.
      const worth = Math.max(0.45 * link.length, link.to.x - link.from.x);
      gains[link.index] = own * worth - (1 - own) * RIDE * link.length - gapWeight * link.cost;
      return own > 0;
    });
    return bestRoute(graph, gains, BEND * gapWeight * drawing.textHeight);
  };
}

/** The share of a link that lies on the pen's unclaimed ink. */
function ownShare(
  { width, ink, strength }: Drawing,
  { from, to, length }: Link,
  { share }: Pen,
  claimed: Uint8Array,
): number {
  const steps = Math.max(1, Math.round(length));
  const dx = (to.x - from.x) / steps;
  const dy = (to.y - from.y) / steps;
  let own = 0;
  for (let step = 0.5; step < steps; step++) {
    const at = ((from.y + dy * step) | 0) * width + ((from.x + dx * step) | 0);
    if (share[at] && !claimed[at] && strength[at]) own += ink[at] ? share[at]! : share[at]! / 2;
  }
  return own / 255 / steps;
}

/** The way from left to right that gains most, with each bend paid for. */
function bestRoute({ nodes, links }: Graph, gains: Float32Array, bend: number): Route {
  const scores = new Float32Array(links.length);
  const previous = new Int32Array(links.length).fill(-1);
  let best = -1;
  for (const { arrivals, departures } of nodes) {
    let leader: Link | undefined;
    for (const link of arrivals) if (scores[link.index]! > (leader ? scores[leader.index]! : 0)) leader = link;
    if (leader && (best < 0 || scores[leader.index]! > scores[best]!)) best = leader.index;
    for (const { index } of departures) scores[index] = gains[index]!;
    if (!leader) continue;
    for (const { index, angle } of arrivals) {
      const score = scores[index]!;
      // An arrival that the leader beats even in its own direction leads nowhere.
      if (score <= 0 || score < scores[leader.index]! - bend * Math.abs(angle - leader.angle)) continue;
      for (const onward of departures) {
        const total = score - bend * Math.abs(onward.angle - angle) + gains[onward.index]!;
        if (total <= scores[onward.index]!) continue;
        scores[onward.index] = total;
        previous[onward.index] = index;
      }
    }
  }
  if (best < 0) return { path: [], score: 0 };
  const path: Position[] = [[links[best]!.to.x, links[best]!.to.y]];
  for (let index = best; index >= 0; index = previous[index]!) path.push([links[index]!.from.x, links[index]!.from.y]);
  return { path: path.reverse(), score: scores[best]! };
}
