import { quantile, widthOf } from "@unchart/table";
import { assign } from "../../assign.ts";
import type { LegendEntry } from "../../scene.ts";
import type { Drawing } from "./drawing.ts";
import { extendUnder, shareApart } from "./join.ts";
import { findMarkers, type Markers } from "./markers.ts";
import { endOf, startOf } from "./path.ts";
import { angleBetween, hueSpread } from "./pens.ts";
import { type Section, stretchesOf } from "./sections.ts";
import { pixelAt } from "./sheet.ts";
import { difference, markerStyle, type Style, strokeStyle } from "./style.ts";
import { type Trace, traceAlong } from "./trace.ts";

/** A legend entry with the style of its swatch. */
export interface Key {
  entry: LegendEntry;
  style: Style;
}

/** A trace that is taken for a series. */
export interface Line extends Trace {
  markers: Markers;
  style: Style;
  key?: Key;
  /** Stretches of x in which the ink might belong to another series. */
  contested: [from: number, to: number][];
}

/** A line that differs from a swatch by more than this is not its series. */
export const UNLIKE = 5;
/** Hues this far apart, in radians, are plainly two colours, whatever edges and blur may do. */
const OTHER_COLOUR = 0.4;

export function describeLine(drawing: Drawing, trace: Trace, others: Trace[]): Line {
  const markers = findMarkers(drawing, trace, others);
  const marker = markers.radius > 0 ? markerStyle(drawing, markers.centres, markers.radius) : null;
  const style = {
    hue: trace.pen.hue,
    otherHue: trace.pen.hue,
    ...strokeStyle(drawing, trace.sections, trace.strokeWidth),
    marker,
  };
  return { contested: [], ...trace, markers, style };
}

/** Keeps the traces that the legend names or that stand on their own, and drops the fringes of other lines. */
export function chooseLines(drawing: Drawing, traces: Trace[], keys: Key[]): Line[] {
  const apart = traces.map((trace, index) => shareApart(trace, traces.slice(0, index)));
  const distinct = traces.filter(
    (trace, index) => apart[index]! * trace.sections.length > 3 * drawing.textHeight && apart[index]! > 0.15,
  );
  const lines = traces.map((trace) =>
    describeLine(drawing, withSpareInk(drawing, trace, distinct), othersThan(trace, distinct)),
  );
  const longest = Math.max(...lines.map(spanOf));
  // A swatch that shows no stroke has less to differ in, which must not win it another entry's line.
  const isMixed = keys.some(({ style }) => style.stroke);
  const costs = keys.map(({ style }) =>
    lines.map((line, index) => {
      const weakness =
        1.5 * (1 - spanOf(line) / longest) + (distinct.includes(traces[index]!) ? 0 : 2) + (isGuide(line) ? 1 : 0);
      return difference(drawing, style, line.style) + weakness + (isMixed && !style.stroke ? 2 : 0);
    }),
  );
  assign(costs, UNLIKE + 1).forEach((line, key) => {
    if (line >= 0) lines[line]!.key = keys[key];
  });
  const kept = withUnnamed(drawing, lines, keys.length);
  nameLeftovers(kept, keys);
  // A grid line may have taken the name that another line lacks.
  if (kept.some(({ key }) => !key))
    for (const line of kept) if (line.key && mayBeGridLine(drawing, line)) line.contested.push([-Infinity, Infinity]);
  kept.sort((a, b) => spanOf(b) - spanOf(a));
  for (const line of kept) Object.assign(line, extendUnder(drawing, line, othersThan(line, kept)));
  return kept;
}

/**
 * The named lines, and those others that are long and clear enough to be series; more so once the legend is used
 * up.
 */
function withUnnamed(drawing: Drawing, lines: Line[], keyCount: number): Line[] {
  const kept = lines.filter(({ key }) => key);
  const isComplete = keyCount > 0 && kept.length === keyCount;
  const longest = Math.max(...lines.map(spanOf));
  const leastSpan = isComplete ? 0.5 * longest : Math.max(0.25 * longest, 0.1 * widthOf(drawing.area));
  for (const line of lines) {
    if (line.key || spanOf(line) < leastSpan || line.score < 0.12 * spanOf(line)) continue;
    // The dots of a dark grid line can pass for markers.
    const isGridLine = isComplete && mayBeGridLine(drawing, line);
    if (isGridLine || (isGuide(line) && !lines.every(isGuide))) continue;
    if (shareApart(line, kept) > (isComplete ? 0.6 : 0.2)) kept.push(line);
  }
  return kept;
}

/** One line and one name left over belong together, though a clash of colours leaves that in doubt. */
function nameLeftovers(lines: Line[], keys: Key[]): void {
  const [line, ...moreLines] = lines.filter(({ key }) => !key);
  const [key, ...moreKeys] = keys.filter((one) => !lines.some((named) => named.key === one));
  if (!line || !key || moreLines.length + moreKeys.length > 0) return;
  line.key = key;
  if (angleBetween(key.style.hue!, line.style.hue!) > OTHER_COLOUR) line.contested.push([-Infinity, Infinity]);
}

export function othersThan<T>(one: T, all: T[]): T[] {
  return all.filter((other) => other !== one);
}

/** Markers may be filled or edged in colours that no line has. Such ink on a line counts as the line's own. */
function withSpareInk(drawing: Drawing, trace: Trace, lines: Trace[]): Trace {
  const isSpare = drawing.pens.map(({ hue }) =>
    lines.every(({ pen }) => angleBetween(pen.hue, hue) > 0.5 * hueSpread(drawing)),
  );
  const isOnSpare = ({ on }: Section): boolean => {
    const at = pixelAt(drawing, ...on);
    return drawing.ink[at] === 1 && isSpare[drawing.likeliest[at]!]!;
  };
  if (stretchesOf(trace.sections, isOnSpare).length < 2) return trace;
  const share = trace.pen.share.slice();
  for (const at of drawing.pixels) if (isSpare[drawing.likeliest[at]!]) share[at] = 255;
  return traceAlong(drawing, { hue: trace.pen.hue, share }, trace.path, trace.score);
}

/** A dead level stroke with no markers: a threshold, or the edge of a frame. */
export function isGuide(line: Line): boolean {
  return line.markers.centres.length < 3 && isLevel(line);
}

function mayBeGridLine({ area }: Drawing, line: Line): boolean {
  return isLevel(line) && spanOf(line) > 0.75 * widthOf(area);
}

function isLevel({ path }: Line): boolean {
  const heights = path.map(([, y]) => y);
  return quantile(heights, 0.85) - quantile(heights, 0.15) < 0.6;
}

export function spanOf({ path }: Trace): number {
  return endOf(path) - startOf(path);
}

export function areAlike(drawing: Drawing, a: Line, b: Line): boolean {
  return angleBetween(a.style.hue!, b.style.hue!) < 1.5 * hueSpread(drawing);
}
