import type { Raster } from "@unchart/table";
import type { Span } from "../spans.ts";

/** A long straight line or edge: an axis, a grid line, a panel's border, the side of a bar. */
export interface Rule {
  /** Its middle, across its length. */
  at: number;
  from: number;
  to: number;
}

export interface Rules {
  level: Rule[];
  upright: Rule[];
}

const FAINTEST_EDGE = 7;

/** How far two pixels differ in their most different channel. */
export function difference(rgb: Uint8Array, a: number, b: number): number {
  return Math.max(
    Math.abs(rgb[3 * a]! - rgb[3 * b]!),
    Math.abs(rgb[3 * a + 1]! - rgb[3 * b + 1]!),
    Math.abs(rgb[3 * a + 2]! - rgb[3 * b + 2]!),
  );
}

/** The stretches of one row or column along which the picture changes from its one side to the other. */
function edgesAlong(
  { rgb }: Raster,
  start: number,
  length: number,
  along: number,
  across: number,
  shortest: number,
): Span[] {
  const spans: Span[] = [];
  const longestGap = 3 + shortest / 30;
  const hop = Math.floor(shortest / 4);
  const isEdge = (i: number): boolean => {
    const at = start + i * along;
    const change = difference(rgb, at, at - across);
    // Text and noise change along the row as much as across it.
    return change >= FAINTEST_EDGE && (i === 0 || 3 * difference(rgb, at, at - along) < 2 * change);
  };
  for (let seed = hop; seed < length; seed += hop) {
    const found = isEdge(seed) ? seed : isEdge(seed - 1) ? seed - 1 : seed - 3;
    if (!isEdge(found)) continue;
    let [from, to, count] = [found, found, 0];
    for (let i = found; i >= 0 && from - i <= longestGap; i--) if (isEdge(i)) [from, count] = [i, count + 1];
    for (let i = found; i < length && i - to <= longestGap; i++) if (isEdge(i)) [to, count] = [i, count + 1];
    if (to - from >= shortest && count >= 0.7 * (to - from)) spans.push([from - 1, to + 1]);
    seed = Math.max(seed, to);
  }
  return spans;
}

function rulesOf(raster: Raster, upright: boolean): Rule[] {
  const { width, height } = raster;
  const [count, length, along, across] = upright ? [width, height, width, 1] : [height, width, 1, width];
  const found: { first: number; last: number; from: number; to: number }[] = [];
  const thickest = 2 + Math.sqrt(width * height) / 400;
  for (let line = 1; line < count; line++) {
    for (const [from, to] of edgesAlong(raster, line * across, length, along, across, Math.max(20, length / 6))) {
      const same = found.findLast(
        (rule) =>
          // A blurred line has edges in every row across it.
          line - rule.first <= (line === rule.last + 1 ? 1.6 : 1) * thickest &&
          Math.min(to, rule.to) - Math.max(from, rule.from) > 0.5 * Math.min(to - from, rule.to - rule.from),
      );
      if (same) Object.assign(same, { last: line, from: Math.min(from, same.from), to: Math.max(to, same.to) });
      else found.push({ first: line, last: line, from, to });
    }
  }
  return found.map(({ first, last, from, to }) => ({ at: (first + last) / 2, from: Math.max(from, 0), to }));
}

export function findRules(raster: Raster): Rules {
  return { level: rulesOf(raster, false), upright: rulesOf(raster, true) };
}
