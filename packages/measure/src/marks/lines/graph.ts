import type { Drawing } from "./drawing.ts";

/** A place that a line may pass through: the middle of a piece of ink in a narrow upright strip. */
export interface Node {
  x: number;
  y: number;
  strip: number;
  /** The links that end here. */
  arrivals: Link[];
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
  /** The inked pixels on the way. */
  pixels: number[];
}

export interface Graph {
  /** From left to right, by strip. */
  nodes: Node[];
  linkCount: number;
}

/** Beyond this a strip is a texture or a crowd of markers. */
const MOST_NODES_A_STRIP = 48;
const MOST_LINKS_A_STRIP = 3;

/** The longest blank that a dashed line may have. */
export function longestGap({ textHeight }: Drawing): number {
  return 2.4 * textHeight;
}

export function buildGraph(drawing: Drawing): Graph {
  const stripWidth = Math.max(
    2,
    Math.round(drawing.textHeight / 4),
    Math.round((drawing.area.right - drawing.area.left) / 400),
  );
  const strips = nodesByStrip(drawing, stripWidth);
  const reach = Math.ceil(longestGap(drawing) / stripWidth) + 1;
  let linkCount = 0;
  strips.forEach((nodes, strip) => {
    for (const from of nodes) {
      let isJoined = false;
      for (let ahead = 1; ahead <= reach && strip + ahead < strips.length; ahead++) {
        // Along unbroken ink a few lengths of step are enough.
        if (isJoined && ahead > 2 && ahead !== 4 && ahead !== 7) continue;
        const links = strips[strip + ahead]!.flatMap((to) => linkBetween(drawing, from, to) ?? []);
        for (const link of cheapest(links)) {
          link.index = linkCount++;
          link.to.arrivals.push(link);
        }
        isJoined = links.some(({ cost }) => cost === 0) && (isJoined || ahead <= 2);
      }
    }
  });
  return { nodes: strips.flat(), linkCount };
}

function cheapest(links: Link[]): Link[] {
  if (links.length <= MOST_LINKS_A_STRIP) return links;
  const byCost = links.sort((a, b) => a.cost - b.cost || a.length - b.length);
  return byCost.filter(({ cost }, rank) => rank < MOST_LINKS_A_STRIP || (cost < 2 && rank < 2 * MOST_LINKS_A_STRIP));
}

function linkBetween(drawing: Drawing, from: Node, to: Node): Link | undefined {
  const { ink, veil, holes, width, textHeight } = drawing;
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const length = Math.sqrt(dx * dx + dy * dy);
  const steps = Math.max(1, Math.round(length));
  const aside = Math.abs(dy) > dx ? 1 : width;
  const longest = Math.min(longestGap(drawing), 4 * dx + 0.8 * textHeight);
  let pixels: number[] | undefined;
  let cost = 0;
  let gap = 0;
  for (let step = 0.5; step < steps; step++) {
    const at = Math.floor(from.y + (dy * step) / steps) * width + Math.floor(from.x + (dx * step) / steps);
    if (ink[at] || (drawing.strength[at] && (ink[at - aside] || ink[at + aside]))) {
      pixels ??= [];
      pixels.push(at);
      gap = 0;
    } else if (holes[at]) gap = 0;
    else if (veil[at]) cost += 0.04;
    else if (++gap > longest) return undefined;
    else cost += 0.06 + (0.55 * gap) / textHeight;
  }
  return { index: 0, from, to, angle: Math.atan2(dy, dx), length, cost, pixels: pixels ?? [] };
}

function nodesByStrip(drawing: Drawing, stripWidth: number): Node[][] {
  const { area, width, ink, likeliest, pens } = drawing;
  const count = Math.ceil((area.right - area.left) / stripWidth);
  const pixelsByStrip = Array.from({ length: count }, (): number[][] => pens.map(() => []));
  for (const at of drawing.pixels) {
    if (ink[at]) pixelsByStrip[Math.floor(((at % width) - area.left) / stripWidth)]![likeliest[at]!]?.push(at);
  }
  return pixelsByStrip.map((byPen, strip) => {
    const places = byPen.flatMap((pixels) => runsOf(drawing, pixels).flatMap((run) => placesIn(drawing, run)));
    if (places.length > MOST_NODES_A_STRIP) return [];
    return places.map(([x, y]) => ({ x, y, strip, arrivals: [] }));
  });
}

/** Parts a strip's pixels wherever a row is blank, except across the inside of a hollow marker. */
function runsOf({ width, holes }: Drawing, pixels: number[]): number[][] {
  const runs: number[][] = [];
  let lastRow = -Infinity;
  for (const at of pixels.sort((a, b) => a - b)) {
    const row = Math.floor(at / width);
    const isAcrossHole = holes[at - width] && holes[(lastRow + 1) * width + (at % width)];
    if (row > lastRow + 1 && !isAcrossHole) runs.push([]);
    runs.at(-1)!.push(at);
    lastRow = row;
  }
  return runs;
}

/** The middle of a run, and for a tall one its two ends as well: it may be a peak, a corner or two lines side by side. */
function placesIn(drawing: Drawing, run: number[]): [number, number][] {
  const { width, textHeight } = drawing;
  const [top, bottom] = [Math.floor(run[0]! / width), Math.floor(run.at(-1)! / width) + 1];
  const end = Math.max(2, Math.round(textHeight / 5));
  if (bottom - top < 2 * end + 1) return [centroidOf(drawing, run)];
  const upper = run.filter((at) => at < (top + end) * width);
  const lower = run.filter((at) => at >= (bottom - end) * width);
  return [run, upper, lower].map((pixels) => centroidOf(drawing, pixels));
}

function centroidOf({ width, strength }: Drawing, pixels: number[]): [number, number] {
  let [mass, x, y] = [0, 0, 0];
  for (const at of pixels) {
    mass += strength[at]!;
    x += strength[at]! * (at % width);
    y += strength[at]! * Math.floor(at / width);
  }
  return [x / mass + 0.5, y / mass + 0.5];
}
