import { type Colour, type Position, quantile, widthOf } from "@unchart/table";
import { emptyMask } from "../../pixels/mask.ts";
import type { Drawing } from "./drawing.ts";
import { buildGraph, type Graph } from "./graph.ts";
import { distanceToPath, endOf, type Path, startOf } from "./path.ts";
import { angleBetween, hueSpread, type Pen } from "./pens.ts";
import { routerFor } from "./route.ts";
import { isBare, type Section, type Stroke, sectionsAlong, stretchesOf, strokeWidthOf } from "./sections.ts";
import { pixelAt } from "./sheet.ts";

/** A line, or a piece of one, as first found. */
export interface Trace {
  pen: Pen;
  path: Path;
  sections: Section[];
  strokeWidth: number;
  /** The width with its markers. */
  bulk: number;
  /** How much ink the trace explains that no earlier one does: about a length in pixels. */
  score: number;
}

const MOST_TRACES = 36;
const SPARSE_GAP_WEIGHT = 0.15;

export function strokeOf(drawing: Drawing, { share }: Pen): Stroke {
  return { sheet: drawing, holes: drawing.holes, share };
}

export function traceAlong(drawing: Drawing, pen: Pen, path: Path, score: number): Trace {
  const sections = sectionsAlong(strokeOf(drawing, pen), path);
  const widths = sections.filter(({ state }) => state === "inked").map(({ width }) => width);
  return { pen, path, sections, strokeWidth: strokeWidthOf(sections), bulk: quantile(widths, 0.9) || 1, score };
}

/** Takes the best route of any pen, claims its ink, and repeats. `promised` are the hues of the legend's lines. */
export function traceAll(drawing: Drawing, promised: Colour[] = []): Trace[] {
  const graph = buildGraph(drawing);
  const claimed = new Uint8Array(drawing.ink.length);
  const traces: Trace[] = [];
  const offers = drawing.pens.map((pen) => {
    const route = routerFor(drawing, graph, pen, claimed);
    return { ...route(), pen, route, round: 0 };
  });
  // A claim can only lower an offer, so only the leading one needs to be kept up to date.
  while (traces.length < MOST_TRACES) {
    const [best] = offers.sort((a, b) => b.score - a.score);
    if (!best || best.score < 1.2 * drawing.textHeight) break;
    const isSpoilt = ([x, y]: Position): boolean =>
      claimed[pixelAt(drawing, x, y)]! * best.pen.share[pixelAt(drawing, x, y)]! > 128;
    if (best.round === traces.length || !best.path.some(isSpoilt)) {
      traces.push(traceAlong(drawing, best.pen, best.path, best.score));
      claim(drawing, traces.at(-1)!, claimed);
    }
    Object.assign(best, best.route(), { round: traces.length });
  }
  return promised.reduce((found, hue) => withSparseLine(drawing, graph, found, hue), traces);
}

/** A line of sparse dots gains too little to be found, unless the legend says that it is there. */
function withSparseLine(drawing: Drawing, graph: Graph, traces: Trace[], hue: Colour): Trace[] {
  const plotWidth = widthOf(drawing.area);
  const alike = drawing.pens.filter((pen) => angleBetween(pen.hue, hue) < 1.5 * hueSpread(drawing));
  const [pen] = alike;
  if (!pen || traces.some((trace) => alike.includes(trace.pen) && trace.score > 0.1 * plotWidth)) return traces;
  const { path } = routerFor(drawing, graph, pen, emptyMask(drawing), SPARSE_GAP_WEIGHT)();
  const others = traces.filter((trace) => trace.pen !== pen);
  const apart = path.filter((point) =>
    others.every((other) => distanceToPath(other.path, point, other.bulk) > other.bulk),
  );
  if (apart.length <= 0.4 * path.length || endOf(path) - startOf(path) < 0.3 * plotWidth) return traces;
  return [...others, traceAlong(drawing, pen, path, 0.2 * (endOf(path) - startOf(path)))];
}

/**
 * Flags the trace's stroke and markers. Where it runs side by side with a line of its colour, half is left for
 * that.
 */
function claim(drawing: Drawing, { pen, path, sections, strokeWidth }: Trace, claimed: Uint8Array): void {
  const flag = (x: number, y: number, [dx, dy]: [number, number], half: number): void => {
    for (let offset = -half; offset <= half; offset += 0.5) {
      for (const along of [-0.4, 0.4]) {
        const at = pixelAt(drawing, x + dx * offset + dy * along, y + dy * offset - dx * along);
        if (pen.share[at]! > 30) claimed[at] = 1;
      }
    }
  };
  const bumps = stretchesOf(sections, (section) => section.state === "inked" && !isBare(section, strokeWidth));
  const whole = new Set(bumps.filter((bump) => isMarkerLike(bump, drawing.textHeight)).flat());
  for (const section of sections) {
    const isWhole = whole.has(section) || isBare(section, strokeWidth);
    if (isWhole) flag(...section.at, section.across, section.width / 2 + 1);
    flag(...section.on, section.across, strokeWidth / 2 + 0.5);
  }
  for (const [x, y] of path) for (const across of [0, 1]) flag(x, y, [across, 1 - across], strokeWidth / 2 + 0.5);
}

/** A short swelling, or a string of swellings: unlike two lines side by side, its width keeps changing. */
function isMarkerLike(bump: Section[], textHeight: number): boolean {
  if (bump.length <= 1.8 * textHeight) return true;
  const change = bump.slice(2).reduce((total, { width }, index) => total + Math.abs(width - bump[index]!.width), 0);
  return change / bump.length > 0.5;
}
