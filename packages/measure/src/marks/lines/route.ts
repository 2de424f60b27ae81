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

/** The way from left to right that follows most of a pen's unclaimed ink with the fewest gaps and bends. */
export function bestRoute(drawing: Drawing, { nodes, linkCount }: Graph, pen: Pen, claimed: Uint8Array): Route {
  const scores = new Float32Array(linkCount);
  const previous: (Link | undefined)[] = new Array(linkCount);
  const bend = BEND * drawing.textHeight;
  let best: Link | undefined;
  for (const node of nodes) {
    for (const link of node.arrivals) {
      let before = 0;
      for (const earlier of link.from.arrivals) {
        const score = scores[earlier.index]! - bend * Math.abs(link.angle - earlier.angle);
        if (score <= before) continue;
        before = score;
        previous[link.index] = earlier;
      }
      scores[link.index] = before + gainOf(link, pen, claimed);
      if (!best || scores[link.index]! > scores[best.index]!) best = link;
    }
  }
  const path: Position[] = best ? [[best.to.x, best.to.y]] : [];
  for (let link = best; link; link = previous[link.index]) path.push([link.from.x, link.from.y]);
  return { path: path.reverse(), score: best ? scores[best.index]! : 0 };
}

function gainOf({ from, to, length, cost, pixels }: Link, { share }: Pen, claimed: Uint8Array): number {
  let own = 0;
  for (let index = 0; index < pixels.length; index++) own += claimed[pixels[index]!] ? 0 : share[pixels[index]!]!;
  // Steep ink counts for less, or a zigzag through a thick stroke would pay.
  const steepness = Math.max(0.45, (to.x - from.x) / length);
  const perPixel = length / Math.max(1, Math.round(length));
  return perPixel * ((own / 255) * (steepness + RIDE) - RIDE * pixels.length) - cost;
}
