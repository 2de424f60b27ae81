import { type Position, widthOf } from "@unchart/table";
import type { Drawing } from "./drawing.ts";
import { nodesByStrip } from "./nodes.ts";

export interface Node {
  x: number;
  y: number;
  arrivals: Link[];
  departures: Link[];
  /** Whether unbroken ink leads to the node, and on from it. */
  isReached: boolean;
  leadsOn: boolean;
}

/** A straight step to the right, over ink or across a gap as short as that between dashes. */
export interface Link {
  index: number;
  from: Node;
  to: Node;
  angle: number;
  length: number;
  /** What the blanks on the way cost. */
  cost: number;
}

export interface Graph {
  /** From left to right, by strip. */
  nodes: Node[];
  links: Link[];
}

/** Along unbroken ink a few lengths of step are enough. In strips. */
const STRIDES = [1, 2, 4, 7];
const MOST_LEAPS = 14;
/** The longest blank that a dashed line may have, in text heights. */
export const LONGEST_GAP = 2.6;
/** A link that costs no more than this only grazes the edge of its stroke. */
const GRAZE = 0.3;

export function buildGraph(drawing: Drawing): Graph {
  const stripWidth = Math.max(2, Math.round(drawing.textHeight / 4), Math.round(widthOf(drawing.area) / 350));
  const strips = nodesByStrip(drawing, stripWidth).map((places) => places.map(nodeAt));
  const links: Link[] = [];
  const add = (link: Link): void => {
    if (link.from.departures.some(({ to }) => to === link.to)) return;
    link.index = links.push(link) - 1;
    link.from.departures.push(link);
    link.to.arrivals.push(link);
  };
  strips.forEach((nodes, strip) => {
    for (const stride of STRIDES) {
      for (const link of linksBetween(drawing, nodes, strips[strip + stride] ?? [], stride === 1 ? 2 : 1)) {
        add(link);
        if (stride <= 2 && link.cost <= GRAZE) link.from.leadsOn = link.to.isReached = true;
      }
    }
  });
  const reach = Math.ceil((LONGEST_GAP * drawing.textHeight) / stripWidth) + 1;
  const longest = LONGEST_GAP * drawing.textHeight;
  strips.forEach((nodes, strip) => {
    if (nodes.every(({ leadsOn, isReached }) => leadsOn && isReached)) return;
    const [before, after] = [
      strips.slice(Math.max(0, strip - reach), strip).flat(),
      strips.slice(strip + 1, strip + reach + 1).flat(),
    ];
    for (const node of nodes) {
      if (!node.leadsOn) cheapest(linksBetween(drawing, [node], after, longest)).forEach(add);
      if (!node.isReached) cheapest(linksBetween(drawing, before, [node], longest)).forEach(add);
    }
  });
  return { nodes: strips.flat(), links };
}

function nodeAt([x, y]: Position): Node {
  return { x, y, arrivals: [], departures: [], isReached: false, leadsOn: false };
}

function cheapest(links: Link[]): Link[] {
  return links.length <= MOST_LEAPS ? links : links.sort((a, b) => a.cost - b.cost).slice(0, MOST_LEAPS);
}

function linksBetween(drawing: Drawing, starts: Node[], ends: Node[], longestGap: number): Link[] {
  const links: Link[] = [];
  for (const from of starts) {
    for (const to of ends) {
      const cost = costOfBlanks(drawing, from, to, longestGap);
      if (cost === Infinity) continue;
      const dx = to.x - from.x;
      const dy = to.y - from.y;
      links.push({ index: 0, from, to, angle: Math.atan2(dy, dx), length: Math.sqrt(dx * dx + dy * dy), cost });
    }
  }
  return links;
}

function costOfBlanks(
  { ink, veil, holes, strength, width, textHeight }: Drawing,
  from: Node,
  to: Node,
  longestGap: number,
): number {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const steps = Math.max(1, Math.round(Math.sqrt(dx * dx + dy * dy)));
  const aside = Math.abs(dy) > dx ? 1 : width;
  const longest = Math.min(longestGap, 4 * dx + 0.8 * textHeight);
  let cost = 0;
  let gap = 0;
  for (let step = 0.5; step < steps; step++) {
    const at = ((from.y + (dy * step) / steps) | 0) * width + ((from.x + (dx * step) / steps) | 0);
    if (ink[at] || holes[at] || (strength[at] && (ink[at - aside] || ink[at + aside]))) gap = 0;
    else if (veil[at]) cost += 0.04;
    else if (++gap > longest) return Infinity;
    else cost += 0.06 + (0.45 * gap) / textHeight;
  }
  return cost;
}
